// Flush static shapes act as one surface: nothing snags, hops or slows on the joins between them.
#include "stage.h"

// Separate bodies whose tops are y = 0, reaching 14 m either way along x.
static void add_tiles(crmd_world *world, const crm_material *material) {
    for (int x = -14; x <= 14; x++)
        for (int z = IS_3D ? -12 : 0; z <= (IS_3D ? 12 : 0); z++) add_static(world, cube(1), xyz(x, -0.5, z), material);
}

// Runs the same body on tiles and on one slab, which is the independent answer.
static void check_crossing(crmd_body_def def, const crm_material *material) {
    crmd_world *tiled = sleepless_earth(), *whole = sleepless_earth();
    add_tiles(tiled, material);
    add_floor(whole, material);
    def.shape.material = material;
    const crmd_body body = crmd_body_create(tiled, &def), twin = crmd_body_create(whole, &def);
    const double speed = crmd_length(def.velocity), share = material->friction > 0 ? 0.01 : 0.001;
    for (int i = 0; i < 60 * 12 / speed; i++) {
        step(tiled);
        step(whole);
        assert_near(crmd_body_position(tiled, body).y, def.position.y, 1e-3);
        assert_vec_near(crmd_body_velocity(tiled, body), crmd_body_velocity(whole, twin), share * speed + 0.005);
    }
    assert_vec_near(crmd_body_position(tiled, body), crmd_body_position(whole, twin), share * 12);
    crmd_world_destroy(tiled);
    crmd_world_destroy(whole);
}

static void check_crossings(crmd_geometry geometry, const crm_material *material) {
    const double speeds[] = {3, -3, 4.7, 12, -45};
    for (int i = 0; i < 2 * COUNT(speeds); i++) {
        crmd_body_def def = body_of(geometry, xy(0, 0.2), NULL);
        def.velocity = level(speeds[i / 2]);
        def.locks = i % 2 ? CRM_LOCK_ROTATION : 0;
        check_crossing(def, material);
    }
}

static const crm_material rough = {.friction = 0.1f};

TEST(slick_crate_crosses_seams) { check_crossings(box(0.7, 0.4, 0.7), &slick); }
TEST(rough_crate_crosses_seams) { check_crossings(box(0.7, 0.4, 0.7), &rough); }
TEST(slick_ball_crosses_seams) { check_crossings(ball(0.2), &slick); }
TEST(rough_ball_crosses_seams) { check_crossings(ball(0.2), &rough); }
TEST(bouncy_ball_crosses_seams) { check_crossings(ball(0.2), &elastic); }
TEST(slick_capsule_crosses_seams) { check_crossings(capsule(0.3, 0.2), &slick); }
TEST(rough_capsule_crosses_seams) { check_crossings(capsule(0.3, 0.2), &rough); }

TEST(crate_pressed_to_a_tiled_wall_falls_freely) {
    crmd_world *world = sleepless_earth();
    for (int i = 0; i < 25; i++) add_static(world, cube(1), xy(0.5, -i), &slick);
    const crmd_body crate = launch(world, cube(0.6), xy(-0.3, 0), &slick, xy(0, 0), 1);
    crmd_body_set_constant_force(world, crate, xy(30, 0));
    run(world, 2);
    assert_vec_near(crmd_body_position(world, crate), xy(-0.3, -2 * GRAVITY), 0.05);
    crmd_world_destroy(world);
}

// Each tilt rounds the normals differently, and so far out the tiles are a few hundredths of a millimetre out of line.
TEST(fast_body_does_not_hop_on_tiles_that_rounding_has_disturbed) {
    for (int trial = 0; trial < 48; trial++) {
        const double tilt = 0.037 * (trial - trial % 2) / 2, speed = trial % 2 ? 40 : 8;
        const crmd_vec along = xy(cos(tilt), sin(tilt)), up = xy(-sin(tilt), cos(tilt)), start = xy(1000, 300);
        crmd_world *world = world_from((crmd_world_def){.gravity = crmd_scale(up, -30)});
        crmd_body_def def = body_of(box(0.7, 0.5, 2), start, &slick);
        def.rotation = turned_z(tilt);
        def.type = CRM_STATIC;
        for (int i = 0; i < 20; i++) {
            def.position = crmd_add_scaled(start, along, 0.7f * (float)i);
            crmd_body_create(world, &def);
        }
        def.type = CRM_DYNAMIC;
        def.shape.geometry = trial % 2 ? ball(0.25) : cube(0.5);
        def.position = crmd_add_scaled(crmd_add_scaled(start, along, 0.3f), up, 0.5f);
        def.velocity = crmd_scale(along, (float)speed);
        const crmd_body body = crmd_body_create(world, &def);
        for (int i = 0; i < 60 * 12 / speed; i++) {
            step(world);
            assert_near(crmd_dot(crmd_sub(crmd_body_position(world, body), start), up), 0.5, 0.003);
        }
        crmd_world_destroy(world);
    }
}

