// The angular rows of a joint's Jacobian, from the rotations a and b of its two frames in the world. The joint's axis
// is the x axis of each. The 2D file of this name has the same functions.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/joints/jacobian_row.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// A rotation that takes x to the unit `axis`, and y as near as it can to `axle`.
CRM_INTERNAL crmd_rot crmd_rot_along(crmd_vec axis, crmd_vec axle);

// The twist about x in the swing-twist decomposition of a rotation, between -pi and pi.
CRM_INLINE float crmd_rot_twist(crmd_rot q) { return 2 * crm_atan2(q.w < 0 ? -q.v.x : q.v.x, crm_abs(q.w)); }

// Two rows that are zero while the axes are aligned, then the twist.
CRM_INTERNAL void crmd_hinge_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 rows[3]);

// Three rows that are zero while the frames are aligned.
CRM_INTERNAL void crmd_weld_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 rows[3]);

// At least the first `count` of: the twist, the swing angle, and two components of the swing away from `swing_target`,
// which is in a's frame.
CRM_INTERNAL void crmd_ball_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, crmd_vec_x8 swing_target, int count,
                                         crmd_jacobian_row_x8 rows[4]);

// A wheel turns about its axle, which is b's y. `swings` are the camber, which is zero while the axle is perpendicular
// to a's axis, and the steering angle about that axis.
CRM_INTERNAL void crmd_wheel_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 swings[2],
                                          crmd_jacobian_row_x8 *turn);

// The turns about x, y and z of a general joint. Each is the plain angle while the other two are zero.
//
// Together they are a twist about the main axis and a swing of that axis, so that the twist may be any angle. In a
// `universal` joint the main axis is the locked one instead, and the other two are those of a gimbal: the next after
// it, going round from z to x, is fixed in a, and the last in b. With CRMD_NO_MAIN_AXIS they are the
// components of the rotation vector, which has no singular pose.
CRM_INTERNAL void crmd_axis_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, int main_axis, bool universal,
                                         crmd_jacobian_row_x8 rows[3]);
