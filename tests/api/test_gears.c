// Gears, and a rack and pinion.
#include "joints.h"

typedef struct wheel {
    crmd_body body;
    crmd_joint hinge;
} wheel;

static wheel add_wheel(crmd_world *world, crmd_body frame, crmd_vec center, double radius, double mass) {
    wheel made = {.body = add_part(world, ball(radius), center, mass)};
    made.hinge = join(world, CRM_HINGE_JOINT, frame, made.body, center);
    return made;
}

// The centres are left to the hinges.
static crmd_joint mesh(crmd_world *world, crmd_body a, crmd_body b, double ratio) {
    return crmd_joint_create(world, &(crmd_joint_def){CRM_GEAR_JOINT, a, b, .axis = z_axis(), .ratio = (float)ratio});
}

static double angle_of(const crmd_world *world, wheel w) { return crmd_joint_position(world, w.hinge, CRM_TURN); }

TEST(torque_turns_a_train_as_one_inertia) {
    const double ratios[] = {3, 0.25, -2, -1, 40};
    for (int trial = 0; trial < COUNT(ratios); trial++) {
        const double ratio = ratios[trial], rate = frame_rates[trial % 3];
        crmd_world *world = outer_space();
        const wheel a = add_wheel(world, the_world, xy(1, 2), 0.1, 0.2),
                    b = add_wheel(world, the_world, xy(1.6, 2.8), 0.9, 300);
        mesh(world, a.body, b.body, ratio);
        const double inertia = moment_of(world, a.body) + moment_of(world, b.body) / (ratio * ratio);
        crmd_joint_set_motor_force(world, a.hinge, CRM_TURN, (float)(4 * inertia));
        crmd_joint_set_motor_speed(world, a.hinge, CRM_TURN, 1000);
        run_at(world, 1, rate);
        assert_relative(spin_of(world, a.body), 4.0, 0.002);
        assert_relative(spin_of(world, b.body), -4 / ratio, 0.002);
        assert_near(angle_of(world, a) + ratio * angle_of(world, b), 0, 0.003 * fmax(1, fabs(ratio)));
        crmd_world_destroy(world);
    }
}

// Whenever the small gear has made 45 turns, the large one has made 17, and both are as they began.
TEST(teeth_stay_in_phase_for_thousands_of_turns) {
    crmd_world *world = outer_space();
    const wheel a = add_wheel(world, the_world, xy(-1, 0), 0.17, 1),
                b = add_wheel(world, the_world, xy(-0.38, 0), 0.45, 5);
    mesh(world, a.body, b.body, 45.0 / 17);
    crmd_joint_set_drive(world, a.hinge, CRM_TURN, &(crm_drive){.motor_speed = 600, .motor_force = 1000});
    run_at(world, 50, 30);
    assert_at_least(angle_of(world, a), 4500 * 2 * PI);
    const double turns_a = round(angle_of(world, a) / (2 * PI)), turns_b = round(angle_of(world, b) / (2 * PI));
    const double rest_a = about_z(crmd_rot_log(crmd_rot_import(crmd_body_rotation(world, a.body))));
    const double rest_b = about_z(crmd_rot_log(crmd_rot_import(crmd_body_rotation(world, b.body))));
    assert_near(2 * PI * (17 * turns_a + 45 * turns_b) + 17 * rest_a + 45 * rest_b, 0, 17 * 1e-4);
    crmd_world_destroy(world);
}

TEST(gears_on_a_free_frame_turn_against_it_and_keep_its_momentum) {
    crmd_world *world = outer_space();
    const crmd_body frame = add_part(world, box(2, 0.5, 0.3), xy(0, 0), 3);
    const wheel a = add_wheel(world, frame, xy(-0.5, 0), 0.3, 2), b = add_wheel(world, frame, xy(0.4, 0), 0.6, 4);
    mesh(world, a.body, b.body, 2);
    crmd_body_set_angular_velocity(world, frame, spin_xyz(1, 2, 8));
    crmd_body_set_angular_velocity(world, a.body, spin_z(40));
    const crmd_spin momentum = crmd_world_angular_momentum(world);
    step(world);
    const double energy = crmd_world_kinetic_energy(world);
    run(world, 3);
    assert_at_least(fabs(angle_of(world, a)), 2 * PI);
    assert_near(angle_of(world, a) + 2 * angle_of(world, b), 0, 0.002);
    assert_spin_near(crmd_world_angular_momentum(world), momentum, 0.01 * crmd_spin_length(momentum));
    assert_vec_near(crmd_world_momentum(world), xy(0, 0), 1e-3);
    assert_between(crmd_world_kinetic_energy(world) / energy, 0.98, 1.003);
    crmd_world_destroy(world);
}

