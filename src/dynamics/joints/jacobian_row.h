// One thing that is measured between two bodies, such as a distance along an axis or an angle about one, for eight
// pairs of bodies at once. It is a row of a Jacobian, with the value that the row is the rate of.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// The position grows at along . (v1 - v0) + lever[1] . w1 - lever[0] . w0.
typedef struct crmd_jacobian_row_x8 {
    crmd_vec_x8 linear;
    crmd_spin_x8 angular[2];
    crm_lanes position;
} crmd_jacobian_row_x8;

CRM_INLINE crmd_jacobian_row_x8 crmd_jacobian_along(crmd_vec_x8 along, crmd_vec_x8 arm_a, crmd_vec_x8 arm_b,
                                                    crmd_vec_x8 apart) {
    const crmd_jacobian_row_x8 jacobian = {
        along, {crmd_vec_x8_cross(arm_a, along), crmd_vec_x8_cross(arm_b, along)}, crmd_vec_x8_dot(along, apart)};
    return jacobian;
}

CRM_INLINE crmd_jacobian_row_x8 crmd_jacobian_about(crmd_spin_x8 axis, crm_lanes angle) {
    const crmd_jacobian_row_x8 jacobian = {crmd_vec_x8_zero(), {axis, axis}, angle};
    return jacobian;
}

CRM_INLINE crmd_vec_x8 crmd_rot_x8_axis(crmd_rot_x8 q, int axis) {
    return crmd_vec_x8_rotate(q, crmd_vec_x8_splat(crmd_unit(axis)));
}
