// A joint with each freedom locked, free or driven, and soft welds.
#include "joints.h"

enum { ALL_LOCKS = CRM_LOCK_X | CRM_LOCK_Y | CRM_LOCK_Z | CRM_LOCK_ROTATION };

// Axes are numbered as the CRM_LOCK_ bits are.
static bool has_axis(int axis) { return IS_3D || axis == 0 || axis == 1 || axis == 5; }

static crm_freedom freedom_of(int axis) {
    const crm_freedom freedoms[] = {CRM_SLIDE, CRM_SLIDE_Y, CRM_SLIDE_Z,
                                    CRM_TURN,  CRM_TURN_Y,  IS_3D ? CRM_TURN_Z : CRM_TURN};
    return freedoms[axis];
}

static void set_speeds(crmd_world *world, crmd_body body, const double speeds[6]) {
    crmd_body_set_velocity(world, body, xyz(speeds[0], speeds[1], speeds[2]));
    crmd_body_set_angular_velocity(world, body, spin_xyz(speeds[3], speeds[4], speeds[5]));
}

static crmd_joint hold(crmd_world *world, crmd_body body, uint32_t locks) {
    return crmd_joint_create(
        world, &(crmd_joint_def){CRM_GENERAL_JOINT, the_world, body, crmd_body_center(world, body), .locks = locks});
}

// All the joints are in one world, so that those of different locks must not share a batch.
TEST(every_set_of_locks_stops_just_its_own_axes) {
    const double speeds[] = {0.1, 0.2, 0.3, 0.04, 0.05, 0.06};
    crmd_world *world = outer_space();
    crmd_joint joints[ALL_LOCKS + 1];
    for (int locks = 0; locks <= ALL_LOCKS; locks++) {
        const crmd_body body = add_part(world, ball(0.5), xy(locks, 0), 1);
        joints[locks] = hold(world, body, (uint32_t)locks);
        set_speeds(world, body, speeds);
    }
    run(world, 0.5);
    for (int locks = 0; locks <= ALL_LOCKS; locks++) {
        for (int axis = 0; axis < 6; axis++) {
            if (!has_axis(axis)) continue;
            const double speed = locks >> axis & 1 ? 0 : speeds[axis];
            assert_near(crmd_joint_position(world, joints[locks], freedom_of(axis)), 0.5 * speed, 0.001);
            assert_near(crmd_joint_speed(world, joints[locks], freedom_of(axis)), speed, 0.003);
        }
    }
    crmd_world_destroy(world);
}

// With the other axes locked, and with them free.
TEST(each_axis_has_its_motor_limit_and_spring) {
    for (int trial = 0; trial < 12; trial++) {
        const int axis = trial / 2;
        if (!has_axis(axis)) continue;
        const crm_freedom freedom = freedom_of(axis);
        crmd_world *world = outer_space();
        const crmd_body body = add_part(world, ball(0.5), xy(1, 2), 3);
        const crmd_joint joint = hold(world, body, trial % 2 ? ALL_LOCKS & ~(1u << axis) : 0);
        crmd_joint_set_motor_force(world, joint, freedom, 1e4f);
        crmd_joint_set_motor_speed(world, joint, freedom, 2);
        run(world, 2);
        assert_near(crmd_joint_speed(world, joint, freedom), 2, 0.001);
        if (trial % 2) assert_near(crmd_joint_position(world, joint, freedom), 4, 0.01);
        crmd_joint_set_motor_speed(world, joint, freedom, -2);
        run(world, 2);
        crmd_joint_set_limits(world, joint, freedom, -1.25f, 0.5f);
        run(world, 1);
        assert_near(crmd_joint_position(world, joint, freedom), -1.25, 0.002);
        crmd_joint_set_drive(world, joint, freedom, &(crm_drive){.frequency = 1, .target = -0.25f});
        run(world, 0.5);
        assert_near(crmd_joint_position(world, joint, freedom), 0.75, 0.003);
        crmd_world_destroy(world);
    }
}

// In 3D it is a gimbal, whose second turn goes right round whatever the first is. In 2D it is a hinge.
TEST(two_free_turns_have_no_singular_pose) {
    crmd_world *world = outer_space();
    const crmd_body body = add_part(world, box(1, 0.3, 0.6), xy(0, 0), 3);
    const crmd_joint joint = hold(world, body, CRM_LOCK_X | CRM_LOCK_Y | CRM_LOCK_Z | CRM_LOCK_TURN_X);
    crmd_body_set_angular_velocity(world, body, spin_xyz(0, 4, 5));
    const double energy = crmd_world_kinetic_energy(world);
    for (int i = 0; i < 20; i++) {
        run(world, 0.25);
        assert_relative(crmd_world_kinetic_energy(world), energy, 0.005);
        if (IS_3D) assert_near(crmd_joint_position(world, joint, CRM_TURN), 0, 0.001);
    }
    crmd_world_destroy(world);
}

TEST(locking_a_freedom_later_brings_it_back_without_speed) {
    crmd_world *world = earth();
    const crmd_body body = add_part(world, cube(0.5), xy(0, 0), 3);
    const crmd_joint joint = hold(world, body, ALL_LOCKS & ~CRM_LOCK_Y);
    run(world, 0.25);
    crmd_joint_set_limits(world, joint, CRM_SLIDE_Y, 0, 0);
    run(world, 1.5);
    assert_vec_near(crmd_body_center(world, body), xy(0, 0), 0.001);
    assert_relative(crmd_joint_read(world, joint).force.y, 3 * GRAVITY, 0.01);
    assert_false(crmd_body_is_awake(world, body));
    crmd_world_destroy(world);
}

