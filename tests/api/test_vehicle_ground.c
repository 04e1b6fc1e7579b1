// What wheels meet: seams, kerbs, cracks and walls; hard landings; and ground that changes or goes.
#include "fine_ground.h"
#include "vehicles.h"

typedef double road_height(double x);

static double level_road(CRM_MAYBE_UNUSED double x) { return 0; }
static double rolling_road(double x) { return 0.4 * (1 - cos(x / 3)); }

// A mesh or a chain of 400 cells from x = -10, each `cell` long. In 3D it is eight cells wide, with seams at a slant.
static crmd_body add_meshed_road(crmd_world *world, road_height *height, double cell) {
    enum { ALONG = 401, ACROSS = IS_3D ? 9 : 1 };
    static crmd_vec vertices[ALONG * ACROSS];
    for (int i = 0; i < ALONG * ACROSS; i++) {
        const int row = i / ALONG;
        const double x = -10 + cell * (i % ALONG + 0.3 * row);
        vertices[i] = xyz(x, height(x), 0.9 * (row - 4));
    }
#ifndef HAS_MESHES
    return add_static(world, crmd_chain(&(crmd_chain_def){vertices, .point_count = ALONG}), xy(0, 0), NULL);
#else
    enum { CELLS = (ALONG - 1) * (ACROSS - 1) };
    static int indices[6 * CELLS];
    const int steps[6] = {0, ALONG, 1, 1, ALONG, ALONG + 1};
    for (int i = 0; i < 6 * CELLS; i++) indices[i] = i / 6 + i / 6 / (ALONG - 1) + steps[i % 6];
    const crmd_mesh_def def = {vertices, ALONG * ACROSS, indices, .triangle_count = 2 * CELLS};
    return add_static(world, crmd_mesh(&def), xy(0, 0), NULL);
#endif
}

TEST(at_eighty_metres_a_second_it_does_not_feel_seams) {
    for (int i = 0; i < 2 * COUNT(frame_rates); i++) {
        crmd_world *world = earth();
        if (i % 2) add_meshed_road(world, level_road, 0.7);
        for (int slab = -2; slab < 90 && i % 2 == 0; slab++) add_static(world, box(3, 1, 8), xy(3 * slab, -0.5), NULL);
        const crmd_vehicle_def def = coasting();
        const crmd_body car = add_car(world, 80, &def);
        const double hertz = frame_rates[i / 2];
        for (int n = 0; n < 3 * hertz; n++) {
            run_at(world, 1 / hertz, hertz);
            assert_vec_near(crmd_body_velocity(world, car), xy(80, 0), 0.005);
            assert_near(crmd_body_position(world, car).y, RIDE_HEIGHT, 3e-4);
            assert_relative(wheel_of(world, car, n % CAR_WHEELS).load, CAR_MASS * GRAVITY / CAR_WHEELS, 0.01);
        }
        crmd_world_destroy(world);
    }
}

static double ramp_ahead(double x) { return fmax(0, 0.5 * (x - 30)); }

TEST(at_eighty_metres_a_second_it_tunnels_through_neither_a_ramp_nor_a_wall) {
    for (int i = 0; i < 2 * COUNT(frame_rates); i++) {
        crmd_world *world = earth();
        road_height *height = i % 2 ? ramp_ahead : level_road;
        add_meshed_road(world, height, 1);
        if (i % 2 == 0) add_wall(world, 30, 0.05, NULL);
        const crmd_vehicle_def def = coasting();
        const crmd_body car = add_car(world, 80, &def);
        const double hertz = frame_rates[i / 2], energy = energy_of_car(world, car);
        for (int n = 0; n < hertz; n++) {
            run_at(world, 1 / hertz, hertz);
            const crmd_vec center = crmd_body_position(world, car);
            assert_at_least(center.y - height(center.x), 0.4 * CAR_HEIGHT);
            assert_at_most(center.x, i % 2 ? INFINITY : 30);
            assert_at_most(energy_of_car(world, car), 1.001 * energy);
        }
        crmd_world_destroy(world);
    }
}

