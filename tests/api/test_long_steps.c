// A long step is taken in parts, and still looks like one step to the game.
#include "event_log.h"

#define LONG_STEP 0.25f

TEST(applied_force_lasts_for_the_whole_of_one_step) {
    crmd_world *world = outer_space();
    const crmd_body body = launch(world, ball(0.5), crmd_zero(), NULL, crmd_zero(), 2);
    assert_ok(crmd_body_apply_force(world, body, xy(8, 0)));
    for (int i = 0; i < 2; i++) {
        assert_ok(crmd_world_step(world, LONG_STEP));
        assert_vec_near(crmd_body_velocity(world, body), xy(8.0 / 2 * LONG_STEP, 0), 1e-5);
    }
    crmd_world_destroy(world);
}

TEST(blended_pose_spans_the_whole_step) {
    crmd_world *world = outer_space();
    const crmd_body body = launch(world, ball(0.5), crmd_zero(), NULL, xy(4, 0), 0);
    assert_ok(crmd_world_step(world, LONG_STEP));
    assert_vec_near(crmd_body_blended_pose(world, body, 0).position, crmd_zero(), 1e-6);
    assert_vec_near(crmd_body_blended_pose(world, body, 0.5f).position, xy(0.5, 0), 1e-5);
    crmd_world_destroy(world);
}

TEST(events_are_timed_from_its_start) {
    crmd_world *world = outer_space();
    add_wall(world, 1.5, 0.2, &elastic);
    add_wall(world, -1.7, 0.2, &elastic);
    launch(world, ball(0.5), crmd_zero(), &elastic, xy(25, 0), 0);
    static event_log logged;
    record_step(world, LONG_STEP, &logged);
    assert_int_equal(logged.totals[CRM_IMPACT], 3);
    assert_int_equal(crmd_world_stats(world).impacts, 3);
    for (int i = 0; i < 3; i++) assert_near(nth_event(&logged, CRM_IMPACT, i).time, (1 + 2 * i) / 25.0, 1e-5);
    crmd_world_destroy(world);
}

TEST(body_that_stops_early_is_among_those_that_moved) {
    crmd_world *world = outer_space();
    const crmd_body lift = add_typed(world, CRM_KINEMATIC, cube(1), crmd_zero(), NULL);
    launch(world, ball(0.5), xy(5, 0), NULL, xy(1, 0), 0);
    assert_ok(crmd_body_move_to(world, lift, (crmd_pose){xy(0, 1), turned_z(0)}, 0.05f));
    assert_ok(crmd_world_step(world, LONG_STEP));
    crmd_placement moves[2];
    assert_int_equal(crmd_world_moved_bodies(world, moves, 2), 2);
    assert_vec_near(crmd_body_position(world, lift), xy(0, 1), 1e-5);
    crmd_world_destroy(world);
}

static double work_of_landing(double hertz) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    rng random = {3};
    const int side = IS_3D ? 4 : 8;
    for (int i = 0; i < lattice_size(side); i++) {
        crmd_body_def def = body_of(cube(0.4), crmd_add(lattice_point(i, side, 0.4 * side), xy(0, 5)), NULL);
        def.rotation = any_rotation(&random);
        crmd_body_create(world, &def);
    }
    double work = 0;
    for (long left = lround(2 * hertz); left > 0; left--) {
        assert_ok(crmd_world_step(world, (float)(1 / hertz)));
        work += (double)crmd_world_stats(world).work;
    }
    crmd_world_destroy(world);
    return work;
}

TEST(boxes_that_land_take_about_the_work_that_they_do_in_short_steps) {
    assert_at_most(work_of_landing(4), 2 * work_of_landing(60));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(applied_force_lasts_for_the_whole_of_one_step),
        cmocka_unit_test(blended_pose_spans_the_whole_step),
        cmocka_unit_test(events_are_timed_from_its_start),
        cmocka_unit_test(body_that_stops_early_is_among_those_that_moved),
        cmocka_unit_test(boxes_that_land_take_about_the_work_that_they_do_in_short_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
