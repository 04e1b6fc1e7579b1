// Makes contact points from the facing features of two cores (shapes without their convex radius): clips the incident
// face to the reference face, overlaps parallel edges, and reduces the points to four.
#pragma once

#include "base/assert.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/manifold.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

// The cosine of the angle, 8 degrees, up to which a face or an edge counts as lying flat across a normal. At more, what
// is within the margin is all close to the closest point.
#define CRMD_FLAT_COSINE 0.99f
#define CRMD_FLAT_SINE_SQUARED (1 - CRMD_FLAT_COSINE * CRMD_FLAT_COSINE)

// Clipping to each side adds at most one corner, and the nearest point may be added at the end.
enum { CRMD_MAX_CLIP_POINTS = 2 * CRMD_MAX_CORNERS + 2 };

// Candidates for contact points: where each is, and the distance between the cores there along the normal.
typedef struct crmd_clip_points {
    int count;
    crmd_vec at[CRMD_MAX_CLIP_POINTS];
    float distance[CRMD_MAX_CLIP_POINTS];
} crmd_clip_points;

// A face, counter-clockwise about its normal, or an edge.
typedef struct crmd_outline {
    int count;
    crmd_vec normal;
    float offset;
    crmd_vec corners[CRMD_MAX_CORNERS];
} crmd_outline;

CRM_INLINE void crmd_clip_points_add(crmd_clip_points *points, crmd_vec at, float distance) {
    CRM_ASSERT(points->count < CRMD_MAX_CLIP_POINTS);
    points->at[points->count] = at;
    points->distance[points->count++] = distance;
}

// Clips a polygon, edge or point to a side plane, given each corner's height above it. A corner that is outside by no
// more than the tolerance is kept, so that flush faces gain no extra corners. Returns the new count.
CRM_INLINE int crmd_clip_side(const crmd_vec *from, const float *heights, int count, float tolerance, crmd_vec *to) {
    int kept = 0;
    for (int i = 0, before = count > 2 ? count - 1 : 0; i < count && kept < CRMD_MAX_CLIP_POINTS - 2; before = i++) {
        const bool inside = heights[i] <= tolerance;
        if (inside != (heights[before] <= tolerance)) {
            const int in = inside ? i : before, out = inside ? before : i;
            const float level = heights[in] < 0 ? 0 : tolerance;
            to[kept++] = crmd_lerp(from[in], from[out], (level - heights[in]) / (heights[out] - heights[in]));
        }
        if (inside) to[kept++] = from[i];
    }
    return kept;
}

// Finds the points of B's core where `incident` is over the face `reference`, looking along `normal` (from A to B).
// Returns the minimum distance among them, or CRM_HUGE.
CRM_INTERNAL float crmd_clip_outlines(const crmd_outline *reference, const crmd_outline *incident, bool reference_is_b,
                                      crmd_vec normal, float tolerance, crmd_clip_points *points);

// Finds the ends of the interval where an edge of B lies along one of A. Returns the minimum distance if both were
// found, or else CRM_HUGE. An end is left out where the edges are so far apart sideways that a point there would hold
// rounded shapes more than a touching distance apart.
CRM_INTERNAL float crmd_overlap_edges(crmd_vec start_a, crmd_vec span_a, crmd_vec start_b, crmd_vec span_b,
                                      crmd_vec normal, const crmd_tolerances *tolerances, crmd_clip_points *points);

// Where two lines come closest, as a fraction of the first one's span; zero if they are parallel.
//     fraction = ((to_other x other_span) . n) / (n . n),  n = span x other_span
CRM_INLINE float crmd_line_crossing(crmd_vec span, crmd_vec to_other, crmd_vec other_span) {
    const crmd_vec across = crmd_cross(span, other_span);
    const float squared = crmd_length_squared(across);
    return squared > CRM_TINY ? crmd_dot(crmd_cross(to_other, other_span), across) / squared : 0;
}

// The closest points of two segments (Ericson, "Real-Time Collision Detection", 2005). Returns the point on B. `across`
// is the vector to it from the point on A, and the fractions say where each is along its span.
CRM_INLINE crmd_vec crmd_closest_points_of_edges(crmd_vec start_a, crmd_vec span_a, crmd_vec start_b, crmd_vec span_b,
                                                 crmd_vec *across, float *fraction_a, float *fraction_b) {
    const crmd_vec offset = crmd_sub(start_b, start_a);
    const float guess = crm_clamp(crmd_line_crossing(span_a, offset, span_b), 0, 1);
    const crmd_vec from_b = crmd_sub(crmd_scale(span_a, guess), offset);
    *fraction_b = crm_clamp(crmd_dot(from_b, span_b) / crmd_length_squared(span_b), 0, 1);
    const crmd_vec from_a = crmd_add_scaled(offset, span_b, *fraction_b);
    *fraction_a = crm_clamp(crmd_dot(from_a, span_a) / crmd_length_squared(span_a), 0, 1);
    *across = crmd_add_scaled(from_a, span_a, -*fraction_a);
    return crmd_add_scaled(start_b, span_b, *fraction_b);
}

// Of more than four points, keeps the deepest, the farthest from it, and the two that then add most area. Each search
// goes round from the first choice, so that a symmetric polygon keeps a symmetric four.
CRM_INTERNAL void crmd_clip_points_keep_four(crmd_clip_points *points, crmd_vec normal, float tolerance);

// Manifold reduction: leaves at most four points, none beyond the speculative distance. Of two neighbours that
// coincide, the deeper is kept.
CRM_INLINE void crmd_clip_points_reduce(crmd_clip_points *points, crmd_vec normal, const crmd_tolerances *tolerances) {
    const float merge_squared = 4 * tolerances->tolerance * tolerances->tolerance;
    int kept = 0;
    for (int i = 0; i < points->count; i++) {
        const crmd_vec at = points->at[i];
        const float distance = points->distance[i];
        if (distance > tolerances->speculative_distance) continue;
        int duplicate = -1;
        if (kept > 0 && crmd_length_squared(crmd_sub(at, points->at[kept - 1])) <= merge_squared) duplicate = kept - 1;
        if (kept > 1 && i + 1 == points->count && crmd_length_squared(crmd_sub(at, points->at[0])) <= merge_squared)
            duplicate = 0;
        if (duplicate >= 0 && distance >= points->distance[duplicate]) continue;
        const int to = duplicate >= 0 ? duplicate : kept++;
        points->at[to] = at;
        points->distance[to] = distance;
    }
    points->count = kept;
    if (kept > CRMD_MAX_POINTS) crmd_clip_points_keep_four(points, normal, tolerances->tolerance);
}

// Adds `more` to the points, having reduced both.
CRM_INTERNAL void crmd_clip_points_merge(crmd_clip_points *points, crmd_clip_points *more, crmd_vec normal,
                                         const crmd_tolerances *tolerances);

// The cosine of 2 degrees. A side of a scanned or modelled hull is often many small faces that differ by less. On one
// of them alone the hull would rock for ever, so they make contact together.
#define CRMD_NEARLY_COPLANAR_COSINE 0.9994f

// False for a face and itself.
CRM_INLINE bool crmd_faces_are_nearly_coplanar(const crmd_polyhedron *core, int face, int other) {
    return crmd_dot(core->faces[face].normal, core->faces[other].normal) > CRMD_NEARLY_COPLANAR_COSINE && face != other;
}

// Reduces points on B's core, and adds them to a manifold that has been begun.
CRM_INTERNAL void crmd_clip_points_finish(crmd_clip_points *points, const crmd_tolerances *tolerances,
                                          crmd_manifold *out);
