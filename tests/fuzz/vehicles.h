// The calls that make, drive and read vehicles.
#pragma once

#include "game.h"

static inline float maybe_signed(fuzz_input *in, float limit) { return seldom(in) ? between(in, -1, limit) : 0; }

static inline crmd_wheel_def wheel_def(fuzz_input *in) {
    crmd_wheel_def def = {.position = vec(in, 1)};
    def.radius = maybe(in, 1);
    if (!seldom(in)) return def;
    def.width = maybe(in, 0.3f);
    def.inertia = maybe(in, 99);
    def.axis = maybe_vec(in, 1);
    def.travel = maybe(in, 1);
    def.frequency = maybe(in, 50);
    def.damping_ratio = maybe_signed(in, 9);
    def.anti_roll = maybe_signed(in, 9);
    def.friction = maybe(in, 9);
    def.static_friction = maybe(in, 9);
    def.rolling_resistance = maybe_signed(in, 1);
    def.side_grip = maybe(in, 2);
    def.peak_slip = maybe(in, 1);
    def.peak_slip_angle = maybe(in, 1);
    def.steers = flag(in);
    def.drive = maybe(in, 1);
    def.brake_torque = maybe_signed(in, 9000);
    def.handbrake_torque = maybe(in, 9000);
    return def;
}

static inline crmd_vehicle_def vehicle_def(fuzz_input *in, crmd_wheel_def wheels[8]) {
    crmd_vehicle_def def = {.type = (crm_vehicle_type)below(in, 4)};
    def.wheel_count = flag(in) ? below(in, 9) : 0;
    for (int i = 0; i < def.wheel_count; i++) wheels[i] = wheel_def(in);
    if (def.wheel_count) def.wheels = wheels;
    if (flag(in)) return def;
    def.every_wheel = wheel_def(in);
    def.up = maybe_vec(in, 1);
    def.forward = maybe_vec(in, 1);
    def.engine.torque = maybe(in, 9000);
    def.engine.max_speed = maybe(in, 999);
    def.engine.gears[0] = maybe(in, 9);
    def.engine.final_drive = maybe(in, 9);
    def.engine.top_speed = maybe(in, 99);
    def.engine.limited_slip = maybe_signed(in, 9);
    def.engine.manual = seldom(in);
    def.max_steer_angle = maybe(in, 1.4f);
    def.steer_time = maybe_signed(in, 1);
    def.max_side_friction = maybe_signed(in, 2);
    def.no_abs = flag(in);
    def.no_traction_control = flag(in);
    def.filter = filter(in);
    return def;
}

// Makes a body a vehicle if it is none, and otherwise mostly drives it.
static inline void change_vehicle(game *g) {
    fuzz_input *in = &g->in;
    crmd_world *world = g->world;
    const crmd_body body = any_body(g);
    const int which = below(in, 8);
    crmd_wheel_def wheels[8];
    if (which == 0 || !crmd_vehicle_exists(world, body)) {
        const crmd_vehicle_def def = vehicle_def(in, wheels);
        (which ? crmd_vehicle_create : crmd_vehicle_set_definition)(world, body, &def);
    } else if (which == 1) {
        crmd_vehicle_destroy(world, body);
    } else if (which == 2) {
        crm_wheel_controls own = {.torque = number(in, 9000)};
        own.brake_torque = maybe(in, 9000);
        own.steer_angle = number(in, 3);
        crmd_vehicle_set_wheel_controls(world, body, whole(in, 4), &own);
    } else if (which == 3) {
        crmd_wheel_state states[8];
        REQUIRE(crmd_vehicle_wheels(world, body, states, 8) == crmd_vehicle_read(world, body).wheel_count);
        REQUIRE(crmd_vehicle_wheel_definitions(world, body, wheels, 8) ==
                crmd_vehicle_definition(world, body).wheel_count);
    } else {
        crm_vehicle_controls controls = {.throttle = number(in, 1)};
        controls.steering = number(in, 1);
        controls.brake = maybe(in, 1);
        controls.handbrake = maybe(in, 1);
        controls.clutch = maybe(in, 1);
        controls.gear = seldom(in) ? whole(in, 4) : 0;
        crmd_vehicle_set_controls(world, body, &controls);
    }
}
