// What each kind of joint allows comes from its descriptor.
#include "world/joint_checks.h"

#include "base/assert.h"
#include "base/table.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/joint_kinds.h"
#include "world/joint_records.h"
#include "world/tuning.h"

#include <stdio.h>
#include <string.h>

// Far past any that moves differently, and small enough that the damping cannot overflow.
#define CRMD_MAX_DAMPING_RATIO 1e6f

// The sine of the angle between a wheel's axle and its axis, under which rounding would decide the axle's direction.
#define CRMD_MIN_AXLE_SINE 1e-3f

const char *crmd_joint_name(crm_joint_type type) { return crmd_joint_kind_of((int)type)->name; }

const char *crmd_freedom_name(unsigned freedom) {
    const char *const names[] = {"turn", "slide", "swing"};
    CRM_ASSERT(freedom <= CRM_SWING);
    return names[freedom];
}

bool crmd_check_freedom(crm_call call, crm_joint_type type, const crm_freedom *freedom) {
    unsigned value = 0;
    memcpy(&value, freedom, sizeof *freedom);
    if (value > CRM_SWING)
        return crm_fail(call, CRM_BAD_ARGUMENT, "freedom is %d, which is no crm_freedom", (int)value);
    return crmd_freedom_row((int)type, (int)value) != CRMD_NO_ROW ||
           crm_fail(call, CRM_BAD_ARGUMENT, "a %dD %s has no freedom to %s", CRMD_DIMENSIONS, crmd_joint_name(type),
                    crmd_freedom_name(value));
}

bool crmd_check_drive(crm_call call, const char *name, crm_joint_type type, crm_freedom freedom,
                      const crm_drive *drive) {
    const bool cone = freedom == CRM_SWING && crmd_joint_has((int)type, CRMD_JOINT_SWING_IS_CONE);
    const bool pulls_to_target = crmd_joint_has((int)type, CRMD_JOINT_PULLS_TO_TARGET);
    const bool never_negative = cone || crmd_joint_has((int)type, CRMD_JOINT_SLIDE_IS_LENGTH);
    const bool has_no_direction = cone || pulls_to_target;
    const float any = CRM_MAX_NUMBER, min_position = never_negative ? 0 : -any;
    const struct {
        const char *name;
        float value, low, high;
    } fields[] = {{"low", drive->low, cone ? -any : min_position, any},
                  {"high", drive->high, min_position, any},
                  {"motor_speed", drive->motor_speed, -CRMD_MAX_SPEED, CRMD_MAX_SPEED},
                  {"motor_force", drive->motor_force, 0, any},
                  {"frequency", drive->frequency, 0, CRMD_MAX_FREQUENCY},
                  {"damping_ratio", drive->damping_ratio, 0, CRMD_MAX_DAMPING_RATIO},
                  {"target", drive->target, min_position, any},
                  {"spring_force", drive->spring_force, 0, any}};
    for (int i = 0; i < CRM_COUNT(fields); i++) {
        if (fields[i].value >= fields[i].low && fields[i].value <= fields[i].high) continue;
        char field[32];
        (void)snprintf(field, sizeof field, "%s.%s", name, fields[i].name);
        return crm_check_range(call, field, fields[i].value, fields[i].low, fields[i].high);
    }
    if (drive->limited && drive->low > drive->high)
        return crm_fail(call, CRM_BAD_ARGUMENT, "%s has reversed limits: low is %g, which is above high, %g", name,
                        (double)drive->low, (double)drive->high);
    if (has_no_direction && (drive->motor_speed != 0 || drive->target != 0))
        return crm_fail(call, CRM_BAD_ARGUMENT, "%s.%s is set, but the %s of a %s has no one direction", name,
                        drive->target != 0 ? "target" : "motor_speed", crmd_freedom_name(freedom),
                        crmd_joint_name(type));
    return !pulls_to_target || !drive->limited ||
           crm_fail(call, CRM_BAD_ARGUMENT, "%s.limited is set, but a %s has no limits", name, crmd_joint_name(type));
}

static bool crmd_check_joint_axes(crm_call call, const crmd_joint_def *def) {
    const int type = (int)def->type;
    const bool driven = crmd_drive_acts(&def->turn) || crmd_drive_acts(&def->swing);
    const bool needs_axis = crmd_joint_has(type, CRMD_JOINT_NEEDS_AXIS) ||
                            (driven && crmd_joint_has(type, CRMD_JOINT_NEEDS_AXIS_IF_DRIVEN));
    if (!CRM_CHECK_FINITE(call, "axis", def->axis) || !CRM_CHECK_FINITE(call, "axle", def->axle)) return false;
    if (needs_axis && crmd_length_squared(def->axis) <= CRM_TINY)
        return crm_fail(call, CRM_BAD_ARGUMENT, "axis is zero, but a %s needs one", crmd_joint_name(def->type));
    if (!crmd_joint_has(type, CRMD_JOINT_NEEDS_AXLE)) return true;
    const crmd_spin across = crmd_cross(crmd_direction(def->axis, crmd_zero()), crmd_direction(def->axle, crmd_zero()));
    return crmd_spin_length(across) > CRMD_MIN_AXLE_SINE ||
           crm_fail(call, CRM_BAD_ARGUMENT, "axle is zero or along the axis, but a %s needs one across it",
                    crmd_joint_name(def->type));
}

bool crmd_check_joint_def(const crmd_world *world, crm_call call, const crmd_joint_def *def, int body[2]) {
    unsigned type = 0;
    memcpy(&type, &def->type, sizeof def->type);
    if (type >= CRMD_JOINT_KINDS)
        return crm_fail(call, CRM_BAD_ARGUMENT, "type is %d, which is no crm_joint_type", (int)type);
    for (int side = 0; side < 2; side++) {
        const uint64_t id = side ? def->body_b.id : def->body_a.id;
        const char *field = side ? "body_b" : "body_a";
        body[side] = id ? crmd_find_slot(world, call.function, &world->bodies.slots, field, id) : 0;
        if (id && !body[side]) return false;
    }
    if (body[0] == body[1])
        return crm_fail(call, CRM_BAD_ARGUMENT, "body_a and body_b are %s", body[0] ? "the same body" : "both null");
    if (crmd_joint_has((int)type, CRMD_JOINT_PULLS_TO_TARGET) && !body[1])
        return crm_fail(call, CRM_BAD_ARGUMENT, "body_b is null, but a %s pulls it", crmd_joint_name(def->type));
    const crm_drive *const drives[] = {&def->turn, &def->slide, &def->swing};
    for (unsigned i = 0; i <= CRM_SWING; i++) {
        const crm_freedom freedom = (crm_freedom)i;
        if (!crmd_check_drive(call, crmd_freedom_name(i), def->type, freedom, drives[i]) ||
            (crmd_drive_acts(drives[i]) && !crmd_check_freedom(call, def->type, &freedom)))
            return false;
    }
    return crmd_check_point(world, call, "anchor", def->anchor) &&
           crmd_check_point(world, call, "anchor_b", def->anchor_b) && crmd_check_joint_axes(call, def) &&
           crm_check_not_negative(call, "break_force", def->break_force) &&
           crm_check_not_negative(call, "break_torque", def->break_torque);
}
