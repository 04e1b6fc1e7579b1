// The public functions of vehicles.
#include "api/vehicle.h"

#include "base/memory.h"
#include "base/report.h"
#include "features/vehicles/build.h"
#include "features/vehicles/checks.h"
#include "features/vehicles/suspension.h"
#include "world/checks.h"
#include "world/sleep.h"

crmd_vehicle *crmd_find_vehicle(const crmd_world *world, const char *function, crmd_body chassis) {
    const int body = world ? crmd_find_slot(world, function, &world->bodies.slots, "chassis", chassis.id) : 0;
    crmd_vehicle *vehicle = body ? crmd_vehicle_of(world, body) : NULL;
    if (body && !vehicle) crm_fail(crmd_call_in(world, function), CRM_BAD_ARGUMENT, "the body is not a vehicle");
    return vehicle;
}

// A new vehicle's wheels roll as its chassis moves.
static void crmd_start_vehicle(const crmd_world *world, crmd_vehicle *vehicle, crmd_wheel *wheels) {
    const int chassis = crmd_chassis_slot(vehicle);
    const crmd_vec forward = crmd_rotate(world->bodies.transform[chassis].rot, vehicle->def.forward);
    vehicle->motion.speed = crmd_dot(world->bodies.velocity[chassis].linear, forward);
    if (vehicle->def.type != CRM_TRAILER) vehicle->motion.engine_speed = vehicle->def.engine.idle_speed;
    for (int i = 0; i < vehicle->def.wheel_count; i++) {
        wheels[i].motion.length = wheels[i].def.travel;
        wheels[i].motion.spin = vehicle->motion.speed / wheels[wheels[i].rotor].def.radius;
        wheels[i].motion.friction = 1;
    }
}

crm_status crmd_vehicle_create(crmd_world *world, crmd_body chassis, const crmd_vehicle_def *def) {
    const int body = world ? crmd_find_slot(world, __func__, &world->bodies.slots, "chassis", chassis.id) : 0;
    if (!body) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    if (crmd_vehicle_of(world, body) && !crm_fail(call, CRM_BAD_ARGUMENT, "the body is a vehicle already"))
        return crmd_failure(world);
    crmd_vehicle vehicle;
    crmd_wheel wheels[CRM_MAX_WHEELS];
    if (!crmd_build_vehicle(world, call, body, def, &vehicle, wheels)) return crmd_failure(world);
    crmd_start_vehicle(world, &vehicle, wheels);
    if (!crmd_store_vehicle(world, &vehicle, wheels) && !crmd_out_of_memory(world, call)) return crmd_failure(world);
    world->bodies.sweep[body].flags |= CRMD_IS_COUPLED; // its first step has yet to show whether its wheels push
                                                        // One that was made asleep stays so.
    if (crmd_body_is(world, body, CRMD_HAS_MOVED)) crmd_wake_body(world, body);
    return CRM_OK;
}

// Keeps as much of a vehicle's controls and motion as its new definition allows.
static void crmd_carry_over_motion(const crmd_world *world, const crmd_vehicle *old, crmd_vehicle *vehicle,
                                   crmd_wheel *wheels) {
    const crm_engine *engine = &vehicle->def.engine;
    vehicle->controls = old->controls;
    vehicle->controls.gear = engine->manual ? crm_min_int(old->controls.gear, crmd_gear_count(engine)) : 0;
    if (engine->manual) vehicle->controls.throttle = crm_max(old->controls.throttle, 0);
    if (vehicle->def.type != old->def.type) return;
    vehicle->motion = old->motion;
    vehicle->motion.gear = crm_min_int(old->motion.gear, crmd_gear_count(engine));
    if (vehicle->def.wheel_count != old->def.wheel_count) return;
    const crmd_wheel *old_wheels = crmd_wheels_of(world, old);
    for (int i = 0; i < vehicle->def.wheel_count; i++) {
        crmd_wheel *wheel = &wheels[i];
        const crmd_wheel *lead = &old_wheels[old_wheels[wheel->rotor].rotor];
        wheel->controls = old_wheels[i].controls;
        wheel->motion = old_wheels[i].motion;
        wheel->motion.spin = lead->motion.spin * (lead->def.radius / wheels[wheel->rotor].def.radius);
        wheel->motion.length = crm_clamp(wheel->motion.length + (wheel->def.travel - old_wheels[i].def.travel), 0,
                                         crmd_full_length(wheel));
    }
}

