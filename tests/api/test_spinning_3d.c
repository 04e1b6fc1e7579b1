// What only happens in space: tumbling, precession, and friction against a spin about the contact normal.
#include "stage.h"

static crmd_vec in_body_axes(const crmd_world *world, crmd_body body, crmd_vec v) {
    return crmd_unrotate(crmd_rot_import(crmd_body_rotation(world, body)), v);
}

static crmd_body add_book(crmd_world *world, crmd_spin spin) {
    return crmd_body_create(world, &(crmd_body_def){.shape.geometry = box(0.04, 0.2, 0.3), .angular_velocity = spin});
}

static double slowest_spin_about(int axis) {
    crmd_world *world = outer_space();
    const crmd_body book = add_book(world, crmd_add_scaled(xyz(0.02, 0.02, 0.02), crmd_unit(axis), 8));
    double slowest = INFINITY;
    for (int i = 0; i < 600; i++) {
        step(world);
        slowest = fmin(slowest, crmd_at(in_body_axes(world, book, crmd_body_angular_velocity(world, book)), axis));
    }
    crmd_world_destroy(world);
    return slowest;
}

TEST(book_flips_only_about_its_middle_axis) {
    assert_near(slowest_spin_about(0), 8, 0.1);
    assert_near(slowest_spin_about(1), -8, 0.1);
    assert_near(slowest_spin_about(2), 8, 0.1);
}

TEST(tumbling_keeps_angular_momentum_and_energy) {
    const double rates[] = {2, 10, 40, 100};
    for (int i = 0; i < COUNT(rates); i++) {
        crmd_world *world = outer_space();
        const crmd_body book = add_book(world, crmd_scale(xyz(0.48, 0.64, 0.6), (float)rates[i]));
        const crmd_spin momentum = crmd_body_angular_momentum(world, book);
        const double energy = crmd_body_kinetic_energy(world, book);
        for (int n = 0; n < 600; n++) {
            step(world);
            assert_vec_near(crmd_body_angular_momentum(world, book), momentum, 0.01 * crmd_length(momentum));
            assert_relative(crmd_body_kinetic_energy(world, book), energy, 0.01);
        }
        crmd_world_destroy(world);
    }
}

TEST(slender_blade_tumbling_very_fast_keeps_its_momentum_and_gains_no_energy) {
    const double rates[] = {100, 300, 900};
    for (int trial = 0; trial < 2 * COUNT(rates); trial++) {
        const double wobble = trial % 2 * 0.01;
        crmd_world *world = outer_space();
        const crmd_body blade = add_dynamic(world, box(1, 0.1, 0.2), xy(0, 0), NULL);
        crmd_body_set_angular_velocity(world, blade, xyz(wobble, wobble, rates[trial / 2]));
        const double energy = crmd_body_kinetic_energy(world, blade);
        const crmd_spin momentum = crmd_body_angular_momentum(world, blade);
        for (int n = 0; n < 120; n++) {
            step(world);
            assert_at_most(crmd_body_kinetic_energy(world, blade) / energy, 1.01);
            assert_vec_near(crmd_body_angular_momentum(world, blade), momentum, 0.01 * crmd_length(momentum));
        }
        crmd_world_destroy(world);
    }
}

// Euler's equations: seen from a symmetric body, its spin circles the axis at (I_axis / I_across - 1) w_axis.
TEST(free_plate_wobbles_at_eulers_rate) {
    crmd_world *world = outer_space();
    const crmd_body plate =
        crmd_body_create(world, &(crmd_body_def){.shape.geometry = box(1, 1, 0.2), .angular_velocity = {1, 0, 5}});
    run(world, 1);
    const double angle = (2 / 1.04 - 1) * 5;
    assert_vec_near(in_body_axes(world, plate, crmd_body_angular_velocity(world, plate)),
                    xyz(cos(angle), sin(angle), 5), 0.02);
    crmd_world_destroy(world);
}

// On a slick floor the tip slides under a centre that stays put, and the axis circles at m g l / (I w).
TEST(fast_top_precesses_instead_of_falling) {
    const double tilt = 0.3, stem = 0.04, tip = 0.01, moment = 1e-3, rate = 200;
    const crmd_vec axis = xy(-sin(tilt), cos(tilt));
    crmd_world *world = sleepless_earth();
    add_floor(world, &slick);
    crmd_body_def def = body_of(ball(tip), xy(0, tip), &slick);
    def.rotation = turned_z(tilt);
    const crmd_body top = crmd_body_create(world, &def);
    crmd_body_set_mass(world, top, &(crmd_mass){0.5f, xy(0, stem), {.xx = 6e-4f, .yy = (float)moment, .zz = 6e-4f}});
    crmd_body_set_angular_velocity(world, top, crmd_scale(axis, (float)rate));
    run(world, 2);
    const crmd_vec now = crmd_rotate(crmd_rot_import(crmd_body_rotation(world, top)), xy(0, 1));
    assert_near(acos(now.y), tilt, 0.02);
    assert_relative(atan2(now.z, -now.x), 2 * 0.5 * GRAVITY * stem / (moment * rate), 0.05);
    crmd_world_destroy(world);
}

