// Uses the cheapest method whose answer can be confirmed: the pair's cached axis, GJK when the cores are apart, or the
// separating axis test. "Sharp" shapes have no convex radius.
#include "geometry/collide_hulls.h"

#include "geometry/clip.h"
#include "geometry/gjk.h"
#include "geometry/hull_pair.h"
#include "geometry/polytope.h"
#include "geometry/separating_axis.h"
#include "math/vector.h"

CRM_INLINE uint64_t crmd_separating_axis_save(const crmd_separating_axis *axis) {
    return ((uint64_t)axis->index_b << 16 | (uint64_t)axis->index_a) << CRMD_CACHE_KIND_BITS | (uint64_t)axis->kind;
}

// False if the cache names no face or edges of this pair.
CRM_INLINE bool crmd_separating_axis_load(const crmd_hull_pair *pair, uint64_t bits, crmd_separating_axis *axis) {
    const int kind = (int)(bits & CRMD_CACHE_KIND_MASK);
    const int index_a = (int)(bits >> CRMD_CACHE_KIND_BITS & 0xFFFF),
              index_b = (int)(bits >> CRMD_CACHE_KIND_BITS >> 16 & 0xFFFF);
    if (kind == CRMD_SEPARATING_AXIS_FACE_A && index_a < pair->a.face_count)
        *axis = crmd_separating_axis_by_face(pair, false, index_a);
    else if (kind == CRMD_SEPARATING_AXIS_FACE_B && index_b < pair->b.face_count)
        *axis = crmd_separating_axis_by_face(pair, true, index_b);
    else if (kind == CRMD_SEPARATING_AXIS_EDGES && index_a < pair->a.first_edge[pair->a.corner_count] &&
             index_b < pair->b.first_edge[pair->b.corner_count])
        *axis = crmd_separating_axis_by_edges(pair, index_a, index_b);
    else
        return false;
    return true;
}

static crmd_face_owner crmd_hull_pair_finish(const crmd_separating_axis *axis, crmd_clip_points *points,
                                             const crmd_tolerances *tolerances, crmd_axis_cache *cache,
                                             crmd_manifold *out) {
    if (axis->kind != CRMD_SEPARATING_AXIS_SIMPLEX) cache->bits = crmd_separating_axis_save(axis);
    crmd_manifold_begin(out, axis->normal, axis->separation, tolerances);
    crmd_clip_points_finish(points, tolerances, out);
    return crmd_separating_axis_owner(axis);
}

// Replaces the direction between the closest points with a face's normal that separates the cores as well, and finds
// its contact points. False if there is no such face.
static bool crmd_snap_to_face(const crmd_hull_pair *pair, const crmd_tolerances *tolerances, crmd_separating_axis *axis,
                              crmd_clip_points *points) {
    for (int side = 0; side < 2; side++) {
        const crmd_support_feature feature = side ? crmd_support_feature_of_b(pair, axis)
                                                  : crmd_support_feature_at(&pair->a, axis->corner_a, axis->normal);
        if (feature.alignment <= CRMD_FLAT_COSINE) continue;
        const crmd_separating_axis face = crmd_separating_axis_by_face(pair, side == 1, feature.face);
        if (face.separation < axis->separation - tolerances->tolerance ||
            crmd_hull_pair_clip_points(pair, &face, tolerances, points) > face.separation + tolerances->tolerance)
            continue;
        *axis = face;
        return true;
    }
    return false;
}

// Finds the best axis of cores that overlap, or of sharp ones at most `distance` apart, and its contact points. Returns
// the minimum distance among those.
static float crmd_hull_pair_search(const crmd_hull_pair *pair, float distance, const crmd_tolerances *tolerances,
                                   crmd_separating_axis *axis, crmd_clip_points *points) {
    crmd_separating_axis found[2];
    const int count = crmd_find_separating_axes(pair, distance, tolerances->tolerance, found);
    float min_distance = CRM_HUGE;
    for (int i = 0; i < count && (i == 0 || min_distance > found[i - 1].separation + tolerances->tolerance); i++) {
        *axis = found[i];
        min_distance = crmd_hull_pair_clip_points(pair, axis, tolerances, points);
    }
    return min_distance;
}

// For sharp cores that do not touch yet, how much farther apart than an axis's separation its points may be, as a
// fraction of it. Their points are only speculative, so an axis that is nearly the best will do.
#define CRMD_SPECULATIVE_AXIS_ERROR 0.25f

