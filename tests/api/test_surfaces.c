// Materials that supply energy: bumpers and conveyors.
#include "event_log.h"

TEST(bumper_adds_its_kick_to_the_rebound_once) {
    const double speeds[] = {0.5, 4, 200};
    for (int trial = 0; trial < 2 * COUNT(speeds); trial++) {
        const double speed = speeds[trial / 2], e = trial % 2 * 0.5, rebound = e * speed + 3;
        crmd_world *world = outer_space();
        add_static(world, ball(0.2), xy(0.5, 0), &(crm_material){.restitution = (float)e, .kick = 3});
        const crmd_body body = launch(world, ball(0.1), xy(0, 0), &slick, xy(speed, 0), 2);
        event_log logged = {0};
        record(world, 0.5, &logged);
        assert_vec_near(crmd_body_velocity(world, body), xy(-rebound, 0), 1e-3 * rebound);
        assert_int_equal(logged.totals[CRM_IMPACT], 1);
        assert_relative(nth_event(&logged, CRM_IMPACT, 0).energy, speed * speed - rebound * rebound, 0.005);
        crmd_world_destroy(world);
    }
}

TEST(bumper_kicks_along_its_normal_only) {
    crmd_world *world = outer_space();
    add_floor(world, &(crm_material){.restitution = 1, .kick = 2});
    const crmd_body body = launch(world, ball(0.1), xy(0, 1), &slick, xy(7, -5), 0);
    run(world, 0.5);
    assert_vec_near(crmd_body_velocity(world, body), xy(7, 7), 0.01);
    crmd_world_destroy(world);
}

TEST(conveyor_brings_a_crate_up_to_its_speed_at_the_rate_of_friction) {
    for (int side = -1; side <= 1; side += 2) {
        crmd_world *world = earth();
        add_floor(world, &(crm_material){.friction = 0.6f, .surface_speed = 3 * (float)side});
        const crmd_body crate = add_dynamic(world, box(1, 0.3, 1), xy(0, 0.15), NULL);
        run(world, 0.25);
        assert_relative(crmd_body_velocity(world, crate).x, side * 0.6 * GRAVITY * 0.25, 0.02);
        run(world, 2.75);
        assert_vec_near(crmd_body_velocity(world, crate), xy(3 * side, 0), 1e-3);
        assert_near(crmd_body_position(world, crate).x, side * (9 - 9 / (2 * 0.6 * GRAVITY)), 0.02);
        crmd_world_destroy(world);
    }
}

TEST(underside_of_a_conveyor_runs_the_other_way) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_body tank =
        add_dynamic(world, box(2, 0.4, 1), xy(0, 0.2), &(crm_material){.friction = 0.6f, .surface_speed = 1});
    run(world, 1);
    assert_vec_near(crmd_body_velocity(world, tank), xy(1, 0), 1e-3);
    crmd_world_destroy(world);
}

TEST(slow_conveyor_does_not_let_its_load_fall_asleep) {
    crmd_world *world = earth();
    add_floor(world, &(crm_material){.friction = 0.6f, .surface_speed = 0.02f});
    const crmd_body crate = add_dynamic(world, box(1, 0.3, 1), xy(0, 0.15), NULL);
    run(world, 5);
    assert_near(crmd_body_position(world, crate).x, 0.1, 0.002);
    crmd_world_destroy(world);
}

TEST(ball_that_bounces_on_a_conveyor_is_thrown_along_it) {
    crmd_world *world = outer_space();
    add_floor(world, &(crm_material){.friction = 1, .surface_speed = 4});
    const crmd_body body =
        launch(world, ball(0.1), xy(0, 1), &(crm_material){.friction = 1, .restitution = 0.5f}, xy(0, -10), 0);
    run(world, 0.2);
    assert_vec_near(crmd_body_velocity(world, body), xy(4 * BALL_INERTIA / (1 + BALL_INERTIA), 5), 0.02);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bumper_adds_its_kick_to_the_rebound_once),
        cmocka_unit_test(bumper_kicks_along_its_normal_only),
        cmocka_unit_test(conveyor_brings_a_crate_up_to_its_speed_at_the_rate_of_friction),
        cmocka_unit_test(underside_of_a_conveyor_runs_the_other_way),
        cmocka_unit_test(slow_conveyor_does_not_let_its_load_fall_asleep),
        cmocka_unit_test(ball_that_bounces_on_a_conveyor_is_thrown_along_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
