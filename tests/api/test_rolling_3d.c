// Cylinders and cones in motion: they roll, stand, stack and hit as the closed forms say.
#include "stage.h"

static const crm_material rough = {.friction = 0.8f};

// With its axis along z, so that it rolls along x.
static crmd_rotation lying(void) { return turned(xyz(PI / 2, 0, 0)); }

static crmd_body add_turned(crmd_world *world, crmd_geometry geometry, crmd_vec position, crmd_rotation rotation) {
    crmd_body_def def = body_of(geometry, position, &rough);
    def.rotation = rotation;
    return crmd_body_create(world, &def);
}

static void set_rolling(crmd_world *world, crmd_body body, double radius, double speed) {
    assert_ok(crmd_body_set_velocity(world, body, xy(speed, 0)));
    assert_ok(crmd_body_set_angular_velocity(world, body, spin_z(-speed / radius)));
}

static crmd_vec axis_of(const crmd_world *world, crmd_body body) {
    return crmd_rotate(crmd_rot_import(crmd_body_rotation(world, body)), xy(0, 1));
}

static double energy_of(const crmd_world *world, crmd_body body) {
    return crmd_body_kinetic_energy(world, body) +
           crmd_body_mass(world, body).mass * GRAVITY * crmd_body_center(world, body).y;
}

typedef enum ground { PLANE, SLAB, MESH, FIELD, VOXELS, GROUNDS } ground;

// Level at y = 0, from x = -4 to 108 and z = -2 to 2.
static void add_ground(crmd_world *world, ground kind) {
    enum { COLUMNS = 113, ROWS = 5, CELLS = (COLUMNS - 1) * (ROWS - 1) };
    static const float heights[COLUMNS * ROWS];
    static crmd_vec vertices[COLUMNS * ROWS];
    static int indices[6 * CELLS];
    static uint16_t cells[CELLS];
    for (int i = 0; i < COLUMNS * ROWS; i++) vertices[i] = xyz(i % COLUMNS, 0, (double)(i - i % COLUMNS) / COLUMNS);
    for (int i = 0; i < 6 * CELLS; i++) {
        const int steps[6] = {0, COLUMNS, 1, 1, COLUMNS, COLUMNS + 1};
        indices[i] = i / 6 + i / 6 / (COLUMNS - 1) + steps[i % 6];
    }
    for (int i = 0; i < CELLS; i++) cells[i] = 1;
    const crmd_mesh_def mesh = {vertices, COUNT(vertices), indices, .triangle_count = 2 * CELLS};
    const crmd_height_field_def field = {.heights = heights, .columns = COLUMNS, .rows = ROWS};
    const crmd_tile_map_def voxels = {.cells = cells, .size = {COLUMNS - 1, 1, ROWS - 1}};
    if (kind == PLANE) add_static(world, crmd_plane(xy(0, 1)), xy(0, 0), &rough);
    if (kind == SLAB) add_static(world, box(112, 1, 4), xy(52, -0.5), &rough);
    if (kind == MESH) add_static(world, crmd_mesh(&mesh), xyz(-4, 0, -2), &rough);
    if (kind == FIELD) add_static(world, crmd_height_field(&field), xyz(-4, 0, -2), &rough);
    if (kind == VOXELS) add_static(world, crmd_tile_map(&voxels), xyz(-4, -1, -2), &rough);
}

static crmd_world *earth_with(ground kind) {
    crmd_world *world = earth();
    add_ground(world, kind);
    return world;
}

TEST(a_cylinder_rolls_100_m_at_20_m_per_s_without_hopping_or_slowing) {
    const double sizes[][2] = {{0.5, 1}, {0.3, 0.05}, {0.05, 1.5}};
    for (int i = 0; i < GROUNDS * COUNT(sizes); i++) {
        const double radius = sizes[i / GROUNDS][0];
        crmd_world *world = earth_with((ground)(i % GROUNDS));
        const crmd_body roller =
            add_turned(world, crmd_cylinder((float)radius, (float)sizes[i / GROUNDS][1]), xyz(0, radius, 0.2), lying());
        set_rolling(world, roller, radius, 20);
        for (int n = 0; n < 300; n++) {
            step(world);
            assert_near(crmd_body_position(world, roller).y, radius, 0.001);
        }
        assert_relative(crmd_body_velocity(world, roller).x, 20.0, 0.001);
        assert_vec_near(crmd_body_position(world, roller), xyz(100, radius, 0.2), 0.25);
        crmd_world_destroy(world);
    }
}