// Willis: with the ring still, the carrier turns at sun / (sun + ring) of the sun's speed. Three planets are redundant.
TEST(planetary_gears_have_the_ratio_of_their_teeth) {
    crmd_world *world = outer_space();
    const wheel sun = add_wheel(world, the_world, xy(0, 0), 0.2, 1),
                carrier = add_wheel(world, the_world, xy(0, 0), 0.5, 3);
    for (int i = 0; i < 3; i++) {
        const wheel planet =
            add_wheel(world, carrier.body, xy(0.5 * cos(i * 2 * PI / 3), 0.5 * sin(i * 2 * PI / 3)), 0.3, 1);
        mesh(world, sun.body, planet.body, 30.0 / 20);
        mesh(world, planet.body, the_world, -80.0 / 30);
    }
    crmd_joint_set_drive(world, sun.hinge, CRM_TURN, &(crm_drive){.motor_speed = 20, .motor_force = 100});
    run(world, 3);
    assert_relative(spin_of(world, carrier.body), 20 * 0.2, 0.001);
    assert_near(angle_of(world, carrier), 0.2 * angle_of(world, sun), 0.002);
    crmd_world_destroy(world);
}

TEST(hands_of_a_clock_share_one_axis) {
    crmd_world *world = earth();
    const crmd_body minutes = add_beam(world, xy(2, 1), xy(2, 2), 1), hours = add_beam(world, xy(2, 1), xy(2, 1.6), 1);
    const crmd_joint fast = join(world, CRM_HINGE_JOINT, the_world, minutes, xy(2, 1));
    const crmd_joint slow = join(world, CRM_HINGE_JOINT, the_world, hours, xy(2, 1));
    mesh(world, minutes, hours, -12);
    crmd_joint_set_drive(world, fast, CRM_TURN, &(crm_drive){.motor_speed = -20, .motor_force = 500});
    run(world, 5);
    assert_near(crmd_joint_position(world, fast, CRM_TURN), -100, 0.3);
    assert_near(crmd_joint_position(world, slow, CRM_TURN), crmd_joint_position(world, fast, CRM_TURN) / 12, 0.002);
    crmd_world_destroy(world);
}

// In 2D the second axis is z too.
TEST(bevel_gears_turn_about_their_own_axes) {
    crmd_world *world = outer_space();
    const crmd_vec axle = IS_3D ? xy(1, 0) : z_axis();
    const wheel a = add_wheel(world, the_world, xy(0, 1), 0.2, 1);
    wheel b = {.body = add_part(world, ball(0.4), xy(0.6, 1), 3)};
    b.hinge = crmd_joint_create(world, &(crmd_joint_def){CRM_HINGE_JOINT, the_world, b.body, xy(0.6, 1), .axis = axle});
    crmd_joint_create(world,
                      &(crmd_joint_def){CRM_GEAR_JOINT, a.body, b.body, .axis = z_axis(), .axle = axle, .ratio = 2.5f});
    crmd_joint_set_drive(world, a.hinge, CRM_TURN, &(crm_drive){.motor_speed = 10, .motor_force = 100});
    run(world, 3);
    assert_near(crmd_joint_speed(world, b.hinge, CRM_TURN), -4, 0.001);
    assert_near(angle_of(world, a) + 2.5 * angle_of(world, b), 0, 0.001);
    crmd_world_destroy(world);
}

// A metre's arm of mass m on the large gear, against a brake on the small one.
static crmd_joint add_winch(crmd_world *world, double mass, double brake, crmd_body *arm) {
    const wheel small = add_wheel(world, the_world, xy(-0.5, 0), 0.1, 0.5);
    crmd_joint_set_motor_force(world, small.hinge, CRM_TURN, (float)brake);
    *arm = add_beam(world, xy(0, 0), xy(1, 0), mass);
    join(world, CRM_HINGE_JOINT, the_world, *arm, xy(0, 0));
    return mesh(world, small.body, *arm, 4);
}

TEST(gears_hold_a_heavy_load_without_slip_and_sleep) {
    for (int trial = 0; trial < COUNT(frame_rates); trial++) {
        crmd_world *world = earth();
        crmd_body arm;
        const double torque = 500 * GRAVITY / 2;
        const crmd_joint gears = add_winch(world, 500, 1.05 * torque / 4, &arm);
        run_at(world, 2, frame_rates[trial]);
        assert_near(crmd_body_center(world, arm).y, 0, 0.002);
        assert_false(crmd_body_is_awake(world, arm));
        assert_relative(about_z(crmd_joint_read(world, gears).torque), torque, 0.01);
        assert_relative(crmd_joint_read(world, gears).force.y, -torque / 0.4, 0.01); // at the pitch circle
        crmd_world_destroy(world);
    }
}