crm_status crmd_vehicle_set_definition(crmd_world *world, crmd_body chassis, const crmd_vehicle_def *def) {
    const crmd_vehicle *old = crmd_find_vehicle(world, __func__, chassis);
    if (!old) return crmd_failure(world);
    const int body = crmd_chassis_slot(old);
    crmd_vehicle vehicle;
    crmd_wheel wheels[CRM_MAX_WHEELS];
    if (!crmd_build_vehicle(world, CRMD_CALL(world), body, def, &vehicle, wheels)) return crmd_failure(world);
    crmd_start_vehicle(world, &vehicle, wheels);
    crmd_carry_over_motion(world, old, &vehicle, wheels);
    if (!crmd_store_vehicle(world, &vehicle, wheels) && !crmd_out_of_memory(world, CRMD_CALL(world)))
        return crmd_failure(world);
    crmd_wake_body(world, body);
    return CRM_OK;
}

crm_status crmd_vehicle_destroy(crmd_world *world, crmd_body chassis) {
    crmd_vehicle *vehicle = crmd_find_vehicle(world, __func__, chassis);
    if (!vehicle) return crmd_failure(world);
    crmd_wake_body(world, crmd_chassis_slot(vehicle));
    world->bodies.sweep[crmd_chassis_slot(vehicle)].flags &= ~(uint32_t)CRMD_IS_COUPLED;
    vehicle->chassis.id = 0;
    crmd_remove_stale_vehicles(world);
    return CRM_OK;
}

bool crmd_vehicle_exists(const crmd_world *world, crmd_body chassis) {
    const int body = world ? crm_slots_find(&world->bodies.slots, world->tag, chassis.id) : 0;
    return body && crmd_vehicle_of(world, body);
}

crm_status crmd_vehicle_set_controls(crmd_world *world, crmd_body chassis, const crm_vehicle_controls *controls) {
    crmd_vehicle *vehicle = crmd_find_vehicle(world, __func__, chassis);
    if (!vehicle || !crm_check_not_null(CRMD_CALL(world), "controls", controls) ||
        !crmd_check_vehicle_controls(CRMD_CALL(world), &vehicle->def.engine, controls))
        return crmd_failure(world);
    const crm_vehicle_controls *old = &vehicle->controls;
    const bool same = old->throttle == controls->throttle && old->steering == controls->steering &&
                      old->brake == controls->brake && old->handbrake == controls->handbrake &&
                      old->clutch == controls->clutch && old->gear == controls->gear;
    vehicle->controls = *controls;
    if (!same || controls->throttle != 0) crmd_wake_body(world, crmd_chassis_slot(vehicle));
    return CRM_OK;
}

crm_vehicle_controls crmd_vehicle_controls(const crmd_world *world, crmd_body chassis) {
    const crmd_vehicle *vehicle = crmd_find_vehicle(world, __func__, chassis);
    const crm_vehicle_controls none = {0, 0, 0, 0, 0, 0};
    return vehicle ? vehicle->controls : none;
}

crm_status crmd_vehicle_set_wheel_controls(crmd_world *world, crmd_body chassis, int wheel,
                                           const crm_wheel_controls *controls) {
    const crmd_vehicle *vehicle = crmd_find_vehicle(world, __func__, chassis);
    if (!vehicle) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    if ((wheel < 0 || wheel >= vehicle->def.wheel_count) &&
        !crm_fail(call, CRM_BAD_ARGUMENT, "wheel is %d, but the vehicle has %d", wheel, vehicle->def.wheel_count))
        return crmd_failure(world);
    if (!crm_check_not_null(call, "controls", controls) || !crmd_check_wheel_controls(call, controls))
        return crmd_failure(world);
    crm_wheel_controls *old = &crmd_wheels_of(world, vehicle)[wheel].controls;
    const bool same = old->torque == controls->torque && old->brake_torque == controls->brake_torque &&
                      old->steer_angle == controls->steer_angle;
    *old = *controls;
    if (!same || controls->torque != 0) crmd_wake_body(world, crmd_chassis_slot(vehicle));
    return CRM_OK;
}

// About its axle, against the world. Those of a chassis that the game has just put to sleep stop at the next step.
static float crmd_wheel_spin(const crmd_world *world, const crmd_vehicle *vehicle, const crmd_wheel *wheel) {
    if (!crmd_body_is(world, crmd_chassis_slot(vehicle), CRMD_IS_AWAKE)) return 0;
    return wheel->motion.spin * (crmd_wheels_of(world, vehicle)[wheel->rotor].def.radius / wheel->def.radius);
}

crm_vehicle_state crmd_vehicle_read(const crmd_world *world, crmd_body chassis) {
    const crmd_vehicle *vehicle = crmd_find_vehicle(world, __func__, chassis);
    crm_vehicle_state state;
    CRM_CLEAR(state);
    if (!vehicle) return state;
    state.speed = vehicle->motion.speed;
    state.engine_speed = vehicle->motion.engine_speed;
    state.engine_load = vehicle->motion.engine_load;
    state.gear = vehicle->motion.gear;
    state.shifting = vehicle->motion.shift_time > 0;
    state.wheel_count = vehicle->def.wheel_count;
    const crmd_wheel *wheels = crmd_wheels_of(world, vehicle);
    state.stored_energy = crmd_suspension_energy(wheels, state.wheel_count);
    for (const crmd_wheel *wheel = wheels; wheel < wheels + state.wheel_count; wheel++) {
        const float spin = crmd_wheel_spin(world, vehicle, wheel);
        state.stored_energy += wheel->def.inertia * spin * spin / 2;
        state.wheels_on_ground += wheel->motion.ground.id != 0;
    }
    return state;
}

