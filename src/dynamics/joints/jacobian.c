// One routine for each kind of joint, which writes the rows in the order that world/joint_kinds.h lists. A joint's
// slide, turn and swing are the public names of its translation along its axis, rotation about it, and tilt of it.
#include "dynamics/joints/jacobian.h"

#include "base/assert.h"
#include "base/table.h"
#include "dynamics/joints/angular_rows.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/joints/lane_jacobians.h"
#include "dynamics/joints/transmissions.h"
#include "world/joint_details.h"
#include "world/joint_kinds.h"
#include "world/joint_layout.h"

#include <string.h>

// Anchors nearer than this give no direction: the square of their distance is close to underflow.
#define CRMD_MIN_ANCHOR_DISTANCE 1e-15f

// The fraction of its length by which an arm may reach past its anchor. A gap wider than that is no small error.
#define CRMD_MAX_ARM_CHANGE 0.25f

typedef struct crmd_jacobian_input {
    crmd_vec_x8 separation; // from a's anchor to b's
    const crmd_joint_frames_x8 *frames;
    const crm_lanes *arm_length; // by side
    const crmd_rot_x8 *body_rot; // by side
    crmd_row_layout layout;
} crmd_jacobian_input;

// Writes at least the rows of the layout. out->arm is already set.
typedef void crmd_jacobian_routine(const crmd_jacobian_input *in, crmd_joint_jacobian *out);

// The rotation of one of the joint's frames in the world.
CRM_INLINE crmd_rot_x8 crmd_joint_frame_rot(const crmd_jacobian_input *in, int side) {
    return crmd_rot_x8_mul(in->body_rot[side], in->frames->frame[side].rot);
}

// C = separation, a row for each of the world's axes. The force acts on each body at the end of the given arm.
CRM_INLINE void crmd_world_axis_rows(crmd_vec_x8 arm_a, crmd_vec_x8 arm_b, crmd_vec_x8 separation,
                                     crmd_joint_jacobian *out) {
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) out->row[axis] =
        crmd_linear_row(crmd_vec_x8_splat(crmd_unit(axis)), arm_a, arm_b, separation);
}

// Those rows for anchors that are meant to coincide. Opposite forces at two anchors that are slightly apart would be a
// torque from nowhere, so both act at one point between them. Each arm reaches across its own share of the gap: none of
// it for a fixed pivot, or for a wheel's centre.
CRM_INLINE void crmd_point_rows(const crmd_jacobian_input *in, crmd_joint_jacobian *out) {
    const crm_lanes span = crm_lanes_max(crm_lanes_add(in->arm_length[0], in->arm_length[1]),
                                         crm_lanes_scale(crmd_vec_x8_length(in->separation), 1 / CRMD_MAX_ARM_CHANGE));
    const crmd_vec_x8 share = crmd_vec_x8_scale(in->separation, crm_lanes_inverse(span));
    crmd_world_axis_rows(crmd_vec_x8_add_scaled(out->arm[0], share, in->arm_length[0]),
                         crmd_vec_x8_sub_scaled(out->arm[1], share, in->arm_length[1]), in->separation, out);
}

// C = separation in a's frame: across the axis in the first rows, and along it in the row of the slide. The directions
// turn with a, so a's arm reaches to b's anchor.
static void crmd_line_rows(const crmd_jacobian_input *in, crmd_rot_x8 a, crmd_joint_jacobian *out) {
    const int slide = crmd_freedom_row(in->layout.type, CRM_SLIDE);
    const crmd_vec_x8 arm_a = crmd_vec_x8_add(out->arm[0], in->separation);
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        out->row[axis ? axis - 1 : slide] =
            crmd_linear_row(crmd_rot_x8_axis(a, axis), arm_a, out->arm[1], in->separation);
}

static void crmd_hinge_jacobian(const crmd_jacobian_input *in, crmd_joint_jacobian *out) {
    crmd_point_rows(in, out);
    crmd_hinge_angular_rows(crmd_joint_frame_rot(in, 0), crmd_joint_frame_rot(in, 1), out->row + CRMD_DIMENSIONS);
}