TEST(real_step_still_stops_a_crate) {
    crmd_world *world = earth();
    add_tiles(world, &slick);
    add_static(world, box(1, 0.03, 4), xy(3.5, 0.015), &slick);
    const crmd_body crate = launch(world, cube(0.6), xy(0, 0.3), &slick, xy(3, 0), 0);
    crmd_body_set_locks(world, crate, CRM_LOCK_ROTATION);
    run(world, 2);
    assert_vec_near(crmd_body_position(world, crate), xy(2.7, 0.3), RESTING_ERROR);
    crmd_world_destroy(world);
}

// The foot of the ramp takes the part of the velocity that points into it, and the rest turns into height.
TEST(body_runs_from_tiles_up_a_ramp) {
    const double angle = 0.25, speed = 6, along = speed * cos(angle);
    for (int trial = 0; trial < 2 * CONVEX_KINDS; trial++) {
        const double side = trial < CONVEX_KINDS ? 1 : -1;
        const crmd_vec corners[] = {xy(0, 0), xy(10 * side, 0), xy(10 * side, 10 * tan(angle))};
        crmd_vec points[6];
        crmd_world *world = sleepless_earth();
        add_tiles(world, &slick);
        add_static(world, prism(corners, 3, 4, points), xy(2.5 * side, 0), &slick);
        const crmd_body body = launch(world, convex_shape(trial, 0.2), xy(0, 0.2), &slick, xy(speed * side, 0), 0);
        crmd_body_set_locks(world, body, CRM_LOCK_ROTATION);
        double highest = 0;
        for (int i = 0; i < 200; i++) {
            step(world);
            highest = fmax(highest, crmd_body_position(world, body).y - 0.2);
        }
        assert_relative(highest, along * along / (2 * GRAVITY), 0.02);
        crmd_world_destroy(world);
    }
}

TEST(bounce_on_a_seam_is_the_bounce_of_a_flat_floor) {
    const double offsets[] = {0, 1e-4, -0.01, 0.1};
    for (int i = 0; i < COUNT(offsets); i++) {
        crmd_world *world = outer_space();
        add_tiles(world, &elastic);
        const crmd_body body = launch(world, ball(0.2), xyz(0.2 + offsets[i], 1.2, 0.5), &elastic, xy(9, -30), 0);
        run(world, 0.1);
        assert_vec_near(crmd_body_velocity(world, body), xy(9, 30), 0.02);
        crmd_world_destroy(world);
    }
}

// A row of two crates is driven at a third, which it touches at a corner only.
static crmd_vec cornered_crate_velocity(crmd_vec push) {
    crmd_world *world = outer_space();
    const crmd_body third = add_dynamic(world, cube(1), xy(1, 1), &slick);
    const crmd_body row[] = {add_dynamic(world, cube(1), xy(0, 0), &slick),
                             add_dynamic(world, cube(1), xy(-1, 0), &slick)};
    const crmd_body column = add_dynamic(world, cube(1), xy(2, 1), &slick);
    run(world, 0.1);
    for (int i = 0; i < COUNT(row); i++) crmd_body_set_velocity(world, row[i], push);
    run(world, 0.25);
    const crmd_vec velocity = crmd_add(crmd_body_velocity(world, third), crmd_body_velocity(world, column));
    crmd_world_destroy(world);
    return velocity;
}

TEST(loose_crates_slide_past_a_corner) {
    assert_vec_near(cornered_crate_velocity(xy(3, 0)), xy(0, 0), 1e-3);
    assert_true(crmd_length(cornered_crate_velocity(xy(3, 3))) > 0.5f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slick_crate_crosses_seams),
        cmocka_unit_test(rough_crate_crosses_seams),
        cmocka_unit_test(slick_ball_crosses_seams),
        cmocka_unit_test(rough_ball_crosses_seams),
        cmocka_unit_test(bouncy_ball_crosses_seams),
        cmocka_unit_test(slick_capsule_crosses_seams),
        cmocka_unit_test(rough_capsule_crosses_seams),
        cmocka_unit_test(crate_pressed_to_a_tiled_wall_falls_freely),
        cmocka_unit_test(loose_crates_slide_past_a_corner),
        cmocka_unit_test(fast_body_does_not_hop_on_tiles_that_rounding_has_disturbed),
        cmocka_unit_test(real_step_still_stops_a_crate),
        cmocka_unit_test(body_runs_from_tiles_up_a_ramp),
        cmocka_unit_test(bounce_on_a_seam_is_the_bounce_of_a_flat_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