TEST(a_slow_cylinder_keeps_its_speed_and_one_at_rest_stays) {
    const double speeds[] = {0, 0.002, 0.03, 0.5};
    for (int i = 0; i < 2 * COUNT(speeds); i++) {
        crmd_world *world = sleepless_earth();
        add_ground(world, i % 2 ? MESH : SLAB);
        const crmd_body roller = add_turned(world, crmd_cylinder(0.3f, 1), xy(0, 0.3), lying());
        set_rolling(world, roller, 0.3, speeds[i / 2]);
        run(world, 4);
        assert_near(crmd_body_velocity(world, roller).x, speeds[i / 2], 1e-4 + 0.001 * speeds[i / 2]);
        crmd_world_destroy(world);
    }
}

TEST(a_cylinder_rolls_down_a_slope_at_two_thirds_of_g_sin_a) {
    const double slope = 0.3;
    for (int kind = 0; kind < GROUNDS; kind++) {
        crmd_world *world = world_from((crmd_world_def){.gravity = xy(GRAVITY * sin(slope), -GRAVITY * cos(slope))});
        add_ground(world, (ground)kind);
        const crmd_body roller = add_turned(world, crmd_cylinder(0.25f, 0.8f), xy(0, 0.25), lying());
        run(world, 3);
        assert_relative(crmd_body_velocity(world, roller).x, 3 * 2 / 3.0 * GRAVITY * sin(slope), 0.002);
        assert_relative(-0.25 * spin_of(world, roller), 3 * 2 / 3.0 * GRAVITY * sin(slope), 0.002);
        crmd_world_destroy(world);
    }
}

// The torque is resistance x weight x radius, against an inertia about the contact of 3/2 m r^2.
TEST(rolling_resistance_slows_a_cylinder_at_two_thirds_of_its_share_of_g) {
    crmd_world *world = earth_with(SLAB);
    const crmd_body roller = add_turned(world, crmd_cylinder(0.25f, 0.8f), xy(0, 0.25), lying());
    assert_ok(crmd_shape_set_material(world, first_shape(world, roller),
                                      &(crm_material){.friction = 0.8f, .rolling_resistance = 0.05f}));
    set_rolling(world, roller, 0.25, 3);
    run(world, 2);
    assert_relative(3.0 - crmd_body_velocity(world, roller).x, 2 * 2 / 3.0 * 0.05 * GRAVITY, 0.02);
    crmd_world_destroy(world);
}

// It turns about its line of contact, and so goes round at that rate times the tangent of its half angle.
TEST(a_cone_rolls_in_a_circle_about_its_apex) {
    const double radius = 0.3, height = 1, angle = atan(radius / height), rate = 3;
    for (int kind = 0; kind < GROUNDS; kind++) {
        crmd_world *world = earth_with((ground)kind);
        const crmd_vec to_base = xy(cos(angle), sin(angle));
        const crmd_body cone = add_turned(world, crmd_cone((float)radius, (float)height),
                                          crmd_scale(to_base, (float)height / 2), turned_z(PI / 2 + angle));
        assert_ok(crmd_body_set_angular_velocity(world, cone, xy(rate, 0)));
        assert_ok(crmd_body_set_velocity(world, cone, crmd_cross(xy(rate, 0), crmd_body_center(world, cone))));
        double swept = 0;
        for (int n = 0; n < 420; n++) {
            const crmd_vec before = crmd_body_center(world, cone);
            step(world);
            const crmd_vec after = crmd_body_center(world, cone);
            swept += atan2(crmd_cross(after, before).y, before.x * after.x + before.z * after.z);
            assert_vec_near(crmd_to_world(crmd_body_pose(world, cone), xy(0, height / 2)), xy(0, 0), 0.02);
            assert_near(after.y, 0.75 * height * sin(angle), 0.001);
        }
        assert_relative(swept, 7 * rate * tan(angle), 0.03);
        crmd_world_destroy(world);
    }
}

