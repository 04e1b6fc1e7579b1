// Turns the features of two cores that face each other into contact points: clips one polygon to another (Sutherland
// and Hodgman, 1974), overlaps parallel edges, and thins the result to four.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/manifold.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

// The cosine of the angle, 8 degrees, up to which a face or an edge counts as lying flat across a normal. At more, what
// is within the margin is all close to the nearest point.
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

CRM_INLINE void crmd_clip_points_add(crmd_clip_points *spots, crmd_vec at, float distance) {
    spots->at[spots->count] = at;
    spots->distance[spots->count++] = distance;
}

// Keeps the part of a polygon, edge or point whose heights above a side are within the tolerance. A corner that is
// only just outside stays whole, so that flush faces do not sprout corners. Returns the new count.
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
// Returns the least distance among them, or CRM_HUGE.
CRM_INTERNAL float crmd_clip_outlines(const crmd_outline *reference, const crmd_outline *incident, bool reference_is_b,
                                      crmd_vec normal, float tolerance, crmd_clip_points *spots);

// Finds the ends of the stretch where an edge of B lies along one of A. Returns the least distance if both were found,
// or else CRM_HUGE. An end is left out where the edges have strayed so far sideways that a point there would hold
// rounded shapes more than a touching distance apart.
CRM_INTERNAL float crmd_overlap_edges(crmd_vec start_a, crmd_vec span_a, crmd_vec start_b, crmd_vec span_b,
                                      crmd_vec normal, const crmd_tolerances *tolerances, crmd_clip_points *spots);

// Where two lines come nearest, as a share of the first one's span; zero if they are parallel.
CRM_INLINE float crmd_line_crossing(crmd_vec span, crmd_vec to_other, crmd_vec other_span) {
    const crmd_vec across = crmd_cross(span, other_span);
    const float squared = crmd_length_squared(across);
    return squared > CRM_TINY ? crmd_dot(crmd_cross(to_other, other_span), across) / squared : 0;
}

// The point of B's edge that is nearest to A's, and the way from the nearest point of A's to it.
CRM_INLINE crmd_vec crmd_nearest_of_edges(crmd_vec start_a, crmd_vec span_a, crmd_vec start_b, crmd_vec span_b,
                                          crmd_vec *across, float *share_a, float *share_b) {
    const crmd_vec offset = crmd_sub(start_b, start_a);
    const float guess = crm_clamp(crmd_line_crossing(span_a, offset, span_b), 0, 1);
    const crmd_vec from_b = crmd_sub(crmd_scale(span_a, guess), offset);
    *share_b = crm_clamp(crmd_dot(from_b, span_b) / crmd_length_squared(span_b), 0, 1);
    const crmd_vec from_a = crmd_add_scaled(offset, span_b, *share_b);
    *share_a = crm_clamp(crmd_dot(from_a, span_a) / crmd_length_squared(span_a), 0, 1);
    *across = crmd_add_scaled(from_a, span_a, -*share_a);
    return crmd_add_scaled(start_b, span_b, *share_b);
}

// Of more than four spots, keeps the deepest, the farthest from it, and the two that then add most area. Each search
// goes round from the first choice, so that a symmetric polygon keeps a symmetric four.
CRM_INTERNAL void crmd_clip_points_keep_four(crmd_clip_points *spots, crmd_vec normal, float tolerance);

// Leaves at most four spots, none of them too far away or on top of its neighbour.
CRM_INLINE void crmd_clip_points_thin(crmd_clip_points *spots, crmd_vec normal, const crmd_tolerances *tolerances) {
    const float same = 4 * tolerances->tolerance * tolerances->tolerance;
    int kept = 0;
    for (int i = 0; i < spots->count; i++) {
        const crmd_vec at = spots->at[i];
        const float distance = spots->distance[i];
        if (distance > tolerances->limit) continue;
        int twin = -1;
        if (kept > 0 && crmd_length_squared(crmd_sub(at, spots->at[kept - 1])) <= same) twin = kept - 1;
        if (kept > 1 && i + 1 == spots->count && crmd_length_squared(crmd_sub(at, spots->at[0])) <= same) twin = 0;
        if (twin >= 0 && distance >= spots->distance[twin]) continue;
        const int to = twin >= 0 ? twin : kept++;
        spots->at[to] = at;
        spots->distance[to] = distance;
    }
    spots->count = kept;
    if (kept > CRMD_MAX_POINTS) crmd_clip_points_keep_four(spots, normal, tolerances->tolerance);
}

// Gives a manifold that has been begun its points, from spots on B's core.
CRM_INTERNAL void crmd_clip_points_finish(crmd_clip_points *spots, const crmd_tolerances *tolerances,
                                          crmd_manifold *out);