TEST(coasting_over_hills_it_never_gains_energy) {
    for (int rate = 0; rate < COUNT(frame_rates); rate++) {
        crmd_world *world = earth();
        add_meshed_road(world, rolling_road, 0.25);
        crmd_vehicle_def def = coasting();
        def.every_wheel.anti_roll = -1;
        def.every_wheel.damping_ratio = 0.05f;
        crmd_body_def chassis = chassis_at(xy(0, 0.1), 7);
        const crmd_body car = add_vehicle(world, chassis, &def);
        run_at(world, 0.1, frame_rates[rate]);
        const double first = energy_of_car(world, car);
        double least = first;
        for (int n = 0; n < 8 * frame_rates[rate]; n++) {
            run_at(world, 1 / frame_rates[rate], frame_rates[rate]);
            assert_at_most(energy_of_car(world, car), least + 0.002 * first);
            least = fmin(least, energy_of_car(world, car));
        }
        assert_at_least(least, 0.9 * first);
        crmd_world_destroy(world);
    }
}

// A round wheel that is x short of an edge of height h has its hub at h + sqrt(r^2 - x^2).
TEST(a_wheel_rolls_up_a_kerb_along_the_arc_of_its_rim) {
    for (int meshed = 0; meshed < 2; meshed++) {
        crmd_world *world = earth();
        const double kerb = 0.15;
        if (meshed) {
            add_profile(world, (crmd_vec[]){xy(-9, 0), xy(3, 0), xy(3, kerb), xy(30, kerb)}, 4);
        } else {
            add_road(world, 1);
            add_static(world, box(20, kerb, 8), xy(13, kerb / 2), NULL);
        }
        const crmd_body car = add_car(world, 0, NULL);
        int on_edge = 0;
        for (int i = 0; i < 420; i++) {
            cruise(world, car, 1.2, 0, STEP, 60);
            const crmd_wheel_state wheel = wheel_of(world, car, FRONT_WHEEL);
            const double short_of = fmax(3 - wheel.pose.position.x, 0);
            const double over =
                short_of < WHEEL_RADIUS ? kerb + sqrt(WHEEL_RADIUS * WHEEL_RADIUS - short_of * short_of) : 0;
            assert_near(wheel.pose.position.y, fmax(WHEEL_RADIUS, over), 0.01);
            on_edge += wheel.normal.x < -0.1;
        }
        assert_at_least(on_edge, 5);
        assert_near(crmd_body_position(world, car).y, RIDE_HEIGHT + kerb, 0.01);
        crmd_world_destroy(world);
    }
}

// Over a crack of width w, the hub sinks by r - sqrt(r^2 - w^2 / 4).
TEST(a_wheel_bridges_a_crack_and_can_sleep_in_it) {
    crmd_world *world = earth();
    const double crack = 0.25, x = WHEELBASE / 2;
    add_static(world, box(10, 1, 8), xy(x - crack / 2 - 5, -0.5), NULL);
    add_static(world, box(10, 1, 8), xy(x + crack / 2 + 5, -0.5), NULL);
    const crmd_body car = add_vehicle(world, chassis_at(xy(-0.05, 0), 0), &(crmd_vehicle_def){.no_auto_hold = true});
    run(world, 8);
    assert_false(crmd_body_is_awake(world, car));
    const crmd_vec hub = wheel_of(world, car, FRONT_WHEEL).pose.position;
    assert_near(hub.y, sqrt(WHEEL_RADIUS * WHEEL_RADIUS - crack * crack / 4), 0.003);
    assert_near(hub.x, x, 0.01);
    DRIVE(world, car, .throttle = 0.6f);
    run(world, 2);
    assert_at_least(crmd_body_position(world, car).x, 3);
    crmd_world_destroy(world);
}

