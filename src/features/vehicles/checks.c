// The bounds are far outside any real vehicle, and keep the solver's products of a few numbers finite.
#include "features/vehicles/checks.h"

#include "math/frame.h"
#include "world/checks.h"
#include "world/tuning.h"

#include <stdio.h>
#include <string.h>

// Of any ratio, coefficient, frequency or time; and the inverse of the least that must be positive.
#define CRMD_MAX_VEHICLE_RATIO 1e4f

// Radians that a wheel may be steered by the driver, or a motorcycle lean: short of a right angle, where tangents blow
// up.
#define CRMD_MAX_VEHICLE_ANGLE 1.4f

// For a number that is positive, or zero for its default.
static bool crmd_check_vehicle_ratio(crm_call call, const char *field, float value) {
    return value == 0 || crm_check_range(call, field, value, 1 / CRMD_MAX_VEHICLE_RATIO, CRMD_MAX_VEHICLE_RATIO);
}

// For one that may also be negative, for none.
static bool crmd_check_ratio_or_none(crm_call call, const char *field, float value) {
    return crm_check_range(call, field, value, -CRMD_MAX_VEHICLE_RATIO, CRMD_MAX_VEHICLE_RATIO);
}

static bool crmd_check_wheel_size(const crmd_world *world, crm_call call, const char *field, float size) {
    return size == 0 || crmd_check_size(world, call, field, size);
}

bool crmd_check_wheel_def(const crmd_world *world, crm_call call, const crmd_wheel_def *def) {
    return crmd_check_point(world, call, "position", def->position) &&
           crmd_check_wheel_size(world, call, "radius", def->radius) &&
           crmd_check_wheel_size(world, call, "width", def->width) &&
           (def->inertia == 0 || crm_check_range(call, "inertia", def->inertia, CRM_TINY, CRM_MAX_NUMBER)) &&
           CRM_CHECK_FINITE(call, "axis", def->axis) && crmd_check_wheel_size(world, call, "travel", def->travel) &&
           crmd_check_vehicle_ratio(call, "frequency", def->frequency) &&
           crmd_check_ratio_or_none(call, "damping_ratio", def->damping_ratio) &&
           crmd_check_ratio_or_none(call, "anti_roll", def->anti_roll) &&
           crmd_check_vehicle_ratio(call, "friction", def->friction) &&
           crmd_check_vehicle_ratio(call, "static_friction", def->static_friction) &&
           crmd_check_ratio_or_none(call, "rolling_resistance", def->rolling_resistance) &&
           crmd_check_vehicle_ratio(call, "side_grip", def->side_grip) &&
           crmd_check_vehicle_ratio(call, "peak_slip", def->peak_slip) &&
           crmd_check_vehicle_ratio(call, "peak_slip_angle", def->peak_slip_angle) &&
           crm_check_range(call, "peak_slip_angle", def->peak_slip_angle, 0, CRMD_MAX_VEHICLE_ANGLE) &&
           crm_check_not_negative(call, "drive", def->drive) &&
           CRM_CHECK_FINITE(call, "brake_torque", def->brake_torque) &&
           crm_check_not_negative(call, "handbrake_torque", def->handbrake_torque);
}

static bool crmd_check_gears(crm_call call, const crm_engine *engine) {
    for (int i = 0; i < CRM_MAX_GEARS; i++) {
        if (!crmd_check_vehicle_ratio(call, "engine.gears", engine->gears[i])) return false;
        if (i > 0 && engine->gears[i] > 0 && engine->gears[i] >= engine->gears[i - 1])
            return crm_fail(call, CRM_BAD_ARGUMENT, "engine.gears[%d] is %g, but must be less than the %g before it", i,
                            (double)engine->gears[i], (double)engine->gears[i - 1]);
    }
    return crmd_check_vehicle_ratio(call, "engine.reverse_gear", engine->reverse_gear) &&
           crmd_check_vehicle_ratio(call, "engine.final_drive", engine->final_drive);
}

