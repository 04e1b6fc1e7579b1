// Vehicles on level ground and slopes, against the closed forms of vehicle dynamics, at 30, 60 and 144 Hz.
#include "vehicles.h"

// The share by which a result may differ from its closed form.
#define TOLERANCE 0.03

TEST(a_default_car_stands_where_it_was_modelled_and_sleeps) {
    crmd_world *world = earth();
    const crmd_body road = add_road(world, 1), car = add_car(world, 0, NULL);
    run(world, 1);
    assert_false(crmd_body_is_awake(world, car));
    assert_vec_near(crmd_body_position(world, car), xy(0, RIDE_HEIGHT), 1e-3);
    assert_int_equal(crmd_vehicle_read(world, car).wheels_on_ground, CAR_WHEELS);
    crmd_vec total = xy(0, 0);
    for (int i = 0; i < CAR_WHEELS; i++) {
        const crmd_wheel_state wheel = wheel_of(world, car, i);
        const double x = i < AXLE_WHEELS ? WHEELBASE / 2 : -WHEELBASE / 2, z = TRACK_WIDTH * (i % 2 - 0.5);
        assert_vec_near(wheel.pose.position, xyz(x, WHEEL_RADIUS, z), 1e-3);
        assert_vec_near(wheel.point, xyz(x, 0, z), 1e-3);
        assert_vec_near(wheel.normal, xy(0, 1), 1e-6);
        assert_relative(wheel.load, CAR_MASS * GRAVITY / CAR_WHEELS, 0.002);
        total = crmd_add(total, wheel.force);
        assert_near(wheel.compression, 0, 1e-3);
        assert_same(wheel.body, road);
        assert_same(wheel.shape, first_shape(world, road));
    }
    const double sag = WHEEL_RADIUS / 3;
    assert_relative(crmd_vehicle_read(world, car).stored_energy, CAR_MASS * GRAVITY * sag / 2, 0.002);
    assert_vec_near(total, xy(0, CAR_MASS * GRAVITY), 10);
    crmd_world_destroy(world);
}

// Two axles carry a mass by the lever rule, and their springs are fitted so that it stands level.
TEST(the_loads_at_rest_follow_the_centre_of_mass) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_body_def chassis = chassis_at(xy(0, 0), 0);
    const crmd_body car = crmd_body_create(world, &chassis);
    crmd_mass mass = crmd_body_mass(world, car);
    mass.center = xy(0.2 * WHEELBASE, 0);
    assert_ok(crmd_body_set_mass(world, car, &mass));
    assert_ok(crmd_vehicle_create(world, car, NULL));
    run(world, 1);
    assert_relative(AXLE_WHEELS * wheel_of(world, car, FRONT_WHEEL).load, 0.7 * CAR_MASS * GRAVITY, 0.002);
    assert_relative(AXLE_WHEELS * wheel_of(world, car, REAR_WHEEL).load, 0.3 * CAR_MASS * GRAVITY, 0.002);
    assert_near(axis_of(world, car, 0).y, 0, 1e-4);
    crmd_world_destroy(world);
}

static double braking_distance(double speed, double friction, bool no_abs, double hertz) {
    crmd_world *world = earth();
    add_road(world, friction);
    const crmd_body car = add_car(world, speed, &(crmd_vehicle_def){.no_abs = no_abs});
    DRIVE(world, car, .brake = 1);
    run_at(world, 0.5, hertz);
    assert_between(wheel_of(world, car, FRONT_WHEEL).slip, no_abs ? -1.001 : -0.12, no_abs ? -0.999 : -0.08);
    run_at(world, speed / (friction * GRAVITY) + 2, hertz);
    assert_false(crmd_body_is_awake(world, car));
    const crmd_vec end = crmd_body_position(world, car);
    assert_vec_near(end, xy(end.x, RIDE_HEIGHT), 0.05);
    crmd_world_destroy(world);
    return end.x;
}

TEST(it_brakes_in_v_squared_over_two_mu_g) {
    const double frictions[] = {1, 0.4};
    for (int rate = 0; rate < COUNT(frame_rates); rate++)
        for (int i = 0; i < 4; i++)
            assert_relative(braking_distance(25, frictions[i / 2], i % 2, frame_rates[rate]),
                            25 * 25 / (2 * frictions[i / 2] * GRAVITY), TOLERANCE);
}

