// Wheels and things that move: ground that carries them or is pushed back, fences that give way, and litter.
#include "vehicles.h"

TEST(it_parks_on_a_bridge_of_light_planks_and_drives_off_it) {
    crmd_world *world = earth();
    add_static(world, box(10, 1, 8), xy(-2, -0.5), NULL);
    add_static(world, box(40, 1, 8), xy(31, -0.5), NULL);
    crmd_body before = {0};
    for (int i = 0; i <= 8; i++) {
        const crmd_body plank =
            i < 8 ? launch(world, box(0.95, 0.1, 3), xy(3.5 + i, -0.05), NULL, xy(0, 0), 15) : (crmd_body){0};
        crmd_joint_create(world,
                          &(crmd_joint_def){CRM_HINGE_JOINT, before, plank, xy(3 + i, -0.05), .axis = xyz(0, 0, 1)});
        before = plank;
    }
    const crmd_body car = add_car(world, 3, NULL);
    cruise(world, car, 3, 0, 2.2, 60);
    DRIVE(world, car, .brake = 1);
    run(world, 5);
    assert_between(crmd_body_position(world, car).x, 5, 9);
    assert_false(crmd_body_is_awake(world, car));
    cruise(world, car, 4, 0, 3, 60);
    assert_near(crmd_body_position(world, car).y, RIDE_HEIGHT, 0.01);
    crmd_world_destroy(world);
}

// A barge of twice the car's mass, on ice.
static crmd_body add_barge(crmd_world *world) {
    add_static(world, crmd_plane(xy(0, 1)), xy(0, -0.5), &slick);
    return launch(world, box(60, 0.5, 40), xy(0, -0.25), NULL, xy(0, 0), 2 * CAR_MASS);
}

TEST(momentum_is_kept_with_what_it_drives_on) {
    for (int rate = 0; rate < COUNT(frame_rates); rate++) {
        crmd_world *world = earth();
        const crmd_body barge = add_barge(world), car = add_car(world, 0, NULL);
        DRIVE(world, car, .throttle = 1, .steering = 0.5f);
        run_at(world, 2, frame_rates[rate]);
        const crmd_vec momentum = crmd_body_momentum(world, car);
        assert_at_least(crmd_length(momentum), 4 * CAR_MASS);
        crmd_vec total = crmd_add(momentum, crmd_body_momentum(world, barge));
        total.y = 0;
        assert_vec_near(total, xy(0, 0), 1e-4 * crmd_length(momentum));
        double turning = 0, size = 0;
        for (int i = 0; i < 2; i++) {
            const crmd_body body = i ? car : barge;
            const crmd_spin about_origin =
                crmd_spin_add(crmd_body_angular_momentum(world, body),
                              crmd_cross(crmd_body_center(world, body), crmd_body_momentum(world, body)));
            turning += crmd_spin_dot(about_origin, spin_xyz(0, 1, 0));
            size += fabs(crmd_spin_dot(about_origin, spin_xyz(0, 1, 0)));
        }
        assert_near(turning, 0, 0.01 * size);
        DRIVE(world, car, .brake = 1);
        run_at(world, 4, frame_rates[rate]);
        assert_false(crmd_body_is_awake(world, car) || crmd_body_is_awake(world, barge));
        crmd_world_destroy(world);
    }
}

TEST(its_weight_bears_on_what_it_stands_on_which_wakes_when_it_goes) {
    crmd_world *world = earth();
    const crmd_body floor = add_static(world, crmd_plane(xy(0, 1)), xy(0, -0.1), NULL);
    const crmd_body plank = launch(world, box(5, 0.1, 3), xy(0, -0.05), NULL, xy(0, 0), 30),
                    car = add_car(world, 0, NULL);
    run(world, 2);
    crmd_contact contact;
    assert_int_equal(crmd_body_contacts(world, plank, &contact, 1), 1);
    assert_same(contact.other_body, floor);
    assert_relative(contact.force.y, (CAR_MASS + 30) * GRAVITY, 0.01);
    assert_false(crmd_body_is_awake(world, car) || crmd_body_is_awake(world, plank));
    assert_ok(crmd_body_destroy(world, car));
    step(world);
    assert_true(crmd_body_is_awake(world, plank));
    crmd_world_destroy(world);
}

TEST(a_platform_or_a_conveyor_carries_it) {
    for (int belt = 0; belt < 3; belt++) {
        crmd_world *world = earth();
        const crm_material material = {.friction = 0.6f, .surface_speed = belt == 1 ? 1.0f : 0};
        const crmd_body ground = add_typed(world, CRM_KINEMATIC, box(40, 1, 8), xy(0, -0.5), &material);
        const crmd_body car = add_car(world, 0, NULL);
        run(world, 1);
        if (!belt) assert_ok(crmd_body_set_velocity(world, ground, xy(1, 0.5)));
        if (belt == 2) assert_ok(crmd_shape_set_surface_velocity(world, first_shape(world, ground), xy(1, 0)));
        run(world, 3);
        assert_vec_near(crmd_body_velocity(world, car), xy(1, belt ? 0 : 0.5), 0.01);
        assert_near(forward_speed(world, car), 0, 0.01);
        assert_near(crmd_body_position(world, car).y - crmd_body_position(world, ground).y, RIDE_HEIGHT + 0.5, 0.002);
        crmd_world_destroy(world);
    }
}

