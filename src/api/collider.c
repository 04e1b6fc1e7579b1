// The public geometry tests that need no world.
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "features/queries/colliders.h"
#include "features/queries/hits.h"
#include "geometry/convex.h"
#include "geometry/manifold.h"
#include "geometry/polytope.h"
#include "geometry/ray.h"
#include "geometry/shape_cast.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/tuning.h"
#include "world/world.h"

// Radians that a collider may turn through in one test: the search takes a few iterations for each.
#define CRMD_MAX_TURN 1000.0f

// Searches that a test of turning colliders may take before it settles for the time that it has reached.
enum { CRMD_MAX_SWEEPS = 4096 };

// Sets *tolerance to the cast tolerance of the thinner.
static bool crmd_place_pair(crmd_collider_query *query, const crmd_collider *a, const crmd_collider *b,
                            crmd_placed_convex placed[2], float *tolerance) {
    if (!crmd_place_collider(query, a, crmd_zero(), &placed[0]) ||
        !crmd_place_collider(query, b, crmd_zero(), &placed[1]))
        return false;
    *tolerance = CRM_HUGE;
    for (int side = 0; side < 2; side++)
        if (!crmd_is_unbounded(placed[side].convex.type))
            *tolerance = crm_min(*tolerance, crmd_probe_tolerance(&placed[side]));
    return *tolerance < CRM_HUGE || crm_fail(query->call, CRM_BAD_ARGUMENT, "both colliders are planes");
}

crmd_prepared_hull *crmd_prepared_hull_create(const crmd_vec *points, int count, const crm_allocator *allocator,
                                              const crm_log *log) {
    crmd_world stand_in;
    crmd_collider_query query;
    crmd_query_begin_without_world(&query, __func__, &stand_in, log);
    if (allocator) query.memory.allocator = *allocator;
    const crmd_geometry geometry = crmd_hull(points, count, 0);
    crmd_built_convex built;
    if (allocator && !allocator->allocate != !allocator->release) {
        crm_fail(query.call, CRM_BAD_ARGUMENT, "allocator has only one of allocate and release");
        return NULL;
    }
    if (!crmd_check_geometry(&stand_in, query.call, &geometry) ||
        !crmd_convex_from_geometry(query.call, &query.memory, &geometry, &built))
        return NULL;
    crmd_prepared_hull *hull = (crmd_prepared_hull *)crm_allocate(&query.memory, sizeof *hull);
    if (hull) {
        hull->memory = query.memory;
        hull->polytope = built.polytope;
        hull->center = built.center;
        return hull;
    }
    crm_fail_for_memory(query.call, &query.memory);
    crmd_polytope_release(&query.memory, built.polytope);
    return NULL;
}

void crmd_prepared_hull_destroy(crmd_prepared_hull *hull) {
    if (!hull) return;
    crm_memory memory = hull->memory;
    crmd_polytope_release(&memory, hull->polytope);
    crm_release(&memory, hull, sizeof *hull);
}

crm_status crmd_collider_distance(const crmd_collider *a, const crmd_collider *b, crmd_proximity *out,
                                  const crm_log *log) {
    crmd_world stand_in;
    crmd_collider_query query;
    crmd_query_begin_without_world(&query, __func__, &stand_in, log);
    crmd_placed_convex placed[2];
    float tolerance = 0;
    if (crm_check_not_null(query.call, "out", out) && crmd_place_pair(&query, a, b, placed, &tolerance)) {
        CRM_CLEAR(*out);
        out->points[out->point_count++] = crmd_nearest_points(&placed[0], &placed[1], tolerance, &out->normal);
    }
    return crmd_collider_query_end(&query);
}

crm_status crmd_collider_manifold(const crmd_collider *a, const crmd_collider *b, float margin, crmd_proximity *out,
                                  const crm_log *log) {
    crmd_world stand_in;
    crmd_collider_query query;
    crmd_query_begin_without_world(&query, __func__, &stand_in, log);
    crmd_placed_convex placed[2];
    float tolerance = 0;
    if (crm_check_not_null(query.call, "out", out) &&
        crm_check_range(query.call, "margin", margin, 0, CRMD_MAX_LENGTH) &&
        crmd_place_pair(&query, a, b, placed, &tolerance)) {
        crmd_manifold manifold;
        crmd_query_manifold(&placed[0].convex, &placed[1].convex, crmd_frame_between(placed[0].frame, placed[1].frame),
                            margin, tolerance, &manifold);
        CRM_CLEAR(*out);
        out->normal = crmd_rotate(placed[0].frame.rot, manifold.normal);
        for (; out->point_count < manifold.count; out->point_count++)
            out->points[out->point_count] =
                crmd_point_pair_of(&placed[0], &placed[1].convex, &manifold, out->point_count);
    }
    return crmd_collider_query_end(&query);
}

