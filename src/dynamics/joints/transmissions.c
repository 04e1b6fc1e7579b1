// Gears and racks are functions of the pose of one body against the other, so they conserve momentum and hold on a
// moving vehicle. Their force then acts where the teeth would meet. They hold an angle and not only a speed, and whole
// turns are counted in whole teeth, so no error adds up.
#include "dynamics/joints/transmissions.h"

#include "base/assert.h"
#include "base/memory.h"
#include "math/vector.h"
#include "world/joint_details.h"
#include "world/joint_kinds.h"
#include "world/tuning.h"

// Two units in the last place of a float, which a ratio of two radii may be off by.
#define CRMD_RATIO_TOLERANCE 2.4e-7

// Radians of the faster gear. Gears that a teleport or a jam has put further out of mesh take the nearest tooth.
#define CRMD_MAX_GEAR_ERROR 0.25f

// The sine of the angle between two gears' axes from which they are crossed.
#define CRMD_CROSSED_AXES_SINE 0.2f

// An angle's Jacobian stops growing at this sine between its reference and its axis, where it has no meaning.
#define CRMD_MIN_REFERENCE_SINE 0.05f

// A joint's frames in the world's axes.
typedef struct crmd_transmission_frames {
    crmd_rot rot[2];
    crmd_vec arm[2];     // from each centre of mass to its anchor
    crmd_vec separation; // from a's anchor to b's
} crmd_transmission_frames;

static crmd_transmission_frames crmd_transmission_frames_at(const crmd_world *world, int joint,
                                                            const crmd_transmission_pose *pose) {
    crmd_transmission_frames frames;
    for (int side = 0; side < 2; side++) {
        const crmd_frame local = world->joints.frames[joint].frame[side];
        frames.rot[side] = crmd_rot_mul(pose->body[side].rot, local.rot);
        frames.arm[side] = crmd_rotate(pose->body[side].rot, local.position);
    }
    frames.separation = crmd_add(pose->center_offset, crmd_sub(frames.arm[1], frames.arm[0]));
    return frames;
}

// The angle about a frame's axis x from a reference direction r to the frame's y. If the frame turns at w,
//
//     d angle / dt = spin . w - gradient . dr/dt,    gradient = (x cross r) / |x cross r|^2,    spin = r cross gradient
typedef struct crmd_gear_angle {
    float angle;
    crmd_vec gradient;
    crmd_spin spin;
} crmd_gear_angle;

CRM_INLINE crmd_spin crmd_gear_axis(crmd_rot rot) { return crmd_spin_rotate(rot, crmd_spin_unit(0)); }

static crmd_gear_angle crmd_measure_gear(crmd_rot rot, crmd_vec reference) {
    const crmd_vec y = crmd_rotate(rot, crmd_unit(1)), across = crmd_spin_cross(crmd_gear_axis(rot), reference);
    const float squared = crm_max(crmd_length_squared(across),
                                  CRMD_MIN_REFERENCE_SINE * CRMD_MIN_REFERENCE_SINE * crmd_length_squared(reference));
    crmd_gear_angle result;
    result.angle = crm_atan2(crmd_dot(y, across), crmd_dot(y, reference));
    result.gradient = crmd_scale(across, squared > CRM_TINY ? 1 / squared : 0);
    result.spin = crmd_cross(reference, result.gradient);
    return result;
}

// The number that differs from `value` by whole periods, and is nearest to `near_to`.
CRM_INLINE float crmd_nearest_repeat(float value, float near_to, float period) {
    return value + period * crm_round((near_to - value) / period);
}

// C = angle_a + ratio angle_b, with each angle between -pi and pi, and without the phase.
static crmd_jacobian_row crmd_raw_gear_row(const crmd_joint_detail *detail, const crmd_transmission_frames *frames,
                                           float angles[2]) {
    crmd_gear_angle gear[2];
    CRM_CLEAR(gear[1]);
    for (int side = 0; side < (detail->mount == CRMD_GEARS_AS_ONE ? 1 : 2); side++) {
        crmd_vec reference = detail->mount == CRMD_GEARS_IN_LINE ? detail->reference : frames->separation;
        if (detail->mount == CRMD_GEARS_CROSSED) reference = crmd_rotate(frames->rot[1 - side], crmd_unit(0));
        if (detail->mount == CRMD_GEARS_AS_ONE) reference = crmd_rotate(frames->rot[1], crmd_unit(1));
        gear[side] = crmd_measure_gear(frames->rot[side], reference);
    }
    crmd_jacobian_row row;
    CRM_CLEAR(row);
    row.angular[0] = crmd_spin_scale(gear[0].spin, -1);
    row.angular[1] = crmd_spin_scale(gear[1].spin, detail->ratio);
    if (detail->mount == CRMD_GEARS_SIDE_BY_SIDE) {
        row.linear = crmd_neg(crmd_add_scaled(gear[0].gradient, gear[1].gradient, detail->ratio));
        for (int side = 0; side < 2; side++)
            row.angular[side] = crmd_spin_add(row.angular[side], crmd_cross(frames->arm[side], row.linear));
    } else if (detail->mount != CRMD_GEARS_IN_LINE) {
        row.angular[0] = row.angular[1] = crmd_spin_add(row.angular[0], row.angular[1]);
    }
    row.position = gear[0].angle + detail->ratio * gear[1].angle;
    angles[0] = gear[0].angle;
    angles[1] = gear[1].angle;
    return row;
}

