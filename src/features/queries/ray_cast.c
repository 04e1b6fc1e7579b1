// A ray cast is a scan of the world whose visitor shortens the ray to the nearest hit so far.
#include "features/queries/ray_cast.h"

#include "base/report.h"
#include "features/queries/colliders.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/tuning.h"

static void crmd_ray_visit(crmd_scan *scan, const crmd_sub_shape *sub_shape) {
    crmd_ray_scan *search = (crmd_ray_scan *)scan;
    crmd_ray_entry entry;
    if (sub_shape->entry) {
        entry = *sub_shape->entry;
    } else {
        const crmd_ray local = crmd_ray_into(sub_shape->placed.frame, &search->ray);
        entry = crmd_ray_convex(&sub_shape->placed.convex, &local);
        if (entry.distance > scan->limit) return;
        entry.normal = crmd_rotate(sub_shape->placed.frame.rot, entry.normal);
    }
    if ((entry.inside && crmd_scan_skips_inside(scan)) ||
        crmd_sub_shape_lets_through(sub_shape, entry.normal, entry.inside))
        return;
    if (search->mode != CRMD_ALL_HITS) scan->limit = search->mode == CRMD_ANY_HIT ? -1 : entry.distance;
    crmd_hit_list_add(&search->list, scan, sub_shape,
                      crmd_hit_make(crmd_ray_point(&search->ray, entry.distance), entry.normal, entry.distance,
                                    search->ray.length, entry.inside));
}

int crmd_cast_ray(const crmd_world *world, const char *function, crmd_vec origin, crmd_vec translation,
                  const crmd_query_filter *filter, crmd_ray_mode mode, crmd_hit *hits, int capacity) {
    if (!world) return 0;
    const float size = crmd_dot(crmd_add(crmd_abs(origin), crmd_abs(translation)), crmd_splat(1));
    // The sum is a quick test that NaN fails too. Most rays pass it, and skip the full checks.
    if (!(size <= CRMD_MAX_LENGTH * world->unit) || mode == CRMD_ALL_HITS) {
        crmd_collider_query query;
        crmd_query_begin(&query, function, world);
        if (!crmd_check_ray(&query, origin, translation) || !crm_check_output_array(query.call, hits, capacity))
            return crmd_query_end(&query);
    }
    return crmd_cast_ray_from(world, crmd_import_point(world, origin), translation, world->origin, filter, mode, hits,
                              capacity);
}

int crmd_cast_ray_from(const crmd_world *world, crmd_dvec start, crmd_vec translation, crmd_dvec hit_base,
                       const crmd_query_filter *filter, crmd_ray_mode mode, crmd_hit *hits, int capacity) {
    const crmd_ray ray = crmd_ray_make(crmd_zero(), translation);
    crmd_ray_scan search = {
        crmd_scan_make(world, start, filter, crmd_ray_visit, CRMD_SCAN_RAY, crmd_bounds_make(ray.origin, ray.origin)),
        ray,
        mode,
        {hits, capacity, 0, 1}};
    search.scan.hit_base = hit_base;
    crmd_scan_set_line(&search.scan, CRMD_SCAN_RAY, &ray);
    crmd_scan_world(&search.scan);
    return crmd_hit_list_sort(&search.list);
}
