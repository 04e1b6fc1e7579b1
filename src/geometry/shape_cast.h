// One convex shape against another: how far apart they are, and where one that moves in a line is stopped (a shape
// cast). `tolerance` is always the depth of overlap that still counts as touching.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/collide.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/vector.h"

// A convex shape and its frame in the world.
typedef struct crmd_placed_convex {
    crmd_convex convex;
    crmd_frame frame;
} crmd_placed_convex;

// The smallest tolerance, as a multiple of the rounding error of a length. Separating axes tie within one such error,
// and a quarter of the tolerance must tell them apart.
#define CRMD_TOLERANCE_ROUNDINGS 4

// The largest coordinate, which sets the rounding error.
CRM_INLINE float crmd_magnitude(crmd_vec v) { return crmd_largest(crmd_abs(v)); }

// The smallest tolerance that rounding allows where coordinates are as large as `length`.
CRM_INLINE float crmd_min_tolerance(float length) { return CRMD_TOLERANCE_ROUNDINGS * CRMD_ROUNDING_ERROR * length; }

// The tolerance for a shape of this size, at this distance from the world's origin.
CRM_INTERNAL float crmd_probe_tolerance(const crmd_placed_convex *moving);

// Raises a tolerance to what rounding needs against a large shape.
CRM_INLINE float crmd_tolerance_against(const crmd_convex *other, float tolerance) {
    return crm_max(tolerance, crmd_min_tolerance(crmd_convex_size(other) + other->radius));
}

// The manifold in a's frame. No axis is cached, as a cached one would hide the axis that shows a seam to be harmless.
CRM_INTERNAL void crmd_query_manifold(const crmd_convex *a, const crmd_convex *b, crmd_frame b_in_a, float margin,
                                      float tolerance, crmd_manifold *out);

// A point of such a manifold, on the two surfaces and in the world.
CRM_INTERNAL crmd_point_pair crmd_point_pair_of(const crmd_placed_convex *a, const crmd_convex *b,
                                                const crmd_manifold *manifold, int index);

// The nearest or deepest pair of points, and the normal from a to b.
CRM_INTERNAL crmd_point_pair crmd_nearest_points(const crmd_placed_convex *a, const crmd_placed_convex *b,
                                                 float tolerance, crmd_vec *normal);

// Where a shape cast is stopped.
typedef struct crmd_cast_result {
    float distance;           // at which it touches
    float deep_distance;      // at which it would overlap by the tolerance
    float initial_separation; // at the start; exact only if that is near zero or below
    crmd_vec normal;          // out of the obstacle
} crmd_cast_result;

// Whether an obstacle stops a moving shape within `length` along a unit direction. One that starts in the obstacle is
// stopped only from going deeper. The initial separation is set either way.
CRM_INTERNAL bool crmd_cast_convex(const crmd_placed_convex *moving, crmd_vec direction, float length,
                                   const crmd_placed_convex *obstacle, float tolerance, crmd_cast_result *stop);

// Moves a stop at an edge back to the plane of a face there, if the shape is all but flush with that: the edge is
// internal, or so nearly level with the shape that it makes no difference. `separation` is from the plane, at the stop.
CRM_INTERNAL void crmd_stop_at_plane(crmd_vec normal, float separation, crmd_vec direction, float tolerance,
                                     crmd_cast_result *stop);

// Whether one cast is stopped before another. Of two that touch together, the hidden corner of a seam always goes deep
// later than the face beside it, and so loses.
CRM_INLINE bool crmd_cast_precedes(const crmd_cast_result *one, const crmd_cast_result *other, float tolerance) {
    if (crm_abs(one->distance - other->distance) > 2 * tolerance) return one->distance < other->distance;
    return one->distance + one->deep_distance < other->distance + other->deep_distance;
}

// The middle of where a shape touches an obstacle, on the obstacle.
CRM_INTERNAL crmd_vec crmd_touch_point(const crmd_placed_convex *moving, const crmd_placed_convex *obstacle,
                                       float tolerance);

CRM_INLINE crmd_placed_convex crmd_placed_moved(const crmd_placed_convex *placed, crmd_vec direction, float distance) {
    crmd_placed_convex moved = *placed;
    moved.frame.position = crmd_add_scaled(placed->frame.position, direction, distance);
    return moved;
}