CRM_INLINE int crmd_slower_gear(const crmd_joint_detail *detail) { return detail->teeth[1] >= detail->teeth[0]; }

// A whole turn of the faster gear changes nothing, so it may turn at any speed. One of the slower gear leaves the
// faster some teeth ahead.
static crmd_jacobian_row crmd_gear_row(const crmd_joint_detail *detail, const crmd_transmission_frames *frames,
                                       bool locked, float previous, crmd_joint_progress *progress) {
    float angles[2];
    crmd_jacobian_row row = crmd_raw_gear_row(detail, frames, angles);
    const int slow = crmd_slower_gear(detail), teeth = detail->teeth[1 - slow];
    const int turns = (progress->at - angles[slow] > CRM_PI) - (angles[slow] - progress->at > CRM_PI);
    const int direction = slow && detail->ratio < 0 ? -1 : 1;
    if (crm_is_finite(angles[slow])) progress->at = angles[slow]; // it is not if a body is blowing up
    progress->count = (progress->count + direction * turns * detail->teeth[slow]) % teeth;
    const float weight = slow ? 1 : crm_abs(detail->ratio), period = 2 * CRM_PI * weight, pitch = period / (float)teeth;
    row.position = crmd_nearest_repeat(row.position + pitch * (float)progress->count - detail->phase,
                                       locked ? 0 : previous, period);
    const float error = crm_abs(row.position);
    if (locked && error > CRMD_MAX_GEAR_ERROR * weight && error <= period) {
        const float skipped = crm_round(row.position / pitch);
        progress->count = (progress->count - (int)skipped) % teeth;
        row.position -= skipped * pitch;
    }
    return row;
}

// C = x_b . separation - (the pinion's angle against the rack) / ratio, without the phase.
static crmd_jacobian_row crmd_raw_rack_row(const crmd_joint_detail *detail, const crmd_transmission_frames *frames) {
    const crmd_gear_angle pinion = crmd_measure_gear(frames->rot[0], crmd_rotate(frames->rot[1], detail->reference));
    const float radius = 1 / detail->ratio;
    crmd_jacobian_row row;
    CRM_CLEAR(row);
    row.linear = crmd_rotate(frames->rot[1], crmd_unit(0));
    const crmd_vec arm[2] = {frames->arm[0], crmd_sub(frames->arm[1], frames->separation)};
    for (int side = 0; side < 2; side++)
        row.angular[side] = crmd_spin_add_scaled(crmd_cross(arm[side], row.linear), pinion.spin, radius);
    row.position = crmd_dot(row.linear, frames->separation) - radius * pinion.angle;
    return row;
}

// C = length_a + ratio length_b, and then each of those lengths alone.
static void crmd_pulley_rows(const crmd_joint_detail *detail, const crmd_transmission_frames *frames,
                             const crmd_transmission_pose *pose, crmd_jacobian_row rows[CRMD_PULLEY_ROWS]) {
    for (int side = 0; side < 2; side++) {
        const crmd_vec rope = crmd_add(crmd_offset_from(detail->pulley[side], pose->body[side].position),
                                       crmd_add(pose->displacement[side], frames->arm[side]));
        const crmd_vec away = crmd_direction(rope, crmd_neg(crmd_unit(1))), linear = side ? away : crmd_neg(away);
        crmd_jacobian_row *end = &rows[1 + side];
        CRM_CLEAR(*end);
        end->two_ways = true;
        *(side ? &end->linear : &end->linear_a) = linear;
        end->angular[side] = crmd_cross(frames->arm[side], linear);
        end->position = crmd_length(rope);
    }
    rows[0] = rows[1];
    rows[0].linear = crmd_scale(rows[2].linear, detail->ratio);
    rows[0].angular[1] = crmd_spin_scale(rows[2].angular[1], detail->ratio);
    rows[0].position += detail->ratio * rows[2].position;
}