// An axis is confirmed by a pair of points that are no farther apart than its separation.
CRM_INLINE bool crmd_separating_axis_is_confirmed(const crmd_separating_axis *axis, float min_distance,
                                                  const crmd_tolerances *tolerances) {
    const bool lenient = tolerances->radius == 0 && axis->separation > tolerances->touching_distance;
    return min_distance <=
           axis->separation + tolerances->tolerance + (lenient ? axis->separation * CRMD_SPECULATIVE_AXIS_ERROR : 0);
}

// For a pair that was in contact: tries its cached axis and then, as it is likely to be in contact still, the others.
CRM_INLINE bool crmd_hull_pair_try_cache(const crmd_hull_pair *pair, uint64_t bits, const crmd_tolerances *tolerances,
                                         crmd_separating_axis *axis, crmd_clip_points *points) {
    if (!crmd_separating_axis_load(pair, bits, axis) || axis->separation > tolerances->speculative_distance)
        return false;
    if (axis->separation > -CRMD_CACHED_AXIS_SLOPS * tolerances->slop &&
        crmd_separating_axis_is_confirmed(axis, crmd_hull_pair_clip_points(pair, axis, tolerances, points), tolerances))
        return true;
    if (tolerances->radius > 0) return false; // rounded cores are usually apart
    const float min_distance = crmd_hull_pair_search(pair, tolerances->speculative_distance, tolerances, axis, points);
    return crmd_separating_axis_is_confirmed(axis, min_distance, tolerances);
}

static crmd_face_owner crmd_collide_hull_pair(const crmd_hull_pair *pair, const crmd_tolerances *tolerances,
                                              crmd_axis_cache *cache, crmd_manifold *out) {
    const bool sharp = tolerances->radius == 0;
    const float tolerance = tolerances->tolerance;
    crmd_clip_points points;
    crmd_separating_axis axis;
    if (crmd_hull_pair_try_cache(pair, cache->bits, tolerances, &axis, &points))
        return crmd_hull_pair_finish(&axis, &points, tolerances, cache, out);

    crmd_simplex simplex;
    simplex.count = 0;
    if ((cache->bits & CRMD_CACHE_KIND_MASK) == CRMD_SEPARATING_AXIS_SIMPLEX)
        crmd_simplex_load(&simplex, pair, cache->bits);
    if (simplex.count == 0) {
        axis = crmd_separating_axis_along(pair, pair->position, CRMD_SEPARATING_AXIS_SIMPLEX);
        crmd_simplex_add(&simplex, pair, axis.corner_a, axis.corner_b);
    }
    crmd_separating_axis nearest = {CRMD_SEPARATING_AXIS_NONE, 0, 0, 0, 0, crmd_zero(), 0};
    const float distance = crmd_hull_pair_distance(pair, tolerances, &simplex, &nearest);
    cache->bits = crmd_simplex_save(&simplex);
    if (distance > 0) {
        if (nearest.separation > tolerances->speculative_distance) {
            crmd_manifold_begin(out, nearest.normal, nearest.separation, tolerances);
            return nearest.separation > distance - tolerance ? crmd_simplex_owner(&simplex) : CRMD_NO_FACE;
        }
        if (crmd_snap_to_face(pair, tolerances, &nearest, &points))
            return crmd_hull_pair_finish(&nearest, &points, tolerances, cache, out);
    }

    // Sharp corners that pass each other must not catch, so they take a face or a pair of edges as long as its
    // separation is half their distance.
    float min_distance = CRM_HUGE;
    if (sharp || !(distance > 0)) min_distance = crmd_hull_pair_search(pair, distance, tolerances, &axis, &points);
    const bool use_closest_points =
        distance > 0 && (!sharp || axis.separation < crm_min(distance / 2, nearest.separation) - tolerance);
    if (use_closest_points) {
        axis = nearest;
        min_distance = crmd_hull_pair_clip_points(pair, &axis, tolerances, &points);
    }
    const bool needs_point = !sharp || distance <= tolerances->touching_distance;
    if (needs_point && min_distance > axis.separation + tolerance)
        crmd_clip_points_add(&points, crmd_simplex_point(&simplex, pair), axis.separation);
    return crmd_hull_pair_finish(&axis, &points, tolerances, cache, out);
}

crmd_face_owner crmd_collide_polyhedra(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                       const crmd_tolerances *tolerances, crmd_axis_cache *cache, crmd_manifold *out) {
    crmd_polyhedron_buffer buffer_a, buffer_b;
    const crmd_hull_pair pair = {crmd_polyhedron_of(a, &buffer_a), crmd_polyhedron_of(b, &buffer_b),
                                 crmd_rot_axes(b_in_a->rot), b_in_a->position};
    return crmd_collide_hull_pair(&pair, tolerances, cache, out);
}
