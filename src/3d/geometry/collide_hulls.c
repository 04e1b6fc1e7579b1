// Implements collide_hulls.h.
#include "geometry/collide_hulls.h"

#include "geometry/clip.h"
#include "geometry/gjk.h"
#include "geometry/hull_pair.h"
#include "geometry/polytope.h"
#include "geometry/separating_axis.h"
#include "math/vector.h"

CRM_INLINE uint64_t crmd_separating_axis_save(const crmd_separating_axis *axis) {
    return ((uint64_t)axis->index_b << 16 | (uint64_t)axis->index_a) << CRMD_HINT_KIND_BITS | (uint64_t)axis->kind;
}

// False if the hint names no face or edges of this pair.
CRM_INLINE bool crmd_separating_axis_load(const crmd_hull_pair *pair, uint64_t bits, crmd_separating_axis *axis) {
    const int kind = (int)(bits & CRMD_HINT_KIND_MASK);
    const int index_a = (int)(bits >> CRMD_HINT_KIND_BITS & 0xFFFF),
              index_b = (int)(bits >> CRMD_HINT_KIND_BITS >> 16 & 0xFFFF);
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

static crmd_face_owner crmd_hull_pair_finish(const crmd_separating_axis *axis, crmd_clip_points *spots,
                                             const crmd_tolerances *tolerances, crmd_axis_cache *cache,
                                             crmd_manifold *out) {
    if (axis->kind != CRMD_SEPARATING_AXIS_SIMPLEX) cache->bits = crmd_separating_axis_save(axis);
    crmd_manifold_begin(out, axis->normal, axis->gap, tolerances);
    crmd_clip_points_finish(spots, tolerances, out);
    return crmd_separating_axis_owner(axis);
}

// Replaces the direction between the nearest points with a face's normal that parts the cores as well, and finds the
// spots across it. False if there is no such face.
static bool crmd_snap_to_face(const crmd_hull_pair *pair, const crmd_tolerances *tolerances, crmd_separating_axis *axis,
                              crmd_clip_points *spots) {
    for (int side = 0; side < 2; side++) {
        const crmd_support_feature front =
            side ? crmd_front_of_b(pair, axis) : crmd_front_at(&pair->a, axis->corner_a, axis->normal);
        if (front.alignment <= CRMD_FLAT_COSINE) continue;
        const crmd_separating_axis face = crmd_separating_axis_by_face(pair, side == 1, front.face);
        if (face.gap < axis->gap - tolerances->tolerance ||
            crmd_hull_pair_clip_points(pair, &face, tolerances, spots) > face.gap + tolerances->tolerance)
            continue;
        *axis = face;
        return true;
    }
    return false;
}

// Finds the best axis of cores that overlap, or of sharp ones at most `distance` apart, and the spots across it.
// Returns the least distance among those.
static float crmd_hull_pair_search(const crmd_hull_pair *pair, float distance, const crmd_tolerances *tolerances,
                                   crmd_separating_axis *axis, crmd_clip_points *spots) {
    crmd_separating_axis found[2];
    const int count = crmd_separate(pair, distance, tolerances->tolerance, found);
    float least = CRM_HUGE;
    for (int i = 0; i < count && (i == 0 || least > found[i - 1].gap + tolerances->tolerance); i++) {
        *axis = found[i];
        least = crmd_hull_pair_clip_points(pair, axis, tolerances, spots);
    }
    return least;
}

// An axis is proved by a pair of points that are no farther apart than its gap. Sharp cores that do not touch yet need
// only a fair one.
CRM_INLINE bool crmd_separating_axis_is_proved(const crmd_separating_axis *axis, float least,
                                               const crmd_tolerances *tolerances) {
    const bool lenient = tolerances->radius == 0 && axis->gap > tolerances->touch;
    return least <= axis->gap + tolerances->tolerance + (lenient ? axis->gap / 4 : 0);
}

// For a pair that was in contact: tries its last axis and then, as it is likely to be in contact still, the others.
CRM_INLINE bool crmd_hull_pair_resume(const crmd_hull_pair *pair, uint64_t bits, const crmd_tolerances *tolerances,
                                      crmd_separating_axis *axis, crmd_clip_points *spots) {
    if (!crmd_separating_axis_load(pair, bits, axis) || axis->gap > tolerances->limit) return false;
    if (axis->gap > -CRMD_TRUSTED_SLOPS * tolerances->slop &&
        crmd_separating_axis_is_proved(axis, crmd_hull_pair_clip_points(pair, axis, tolerances, spots), tolerances))
        return true;
    if (tolerances->radius > 0) return false; // rounded cores are usually apart
    const float least = crmd_hull_pair_search(pair, tolerances->limit, tolerances, axis, spots);
    return crmd_separating_axis_is_proved(axis, least, tolerances);
}

static crmd_face_owner crmd_collide_hull_pair(const crmd_hull_pair *pair, const crmd_tolerances *tolerances,
                                              crmd_axis_cache *cache, crmd_manifold *out) {
    const bool sharp = tolerances->radius == 0;
    const float tolerance = tolerances->tolerance;
    crmd_clip_points spots;
    crmd_separating_axis axis;
    if (crmd_hull_pair_resume(pair, cache->bits, tolerances, &axis, &spots))
        return crmd_hull_pair_finish(&axis, &spots, tolerances, cache, out);

    crmd_simplex simplex;
    simplex.count = 0;
    if ((cache->bits & CRMD_HINT_KIND_MASK) == CRMD_SEPARATING_AXIS_SIMPLEX)
        crmd_simplex_load(&simplex, pair, cache->bits);
    if (simplex.count == 0) {
        axis = crmd_separating_axis_along(pair, pair->position, CRMD_SEPARATING_AXIS_SIMPLEX);
        crmd_simplex_add(&simplex, pair, axis.corner_a, axis.corner_b);
    }
    crmd_separating_axis nearest = {CRMD_SEPARATING_AXIS_NONE, 0, 0, 0, 0, crmd_zero(), 0};
    const float distance = crmd_hull_pair_distance(pair, tolerances, &simplex, &nearest);
    cache->bits = crmd_simplex_save(&simplex);
    if (distance > 0) {
        if (nearest.gap > tolerances->limit) {
            crmd_manifold_begin(out, nearest.normal, nearest.gap, tolerances);
            return nearest.gap > distance - tolerance ? crmd_simplex_owner(&simplex) : CRMD_NO_FACE;
        }
        if (crmd_snap_to_face(pair, tolerances, &nearest, &spots))
            return crmd_hull_pair_finish(&nearest, &spots, tolerances, cache, out);
    }

    // Sharp corners that pass each other must not catch, so they take a face or a pair of edges while its gap is fair.
    float least = CRM_HUGE;
    if (sharp || !(distance > 0)) least = crmd_hull_pair_search(pair, distance, tolerances, &axis, &spots);
    if (distance > 0 && (!sharp || axis.gap < crm_min(distance / 2, nearest.gap) - tolerance)) {
        axis = nearest;
        least = crmd_hull_pair_clip_points(pair, &axis, tolerances, &spots);
    }
    if ((!sharp || distance <= tolerances->touch) && least > axis.gap + tolerance)
        crmd_clip_points_add(&spots, crmd_simplex_point(&simplex, pair), axis.gap);
    return crmd_hull_pair_finish(&axis, &spots, tolerances, cache, out);
}

crmd_face_owner crmd_collide_polyhedra(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                       const crmd_tolerances *tolerances, crmd_axis_cache *cache, crmd_manifold *out) {
    crmd_polyhedron_buffer buffer_a, buffer_b;
    const crmd_hull_pair pair = {crmd_polyhedron_of(a, &buffer_a), crmd_polyhedron_of(b, &buffer_b),
                                 crmd_rot_axes(b_in_a->rot), b_in_a->position};
    return crmd_collide_hull_pair(&pair, tolerances, cache, out);
}