void crmd_transmission_rows(const crmd_world *world, int joint, const crmd_transmission_pose *pose, float previous,
                            crmd_joint_progress *progress, crmd_jacobian_row *rows) {
    const crmd_joint_detail *detail = crmd_detail_of(world, joint);
    const crmd_transmission_frames frames = crmd_transmission_frames_at(world, joint, pose);
    const crm_joint_type type = world->joints.setting[joint].type;
    const bool locked = world->joints.edge[joint].layout.locked != 0;
    if (type == CRM_PULLEY_JOINT) {
        crmd_pulley_rows(detail, &frames, pose, rows);
    } else if (type == CRM_GEAR_JOINT) {
        rows[0] = crmd_gear_row(detail, &frames, locked, previous, progress);
    } else {
        CRM_ASSERT(type == CRM_RACK_JOINT);
        rows[0] = crmd_raw_rack_row(detail, &frames);
        rows[0].position = crmd_nearest_repeat(rows[0].position - detail->phase, locked ? 0 : previous,
                                               2 * CRM_PI / crm_abs(detail->ratio));
    }
}

// The convergents of its continued fraction, up to the first that is near enough.
void crmd_count_teeth(float ratio, int teeth[2]) {
    const double wanted = (double)crm_abs(ratio);
    double rest = wanted;
    int earlier[2] = {1, 0};
    teeth[0] = 0;
    teeth[1] = 1;
    for (;;) {
        const int whole = (int)rest;
        for (int side = 0; side < 2; side++) {
            const int next = whole * teeth[side] + earlier[side];
            earlier[side] = teeth[side];
            teeth[side] = next;
        }
        const double error = (double)teeth[1] / (double)teeth[0] - wanted;
        if (error <= CRMD_RATIO_TOLERANCE * wanted && -error <= CRMD_RATIO_TOLERANCE * wanted) return;
        rest = 1 / (rest - (double)whole);
    }
}

static crmd_gear_mount crmd_choose_gear_mount(const crmd_transmission_frames *frames, float ratio, float slop) {
    const crmd_spin axis = crmd_gear_axis(frames->rot[0]);
    const float cosine = crmd_spin_dot(axis, crmd_gear_axis(frames->rot[1]));
    if (1 - cosine * cosine > CRMD_CROSSED_AXES_SINE * CRMD_CROSSED_AXES_SINE) return CRMD_GEARS_CROSSED;
    const float across = crmd_length(crmd_spin_cross(axis, frames->separation));
    if (across > crm_max(slop, 2 * CRMD_MIN_REFERENCE_SINE * crmd_length(frames->separation)))
        return CRMD_GEARS_SIDE_BY_SIDE;
    return ratio == (cosine > 0 ? -1.0f : 1.0f) ? CRMD_GEARS_AS_ONE : CRMD_GEARS_IN_LINE;
}

void crmd_mesh_teeth(crmd_world *world, int joint, float ratio, float slip) {
    crmd_joint_detail *detail = crmd_detail_of(world, joint);
    const int *body = world->joints.edge[joint].body;
    const crmd_dframe a = world->bodies.transform[body[0]], b = world->bodies.transform[body[1]];
    const crmd_transmission_pose pose = crmd_transmission_pose_at(world, joint, a, b);
    const crmd_transmission_frames frames = crmd_transmission_frames_at(world, joint, &pose);
    const crmd_vec mark = crmd_rotate(frames.rot[0], crmd_unit(1));
    detail->ratio = ratio;
    world->joints.forces[joint].reaction.angle = slip;
    if (world->joints.setting[joint].type == CRM_RACK_JOINT) {
        detail->reference = crmd_unrotate(frames.rot[1], mark);
        detail->phase = crmd_raw_rack_row(detail, &frames).position - slip;
        return;
    }
    crmd_count_teeth(ratio, detail->teeth);
    detail->mount = (uint8_t)crmd_choose_gear_mount(&frames, ratio, 0.1f * CRMD_SLOP * world->unit);
    // The vertical stays across an axle however a vehicle steers.
    const bool upright = crmd_length(crmd_spin_cross(crmd_gear_axis(frames.rot[0]), crmd_unit(1))) < 0.5f;
    detail->reference = upright ? mark : crmd_unit(1);
    float angles[2];
    detail->phase = crmd_raw_gear_row(detail, &frames, angles).position - slip;
    detail->progress.at = angles[crmd_slower_gear(detail)];
    detail->progress.count = 0;
}
