// Engines, gearboxes, differentials and the driver's aids; tracks, motorcycles and trailers.
#include "vehicles.h"

// The mass that the engine accelerates, with the spin of the wheels.
static double driven_mass(const crmd_world *world, crmd_body car) {
    return CAR_MASS + CAR_WHEELS * wheel_def_of(world, car, 0).inertia / (WHEEL_RADIUS * WHEEL_RADIUS);
}

TEST(the_thrust_is_the_torque_curve_through_the_gears) {
    for (int gear = -1; gear <= 2; gear++) {
        crmd_world *world = earth();
        add_road(world, 1);
        crmd_vehicle_def def = coasting();
        def.engine = (crm_engine){.torque = 100,
                                  .max_speed = 800,
                                  .curve = {1, 1, 1, 1, 0.8f, 0.6f, 0.4f, 0.2f, 0},
                                  .gears = {3, 2},
                                  .reverse_gear = 2.5f,
                                  .final_drive = 4,
                                  .manual = true};
        const double ratios[] = {-10, 0, 12, 8}, ratio = ratios[gear + 1];
        const crmd_body car = add_car(world, gear ? 480 / ratio * WHEEL_RADIUS : 0, &def);
        DRIVE(world, car, .throttle = 1, .gear = gear);
        run(world, 1);
        const double before = crmd_body_velocity(world, car).x, engine_speed = wheel_of(world, car, 0).spin * ratio;
        step(world);
        const double share = gear ? (800 - engine_speed) / 500 : 0;
        assert_near((crmd_body_velocity(world, car).x - before) / STEP,
                    100 * share * ratio / WHEEL_RADIUS / driven_mass(world, car), 0.02);
        const crm_vehicle_state now = crmd_vehicle_read(world, car);
        assert_int_equal(now.gear, gear);
        assert_near(now.engine_load, share, 0.01);
        assert_relative(now.engine_speed, gear ? engine_speed : 800.0, 0.01);
        crmd_world_destroy(world);
    }
}

TEST(an_automatic_goes_up_through_its_gears_to_its_top_speed) {
    double distances[COUNT(frame_rates)];
    for (int rate = 0; rate < COUNT(frame_rates); rate++) {
        crmd_world *world = earth();
        add_road(world, 1);
        const crmd_body car = add_car(world, 0, &(crmd_vehicle_def){.engine.top_speed = 20});
        DRIVE(world, car, .throttle = 1);
        int gear = 0, shifting = 0;
        for (int n = 0; n < 12 * frame_rates[rate]; n++) {
            run_at(world, 1 / frame_rates[rate], frame_rates[rate]);
            const crm_vehicle_state now = crmd_vehicle_read(world, car);
            assert_in_range(now.gear, gear, gear + 1);
            assert_between(now.engine_speed, 680 / 8.0, 681);
            gear = now.gear;
            shifting += now.shifting;
        }
        assert_int_equal(gear, 5);
        assert_relative(shifting / frame_rates[rate], 4 * 0.2, 0.1);
        assert_relative(forward_speed(world, car), 20.0, 0.005);
        const crmd_vec end = crmd_body_position(world, car);
        assert_vec_near(end, xy(end.x, RIDE_HEIGHT), 0.05);
        distances[rate] = end.x;
        assert_relative(distances[rate], distances[0], 0.005);
        crmd_world_destroy(world);
    }
}

TEST(throttle_against_its_motion_brakes_and_then_reverses) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_body car = add_car(world, 10, NULL);
    DRIVE(world, car, .throttle = -1);
    run(world, 0.8);
    assert_near(forward_speed(world, car), 10 - 0.8 * GRAVITY, 0.3);
    assert_at_least(crmd_vehicle_read(world, car).gear, 1);
    run(world, 6);
    const crm_engine engine = crmd_vehicle_definition(world, car).engine;
    assert_int_equal(crmd_vehicle_read(world, car).gear, -1);
    assert_relative(forward_speed(world, car), -engine.top_speed * engine.gears[4] / engine.reverse_gear, 0.005);
    crmd_world_destroy(world);
}

