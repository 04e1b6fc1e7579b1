// The layouts of vehicles in a saved world, and the checks on loading them.
// What is marked as meaning is frozen: a change to it is a new version of the format (docs/save-format.md).
#include "features/vehicles/save.h"

#include "base/memory.h"
#include "base/report.h"
#include "features/vehicles/checks.h"
#include "features/vehicles/records.h"
#include "world/checks.h"
#include "world/layouts.h"
#include "world/world.h"

// The version of the format that first had vehicles.
enum { CRMD_VEHICLES_SINCE = 4 };

static const crm_field crmd_engine_layout[] = {CRM_KEPT(crm_engine, torque, CRM_AS_NUMBER),
                                               CRM_KEPT(crm_engine, idle_speed, CRM_AS_NUMBER),
                                               CRM_KEPT(crm_engine, max_speed, CRM_AS_NUMBER),
                                               CRM_KEPT(crm_engine, curve, CRM_AS_NUMBER),
                                               CRM_KEPT(crm_engine, drag, CRM_AS_NUMBER),
                                               CRM_KEPT(crm_engine, gears, CRM_AS_NUMBER),
                                               CRM_KEPT(crm_engine, reverse_gear, CRM_AS_NUMBER),
                                               CRM_KEPT(crm_engine, final_drive, CRM_AS_NUMBER),
                                               CRM_KEPT(crm_engine, top_speed, CRM_AS_NUMBER),
                                               CRM_KEPT(crm_engine, shift_time, CRM_AS_NUMBER),
                                               CRM_FLAG(crm_engine, manual, CRM_MEANING),
                                               CRM_KEPT(crm_engine, limited_slip, CRM_AS_NUMBER),
                                               CRM_END(crm_engine, "")};

static const crm_field crmd_vehicle_def_layout[] = {
    CRM_CHOICE(crmd_vehicle_def, type, CRM_MEANING, CRM_TRAILER),
    CRM_KEPT(crmd_vehicle_def, wheel_count, CRM_AS_INDEX),
    CRM_KEPT(crmd_vehicle_def, up, CRM_AS_UNIT),
    CRM_KEPT(crmd_vehicle_def, forward, CRM_AS_UNIT),
    CRM_NESTED(crmd_vehicle_def, engine, CRM_MEANING, crmd_engine_layout),
    CRM_KEPT(crmd_vehicle_def, max_steer_angle, CRM_AS_NUMBER),
    CRM_KEPT(crmd_vehicle_def, steer_time, CRM_AS_NUMBER),
    CRM_KEPT(crmd_vehicle_def, turn_rate, CRM_AS_NUMBER),
    CRM_KEPT(crmd_vehicle_def, max_lean, CRM_AS_NUMBER),
    CRM_KEPT(crmd_vehicle_def, max_side_friction, CRM_AS_NUMBER),
    CRM_FLAG(crmd_vehicle_def, no_abs, CRM_MEANING),
    CRM_FLAG(crmd_vehicle_def, no_traction_control, CRM_MEANING),
    CRM_FLAG(crmd_vehicle_def, no_steering_assist, CRM_MEANING),
    CRM_FLAG(crmd_vehicle_def, no_auto_hold, CRM_MEANING),
    CRM_NESTED(crmd_vehicle_def, filter, CRM_MEANING, crmd_filter_layout),
    CRM_END(crmd_vehicle_def, "wheels every_wheel")};

static const crm_field crmd_vehicle_controls_layout[] = {CRM_KEPT(crm_vehicle_controls, throttle, CRM_AS_NUMBER),
                                                         CRM_KEPT(crm_vehicle_controls, steering, CRM_AS_NUMBER),
                                                         CRM_KEPT(crm_vehicle_controls, brake, CRM_AS_NUMBER),
                                                         CRM_KEPT(crm_vehicle_controls, handbrake, CRM_AS_NUMBER),
                                                         CRM_KEPT(crm_vehicle_controls, clutch, CRM_AS_NUMBER),
                                                         CRM_KEPT(crm_vehicle_controls, gear, CRM_AS_WORD),
                                                         CRM_END(crm_vehicle_controls, "")};

static const crm_field crmd_vehicle_motion_layout[] = {CRM_KEPT(crmd_vehicle_motion, speed, CRM_AS_FLOAT),
                                                       CRM_KEPT(crmd_vehicle_motion, side_speed, CRM_AS_FLOAT),
                                                       CRM_KEPT(crmd_vehicle_motion, steering, CRM_AS_NUMBER),
                                                       CRM_KEPT(crmd_vehicle_motion, gear, CRM_AS_WORD),
                                                       CRM_KEPT(crmd_vehicle_motion, shift_time, CRM_AS_AMOUNT),
                                                       CRM_KEPT(crmd_vehicle_motion, engine_speed, CRM_AS_FLOAT),
                                                       CRM_KEPT(crmd_vehicle_motion, engine_load, CRM_AS_AMOUNT),
                                                       CRM_KEPT(crmd_vehicle_motion, steering_force, CRM_AS_FLOAT),
                                                       CRM_END(crmd_vehicle_motion, "")};

