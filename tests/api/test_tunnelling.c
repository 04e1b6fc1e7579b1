// Nothing passes through anything, at any speed or spin, and nothing is hit that was not touched.
#include "event_log.h"

enum { SHOTS = 60 };

// A small solid that flies up the y axis, so that every kind meets its target 3 cm from its centre.
static crmd_body fire(crmd_world *world, int kind, double distance, double speed) {
    const crmd_body shot = launch(world, convex_shape(kind, 0.03), xy(0, -distance - 0.03), &slick, xy(0, speed), 0.1);
    crmd_body_set_locks(world, shot, CRM_LOCK_ROTATION);
    return shot;
}

TEST(thin_wall_stops_every_convex_shape_at_its_face) {
    rng random = {10};
    for (int trial = 0; trial < SHOTS; trial++) {
        crmd_world *world = outer_space();
        add_typed(world, trial % 3 ? CRM_STATIC : CRM_KINEMATIC, box(2, 0.002, 2), xy(0, 0.001), &slick);
        const double speed = log_uniform(&random, 10, 2000);
        const crmd_body shot = fire(world, trial, uniform(&random, 0.01, 1), speed);
        run(world, 0.2);
        assert_vec_near(crmd_body_position(world, shot), xy(0, -0.03), RESTING_ERROR);
        assert_near(speed_of(world, shot), 0, 1e-3 * speed);
        crmd_world_destroy(world);
    }
}

TEST(loose_plate_is_carried_off_by_the_shot_awake_or_asleep) {
    rng random = {11};
    for (int trial = 0; trial < SHOTS; trial++) {
        const double speed = log_uniform(&random, 10, 1000), distance = uniform(&random, 0.01, 1), shared = speed / 10;
        crmd_world *world = world_from((crmd_world_def){0});
        const crmd_body plate = launch(world, box(1, 0.01, 1), xy(0, 0.005), &slick, xy(0, 0), 0.9);
        crmd_body_set_awake(world, plate, trial % 3);
        const crmd_body shot = fire(world, trial, distance, speed);
        run(world, 0.2);
        const double travel = shared * (0.2 - distance / speed);
        assert_vec_near(crmd_body_velocity(world, shot), xy(0, shared), 0.01 * shared);
        assert_near(crmd_body_position(world, plate).y, travel + 0.005, 0.01 * travel + RESTING_ERROR);
        assert_at_most(crmd_body_position(world, shot).y, crmd_body_position(world, plate).y);
        crmd_world_destroy(world);
    }
}

TEST(every_pair_of_convex_shapes_meets_head_on) {
    rng random = {12};
    for (int trial = 0; trial < 3 * CONVEX_KINDS * CONVEX_KINDS; trial++) {
        const double speed = log_uniform(&random, 10, 1000), distance = uniform(&random, 0.01, 1);
        crmd_world *world = outer_space();
        const crmd_body shot = fire(world, trial, distance, speed);
        const crmd_body other =
            launch(world, convex_shape(trial / CONVEX_KINDS, 0.03), xy(0, distance + 0.03), &slick, xy(0, -speed), 0.1);
        crmd_body_set_locks(world, other, CRM_LOCK_ROTATION);
        run(world, 0.2);
        assert_near(crmd_body_position(world, shot).y, -0.03, RESTING_ERROR);
        assert_near(crmd_body_position(world, other).y, 0.03, RESTING_ERROR);
        crmd_world_destroy(world);
    }
}

TEST(balls_whose_paths_cross_meet_only_if_they_are_there_together) {
    for (int late = 0; late < 2; late++) {
        crmd_world *world = outer_space();
        const crmd_body first = launch(world, ball(0.05), xy(-2, 0), &elastic, xy(300, 0), 0);
        launch(world, ball(0.05), xy(0, late ? -2.2 : -2), &elastic, xy(0, 300), 0);
        step(world);
        assert_vec_near(crmd_body_velocity(world, first), late ? xy(300, 0) : xy(0, 300), 0.5);
        crmd_world_destroy(world);
    }
}

TEST(struck_ball_does_not_tunnel_in_the_rest_of_the_step) {
    crmd_world *world = outer_space();
    add_wall(world, 2, 0.01, &slick);
    launch(world, ball(0.05), xy(-0.5, 0), &elastic, xy(600, 0), 0);
    const crmd_body struck = add_dynamic(world, ball(0.05), xy(0, 0), &slick);
    event_log logged = {0};
    record_step(world, STEP, &logged);
    assert_near(crmd_body_position(world, struck).x, 1.95, RESTING_ERROR);
    assert_near(nth_event(&logged, CRM_IMPACT, 1).time, (0.4 + 1.95) / 600, 1e-5);
    crmd_world_destroy(world);
}

TEST(sudden_force_does_not_drive_a_ball_through_a_wall) {
    crmd_world *world = outer_space();
    add_wall(world, 1, 0.01, &slick);
    const crmd_body body = launch(world, ball(0.05), xy(0, 0), &slick, xy(0, 0), 1);
    crmd_body_apply_force(world, body, xy(5e4, 0));
    run(world, 0.1);
    assert_at_most(crmd_body_position(world, body).x, 1);
    crmd_world_destroy(world);
}

