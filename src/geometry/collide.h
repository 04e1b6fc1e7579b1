// The manifold of any two convex shapes: picks the routine for the pair, and the frame to run it in.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

CRM_INLINE float crmd_convex_size(const crmd_convex *c) {
    if (c->type == CRM_PLANE) return 0;
    return c->type == CRM_HULL ? c->polytope->max_extent : crmd_largest(crmd_abs(c->half));
}

// Finds the points of two shapes that are within `margin` of each other, or a tenth of `slop` if that is more. Not for
// two planes.
CRM_INTERNAL void crmd_collide(const crmd_convex *a, const crmd_convex *b, crmd_frame b_in_a, float margin, float slop,
                               crmd_axis_cache *cache, crmd_manifold *out);