TEST(columns_of_cylinders_and_of_coins_stand_and_sleep) {
    const double sizes[][2] = {{0.3, 0.9}, {0.5, 0.1}, {0.012, 0.002}, {20, 10}};
    for (int i = 0; i < 2 * COUNT(sizes); i++) {
        enum { HEIGHT = 10 };
        const double radius = sizes[i / 2][0], height = sizes[i / 2][1];
        rng random = {(uint64_t)i + 1};
        crmd_world *world = earth();
        if (i % 2 && radius < 1)
            add_ground(world, MESH);
        else
            add_floor(world, &rough);
        crmd_body top = {0};
        crmd_vec start = xy(0, 0);
        for (int level = 0; level < HEIGHT; level++) {
            start =
                crmd_add(xy(0, (level + 0.5) * height), crmd_mul(in_cube(&random, i % 2 * radius / 20), xyz(1, 0, 1)));
            top = add_turned(world,
                             level < HEIGHT - 1 ? crmd_cylinder((float)radius, (float)height)
                                                : crmd_cone((float)radius, (float)height),
                             start, turned(xy(0, uniform(&random, 0, PI))));
        }
        run(world, 4);
        assert_false(crmd_body_is_awake(world, top));
        assert_vec_near(crmd_body_position(world, top), start, 0.05 * fmin(radius, height) + fmin(0.01, height / 5));
        crmd_world_destroy(world);
    }
}

// It tips when its centre passes over its rim, whichever way the slope falls.
TEST(a_standing_cylinder_tips_at_the_slope_of_its_diagonal) {
    for (int i = 0; i < 12; i++) {
        const bool tips = i % 2;
        const double slope = atan(0.4 * (tips ? 1.05 : 0.95)), heading = 0.13 * i;
        const crmd_vec down = xyz(sin(slope) * cos(heading), -cos(slope), sin(slope) * sin(heading));
        crmd_world *world = world_from((crmd_world_def){.gravity = crmd_scale(down, (float)GRAVITY)});
        add_ground(world, (ground)(i / 2 % 3));
        const crmd_body post = add_dynamic(world, crmd_cylinder(0.2f, 1), xyz(0.3, 0.5, 0.3), &rough);
        run(world, 2);
        assert_int_equal(axis_of(world, post).y < 0.999, tips);
        if (!tips) assert_false(crmd_body_is_awake(world, post));
        crmd_world_destroy(world);
    }
}

