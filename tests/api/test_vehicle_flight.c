// A vehicle in the air.
#include "vehicles.h"

TEST(in_the_air_it_keeps_to_the_parabola_whatever_its_wheels_do) {
    crmd_world *world = earth();
    const crmd_body car = add_car(world, 10, NULL);
    const double start = crmd_body_center(world, car).y;
    DRIVE(world, car, .throttle = 1);
    run(world, 1);
    assert_near(start - crmd_body_center(world, car).y, GRAVITY / 2, 1e-4);
    crmd_world_destroy(world);
}

// In the air the wheels spin up, and the chassis turns the other way with the same angular momentum.
TEST(throttle_in_the_air_lifts_its_nose) {
    crmd_world *world = outer_space();
    const crmd_body car = add_car(world, 0, NULL);
    DRIVE(world, car, .throttle = 1);
    run(world, 1);
    const double wheel_spin = wheel_of(world, car, 0).spin - spin_of(world, car);
    const double wheels = CAR_WHEELS * wheel_def_of(world, car, 0).inertia * wheel_spin;
    assert_relative(about_z(crmd_body_angular_momentum(world, car)), wheels, 0.001);
    const crm_engine engine = crmd_vehicle_definition(world, car).engine;
    assert_relative(wheel_of(world, car, 0).spin * engine.gears[0] * engine.final_drive, engine.max_speed, 0.01);
    assert_near(speed_of(world, car), 0, 0);
    crmd_world_destroy(world);
}

// The spin of the wheels is a tenth of the whole, and the chassis carries it round as it tumbles.
TEST(tumbling_with_spinning_wheels_keeps_its_angular_momentum_and_energy) {
    crmd_world *world = outer_space();
    crmd_vehicle_def def = coasting();
    def.every_wheel.inertia = 1;
    crmd_body_def chassis = chassis_at(xy(0, 0), 10);
    chassis.angular_velocity = spin_xyz(1, 1.5, 0.5);
    const crmd_body car = add_vehicle(world, chassis, &def);
    crmd_spin first = spin_z(0);
    double first_energy = 0;
    for (int n = 0; n < 240; n++) {
        step(world);
        const crmd_spin axle = crmd_spin_rotate(crmd_rot_import(crmd_body_rotation(world, car)), spin_z(-1));
        const float spin = wheel_of(world, car, 0).spin + crmd_spin_dot(axle, crmd_body_angular_velocity(world, car));
        const crmd_spin total = crmd_spin_add_scaled(crmd_body_angular_momentum(world, car), axle, CAR_WHEELS * spin);
        const double energy =
            crmd_body_kinetic_energy(world, car) - CAR_MASS * 10 * 10 / 2 + crmd_vehicle_read(world, car).stored_energy;
        if (n == 0) first = total, first_energy = energy;
        assert_spin_near(total, first, 0.01 * crmd_spin_length(first));
        assert_relative(energy, first_energy, 1e-3);
    }
    assert_relative(crmd_vehicle_read(world, car).stored_energy, CAR_WHEELS * pow(10 / WHEEL_RADIUS, 2) / 2, 1e-4);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_the_air_it_keeps_to_the_parabola_whatever_its_wheels_do),
        cmocka_unit_test(throttle_in_the_air_lifts_its_nose),
        cmocka_unit_test(tumbling_with_spinning_wheels_keeps_its_angular_momentum_and_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
