// The angles between the two frames of a joint, whose axis is their x. 2d/angles.h has the same names.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/joints/jacobian_row.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// A frame whose x is along the unit `axis`, and whose y is as near as it can be to `axle`.
CRM_INTERNAL crmd_rot crmd_rot_along(crmd_vec axis, crmd_vec axle);

// The angle about the axis by which a rotation turns a frame.
CRM_INLINE float crmd_rot_twist(crmd_rot q) { return 2 * crm_atan2(q.w < 0 ? -q.v.x : q.v.x, crm_abs(q.w)); }

// Two that are zero while the axes agree, and the turn.
CRM_INTERNAL void crmd_jacobian_hinge(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 gauges[3]);

// Three that are zero while the frames agree.
CRM_INTERNAL void crmd_jacobian_weld(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 gauges[3]);

// The first `count` of: the twist, the swing, and the two parts of the swing away from `aim`, which is in a's frame.
CRM_INTERNAL void crmd_jacobian_ball(crmd_rot_x8 a, crmd_rot_x8 b, crmd_vec_x8 aim, int count,
                                     crmd_jacobian_row_x8 gauges[4]);

// A wheel turns about its y. Its swings are the lean, which is zero while that is across the axis, and the steering.
CRM_INTERNAL void crmd_jacobian_axle(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 swings[2],
                                     crmd_jacobian_row_x8 *turn);