TEST(the_engine_brakes_it_unless_the_clutch_is_down) {
    for (int clutch = 0; clutch < 2; clutch++) {
        crmd_world *world = earth();
        add_road(world, 1);
        crmd_vehicle_def def = coasting();
        def.engine = (crm_engine){.torque = 200,
                                  .idle_speed = 100,
                                  .max_speed = 600,
                                  .drag = 0.25f,
                                  .gears = {2},
                                  .final_drive = 4,
                                  .manual = true};
        const crmd_body car = add_car(world, 20, &def);
        DRIVE(world, car, .clutch = (float)clutch, .gear = 1);
        run(world, 3);
        // The drag is in proportion to the speed over idling.
        const double gearing = 8 / WHEEL_RADIUS, idle = 100 / gearing;
        const double rate = clutch ? 0 : 200 * 0.25 / 500 * gearing * gearing / driven_mass(world, car);
        assert_relative(forward_speed(world, car), idle + (20 - idle) * exp(-3 * rate), 0.005);
        crmd_world_destroy(world);
    }
}

TEST(on_ice_it_pulls_away_at_mu_g_and_without_traction_control_spins_its_wheels) {
    for (int spins = 0; spins < 2; spins++) {
        crmd_world *world = earth();
        add_road(world, 0.2);
        const crmd_body car = add_car(world, 0, &(crmd_vehicle_def){.no_traction_control = spins});
        DRIVE(world, car, .throttle = 1);
        run(world, 3);
        assert_relative(forward_speed(world, car), 3 * 0.2 * GRAVITY, 0.03);
        const crmd_wheel_state wheel = wheel_of(world, car, FRONT_WHEEL);
        assert_between(wheel.slip, spins ? 0.8 : 0.08, spins ? INFINITY : 0.12);
        assert_between(wheel.skid, spins ? 8 : 0.8, spins ? INFINITY : 1.2);
        crmd_world_destroy(world);
    }
}

// The front wheels are on wet ice, and the rear on tarmac.
TEST(an_open_differential_wastes_the_torque_that_a_limited_one_passes_on) {
    double speeds[2];
    for (int open = 0; open < 2; open++) {
        crmd_world *world = earth();
        add_static(world, box(20, 1, 8), xy(-10 + WHEELBASE / 2 - 0.4, -0.5), NULL);
        add_static(world, box(20, 1, 8), xy(10 + WHEELBASE / 2 - 0.4, -0.5), &slick);
        crmd_vehicle_def def = coasting();
        def.engine = (crm_engine){.torque = 100,
                                  .curve = {1, 1, 1, 1, 1, 1, 1, 1, 1},
                                  .gears = {2},
                                  .final_drive = 4,
                                  .limited_slip = open ? -1 : 0};
        def.no_traction_control = true;
        const crmd_body car = add_car(world, 0, &def);
        DRIVE(world, car, .throttle = 1);
        run(world, 1.2);
        speeds[open] = forward_speed(world, car);
        if (!open) assert_at_most(wheel_of(world, car, FRONT_WHEEL).spin, 2.3 * wheel_of(world, car, REAR_WHEEL).spin);
        if (!open) assert_relative(speeds[0], 1.2 * 800 / WHEEL_RADIUS / driven_mass(world, car), 0.03);
        crmd_world_destroy(world);
    }
    assert_at_most(speeds[1], 0.5 * speeds[0]);
}

