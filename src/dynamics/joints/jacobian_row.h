// One row of a Jacobian between two bodies, such as a distance along an axis or an angle about one, for eight pairs of
// bodies at once.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// A position C, and its Jacobian J = [-linear, -angular[0], linear, angular[1]]:
//
//     dC/dt = J v = linear . (v_b - v_a) + angular[1] . w_b - angular[0] . w_a
typedef struct crmd_jacobian_row_x8 {
    crmd_vec_x8 linear;
    crmd_spin_x8 angular[2];
    crm_lanes position;
} crmd_jacobian_row_x8;

// C = direction . separation, where the separation runs from a's anchor to b's, and each arm from a centre of mass.
CRM_INLINE crmd_jacobian_row_x8 crmd_linear_row(crmd_vec_x8 direction, crmd_vec_x8 arm_a, crmd_vec_x8 arm_b,
                                                crmd_vec_x8 separation) {
    const crmd_jacobian_row_x8 row = {direction,
                                      {crmd_vec_x8_cross(arm_a, direction), crmd_vec_x8_cross(arm_b, direction)},
                                      crmd_vec_x8_dot(direction, separation)};
    return row;
}

// C = angle, with dC/dt = axis . (w_b - w_a).
CRM_INLINE crmd_jacobian_row_x8 crmd_angular_row(crmd_spin_x8 axis, crm_lanes angle) {
    const crmd_jacobian_row_x8 row = {crmd_vec_x8_zero(), {axis, axis}, angle};
    return row;
}

// The x, y or z axis of a rotated frame, in the world.
CRM_INLINE crmd_vec_x8 crmd_rot_x8_axis(crmd_rot_x8 q, int axis) {
    return crmd_vec_x8_rotate(q, crmd_vec_x8_splat(crmd_unit(axis)));
}