TEST(locked_wheels_have_kinetic_friction_and_abs_finds_the_static) {
    for (int no_abs = 0; no_abs < 2; no_abs++) {
        crmd_world *world = earth();
        const crm_material tarmac = {.friction = 0.5f, .static_friction = 0.8f};
        add_static(world, crmd_plane(xy(0, 1)), xy(0, 0), &tarmac);
        const crmd_vehicle_def def = {.every_wheel = {.friction = 0.5f, .static_friction = 0.8f}, .no_abs = no_abs};
        const crmd_body car = add_car(world, 25, &def);
        DRIVE(world, car, .brake = 1);
        run(world, 7);
        assert_relative(crmd_body_position(world, car).x, 25 * 25 / (2 * (no_abs ? 0.5 : 0.8) * GRAVITY), TOLERANCE);
        crmd_world_destroy(world);
    }
}

TEST(the_pair_table_sets_the_friction_of_a_tyre) {
    crmd_world *world = earth();
    const crm_material mud = {.friction = 0.6f, .id = CRM_FIRST_OWN_MATERIAL},
                       slick_tyre = {.id = CRM_FIRST_OWN_MATERIAL + 1};
    assert_ok(crmd_world_set_pairing(world, &mud, &slick_tyre, &(crm_pairing){.friction = 0.3f}));
    add_static(world, crmd_plane(xy(0, 1)), xy(0, 0), &mud);
    const crmd_body car = add_car(world, 15, &(crmd_vehicle_def){.every_wheel.material_id = slick_tyre.id});
    DRIVE(world, car, .brake = 1);
    run(world, 6);
    assert_relative(crmd_body_position(world, car).x, 15 * 15 / (2 * 0.3 * GRAVITY), TOLERANCE);
    crmd_world_destroy(world);
}

// The wheels' spin adds I / r^2 each to the mass that is slowed.
TEST(it_coasts_to_rest_by_its_rolling_resistance) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_body car =
        add_car(world, 3, &(crmd_vehicle_def){.engine.manual = true, .every_wheel.rolling_resistance = 0.05f});
    const double mass = CAR_MASS + CAR_WHEELS * wheel_def_of(world, car, 0).inertia / (WHEEL_RADIUS * WHEEL_RADIUS);
    run(world, 8);
    assert_relative(crmd_body_position(world, car).x, mass * 3 * 3 / (2 * 0.05 * CAR_MASS * GRAVITY), 0.01);
    assert_false(crmd_body_is_awake(world, car));
    crmd_world_destroy(world);
}

TEST(braking_moves_m_a_h_over_the_wheelbase_to_the_front) {
    for (int rate = 0; rate < COUNT(frame_rates); rate++) {
        crmd_world *world = earth();
        add_road(world, 0.6);
        const crmd_body car = add_car(world, 30, &(crmd_vehicle_def){.no_abs = true, .every_wheel.frequency = 2.5f});
        DRIVE(world, car, .brake = 1);
        run_at(world, 3, frame_rates[rate]);
        const double moved =
            AXLE_WHEELS * (wheel_of(world, car, FRONT_WHEEL).load - wheel_of(world, car, REAR_WHEEL).load) / 2;
        assert_relative(moved, CAR_MASS * 0.6 * GRAVITY * RIDE_HEIGHT / WHEELBASE, TOLERANCE);
        crmd_world_destroy(world);
    }
}

// The times at which a car that has been knocked rises through its height of rest, and how far it then goes.
static void measure_bounce(const crmd_wheel_def *wheel, double hertz, double *period, double *decay) {
    crmd_world *world = sleepless_earth();
    add_road(world, 1);
    const crmd_body car = add_car(world, 0, &(crmd_vehicle_def){.every_wheel = *wheel});
    assert_ok(crmd_body_set_velocity(world, car, xy(0, -0.3)));
    double times[3] = {0}, peaks[3] = {0}, before = 0;
    for (int i = 0, crossings = 0; crossings < 3; i++) {
        assert_at_most(i, 5 * hertz);
        run_at(world, 1 / hertz, hertz);
        const double height = crmd_body_position(world, car).y - RIDE_HEIGHT;
        if (before < 0 && height >= 0) times[crossings++] = (i + before / (before - height)) / hertz;
        if (crossings) peaks[crossings - 1] = fmax(peaks[crossings - 1], height);
        before = height;
    }
    *period = (times[2] - times[0]) / 2;
    *decay = peaks[1] / peaks[0];
    crmd_world_destroy(world);
}