TEST(a_game_can_drive_brake_and_steer_each_wheel_itself) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_vehicle_def def = coasting();
    const crmd_body car = add_car(world, 0, &def);
    run(world, 1);
    for (int i = 0; i < AXLE_WHEELS; i++)
        assert_ok(crmd_vehicle_set_wheel_controls(world, car, REAR_WHEEL + i, &(crm_wheel_controls){.torque = 300}));
    run(world, 2);
    const double acceleration = AXLE_WHEELS * 300 / WHEEL_RADIUS / driven_mass(world, car);
    assert_relative(forward_speed(world, car), 2 * acceleration, 0.01);
    for (int i = 0; i < AXLE_WHEELS; i++)
        assert_ok(
            crmd_vehicle_set_wheel_controls(world, car, REAR_WHEEL + i, &(crm_wheel_controls){.brake_torque = 300}));
    run(world, 1);
    assert_relative(forward_speed(world, car), acceleration, 0.02);
    for (int i = 0; i < CAR_WHEELS; i++)
        assert_ok(crmd_vehicle_set_wheel_controls(world, car, i,
                                                  &(crm_wheel_controls){.steer_angle = i < AXLE_WHEELS ? 0.1f : 0}));
    run(world, 1);
    assert_near(yaw_rate_of(world, car) / forward_speed(world, car), IS_3D ? tan(0.1) / WHEELBASE : 0, 1e-3);
    crmd_world_destroy(world);
}

static double side_slip_of(const crmd_world *world, crmd_body car) {
    const crmd_vec velocity = crmd_body_velocity(world, car);
    return atan2(crmd_dot(velocity, axis_of(world, car, 2)), fabs(crmd_dot(velocity, axis_of(world, car, 0))));
}

// Keys are either down or up. Neither a low car nor a tall van may spin or roll over.
TEST(a_default_car_survives_a_keyboard) {
    for (int i = 0; i < 6; i++) {
        crmd_world *world = earth();
        add_road(world, i < 4 ? 1 : 0.4);
        const double height = i % 2 ? 2 : CAR_HEIGHT;
        const crmd_body car = launch(world, box(CAR_LENGTH, height, CAR_WIDTH), xy(0, height / 2 + 0.4), NULL,
                                     xy(i < 2 ? 15 : 40, 0), CAR_MASS);
        assert_ok(crmd_vehicle_create(world, car, NULL));
        for (int key = 0; key < 12; key++) {
            DRIVE(world, car, .throttle = key % 3 != 2, .brake = key % 6 == 5, .steering = key % 2 ? 1 : -1);
            for (int n = 0; n < 12 + 3 * key; n++) {
                run_at(world, 1.0 / 30, 30);
                assert_at_least(axis_of(world, car, 1).y, 0.97);
                if (speed_of(world, car) > 12) assert_near(side_slip_of(world, car), 0, 0.25);
            }
        }
        crmd_world_destroy(world);
    }
}

TEST(the_handbrake_locks_the_rear_and_swings_it_round) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_body car = add_car(world, 20, NULL);
    DRIVE(world, car, .steering = 1, .handbrake = 1);
    run(world, 0.9);
    assert_near(wheel_of(world, car, REAR_WHEEL).spin, 0, 0.01);
    assert_at_least(wheel_of(world, car, FRONT_WHEEL).spin * WHEEL_RADIUS, 8);
    if (IS_3D) assert_at_most(wheel_of(world, car, REAR_WHEEL).slip_angle, -0.5);
    crmd_world_destroy(world);
}

static crmd_body add_tank(crmd_world *world) {
    const crmd_body tank = launch(world, box(6, 1.2, 3.2), xy(0, 0.6 + 0.9 * 0.39), NULL, xy(0, 0), 30000);
    assert_ok(crmd_vehicle_create(world, tank, &(crmd_vehicle_def){.type = CRM_TRACKED, .turn_rate = 0.8f}));
    return tank;
}

TEST(tracks_turn_as_one_and_run_straight) {
    crmd_world *world = earth();
    add_road(world, 1);
    add_static(world, box(1, 0.5, 2), xyz(12, 0, 1.5), NULL);
    const crmd_body tank = add_tank(world);
    DRIVE(world, tank, .throttle = 1);
    for (int n = 0; n < 840; n++) {
        step(world);
        assert_near(wheel_of(world, tank, 4 * AXLE_WHEELS).spin, wheel_of(world, tank, 0).spin, 1e-4);
    }
    assert_relative(forward_speed(world, tank), crmd_vehicle_definition(world, tank).engine.top_speed, 0.01);
    assert_at_least(axis_of(world, tank, 0).x, 0.99);
    DRIVE(world, tank, .brake = 1);
    run(world, 5);
    assert_false(crmd_body_is_awake(world, tank));
    crmd_world_destroy(world);
}