static void crmd_ball_joint_jacobian(const crmd_jacobian_input *in, crmd_joint_jacobian *out) {
    crmd_point_rows(in, out);
    const int angles = in->layout.rows - CRMD_DIMENSIONS;
    if (!angles) return;
    crmd_ball_angular_rows(crmd_joint_frame_rot(in, 0), crmd_joint_frame_rot(in, 1), in->frames->swing_target, angles,
                           out->row + CRMD_DIMENSIONS);
}

static void crmd_slider_jacobian(const crmd_jacobian_input *in, crmd_joint_jacobian *out) {
    const crmd_rot_x8 a = crmd_joint_frame_rot(in, 0);
    crmd_line_rows(in, a, out);
    crmd_weld_angular_rows(a, crmd_joint_frame_rot(in, 1), out->row + CRMD_DIMENSIONS - 1);
}

// C = |separation|, less the initial length if the row is locked.
static void crmd_distance_joint_jacobian(const crmd_jacobian_input *in, crmd_joint_jacobian *out) {
    const crm_lanes length = crmd_vec_x8_length(in->separation);
    const crmd_vec_x8 direction = crmd_vec_x8_select(crm_lanes_less(crm_lanes_splat(CRMD_MIN_ANCHOR_DISTANCE), length),
                                                     crmd_vec_x8_scale(in->separation, crm_lanes_inverse(length)),
                                                     crmd_vec_x8_splat(crmd_unit(0)));
    out->row[0] = crmd_linear_row(direction, out->arm[0], out->arm[1], in->separation);
    if (in->layout.locked) out->row[0].position = crm_lanes_sub(length, in->frames->length);
}

static void crmd_weld_jacobian(const crmd_jacobian_input *in, crmd_joint_jacobian *out) {
    crmd_point_rows(in, out);
    crmd_weld_angular_rows(crmd_joint_frame_rot(in, 0), crmd_joint_frame_rot(in, 1), out->row + CRMD_DIMENSIONS);
}

static void crmd_wheel_jacobian(const crmd_jacobian_input *in, crmd_joint_jacobian *out) {
    const crmd_rot_x8 a = crmd_joint_frame_rot(in, 0);
    crmd_line_rows(in, a, out);
    crmd_wheel_angular_rows(a, crmd_joint_frame_rot(in, 1), out->row + CRMD_DIMENSIONS - 1, out->row + CRMD_DOFS - 1);
}

static void crmd_grab_jacobian(const crmd_jacobian_input *in, crmd_joint_jacobian *out) {
    crmd_world_axis_rows(out->arm[0], out->arm[1], in->separation, out);
}

// Writes every axis's row, solved or not. The slides are as in crmd_line_rows.
static void crmd_general_jacobian(const crmd_jacobian_input *in, crmd_joint_jacobian *out) {
    const crmd_row_layout layout = in->layout;
    const crmd_rot_x8 a = crmd_joint_frame_rot(in, 0);
    const crmd_vec_x8 arm_a = crmd_vec_x8_add(out->arm[0], in->separation);
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        out->row[crmd_axis_row(layout, axis)] =
            crmd_linear_row(crmd_rot_x8_axis(a, axis), arm_a, out->arm[1], in->separation);
    crmd_jacobian_row_x8 turns[CRMD_SPIN_AXES];
    crmd_axis_angular_rows(a, crmd_joint_frame_rot(in, 1), layout.axes >> CRMD_MAIN_AXIS_SHIFT,
                           crmd_locked_turns(layout) == 1, turns);
    for (int i = 0; i < CRMD_SPIN_AXES; i++) out->row[crmd_axis_row(layout, CRMD_DIMENSIONS + i)] = turns[i];
}

// By crm_joint_type.
static crmd_jacobian_routine *const crmd_jacobian_routines[CRMD_JOINT_KINDS] = {
    crmd_hinge_jacobian,          crmd_ball_joint_jacobian, crmd_slider_jacobian,
    crmd_distance_joint_jacobian, crmd_weld_jacobian,       crmd_wheel_jacobian,
    crmd_grab_jacobian,           crmd_general_jacobian,    crmd_general_jacobian};

