// The signed distance from the core of a convex shape to a point, and its direction. This is all that a ball's
// collisions need.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/collide_cores.h"
#include "geometry/convex_kinds.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

// For the segment from -half to half.
CRM_INLINE crmd_nearest crmd_nearest_to_segment(crmd_vec half, crmd_vec point) {
    const float squared = crmd_length_squared(half), along = crmd_dot(point, half);
    if (crm_abs(along) < squared) return crmd_nearest_to_line(half, point);
    const crmd_vec end = along < 0 ? crmd_neg(half) : half, offset = crmd_sub(point, end);
    if (crmd_length_squared(offset) <= CRM_TINY) return crmd_nearest_to_line(half, offset);
    return crmd_nearest_to_corner(offset, crmd_unit(1));
}

CRM_INLINE crmd_nearest crmd_nearest_to_box(crmd_vec half, crmd_vec point) {
    const crmd_vec heights = crmd_sub(crmd_abs(point), half), outside = crmd_max(heights, crmd_zero());
    const float highest = crmd_largest(heights), face_distance = crm_max(highest, 0);
    // Outside along more than one axis, the point is nearest to an edge or a corner.
    if (crmd_length_squared(outside) > face_distance * face_distance)
        return crmd_nearest_to_corner(crmd_box_support(outside, point), crmd_unit(1));
    crmd_vec normal = crmd_unit(0);
    CRM_UNROLL for (int axis = 1; axis < CRMD_DIMENSIONS; axis++) {
        if (crmd_at(heights, axis) == highest) normal = crmd_unit(axis);
    }
    return crmd_nearest_make(crmd_box_support(normal, point), highest, true);
}

// The closed forms are fast paths in front of the table.
CRM_INLINE crmd_nearest crmd_convex_nearest(const crmd_convex *c, crmd_vec point) {
    switch (c->type) {
    case CRM_BALL: return crmd_nearest_to_corner(point, crmd_unit(1));
    case CRM_BOX: return crmd_nearest_to_box(c->half, point);
    case CRM_PLANE: return crmd_nearest_make(c->half, crmd_dot(c->half, point), true);
    case CRM_CAPSULE:
    case CRM_SEGMENT: return crmd_nearest_to_segment(c->half, point);
    default: return crmd_convex_kind(c->type)->nearest(c, point);
    }
}
