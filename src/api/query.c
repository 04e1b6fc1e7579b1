// The public queries on a world.
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "features/queries/colliders.h"
#include "features/queries/hits.h"
#include "features/queries/ray_cast.h"
#include "features/queries/sub_shapes.h"
#include "geometry/collide.h"
#include "geometry/manifold.h"
#include "geometry/nearest.h"
#include "geometry/ray.h"
#include "geometry/shape_cast.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/tuning.h"
#include "world/world.h"

bool crmd_world_cast_ray(const crmd_world *world, crmd_vec origin, crmd_vec translation,
                         const crmd_query_filter *filter, crmd_hit *hit) {
    if (hit) *hit = crmd_no_hit();
    return crmd_cast_ray(world, __func__, origin, translation, filter, hit ? CRMD_FIRST_HIT : CRMD_ANY_HIT, hit,
                         hit != NULL) > 0;
}

bool crmd_world_cast_ray_any(const crmd_world *world, crmd_vec origin, crmd_vec translation,
                             const crmd_query_filter *filter) {
    return crmd_cast_ray(world, __func__, origin, translation, filter, CRMD_ANY_HIT, NULL, 0) > 0;
}

int crmd_world_cast_ray_all(const crmd_world *world, crmd_vec origin, crmd_vec translation,
                            const crmd_query_filter *filter, crmd_hit *hits, int capacity) {
    return crmd_cast_ray(world, __func__, origin, translation, filter, CRMD_ALL_HITS, hits, capacity);
}

// The state of a shape cast or of an overlap query.
typedef struct crmd_collider_scan {
    crmd_scan scan;
    crmd_dvec base; // the collider's position
    crmd_placed_convex placed;
    float tolerance;
    crmd_ray line;
    crmd_hit_list list;
    crmd_cast_result stop; // of the best hit so far
} crmd_collider_scan;

// Places the collider. Its tolerance is no more than the world's own touching distance, unless rounding needs it.
static bool crmd_collider_scan_begin(crmd_collider_scan *search, crmd_collider_query *query,
                                     const crmd_collider *collider) {
    if (!crmd_place_collider(query, collider, collider ? collider->position : crmd_zero(), &search->placed) ||
        !collider)
        return false;
    search->base = crmd_import_point(query->world, collider->position);
    const float size = crmd_convex_size(&search->placed.convex) + crmd_magnitude(search->placed.frame.position);
    search->tolerance =
        crm_min(crmd_probe_tolerance(&search->placed),
                crm_max(CRMD_TOUCHING_SLOPS * CRMD_SLOP * query->world->unit, crmd_min_tolerance(size)));
    return !crmd_is_unbounded(search->placed.convex.type) ||
           crm_fail(query->call, CRM_BAD_ARGUMENT, "geometry is a plane, which cannot be the collider of a query");
}

static void crmd_cast_visit(crmd_scan *scan, const crmd_sub_shape *sub_shape) {
    crmd_collider_scan *search = (crmd_collider_scan *)scan;
    const crmd_ray *line = &search->line;
    crmd_cast_result stop;
    bool inside = false;
    const bool stopped = crmd_cast_at_sub_shape(&search->placed, line, sub_shape, search->tolerance, &stop, &inside);
    const bool hits = inside ? !crmd_scan_skips_inside(scan) : stopped && line->length != 0;
    if (!hits) return;
    if (inside) {
        stop.distance = 0;
        stop.deep_distance = stop.initial_separation - 2 * search->tolerance;
    }
    if (search->list.total && crmd_cast_precedes(&search->stop, &stop, search->tolerance)) return;
    const crmd_placed_convex there = crmd_placed_moved(&search->placed, line->direction, stop.distance);
    crmd_hit hit = crmd_hit_make(crmd_touch_point(&there, &sub_shape->placed, search->tolerance), stop.normal,
                                 stop.distance, line->length, inside);
    crmd_finish_hit(scan, sub_shape, &hit);
    if (search->list.total++ && !crmd_cast_precedes(&stop, &search->stop, search->tolerance) &&
        !crmd_hit_is_better(&search->list, &hit, search->list.hits))
        return;
    search->list.hits[0] = hit;
    search->stop = stop;
    scan->limit = crm_min(line->length, stop.distance + 2 * search->tolerance);
}

bool crmd_world_cast_shape(const crmd_world *world, const crmd_collider *collider, crmd_vec translation,
                           const crmd_query_filter *filter, crmd_hit *hit) {
    crmd_hit unwanted;
    if (!hit) hit = &unwanted;
    *hit = crmd_no_hit();
    if (!world) return false;
    crmd_collider_query query;
    crmd_query_begin(&query, __func__, world);
    crmd_collider_scan search;
    if (!crmd_check_translation(&query, translation) || !crmd_collider_scan_begin(&search, &query, collider))
        return crmd_query_end(&query);
    const crmd_hit_list list = {hit, 1, 0, 1};
    search.list = list;
    search.line = crmd_ray_make(search.placed.frame.position, translation);
    search.scan = crmd_scan_at(world, search.base, filter, crmd_cast_visit, &search.placed);
    crmd_scan_set_line(&search.scan, CRMD_SCAN_SWEEP, &search.line);
    crmd_scan_world(&search.scan);
    crmd_query_end(&query);
    return search.list.total > 0;
}