TEST(rolling_down_against_a_kerb_it_comes_to_rest_and_sleeps) {
    for (int i = 0; i < 2 * COUNT(frame_rates); i++) {
        crmd_world *world = world_from((crmd_world_def){.gravity = xy(1, -GRAVITY)});
        const double kerb = 0.15, face = WHEELBASE / 2 + 0.4;
        if (i % 2) {
            add_profile(world, (crmd_vec[]){xy(-9, 0), xy(face, 0), xy(face, kerb), xy(30, kerb)}, 4);
        } else {
            add_road(world, 1);
            add_static(world, box(20, kerb, 8), xy(face + 10, kerb / 2), NULL);
        }
        const crmd_body car = add_car(world, 0, &(crmd_vehicle_def){.no_auto_hold = true});
        run_at(world, 6, frame_rates[i / 2]);
        assert_false(crmd_body_is_awake(world, car));
        assert_vec_near(wheel_of(world, car, FRONT_WHEEL).pose.position,
                        xyz(face - sqrt(kerb * (2 * WHEEL_RADIUS - kerb)), WHEEL_RADIUS, -TRACK_WIDTH / 2), 0.015);
        crmd_world_destroy(world);
    }
}

TEST(it_mounts_a_kerb_at_a_slant_and_at_speed) {
    for (int rate = 0; rate < COUNT(frame_rates); rate++) {
        crmd_world *world = earth();
        add_road(world, 1);
        const double slant = IS_3D ? 1.2 : 0;
        crmd_body_def kerb = body_of(box(80, 0.12, 200), xyz(8 + 40 * cos(slant), 0.06, -40 * sin(slant)), NULL);
        kerb.type = CRM_STATIC;
        kerb.rotation = turned(spin_xyz(0, slant, 0));
        crmd_body_create(world, &kerb);
        const crmd_body car = add_car(world, 15, NULL);
        cruise(world, car, 15, 0, 3, frame_rates[rate]);
        assert_near(crmd_body_position(world, car).y, RIDE_HEIGHT + 0.12, 0.005);
        assert_at_least(axis_of(world, car, 0).x, 0.98);
        crmd_world_destroy(world);
    }
}

TEST(it_grips_by_the_material_under_each_wheel_and_wakes_when_terrain_is_dug_away) {
    crmd_world *world = earth();
    const crm_material wet = road_with(0.3);
    const crmd_tile tiles[] = {{.material = NULL}, {.material = &wet}};
    uint16_t cells[60 * 4];
    for (int i = 0; i < COUNT(cells); i++) cells[i] = i % 60 < 5 ? 1 : 2;
    crmd_tile_map_def map = {.cell_size = xyz(1, 1, 1), .cells = cells, .tiles = tiles, .tile_count = 2};
    memcpy(&map.size, (int[]){60, 1, 4}, sizeof map.size);
    const crmd_body ground = add_static(world, crmd_tile_map(&map), xyz(-10, -1, -2), NULL);
    const crmd_body car = add_car(world, 12, NULL);
    DRIVE(world, car, .brake = 1);
    run(world, 6);
    assert_relative(crmd_body_position(world, car).x, 12 * 12 / (2 * 0.3 * GRAVITY), 0.03);
    assert_false(crmd_body_is_awake(world, car));
    const crmd_wheel_state wheel = wheel_of(world, car, FRONT_WHEEL);
    assert_near(crmd_shape_part_material(world, wheel.shape, wheel.part).friction, wet.friction, 0);
    crmd_cell cell;
    memcpy(&cell, (int[]){wheel.part % 60, 0, wheel.part / 60}, sizeof cell);
    assert_ok(crmd_shape_set_tile(world, first_shape(world, ground), cell, 0));
    step(world);
    assert_true(crmd_body_is_awake(world, car));
    crmd_world_destroy(world);
}