TEST(it_bounces_at_its_ride_frequency) {
    for (int rate = 0; rate < COUNT(frame_rates); rate++) {
        double period, decay;
        measure_bounce(&(crmd_wheel_def){.frequency = 1.2f, .damping_ratio = -1}, frame_rates[rate], &period, &decay);
        assert_relative(period, 1 / 1.2, TOLERANCE);
        assert_between(decay, 0.85, 1);
        measure_bounce(&(crmd_wheel_def){.frequency = 2, .damping_ratio = 0.2f}, frame_rates[rate], &period, &decay);
        assert_relative(period, 1 / (2 * sqrt(1 - 0.2 * 0.2)), TOLERANCE);
        assert_relative(log(decay), -2 * PI * 0.2 / sqrt(1 - 0.2 * 0.2), 0.05);
    }
}

// At a crawl nothing slips, so the middle of the rear axle circles at wheelbase / tan(lock).
TEST(its_turning_circle_is_that_of_its_steering_geometry) {
    for (int rate = 0; rate < COUNT(frame_rates) && IS_3D; rate++) {
        crmd_world *world = earth();
        add_road(world, 1);
        const crmd_body car = add_car(world, 1, &(crmd_vehicle_def){.max_steer_angle = 0.55f});
        cruise(world, car, 1, 1, 3, frame_rates[rate]);
        const double radius = WHEELBASE / tan(0.55);
        assert_relative(forward_speed(world, car) / yaw_rate_of(world, car), radius, 0.01);
        assert_relative(wheel_of(world, car, 0).steer_angle, atan(WHEELBASE / (radius + TRACK_WIDTH / 2)), 1e-4);
        assert_relative(wheel_of(world, car, 1).steer_angle, atan(WHEELBASE / (radius - TRACK_WIDTH / 2)), 1e-4);
        assert_relative(wheel_of(world, car, 2).spin / wheel_of(world, car, 3).spin,
                        (radius + TRACK_WIDTH / 2) / (radius - TRACK_WIDTH / 2), 0.01);
        crmd_world_destroy(world);
    }
}

// Drives round a circle ever faster, steering to stay on it, and returns the speed at which it no longer can.
static double top_cornering_speed(double radius, double friction, double hertz) {
    crmd_world *world = earth();
    add_road(world, friction);
    const double limit = sqrt(friction * GRAVITY * radius);
    const crmd_vehicle_def def = {
        .no_steering_assist = true, .engine.gears = {1}, .engine.top_speed = (float)(2 * limit)};
    const crmd_body car = add_car(world, 0.85 * limit, &def);
    double steering = WHEELBASE / radius / tan(0.6), best = 0;
    for (int i = 0; i < 16 * hertz; i++) {
        const crmd_vec before = crmd_body_velocity(world, car);
        cruise(world, car, limit * (0.88 + 0.01 * i / hertz), steering, 1 / hertz, hertz);
        const crmd_vec after = crmd_body_velocity(world, car);
        const double speed = crmd_length(after);
        const double curvature = crmd_spin_length(crmd_cross(before, after)) * hertz / (speed * speed * speed);
        steering = fmin(steering + 40 * (1 / radius - curvature) / hertz, 1);
        if (i > 3 * hertz && curvature > 0.98 / radius) best = fmax(best, speed * sqrt(curvature * radius));
    }
    crmd_world_destroy(world);
    return best;
}

TEST(its_top_speed_in_a_bend_is_the_root_of_mu_g_r) {
    for (int rate = 0; rate < COUNT(frame_rates) && IS_3D; rate++) {
        assert_relative(top_cornering_speed(50, 0.9, frame_rates[rate]), sqrt(0.9 * GRAVITY * 50), TOLERANCE);
        assert_relative(top_cornering_speed(30, 0.4, frame_rates[rate]), sqrt(0.4 * GRAVITY * 30), TOLERANCE);
    }
}

