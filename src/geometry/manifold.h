// The contact manifold of two convex shapes, and the tolerances within which it is found. A shape is a core, such as a
// point, segment or polytope, grown by a convex radius. A slop is the world's linear slop, its unit of tolerance.
#pragma once

#include "base/assert.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "math/vector.h"

#include <float.h>

// A pair's last separating axis or simplex, to warm start its next query. Zero is none, and any value is safe.
typedef struct crmd_axis_cache {
    uint64_t bits;
} crmd_axis_cache;

// Everything is in the frame of shape A.
typedef struct crmd_manifold {
    crmd_vec normal;  // unit, from A to B; the best separating axis found when there are no points
    float separation; // between the surfaces along the normal: at most their distance, and at least about half of it
    bool normal_on_b; // the normal is that of a face of B
    int count;
    struct {
        crmd_vec on_a, on_b; // on the cores, and apart only along the normal
        float separation;    // of the surfaces
    } points[CRMD_MAX_POINTS];
} crmd_manifold;

// The shape whose face gave a normal.
typedef enum crmd_face_owner { CRMD_NO_FACE, CRMD_FACE_OF_A, CRMD_FACE_OF_B } crmd_face_owner;

// In slops: axes whose separations differ by less are tied. Enough to hide a resting body's jitter, too little to be
// seen.
#define CRMD_TIE_SLOPS 0.02f

// In slops: shapes this near always get a point, even corner to corner, so that a sweep that stops there has one.
#define CRMD_MIN_POINT_SLOPS 0.1f

// In slops: the deepest overlap at which the cached axis is trusted. One that still finds its own deepest point is the
// best among its neighbours, and any other could be better only by about as much as the overlap.
#define CRMD_CACHED_AXIS_SLOPS 2.0f

// The error that a few roundings leave in a length, as a fraction of the coordinates that it came from.
#define CRMD_ROUNDING_ERROR (2 * FLT_EPSILON)

// Distances between the cores of one pair.
typedef struct crmd_tolerances {
    float radius;               // the sum of the convex radii, at which the surfaces touch
    float touching_distance;    // up to which there must be a point
    float speculative_distance; // up to which there are speculative points
    float tolerance;            // lengths that differ by less are equal
    float slop;
} crmd_tolerances;

// `size` is about the largest coordinate of either core, and `margin` the speculative distance between the surfaces.
CRM_INLINE crmd_tolerances crmd_tolerances_make(float radius, float size, float margin, float slop) {
    const float tolerance = CRMD_TIE_SLOPS * slop + CRMD_ROUNDING_ERROR * size,
                touch = radius + CRMD_MIN_POINT_SLOPS * slop;
    const crmd_tolerances tolerances = {radius, touch, crm_max(radius + margin, touch + 2 * tolerance), tolerance,
                                        slop};
    return tolerances;
}

// Starts a manifold with no points, from the separation of the cores.
CRM_INLINE void crmd_manifold_begin(crmd_manifold *out, crmd_vec normal, float core_separation,
                                    const crmd_tolerances *tolerances) {
    out->normal = normal;
    out->separation = core_separation - tolerances->radius;
    out->count = 0;
}

// Adds a point of B's core that is `distance` from A's along the normal, unless that is too far.
CRM_INLINE void crmd_manifold_add(crmd_manifold *out, crmd_vec on_b, float distance,
                                  const crmd_tolerances *tolerances) {
    if (distance > tolerances->speculative_distance) return;
    CRM_ASSERT(out->count < CRMD_MAX_POINTS);
    const int at = out->count++;
    out->points[at].on_a = crmd_add_scaled(on_b, out->normal, -distance);
    out->points[at].on_b = on_b;
    out->points[at].separation = distance - tolerances->radius;
}

// The signed distance of a point from a core, and its gradient.
typedef struct crmd_nearest {
    crmd_vec normal; // out of the core
    float distance;  // negative inside
    bool on_face;    // the closest feature is a face
} crmd_nearest;

CRM_INLINE crmd_nearest crmd_nearest_make(crmd_vec normal, float distance, bool on_face) {
    const crmd_nearest nearest = {normal, distance, on_face};
    return nearest;
}

// For a point that is `offset` from the nearest corner.
CRM_INLINE crmd_nearest crmd_nearest_to_corner(crmd_vec offset, crmd_vec fallback) {
    const float squared = crmd_length_squared(offset), distance = crm_sqrt(squared);
    return crmd_nearest_make(squared > CRM_TINY ? crmd_scale(offset, 1 / distance) : fallback, distance, false);
}
