// Polygon clipping (Sutherland and Hodgman, 1974) and manifold reduction. An edge is a start and a span to its end.
#include "geometry/clip.h"

#include "base/assert.h"

#include <float.h>
#include <string.h>

// A later point replaces an earlier one only if it is better by this factor, so that rounding does not break ties.
#define CRMD_TIE_FACTOR 1.001f

// The side planes contain `normal`, which need not be the reference face's own, n. A point p is then at
//     distance = (n . p - offset) / (n . outward)
float crmd_clip_outlines(const crmd_outline *reference, const crmd_outline *incident, bool reference_is_b,
                         crmd_vec normal, float tolerance, crmd_clip_points *points) {
    CRM_ASSERT(reference->count <= CRMD_MAX_CORNERS && incident->count <= CRMD_MAX_CORNERS);
    const crmd_vec outward = reference_is_b ? crmd_neg(normal) : normal;
    crmd_vec spare[CRMD_MAX_CLIP_POINTS];
    float heights[CRMD_MAX_CLIP_POINTS];
    const crmd_vec *polygon = incident->corners;
    int count = incident->count;
    for (int i = 0, before = reference->count - 1; i < reference->count; before = i++) {
        const crmd_vec corner = reference->corners[i];
        const crmd_vec side = crmd_cross(crmd_sub(corner, reference->corners[before]), outward);
        float highest = 0;
        for (int k = 0; k < count; k++) {
            heights[k] = crmd_dot(side, crmd_sub(polygon[k], corner));
            highest = crm_max(highest, heights[k]);
        }
        if (highest == 0) continue;
        crmd_vec *next = polygon == spare ? points->at : spare;
        count = crmd_clip_side(polygon, heights, count, tolerance * crmd_largest(crmd_abs(side)), next);
        polygon = next;
    }
    const float inverse_cosine = 1 / crmd_dot(reference->normal, outward);
    float min_distance = CRM_HUGE;
    for (int i = 0; i < count; i++) {
        const float distance = (crmd_dot(reference->normal, polygon[i]) - reference->offset) * inverse_cosine;
        points->at[i] = reference_is_b ? crmd_add_scaled(polygon[i], normal, distance) : polygon[i];
        points->distance[i] = distance;
        min_distance = crm_min(min_distance, distance);
    }
    points->count = count;
    return min_distance;
}

float crmd_overlap_edges(crmd_vec start_a, crmd_vec span_a, crmd_vec start_b, crmd_vec span_b, crmd_vec normal,
                         const crmd_tolerances *tolerances, crmd_clip_points *points) {
    points->count = 0;
    const crmd_vec offset = crmd_sub(start_b, start_a);
    const float squared = crmd_length_squared(span_a), alignment = crmd_dot(span_a, span_b);
    if (alignment * alignment <= (1 - CRMD_FLAT_SINE_SQUARED) * squared * crmd_length_squared(span_b)) return CRM_HUGE;
    const float start_along = crmd_dot(offset, span_a), at_start = -start_along / alignment,
                at_end = (squared - start_along) / alignment;
    const float ends[2] = {crm_max(crm_min(at_start, at_end), 0), crm_min(crm_max(at_start, at_end), 1)};
    if (ends[0] > ends[1]) return CRM_HUGE;
    // Rounded surfaces that are offset sideways by d are farther apart by about d^2 / (2 radius).
    const float max_offset_squared = 2 * tolerances->radius * (tolerances->touching_distance - tolerances->radius) +
                                     tolerances->tolerance * tolerances->tolerance;
    for (int i = 0; i < 2; i++) {
        const crmd_vec from_a = crmd_add_scaled(offset, span_b, ends[i]);
        const crmd_vec across = crmd_add_scaled(from_a, span_a, -(start_along + alignment * ends[i]) / squared);
        const float distance = crmd_dot(across, normal);
        if (crmd_length_squared(crmd_add_scaled(across, normal, -distance)) <= max_offset_squared)
            crmd_clip_points_add(points, crmd_add_scaled(start_b, span_b, ends[i]), distance);
    }
    return points->count == 2 ? crm_min(points->distance[0], points->distance[1]) : CRM_HUGE;
}