// Returns the roll of a car in a steady bend, for each N m, having checked the load that it moves outwards.
static double roll_in_a_bend(double anti_roll, double hertz) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_vehicle_def def = {.every_wheel = {.frequency = 2.5f, .anti_roll = (float)anti_roll},
                                  .no_steering_assist = true};
    const crmd_body car = add_car(world, 15, &def);
    cruise(world, car, 15, 0.08, 4, hertz);
    const double acceleration = speed_of(world, car) * yaw_rate_of(world, car);
    double moved = 0;
    for (int i = 0; i < CAR_WHEELS; i++) moved += wheel_of(world, car, i).load * (i % 2 ? -0.5 : 0.5);
    assert_at_least(acceleration, 3);
    const double roll = asin(axis_of(world, car, 2).y); // which takes the weight outwards too
    const double gyroscopic = CAR_WHEELS * wheel_def_of(world, car, 0).inertia * acceleration / WHEEL_RADIUS;
    const double moment = CAR_MASS * (acceleration + GRAVITY * roll) * RIDE_HEIGHT + gyroscopic;
    assert_relative(moved, moment / TRACK_WIDTH, 0.01);
    crmd_world_destroy(world);
    return roll / moment;
}

// The roll stiffness is M omega^2 (track / 2)^2, and 1 + 2 ratio times that with bars.
TEST(a_bend_moves_m_a_h_over_the_track_outwards_and_bars_resist_the_roll) {
    const double omega = 2 * PI * 2.5, roll = 1 / (CAR_MASS * omega * omega * TRACK_WIDTH * TRACK_WIDTH / 4);
    for (int rate = 0; rate < COUNT(frame_rates) && IS_3D; rate++) {
        assert_relative(roll_in_a_bend(-1, frame_rates[rate]), roll, TOLERANCE);
        assert_relative(roll_in_a_bend(1, frame_rates[rate]), roll / 3, TOLERANCE);
    }
}

// A car that stands on a slope which rises along x, and is turned on it by `heading`.
static crmd_body park_on_slope(crmd_world *world, double slope, double heading, double friction,
                               const crmd_vehicle_def *def) {
    const crm_material material = road_with(friction);
    const crmd_vec normal = xy(-sin(slope), cos(slope));
    add_static(world, crmd_plane(normal), xy(0, 0), &material);
    crmd_body_def chassis = chassis_at(xy(0, 0), 0);
    chassis.position = crmd_scale(normal, (float)RIDE_HEIGHT);
    chassis.rotation =
        crmd_rot_export(crmd_rot_mul(crmd_rot_exp(spin_z(slope)), crmd_rot_exp(spin_xyz(0, heading, 0))));
    return add_vehicle(world, chassis, def);
}

TEST(parked_on_twenty_degrees_it_holds_and_sleeps) {
    for (int i = 0; i < 4 * COUNT(frame_rates); i++) {
        crmd_world *world = earth();
        const bool by_handbrake = i % 2;
        const double slope = (i % 4 < 2 ? 20 : -20) * PI / 180, heading = i % 4 * 0.5;
        const crmd_body car =
            park_on_slope(world, slope, heading, 1, &(crmd_vehicle_def){.no_auto_hold = by_handbrake});
        DRIVE(world, car, .handbrake = by_handbrake);
        const crmd_vec start = wheel_of(world, car, REAR_WHEEL).pose.position;
        run_at(world, 2.5, frame_rates[i / 4]);
        assert_false(crmd_body_is_awake(world, car));
        assert_vec_near(wheel_of(world, car, REAR_WHEEL).pose.position, start, 0.03);
        crmd_world_destroy(world);
    }
}

TEST(kept_awake_on_a_slope_it_does_not_creep) {
    for (int i = 0; i < 3; i++) {
        crmd_world *world = sleepless_earth();
        const crmd_body car = park_on_slope(world, 20 * PI / 180, i * PI / 4, 1, NULL);
        run_at(world, 4, frame_rates[i]);
        const crmd_vec settled = crmd_body_position(world, car);
        run_at(world, 10, frame_rates[i]);
        assert_vec_near(crmd_body_position(world, car), settled, 1e-4);
        crmd_world_destroy(world);
    }
}