// A ball stops dead on the end of the arm, if the teeth hold. Their limit counts as 1/60 s of it.
TEST(teeth_break_at_the_same_torque_at_rest_and_in_an_impact) {
    for (int trial = 0; trial < 4 * COUNT(frame_rates); trial++) {
        const bool strong = trial % 2, impact = trial / 2 % 2;
        crmd_world *world = impact ? outer_space() : earth();
        crmd_body arm;
        const crmd_joint gears = add_winch(world, 10, 1e6, &arm);
        if (impact) launch(world, ball(0.05), xy(0.9, 1), &slick, xy(0, -30), 2);
        const double torque = impact ? 2 * 30 * 0.9 * 60 : 10 * GRAVITY / 2;
        crmd_joint_set_breaking(world, gears, 0, (float)((strong ? 1.15 : 0.85) * torque));
        run_at(world, 0.2, frame_rates[trial / 4]);
        assert_true(crmd_joint_exists(world, gears) == strong);
        if (strong) assert_near(crmd_body_center(world, arm).y, 0, 0.002);
        crmd_world_destroy(world);
    }
}

// The arm's end has the mass I / r^2, with I that of the whole train.
TEST(bounce_off_a_geared_arm_feels_the_flywheel) {
    for (int trial = 0; trial < COUNT(frame_rates); trial++) {
        crmd_world *world = outer_space();
        const wheel flywheel = add_wheel(world, the_world, xy(-0.5, 0), 0.4, 10);
        const crmd_body arm = add_beam(world, xy(0, 0), xy(1, 0), 1);
        join(world, CRM_HINGE_JOINT, the_world, arm, xy(0, 0));
        mesh(world, flywheel.body, arm, 4);
        const crmd_body shot = launch(world, ball(0.05), xy(0.9, 1), &elastic, xy(0, -20), 2);
        const double mass = (moment_of(world, arm) + 0.25 + 16 * moment_of(world, flywheel.body)) / (0.9 * 0.9);
        run_at(world, 0.1, frame_rates[trial]);
        assert_relative(crmd_body_velocity(world, shot).y, 20 * (mass - 2) / (mass + 2), 0.01);
        assert_relative(spin_of(world, flywheel.body), 4 * 20 * 2 * 2 / (mass + 2) / 0.9, 0.01);
        crmd_world_destroy(world);
    }
}

TEST(drive_on_gears_is_backlash_or_a_clutch) {
    for (int clutch = 0; clutch < 2; clutch++) {
        crmd_world *world = outer_space();
        const wheel a = add_wheel(world, the_world, xy(-1, 0), 0.2, 1),
                    b = add_wheel(world, the_world, xy(1, 0), 0.5, 40);
        const crmd_joint gears = mesh(world, a.body, b.body, 2);
        const crm_drive drive = clutch ? (crm_drive){.motor_force = 3} : limits(-0.2, 0.2);
        crmd_joint_set_drive(world, gears, CRM_TURN, &drive);
        crmd_joint_set_drive(world, a.hinge, CRM_TURN, &(crm_drive){.motor_speed = 10, .motor_force = 100});
        run(world, 1);
        assert_relative(spin_of(world, b.body), clutch ? -2 * 3 / moment_of(world, b.body) : -5, 0.01);
        assert_near(crmd_joint_position(world, gears, CRM_TURN), angle_of(world, a) + 2 * angle_of(world, b), 0.001);
        if (!clutch) assert_between(crmd_joint_position(world, gears, CRM_TURN), -0.201, 0.201);
        crmd_world_destroy(world);
    }
}

TEST(new_ratio_meshes_where_the_gears_are) {
    crmd_world *world = outer_space();
    const wheel a = add_wheel(world, the_world, xy(-1, 0), 0.2, 1), b = add_wheel(world, the_world, xy(1, 0), 0.5, 4);
    const crmd_joint gears = mesh(world, a.body, b.body, 2);
    crmd_joint_set_drive(world, a.hinge, CRM_TURN, &(crm_drive){.motor_speed = 10, .motor_force = 1e4f});
    run(world, 1);
    const double before = angle_of(world, a) + 0.7 * angle_of(world, b);
    assert_ok(crmd_joint_set_ratio(world, gears, 0.7f));
    run(world, 1);
    assert_near(crmd_joint_read(world, gears).ratio, 0.7, 1e-6);
    assert_near(angle_of(world, a) + 0.7 * angle_of(world, b), before, 0.001);
    crmd_world_destroy(world);
}

