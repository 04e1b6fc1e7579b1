// The contact manifold of any two convex shapes.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_kinds.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

// About the largest coordinate of the core, for scaling tolerances; zero if it is unbounded.
CRM_INLINE float crmd_convex_size(const crmd_convex *c) {
    if (c->polytope) return c->polytope->max_extent;
    return crmd_is_unbounded(c->type) ? 0 : crmd_largest(crmd_abs(c->half));
}

// Finds the points of two shapes that are within `margin` of each other, or within a tenth of `slop` if that is more.
// The manifold is in A's frame. `cache` carries the pair's last separating axis from call to call. Not for two planes.
CRM_INTERNAL void crmd_collide_at(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a, float margin,
                                  float slop, crmd_axis_cache *cache, crmd_manifold *out);

// The same. A frame that a call took by value would be copied in wider pieces than it was just written in, which
// stalls.
CRM_INLINE void crmd_collide(const crmd_convex *a, const crmd_convex *b, crmd_frame b_in_a, float margin, float slop,
                             crmd_axis_cache *cache, crmd_manifold *out) {
    crmd_collide_at(a, b, &b_in_a, margin, slop, cache, out);
}
