// Implements angular_rows.h.
#include "dynamics/joints/angular_rows.h"

#include "base/lanes.h"
#include "math/frame.h"

crmd_rot crmd_rot_along(crmd_vec axis, crmd_vec axle) {
    // The shortest turn from x is lost near -x, so that half starts from a frame that faces there.
    const float sign = axis.x < 0 ? -1.0f : 1.0f;
    const crmd_rot start = axis.x < 0 ? crmd_rot_make(crmd_unit(1), 0) : crmd_rot_identity();
    const crmd_rot swung = crmd_rot_normalize(
        crmd_rot_mul(crmd_rot_make(crmd_cross(crmd_make(sign, 0, 0), axis), 1 + sign * axis.x), start));
    const crmd_vec local = crmd_unrotate(swung, axle);
    return crmd_rot_turn(swung, crmd_scale(axis, crm_atan2(local.z, local.y)));
}

// The shorter of the two quaternions of a rotation.
CRM_INLINE crmd_rot_x8 crmd_rot_x8_shorter(crmd_rot_x8 q) {
    const crm_lanes sign =
        crm_lanes_select(crm_lanes_less(q.w, crm_lanes_zero()), crm_lanes_splat(-1), crm_lanes_splat(1));
    return crmd_rot_x8_make(crmd_vec_x8_scale(q.v, sign), crm_lanes_mul(q.w, sign));
}

// Twist has no meaning when the axes are opposed. Its lever stops growing at this value of 1 + cos(swing).
#define CRMD_LEAST_AGREEMENT 0.05f

static crmd_jacobian_row_x8 crmd_jacobian_twist(crmd_rot_x8 a, crmd_rot_x8 b, crmd_vec_x8 axis_a, crmd_vec_x8 axis_b) {
    const crmd_rot_x8 q = crmd_rot_x8_shorter(crmd_rot_x8_mul(crmd_rot_x8_inverse(a), b));
    const crm_lanes agreement =
        crm_lanes_max(crm_lanes_offset(crmd_vec_x8_dot(axis_a, axis_b), 1), crm_lanes_splat(CRMD_LEAST_AGREEMENT));
    const crmd_vec_x8 lever = crmd_vec_x8_scale(crmd_vec_x8_add(axis_a, axis_b), crm_lanes_inverse(agreement));
    return crmd_jacobian_about(crmd_spin_x8_about(lever), crm_lanes_scale(crm_lanes_atan2(q.v.at[0], q.w), 2));
}

// The cosine between a direction of a and one of b.
CRM_INLINE crmd_jacobian_row_x8 crmd_jacobian_square(crmd_vec_x8 of_a, crmd_vec_x8 of_b) {
    return crmd_jacobian_about(crmd_vec_x8_cross(of_b, of_a), crmd_vec_x8_dot(of_a, of_b));
}

// The angle from one direction to another.
static crmd_jacobian_row_x8 crmd_jacobian_swing(crmd_vec_x8 from, crmd_vec_x8 to) {
    const crmd_spin_x8 across = crmd_vec_x8_cross(from, to);
    const crm_lanes sine = crmd_spin_x8_length(across);
    return crmd_jacobian_about(crmd_spin_x8_scale(across, crm_lanes_inverse(sine)),
                               crm_lanes_atan2(sine, crmd_vec_x8_dot(from, to)));
}

void crmd_jacobian_hinge(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 gauges[3]) {
    const crmd_vec_x8 axis = crmd_rot_x8_axis(b, 0), y = crmd_rot_x8_axis(a, 1), z = crmd_rot_x8_axis(a, 2);
    gauges[0] = crmd_jacobian_square(y, axis);
    gauges[1] = crmd_jacobian_square(z, axis);
    gauges[2] = crmd_jacobian_twist(a, b, crmd_vec_x8_product(y, z), axis);
}

void crmd_jacobian_weld(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 gauges[3]) {
    const crmd_rot_x8 q = crmd_rot_x8_shorter(crmd_rot_x8_mul(b, crmd_rot_x8_inverse(a)));
    for (int axis = 0; axis < 3; axis++)
        gauges[axis] = crmd_jacobian_about(crmd_spin_x8_about(crmd_vec_x8_splat(crmd_unit(axis))),
                                           crm_lanes_scale(q.v.at[axis], 2));
}

void crmd_jacobian_ball(crmd_rot_x8 a, crmd_rot_x8 b, crmd_vec_x8 aim, int count, crmd_jacobian_row_x8 gauges[4]) {
    const crmd_vec_x8 axis_a = crmd_rot_x8_axis(a, 0), axis_b = crmd_rot_x8_axis(b, 0);
    gauges[0] = crmd_jacobian_twist(a, b, axis_a, axis_b);
    gauges[1] = crmd_jacobian_swing(axis_a, axis_b);
    if (count <= 2) return;
    const crmd_jacobian_row_x8 astray = crmd_jacobian_swing(crmd_vec_x8_rotate(a, aim), axis_b);
    for (int axis = 1; axis < 3; axis++) {
        const crmd_spin_x8 about = crmd_spin_x8_about(crmd_rot_x8_axis(b, axis));
        gauges[1 + axis] =
            crmd_jacobian_about(about, crm_lanes_mul(astray.position, crmd_spin_x8_dot(astray.angular[0], about)));
    }
}

void crmd_jacobian_axle(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 swings[2], crmd_jacobian_row_x8 *turn) {
    const crmd_vec_x8 axis = crmd_rot_x8_axis(a, 0), ahead = crmd_rot_x8_axis(a, 1);
    const crmd_vec_x8 spoke = crmd_rot_x8_axis(b, 0), axle = crmd_rot_x8_axis(b, 1);
    swings[0] = crmd_jacobian_square(axis, axle);
    swings[1] = crmd_jacobian_about(
        crmd_spin_x8_about(axis),
        crm_lanes_atan2(crmd_vec_x8_dot(axle, crmd_vec_x8_product(axis, ahead)), crmd_vec_x8_dot(axle, ahead)));
    *turn = crmd_jacobian_about(
        crmd_spin_x8_about(axle),
        crm_lanes_atan2(crmd_vec_x8_dot(axis, crmd_vec_x8_product(spoke, axle)), crmd_vec_x8_dot(axis, spoke)));
}