TEST(flipper_hits_a_ball_with_the_speed_of_its_arm) {
    const double rates[] = {20, 60, 150}, reach = 0.06;
    const crm_material material = {.restitution = 0.4f};
    for (int i = 0; i < COUNT(rates); i++) {
        crmd_world *world = outer_space();
        crmd_body_create(
            world, &(crmd_body_def){.type = CRM_KINEMATIC,
                                    .rotation = turned_z(-0.25),
                                    .angular_velocity = spin_z(rates[i]),
                                    .shape = {crmd_capsule(xy(0, 0), xy(0.09, 0), 0.006f), .material = &material}});
        const crmd_body body = add_dynamic(world, ball(0.014), xy(reach, 0.02), &material);
        step(world);
        const double exit_speed = 1.4 * rates[i] * reach;
        assert_vec_near(crmd_body_velocity(world, body), xy(0, exit_speed), 0.02 * exit_speed);
        assert_near(crmd_body_position(world, body).y, 0.02 + exit_speed * (STEP - 0.25 / rates[i]), 1e-3);
        crmd_world_destroy(world);
    }
}

TEST(spinning_blade_does_not_skip_a_thin_post) {
    const double rates[] = {40, 100, 400};
    for (int i = 0; i < COUNT(rates); i++) {
        crmd_world *world = outer_space();
        add_static(world, box(0.01, 0.01, 1), xy(0, 0.8), &slick);
        const crmd_body blade = add_dynamic(world, box(2, 0.01, 0.05), xy(0, 0), &slick);
        crmd_body_set_locks(world, blade, CRM_LOCK_X | CRM_LOCK_Y | CRM_LOCK_Z);
        crmd_body_set_angular_velocity(world, blade, spin_z(rates[i]));
        run(world, 0.2);
        assert_near(angle_between(crmd_body_rotation(world, blade), turned_z(PI / 2 - 0.01 / 0.8)), 0, 0.01);
        crmd_world_destroy(world);
    }
}

TEST(fast_moving_wall_sweeps_up_a_sleeping_ball) {
    crmd_world *world = world_from((crmd_world_def){0});
    const crmd_body wall = add_typed(world, CRM_KINEMATIC, box(0.01, 2, 2), xy(-1, 0), &slick);
    const crmd_body body = add_dynamic(world, ball(0.05), xy(0, 0), &slick);
    crmd_body_set_awake(world, body, false);
    crmd_body_set_velocity(world, wall, xy(200, 0));
    run(world, 0.1);
    assert_near(crmd_body_position(world, body).x, 19.055, RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(near_miss_changes_nothing) {
    const double speeds[] = {1, 4, 30, 500};
    for (int trial = 0; trial < CONVEX_KINDS * COUNT(speeds); trial++) {
        const double speed = speeds[trial / CONVEX_KINDS];
        crmd_world *world = outer_space();
        add_static(world, box(0.1, 1, 1), xy(0, -0.5), NULL);
        const crmd_body body = launch(world, convex_shape(trial, 0.03), xy(-0.3, 0.031), NULL, xy(speed, 0), 0);
        event_log logged = {0};
        record(world, 0.6, &logged);
        assert_vec_near(crmd_body_velocity(world, body), xy(speed, 0), 1e-3);
        assert_int_equal(logged.totals[CRM_IMPACT], 0);
        crmd_world_destroy(world);
    }
}

TEST(fast_bodies_stay_in_a_thin_walled_room_and_rarely_lose_time) {
    enum { SIDE = IS_3D ? 3 : 6, BODIES = IS_3D ? 27 : 36 };
    const crm_material material = {.friction = 0.4f, .restitution = 0.6f};
    rng random = {13};
    crmd_world *world = earth();
    add_room(world, 1.5, 0.005, &material);
    crmd_body bodies[BODIES];
    for (int i = 0; i < BODIES; i++) {
        bodies[i] = launch(world, i % 5 ? convex_shape(i, 0.07) : box(0.35, 0.03, 0.1), lattice_point(i, SIDE, 1.5),
                           &material, on_sphere(&random, 150), 1 + i % 4);
        crmd_body_set_angular_velocity(world, bodies[i], any_spin(&random, 50));
    }
    event_log logged = {0};
    for (int n = 0; n < 300; n++) {
        record_step(world, STEP, &logged);
        for (int i = 0; i < BODIES; i++) assert_at_most(max_coordinate_of(world, bodies[i]), 1.5);
    }
    assert_at_most(logged.lost_time, 0.01 * 300 * BODIES);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thin_wall_stops_every_convex_shape_at_its_face),
        cmocka_unit_test(loose_plate_is_carried_off_by_the_shot_awake_or_asleep),
        cmocka_unit_test(every_pair_of_convex_shapes_meets_head_on),
        cmocka_unit_test(balls_whose_paths_cross_meet_only_if_they_are_there_together),
        cmocka_unit_test(struck_ball_does_not_tunnel_in_the_rest_of_the_step),
        cmocka_unit_test(sudden_force_does_not_drive_a_ball_through_a_wall),
        cmocka_unit_test(flipper_hits_a_ball_with_the_speed_of_its_arm),
        cmocka_unit_test(spinning_blade_does_not_skip_a_thin_post),
        cmocka_unit_test(fast_moving_wall_sweeps_up_a_sleeping_ball),
        cmocka_unit_test(near_miss_changes_nothing),
        cmocka_unit_test(fast_bodies_stay_in_a_thin_walled_room_and_rarely_lose_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