TEST(past_the_angle_of_friction_it_slides_and_in_neutral_it_rolls) {
    const double slope = 20 * PI / 180;
    for (int rolls = 0; rolls < 2; rolls++) {
        crmd_world *world = earth();
        const crmd_vehicle_def def = {.engine.manual = true, .every_wheel.rolling_resistance = -1, .no_abs = true};
        const crmd_body car = park_on_slope(world, slope, 0, 0.25, &def);
        DRIVE(world, car, .brake = !rolls);
        run(world, 3);
        const double spinning =
            CAR_WHEELS * wheel_def_of(world, car, 0).inertia / (CAR_MASS * WHEEL_RADIUS * WHEEL_RADIUS);
        const double acceleration = GRAVITY * (rolls ? sin(slope) / (1 + spinning) : sin(slope) - 0.25 * cos(slope));
        assert_relative(-forward_speed(world, car), 3 * acceleration, 0.01);
        crmd_world_destroy(world);
    }
}

// From a toy of 1 kg to a lorry of 40 t, in metres or in pixels, and with gravity along any axis.
TEST(any_size_in_any_units_drives_brakes_and_sleeps) {
    const struct {
        double scale, mass, unit;
        crmd_vec up;
    } cases[] = {{0.06, 1, 1, xy(0, 1)},
                 {2.5, 40000, 1, xy(0, 1)},
                 {1, 1200, 50, xy(0, -1)},
                 {0.06, 1, 1000, xy(0, 1)},
                 {1, 1200, 0.01, IS_3D ? xyz(0, 0, 1) : xy(0, 1)}};
    for (int i = 0; i < COUNT(cases); i++) {
        const double size = cases[i].scale * cases[i].unit, gravity = GRAVITY * cases[i].unit;
        const crmd_vec up = cases[i].up;
        crmd_world *world = world_from(
            (crmd_world_def){.gravity = crmd_scale(up, (float)-gravity), .units_per_meter = (float)cases[i].unit});
        add_static(world, crmd_plane(up), xy(0, 0), NULL);
        const crmd_geometry shape = up.y != 0 ? box(CAR_LENGTH * size, CAR_HEIGHT * size, CAR_WIDTH * size)
                                              : box(CAR_LENGTH * size, CAR_WIDTH * size, CAR_HEIGHT * size);
        const crmd_body car =
            launch(world, shape, crmd_scale(up, (float)(1.5 * RIDE_HEIGHT * size)), NULL, xy(0, 0), cases[i].mass);
        assert_ok(crmd_vehicle_create(world, car, NULL));
        DRIVE(world, car, .throttle = 1);
        const double time = sqrt(cases[i].scale);
        run(world, 6 * time);
        const double speed = speed_of(world, car), start = crmd_body_position(world, car).x;
        assert_between(speed / (gravity * 6 * time), 0.25, 0.6);
        DRIVE(world, car, .brake = 1);
        run(world, 4 * time + 1.5);
        const crmd_vec end = crmd_body_position(world, car);
        assert_relative(end.x - start, speed * speed / (2 * gravity), TOLERANCE);
        assert_vec_near(end, crmd_add_scaled(xy(end.x, 0), up, (float)(RIDE_HEIGHT * size)), 0.05 * size);
        assert_false(crmd_body_is_awake(world, car));
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_default_car_stands_where_it_was_modelled_and_sleeps),
        cmocka_unit_test(the_loads_at_rest_follow_the_centre_of_mass),
        cmocka_unit_test(it_brakes_in_v_squared_over_two_mu_g),
        cmocka_unit_test(locked_wheels_have_kinetic_friction_and_abs_finds_the_static),
        cmocka_unit_test(the_pair_table_sets_the_friction_of_a_tyre),
        cmocka_unit_test(it_coasts_to_rest_by_its_rolling_resistance),
        cmocka_unit_test(braking_moves_m_a_h_over_the_wheelbase_to_the_front),
        cmocka_unit_test(it_bounces_at_its_ride_frequency),
        cmocka_unit_test(its_turning_circle_is_that_of_its_steering_geometry),
        cmocka_unit_test(its_top_speed_in_a_bend_is_the_root_of_mu_g_r),
        cmocka_unit_test(a_bend_moves_m_a_h_over_the_track_outwards_and_bars_resist_the_roll),
        cmocka_unit_test(parked_on_twenty_degrees_it_holds_and_sleeps),
        cmocka_unit_test(kept_awake_on_a_slope_it_does_not_creep),
        cmocka_unit_test(past_the_angle_of_friction_it_slides_and_in_neutral_it_rolls),
        cmocka_unit_test(any_size_in_any_units_drives_brakes_and_sleeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