TEST(a_pyramid_of_barrels_between_stops_stands_and_sleeps) {
    enum { BASE = 5 };
    const double radius = 0.3;
    crmd_world *world = earth_with(SLAB);
    for (int side = -1; side <= 1; side += 2)
        add_static(world, box(0.2, 0.8, 2), xy(side * (BASE * radius + 0.1), 0.4), &rough);
    crmd_body top = {0};
    for (int row = 0; row < BASE; row++)
        for (int i = 0; i < BASE - row; i++)
            top = add_turned(world, crmd_cylinder((float)radius, 0.9f),
                             xyz((2 * i + row + 1 - BASE) * radius, radius * (1 + row * sqrt(3)), 0.02 * (i % 3)),
                             lying());
    run(world, 3);
    assert_false(crmd_body_is_awake(world, top));
    assert_vec_near(crmd_body_position(world, top), xy(0, radius * (1 + (BASE - 1) * sqrt(3))), RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(a_standing_cylinder_or_cone_slides_over_flush_boxes_and_terrain) {
    const double speeds[] = {0.5, 1.7, 9};
    for (int i = 0; i < 8 * COUNT(speeds); i++) {
        const ground kind = (ground)(SLAB + i / 2 % 4);
        crmd_world *world = kind == SLAB ? earth() : earth_with(kind);
        for (int k = 0; kind == SLAB && k < 11; k++) add_static(world, box(1, 1, 4), xy(k, -0.5), &slick);
        const crmd_vec velocity = xyz(speeds[i / 8], 0, 0.1);
        const crmd_body puck =
            launch(world, i % 2 ? crmd_cone(0.3f, 0.5f) : crmd_cylinder(0.3f, 0.5f), xy(0, 0.25), &slick, velocity, 0);
        run(world, 1);
        assert_vec_near(crmd_body_velocity(world, puck), velocity, 0.01);
        crmd_world_destroy(world);
    }
}

// The plank goes twice as fast as the rollers under it.
TEST(a_plank_rides_on_rollers) {
    crmd_world *world = earth_with(SLAB);
    crmd_body roller = {0};
    for (int i = 0; i < 3; i++) {
        roller = add_turned(world, crmd_cylinder(0.2f, 1), xy(1.5 * i - 0.5, 0.2), lying());
        set_rolling(world, roller, 0.2, 1);
    }
    const crmd_body plank = launch(world, box(8, 0.1, 0.8), xy(0, 0.45), &rough, xy(2, 0), 0);
    run(world, 2);
    assert_vec_near(crmd_body_position(world, plank), xy(4, 0.45), 0.01);
    assert_vec_near(crmd_body_velocity(world, roller), xy(1, 0), 0.005);
    crmd_world_destroy(world);
}

TEST(wheels_on_hinges_drive_a_cart_smoothly) {
    const double radius = 0.35, speed = 15;
    for (int kind = 0; kind < GROUNDS; kind++) {
        crmd_world *world = earth_with((ground)kind);
        const crmd_body cart = launch(world, box(2.5, 0.3, 1.2), xy(0, 0.5), &rough, xy(0, 0), 400);
        for (int i = 0; i < 4; i++) {
            const crmd_vec hub = xyz(i % 2 ? 1 : -1, radius, i < 2 ? 0.75 : -0.75);
            const crmd_joint_def hinge = {.type = CRM_HINGE_JOINT,
                                          .body_a = cart,
                                          .body_b = add_turned(world, crmd_cylinder((float)radius, 0.2f), hub, lying()),
                                          .anchor = hub,
                                          .axis = xyz(0, 0, 1),
                                          .turn = {.motor_speed = (float)(-speed / radius), .motor_force = 350}};
            crmd_joint_create(world, &hinge);
        }
        for (int n = 0; n < 360; n++) {
            step(world);
            assert_near(crmd_body_position(world, cart).y, 0.5, 0.002);
        }
        assert_vec_near(crmd_body_velocity(world, cart), xy(speed, 0), 0.05);
        crmd_world_destroy(world);
    }
}

TEST(a_tossed_coin_settles_flat_without_gaining_energy) {
    rng random = {7};
    for (int i = 0; i < 12; i++) {
        const double radius = i % 2 ? 0.012 : 0.3, thickness = radius / 8;
        crmd_world *world = earth_with((ground)(i / 2 % 3));
        const crmd_body coin = add_turned(world, crmd_cylinder((float)radius, (float)thickness), xy(0, 2 * radius),
                                          turned(xyz(uniform(&random, 0.2, 1.2), 0, 0)));
        assert_ok(
            crmd_body_set_angular_velocity(world, coin, xy(0, uniform(&random, 0, 1.5) * sqrt(GRAVITY / radius))));
        const double energy = energy_of(world, coin);
        for (int n = 0; n < 1200 && crmd_body_is_awake(world, coin); n++) {
            step(world);
            assert_at_most(energy_of(world, coin), 1.01 * energy);
        }
        assert_false(crmd_body_is_awake(world, coin));
        assert_near(crmd_body_position(world, coin).y, thickness / 2, thickness / 20);
        crmd_world_destroy(world);
    }
}

// In steady precession at the tilt t, its angular velocity lies along the spoke to the contact and is sqrt(4 g sin t /
// r).
TEST(a_wobbling_coin_precesses_as_eulers_disk_and_stays_out_of_the_ground) {
    const double radius = 0.2, thickness = 0.004, tilt = 0.25, precession = sqrt(4 * GRAVITY / (radius * sin(tilt)));
    for (int bouncy = 0; bouncy < 2; bouncy++) {
        crmd_world *world = earth_with(SLAB);
        const crm_material metal = {.friction = 1, .restitution = 0.5f * (float)bouncy};
        crmd_body_def def = body_of(crmd_cylinder((float)radius, (float)thickness),
                                    xy(0, radius * sin(tilt) + thickness / 2 * cos(tilt)), &metal);
        def.rotation = turned_z(tilt);
        def.angular_velocity = crmd_scale(xy(cos(tilt), sin(tilt)), (float)(precession * sin(tilt)));
        const crmd_body coin = crmd_body_create(world, &def);
        double swept = 0;
        for (int n = 0; n < 20; n++) {
            const crmd_vec before = axis_of(world, coin);
            step(world);
            const crmd_vec after = axis_of(world, coin);
            swept += atan2(crmd_cross(before, after).y, before.x * after.x + before.z * after.z);
            assert_near(crmd_shape_bounds(world, first_shape(world, coin)).min.y, 0, thickness / 8);
            assert_int_equal(crmd_world_stats(world).impacts, 0);
        }
        assert_relative(swept, precession / 3, 0.1);
        crmd_world_destroy(world);
    }
}

// It turns by more than a whole turn in each step.
TEST(a_bouncy_needle_that_rolls_fast_is_left_to_the_solver) {
    for (int is_cone = 0; is_cone < 2; is_cone++) {
        const double radius = 0.004, angle = is_cone ? atan(radius) : 0;
        crmd_world *world = earth_with(PLANE);
        const crm_material metal = {.friction = 0.8f, .restitution = 0.5f};
        crmd_body_def def = body_of(is_cone ? crmd_cone((float)radius, 1) : crmd_cylinder((float)radius, 1),
                                    xy(0, is_cone ? sin(angle) / 2 : radius), &metal);
        def.rotation = turned_z(PI / 2 + angle);
        def.angular_velocity = xy(400, 0);
        const crmd_body needle = crmd_body_create(world, &def);
        assert_ok(crmd_body_set_velocity(world, needle, xyz(0, 0, 400 * crmd_body_center(world, needle).y)));
        const double energy = energy_of(world, needle);
        for (int n = 0; n < 120; n++) {
            step(world);
            assert_int_equal(crmd_world_stats(world).impacts, 0);
        }
        assert_between(energy_of(world, needle) / energy, 0.97, 1.001);
        crmd_world_destroy(world);
    }
}

TEST(a_fast_thin_disc_or_cone_does_not_pass_through_a_thin_wall) {
    rng random = {3};
    const crmd_vec corners[4] = {xyz(-40, 0, -40), xyz(-40, 0, 40), xyz(40, 0, 40), xyz(40, 0, -40)};
    const crmd_mesh_def sheet = {corners, 4, (const int[]){0, 1, 2, 0, 2, 3}, .triangle_count = 2};
    const crmd_geometry walls[] = {box(80, 0.005, 80), crmd_cylinder(40, 0.005f), crmd_mesh(&sheet)};
    for (int i = 0; i < 90; i++) {
        crmd_world *world = outer_space();
        add_static(world, walls[i % 3], xy(0, 0), NULL);
        crmd_body_def def = body_of(i % 5 ? crmd_cylinder(0.15f, 0.004f) : crmd_cone(0.01f, 0.4f),
                                    xy(0, uniform(&random, 0.3, 2)), i % 2 ? &elastic : &rough);
        def.rotation = any_rotation(&random);
        def.velocity = xy(uniform(&random, -20, 20), -log_uniform(&random, 20, 500));
        def.angular_velocity = any_spin(&random, 200);
        const crmd_body disc = crmd_body_create(world, &def);
        for (int n = 0; n < 8; n++) {
            step(world);
            assert_at_least(crmd_body_position(world, disc).y, 0);
        }
        crmd_world_destroy(world);
    }
}

// The spin about its axis changes neither when it hits nor how it leaves.
TEST(a_spinning_cylinder_bounces_at_its_true_time) {
    const crmd_geometry targets[] = {box(1, 4, 4), crmd_cylinder(0.5f, 4), ball(0.5)};
    for (int i = 0; i < 2 * COUNT(targets); i++) {
        crmd_world *world = outer_space();
        add_static(world, targets[i / 2], xy(2.5, 0), &elastic);
        crmd_body_def def = body_of(crmd_cylinder(0.25f, 1), xy(0, 0), &elastic);
        def.rotation = lying();
        def.velocity = xy(37, 0);
        def.angular_velocity = spin_z(i % 2 * 300);
        const crmd_body roller = crmd_body_create(world, &def);
        run(world, 0.1);
        assert_vec_near(crmd_body_position(world, roller), xy(2 * 1.75 - 3.7, 0), 0.002);
        assert_vec_near(crmd_body_velocity(world, roller), xy(-37, 0), 0.02);
        crmd_world_destroy(world);
    }
}

// More, for a long run by hand.
#ifndef PILE
#define PILE 60
#endif

TEST(a_pile_of_cylinders_and_cones_loses_energy_until_it_sleeps) {
    rng random = {11};
    const int side = (int)cbrt(PILE / 2.0) + 1;
    crmd_world *world = earth();
    const crm_material wood = {.friction = 0.6f, .rolling_resistance = 0.02f};
    for (int i = 0; i < 5; i++) {
        const crmd_vec normal = i == 4 ? xy(0, 1) : crmd_scale(crmd_unit(i / 2 * 2), i % 2 ? 1.0f : -1.0f);
        add_static(world, crmd_plane(normal), crmd_scale(normal, i == 4 ? 0 : -0.4f * (float)side), &wood);
    }
    static crmd_body bodies[PILE];
    for (int i = 0; i < PILE; i++) {
        const float radius = (float)uniform(&random, 0.12, 0.28), height = (float)uniform(&random, 0.15, 0.55);
        const crmd_vec at = crmd_add(lattice_point(i % side + i / side % side * side * side, side, 0.4 * side),
                                     xy(0, 0.4 * side + 0.8 * floor((double)i / side / side)));
        bodies[i] = add_turned(world, i % 3 ? crmd_cylinder(radius, height) : crmd_cone(radius, height), at,
                               any_rotation(&random));
        assert_ok(crmd_shape_set_material(world, first_shape(world, bodies[i]), &wood));
    }
    double least = INFINITY;
    bool awake = true;
    for (int n = 0; n < 1200 && awake; n++) {
        step(world);
        double energy = 0;
        awake = false;
        for (int i = 0; i < PILE; i++)
            energy += energy_of(world, bodies[i]), awake |= crmd_body_is_awake(world, bodies[i]);
        assert_at_most(energy, 1.005 * least);
        least = fmin(least, energy);
    }
    assert_false(awake);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cylinder_rolls_100_m_at_20_m_per_s_without_hopping_or_slowing),
        cmocka_unit_test(a_slow_cylinder_keeps_its_speed_and_one_at_rest_stays),
        cmocka_unit_test(a_cylinder_rolls_down_a_slope_at_two_thirds_of_g_sin_a),
        cmocka_unit_test(rolling_resistance_slows_a_cylinder_at_two_thirds_of_its_share_of_g),
        cmocka_unit_test(a_cone_rolls_in_a_circle_about_its_apex),
        cmocka_unit_test(columns_of_cylinders_and_of_coins_stand_and_sleep),
        cmocka_unit_test(a_standing_cylinder_tips_at_the_slope_of_its_diagonal),
        cmocka_unit_test(a_pyramid_of_barrels_between_stops_stands_and_sleeps),
        cmocka_unit_test(a_standing_cylinder_or_cone_slides_over_flush_boxes_and_terrain),
        cmocka_unit_test(a_plank_rides_on_rollers),
        cmocka_unit_test(wheels_on_hinges_drive_a_cart_smoothly),
        cmocka_unit_test(a_tossed_coin_settles_flat_without_gaining_energy),
        cmocka_unit_test(a_wobbling_coin_precesses_as_eulers_disk_and_stays_out_of_the_ground),
        cmocka_unit_test(a_bouncy_needle_that_rolls_fast_is_left_to_the_solver),
        cmocka_unit_test(a_fast_thin_disc_or_cone_does_not_pass_through_a_thin_wall),
        cmocka_unit_test(a_spinning_cylinder_bounces_at_its_true_time),
        cmocka_unit_test(a_pile_of_cylinders_and_cones_loses_energy_until_it_sleeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