// Each wheel at x from the middle slides sideways at rate x, and along at the tracks' speed less rate z.
TEST(tracks_pivot_on_the_spot) {
    for (int rate = 0; rate < COUNT(frame_rates) && IS_3D; rate++) {
        crmd_world *world = earth();
        add_road(world, 1);
        const crmd_body tank = add_tank(world);
        run_at(world, 1, frame_rates[rate]);
        const crmd_vec start = crmd_body_position(world, tank);
        DRIVE(world, tank, .steering = 1);
        run_at(world, 3, frame_rates[rate]);
        assert_relative(0.39 * (wheel_of(world, tank, 0).spin - wheel_of(world, tank, 1).spin), 0.8 * 0.94 * 3.2, 0.01);
        assert_between(yaw_rate_of(world, tank), 0.5, 0.8);
        assert_vec_near(crmd_body_position(world, tank), start, 0.1);
        crmd_world_destroy(world);
    }
}

static crmd_body add_motorcycle(crmd_world *world, double lean) {
    crmd_body_def def = body_of(box(2.1, 0.7, 0.4), xy(0, 0.35 + 0.9 * 0.315), NULL);
    def.mass = 250;
    def.rotation = turned(spin_xyz(lean, 0, 0));
    return add_vehicle(world, def, &(crmd_vehicle_def){.type = CRM_MOTORCYCLE});
}

static double lean_of(const crmd_world *world, crmd_body bike) { return -asin(axis_of(world, bike, 2).y); }

TEST(a_motorcycle_stands_up_and_sleeps) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_body bike = add_motorcycle(world, 0.4);
    run(world, 3);
    assert_near(lean_of(world, bike), 0, 0.01);
    assert_false(crmd_body_is_awake(world, bike));
    crmd_world_destroy(world);
}

TEST(a_motorcycle_leans_into_a_bend_by_atan_a_over_g) {
    for (int rate = 0; rate < COUNT(frame_rates) && IS_3D; rate++) {
        crmd_world *world = earth();
        add_road(world, 1);
        const crmd_body bike = add_motorcycle(world, 0);
        cruise(world, bike, 15, 0, 4, frame_rates[rate]);
        for (int side = -1; side <= 1; side += 2) {
            cruise(world, bike, 15, 0.7 * side, 4, frame_rates[rate]);
            const double acceleration = forward_speed(world, bike) * yaw_rate_of(world, bike);
            assert_at_least(side * acceleration, 4);
            assert_relative(lean_of(world, bike), atan(acceleration / GRAVITY), 0.03);
        }
        crmd_world_destroy(world);
    }
}

TEST(a_motorcycle_survives_a_keyboard) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_body bike = add_motorcycle(world, 0);
    for (int key = 0; key < 24; key++) {
        DRIVE(world, bike, .throttle = key % 8 != 7, .brake = key % 8 == 7, .steering = key % 3 - 1);
        for (int n = 0; n < 20 + 2 * key; n++) {
            step(world);
            assert_at_least(axis_of(world, bike, 1).y, cos(0.95));
            if (speed_of(world, bike) > 12) assert_near(side_slip_of(world, bike), 0, 0.25);
        }
    }
    crmd_world_destroy(world);
}