static bool crmd_check_engine(const crmd_world *world, crm_call call, const crm_engine *engine) {
    for (int i = 0; i < CRM_TORQUE_SAMPLES; i++)
        if (!crm_check_range(call, "engine.curve", engine->curve[i], 0, 1)) return false;
    if (engine->limited_slip > 0 && engine->limited_slip < 1)
        return crm_fail(call, CRM_BAD_ARGUMENT, "engine.limited_slip is %g, but a ratio to the slowest is at least 1",
                        (double)engine->limited_slip);
    return crm_check_not_negative(call, "engine.torque", engine->torque) &&
           crm_check_not_negative(call, "engine.idle_speed", engine->idle_speed) &&
           crmd_check_vehicle_ratio(call, "engine.max_speed", engine->max_speed) &&
           crmd_check_ratio_or_none(call, "engine.drag", engine->drag) && crmd_check_gears(call, engine) &&
           crm_check_range(call, "engine.top_speed", engine->top_speed, 0, CRMD_MAX_SPEED * world->unit) &&
           crmd_check_ratio_or_none(call, "engine.shift_time", engine->shift_time) &&
           crmd_check_ratio_or_none(call, "engine.limited_slip", engine->limited_slip);
}

bool crmd_check_vehicle_def(const crmd_world *world, crm_call call, const crmd_vehicle_def *def) {
    unsigned type = 0;
    memcpy(&type, &def->type, sizeof def->type);
    if (type > CRM_TRAILER)
        return crm_fail(call, CRM_BAD_ARGUMENT, "type is %d, which is no crm_vehicle_type", (int)type);
    crmd_item_call name;
    (void)snprintf(name.name, sizeof name.name, "%s: every_wheel", call.function);
    const crm_call every_wheel = {call.report, name.name};
    return crmd_check_count(call, "wheel_count", def->wheel_count, 0, CRM_MAX_WHEELS) &&
           crmd_check_wheel_def(world, every_wheel, &def->every_wheel) && CRM_CHECK_FINITE(call, "up", def->up) &&
           CRM_CHECK_FINITE(call, "forward", def->forward) && crmd_check_engine(world, call, &def->engine) &&
           crm_check_range(call, "max_steer_angle", def->max_steer_angle, 0, CRMD_MAX_VEHICLE_ANGLE) &&
           crmd_check_ratio_or_none(call, "steer_time", def->steer_time) &&
           crmd_check_vehicle_ratio(call, "turn_rate", def->turn_rate) &&
           crm_check_range(call, "max_lean", def->max_lean, 0, CRMD_MAX_VEHICLE_ANGLE) &&
           crmd_check_ratio_or_none(call, "max_side_friction", def->max_side_friction);
}

bool crmd_check_vehicle_controls(crm_call call, const crm_engine *engine, const crm_vehicle_controls *controls) {
    if (!engine->manual && controls->gear)
        return crm_fail(call, CRM_BAD_ARGUMENT,
                        "gear is %d, but the gearbox is automatic: a negative throttle reverses", controls->gear);
    if (controls->gear < -1 || controls->gear > crmd_gear_count(engine))
        return crm_fail(call, CRM_BAD_ARGUMENT, "gear is %d, but must be from -1 to %d", controls->gear,
                        crmd_gear_count(engine));
    return crm_check_range(call, "throttle", controls->throttle, engine->manual ? 0.0f : -1.0f, 1) &&
           crm_check_range(call, "steering", controls->steering, -1, 1) &&
           crm_check_range(call, "brake", controls->brake, 0, 1) &&
           crm_check_range(call, "handbrake", controls->handbrake, 0, 1) &&
           crm_check_range(call, "clutch", controls->clutch, 0, 1);
}

bool crmd_check_wheel_controls(crm_call call, const crm_wheel_controls *controls) {
    return CRM_CHECK_FINITE(call, "torque", controls->torque) &&
           crm_check_not_negative(call, "brake_torque", controls->brake_torque) &&
           crm_check_range(call, "steer_angle", controls->steer_angle, -CRM_PI, CRM_PI);
}
