// One convex shape against another: how far apart they are, and where the first stops when it moves in a line.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/collide.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/vector.h"

typedef struct crmd_placed {
    crmd_convex convex;
    crmd_frame frame;
} crmd_placed;

// Times the rounding error of a length: the least leniency. Axes tie within one such error, and a quarter of the
// leniency must tell them apart.
#define CRMD_LENIENT_ROUNDINGS 4

CRM_INLINE float crmd_magnitude(crmd_vec v) { return crmd_largest(crmd_abs(v)); }

CRM_INLINE float crmd_least_leniency(float length) { return CRMD_LENIENT_ROUNDINGS * CRMD_ROUNDING * length; }

CRM_INTERNAL float crmd_probe_leniency(const crmd_placed *probe);

// Against a large shape, rounding asks for more.
CRM_INLINE float crmd_leniency_against(const crmd_convex *other, float leniency) {
    return crm_max(leniency, crmd_least_leniency(crmd_convex_size(other) + other->radius));
}

// The manifold in a's frame. No hint is kept, as a trusted axis would hide the one that shows a seam to be harmless.
CRM_INTERNAL void crmd_probe_manifold(const crmd_convex *a, const crmd_convex *b, crmd_frame b_in_a, float margin,
                                      float leniency, crmd_manifold *out);

CRM_INTERNAL crmd_point_pair crmd_point_pair_of(const crmd_placed *a, const crmd_convex *b,
                                                const crmd_manifold *manifold, int index);

// The nearest or deepest pair of points, and the normal from a to b.
CRM_INTERNAL crmd_point_pair crmd_nearest_points(const crmd_placed *a, const crmd_placed *b, float leniency,
                                                 crmd_vec *normal);

// Where a moving probe is stopped.
typedef struct crmd_stop {
    float distance;  // at which it touches
    float sunk;      // at which it would be a leniency deep
    float first_gap; // at the start; exact only if that is near zero or below
    crmd_vec normal; // out of the obstacle
} crmd_stop;

// Whether an obstacle stops a probe within `length` along a unit direction. One that starts in the obstacle is stopped
// only from going deeper; `stop->first_gap` is set either way.
CRM_INTERNAL bool crmd_cast_probe(const crmd_placed *probe, crmd_vec direction, float length,
                                  const crmd_placed *obstacle, float leniency, crmd_stop *stop);

// Whether one stop comes before another. Of two that tie, the hidden corner of a seam always sinks later than the flat
// beside it.
CRM_INLINE bool crmd_stop_precedes(const crmd_stop *one, const crmd_stop *other, float leniency) {
    if (crm_abs(one->distance - other->distance) > 2 * leniency) return one->distance < other->distance;
    return one->distance + one->sunk < other->distance + other->sunk;
}

// The middle of where a probe touches an obstacle, on the obstacle.
CRM_INTERNAL crmd_vec crmd_touch_point(const crmd_placed *probe, const crmd_placed *obstacle, float leniency);

CRM_INLINE crmd_placed crmd_placed_moved(const crmd_placed *placed, crmd_vec direction, float distance) {
    crmd_placed moved = *placed;
    moved.frame.position = crmd_add_scaled(placed->frame.position, direction, distance);
    return moved;
}