static const crm_field crmd_vehicle_layout[] = {
    CRM_KEPT(crmd_vehicle, chassis, CRM_AS_LONG),
    CRM_NESTED(crmd_vehicle, def, CRM_MEANING, crmd_vehicle_def_layout),
    CRM_KEPT(crmd_vehicle, gravity, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_vehicle, speed_scale, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_vehicle, pivot, CRM_AS_NUMBER),
    CRM_KEPT(crmd_vehicle, wheelbase, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_vehicle, height, CRM_AS_AMOUNT),
    CRM_NESTED(crmd_vehicle, controls, CRM_MEANING, crmd_vehicle_controls_layout),
    CRM_NESTED(crmd_vehicle, motion, CRM_MEANING, crmd_vehicle_motion_layout),
    CRM_KEPT(crmd_vehicle, surroundings, CRM_AS_LONG),
    CRM_END(crmd_vehicle, "first_wheel")};

static const crm_field crmd_wheel_def_layout[] = {CRM_KEPT(crmd_wheel_def, position, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, radius, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, width, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, inertia, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, axis, CRM_AS_UNIT),
                                                  CRM_KEPT(crmd_wheel_def, travel, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, frequency, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, damping_ratio, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, anti_roll, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, friction, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, static_friction, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, rolling_resistance, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, material_id, CRM_AS_WORD),
                                                  CRM_KEPT(crmd_wheel_def, side_grip, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, peak_slip, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, peak_slip_angle, CRM_AS_NUMBER),
                                                  CRM_FLAG(crmd_wheel_def, steers, CRM_MEANING),
                                                  CRM_KEPT(crmd_wheel_def, drive, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, brake_torque, CRM_AS_NUMBER),
                                                  CRM_KEPT(crmd_wheel_def, handbrake_torque, CRM_AS_NUMBER),
                                                  CRM_END(crmd_wheel_def, "")};

static const crm_field crmd_wheel_controls_layout[] = {
    CRM_KEPT(crm_wheel_controls, torque, CRM_AS_NUMBER), CRM_KEPT(crm_wheel_controls, brake_torque, CRM_AS_NUMBER),
    CRM_KEPT(crm_wheel_controls, steer_angle, CRM_AS_NUMBER), CRM_END(crm_wheel_controls, "")};

static const crm_field crmd_wheel_motion_layout[] = {
    CRM_KEPT(crmd_wheel_motion, length, CRM_AS_AMOUNT),      CRM_KEPT(crmd_wheel_motion, spin, CRM_AS_FLOAT),
    CRM_KEPT(crmd_wheel_motion, angle, CRM_AS_NUMBER),       CRM_KEPT(crmd_wheel_motion, steer_angle, CRM_AS_NUMBER),
    CRM_KEPT(crmd_wheel_motion, ground, CRM_AS_LONG),        CRM_KEPT(crmd_wheel_motion, ground_body, CRM_AS_LONG),
    CRM_KEPT(crmd_wheel_motion, obstacle_body, CRM_AS_LONG), CRM_KEPT(crmd_wheel_motion, part, CRM_AS_INDEX),
    CRM_KEPT(crmd_wheel_motion, normal, CRM_AS_NUMBER),      CRM_KEPT(crmd_wheel_motion, friction, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_wheel_motion, load, CRM_AS_AMOUNT),        CRM_KEPT(crmd_wheel_motion, warm_load, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_wheel_motion, along, CRM_AS_FLOAT),        CRM_KEPT(crmd_wheel_motion, across, CRM_AS_FLOAT),
    CRM_KEPT(crmd_wheel_motion, torque, CRM_AS_FLOAT),       CRM_KEPT(crmd_wheel_motion, spare_torque, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_wheel_motion, slip, CRM_AS_FLOAT),         CRM_KEPT(crmd_wheel_motion, side_slip, CRM_AS_FLOAT),
    CRM_KEPT(crmd_wheel_motion, skid, CRM_AS_AMOUNT),        CRM_END(crmd_wheel_motion, "")};

