// GJK: the closest points of two convex polyhedra (Gilbert, Johnson and Keerthi, 1988), warm started from the pair's
// last simplex.
#pragma once

#include "base/assert.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/hull_pair.h"
#include "geometry/manifold.h"
#include "math/dvec.h"

// Corners of the Minkowski difference B - A, and the barycentric coordinates of their closest point to the origin.
typedef struct crmd_simplex {
    int count;
    int corner_a[4], corner_b[4];
    crmd_dvec at[4];
    double weights[4];
} crmd_simplex;

// A point of a simplex, its squared distance from the origin, and its barycentric coordinates.
typedef struct crmd_barycentric_point {
    crmd_dvec point;
    double squared;
    double weights[4];
} crmd_barycentric_point;

// Drops the corners that the nearest point does not need, and updates `nearest`. If the newest corner brought that no
// nearer, which rounding can cause on a flat facet, it alone is dropped and the answer is false.
CRM_INTERNAL bool crmd_simplex_reduce(crmd_simplex *simplex, crmd_barycentric_point *nearest);

// Beyond the speculative distance, the search ends once its lower bound on the distance is this fraction of its upper
// bound. A manifold's separation must be at least about half of the distance.
#define CRMD_GJK_EARLY_EXIT_FRACTION 0.6f

CRM_INLINE bool crmd_is_far_apart(float lower_bound, float upper_bound, const crmd_tolerances *tolerances) {
    return lower_bound > tolerances->speculative_distance &&
           lower_bound - tolerances->radius >= CRMD_GJK_EARLY_EXIT_FRACTION * (upper_bound - tolerances->radius);
}

// False if the simplex has that corner already.
CRM_INLINE bool crmd_simplex_add(crmd_simplex *simplex, const crmd_hull_pair *pair, int corner_a, int corner_b) {
    for (int i = 0; i < simplex->count; i++)
        if (simplex->corner_a[i] == corner_a && simplex->corner_b[i] == corner_b) return false;
    CRM_ASSERT(simplex->count < 4);
    const int at = simplex->count++;
    simplex->corner_a[at] = corner_a;
    simplex->corner_b[at] = corner_b;
    simplex->at[at] =
        crmd_dvec_between(pair->a.corners[corner_a], crmd_hull_pair_point(pair, pair->b.corners[corner_b]));
    return true;
}

// Packs a simplex for a crmd_axis_cache. Above the kind are a count in two bits, and then a byte for each corner of up
// to three pairs.
CRM_INTERNAL uint64_t crmd_simplex_save(const crmd_simplex *simplex);

// Adds the cached corners to an empty simplex, skipping any that this pair does not have.
CRM_INLINE void crmd_simplex_load(crmd_simplex *simplex, const crmd_hull_pair *pair, uint64_t bits) {
    bits >>= CRMD_CACHE_KIND_BITS;
    const int count = (int)(bits & 3);
    bits >>= 2;
    for (int i = 0; i < count; i++, bits >>= 16) {
        const int corner_a = (int)(bits >> 8 & 0xFF), corner_b = (int)(bits & 0xFF);
        if (corner_a < pair->a.corner_count && corner_b < pair->b.corner_count)
            crmd_simplex_add(simplex, pair, corner_a, corner_b);
    }
}

// The witness point on B's core.
CRM_INTERNAL crmd_vec crmd_simplex_point(const crmd_simplex *simplex, const crmd_hull_pair *pair);

// Iterates from a simplex that is not empty. Returns the distance between the cores, with its direction in `axis`, or
// zero when they overlap or all but touch. Beyond the speculative distance it stops early, and may return more than the
// distance, with a separation that is less.
CRM_INTERNAL float crmd_hull_pair_distance(const crmd_hull_pair *pair, const crmd_tolerances *tolerances,
                                           crmd_simplex *simplex, crmd_separating_axis *axis);

// Three corners of one core against a single corner of the other span a face.
CRM_INLINE crmd_face_owner crmd_simplex_owner(const crmd_simplex *simplex) {
    const int *a = simplex->corner_a, *b = simplex->corner_b;
    if (simplex->count != 3) return CRMD_NO_FACE;
    if (a[0] == a[1] && a[1] == a[2]) return CRMD_FACE_OF_B;
    return b[0] == b[1] && b[1] == b[2] ? CRMD_FACE_OF_A : CRMD_NO_FACE;
}
