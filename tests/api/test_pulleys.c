// A rope over two fixed pulleys.
#include "joints.h"

typedef struct hoist {
    crmd_body a, b;
    crmd_joint rope;
} hoist;

// Two blocks that hang by their centres, 5 m under the pulleys.
static hoist add_hoist(crmd_world *world, double mass_a, double mass_b, double ratio) {
    hoist made = {add_part(world, cube(0.4), xy(-1, 0), mass_a), add_part(world, cube(0.4), xy(1, 0), mass_b), {0}};
    made.rope =
        crmd_joint_create(world, &(crmd_joint_def){CRM_PULLEY_JOINT, made.a, made.b, xy(-1, 0), xy(1, 0),
                                                   .ratio = (float)ratio, .pulley_a = xy(-1, 5), .pulley_b = xy(1, 5)});
    return made;
}

// With T as the tension, a is pulled up by T and b by ratio T, and a moves ratio times as far.
TEST(atwood_machine_has_its_acceleration_and_tension) {
    const double cases[][3] = {{1, 2, 1}, {1000, 1, 1}, {1, 8, 4}, {3, 1, 0.5}};
    for (int trial = 0; trial < COUNT(cases); trial++) {
        const double a = cases[trial][0], b = cases[trial][1], ratio = cases[trial][2];
        crmd_world *world = earth();
        const hoist made = add_hoist(world, a, b, ratio);
        run_at(world, 0.5, frame_rates[trial % 3]);
        const double tension = GRAVITY * (1 + ratio) / (1 / a + ratio * ratio / b);
        assert_relative(crmd_body_velocity(world, made.a).y, 0.5 * (tension / a - GRAVITY), 0.002);
        assert_relative(crmd_body_velocity(world, made.b).y, 0.5 * (ratio * tension / b - GRAVITY), 0.002);
        assert_relative(crmd_joint_read(world, made.rope).force.y, ratio * tension, 0.002);
        assert_near(crmd_joint_position(world, made.rope, CRM_SLIDE), 5 + 5 * ratio, 0.001);
        crmd_world_destroy(world);
    }
}

TEST(balanced_blocks_sleep_and_wake_together) {
    crmd_world *world = earth();
    const hoist made = add_hoist(world, 100, 300, 3);
    run(world, 1);
    assert_false(crmd_body_is_awake(world, made.a));
    crmd_body_set_velocity(world, made.b, xy(0, -1));
    step(world);
    assert_near(crmd_body_velocity(world, made.a).y, 3 * 300.0 / (300 + 9 * 100), 0.002);
    crmd_world_destroy(world);
}

TEST(rope_goes_slack_unless_it_is_limited_both_ways) {
    for (int rigid = 0; rigid < 2; rigid++) {
        crmd_world *world = outer_space();
        const hoist made = add_hoist(world, 1, 1, 1);
        if (rigid) crmd_joint_set_limits(world, made.rope, CRM_SLIDE, 10, 10);
        crmd_body_set_velocity(world, made.a, xy(0, 2));
        run(world, 0.5);
        assert_near(crmd_body_velocity(world, made.b).y, -rigid, 0.001);
        crmd_world_destroy(world);
    }
}

TEST(light_block_stops_at_its_pulley) {
    for (int trial = 0; trial < COUNT(frame_rates); trial++) {
        crmd_world *world = earth();
        const hoist made = add_hoist(world, 1, 100, 1);
        run_at(world, 3, frame_rates[trial]);
        assert_vec_near(crmd_body_center(world, made.a), xy(-1, 4.98), 0.002);
        assert_vec_near(crmd_body_center(world, made.b), xy(1, -4.98), 0.002);
        assert_false(crmd_body_is_awake(world, made.a));
        crmd_world_destroy(world);
    }
}

