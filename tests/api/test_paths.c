// A body that runs along a curve.
#include "joints.h"

enum { RING_POINTS = 32 };

// Anticlockwise about the origin, from the bottom. Its points last until the next call.
static crmd_joint_path ring(double radius) {
    static crmd_vec points[RING_POINTS];
    for (int i = 0; i < RING_POINTS; i++)
        points[i] = xy(radius * sin(2 * PI * i / RING_POINTS), -radius * cos(2 * PI * i / RING_POINTS));
    return (crmd_joint_path){.points = points, .count = RING_POINTS, .closed = true};
}

static crmd_joint put_on(crmd_world *world, crmd_body track, crmd_body rider, crmd_joint_path path, uint32_t locks) {
    return crmd_joint_create(world, &(crmd_joint_def){CRM_PATH_JOINT, track, rider, crmd_body_center(world, rider),
                                                      .path = path, .locks = locks});
}

// A bead that turns with the ring has the inertia m R^2 + I, and a free one m R^2.
TEST(bead_on_a_ring_is_a_pendulum) {
    for (int trial = 0; trial < 2 * COUNT(frame_rates); trial++) {
        const bool follows = trial % 2;
        const double rate = frame_rates[trial / 2];
        crmd_world *world = sleepless_earth();
        const crmd_body bead = add_part(world, ball(1), xy(0, -1), 2);
        const crmd_joint joint = put_on(world, the_world, bead, ring(1), follows ? CRM_LOCK_ROTATION : 0);
        assert_relative(crmd_joint_read(world, joint).length, 2 * PI, 1e-4);
        crmd_body_set_velocity(world, bead, xy(0.1, 0));
        crmd_body_set_angular_velocity(world, bead, spin_z(follows ? 0.1 : 0));
        const double omega = sqrt(GRAVITY / (1 + follows * BALL_INERTIA));
        for (int i = 1; i <= 6; i++) {
            run_at(world, 0.5, rate);
            assert_near(crmd_joint_position(world, joint, CRM_SLIDE), 0.1 / omega * sin(omega * 0.5 * i), 3e-4);
        }
        crmd_world_destroy(world);
    }
}

// A figure that climbs, dives and in 3D winds, with unevenly spaced points.
TEST(roller_coaster_keeps_its_energy_and_counts_its_laps) {
    crmd_vec points[24];
    for (int i = 0; i < COUNT(points); i++) {
        const double t = 2 * PI * (i + 0.2 * (i % 2)) / COUNT(points);
        points[i] = xyz(12 * sin(t), -5 * cos(t) + sin(3 * t) * sin(t), 3 * sin(2 * t) * sin(t));
    }
    for (int trial = 0; trial < COUNT(frame_rates); trial++) {
        crmd_world *world = earth();
        const crmd_body car = add_part(world, box(2, 1, 1), points[0], 300);
        const crmd_joint joint =
            put_on(world, the_world, car, (crmd_joint_path){points, COUNT(points), true, NULL}, CRM_LOCK_ROTATION);
        crmd_body_set_velocity(world, car, xy(20, 0));
        step(world);
        const double energy = crmd_world_kinetic_energy(world), height = potential_energy(world, &car, 1);
        for (int i = 0; i < 16; i++) {
            run_at(world, 0.5, frame_rates[trial]);
            assert_relative(crmd_world_kinetic_energy(world) + potential_energy(world, &car, 1) - height, energy, 0.01);
            assert_at_most(gap_of(world, joint), 0.003);
            assert_near(crmd_joint_position(world, joint, CRM_TURN), 0, 0.005);
        }
        assert_between(crmd_joint_position(world, joint, CRM_SLIDE) / crmd_joint_read(world, joint).length, 2, 3);
        crmd_world_destroy(world);
    }
}

TEST(open_path_stops_a_body_at_its_end_or_its_limit) {
    const crmd_vec points[] = {xy(0, 0), xy(1.6, -1.2), xy(4, -3)};
    for (int limited = 0; limited < 2; limited++) {
        crmd_world *world = earth();
        const crmd_body bead = add_part(world, ball(0.1), xy(0.8, -0.6), 50);
        const crmd_joint joint = put_on(world, the_world, bead, (crmd_joint_path){points, 3, false, NULL}, 0);
        if (limited) crmd_joint_set_limits(world, joint, CRM_SLIDE, -7, 4);
        assert_near(crmd_joint_position(world, joint, CRM_SLIDE), 1, 1e-4);
        run(world, 0.5);
        assert_near(crmd_joint_speed(world, joint, CRM_SLIDE), 0.5 * 0.6 * GRAVITY, 0.002);
        run(world, 2);
        assert_vec_near(crmd_body_center(world, bead), limited ? xy(3.2, -2.4) : points[2], 0.002);
        assert_false(crmd_body_is_awake(world, bead));
        crmd_world_destroy(world);
    }
}