static const crm_field crmd_wheel_layout[] = {CRM_NESTED(crmd_wheel, def, CRM_MEANING, crmd_wheel_def_layout),
                                              CRM_KEPT(crmd_wheel, sprung_mass, CRM_AS_AMOUNT),
                                              CRM_KEPT(crmd_wheel, sag, CRM_AS_AMOUNT),
                                              CRM_KEPT(crmd_wheel, partner, CRM_AS_INDEX),
                                              CRM_KEPT(crmd_wheel, rotor, CRM_AS_INDEX),
                                              CRM_NESTED(crmd_wheel, controls, CRM_MEANING, crmd_wheel_controls_layout),
                                              CRM_NESTED(crmd_wheel, motion, CRM_MEANING, crmd_wheel_motion_layout),
                                              CRM_END(crmd_wheel, "")};

static bool crmd_check_saved_wheel(crm_archive *archive, const crmd_world *world, const crmd_vehicle *vehicle,
                                   int index) {
    const crmd_wheel *wheels = crmd_wheels_of(world, vehicle), *wheel = &wheels[index];
    const crmd_wheel_def *def = &wheel->def;
    const bool paired = wheel->partner < vehicle->def.wheel_count && wheels[wheel->partner].partner == index;
    const bool tracked =
        vehicle->def.type == CRM_TRACKED && wheel->rotor < index && wheels[wheel->rotor].rotor == wheel->rotor;
    const bool filled = def->radius > 0 && def->width > 0 && def->inertia > 0 && def->frequency > 0 &&
                        def->peak_slip > 0 && def->peak_slip_angle > 0 && wheel->sprung_mass > 0;
    return crmd_check_wheel_def(world, archive->call, def) &&
           crmd_check_wheel_controls(archive->call, &wheel->controls) &&
           crm_expect(archive, filled, "a wheel has a zero for a size") &&
           crmd_check_size(world, archive->call, "sag", wheel->sag) &&
           crm_expect(archive, paired, "a wheel is not its partner's partner") &&
           crm_expect(archive, wheel->rotor == index || tracked, "a wheel turns with one that leads no track") &&
           crm_check_range(archive->call, "length", wheel->motion.length, 0, crmd_full_length(wheel));
}

static bool crmd_check_saved_vehicle(crm_archive *archive, const crmd_world *world, const crmd_vehicle *vehicle) {
    const crm_engine *engine = &vehicle->def.engine;
    const bool filled = vehicle->speed_scale > 0 && vehicle->wheelbase > 0 && vehicle->height > 0 &&
                        vehicle->gravity > 0 && engine->max_speed > engine->idle_speed && crmd_gear_count(engine) > 0;
    if (!crmd_check_vehicle_def(world, archive->call, &vehicle->def) ||
        !crm_expect(archive, filled, "a vehicle has a zero for a size") ||
        !crmd_check_vehicle_controls(archive->call, engine, &vehicle->controls) ||
        !crm_expect(archive, vehicle->motion.gear >= -1 && vehicle->motion.gear <= crmd_gear_count(engine),
                    "a vehicle is in a gear that it lacks") ||
        !crm_check_range(archive->call, "steering", vehicle->motion.steering, -1, 1))
        return false;
    for (int i = 0; i < vehicle->def.wheel_count; i++)
        if (!crmd_check_saved_wheel(archive, world, vehicle, i)) return false;
    return true;
}

bool crmd_serialize_vehicles(crm_archive *archive, crmd_world *world) {
    if (!crm_has_optional_section(archive, "VEHI", CRMD_VEHICLES_SINCE, crmd_vehicle_count(world) > 0)) return true;
    if (archive->in) world->vehicles = (crmd_vehicles *)crm_allocate_zeroed(&world->memory, sizeof(crmd_vehicles));
    crmd_vehicles *vehicles = world->vehicles;
    if (!crm_expect_memory(archive, vehicles != NULL) || !vehicles ||
        !CRM_SERIALIZE_ARRAY(archive, "VEHI", crmd_vehicle_layout, vehicles->records) ||
        !CRM_SERIALIZE_ARRAY(archive, "WHEL", crmd_wheel_layout, vehicles->wheels))
        return false;
    if (!archive->in) return true;
    int first_wheel = 0;
    for (int i = 0; i < vehicles->records.count; i++) {
        crmd_vehicle *vehicle = &vehicles->records.at[i];
        const int count = vehicle->def.wheel_count;
        vehicle->first_wheel = first_wheel;
        if (!crm_expect(archive, !i || crmd_chassis_slot(vehicle - 1) < crmd_chassis_slot(vehicle),
                        "the vehicles are out of order") ||
            !crm_expect(archive, count > 0 && count <= vehicles->wheels.count - first_wheel,
                        "a vehicle lacks its wheels") ||
            !crmd_check_saved_vehicle(archive, world, vehicle))
            return false;
        first_wheel += count;
    }
    return crm_expect(archive, first_wheel > 0 && first_wheel == vehicles->wheels.count,
                      "it has wheels of no vehicle, or no vehicles");
}