TEST(its_wheels_follow_it_through_a_fence_that_gives_way) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_body fence = add_static(world, box(0.1, 2, 6), xy(6, 1), NULL), car = add_car(world, 15, NULL);
    assert_ok(crmd_shape_set_max_impulse(world, first_shape(world, fence), (float)CAR_MASS));
    run(world, 1);
    assert_between(forward_speed(world, car), 12, 14);
    assert_near(crmd_body_position(world, car).y, RIDE_HEIGHT, 0.01);
    crmd_world_destroy(world);
}

TEST(a_ball_that_rolls_into_a_sleeping_wheel_stops_there) {
    crmd_world *world = earth();
    add_road(world, 1);
    crmd_wheel_def wheels[CAR_WHEELS];
    for (int i = 0; i < CAR_WHEELS; i++)
        wheels[i] = (crmd_wheel_def){
            .position = xyz(i < AXLE_WHEELS ? 2.5 : -2.5, 0.5 - RIDE_HEIGHT, i % 2 ? 1.2 : -1.2), .radius = 0.5f};
    const crmd_body car = add_car(world, 0, &(crmd_vehicle_def){.wheels = wheels, .wheel_count = CAR_WHEELS});
    const crmd_body rolling = launch(world, ball(0.5), xyz(10, 0.5, 1.2), &slick, xy(-3, 0), 20);
    run(world, 1.5);
    assert_false(crmd_body_is_awake(world, car));
    run(world, 1.5);
    assert_between(crmd_body_position(world, rolling).x, 3.5 - RESTING_ERROR, 3.7);
    crmd_world_destroy(world);
}

TEST(litter_neither_trips_it_nor_is_shot_away) {
    crmd_world *world = earth();
    add_road(world, 1);
    crmd_body litter[20];
    for (int i = 0; i < COUNT(litter); i++)
        litter[i] =
            launch(world, convex_shape(i, 0.03 + 0.002 * i),
                   xyz(3 + 0.6 * i, 0.03 + 0.002 * i, -TRACK_WIDTH / 2 + 0.02 * (i % 5 - 2)), NULL, xy(0, 0), 0.01);
    const crmd_vehicle_def def = coasting();
    const crmd_body car = add_car(world, 8, &def);
    for (int n = 0; n < 120; n++) {
        step(world);
        assert_vec_near(crmd_body_velocity(world, car), xy(8, 0), 0.05);
        for (int i = 0; i < COUNT(litter); i++) {
            assert_at_most(speed_of(world, litter[i]), 2.5 * 8);
            assert_at_least(crmd_body_position(world, litter[i]).y, 0);
        }
    }
    crmd_world_destroy(world);
}

// At most, the cubes take the car's speed.
TEST(at_speed_it_runs_over_loose_cubes_and_stays_level) {
    const double masses[] = {0.3, 1.4, 5, 20};
    for (int i = 0; i < COUNT(masses) * COUNT(frame_rates); i++) {
        crmd_world *world = earth();
        add_road(world, 1);
        const double side = i % 2 ? 0.2 : 0.26, mass = masses[i / 3], hertz = frame_rates[i % 3];
        enum { CUBES = 6 };
        for (int n = 0; n < CUBES; n++)
            launch(world, box(side, side, side), xyz(4 + 0.04 * i + n, side / 2, 0.8), NULL, xy(0, 0), mass);
        const crmd_vehicle_def def = coasting();
        const crmd_body car = add_car(world, 30, &def);
        for (int n = 0; n < hertz / 2; n++) {
            run_at(world, 1 / hertz, hertz);
            assert_near(crmd_body_position(world, car).y, RIDE_HEIGHT, 0.02);
        }
        assert_between(speed_of(world, car), 30 * CAR_MASS / (CAR_MASS + CUBES * mass), 30);
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_parks_on_a_bridge_of_light_planks_and_drives_off_it),
        cmocka_unit_test(momentum_is_kept_with_what_it_drives_on),
        cmocka_unit_test(its_weight_bears_on_what_it_stands_on_which_wakes_when_it_goes),
        cmocka_unit_test(a_platform_or_a_conveyor_carries_it),
        cmocka_unit_test(its_wheels_follow_it_through_a_fence_that_gives_way),
        cmocka_unit_test(a_ball_that_rolls_into_a_sleeping_wheel_stops_there),
        cmocka_unit_test(litter_neither_trips_it_nor_is_shot_away),
        cmocka_unit_test(at_speed_it_runs_over_loose_cubes_and_stays_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