TEST(motor_drives_a_platform_round_at_its_speed_and_level) {
    crmd_world *world = earth();
    const crmd_body platform = crmd_body_create(
        world, &(crmd_body_def){
                   .position = xy(0, -2), .shape.geometry = box(1, 0.1, 1), .mass = 20, .locks = CRM_LOCK_ROTATION});
    const crmd_joint joint = put_on(world, the_world, platform, ring(2), 0);
    crmd_joint_set_drive(world, joint, CRM_SLIDE, &(crm_drive){.motor_speed = -3, .motor_force = 1e6f});
    run(world, 6);
    assert_near(crmd_joint_position(world, joint, CRM_SLIDE), -18, 0.005);
    assert_vec_near(crmd_body_center(world, platform), xy(-2 * sin(9), -2 * cos(9)), 0.005);
    crmd_world_destroy(world);
}

TEST(path_on_a_free_body_keeps_momentum) {
    crmd_world *world = outer_space();
    const crmd_body hoop = add_part(world, box(2, 1, 0.5), xy(0.3, 0), 5),
                    bead = add_part(world, box(0.4, 0.2, 0.2), xy(0, -1), 2);
    put_on(world, hoop, bead, ring(1), CRM_LOCK_ROTATION);
    crmd_body_set_velocity(world, bead, xyz(4, 0, 1));
    const crmd_vec momentum = crmd_world_momentum(world);
    const crmd_spin angular = crmd_world_angular_momentum(world);
    step(world);
    const double energy = crmd_world_kinetic_energy(world);
    run(world, 4);
    assert_vec_near(crmd_world_momentum(world), momentum, 1e-3);
    assert_spin_near(crmd_world_angular_momentum(world), angular, 0.01 * crmd_spin_length(angular));
    assert_between(crmd_world_kinetic_energy(world) / energy, 0.99, 1.003);
    crmd_world_destroy(world);
}

// The ball comes at 45 degrees to the ring, which takes what is across it.
TEST(impact_sends_a_bead_along_its_path) {
    for (int trial = 0; trial < COUNT(frame_rates); trial++) {
        crmd_world *world = outer_space();
        const crmd_body bead = add_part(world, ball(0.1), xy(0, -1), 2);
        const crmd_joint joint = put_on(world, the_world, bead, ring(1), 0);
        launch(world, ball(0.1), xy(-0.5, -1.5), &elastic, xy(15, 15), 1);
        for (int i = 0; i < (int)(frame_rates[trial] / 6); i++) {
            run_at(world, 1 / frame_rates[trial], frame_rates[trial]);
            assert_near(crmd_length(crmd_body_center(world, bead)), 1, 0.005);
        }
        assert_relative(crmd_joint_speed(world, joint, CRM_SLIDE), 2 * 15 / (1 + 0.25) / 2, 0.03);
        crmd_world_destroy(world);
    }
}

TEST(teleport_puts_a_body_on_another_part_of_its_path) {
    const crmd_vec hairpin[] = {xy(0, 0), xy(1, 0), xy(2, 0), xy(2.7, 0.5), xy(2, 1), xy(1, 1), xy(0, 1)};
    crmd_world *world = outer_space();
    const crmd_body bead = add_part(world, ball(0.1), hairpin[1], 1);
    const crmd_joint joint = put_on(world, the_world, bead, (crmd_joint_path){hairpin, COUNT(hairpin), false, NULL}, 0);
    step(world);
    crmd_body_teleport(world, bead, (crmd_pose){.position = xy(0, 1.2)});
    run(world, 0.5);
    assert_vec_near(crmd_body_center(world, bead), hairpin[6], 0.01);
    assert_near(crmd_joint_position(world, joint, CRM_SLIDE), crmd_joint_read(world, joint).length, 0.01);
    assert_at_most(speed_of(world, bead), 0.001);
    crmd_world_destroy(world);
}

// The y of a straight path goes round to z. 2D has no such freedom, and ignores it.
TEST(up_directions_bank_a_body) {
    crmd_vec points[5], ups[5];
    for (int i = 0; i < 5; i++) {
        points[i] = xy(i, 0);
        ups[i] = xyz(0, cos(i * PI / 8), sin(i * PI / 8));
    }
    crmd_world *world = outer_space();
    const crmd_body car = add_part(world, box(1, 0.3, 0.6), xy(0, 0), 1);
    const crmd_joint joint = put_on(world, the_world, car, (crmd_joint_path){points, 5, false, ups}, CRM_LOCK_ROTATION);
    crmd_joint_set_drive(world, joint, CRM_SLIDE, &(crm_drive){.motor_speed = 2, .motor_force = 1e4f});
    run(world, 1);
    assert_at_most(angle_between(crmd_body_rotation(world, car), turned(spin_xyz(PI / 4, 0, 0))), 0.002);
    assert_spin_near(crmd_body_angular_velocity(world, car), spin_xyz(PI / 4, 0, 0), 0.01);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bead_on_a_ring_is_a_pendulum),
        cmocka_unit_test(roller_coaster_keeps_its_energy_and_counts_its_laps),
        cmocka_unit_test(open_path_stops_a_body_at_its_end_or_its_limit),
        cmocka_unit_test(motor_drives_a_platform_round_at_its_speed_and_level),
        cmocka_unit_test(path_on_a_free_body_keeps_momentum),
        cmocka_unit_test(impact_sends_a_bead_along_its_path),
        cmocka_unit_test(teleport_puts_a_body_on_another_part_of_its_path),
        cmocka_unit_test(up_directions_bank_a_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
