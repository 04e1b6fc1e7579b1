// What each kind of joint allows comes from its descriptor.
#include "world/joint_checks.h"

#include "base/assert.h"
#include "base/table.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/joint_kinds.h"
#include "world/joint_path.h"
#include "world/joint_records.h"
#include "world/tuning.h"

#include <stdio.h>
#include <string.h>

// Far past any that moves differently, and small enough that the damping cannot overflow.
#define CRMD_MAX_DAMPING_RATIO 1e6f

// The sine of the angle between a wheel's axle and its axis, under which rounding would decide the axle's direction.
#define CRMD_MIN_AXLE_SINE 1e-3f

// Past this ratio or its inverse, the rounding of one side's motion would be a visible motion of the other.
#define CRMD_MAX_JOINT_RATIO 1e4f

// A path's parameter is a float, which must be able to tell its points apart: this is 16 units in its last place.
#define CRMD_MIN_PATH_STEP 2e-6f

// The cosine of the angle at a path's point past which it doubles back, and so would have no direction there.
#define CRMD_MIN_PATH_COSINE (-0.99f)

const char *crmd_joint_name(crm_joint_type type) { return crmd_joint_kind_of((int)type)->name; }

const char *crmd_freedom_name(unsigned freedom) {
    const char *const names[] = {"turn", "slide", "swing", "slide_y", "slide_z", "turn_y", "turn_z"};
    CRM_ASSERT(freedom < CRMD_ALL_FREEDOMS);
    return names[freedom];
}

bool crmd_check_freedom(crm_call call, crm_joint_type type, const crm_freedom *freedom) {
    unsigned value = 0;
    memcpy(&value, freedom, sizeof *freedom);
    if (value >= CRMD_ALL_FREEDOMS)
        return crm_fail(call, CRM_BAD_ARGUMENT, "freedom is %d, which is no crm_freedom", (int)value);
    return crmd_has_freedom((int)type, (int)value) ||
           crm_fail(call, CRM_BAD_ARGUMENT, "a %dD %s has no freedom to %s", CRMD_DIMENSIONS, crmd_joint_name(type),
                    crmd_freedom_name(value));
}

bool crmd_check_drive(crm_call call, const char *name, crm_joint_type type, crm_freedom freedom,
                      const crm_drive *drive) {
    const bool cone = freedom == CRM_SWING && crmd_joint_has((int)type, CRMD_JOINT_SWING_IS_CONE);
    const bool has_no_limits =
        crmd_joint_has((int)type, CRMD_JOINT_PULLS_TO_TARGET) || crmd_joint_has((int)type, CRMD_JOINT_DRIVES_EVERY_WAY);
    const bool never_negative = cone || crmd_joint_has((int)type, CRMD_JOINT_SLIDE_IS_LENGTH);
    const bool has_no_direction = cone || has_no_limits;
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
    return !has_no_limits || !drive->limited ||
           crm_fail(call, CRM_BAD_ARGUMENT, "%s.limited is set, but a %s has no limits", name, crmd_joint_name(type));
}

bool crmd_check_given_drive(crm_call call, crm_joint_type type, int index, const crm_drive *drive) {
    const crm_freedom freedom = (crm_freedom)index;
    return crmd_check_drive(call, crmd_freedom_name((unsigned)index), type, freedom, drive) &&
           (!crmd_drive_acts(drive) || crmd_check_freedom(call, type, &freedom));
}

