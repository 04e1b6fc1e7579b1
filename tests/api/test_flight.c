// Bodies that touch nothing: gravity, forces, impulses, damping, locks and spin.
#include "stage.h"

static crmd_vec on_parabola(crmd_vec start, crmd_vec velocity, double t) {
    return crmd_add(crmd_add_scaled(start, velocity, (float)t), xy(0, -GRAVITY * t * t / 2));
}

TEST(thrown_ball_follows_its_parabola_at_any_rate) {
    const double rates[] = {1, 10, 30, 60, 144, 500};
    const crmd_vec start = xyz(1, 2, 3), velocity = xyz(4, 11, -2);
    for (int i = 0; i < COUNT(rates); i++) {
        crmd_world *world = earth();
        const crmd_body body = launch(world, ball(0.1), start, NULL, velocity, 0);
        run_at(world, 2, rates[i]);
        assert_vec_near(crmd_body_position(world, body), on_parabola(start, velocity, 2), 1e-3);
        assert_vec_near(crmd_body_velocity(world, body), crmd_add(velocity, xy(0, -2 * GRAVITY)), 1e-3);
        crmd_world_destroy(world);
    }
}

TEST(uneven_steps_stay_on_the_parabola) {
    rng random = {1};
    crmd_world *world = earth();
    const crmd_body body = launch(world, cube(0.3), xy(0, 0), NULL, xy(3, 10), 0);
    for (double t = 0; t < 2;) {
        const float seconds = (float)log_uniform(&random, 1e-4, 0.1);
        assert_ok(crmd_world_step(world, seconds));
        t += seconds;
        assert_vec_near(crmd_body_position(world, body), on_parabola(xy(0, 0), xy(3, 10), t), 1e-3);
    }
    crmd_world_destroy(world);
}

TEST(jump_from_rest_is_a_parabola_from_its_first_step) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_body crate = add_dynamic(world, cube(1), xy(0, 0.5), NULL);
    run(world, 1);
    const crmd_vec start = crmd_body_position(world, crate);
    crmd_body_set_velocity(world, crate, xy(0, 5));
    for (int i = 1; i <= 50; i++) {
        step(world);
        assert_vec_near(crmd_body_position(world, crate), on_parabola(start, xy(0, 5), i / 60.0), 1e-3);
    }
    crmd_world_destroy(world);
}

TEST(constant_force_accelerates_until_it_is_changed) {
    crmd_world *world = outer_space();
    const crmd_vec force = xyz(12, -6, 3);
    const crmd_body ship =
        crmd_body_create(world, &(crmd_body_def){.shape.geometry = ball(1), .mass = 3, .constant_force = force});
    run(world, 2);
    assert_vec_near(crmd_body_constant_force(world, ship), force, 0);
    assert_vec_near(crmd_body_position(world, ship), xyz(8, -4, 2), 1e-3);
    crmd_body_set_constant_force(world, ship, crmd_neg(force));
    run(world, 2);
    assert_vec_near(crmd_body_position(world, ship), xyz(16, -8, 4), 2e-3);
    assert_near(speed_of(world, ship), 0, 1e-3);
    crmd_world_destroy(world);
}

TEST(forces_add_up_and_last_one_step) {
    crmd_world *world = outer_space();
    const crmd_body body = launch(world, ball(1), xy(0, 0), NULL, xy(0, 0), 2);
    crmd_body_apply_force(world, body, xy(120, 0));
    crmd_body_apply_force(world, body, xy(120, 360));
    step(world);
    assert_vec_near(crmd_body_position(world, body), xy(1.0 / 60, 1.5 / 60), 1e-6);
    run(world, 0.5);
    assert_vec_near(crmd_body_velocity(world, body), xy(2, 3), 1e-5);
    crmd_world_destroy(world);
}

// 6 kg, with a moment of 6 (2^2 + 1^2) / 12 = 2.5 kg m^2 about z, centred on (5, 5).
static crmd_body add_plank(crmd_world *world) { return launch(world, box(2, 1, 1), xy(5, 5), NULL, xy(0, 0), 6); }

TEST(force_at_a_point_pushes_and_turns) {
    crmd_world *world = outer_space();
    const crmd_body plank = add_plank(world);
    crmd_body_apply_force_at(world, plank, xy(0, 60), xy(6, 5));
    run(world, 0.1);
    assert_vec_near(crmd_body_velocity(world, plank), xy(0, 1 / 6.0), 1e-6);
    assert_relative(spin_of(world, plank), 1 / 2.5, 1e-4);
    crmd_world_destroy(world);
}