bool crmd_collider_cast_ray(const crmd_collider *collider, crmd_vec origin, crmd_vec translation, crmd_hit *hit,
                            const crm_log *log) {
    crmd_world stand_in;
    crmd_collider_query query;
    crmd_query_begin_without_world(&query, __func__, &stand_in, log);
    crmd_placed_convex placed;
    bool found = false;
    if (hit) *hit = crmd_no_hit();
    if (crmd_check_ray(&query, origin, translation) && crmd_place_collider(&query, collider, crmd_zero(), &placed)) {
        const crmd_ray ray = crmd_ray_make(origin, translation), local = crmd_ray_into(placed.frame, &ray);
        const crmd_ray_entry entry = crmd_ray_convex(&placed.convex, &local);
        found = entry.distance <= ray.length;
        if (found && hit)
            *hit = crmd_hit_make(crmd_ray_point(&ray, entry.distance), crmd_rotate(placed.frame.rot, entry.normal),
                                 entry.distance, ray.length, entry.inside);
    }
    crmd_collider_query_end(&query);
    return found;
}

// The fraction at which two turning colliders meet, or more than one. They are left placed there.
static float crmd_rotating_impact(crmd_placed_convex placed[2], const crmd_vec pivots[2],
                                  const crmd_displacement moves[2], float tolerance) {
    crmd_swept_shape shapes[2];
    for (int side = 0; side < 2; side++) {
        const crmd_frame pivot = crmd_frame_make(pivots[side], placed[side].frame.rot);
        const crmd_path path = {0,           crmd_dframe_at(crmd_dvec_zero(), pivot),
                                crmd_zero(), moves[side].translation,
                                crmd_zero(), moves[side].turn};
        shapes[side].path = path;
        crmd_swept_shape_set(&shapes[side], placed[side].convex, crmd_frame_between(pivot, placed[side].frame),
                             crmd_convex_max_extent(&placed[side].convex));
    }
    crmd_toi_query query = {0, 1, 0, tolerance, 0, tolerance / 4, tolerance, {0}, 0, crmd_zero()};
    for (int iteration = 0; iteration < CRMD_MAX_SWEEPS; iteration++) {
        query.from = crmd_time_of_impact(&shapes[0], &shapes[1], &query);
        if (query.from > 1) break;
        for (int side = 0; side < 2; side++)
            placed[side].frame = crmd_swept_shape_at(&shapes[side], query.from, crmd_dvec_zero()).shape;
        crmd_vec normal;
        if (crmd_nearest_points(&placed[0], &placed[1], tolerance, &normal).separation <= tolerance / 2) break;
    }
    return query.from > 1 ? 2 : (float)query.from;
}

static bool crmd_pair_impact(crmd_placed_convex placed[2], const crmd_vec pivots[2], const crmd_displacement moves[2],
                             float tolerance, crmd_hit *hit) {
    tolerance = crmd_tolerance_against(&placed[0].convex, crmd_tolerance_against(&placed[1].convex, tolerance));
    const crmd_ray line = crmd_ray_make(crmd_zero(), crmd_sub(moves[0].translation, moves[1].translation));
    crmd_cast_result stop;
    const bool stopped = crmd_cast_convex(&placed[0], line.direction, line.length, &placed[1], tolerance, &stop);
    const bool inside = stop.initial_separation < -tolerance;
    float fraction = 0;
    if (!inside && crmd_spin_length(moves[0].turn) + crmd_spin_length(moves[1].turn) > 0) {
        fraction = crmd_rotating_impact(placed, pivots, moves, tolerance);
        if (fraction > 1) return false;
        crmd_nearest_points(&placed[1], &placed[0], tolerance, &stop.normal);
    } else if (!inside) {
        if (!stopped || line.length == 0) return false;
        fraction = stop.distance / line.length;
        for (int side = 0; side < 2; side++)
            placed[side] = crmd_placed_moved(&placed[side], moves[side].translation, fraction);
    }
    *hit = crmd_hit_make(crmd_touch_point(&placed[0], &placed[1], tolerance), stop.normal,
                         fraction * crmd_length(moves[0].translation), 0, inside);
    hit->fraction = fraction;
    return true;
}

bool crmd_collider_time_of_impact(const crmd_collider *a, const crmd_displacement *of_a, const crmd_collider *b,
                                  const crmd_displacement *of_b, crmd_hit *hit, const crm_log *log) {
    crmd_world stand_in;
    crmd_collider_query query;
    crmd_query_begin_without_world(&query, __func__, &stand_in, log);
    const crmd_displacement still = {crmd_zero(), crmd_spin_zero()};
    const crmd_displacement moves[2] = {of_a ? *of_a : still, of_b ? *of_b : still};
    crmd_placed_convex placed[2];
    float tolerance = 0;
    bool found = crmd_place_pair(&query, a, b, placed, &tolerance);
    for (int side = 0; found && side < 2; side++)
        found = crmd_check_translation(&query, moves[side].translation) &&
                crm_check_floats(query.call, "turn", &moves[side].turn, sizeof(crmd_spin), CRMD_MAX_TURN);
    crmd_hit result = crmd_no_hit();
    if (found) {
        const crmd_vec pivots[2] = {a->position, b->position};
        found = crmd_pair_impact(placed, pivots, moves, tolerance, &result);
    }
    if (hit) *hit = result;
    crmd_collider_query_end(&query);
    return found;
}