crmd_frame crmd_wheel_local_frame(const crmd_vehicle *vehicle, const crmd_wheel *wheel) {
    const crmd_rot steered = crmd_rot_exp(crmd_vec_as_spin(crmd_scale(vehicle->def.up, -wheel->motion.steer_angle)));
    const crmd_rot rolled = crmd_rot_exp(crmd_spin_scale(crmd_vehicle_axle(&vehicle->def), wheel->motion.angle));
    return crmd_frame_make(crmd_hub_at(wheel, wheel->motion.length), crmd_rot_mul(steered, rolled));
}

static crmd_wheel_state crmd_describe_wheel(const crmd_world *world, const crmd_vehicle *vehicle, int index) {
    const crmd_wheel *wheels = crmd_wheels_of(world, vehicle), *wheel = &wheels[index];
    const crmd_wheel_motion *motion = &wheel->motion;
    const int chassis = crmd_chassis_slot(vehicle);
    const crmd_dframe origin = crmd_origin_frame(world, chassis, world->bodies.transform[chassis]);
    const crmd_frame local = crmd_wheel_local_frame(vehicle, wheel),
                     frame = crmd_frame_from(world->origin, crmd_dframe_mul(origin, local));
    const crmd_spin axle = crmd_spin_rotate(frame.rot, crmd_vehicle_axle(&vehicle->def));
    crmd_wheel_state state;
    CRM_CLEAR(state);
    state.pose = crmd_frame_export(frame);
    state.local_pose = crmd_frame_export(local);
    state.compression = wheel->def.travel - motion->length;
    state.steer_angle = motion->steer_angle;
    state.angle = motion->angle;
    const float gearing = wheels[wheel->rotor].def.radius / wheel->def.radius;
    state.spin =
        crmd_wheel_spin(world, vehicle, wheel) - gearing * crmd_spin_dot(axle, world->bodies.velocity[chassis].angular);
    if (!motion->ground.id) return state;
    const float rounding = crmd_tire_rounding(wheel->def.radius, wheel->def.width);
    const crmd_vec along = crmd_direction(crmd_spin_cross(axle, motion->normal), crmd_zero());
    const crmd_vec across = crmd_spin_as_vec(crmd_cross(along, motion->normal));
    state.on_ground = true;
    state.shape = motion->ground;
    state.body = motion->ground_body;
    state.part = motion->part;
    state.point = crmd_add(frame.position, crmd_wheel_support(axle, wheel->def.radius, rounding, motion->normal));
    state.normal = motion->normal;
    state.load = motion->load;
    state.force = crmd_add_scaled(crmd_add_scaled(crmd_scale(motion->normal, motion->load), along, motion->along),
                                  across, motion->across);
    state.slip = motion->slip;
    state.slip_angle = crm_atan2(motion->side_slip, 1);
    state.skid = motion->skid;
    return state;
}

int crmd_vehicle_wheels(const crmd_world *world, crmd_body chassis, crmd_wheel_state *wheels, int capacity) {
    const crmd_vehicle *vehicle = crmd_find_vehicle(world, __func__, chassis);
    if (!vehicle || !crm_check_output_array(CRMD_CALL(world), wheels, capacity)) return 0;
    for (int i = 0; i < crm_min_int(capacity, vehicle->def.wheel_count); i++)
        wheels[i] = crmd_describe_wheel(world, vehicle, i);
    return vehicle->def.wheel_count;
}

crmd_vehicle_def crmd_vehicle_definition(const crmd_world *world, crmd_body chassis) {
    const crmd_vehicle *vehicle = crmd_find_vehicle(world, __func__, chassis);
    crmd_vehicle_def none;
    CRM_CLEAR(none);
    return vehicle ? vehicle->def : none;
}

int crmd_vehicle_wheel_definitions(const crmd_world *world, crmd_body chassis, crmd_wheel_def *wheels, int capacity) {
    const crmd_vehicle *vehicle = crmd_find_vehicle(world, __func__, chassis);
    if (!vehicle || !crm_check_output_array(CRMD_CALL(world), wheels, capacity)) return 0;
    for (int i = 0; i < crm_min_int(capacity, vehicle->def.wheel_count); i++)
        wheels[i] = crmd_wheels_of(world, vehicle)[i].def;
    return vehicle->def.wheel_count;
}
