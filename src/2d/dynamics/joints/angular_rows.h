// The angular rows of a joint's Jacobian, from the rotations a and b of its two frames in the world. The plane has one
// angle, so every kind has the same row. The parameters that go unused are those of the 3D file of this name.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/joints/jacobian_row.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// A rotation that takes x to the unit `axis`.
CRM_INLINE crmd_rot crmd_rot_along(crmd_vec axis, crmd_vec axle) {
    (void)axle;
    return crmd_rot_make(axis.x, axis.y);
}

// The angle of a rotation, between -pi and pi.
CRM_INLINE float crmd_rot_twist(crmd_rot q) { return crmd_rot_log(q); }

// C = atan2(x_a cross x_b, x_a . x_b), and dC/dt = w_b - w_a.
CRM_INLINE void crmd_hinge_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 *turn) {
    const crmd_vec_x8 x_a = crmd_vec_x8_make(a.c, a.s), x_b = crmd_vec_x8_make(b.c, b.s);
    *turn = crmd_angular_row(crmd_spin_x8_make(crm_lanes_splat(1)),
                             crm_lanes_atan2(crmd_vec_x8_cross(x_a, x_b).at[0], crmd_vec_x8_dot(x_a, x_b)));
}

CRM_INLINE void crmd_weld_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 *turn) {
    crmd_hinge_angular_rows(a, b, turn);
}

CRM_INLINE void crmd_ball_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, crmd_vec_x8 swing_target, int count,
                                       crmd_jacobian_row_x8 *turn) {
    (void)swing_target;
    (void)count;
    crmd_hinge_angular_rows(a, b, turn);
}

CRM_INLINE void crmd_wheel_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 *swings,
                                        crmd_jacobian_row_x8 *turn) {
    (void)swings;
    crmd_hinge_angular_rows(a, b, turn);
}

CRM_INLINE void crmd_axis_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, int main_axis, bool universal,
                                       crmd_jacobian_row_x8 *turn) {
    (void)main_axis;
    (void)universal;
    crmd_hinge_angular_rows(a, b, turn);
}
