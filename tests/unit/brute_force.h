// The distance between two clouds of points' hulls, in doubles, by trying every direction that could be the best. It
// knows nothing of faces or edges. 2D points are taken to lie at z = 0.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "math/frame.h"
#include "math/vector.h"

enum { CLOUD_CAPACITY = 128 };

typedef struct exact {
    double x, y, z;
} exact;

typedef struct cloud {
    int count;
    exact at[CLOUD_CAPACITY];
} cloud;

CRM_INLINE exact exact_of(crmd_vec v) {
    const exact e = {v.x, v.y, CRMD_DIMENSIONS == 3 ? crmd_at(v, 2) : 0};
    return e;
}
CRM_INLINE exact exact_sub(exact a, exact b) {
    const exact e = {a.x - b.x, a.y - b.y, a.z - b.z};
    return e;
}
CRM_INLINE exact exact_cross(exact a, exact b) {
    const exact e = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return e;
}
CRM_INLINE double exact_dot(exact a, exact b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

CRM_MAYBE_UNUSED static void cloud_of_core(cloud *out, const crmd_convex *c, crmd_frame frame) {
    crmd_vec buffer[8];
    const crmd_vec *corners = crmd_convex_corners(c, buffer, &out->count);
    for (int i = 0; i < out->count; i++) out->at[i] = exact_of(crmd_frame_point(frame, corners[i]));
}

// The least and greatest height along a direction.
CRM_INLINE void cloud_span(const cloud *c, exact direction, double *low, double *high) {
    *low = DBL_MAX, *high = -DBL_MAX;
    for (int i = 0; i < c->count; i++) {
        const double height = exact_dot(c->at[i], direction);
        *low = height < *low ? height : *low;
        *high = height > *high ? height : *high;
    }
}

// Raises `best` to the gap along a direction or its opposite.
static void try_direction(const cloud *a, const cloud *b, exact direction, double *best) {
    const double length = sqrt(exact_dot(direction, direction));
    if (length == 0 || (CRMD_DIMENSIONS == 2 && direction.z != 0)) return;
    double low_a, high_a, low_b, high_b;
    cloud_span(a, direction, &low_a, &high_a);
    cloud_span(b, direction, &low_b, &high_b);
    const double gap = (low_b - high_a > low_a - high_b ? low_b - high_a : low_a - high_b) / length;
    if (gap > *best) *best = gap;
}

// The directions across the line between two of a's points: to b's points, and across each other such line.
static void try_across(const cloud *a, const cloud *b, int i, int j, bool with_lines_of_b, double *best) {
    const exact line = exact_sub(a->at[j], a->at[i]), z = {0, 0, 1}, x = {1, 0, 0};
    try_direction(a, b, exact_cross(line, z), best);
    if (CRMD_DIMENSIONS == 2) return;
    try_direction(a, b, exact_cross(line, x), best);
    for (int k = j + 1; k < a->count; k++) try_direction(a, b, exact_cross(line, exact_sub(a->at[k], a->at[i])), best);
    for (int k = 0; k < b->count; k++) {
        try_direction(a, b, exact_cross(line, exact_cross(line, exact_sub(b->at[k], a->at[i]))), best);
        for (int l = 0; l < k && with_lines_of_b; l++)
            try_direction(a, b, exact_cross(line, exact_sub(b->at[k], b->at[l])), best);
    }
}

// The distance when apart, and minus the least depth when they overlap.
CRM_MAYBE_UNUSED static double signed_distance(const cloud *a, const cloud *b) {
    const exact x = {1, 0, 0};
    double best = -DBL_MAX;
    try_direction(a, b, x, &best);
    for (int i = 0; i < a->count; i++) {
        for (int j = 0; j < b->count; j++) try_direction(a, b, exact_sub(b->at[j], a->at[i]), &best);
        for (int j = i + 1; j < a->count; j++) try_across(a, b, i, j, true, &best);
    }
    for (int i = 0; i < b->count; i++)
        for (int j = i + 1; j < b->count; j++) try_across(b, a, i, j, false, &best);
    return best;
}

CRM_MAYBE_UNUSED static double distance_to_point(const cloud *c, crmd_vec point) {
    cloud single;
    single.count = 1;
    single.at[0] = exact_of(point);
    return signed_distance(c, &single);
}