TEST(a_wheel_that_sticks_out_is_stopped_by_a_wall) {
    for (int rate = 0; rate < COUNT(frame_rates); rate++) {
        crmd_world *world = earth();
        add_road(world, 1);
        add_wall(world, 8, 0.1, NULL);
        crmd_wheel_def wheels[CAR_WHEELS];
        for (int i = 0; i < CAR_WHEELS; i++)
            wheels[i] = (crmd_wheel_def){
                .position = xyz(i < AXLE_WHEELS ? 2.2 : -2.2, 0.5 - RIDE_HEIGHT, i % 2 ? 1.2 : -1.2), .radius = 0.5f};
        const crmd_body car = add_car(world, 6, &(crmd_vehicle_def){.wheels = wheels, .wheel_count = CAR_WHEELS});
        DRIVE(world, car, .throttle = 0.5f);
        for (int n = 0; n < 3 * frame_rates[rate]; n++) {
            run_at(world, 1 / frame_rates[rate], frame_rates[rate]);
            assert_at_most(wheel_of(world, car, FRONT_WHEEL).pose.position.x, 7.5 + RESTING_ERROR);
        }
        assert_vec_near(crmd_body_position(world, car), xy(7.5 - 2.2, RIDE_HEIGHT), 0.02);
        crmd_world_destroy(world);
    }
}

// It falls 30 m, flat. The bump stops take the blow, so it can rebound only by what the springs hold.
TEST(a_hard_landing_bottoms_out_and_settles) {
    for (int rate = 0; rate < COUNT(frame_rates); rate++) {
        crmd_world *world = earth();
        add_meshed_road(world, level_road, 1);
        crmd_body_def chassis = chassis_at(xy(0, 2), 0);
        chassis.velocity = xy(0, -24);
        const crmd_body car = add_vehicle(world, chassis, NULL);
        double lowest = INFINITY, rebound = 0;
        for (int n = 0; n < 3 * frame_rates[rate]; n++) {
            run_at(world, 1 / frame_rates[rate], frame_rates[rate]);
            const double height = crmd_body_position(world, car).y - RIDE_HEIGHT;
            if (lowest < 0) rebound = fmax(rebound, height);
            lowest = fmin(lowest, height);
            assert_at_least(axis_of(world, car, 1).y, 0.9999);
        }
        const double travel = wheel_def_of(world, car, 0).travel;
        assert_between(lowest, -travel - RESTING_ERROR, -0.7 * travel);
        assert_at_most(rebound, 0.3 * travel);
        assert_vec_near(crmd_body_position(world, car), xy(0, RIDE_HEIGHT), 0.02);
        assert_false(crmd_body_is_awake(world, car));
        crmd_world_destroy(world);
    }
}

TEST(overloaded_it_rests_on_its_bump_stops) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_body car = add_car(world, 0, NULL);
    launch(world, box(2, 1, 1.5), xy(0, RIDE_HEIGHT + CAR_HEIGHT / 2 + 0.5), NULL, xy(0, 0), 5 * CAR_MASS);
    run(world, 3);
    assert_false(crmd_body_is_awake(world, car));
    assert_near(crmd_body_position(world, car).y, RIDE_HEIGHT - wheel_def_of(world, car, 0).travel, RESTING_ERROR);
    double load = 0;
    for (int i = 0; i < CAR_WHEELS; i++) load += wheel_of(world, car, i).load;
    assert_relative(load, 6 * CAR_MASS * GRAVITY, 0.01);
    crmd_world_destroy(world);
}

static double bumps(double x, double z) { return 0.04 * sin(9 * x + 2 * z) * cos(7 * z) + 0.03 * sin(23 * x - 11 * z); }