static void crmd_overlap_visit(crmd_scan *scan, const crmd_sub_shape *sub_shape) {
    crmd_collider_scan *search = (crmd_collider_scan *)scan;
    const crmd_placed_convex *other = &sub_shape->placed;
    crmd_manifold manifold;
    crmd_query_manifold(&other->convex, &search->placed.convex, crmd_frame_between(other->frame, search->placed.frame),
                        0, search->tolerance, &manifold);
    // A point has no tolerance.
    if (manifold.separation >= (search->tolerance > 0 ? -crmd_tolerance_against(&other->convex, search->tolerance) : 0))
        return;
    crmd_hit_list_add(&search->list, scan, sub_shape,
                      crmd_hit_make(crmd_touch_point(&search->placed, other, search->tolerance),
                                    crmd_rotate(other->frame.rot, manifold.normal), -manifold.separation, 0, true));
}

static int crmd_overlap(crmd_collider_scan *search, crmd_collider_query *query, const crmd_query_filter *filter,
                        crmd_hit *hits, int capacity) {
    const crmd_hit_list list = {hits, capacity, 0, -1};
    search->list = list;
    search->scan = crmd_scan_at(query->world, search->base, filter, crmd_overlap_visit, &search->placed);
    if (crm_check_output_array(query->call, hits, capacity)) crmd_scan_world(&search->scan);
    crmd_query_end(query);
    return crmd_hit_list_sort(&search->list);
}

int crmd_world_overlap(const crmd_world *world, const crmd_collider *collider, const crmd_query_filter *filter,
                       crmd_hit *hits, int capacity) {
    if (!world) return 0;
    crmd_collider_query query;
    crmd_query_begin(&query, __func__, world);
    crmd_collider_scan search;
    if (!crmd_collider_scan_begin(&search, &query, collider)) return crmd_query_end(&query);
    return crmd_overlap(&search, &query, filter, hits, capacity);
}

int crmd_world_overlap_point(const crmd_world *world, crmd_vec point, const crmd_query_filter *filter, crmd_hit *hits,
                             int capacity) {
    if (!world) return 0;
    crmd_collider_query query;
    crmd_query_begin(&query, __func__, world);
    if (!crmd_check_point(world, query.call, "point", point)) return crmd_query_end(&query);
    crmd_collider_scan search;
    CRM_CLEAR(search);
    search.placed.convex.type = CRM_BALL;
    search.base = crmd_import_point(world, point);
    search.placed.frame = crmd_frame_identity();
    return crmd_overlap(&search, &query, filter, hits, capacity);
}

static void crmd_closest_visit(crmd_scan *scan, const crmd_sub_shape *sub_shape) {
    crmd_ray_scan *search = (crmd_ray_scan *)scan;
    const crmd_vec point = search->ray.origin;
    const crmd_nearest nearest =
        crmd_convex_nearest(&sub_shape->placed.convex, crmd_frame_local(sub_shape->placed.frame, point));
    const float separation = nearest.distance - sub_shape->placed.convex.radius, distance = crm_max(separation, 0);
    if (distance > scan->limit || (separation < 0 && crmd_scan_skips_inside(scan))) return;
    scan->limit = distance;
    const crmd_vec normal = crmd_rotate(sub_shape->placed.frame.rot, nearest.normal);
    crmd_hit_list_add(&search->list, scan, sub_shape,
                      crmd_hit_make(crmd_add_scaled(point, normal, -distance), normal, distance, 0, separation < 0));
}

bool crmd_world_closest_point(const crmd_world *world, crmd_vec point, float max_distance,
                              const crmd_query_filter *filter, crmd_hit *hit) {
    if (hit) *hit = crmd_no_hit();
    if (!world) return false;
    crmd_collider_query query;
    crmd_query_begin(&query, __func__, world);
    if (max_distance > CRM_MAX_NUMBER) max_distance = CRM_MAX_NUMBER;
    if (!crmd_check_point(world, query.call, "point", point) ||
        !crm_check_not_negative(query.call, "max_distance", max_distance))
        return crmd_query_end(&query);
    crmd_ray_scan search = {crmd_scan_make(world, crmd_import_point(world, point), filter, crmd_closest_visit,
                                           CRMD_SCAN_AROUND, crmd_bounds_make(crmd_zero(), crmd_zero())),
                            crmd_ray_make(crmd_zero(), crmd_zero()),
                            CRMD_FIRST_HIT,
                            {hit, hit != NULL, 0, 1}};
    search.scan.limit = max_distance;
    crmd_scan_world(&search.scan);
    return search.list.total > 0;
}
