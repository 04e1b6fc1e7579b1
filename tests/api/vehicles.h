// Cars for tests, and ways to drive and measure them. They face along x, and in 3D their right is along z.
#pragma once

#include "stage.h"

#define CAR_MASS 1200.0
#define CAR_LENGTH 4.2
#define CAR_HEIGHT 0.7
#define CAR_WIDTH 1.8

// m: the usual wheels of such a chassis, and how high they hold its centre.
#define WHEEL_RADIUS (0.08 * CAR_LENGTH)
#define WHEELBASE (0.68 * CAR_LENGTH)
#define TRACK_WIDTH (0.94 * CAR_WIDTH)
#define RIDE_HEIGHT (CAR_HEIGHT / 2 + 0.9 * WHEEL_RADIUS)

enum { AXLE_WHEELS = IS_3D ? 2 : 1, CAR_WHEELS = 2 * AXLE_WHEELS, FRONT_WHEEL = 0, REAR_WHEEL = AXLE_WHEELS };

CRM_MAYBE_UNUSED static const double frame_rates[] = {30, 60, 144};

// Ground on which the default tyre has this coefficient of friction.
static inline crm_material road_with(double friction) {
    return (crm_material){.friction = (float)(0.6 * friction * friction)};
}

static inline crmd_body add_road(crmd_world *world, double friction) {
    const crm_material material = road_with(friction);
    return add_static(world, crmd_plane(xy(0, 1)), xy(0, 0), &material);
}

static inline crmd_body_def chassis_at(crmd_vec ground, double speed) {
    crmd_body_def def = body_of(box(CAR_LENGTH, CAR_HEIGHT, CAR_WIDTH), crmd_add(ground, xy(0, RIDE_HEIGHT)), NULL);
    def.mass = CAR_MASS;
    def.velocity = xy(speed, 0);
    return def;
}

static inline crmd_body add_vehicle(crmd_world *world, crmd_body_def chassis, const crmd_vehicle_def *def) {
    const crmd_body body = crmd_body_create(world, &chassis);
    assert_ok(crmd_vehicle_create(world, body, def));
    return body;
}

// A car that stands on the origin.
static inline crmd_body add_car(crmd_world *world, double speed, const crmd_vehicle_def *def) {
    return add_vehicle(world, chassis_at(xy(0, 0), speed), def);
}

// One that nothing slows: it is in neutral, and has no rolling resistance.
static inline crmd_vehicle_def coasting(void) {
    return (crmd_vehicle_def){.engine.manual = true, .every_wheel.rolling_resistance = -1};
}

#define DRIVE(world, car, ...) assert_ok(crmd_vehicle_set_controls(world, car, &(crm_vehicle_controls){__VA_ARGS__}))

static inline crmd_wheel_state wheel_of(const crmd_world *world, crmd_body car, int index) {
    crmd_wheel_state wheels[CRM_MAX_WHEELS];
    assert_in_range(index, 0, crmd_vehicle_wheels(world, car, wheels, CRM_MAX_WHEELS) - 1);
    return wheels[index];
}

static inline crmd_wheel_def wheel_def_of(const crmd_world *world, crmd_body car, int index) {
    crmd_wheel_def wheels[CRM_MAX_WHEELS];
    assert_in_range(index, 0, crmd_vehicle_wheel_definitions(world, car, wheels, CRM_MAX_WHEELS) - 1);
    return wheels[index];
}

// One of a body's own axes, in the world.
static inline crmd_vec axis_of(const crmd_world *world, crmd_body body, int axis) {
    return crmd_rotate(crmd_rot_import(crmd_body_rotation(world, body)), crmd_unit(axis));
}

static inline double forward_speed(const crmd_world *world, crmd_body car) {
    return crmd_vehicle_read(world, car).speed;
}

// Rad/s to the right.
static inline double yaw_rate_of(const crmd_world *world, crmd_body car) {
    return -crmd_spin_dot(crmd_body_angular_velocity(world, car), spin_xyz(0, 1, 0));
}

// Works the pedals for a steady speed.
static inline void cruise(crmd_world *world, crmd_body car, double speed, double steering, double seconds,
                          double hertz) {
    for (long left = lround(seconds * hertz); left > 0; left--) {
        const double pedal = fmax(0, fmin(1, 2 * (speed - speed_of(world, car))));
        DRIVE(world, car, .throttle = (float)pedal, .steering = (float)steering);
        run_at(world, 1 / hertz, hertz);
    }
}

// Kinetic, gravitational, and that of its wheels' spin and its springs, but not its anti-roll bars.
static inline double energy_of_car(const crmd_world *world, crmd_body car) {
    const double mass = crmd_body_mass(world, car).mass;
    double energy = crmd_body_kinetic_energy(world, car) + mass * GRAVITY * crmd_body_center(world, car).y;
    const int count = crmd_vehicle_read(world, car).wheel_count;
    for (int i = 0; i < count; i++) {
        const crmd_wheel_def def = wheel_def_of(world, car, i);
        const crmd_wheel_state wheel = wheel_of(world, car, i);
        const double omega = 2 * PI * def.frequency, compression = wheel.compression + GRAVITY / (omega * omega);
        energy +=
            def.inertia * wheel.spin * wheel.spin / 2 + mass / count * omega * omega * compression * compression / 2;
    }
    return energy;
}