TEST(gears_that_are_put_back_where_they_began_stay_there) {
    crmd_world *world = outer_space();
    const wheel wheels[] = {add_wheel(world, the_world, xy(-1, 0), 0.2, 1),
                            add_wheel(world, the_world, xy(1, 0), 0.5, 4)};
    mesh(world, wheels[0].body, wheels[1].body, 2.5);
    crmd_body_set_angular_velocity(world, wheels[1].body, spin_z(8));
    run(world, 1);
    for (int i = 0; i < 2; i++) {
        crmd_body_teleport(world, wheels[i].body, (crmd_pose){.position = xy(2 * i - 1, 0)});
        crmd_body_set_angular_velocity(world, wheels[i].body, spin_z(0));
    }
    run(world, 0.2);
    for (int i = 0; i < 2; i++)
        assert_at_most(angle_between(crmd_body_rotation(world, wheels[i].body), turned_z(0)), 1e-3);
    crmd_world_destroy(world);
}

// The rack is on the pinion's right, so it rises as that turns anticlockwise.
TEST(falling_rack_spins_its_pinion) {
    for (int trial = 0; trial < COUNT(frame_rates); trial++) {
        crmd_world *world = earth();
        const wheel pinion = add_wheel(world, the_world, xy(1, 0), 0.1, 30);
        const crmd_body rack = add_part(world, box(0.1, 4, 0.1), xy(1.15, 1), 5);
        const crmd_joint slider = crmd_joint_create(
            world, &(crmd_joint_def){CRM_SLIDER_JOINT, the_world, rack, xy(1.15, 1), .axis = xy(0, 1)});
        crmd_joint_create(world, &(crmd_joint_def){CRM_RACK_JOINT, pinion.body, rack, .axis = xy(0, 1),
                                                   .axle = z_axis(), .ratio = 10});
        run_at(world, 2, frame_rates[trial]);
        const double speed = -2 * GRAVITY * 5 / (5 + 100 * moment_of(world, pinion.body));
        assert_relative(crmd_body_velocity(world, rack).y, speed, 0.001);
        assert_near(angle_of(world, pinion), 10 * crmd_joint_position(world, slider, CRM_SLIDE), 0.001);
        crmd_world_destroy(world);
    }
}

TEST(pinion_climbs_a_fixed_rack_and_holds_there) {
    crmd_world *world = earth();
    const crmd_body car = add_part(world, cube(1), xy(2, 0), 800);
    crmd_joint_create(world, &(crmd_joint_def){CRM_SLIDER_JOINT, the_world, car, xy(2, 0), .axis = xy(0, 1)});
    const wheel pinion = add_wheel(world, car, xy(2.5, 0), 0.1, 1);
    crmd_joint_create(world, &(crmd_joint_def){CRM_RACK_JOINT, pinion.body, the_world, .axis = xy(0, 1),
                                               .axle = z_axis(), .ratio = 10});
    crmd_joint_set_drive(world, pinion.hinge, CRM_TURN, &(crm_drive){.motor_speed = -10, .motor_force = 2000});
    run(world, 2);
    assert_near(crmd_body_velocity(world, car).y, 1, 0.001);
    crmd_joint_set_motor_speed(world, pinion.hinge, CRM_TURN, 0);
    run(world, 2);
    assert_false(crmd_body_is_awake(world, car));
    assert_near(crmd_body_center(world, car).y, -0.1 * angle_of(world, pinion), 0.001);
    assert_relative(about_z(crmd_joint_read(world, pinion.hinge).torque), -801 * GRAVITY * 0.1, 0.01);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(torque_turns_a_train_as_one_inertia),
        cmocka_unit_test(teeth_stay_in_phase_for_thousands_of_turns),
        cmocka_unit_test(gears_on_a_free_frame_turn_against_it_and_keep_its_momentum),
        cmocka_unit_test(planetary_gears_have_the_ratio_of_their_teeth),
        cmocka_unit_test(hands_of_a_clock_share_one_axis),
        cmocka_unit_test(bevel_gears_turn_about_their_own_axes),
        cmocka_unit_test(gears_hold_a_heavy_load_without_slip_and_sleep),
        cmocka_unit_test(teeth_break_at_the_same_torque_at_rest_and_in_an_impact),
        cmocka_unit_test(bounce_off_a_geared_arm_feels_the_flywheel),
        cmocka_unit_test(drive_on_gears_is_backlash_or_a_clutch),
        cmocka_unit_test(new_ratio_meshes_where_the_gears_are),
        cmocka_unit_test(gears_that_are_put_back_where_they_began_stay_there),
        cmocka_unit_test(falling_rack_spins_its_pinion),
        cmocka_unit_test(pinion_climbs_a_fixed_rack_and_holds_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
