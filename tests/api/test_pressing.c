// The limits of the impact pass: a light body pressed at a thin wall, and a body that runs out of impacts.
#include "event_log.h"

static void run_behind_wall(crmd_world *world, crmd_body light, double seconds, event_log *notes) {
    while (notes->now < seconds) {
        record_step(world, STEP, notes);
        assert_at_most(crmd_body_position(world, light).x, 0);
    }
}

TEST(hammer_does_not_drive_a_light_body_through_a_thin_wall) {
    rng random = {14};
    for (int trial = 0; trial < 72; trial++) {
        const crm_material material = {.restitution = (float)below(&random, 3) * 0.4f};
        const double gap = trial % 3 * 0.05, speed = log_uniform(&random, 5, 300), mass = log_uniform(&random, 1, 100);
        crmd_world *world = outer_space();
        add_wall(world, 0, 0.005, &slick);
        const crmd_body light =
            launch(world, trial % 2 ? ball(0.04) : cube(0.08), xy(-0.04 - gap, 0), &material, xy(0, 0), 0.1);
        const crmd_body hammer = launch(world, cube(0.5), xy(-1, 0), &material, xy(speed, 0), mass);
        const double energy = crmd_world_kinetic_energy(world);
        event_log notes = {0};
        run_behind_wall(world, light, 0.5, &notes);
        assert_at_most(crmd_body_position(world, hammer).x, -0.25 + RESTING_ERROR);
        assert_at_most(crmd_body_velocity(world, hammer).x, 0.1);
        assert_at_most(crmd_world_kinetic_energy(world), 1.01 * energy);
        assert_int_equal(notes.totals[CRM_CRUSH], 0);
        crmd_world_destroy(world);
    }
}

TEST(heavy_body_leaning_on_a_light_one_does_not_press_it_through) {
    for (int kind = 0; kind < CONVEX_KINDS; kind++) {
        crmd_world *world = world_from((crmd_world_def){.gravity = xy(GRAVITY, 0), .never_sleep = true});
        add_wall(world, 0, 0.005, NULL);
        const crmd_body light = launch(world, convex_shape(kind, 0.02), xy(-0.04, 0), NULL, xy(0, 0), 0.1);
        crmd_body_set_locks(world, launch(world, cube(1), xy(-0.6, 0), NULL, xy(0, 0), 1000), CRM_LOCK_ROTATION);
        event_log notes = {0};
        run_behind_wall(world, light, 3, &notes);
        crmd_world_destroy(world);
    }
}

TEST(piston_crushes_a_body_against_the_wall_but_not_through_it) {
    const double speeds[] = {0.5, 5, 100};
    for (int trial = 0; trial < CONVEX_KINDS * COUNT(speeds); trial++) {
        const double speed = speeds[trial / CONVEX_KINDS];
        crmd_world *world = world_from((crmd_world_def){0});
        add_wall(world, 0, 0.005, NULL);
        const crmd_body light = add_dynamic(world, convex_shape(trial, 0.05), xy(-0.2, 0), NULL);
        const crmd_body piston = add_typed(world, CRM_KINEMATIC, box(4, 4, 4), xy(-2.4, 0), NULL);
        crmd_body_set_velocity(world, piston, xy(speed, 0));
        event_log notes = {0};
        run_behind_wall(world, light, 0.8 / speed + STEP, &notes);
        const crmd_event crush = nth_event(&notes, CRM_CRUSH, 0);
        assert_same(crush.body_a, piston);
        assert_same(crush.body_b, light);
        assert_at_least(crush.time, 0.24 / speed - STEP);
        assert_relative(crmd_body_position(world, piston).x + 2.4, speed * notes.now, 1e-3);
        crmd_world_destroy(world);
    }
}

TEST(piston_that_only_pushes_reports_no_crush) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_body crate = add_dynamic(world, cube(0.5), xy(0, 0.25), NULL);
    crmd_body_set_velocity(world, add_typed(world, CRM_KINEMATIC, cube(1), xy(-1, 0.55), NULL), xy(3, 0));
    event_log notes = {0};
    record(world, 2, &notes);
    assert_near(crmd_body_position(world, crate).x, 5.75, 2 * RESTING_ERROR);
    assert_int_equal(notes.totals[CRM_CRUSH], 0);
    crmd_world_destroy(world);
}

// With a centimetre of play at 1,000 m/s, a tenth of a second holds 10,000 bounces.
TEST(body_that_runs_out_of_impacts_loses_time_but_not_its_place) {
    crmd_world *world = outer_space();
    add_room(world, 0.105, 0.005, &elastic);
    const crmd_body trapped = launch(world, ball(0.1), xy(0, 0), &elastic, xy(1000, 0), 0);
    const crmd_body bystander = launch(world, ball(0.1), xy(0, 5), &elastic, xy(10, 0), 0);
    event_log notes = {0};
    for (int i = 0; i < 5; i++) {
        record_step(world, 0.1f, &notes);
        assert_at_most(max_coordinate_of(world, trapped), 0.005 + 1e-3);
        assert_at_most(speed_of(world, trapped), 1001);
        assert_at_most(crmd_world_stats(world).impacts, 5000);
    }
    assert_in_range(notes.lost_time, 1, 5);
    assert_vec_near(crmd_body_position(world, bystander), xy(5, 5), 1e-4);
    crmd_world_destroy(world);
}