TEST(a_trailer_follows_on_its_hitch_and_sleeps_with_the_car) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_body car = add_car(world, 0, NULL);
    const crmd_body trailer = launch(world, box(2.5, 0.5, 1.6), xy(-4.3, RIDE_HEIGHT), NULL, xy(0, 0), 500);
    const crmd_wheel_def wheels[2] = {{.position = xyz(-0.2, 0.3 - RIDE_HEIGHT, -0.8)},
                                      {.position = xyz(-0.2, 0.3 - RIDE_HEIGHT, 0.8)}};
    assert_ok(crmd_vehicle_create(world, trailer,
                                  &(crmd_vehicle_def){CRM_TRAILER, wheels, AXLE_WHEELS, .every_wheel.radius = 0.3f}));
    crmd_joint_create(
        world, &(crmd_joint_def){.type = CRM_BALL_JOINT, .body_a = car, .body_b = trailer, .anchor = xy(-2.3, 0.5)});
    cruise(world, car, 3, 0.3, 12, 60);
    assert_relative(yaw_rate_of(world, trailer), yaw_rate_of(world, car), 0.02);
    assert_relative(forward_speed(world, trailer), forward_speed(world, car), 0.03);
    assert_near(wheel_of(world, trailer, 0).slip_angle, 0, 0.02);
    DRIVE(world, car, .brake = 1);
    run(world, 3);
    assert_false(crmd_body_is_awake(world, car) || crmd_body_is_awake(world, trailer));
    crmd_world_destroy(world);
}

// Two axles steer, about a centre that is level with the middle of the other two.
TEST(a_lorry_on_four_axles_shares_its_load_and_steers_about_one_centre) {
    crmd_world *world = earth();
    add_road(world, 1);
    const double along[] = {4, 2.2, -2.4, -3.8};
    crmd_wheel_def wheels[4 * AXLE_WHEELS];
    for (int i = 0; i < COUNT(wheels); i++)
        wheels[i] = (crmd_wheel_def){.position = xyz(along[i / AXLE_WHEELS], -1, i % 2 ? 1.1 : -1.1),
                                     .steers = i < 2 * AXLE_WHEELS,
                                     .drive = i >= 2 * AXLE_WHEELS};
    const crmd_body lorry = launch(world, box(10, 2, 2.5), xy(0, 1.55), NULL, xy(0, 0), 40000);
    assert_ok(crmd_vehicle_create(
        world, lorry,
        &(crmd_vehicle_def){.wheels = wheels, .wheel_count = COUNT(wheels), .every_wheel.radius = 0.55f}));
    run(world, 1);
    for (int i = 0; i < COUNT(wheels); i++)
        assert_relative(wheel_of(world, lorry, i).load, 40000 * GRAVITY / COUNT(wheels), 0.005);
    cruise(world, lorry, 2, 0.5, 4, 60);
    const double radius = 7.1 / (0.5 * tan(0.6));
    for (int i = 0; i < 4 && IS_3D; i++)
        assert_relative(tan(wheel_of(world, lorry, i).steer_angle),
                        (along[i / 2] + 3.1) / (radius + (i % 2 ? -1.1 : 1.1)), 1e-3);
    if (IS_3D) assert_relative(forward_speed(world, lorry) / yaw_rate_of(world, lorry), radius, 0.08);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_thrust_is_the_torque_curve_through_the_gears),
        cmocka_unit_test(an_automatic_goes_up_through_its_gears_to_its_top_speed),
        cmocka_unit_test(throttle_against_its_motion_brakes_and_then_reverses),
        cmocka_unit_test(the_engine_brakes_it_unless_the_clutch_is_down),
        cmocka_unit_test(on_ice_it_pulls_away_at_mu_g_and_without_traction_control_spins_its_wheels),
        cmocka_unit_test(an_open_differential_wastes_the_torque_that_a_limited_one_passes_on),
        cmocka_unit_test(a_game_can_drive_brake_and_steer_each_wheel_itself),
        cmocka_unit_test(a_default_car_survives_a_keyboard),
        cmocka_unit_test(the_handbrake_locks_the_rear_and_swings_it_round),
        cmocka_unit_test(tracks_turn_as_one_and_run_straight),
        cmocka_unit_test(tracks_pivot_on_the_spot),
        cmocka_unit_test(a_motorcycle_stands_up_and_sleeps),
        cmocka_unit_test(a_motorcycle_leans_into_a_bend_by_atan_a_over_g),
        cmocka_unit_test(a_motorcycle_survives_a_keyboard),
        cmocka_unit_test(a_trailer_follows_on_its_hitch_and_sleeps_with_the_car),
        cmocka_unit_test(a_lorry_on_four_axles_shares_its_load_and_steers_about_one_centre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