TEST(swinging_atwood_machine_keeps_its_energy) {
    for (int trial = 0; trial < COUNT(frame_rates); trial++) {
        crmd_world *world = earth();
        const hoist made = add_hoist(world, 1, 1.1, 1);
        const crmd_body bodies[] = {made.a, made.b};
        crmd_body_set_velocity(world, made.a, level(4));
        for (int i = 0; i < 10; i++) {
            run_at(world, 0.5, frame_rates[trial]);
            assert_near(crmd_world_kinetic_energy(world) + potential_energy(world, bodies, 2), 8, 0.08);
        }
        crmd_world_destroy(world);
    }
}

TEST(motor_winds_the_rope_in) {
    crmd_world *world = earth();
    const crmd_body crate = add_part(world, cube(1), xy(0, 0), 200);
    const crmd_joint rope =
        crmd_joint_create(world, &(crmd_joint_def){CRM_PULLEY_JOINT, the_world, crate, xy(3, 0), xy(0, 0.5), .ratio = 2,
                                                   .pulley_a = xy(3, 5), .pulley_b = xy(0, 5),
                                                   .slide = {.motor_speed = -1, .motor_force = 1500}});
    run(world, 1);
    assert_near(crmd_body_velocity(world, crate).y, 0.5, 0.001);
    assert_near(crmd_joint_speed(world, rope, CRM_SLIDE), -1, 0.002);
    crmd_world_destroy(world);
}

// A ball of 1 kg lands on a at 30 m/s, and all three go on at one speed.
TEST(impact_passes_along_the_rope_or_breaks_it) {
    for (int trial = 0; trial < 2 * COUNT(frame_rates); trial++) {
        const bool strong = trial % 2;
        crmd_world *world = outer_space();
        const hoist made = add_hoist(world, 2, 3, 1);
        launch(world, ball(0.1), xy(-1, 1), &slick, xy(0, -30), 1);
        crmd_joint_set_breaking(world, made.rope, (strong ? 1.15f : 0.85f) * 3 * 5 * 60, 0);
        run_at(world, 0.1, frame_rates[trial / 2]);
        assert_true(crmd_joint_exists(world, made.rope) == strong);
        if (strong) assert_near(crmd_body_velocity(world, made.b).y, 5, 0.02);
        if (strong) assert_near(crmd_joint_position(world, made.rope, CRM_SLIDE), 10, 0.005);
        crmd_world_destroy(world);
    }
}

// The net is too wide to be solved exactly, and hangs by a corner from one end of the rope.
TEST(pulley_balances_a_large_net) {
    enum { SIDE = 40 };
    crmd_world *world = earth();
    static crmd_body knots[SIDE * SIDE];
    for (int i = 0; i < COUNT(knots); i++) {
        const int column = i % SIDE, row = i / SIDE;
        knots[i] = add_part(world, ball(0.4), xy(column, -row), i ? 0.01 : 10);
        if (column) join(world, CRM_BALL_JOINT, knots[i - 1], knots[i], xy(column - 0.5, -row));
        if (row) join(world, CRM_BALL_JOINT, knots[i - SIDE], knots[i], xy(column, 0.5 - row));
    }
    const crmd_body weight = add_part(world, cube(1), xy(-5, 0), 100);
    const crmd_joint rope =
        crmd_joint_create(world, &(crmd_joint_def){CRM_PULLEY_JOINT, weight, knots[0], xy(-5, 0), xy(0, 0),
                                                   .pulley_a = xy(-5, 9), .pulley_b = xy(0, 9)});
    run(world, 0.2);
    assert_near(crmd_joint_position(world, rope, CRM_SLIDE), 18, 0.005);
    assert_at_least(crmd_body_velocity(world, knots[0]).y, 1);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(atwood_machine_has_its_acceleration_and_tension),
        cmocka_unit_test(balanced_blocks_sleep_and_wake_together),
        cmocka_unit_test(rope_goes_slack_unless_it_is_limited_both_ways),
        cmocka_unit_test(light_block_stops_at_its_pulley),
        cmocka_unit_test(swinging_atwood_machine_keeps_its_energy),
        cmocka_unit_test(motor_winds_the_rope_in),
        cmocka_unit_test(impact_passes_along_the_rope_or_breaks_it),
        cmocka_unit_test(pulley_balances_a_large_net),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