void crmd_clip_points_keep_four(crmd_clip_points *points, crmd_vec normal, float tolerance) {
    CRM_ASSERT(points->count > CRMD_MAX_POINTS);
    const int count = points->count;
    const crmd_vec *at = points->at;
    float min_distance = CRM_HUGE, best = -FLT_MAX;
    for (int i = 0; i < count; i++) min_distance = crm_min(min_distance, points->distance[i]);

    // Among the equally deep, the one farthest in a direction that no ordinary shape has an edge across.
    const crmd_vec tie_breaker = crmd_cross(normal, crmd_make(0.31f, 0.53f, 0.79f));
    int chosen[4] = {0, 0, 0, 0};
    for (int i = 0; i < count; i++) {
        if (points->distance[i] > min_distance + tolerance / 2 || crmd_dot(at[i], tie_breaker) <= best) continue;
        best = crmd_dot(at[i], tie_breaker);
        chosen[0] = i;
    }
    const crmd_vec origin = at[chosen[0]];
    int found = 1;
    for (; found < 4; found++) {
        // The outward normals of the polygon so far, each as long as its side, so that `gain` is twice the added area.
        // While it is only a diagonal, both of its sides count.
        const crmd_vec second = at[chosen[1]], third = at[chosen[2]];
        crmd_vec base = crmd_cross(crmd_sub(second, origin), normal), up = normal;
        if (found == 3 && crmd_dot(base, crmd_sub(third, origin)) > 0) {
            base = crmd_neg(base);
            up = crmd_neg(up);
        }
        const crmd_vec far_side = crmd_cross(crmd_sub(third, second), up);
        const crmd_vec near_side = crmd_cross(crmd_sub(origin, third), up);
        best = 0;
        for (int step = 1, i = chosen[0]; step < count; step++) {
            i = i + 1 < count ? i + 1 : 0;
            const crmd_vec arm = crmd_sub(at[i], origin);
            float gain = found == 1 ? crmd_length_squared(arm) : crmd_dot(base, arm);
            if (found == 2) gain = crm_abs(gain);
            if (found == 3) {
                if (i == chosen[1] || i == chosen[2]) continue;
                gain = crm_max(crm_max(gain, crmd_dot(near_side, arm)), crmd_dot(far_side, crmd_sub(at[i], second)));
            }
            if (gain <= best || (found == 2 && i == chosen[1])) continue;
            best = gain * CRMD_TIE_FACTOR;
            chosen[found] = i;
        }
        if (best == 0) break;
    }
    crmd_vec kept[4];
    float distances[4];
    for (int i = 0; i < 4; i++) kept[i] = at[chosen[i]], distances[i] = points->distance[chosen[i]];
    memcpy(points->at, kept, sizeof kept);
    memcpy(points->distance, distances, sizeof distances);
    points->count = found;
}

void crmd_clip_points_merge(crmd_clip_points *points, crmd_clip_points *more, crmd_vec normal,
                            const crmd_tolerances *tolerances) {
    crmd_clip_points_reduce(points, normal, tolerances);
    crmd_clip_points_reduce(more, normal, tolerances);
    for (int i = 0; i < more->count; i++) {
        bool known = false; // as neighbouring faces share corners
        for (int k = 0; k < points->count; k++)
            known |= crmd_distance(more->at[i], points->at[k]) <= 2 * tolerances->tolerance;
        if (!known) crmd_clip_points_add(points, more->at[i], more->distance[i]);
    }
}

void crmd_clip_points_finish(crmd_clip_points *points, const crmd_tolerances *tolerances, crmd_manifold *out) {
    if (points->count > 1) crmd_clip_points_reduce(points, out->normal, tolerances);
    for (int i = 0; i < points->count; i++) crmd_manifold_add(out, points->at[i], points->distance[i], tolerances);
}
