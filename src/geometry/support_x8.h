// The support function of a convex shape, in eight directions at once.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// The largest dot product of each direction with a point of the core. The closed forms are fast paths in front of the
// table of kinds.
CRM_INLINE crm_lanes crmd_convex_support_x8(const crmd_convex *convex, const crmd_vec_x8 *direction) {
    if (convex->type == CRM_BALL) return crm_lanes_zero();
    if (crmd_core_is_segment(convex))
        return crm_lanes_abs(crmd_vec_x8_dot(*direction, crmd_vec_x8_splat(convex->half)));
    if (convex->type == CRM_BOX) {
        crm_lanes sum = crm_lanes_zero();
        CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) sum =
            crm_lanes_add(sum, crm_lanes_scale(crm_lanes_abs(direction->at[axis]), crmd_at(convex->half, axis)));
        return sum;
    }
    if (convex->type == CRM_HULL) {
        crmd_vec buffer[8];
        int count = 0;
        const crmd_vec *corners = crmd_convex_corners(convex, buffer, &count);
        crm_lanes highest = crm_lanes_splat(-CRM_HUGE);
        for (int i = 0; i < count; i++)
            highest = crm_lanes_max(highest, crmd_vec_x8_dot(*direction, crmd_vec_x8_splat(corners[i])));
        return highest;
    }
    if (crmd_is_revolved(convex->type)) {
        const crm_lanes along = crm_lanes_scale(direction->at[1], crmd_at(convex->half, 1));
        const crm_lanes across =
            crm_lanes_sqrt(crm_lanes_add_mul(crm_lanes_mul(direction->at[0], direction->at[0]),
                                             direction->at[CRMD_DIMENSIONS - 1], direction->at[CRMD_DIMENSIONS - 1]));
        return crm_lanes_max(crm_lanes_sub(crm_lanes_scale(across, crmd_rim_radius(convex, 0)), along),
                             crm_lanes_add(crm_lanes_scale(across, crmd_rim_radius(convex, 1)), along));
    }
    float heights[CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const crmd_vec one = crmd_vec_x8_lane(direction, lane);
        heights[lane] = crmd_dot(one, crmd_convex_support(convex, one));
    }
    return crm_lanes_load(heights);
}