TEST(turning_locks_leave_the_other_axes_free) {
    for (int axis = 0; axis < 3; axis++) {
        crmd_world *world = outer_space();
        const crmd_body body = launch(world, ball(1), xy(0, 0), NULL, xy(0, 0), 2.5);
        crmd_body_set_locks(world, body, (uint32_t)CRM_LOCK_TURN_X << axis);
        crmd_body_apply_angular_impulse(world, body, xyz(1, 1, 1));
        run(world, 0.5);
        assert_vec_near(crmd_body_angular_velocity(world, body), crmd_sub(xyz(1, 1, 1), crmd_unit(axis)), 1e-4);
        crmd_world_destroy(world);
    }
}

TEST(spin_friction_stops_a_ball_spinning_on_the_spot) {
    const float coefficients[] = {1e-9f, 0.02f, 0};
    for (int i = 0; i < COUNT(coefficients); i++) {
        const double coefficient = coefficients[i] > 0 ? coefficients[i] : 0.02 * 0.6;
        const double radius = 0.1, slowing = coefficient * GRAVITY / (BALL_INERTIA * radius);
        crmd_world *world = sleepless_earth();
        add_floor(world, NULL);
        const crmd_body body = add_dynamic(world, ball(radius), xy(0, radius),
                                           &(crm_material){.friction = 0.6f, .spin_friction = coefficients[i]});
        crmd_body_set_angular_velocity(world, body, xy(0, 10));
        run(world, 1);
        assert_near(crmd_body_angular_velocity(world, body).y, 10 - slowing, 0.1);
        run(world, 2);
        assert_near(crmd_body_angular_velocity(world, body).y, fmax(0, 10 - 3 * slowing), 0.01);
        crmd_world_destroy(world);
    }
}

// Friction acts somewhere between the mean radius of the face, 0.383 of its side, and its corners at 0.707.
TEST(friction_stops_a_crate_spinning_on_its_face) {
    crmd_world *world = sleepless_earth();
    add_floor(world, NULL);
    const crmd_body crate = add_dynamic(world, box(1, 0.2, 1), xy(0, 0.1), NULL);
    crmd_body_set_angular_velocity(world, crate, xy(0, 10));
    run(world, 0.25);
    const double lost_per_metre_of_arm = 0.25 * 0.6 * GRAVITY * 6;
    assert_between((10 - crmd_body_angular_velocity(world, crate).y) / lost_per_metre_of_arm, 0.37, 0.72);
    run(world, 1);
    assert_vec_near(crmd_body_angular_velocity(world, crate), xy(0, 0), 1e-3);
    assert_vec_near(crmd_body_position(world, crate), xy(0, 0.1), 0.01);
    crmd_world_destroy(world);
}

TEST(axis_and_angle_turn_right_handedly) {
    const crmd_pose pose = {.rotation = crmd_axis_angle(xyz(2, 2, 2), (float)(2 * PI / 3))};
    assert_vec_near(crmd_to_world(pose, xyz(1, 0, 0)), xyz(0, 1, 0), 1e-5);
    assert_near(angle_between(crmd_axis_angle(xyz(0, 0, 0), 1), turned_z(0)), 0, 0);
}

TEST(a_box_is_given_by_its_full_extents) {
    crmd_world *world = outer_space();
    const crmd_body crate = add_dynamic(world, crmd_box(2, 6, 4), xy(0, 0), NULL);
    assert_vec_near(crmd_shape_bounds(world, first_shape(world, crate)).max, xyz(1, 3, 2), 1e-6);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(book_flips_only_about_its_middle_axis),
        cmocka_unit_test(tumbling_keeps_angular_momentum_and_energy),
        cmocka_unit_test(slender_blade_tumbling_very_fast_keeps_its_momentum_and_gains_no_energy),
        cmocka_unit_test(free_plate_wobbles_at_eulers_rate),
        cmocka_unit_test(fast_top_precesses_instead_of_falling),
        cmocka_unit_test(turning_locks_leave_the_other_axes_free),
        cmocka_unit_test(spin_friction_stops_a_ball_spinning_on_the_spot),
        cmocka_unit_test(friction_stops_a_crate_spinning_on_its_face),
        cmocka_unit_test(axis_and_angle_turn_right_handedly),
        cmocka_unit_test(a_box_is_given_by_its_full_extents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
