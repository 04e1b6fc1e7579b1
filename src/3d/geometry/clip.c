// Implements clip.h.
#include "geometry/clip.h"

#include <float.h>
#include <string.h>

// A later point replaces an earlier one only if it is better by this factor, so that rounding does not break ties.
#define CRMD_CLEARLY_BETTER 1.001f

float crmd_clip_outlines(const crmd_outline *reference, const crmd_outline *incident, bool reference_is_b,
                         crmd_vec normal, float tolerance, crmd_clip_points *spots) {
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
        crmd_vec *next = polygon == spare ? spots->at : spare;
        count = crmd_clip_side(polygon, heights, count, tolerance * crmd_largest(crmd_abs(side)), next);
        polygon = next;
    }
    const float slant = 1 / crmd_dot(reference->normal, outward);
    float least = CRM_HUGE;
    for (int i = 0; i < count; i++) {
        const float distance = (crmd_dot(reference->normal, polygon[i]) - reference->offset) * slant;
        spots->at[i] = reference_is_b ? crmd_add_scaled(polygon[i], normal, distance) : polygon[i];
        spots->distance[i] = distance;
        least = crm_min(least, distance);
    }
    spots->count = count;
    return least;
}

float crmd_overlap_edges(crmd_vec start_a, crmd_vec span_a, crmd_vec start_b, crmd_vec span_b, crmd_vec normal,
                         const crmd_tolerances *tolerances, crmd_clip_points *spots) {
    spots->count = 0;
    const crmd_vec offset = crmd_sub(start_b, start_a);
    const float squared = crmd_length_squared(span_a), run = crmd_dot(span_a, span_b);
    if (run * run <= (1 - CRMD_FLAT_SINE_SQUARED) * squared * crmd_length_squared(span_b)) return CRM_HUGE;
    const float ahead = crmd_dot(offset, span_a), at_start = -ahead / run, at_end = (squared - ahead) / run;
    const float ends[2] = {crm_max(crm_min(at_start, at_end), 0), crm_min(crm_max(at_start, at_end), 1)};
    if (ends[0] > ends[1]) return CRM_HUGE;
    const float stray = 2 * tolerances->radius * (tolerances->touch - tolerances->radius) +
                        tolerances->tolerance * tolerances->tolerance;
    for (int i = 0; i < 2; i++) {
        const crmd_vec from_a = crmd_add_scaled(offset, span_b, ends[i]);
        const crmd_vec across = crmd_add_scaled(from_a, span_a, -(ahead + run * ends[i]) / squared);
        const float distance = crmd_dot(across, normal);
        if (crmd_length_squared(crmd_add_scaled(across, normal, -distance)) <= stray)
            crmd_clip_points_add(spots, crmd_add_scaled(start_b, span_b, ends[i]), distance);
    }
    return spots->count == 2 ? crm_min(spots->distance[0], spots->distance[1]) : CRM_HUGE;
}

void crmd_clip_points_keep_four(crmd_clip_points *spots, crmd_vec normal, float tolerance) {
    const int count = spots->count;
    const crmd_vec *at = spots->at;
    float least = CRM_HUGE, best = -FLT_MAX;
    for (int i = 0; i < count; i++) least = crm_min(least, spots->distance[i]);

    // Among the equally deep, the one farthest in a direction that no ordinary shape has an edge across.
    const crmd_vec askew = crmd_cross(normal, crmd_make(0.31f, 0.53f, 0.79f));
    int chosen[4] = {0, 0, 0, 0};
    for (int i = 0; i < count; i++) {
        if (spots->distance[i] > least + tolerance / 2 || crmd_dot(at[i], askew) <= best) continue;
        best = crmd_dot(at[i], askew);
        chosen[0] = i;
    }
    const crmd_vec origin = at[chosen[0]];
    int found = 1;
    for (; found < 4; found++) {
        // Across each side of the polygon so far, outward. A diagonal has two sides.
        const crmd_vec second = at[chosen[1]], third = at[chosen[2]];
        crmd_vec base = crmd_cross(crmd_sub(second, origin), normal), up = normal;
        if (found == 3 && crmd_dot(base, crmd_sub(third, origin)) > 0) base = crmd_neg(base), up = crmd_neg(up);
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
            best = gain * CRMD_CLEARLY_BETTER;
            chosen[found] = i;
        }
        if (best == 0) break;
    }
    crmd_vec kept[4];
    float distances[4];
    for (int i = 0; i < 4; i++) kept[i] = at[chosen[i]], distances[i] = spots->distance[chosen[i]];
    memcpy(spots->at, kept, sizeof kept);
    memcpy(spots->distance, distances, sizeof distances);
    spots->count = found;
}

void crmd_clip_points_finish(crmd_clip_points *spots, const crmd_tolerances *tolerances, crmd_manifold *out) {
    if (spots->count > 1) crmd_clip_points_thin(spots, out->normal, tolerances);
    for (int i = 0; i < spots->count; i++) crmd_manifold_add(out, spots->at[i], spots->distance[i], tolerances);
}