TEST(springs_turn_a_body_to_a_target_rotation) {
    crmd_world *world = outer_space();
    const crmd_body body = add_part(world, box(1, 0.3, 0.6), xy(0, 0), 3);
    const crmd_joint joint = hold(world, body, CRM_LOCK_X | CRM_LOCK_Y | CRM_LOCK_Z);
    for (int axis = 3; axis < 6; axis++)
        if (has_axis(axis)) crmd_joint_set_spring(world, joint, freedom_of(axis), 3, 1);
    const crmd_rotation target = turned(spin_xyz(1.2, -0.7, 0.9));
    assert_ok(crmd_joint_set_target_rotation(world, joint, target));
    run(world, 2);
    assert_at_most(angle_between(crmd_body_rotation(world, body), target), 0.002);
    crmd_world_destroy(world);
}

// A spring of frequency f sags by g / (2 pi f)^2. One on the turn holds the torque m g r with I (2 pi f)^2.
TEST(soft_weld_sags_as_its_frequency_says) {
    for (int trial = 0; trial < 2 * COUNT(frame_rates); trial++) {
        const bool turns = trial % 2;
        const double omega = 2 * PI * 3;
        crmd_world *world = earth();
        const crmd_body beam = add_beam(world, xy(0, 0), xy(1, 0), 7);
        crmd_joint_def def = joint_of(CRM_WELD_JOINT, the_world, beam, xy(0, 0));
        *(turns ? &def.turn : &def.slide) = (crm_drive){.frequency = 3, .damping_ratio = 1};
        const crmd_joint weld = crmd_joint_create(world, &def);
        run_at(world, 2, frame_rates[trial / 2]);
        const double angle = 7 * GRAVITY * 0.5 / ((moment_of(world, beam) + 7 * 0.25) * omega * omega);
        assert_near(fabs(crmd_joint_position(world, weld, CRM_TURN)), turns ? angle : 0, 5e-4);
        assert_near(crmd_joint_position(world, weld, CRM_SLIDE), turns ? 0 : GRAVITY / (omega * omega), 3e-4);
        assert_false(crmd_body_is_awake(world, beam));
        crmd_joint_set_drive(world, weld, turns ? CRM_TURN : CRM_SLIDE, &(crm_drive){0});
        run(world, 0.5);
        assert_vec_near(crmd_body_center(world, beam), xy(0.5, 0), 1e-4);
        crmd_world_destroy(world);
    }
}

TEST(undamped_soft_welds_keep_momentum_and_gain_no_energy) {
    for (int trial = 0; trial < 6; trial++) {
        const crm_drive spring = {.frequency = trial % 2 ? 4 : 1};
        crmd_world *world = outer_space();
        crmd_body last = add_beam(world, xy(0, 0), xy(1, 0), 1);
        crmd_body_set_velocity(world, last, xyz(0.5, 3, 1));
        crmd_body_set_angular_velocity(world, last, spin_xyz(5, 2, -3));
        for (int i = 1; i < 4; i++) {
            const crmd_body beam = add_beam(world, xy(i, 0), xy(i + 1, 0), i);
            crmd_joint_create(world,
                              &(crmd_joint_def){CRM_WELD_JOINT, last, beam, xy(i, 0), .turn = spring, .slide = spring});
            last = beam;
        }
        const double energy = crmd_world_kinetic_energy(world);
        const crmd_spin momentum = crmd_world_angular_momentum(world);
        for (int i = 0; i < 60; i++) {
            run_at(world, 1.0 / 6, frame_rates[trial / 2]);
            assert_at_most(crmd_world_kinetic_energy(world), 1.02 * energy);
        }
        assert_spin_near(crmd_world_angular_momentum(world), momentum, 0.01 * crmd_spin_length(momentum));
        crmd_world_destroy(world);
    }
}

TEST(weld_with_a_brake_bends_past_its_torque_and_stays_bent) {
    crmd_world *world = outer_space();
    const crmd_body beam = add_beam(world, xy(-0.5, 0), xy(0.5, 0), 6);
    const crmd_joint weld =
        crmd_joint_create(world, &(crmd_joint_def){CRM_WELD_JOINT, the_world, beam, .turn.motor_force = 5});
    crmd_body_set_angular_velocity(world, beam, spin_z(3));
    run(world, 1);
    assert_relative(crmd_joint_position(world, weld, CRM_TURN), moment_of(world, beam) * 9 / (2 * 5), 0.02);
    assert_near(crmd_joint_speed(world, weld, CRM_TURN), 0, 1e-4);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_set_of_locks_stops_just_its_own_axes),
        cmocka_unit_test(each_axis_has_its_motor_limit_and_spring),
        cmocka_unit_test(two_free_turns_have_no_singular_pose),
        cmocka_unit_test(locking_a_freedom_later_brings_it_back_without_speed),
        cmocka_unit_test(springs_turn_a_body_to_a_target_rotation),
        cmocka_unit_test(soft_weld_sags_as_its_frequency_says),
        cmocka_unit_test(undamped_soft_welds_keep_momentum_and_gain_no_energy),
        cmocka_unit_test(weld_with_a_brake_bends_past_its_torque_and_stays_bent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