// Against the general overlap query, with a tyre that is 5 mm smaller or larger.
TEST(on_a_rough_mesh_each_wheel_touches_without_sinking_in) {
    crmd_world *world = earth();
    const crmd_body ground = add_fine_ground(world, bumps, NULL, 0);
    const crmd_body car = add_vehicle(world, chassis_at(xy(-2.5, 0.08), 0), NULL);
    for (int n = 0; n < 200; n++) {
        cruise(world, car, 1.2, 0.3, STEP, 60);
        const crmd_wheel_state wheel = wheel_of(world, car, n % CAR_WHEELS);
        const crmd_rot upright =
            crmd_rot_mul(crmd_rot_import(wheel.pose.rotation), crmd_rot_exp(spin_xyz(PI / 2, 0, 0)));
        const double rounding = 0.3 * WHEEL_RADIUS, disc = 2 * (WHEEL_RADIUS - rounding), spare = 0.005;
        for (int grown = 0; grown < 2; grown++) {
            const double more = grown ? spare : -spare;
            const crmd_geometry tyre =
                IS_3D ? (crmd_geometry){CRM_CYLINDER, (float)(rounding + more), .size = xyz(disc, 1e-3, disc)}
                      : ball(WHEEL_RADIUS + more);
            const crmd_collider collider = {tyre, wheel.pose.position, .rotation = crmd_rot_export(upright)};
            const int parts = crmd_world_overlap(world, &collider, &(crmd_query_filter){.skip_body = car}, NULL, 0);
            if (!grown) assert_int_equal(parts, 0);
            if (grown && wheel.load > 0) assert_at_least(parts, 1);
        }
        if (wheel.on_ground) assert_same(wheel.body, ground);
    }
    assert_at_least(crmd_body_position(world, car).x, 0);
    crmd_world_destroy(world);
}

TEST(it_wakes_when_its_ground_goes_or_changes) {
    for (int change = 0; change < 10; change++) {
        crmd_world *world = earth();
        const crmd_body floor = add_floor(world, NULL), car = add_car(world, 0, NULL);
        const crmd_shape shape = first_shape(world, floor);
        run(world, 1);
        add_dynamic(world, ball(0.3), xy(20, 3), NULL);
        DRIVE(world, car, 0);
        run(world, 0.5);
        assert_false(crmd_body_is_awake(world, car));
        if (change == 0) assert_ok(crmd_body_destroy(world, floor));
        if (change == 1) assert_ok(crmd_body_teleport(world, floor, (crmd_pose){.position = xy(0, -5)}));
        if (change == 2) assert_ok(crmd_body_set_enabled(world, floor, false));
        if (change == 3) assert_ok(crmd_shape_set_filter(world, shape, (crm_filter){.ignore = 1}));
        if (change == 4) assert_ok(crmd_body_set_type(world, floor, CRM_DYNAMIC));
        if (change == 5) assert_ok(crmd_shape_set_material(world, shape, &crm_ice));
        if (change == 6) DRIVE(world, car, .brake = 1);
        if (change == 7) assert_ok(crmd_shape_set_surface_velocity(world, shape, xy(0.2, 0)));
        if (change == 8) assert_ok(crmd_body_set_ignoring(world, car, floor, true));
        if (change == 9) assert_ok(crmd_shape_set_geometry(world, shape, ball(0.01)));
        run(world, 0.4);
        assert_true(crmd_body_is_awake(world, car));
        // From a floor that falls with it, its springs push it off at no more than omega sag.
        const double leap = change == 4 ? sqrt(GRAVITY * WHEEL_RADIUS / 3) : 0,
                     fall = change < 5 || change > 7 ? 0.4 * GRAVITY : 0;
        assert_between(crmd_body_velocity(world, car).y, -fall - 0.02, leap - fall + 0.02);
        crmd_world_destroy(world);
    }
}

// The kerb is lower than the suspension's travel, so only the springs lift the chassis, and overshoot by under half.
TEST(at_any_speed_its_suspension_takes_a_low_kerb) {
    for (int i = 0; i < 6 * COUNT(frame_rates); i++) {
        crmd_world *world = earth();
        const double kerb = 0.15, face = 4 + 0.03 * i, hertz = frame_rates[i % 3];
        if (i % 2) {
            add_profile(world, (crmd_vec[]){xy(-9, 0), xy(face, 0), xy(face, kerb), xy(90, kerb)}, 4);
        } else {
            add_road(world, 1);
            add_static(world, box(90, kerb, 8), xy(face + 45, kerb / 2), NULL);
        }
        const int speed = 40 + 20 * (i / 6);
        const crmd_body car = add_car(world, speed, NULL);
        double rise = 0;
        for (int n = 0; n < 0.7 * hertz; n++) {
            run_at(world, 1 / hertz, hertz);
            rise = fmax(rise, crmd_body_position(world, car).y - RIDE_HEIGHT);
        }
        assert_between(rise, kerb, 1.5 * kerb);
        crmd_world_destroy(world);
    }
}

