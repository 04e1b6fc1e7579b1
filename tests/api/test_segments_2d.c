// Segments: lines with no thickness, solid from both sides.
#include "stage.h"

TEST(every_convex_shape_rests_on_either_side_of_a_segment) {
    for (int trial = 0; trial < 2 * CONVEX_KINDS; trial++) {
        const double side = trial < CONVEX_KINDS ? 1 : -1;
        crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -side * GRAVITY)});
        add_static(world, crmd_segment(xy(-3, 0), xy(3, 0)), xy(0, 0), NULL);
        const crmd_body body = add_dynamic(world, convex_shape(trial, 0.3), xy(1, side), NULL);
        run(world, 2);
        assert_vec_near(crmd_body_position(world, body), xy(1, 0.3 * side), RESTING_ERROR);
        crmd_world_destroy(world);
    }
}

TEST(segment_stops_every_convex_shape_at_any_speed) {
    for (int trial = 0; trial < 3 * CONVEX_KINDS; trial++) {
        crmd_world *world = outer_space();
        add_static(world, crmd_segment(xy(-3, 0), xy(3, 0)), xy(0, 0), &slick);
        const crmd_body body =
            launch(world, convex_shape(trial, 0.02), xy(1, 1), &slick, xy(0, -pow(10, 1 + trial % 3)), 0);
        run(world, 0.2);
        assert_near(crmd_body_position(world, body).y, 0.02, RESTING_ERROR);
        crmd_world_destroy(world);
    }
}

TEST(ball_glances_off_the_end_of_a_segment) {
    crmd_world *world = outer_space();
    add_static(world, crmd_segment(xy(-3, 0), xy(0, 0)), xy(0, 0), &elastic);
    const crmd_body body = launch(world, ball(0.5), xy(0.3, 2), &elastic, xy(0, -50), 0);
    run(world, 0.1);
    // It closes at 40 m/s along the normal (0.6, 0.8).
    assert_vec_near(crmd_body_velocity(world, body), xy(80 * 0.6, 80 * 0.8 - 50), 0.05);
    crmd_world_destroy(world);
}

TEST(crate_slides_along_segments_laid_end_to_end) {
    crmd_world *world = sleepless_earth();
    for (int i = -1; i < 20; i++) add_static(world, crmd_segment(xy(i, 0), xy(i + 1, 0)), xy(0, 0), &slick);
    const crmd_body crate = launch(world, cube(0.6), xy(0, 0.3), &slick, xy(6, 0), 0);
    run(world, 3);
    assert_vec_near(crmd_body_position(world, crate), xy(18, 0.3), 0.018);
    crmd_world_destroy(world);
}

TEST(a_box_is_given_by_its_full_extents) {
    crmd_world *world = outer_space();
    const crmd_body crate = add_dynamic(world, crmd_box(2, 6), xy(0, 0), NULL);
    assert_vec_near(crmd_shape_bounds(world, first_shape(world, crate)).max, xy(1, 3), 1e-6);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_convex_shape_rests_on_either_side_of_a_segment),
        cmocka_unit_test(segment_stops_every_convex_shape_at_any_speed),
        cmocka_unit_test(ball_glances_off_the_end_of_a_segment),
        cmocka_unit_test(crate_slides_along_segments_laid_end_to_end),
        cmocka_unit_test(a_box_is_given_by_its_full_extents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