static bool crmd_check_joint_axes(crm_call call, const crmd_joint_def *def) {
    const int type = (int)def->type;
    const bool driven = crmd_drive_acts(&def->turn) || crmd_drive_acts(&def->swing);
    const bool needs_axis = crmd_joint_has(type, CRMD_JOINT_NEEDS_AXIS) ||
                            (driven && crmd_joint_has(type, CRMD_JOINT_NEEDS_AXIS_IF_DRIVEN));
    if (!CRM_CHECK_FINITE(call, "axis", def->axis) || !CRM_CHECK_FINITE(call, "axle", def->axle)) return false;
    if (needs_axis && crmd_length_squared(def->axis) <= CRM_TINY)
        return crm_fail(call, CRM_BAD_ARGUMENT, "axis is zero, but a %s needs one", crmd_joint_name(def->type));
    if (CRMD_DIMENSIONS == 3 && type == CRM_RACK_JOINT && crmd_length_squared(def->axle) <= CRM_TINY)
        return crm_fail(call, CRM_BAD_ARGUMENT, "axle is zero, but a pinion needs one");
    if (!crmd_joint_has(type, CRMD_JOINT_NEEDS_AXLE)) return true;
    const crmd_spin across = crmd_cross(crmd_direction(def->axis, crmd_zero()), crmd_direction(def->axle, crmd_zero()));
    return crmd_spin_length(across) > CRMD_MIN_AXLE_SINE ||
           crm_fail(call, CRM_BAD_ARGUMENT, "axle is zero or along the axis, but a %s needs one across it",
                    crmd_joint_name(def->type));
}

bool crmd_check_ratio(crm_call call, crm_joint_type type, float ratio, float unit) {
    if (!crmd_joint_has((int)type, CRMD_JOINT_TRANSMITS))
        return crm_fail(call, CRM_BAD_ARGUMENT, "ratio is set, but a %s has none", crmd_joint_name(type));
    const float scale = type == CRM_RACK_JOINT ? 1 / unit : 1;
    const float low = scale / CRMD_MAX_JOINT_RATIO, high = scale * CRMD_MAX_JOINT_RATIO;
    if (ratio < 0 && crmd_joint_has((int)type, CRMD_JOINT_HAS_TEETH))
        return crm_check_range(call, "ratio", ratio, -high, -low);
    return crm_check_range(call, "ratio", ratio, low, high);
}

static bool crmd_check_path_points(const crmd_world *world, crm_call call, const crmd_joint_path *path) {
    for (int i = 0; i < path->count; i++) {
        crmd_item_call item;
        if (!crmd_check_point(world, crmd_call_for_item(&item, call, "path.points", i), "the point", path->points[i]))
            return false;
        if (!path->ups || CRMD_DIMENSIONS == 2) continue;
        if (!CRM_CHECK_FINITE(crmd_call_for_item(&item, call, "path.ups", i), "the direction", path->ups[i]))
            return false;
    }
    return true;
}

static bool crmd_check_path(const crmd_world *world, crm_call call, const crmd_joint_path *path) {
    if (!crmd_check_count(call, "path.count", path->count, path->closed ? 3 : 2, CRMD_MAX_PATH_POINTS) ||
        !crm_check_not_null(call, "path.points", path->points) || !crmd_check_path_points(world, call, path))
        return false;
    const int count = path->count, chords = path->closed ? count : count - 1;
    float length = 0;
    for (int i = 0; i < count; i++) {
        const int from = crm_min_int(i, chords - 1), to = (from + 1) % count;
        const crmd_vec chord = crmd_sub(path->points[to], path->points[from]),
                       along = crmd_direction(chord, crmd_zero());
        length += crmd_length(chord);
        if (!(crmd_length(chord) > crm_max(CRMD_MIN_PATH_STEP * length, CRMD_MIN_LENGTH * world->unit)))
            return crm_fail(call, CRM_BAD_ARGUMENT, "path.points[%d] and [%d] are at one place", from, to);
        const crmd_vec next = crmd_direction(crmd_sub(path->points[(to + 1) % count], path->points[to]), along);
        if ((path->closed || to + 1 < count) && crmd_dot(along, next) < CRMD_MIN_PATH_COSINE)
            return crm_fail(call, CRM_BAD_ARGUMENT, "the path doubles back at path.points[%d]", to);
        if (path->ups && CRMD_DIMENSIONS == 3 &&
            !(crmd_spin_length(crmd_cross(along, crmd_direction(path->ups[i], along))) > CRMD_MIN_AXLE_SINE))
            return crm_fail(call, CRM_BAD_ARGUMENT, "path.ups[%d] is zero or along the path", i);
    }
    return true;
}

