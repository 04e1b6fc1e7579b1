// Mass and inertia from geometry or by override, and the momentum and energy that follow from them.
#include "stage.h"

static crmd_mass mass_of(crmd_geometry geometry, float density) {
    crmd_world *world = outer_space();
    const crmd_mass mass =
        crmd_body_mass(world, add_dynamic(world, geometry, xy(3, 4), &(crm_material){.density = density}));
    crmd_world_destroy(world);
    return mass;
}

static double ball_volume(double radius) { return PI * radius * radius * (IS_3D ? 4 * radius / 3 : 1); }

TEST(ball_has_its_textbook_mass_and_inertia) {
    const crmd_mass mass = mass_of(ball(0.3), 700);
    assert_relative(mass.mass, 700 * ball_volume(0.3), 1e-5);
    assert_relative(moment_about_z(mass.inertia), BALL_INERTIA * mass.mass * 0.09, 1e-5);
    assert_vec_near(mass.center, xy(0, 0), 1e-6);
}

TEST(box_has_its_textbook_mass_and_inertia_at_the_default_density) {
    const crmd_mass mass = mass_of(box(2, 3, 0.5), 0);
    assert_relative(mass.mass, IS_3D ? 3000.0 : 6000.0, 1e-5);
    assert_relative(moment_about_z(mass.inertia), mass.mass * 13.0 / 12, 1e-5);
}

TEST(capsule_matches_the_sum_of_its_slices) {
    const double half_length = 0.7, radius = 0.25, width = 1e-4;
    double volume = 0, moment = 0;
    for (double x = width / 2 - half_length - radius; x < half_length + radius; x += width) {
        const double beyond = fmax(fabs(x) - half_length, 0), squared = fmax(radius * radius - beyond * beyond, 0);
        const double slice = width * (IS_3D ? PI * squared : 2 * sqrt(squared));
        volume += slice;
        moment += slice * (x * x + squared / (IS_3D ? 4 : 3));
    }
    const crmd_mass mass = mass_of(capsule(half_length, radius), 1);
    assert_relative(mass.mass, volume, 1e-4);
    assert_relative(moment_about_z(mass.inertia), moment, 1e-4);
}

TEST(wedge_balances_at_its_centroid) {
    crmd_vec points[8];
    const crmd_vec corners[] = {xy(0, 0), xy(0.5, 0.5), xy(3, 0), xy(0, 6)}; // the second is inside
    const crmd_mass mass = mass_of(prism(corners, 4, 1, points), 10);
    assert_relative(mass.mass, 90.0, 1e-5);
    assert_vec_near(mass.center, xy(1, 2), 1e-5);
    assert_relative(moment_about_z(mass.inertia), 90 * (9 + 36) / 18.0, 1e-4);
}

// Steiner's formula: the core, a slab on each face, a wedge along each edge and one ball shared by the corners.
TEST(rounding_adds_to_a_boxs_mass) {
    crmd_geometry rounded = cube(1);
    rounded.radius = 0.1f;
    const double volume = 1 + 2 * CRMD_DIMENSIONS * 0.1 + (IS_3D ? 3 * PI * 0.01 : 0) + ball_volume(0.1);
    assert_relative(mass_of(rounded, 1).mass, volume, 0.01);
}

TEST(density_stays_in_kilograms_per_cubic_metre_at_any_scale) {
    crmd_world *world = world_from((crmd_world_def){.units_per_meter = 32});
    const crmd_mass mass = crmd_body_mass(world, add_dynamic(world, cube(32), xy(0, 0), NULL));
    assert_relative(mass.mass, 1000.0, 1e-5);
    assert_relative(moment_about_z(mass.inertia), 1000 * 32 * 32 / 6.0, 1e-5);
    crmd_world_destroy(world);
}

TEST(compound_mass_follows_its_shapes_as_they_come_and_go) {
    crmd_world *world = outer_space();
    const crmd_body body = add_dynamic(world, cube(1), xy(10, 0), NULL);
    const crmd_shape head = crmd_shape_create(
        world, body, &(crmd_shape_def){cube(1), xy(4, 0), .material = &(crm_material){.density = 3000}});
    crmd_shape_create(world, body, &(crmd_shape_def){ball(5), xy(0, 9), .sensor = true});
    const crmd_mass mass = crmd_body_mass(world, body);
    assert_relative(mass.mass, 4000.0, 1e-5);
    assert_vec_near(mass.center, xy(3, 0), 1e-5);
    assert_vec_near(crmd_body_center(world, body), xy(13, 0), 1e-5);
    assert_relative(moment_about_z(mass.inertia), 4000 / 6.0 + 1000 * 9 + 3000, 1e-5);

    crmd_shape_destroy(world, head);
    assert_relative(crmd_body_mass(world, body).mass, 1000.0, 1e-5);
    assert_vec_near(crmd_body_center(world, body), xy(10, 0), 1e-5);
    assert_vec_near(crmd_body_position(world, body), xy(10, 0), 1e-5);
    crmd_world_destroy(world);
}

TEST(given_mass_scales_the_inertia) {
    crmd_world *world = outer_space();
    const crmd_mass mass = crmd_body_mass(world, launch(world, cube(2), xy(0, 0), NULL, xy(0, 0), 3));
    assert_relative(mass.mass, 3.0, 1e-6);
    assert_relative(moment_about_z(mass.inertia), 2.0, 1e-5);
    crmd_world_destroy(world);
}