// The angle that differs from `wrapped` by whole revolutions, and is nearest to `previous`.
CRM_INLINE crm_lanes crmd_unwrap_angle(crm_lanes wrapped, crm_lanes previous) {
    const crm_lanes revolutions = crm_lanes_round(crm_lanes_scale(crm_lanes_sub(previous, wrapped), 1 / (2 * CRM_PI)));
    return crm_lanes_add(wrapped, crm_lanes_scale(revolutions, 2 * CRM_PI));
}

void crmd_compute_jacobian_x8(crmd_row_layout layout, const crmd_joint_frames_x8 *frames, const crm_lanes arm_length[2],
                              const crmd_rot_x8 rot[2], crmd_vec_x8 center_offset, crm_lanes *angle,
                              crmd_joint_jacobian *out) {
    CRM_ASSERT(layout.type < CRMD_JOINT_KINDS && crmd_jacobian_routines[layout.type]);
    CRM_ASSERT(layout.locked <= layout.rows && layout.rows <= CRMD_JOINT_ROWS);
    const crmd_vec_x8 arm_a = out->arm[0] = crmd_vec_x8_rotate(rot[0], frames->frame[0].position);
    const crmd_vec_x8 arm_b = out->arm[1] = crmd_vec_x8_rotate(rot[1], frames->frame[1].position);
    const crmd_jacobian_input in = {crmd_vec_x8_add(center_offset, crmd_vec_x8_sub(arm_b, arm_a)), frames, arm_length,
                                    rot, layout};
    crmd_jacobian_routines[layout.type](&in, out);
    const int counted = crmd_counted_row(layout);
    if (counted == CRMD_NO_ROW) return;
    crm_lanes *turn = &out->row[counted].position;
    *angle = *turn = crmd_unwrap_angle(*turn, *angle);
}

// Runs the wide routine with the same joint in every lane, so that both give the same bits.
void crmd_compute_jacobian(const crmd_world *world, int joint, crmd_row_layout layout, crmd_dframe a, crmd_dframe b,
                           crmd_jacobian_row *rows) {
    const crmd_transmission_pose pose = crmd_transmission_pose_at(world, joint, a, b);
    if (crmd_joint_has(layout.type, CRMD_JOINT_TRANSMITS)) {
        crmd_joint_progress progress = crmd_detail_of(world, joint)->progress;
        crmd_transmission_rows(world, joint, &pose, world->joints.forces[joint].reaction.angle, &progress, rows);
        rows[0].transmits = true;
        return;
    }
    const int same[CRM_LANES] = {0};
    crmd_joint_frames_x8 frames;
    CRM_GATHER(frames, world->joints.frames + joint, same);
    crmd_rot_x8 rot[2];
    for (int side = 0; side < 2; side++) CRM_GATHER_MEMBER(rot[side], pose.body + side, rot, same);
    crm_lanes angle = crm_lanes_splat(world->joints.forces[joint].reaction.angle);
    crmd_joint_jacobian wide;
    crm_lanes arm_length[2];
    for (int side = 0; side < 2; side++)
        arm_length[side] = crm_lanes_scale(crmd_vec_x8_length(frames.frame[side].position),
                                           crmd_body_is(world, world->joints.edge[joint].body[side], CRMD_IS_DYNAMIC));
    const crmd_vec_x8 center_offset = crmd_vec_x8_splat(pose.center_offset);
    if (crmd_joint_has(layout.type, CRMD_JOINT_FOLLOWS_PATH))
        crmd_compute_path_joint(world, joint, &frames, arm_length, rot, center_offset, &angle, &wide);
    else
        crmd_compute_jacobian_x8(layout, &frames, arm_length, rot, center_offset, &angle, &wide);
    for (int row = 0; row < layout.rows; row++) {
        float floats[CRM_FLOATS(wide.row[0])];
        for (int i = 0; i < CRM_COUNT(floats); i++) floats[i] = crm_lanes_first(((const crm_lanes *)&wide.row[row])[i]);
        memcpy(&rows[row], floats, sizeof floats);
        rows[row].transmits = rows[row].two_ways = false;
    }
}