static bool crmd_check_joint_frames(const crmd_world *world, crm_call call, const crmd_joint_def *def) {
    if (!crmd_check_point(world, call, "frame_a.position", def->frame_a.position) ||
        !crmd_check_rotation(call, "frame_a.rotation", def->frame_a.rotation) ||
        !crmd_check_point(world, call, "frame_b.position", def->frame_b.position) ||
        !crmd_check_rotation(call, "frame_b.rotation", def->frame_b.rotation) ||
        !crmd_check_point(world, call, "anchor", def->anchor) ||
        !crmd_check_point(world, call, "anchor_b", def->anchor_b))
        return false;
    if (def->use_frames) return true;
    for (int side = 0; side < 2; side++) {
        const crmd_frame frame = crmd_frame_import(side ? def->frame_b : def->frame_a);
        if (crmd_length_squared(frame.position) > 0 || !crmd_rot_is_identity(frame.rot))
            return crm_fail(call, CRM_BAD_ARGUMENT, "%s is set, but use_frames is not", side ? "frame_b" : "frame_a");
    }
    return crmd_check_joint_axes(call, def);
}

// Fails if a field is set that this kind of joint has no use for.
static bool crmd_check_unused(crm_call call, const crmd_joint_def *def, const char *field, bool set,
                              enum crmd_joint_trait trait) {
    return !set || crmd_joint_has((int)def->type, trait) ||
           crm_fail(call, CRM_BAD_ARGUMENT, "%s is set, but a %s has none", field, crmd_joint_name(def->type));
}

// The fields that only some kinds have.
static bool crmd_check_joint_details(const crmd_world *world, crm_call call, const crmd_joint_def *def) {
    const bool has_pulleys = crmd_length_squared(def->pulley_a) + crmd_length_squared(def->pulley_b) != 0;
    if (!crmd_check_unused(call, def, "length", def->length != 0, CRMD_JOINT_SLIDE_IS_LENGTH) ||
        !crmd_check_unused(call, def, "pulley_a or pulley_b", has_pulleys, CRMD_JOINT_PULLS_TWO_WAYS) ||
        !crmd_check_unused(call, def, "path", def->path.count != 0, CRMD_JOINT_FOLLOWS_PATH) ||
        !crmd_check_unused(call, def, "locks", def->locks != 0, CRMD_JOINT_PER_AXIS) ||
        !crm_check_range(call, "length", def->length, 0, CRMD_MAX_LENGTH * world->unit) ||
        !crmd_check_point(world, call, "pulley_a", def->pulley_a) ||
        !crmd_check_point(world, call, "pulley_b", def->pulley_b) || !crmd_check_locks(call, def->locks))
        return false;
    if ((def->ratio != 0 || def->type == CRM_RACK_JOINT) && !crmd_check_ratio(call, def->type, def->ratio, world->unit))
        return false;
    for (int axis = 0; axis < CRMD_DOFS; axis++) {
        const int freedom = crmd_axis_freedom(axis);
        if ((def->locks & crmd_axis_lock(axis)) && crmd_drive_acts(crmd_def_drive(def, freedom)))
            return crm_fail(call, CRM_BAD_ARGUMENT, "%s has a drive, but is in locks",
                            crmd_freedom_name((unsigned)freedom));
    }
    return !crmd_joint_has((int)def->type, CRMD_JOINT_FOLLOWS_PATH) || crmd_check_path(world, call, &def->path);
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
    for (int freedom = 0; freedom < CRMD_ALL_FREEDOMS; freedom++)
        if (!crmd_check_given_drive(call, def->type, freedom, crmd_def_drive(def, freedom))) return false;
    return crmd_check_joint_frames(world, call, def) && crmd_check_joint_details(world, call, def) &&
           crm_check_not_negative(call, "break_force", def->break_force) &&
           crm_check_not_negative(call, "break_torque", def->break_torque);
}