TEST(steady_torque_turns_by_half_alpha_t_squared) {
    crmd_world *world = outer_space();
    const crmd_body plank = add_plank(world);
    for (int i = 0; i < 60; i++) {
        crmd_body_apply_torque(world, plank, spin_z(5));
        step(world);
    }
    assert_relative(spin_of(world, plank), 2.0, 1e-4);
    assert_near(angle_between(crmd_body_rotation(world, plank), turned_z(1)), 0, 1e-3);
    assert_vec_near(crmd_body_position(world, plank), xy(5, 5), 1e-5);
    crmd_world_destroy(world);
}

TEST(impulses_act_at_once) {
    crmd_world *world = outer_space();
    const crmd_body plank = add_plank(world);
    crmd_body_apply_impulse(world, plank, xy(12, 0));
    assert_vec_near(crmd_body_velocity(world, plank), xy(2, 0), 1e-6);
    crmd_body_apply_impulse_at(world, plank, xy(0, 6), xy(4, 5));
    assert_vec_near(crmd_body_velocity(world, plank), xy(2, 1), 1e-6);
    assert_relative(spin_of(world, plank), -6 / 2.5, 1e-5);
    crmd_body_apply_angular_impulse(world, plank, spin_z(11));
    assert_relative(spin_of(world, plank), 2.0, 1e-5);
    assert_vec_near(crmd_body_velocity_at(world, plank, xy(6, 5.5)), xy(2 - 1, 1 + 2), 1e-4);
    crmd_world_destroy(world);
}

TEST(static_kinematic_and_disabled_bodies_ignore_pushes) {
    const crmd_body_def defs[] = {{.type = CRM_STATIC}, {.type = CRM_KINEMATIC}, {.disabled = true}};
    for (int i = 0; i < COUNT(defs); i++) {
        crmd_world *world = earth();
        const crmd_body body = crmd_body_create(world, &defs[i]);
        crmd_shape_create(world, body, &(crmd_shape_def){.geometry = cube(1)});
        assert_ok(crmd_body_apply_force_at(world, body, xy(1e4, 0), xy(0, 1)));
        assert_ok(crmd_body_apply_impulse_at(world, body, xy(1e4, 0), xy(0, 1)));
        run(world, 0.2);
        assert_vec_near(crmd_body_position(world, body), xy(0, 0), 0);
        assert_near(speed_of(world, body), 0, 0);
        assert_near(spin_of(world, body), 0, 0);
        crmd_world_destroy(world);
    }
}

TEST(damping_is_exponential_at_any_rate) {
    const double rates[] = {20, 60, 240};
    for (int i = 0; i < COUNT(rates); i++) {
        crmd_world *world = outer_space();
        const crmd_body body = launch(world, ball(0.5), xy(0, 0), NULL, xy(8, 0), 0);
        crmd_body_set_angular_velocity(world, body, spin_z(10));
        crmd_body_set_linear_damping(world, body, 1.5f);
        crmd_body_set_angular_damping(world, body, 0.5f);
        assert_near(crmd_body_linear_damping(world, body), 1.5, 0);
        assert_near(crmd_body_angular_damping(world, body), 0.5, 0);
        run_at(world, 2, rates[i]);
        assert_relative(speed_of(world, body), 8 * exp(-3), 2e-3);
        assert_relative(spin_of(world, body), 10 * exp(-1), 2e-3);
        assert_relative(crmd_body_position(world, body).x, 8 / 1.5 * (1 - exp(-3)), 5e-3);
        crmd_world_destroy(world);
    }
}

TEST(damped_fall_reaches_terminal_speed) {
    crmd_world *world = earth();
    const crmd_body drop = crmd_body_create(world, &(crmd_body_def){.shape.geometry = ball(0.1), .linear_damping = 2});
    run(world, 6);
    assert_relative(speed_of(world, drop), GRAVITY / 2, 0.01);
    crmd_world_destroy(world);
}

