// The angles between the two frames of a joint. The plane has only one; 3d/angles.h has the same names.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/joints/jacobian_row.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// A frame whose x is along the unit `axis`.
CRM_INLINE crmd_rot crmd_rot_along(crmd_vec axis, crmd_vec axle) {
    (void)axle;
    return crmd_rot_make(axis.x, axis.y);
}

// The angle about the axis by which a rotation turns a frame.
CRM_INLINE float crmd_rot_twist(crmd_rot q) { return crmd_rot_log(q); }

CRM_INLINE void crmd_jacobian_hinge(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 *turn) {
    const crmd_vec_x8 from = crmd_vec_x8_make(a.c, a.s), to = crmd_vec_x8_make(b.c, b.s);
    *turn = crmd_jacobian_about(crmd_spin_x8_make(crm_lanes_splat(1)),
                                crm_lanes_atan2(crmd_vec_x8_cross(from, to).at[0], crmd_vec_x8_dot(from, to)));
}

CRM_INLINE void crmd_jacobian_weld(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 *turn) {
    crmd_jacobian_hinge(a, b, turn);
}

CRM_INLINE void crmd_jacobian_ball(crmd_rot_x8 a, crmd_rot_x8 b, crmd_vec_x8 aim, int count,
                                   crmd_jacobian_row_x8 *turn) {
    (void)aim;
    (void)count;
    crmd_jacobian_hinge(a, b, turn);
}

CRM_INLINE void crmd_jacobian_axle(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 *swings,
                                   crmd_jacobian_row_x8 *turn) {
    (void)swings;
    crmd_jacobian_hinge(a, b, turn);
}
