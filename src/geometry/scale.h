// Scales along the axes of a frame, which may differ from axis to axis and may mirror.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/crease.h"
#include "math/frame.h"
#include "math/vector.h"

#include <string.h>

// The least and the greatest size of a scale along an axis. Within them the area of any facet stays in a float's range.
#define CRMD_MIN_SCALE 1e-4f
#define CRMD_MAX_SCALE 1e4f

// Replaces the zeros that stand for 1.
CRM_INLINE crmd_vec crmd_complete_scale(crmd_vec scale) {
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        if (crmd_at(scale, axis) == 0) scale = crmd_add(scale, crmd_unit(axis));
    return scale;
}

CRM_INLINE bool crmd_scale_is_one(crmd_vec scale) { return crmd_smallest(scale) == 1 && crmd_largest(scale) == 1; }

// Whether it keeps angles, though it may mirror.
CRM_INLINE bool crmd_scale_is_uniform(crmd_vec scale) {
    return crmd_smallest(crmd_abs(scale)) == crmd_largest(crmd_abs(scale));
}

// Whether its determinant is negative.
CRM_INLINE bool crmd_scale_mirrors(crmd_vec scale) {
    bool mirrors = false;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) mirrors ^= crmd_at(scale, axis) < 0;
    return mirrors;
}

CRM_INLINE crmd_vec crmd_unscale(crmd_vec v, crmd_vec scale) {
    float quotients[CRMD_DIMENSIONS];
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) quotients[axis] =
        crmd_at(v, axis) / crmd_at(scale, axis);
    memcpy(&v, quotients, sizeof v);
    return v;
}

CRM_INLINE crmd_bounds crmd_bounds_scale(crmd_bounds bounds, crmd_vec scale) {
    const crmd_vec a = crmd_mul(bounds.min, scale), b = crmd_mul(bounds.max, scale);
    return crmd_bounds_make(crmd_min(a, b), crmd_max(a, b));
}

// The number of a facet's corner after its last two have been swapped, which turns the facet over. It is its own
// inverse.
CRM_INLINE int crmd_flipped_corner(int corner) {
    return corner < CRMD_DIMENSIONS - 2 ? corner : 2 * CRMD_DIMENSIONS - 3 - corner;
}

CRM_INLINE crmd_facet crmd_facet_scale(const crmd_facet *facet, crmd_vec scale, bool flipped) {
    crmd_facet scaled;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) scaled.corners[i] =
        crmd_mul(facet->corners[flipped ? crmd_flipped_corner(i) : i], scale);
    return scaled;
}