TEST(override_outlasts_new_shapes_until_it_is_lifted) {
    crmd_world *world = outer_space();
    const crmd_body body = add_dynamic(world, cube(1), xy(0, 0), NULL);
    crmd_body_set_mass(world, body, &(crmd_mass){5, xy(0, 1), crmd_inertia_uniform(2)});
    crmd_shape_create(world, body, &(crmd_shape_def){cube(1), .position = xy(2, 0)});
    crmd_body_apply_impulse_at(world, body, xy(10, 0), xy(0, 0));
    assert_vec_near(crmd_body_velocity(world, body), xy(2, 0), 1e-5);
    assert_relative(spin_of(world, body), 5.0, 1e-5);
    crmd_body_set_mass(world, body, NULL);
    assert_relative(crmd_body_mass(world, body).mass, 2000.0, 1e-5);
    assert_vec_near(crmd_body_center(world, body), xy(1, 0), 1e-5);
    crmd_world_destroy(world);
}

TEST(body_without_shapes_is_a_kilogram_that_nothing_turns) {
    crmd_world *world = outer_space();
    const crmd_body body = crmd_body_create(world, NULL);
    crmd_body_apply_impulse_at(world, body, xy(2, 0), xy(0, 1));
    run(world, 1);
    assert_vec_near(crmd_body_position(world, body), xy(2, 0), 1e-4);
    assert_near(spin_of(world, body), 0, 0);
    crmd_world_destroy(world);
}

TEST(world_sums_count_only_enabled_dynamic_bodies) {
    crmd_world *world = outer_space();
    const crmd_body spinner = launch(world, cube(1), xy(0, 2), NULL, xy(3, 0), 6);
    crmd_body_set_angular_velocity(world, spinner, spin_z(4));
    launch(world, ball(0.5), xy(5, 0), NULL, xy(0, 1), 2);
    crmd_body_set_velocity(world, add_typed(world, CRM_KINEMATIC, cube(1), xy(9, 9), NULL), xy(7, 7));
    crmd_body_set_enabled(world, launch(world, cube(1), xy(-9, 9), NULL, xy(7, 7), 1), false);

    assert_vec_near(crmd_body_momentum(world, spinner), xy(18, 0), 1e-5);
    assert_spin_near(crmd_body_angular_momentum(world, spinner), spin_z(4), 1e-5);
    assert_near(crmd_body_kinetic_energy(world, spinner), 27 + 8, 1e-4);
    assert_vec_near(crmd_world_momentum(world), xy(18, 2), 1e-5);
    assert_spin_near(crmd_world_angular_momentum(world), spin_z(4 - 2 * 18 + 5 * 2), 1e-4);
    assert_near(crmd_world_kinetic_energy(world), 27 + 8 + 1, 1e-4);
    crmd_world_destroy(world);
}

TEST(collisions_keep_momentum_and_add_no_energy) {
    rng random = {2};
    for (int trial = 0; trial < 4 * CONVEX_KINDS * CONVEX_KINDS; trial++) {
        const crm_material material = {.friction = 0.5f, .restitution = (float)below(&random, 3) / 2};
        const double speed = log_uniform(&random, 1, 100);
        crmd_world *world = outer_space();
        crmd_body bodies[2];
        for (int i = 0; i < 2; i++) {
            crmd_body_def def =
                body_of(convex_shape(i ? trial : trial / CONVEX_KINDS, 0.3), xy(1.5 * i, 0.2 * i), &material);
            def.rotation = any_rotation(&random);
            def.angular_velocity = any_spin(&random, speed);
            def.velocity = xy(i ? 0 : speed, 0);
            def.mass = i ? 5 : 2;
            bodies[i] = crmd_body_create(world, &def);
        }
        const crmd_spin angular_momentum = crmd_world_angular_momentum(world);
        const double energy = crmd_world_kinetic_energy(world);
        run(world, 2 / speed + 0.1);
        assert_at_least(speed_of(world, bodies[1]), 0.02 * speed);
        assert_vec_near(crmd_world_momentum(world), xy(2 * speed, 0), 1e-4 * speed);
        assert_spin_near(crmd_world_angular_momentum(world), angular_momentum, 0.02 * speed);
        assert_at_most(crmd_world_kinetic_energy(world), 1.005 * energy);
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ball_has_its_textbook_mass_and_inertia),
        cmocka_unit_test(box_has_its_textbook_mass_and_inertia_at_the_default_density),
        cmocka_unit_test(capsule_matches_the_sum_of_its_slices),
        cmocka_unit_test(wedge_balances_at_its_centroid),
        cmocka_unit_test(rounding_adds_to_a_boxs_mass),
        cmocka_unit_test(density_stays_in_kilograms_per_cubic_metre_at_any_scale),
        cmocka_unit_test(compound_mass_follows_its_shapes_as_they_come_and_go),
        cmocka_unit_test(given_mass_scales_the_inertia),
        cmocka_unit_test(override_outlasts_new_shapes_until_it_is_lifted),
        cmocka_unit_test(body_without_shapes_is_a_kilogram_that_nothing_turns),
        cmocka_unit_test(world_sums_count_only_enabled_dynamic_bodies),
        cmocka_unit_test(collisions_keep_momentum_and_add_no_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