// At these speeds a hub is sometimes just past the end of a slab.
TEST(it_does_not_feel_seams_wherever_its_wheels_meet_them) {
    for (int speed = 41; speed < 80; speed += 12) {
        crmd_world *world = earth();
        for (int slab = -2; slab < 42; slab++) add_static(world, box(2, 1, 8), xy(2 * slab, -0.5), NULL);
        const crmd_vehicle_def def = coasting();
        const crmd_body car = add_car(world, speed, &def);
        for (int n = 0; n < 60; n++) {
            step(world);
            assert_near(crmd_body_velocity(world, car).y, 0, 0.001);
        }
        crmd_world_destroy(world);
    }
}

TEST(wheels_pass_through_sensors_and_what_their_filter_ignores_and_up_through_one_way_floors) {
    crmd_world *world = earth();
    add_road(world, 1);
    add_sensor(world, box(20, 0.4, 8), xy(0, 0));
    crmd_body_def ghost = {.type = CRM_STATIC, .shape = {box(20, 0.2, 8), .filter.layers = 2}};
    crmd_body_create(world, &ghost);
    crmd_body_def shelf = {
        .type = CRM_STATIC, .position = xy(0, 2.95), .shape = {box(20, 0.1, 8), .one_way = xy(0, 1)}};
    crmd_body_create(world, &shelf);
    crmd_body_def chassis = chassis_at(xy(0, 0), 0);
    chassis.shape.filter.ignore = 2;
    const crmd_body car = add_vehicle(world, chassis, NULL);
    run(world, 1);
    assert_near(crmd_body_position(world, car).y, RIDE_HEIGHT, 1e-3);
    assert_ok(crmd_body_set_velocity(world, car, xy(0, 9)));
    run(world, 0.8);
    assert_near(crmd_body_velocity(world, car).y, 9 - 0.8 * GRAVITY, 0.1);
    run(world, 3);
    assert_near(crmd_body_position(world, car).y, 3 + RIDE_HEIGHT, 0.005);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_eighty_metres_a_second_it_does_not_feel_seams),
        cmocka_unit_test(at_eighty_metres_a_second_it_tunnels_through_neither_a_ramp_nor_a_wall),
        cmocka_unit_test(coasting_over_hills_it_never_gains_energy),
        cmocka_unit_test(a_wheel_rolls_up_a_kerb_along_the_arc_of_its_rim),
        cmocka_unit_test(a_wheel_bridges_a_crack_and_can_sleep_in_it),
        cmocka_unit_test(rolling_down_against_a_kerb_it_comes_to_rest_and_sleeps),
        cmocka_unit_test(it_mounts_a_kerb_at_a_slant_and_at_speed),
        cmocka_unit_test(it_grips_by_the_material_under_each_wheel_and_wakes_when_terrain_is_dug_away),
        cmocka_unit_test(a_wheel_that_sticks_out_is_stopped_by_a_wall),
        cmocka_unit_test(a_hard_landing_bottoms_out_and_settles),
        cmocka_unit_test(overloaded_it_rests_on_its_bump_stops),
        cmocka_unit_test(on_a_rough_mesh_each_wheel_touches_without_sinking_in),
        cmocka_unit_test(it_wakes_when_its_ground_goes_or_changes),
        cmocka_unit_test(at_any_speed_its_suspension_takes_a_low_kerb),
        cmocka_unit_test(it_does_not_feel_seams_wherever_its_wheels_meet_them),
        cmocka_unit_test(wheels_pass_through_sensors_and_what_their_filter_ignores_and_up_through_one_way_floors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