TEST(each_locked_axis_stays_still_while_the_others_move) {
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        crmd_world *world = world_from((crmd_world_def){.gravity = xyz(2, 2, 2)});
        const uint32_t lock = (uint32_t)CRM_LOCK_X << axis;
        const crmd_body body =
            crmd_body_create(world, &(crmd_body_def){.shape.geometry = ball(1), .mass = 1, .locks = lock});
        crmd_body_apply_impulse(world, body, xyz(3, 3, 3));
        run(world, 1);
        assert_int_equal(crmd_body_locks(world, body), lock);
        assert_vec_near(crmd_body_position(world, body), crmd_add_scaled(xyz(4, 4, 4), crmd_unit(axis), -4), 1e-3);
        crmd_world_destroy(world);
    }
}

TEST(locked_rotation_holds_a_crate_on_its_edge_until_unlocked) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    crmd_body_def def = body_of(cube(1), xy(0, 1), NULL);
    def.rotation = turned_z(0.4);
    def.locks = CRM_LOCK_ROTATION;
    const crmd_body crate = crmd_body_create(world, &def);
    run(world, 2);
    assert_near(angle_between(crmd_body_rotation(world, crate), def.rotation), 0, 1e-5);
    assert_near(crmd_body_position(world, crate).y, (cos(0.4) + sin(0.4)) / 2, RESTING_ERROR);
    crmd_body_set_locks(world, crate, 0);
    run(world, 3);
    assert_near(crmd_body_position(world, crate).y, 0.5, RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(locked_axis_holds_through_a_glancing_blow) {
    crmd_world *world = outer_space();
    const crmd_body bead = launch(world, ball(0.5), xy(0, 0), &elastic, xy(0, 0), 1);
    crmd_body_set_locks(world, bead, CRM_LOCK_Y);
    launch(world, ball(0.5), xy(-2, 0.6), &elastic, xy(10, 0), 1);
    run(world, 0.5);
    // Along the normal (0.8, -0.6) they close at 8 m/s, and the bead gives way with an inverse mass of 0.8^2.
    assert_vec_near(crmd_body_velocity(world, bead), xy(0.8 * 2 * 8 / 1.64, 0), 0.02);
    assert_near(crmd_body_position(world, bead).y, 0, 1e-6);
    crmd_world_destroy(world);
}

TEST(neither_speed_nor_spin_is_capped) {
    crmd_world *world = outer_space();
    const crmd_body blade = launch(world, box(1, 0.2, 0.1), xy(0, 0), NULL, xy(5000, 0), 0);
    crmd_body_set_angular_velocity(world, blade, spin_z(900));
    run(world, 1);
    assert_relative(crmd_body_position(world, blade).x, 5000.0, 1e-5);
    assert_relative(spin_of(world, blade), 900.0, 1e-4);
    assert_near(angle_between(crmd_body_rotation(world, blade), turned_z(remainder(900, 2 * PI))), 0, 0.02);
    crmd_world_destroy(world);
}

TEST(body_turns_about_its_centre_of_mass) {
    crmd_world *world = outer_space();
    const crmd_body body = crmd_body_create(world, &(crmd_body_def){.shape = {ball(0.5), .position = xy(2, 0)}});
    crmd_body_set_angular_velocity(world, body, spin_z(PI / 2));
    run(world, 1);
    assert_vec_near(crmd_body_center(world, body), xy(2, 0), 1e-5);
    assert_vec_near(crmd_body_position(world, body), xy(2, -2), 1e-3);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thrown_ball_follows_its_parabola_at_any_rate),
        cmocka_unit_test(uneven_steps_stay_on_the_parabola),
        cmocka_unit_test(jump_from_rest_is_a_parabola_from_its_first_step),
        cmocka_unit_test(constant_force_accelerates_until_it_is_changed),
        cmocka_unit_test(forces_add_up_and_last_one_step),
        cmocka_unit_test(force_at_a_point_pushes_and_turns),
        cmocka_unit_test(steady_torque_turns_by_half_alpha_t_squared),
        cmocka_unit_test(impulses_act_at_once),
        cmocka_unit_test(static_kinematic_and_disabled_bodies_ignore_pushes),
        cmocka_unit_test(damping_is_exponential_at_any_rate),
        cmocka_unit_test(damped_fall_reaches_terminal_speed),
        cmocka_unit_test(each_locked_axis_stays_still_while_the_others_move),
        cmocka_unit_test(locked_rotation_holds_a_crate_on_its_edge_until_unlocked),
        cmocka_unit_test(locked_axis_holds_through_a_glancing_blow),
        cmocka_unit_test(neither_speed_nor_spin_is_capped),
        cmocka_unit_test(body_turns_about_its_centre_of_mass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