TEST(body_that_runs_out_of_impacts_rides_with_its_moving_room) {
    crmd_world *world = outer_space();
    const crmd_body room = add_room(world, 0.105, 0.005, &elastic);
    crmd_body_set_type(world, room, CRM_KINEMATIC);
    crmd_body_set_velocity(world, room, xy(20, 0));
    const crmd_body trapped = launch(world, ball(0.1), xy(0, 0), &elastic, xy(1000, 0), 0);
    for (int i = 0; i < 5; i++) {
        assert_ok(crmd_world_step(world, 0.1f));
        assert_vec_near(crmd_body_position(world, trapped), crmd_body_position(world, room), 0.005 + RESTING_ERROR);
    }
    crmd_world_destroy(world);
}

// The pusher stops 10 cm short of the wall, deep in the body.
TEST(pusher_that_stops_inside_a_body_does_not_squeeze_it_through_the_wall) {
    for (int trial = 0; trial < 16; trial++) {
        crmd_world *world = earth();
        add_floor(world, NULL);
        add_wall(world, 2, 0.2, NULL);
        const crmd_body pusher = add_typed(world, CRM_KINEMATIC, box(1, 4, 4), xy(-1.5, 1), NULL);
        const crmd_geometry shape =
            trial % 2 ? capsule(0.15 + 0.012 * trial, 0.12) : convex_shape(trial / 2, 0.12 + 0.01 * trial);
        const crmd_body body = add_dynamic(world, shape, xy(0, 0.3), NULL);
        crmd_body_move_to(world, pusher, (crmd_pose){.position = xy(1.4, 1)}, 1);
        for (int i = 0; i < 180; i++) {
            step(world);
            assert_at_most(crmd_body_position(world, body).x, 2);
        }
        crmd_world_destroy(world);
    }
}

// The pusher stops with the body deep inside it, and reaches under the floor. The floor is no internal edge of it.
TEST(body_that_is_crushed_against_a_wall_does_not_fall_through_the_floor) {
    for (int trial = 0; trial < 2 * CONVEX_KINDS; trial++) {
        crmd_world *world = earth();
        add_static(world, box(0.3, 0.01, 0.8), xy(1.85, -0.005), &slick);
        add_wall(world, 2, 0.2, &slick);
        const crmd_body pusher = add_typed(world, CRM_KINEMATIC, box(3, 8, 8), xy(-0.5, 1), &slick);
        const crmd_body body = add_dynamic(world, convex_shape(trial, 0.1), xy(1.8, 2 + 0.3 * trial), &slick);
        crmd_body_move_to(world, pusher, (crmd_pose){.position = xy(0.62, 1)}, 0.2f);
        for (int i = 0; i < 144; i++) {
            step(world);
            const crmd_vec position = crmd_body_position(world, body);
            assert_true(position.y > 0 && position.x < 2);
        }
        crmd_world_destroy(world);
    }
}

// Resolved one by one, each impact would tip the slab onto the next crate, and all its pairs would be swept each time.
TEST(a_slab_that_lands_on_many_crates_at_once_stops_level_on_them) {
    enum { SIDE = IS_3D ? 10 : 100, CRATES = 100 };
    crmd_world *world = earth();
    add_floor(world, NULL);
    for (int i = 0; i < CRATES; i++) {
        const int row = i / SIDE;
        add_dynamic(world, cube(0.2), xyz(0.3 * (i % SIDE - (SIDE - 1) / 2.0), 0.1, 0.3 * (row - 4.5)), NULL);
    }
    const crmd_body slab = launch(world, box(0.3 * SIDE, 0.3, 3), xy(0, 1), NULL, xy(0, -8), 0);
    for (int n = 0; n < 60; n++) {
        step(world);
        assert_at_most(crmd_world_stats(world).impacts, CRATES);
        assert_int_equal(crmd_world_stats(world).lost_time, 0);
    }
    assert_near(crmd_body_position(world, slab).y, 0.35, RESTING_ERROR);
    assert_vec_near(crmd_rotate(crmd_rot_import(crmd_body_rotation(world, slab)), xy(0, 1)), xy(0, 1), 1e-3);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hammer_does_not_drive_a_light_body_through_a_thin_wall),
        cmocka_unit_test(heavy_body_leaning_on_a_light_one_does_not_press_it_through),
        cmocka_unit_test(piston_crushes_a_body_against_the_wall_but_not_through_it),
        cmocka_unit_test(piston_that_only_pushes_reports_no_crush),
        cmocka_unit_test(body_that_runs_out_of_impacts_loses_time_but_not_its_place),
        cmocka_unit_test(body_that_runs_out_of_impacts_rides_with_its_moving_room),
        cmocka_unit_test(pusher_that_stops_inside_a_body_does_not_squeeze_it_through_the_wall),
        cmocka_unit_test(body_that_is_crushed_against_a_wall_does_not_fall_through_the_floor),
        cmocka_unit_test(a_slab_that_lands_on_many_crates_at_once_stops_level_on_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
