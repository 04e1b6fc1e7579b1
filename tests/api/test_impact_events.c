// What an impact reports: when, where, how hard, and the damage that follows from it.
#include "event_log.h"

// A 50 kg ball that starts 1 m short of a wall.
static crmd_event crash(double speed, const crm_material *wall) {
    crmd_world *world = outer_space();
    add_wall(world, 1.5, 1, wall);
    launch(world, ball(0.5), xy(0, 0), &slick, xy(speed, 0), 50);
    event_log logged = {0};
    record(world, 1 / speed + 0.2, &logged);
    assert_int_equal(logged.totals[CRM_IMPACT], 1);
    crmd_world_destroy(world);
    return nth_event(&logged, CRM_IMPACT, 0);
}

TEST(fifty_kilograms_stopped_from_twenty_metres_a_second_take_ten_kilojoules) {
    const crmd_event impact = crash(20, &slick);
    assert_relative(impact.speed, 20.0, 1e-3);
    assert_relative(impact.impulse, 1000.0, 0.005);
    assert_relative(impact.energy, 10000.0, 0.005);
    assert_relative(crm_force_over_time(impact.impulse, 0.1f), 10000.0, 0.005);
    assert_relative(crm_force_over_distance(impact.energy, 0.5f), 20000.0, 0.005);
}

// The slow dead ones are the solver's and the rest the impact pass's, which must make no difference.
TEST(impact_reports_the_same_whichever_stage_resolves_it) {
    const double speeds[] = {0.37, 1.3, 4.7, 23, 310};
    for (int trial = 0; trial < 2 * COUNT(speeds); trial++) {
        const double speed = speeds[trial / 2], e = trial % 2 * 0.5;
        const crmd_event impact = crash(speed, &(crm_material){.restitution = (float)e});
        assert_near(impact.time, 1 / speed, 1e-3);
        assert_relative(impact.speed, speed, 0.005);
        assert_relative(impact.impulse, (1 + e) * 50 * speed, 0.01);
        assert_relative(impact.energy, (1 - e * e) * 25 * speed * speed, 0.01);
    }
}

TEST(rubber_hurts_less_than_a_hard_wall) {
    const double energy = 10000, ball_softness = crm_default_material.softness;
    assert_relative(crash(20, &crm_default_material).force, energy / (2 * ball_softness), 0.005);
    assert_relative(crash(20, &crm_rubber).force, energy / (crm_rubber.softness + ball_softness), 0.005);
}

TEST(impact_names_both_shapes_the_point_and_the_normal) {
    crmd_world *world = outer_space();
    const crmd_body target = add_static(world, cube(0.2), xy(0, -5), NULL);
    const crmd_shape knob =
        crmd_shape_create(world, target, &(crmd_shape_def){ball(0.6), xy(0, 5), .material = &elastic});
    const crmd_body shot = launch(world, ball(0.4), xy(-3, 0.6), &elastic, xy(40, 0), 0);
    event_log logged = {0};
    record(world, 0.2, &logged);
    const crmd_event impact = nth_event(&logged, CRM_IMPACT, 0);
    const bool target_first = impact.body_a.id == target.id;
    assert_true(is_between(impact, target, shot));
    assert_same(target_first ? impact.shape_a : impact.shape_b, knob);
    assert_same(target_first ? impact.shape_b : impact.shape_a, first_shape(world, shot));
    assert_vec_near(impact.normal, target_first ? xy(-0.8, 0.6) : xy(0.8, -0.6), 1e-3);
    assert_vec_near(impact.point, xy(-0.48, 0.36), 1e-3);
    assert_near(impact.time, 2.2 / 40, 1e-5);
    assert_relative(impact.speed, 32.0, 1e-3);
    crmd_world_destroy(world);
}

TEST(impacts_within_one_step_come_in_time_order) {
    enum { LANES = 7 };
    crmd_world *world = outer_space();
    add_wall(world, 0.1, 0.01, &elastic);
    crmd_body by_distance[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const int rank = 3 * lane % LANES;
        by_distance[rank] = launch(world, ball(0.1), xy(-0.2 * (rank + 1), lane - 3), &elastic, xy(100, 0), 0);
    }
    event_log logged = {0};
    record_step(world, STEP, &logged);
    assert_int_equal(crmd_world_stats(world).impacts, LANES);
    for (int rank = 0; rank < LANES; rank++) {
        const crmd_event impact = nth_event(&logged, CRM_IMPACT, rank);
        assert_near(impact.time, 0.002 * (rank + 1), 1e-5);
        assert_true(impact.body_a.id == by_distance[rank].id || impact.body_b.id == by_distance[rank].id);
    }
    crmd_world_destroy(world);
}

static int impacts_reported(crmd_world_def def, double speed) {
    def.never_sleep = true;
    crmd_world *world = world_from(def);
    add_wall(world, 0.1 + 0.3 * speed, 1, &elastic);
    const crmd_body body = launch(world, ball(0.1), xy(0, 0), &elastic, xy(speed, 0), 0);
    event_log logged = {0};
    record(world, 0.5, &logged);
    assert_relative(crmd_body_velocity(world, body).x, -speed, 1e-3);
    crmd_world_destroy(world);
    return logged.totals[CRM_IMPACT];
}

TEST(threshold_silences_slow_impacts_without_changing_them) {
    assert_int_equal(impacts_reported((crmd_world_def){0}, 0.08), 0);
    assert_int_equal(impacts_reported((crmd_world_def){0}, 0.12), 1);
    assert_int_equal(impacts_reported((crmd_world_def){.impact_threshold = 5}, 4.9), 0);
    assert_int_equal(impacts_reported((crmd_world_def){.impact_threshold = 5}, 5.1), 1);
}

TEST(ignored_type_of_event_is_not_sent) {
    assert_int_equal(impacts_reported((crmd_world_def){.ignore_events = 1u << CRM_IMPACT}, 9), 0);
    assert_int_equal(impacts_reported((crmd_world_def){.ignore_events = ~(1u << CRM_IMPACT)}, 9), 1);
}

TEST(crate_reports_its_landing_once_and_its_rest_never) {
    crmd_world *world = sleepless_earth();
    add_floor(world, NULL);
    launch(world, cube(1), xy(0, 1.5), NULL, xy(0, 0), 10);
    event_log logged = {0};
    record(world, 3, &logged);
    assert_int_equal(logged.totals[CRM_IMPACT], 1);
    assert_near(nth_event(&logged, CRM_IMPACT, 0).time, sqrt(2 / GRAVITY), 1e-3);
    assert_relative(nth_event(&logged, CRM_IMPACT, 0).energy, 10 * GRAVITY, 0.02);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fifty_kilograms_stopped_from_twenty_metres_a_second_take_ten_kilojoules),
        cmocka_unit_test(impact_reports_the_same_whichever_stage_resolves_it),
        cmocka_unit_test(rubber_hurts_less_than_a_hard_wall),
        cmocka_unit_test(impact_names_both_shapes_the_point_and_the_normal),
        cmocka_unit_test(impacts_within_one_step_come_in_time_order),
        cmocka_unit_test(threshold_silences_slow_impacts_without_changing_them),
        cmocka_unit_test(ignored_type_of_event_is_not_sent),
        cmocka_unit_test(crate_reports_its_landing_once_and_its_rest_never),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
