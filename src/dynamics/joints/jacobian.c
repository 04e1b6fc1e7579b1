// Implements jacobian.h.
#include "dynamics/joints/jacobian.h"

#include "base/table.h"
#include "dynamics/joints/angular_rows.h"

#include <string.h>

// The gauges of b's anchor across a's axis, and along it in `slide`.
static void crmd_jacobian_line(crmd_rot_x8 frame, crmd_vec_x8 apart, crmd_joint_jacobian *jacobians, int slide) {
    const crmd_vec_x8 arm = crmd_vec_x8_add(jacobians->arm[0], apart);
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        jacobians->row[axis ? axis - 1 : slide] =
            crmd_jacobian_along(crmd_rot_x8_axis(frame, axis), arm, jacobians->arm[1], apart);
}

void crmd_compute_jacobian_x8(crmd_row_layout layout, const crmd_joint_frames_x8 *frames, const crmd_rot_x8 rot[2],
                              crmd_vec_x8 between, crm_lanes *angle, crmd_joint_jacobian *jacobians) {
    crmd_jacobian_row_x8 *jacobian = jacobians->row;
    const crmd_vec_x8 arm_a = jacobians->arm[0] = crmd_vec_x8_rotate(rot[0], frames->frame[0].position);
    const crmd_vec_x8 arm_b = jacobians->arm[1] = crmd_vec_x8_rotate(rot[1], frames->frame[1].position);
    const crmd_vec_x8 apart = crmd_vec_x8_add(between, crmd_vec_x8_sub(arm_b, arm_a));
    if (layout.type == CRM_DISTANCE_JOINT) {
        const crm_lanes length = crmd_vec_x8_length(apart);
        const crmd_vec_x8 along =
            crmd_vec_x8_select(crm_lanes_less(crm_lanes_splat(1e-15f), length),
                               crmd_vec_x8_scale(apart, crm_lanes_inverse(length)), crmd_vec_x8_splat(crmd_unit(0)));
        jacobian[0] = crmd_jacobian_along(along, arm_a, arm_b, apart);
        if (layout.locked) jacobian[0].position = crm_lanes_sub(length, frames->length);
        return;
    }
    const bool slides = layout.type == CRM_SLIDER_JOINT || layout.type == CRM_WHEEL_JOINT;
    if (!slides) {
        CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) jacobian[axis] =
            crmd_jacobian_along(crmd_vec_x8_splat(crmd_unit(axis)), arm_a, arm_b, apart);
        if (layout.rows == CRMD_DIMENSIONS && layout.type != CRM_HINGE_JOINT) return;
    }

    const crmd_rot_x8 a = crmd_rot_x8_mul(rot[0], frames->frame[0].rot),
                      b = crmd_rot_x8_mul(rot[1], frames->frame[1].rot);
    if (slides) crmd_jacobian_line(a, apart, jacobians, crmd_freedom_row(layout.type, CRM_SLIDE));
    switch (layout.type) {
    case CRM_HINGE_JOINT: crmd_jacobian_hinge(a, b, jacobian + CRMD_DIMENSIONS); break;
    case CRM_WHEEL_JOINT: crmd_jacobian_axle(a, b, jacobian + CRMD_DIMENSIONS - 1, jacobian + CRMD_DOFS - 1); break;
    case CRM_BALL_JOINT:
        crmd_jacobian_ball(a, b, frames->swing_target, layout.rows - CRMD_DIMENSIONS, jacobian + CRMD_DIMENSIONS);
        return;
    default: crmd_jacobian_weld(a, b, jacobian + CRMD_DIMENSIONS - slides); return;
    }
    crm_lanes *turn = &jacobian[CRMD_DOFS - 1].position;
    const crm_lanes whole = crm_lanes_round(crm_lanes_scale(crm_lanes_sub(*angle, *turn), 1 / (2 * CRM_PI)));
    *angle = *turn = crm_lanes_add(*turn, crm_lanes_scale(whole, 2 * CRM_PI));
}

void crmd_compute_jacobian(const crmd_world *world, int joint, crmd_row_layout layout, crmd_frame a, crmd_frame b,
                           crmd_jacobian_row *rows) {
    const int same[CRM_LANES] = {0};
    const crmd_transform places[2] = {{a}, {b}};
    crmd_transform_x8 frame[2];
    crmd_joint_frames_x8 frames;
    CRM_GATHER(frames, world->joints.frames + joint, same);
    for (int side = 0; side < 2; side++) CRM_GATHER(frame[side], places + side, same);
    const crmd_rot_x8 rot[2] = {frame[0].rot, frame[1].rot};
    crm_lanes angle = crm_lanes_splat(world->joints.forces[joint].reaction.angle);
    crmd_joint_jacobian jacobians;
    crmd_compute_jacobian_x8(layout, &frames, rot, crmd_vec_x8_sub(frame[1].position, frame[0].position), &angle,
                             &jacobians);
    for (int row = 0; row < layout.rows; row++) {
        float floats[sizeof *rows / sizeof(float)];
        for (int i = 0; i < CRM_COUNT(floats); i++)
            floats[i] = crm_lanes_first(((const crm_lanes *)&jacobians.row[row])[i]);
        memcpy(&rows[row], floats, sizeof floats);
    }
}
