// The operations of a convex hull, whose core is a polytope. Its nearest point is found in collide_cores.c.
#include "geometry/hull.h"
#include "base/lanes.h"
#include "geometry/convex.h"
#include "geometry/convex_kinds.h"
#include "geometry/faces.h"
#include "geometry/packed_vec.h"
#include "geometry/polytope.h"
#include "geometry/ray.h"
#include "math/frame.h"
#include "math/vector.h"

#include <float.h>

bool crmd_check_hull(crm_call call, const crmd_geometry *geometry, crmd_length_range range) {
    if (geometry->point_count <= CRMD_DIMENSIONS)
        return crm_fail(call, CRM_BAD_ARGUMENT, "geometry.point_count is %d, but a hull needs at least %d points",
                        geometry->point_count, CRMD_DIMENSIONS + 1);
    return crm_check_not_null(call, "geometry.points of the hull", geometry->points) &&
           crmd_check_point_array(call, "geometry.points", geometry->points, geometry->point_count, range);
}

bool crmd_build_hull(crm_call call, crm_memory *memory, const crmd_geometry *geometry, crmd_built_convex *out) {
    const char *why = "";
    const crm_status status =
        crmd_polytope_build(memory, geometry->points, geometry->point_count, &out->polytope, &out->center, &why);
    if (status == CRM_OUT_OF_MEMORY) return crm_fail_for_memory(call, memory);
    if (status != CRM_OK)
        return crm_fail(call, status, "the %d geometry.points %s, so the hull is flat", geometry->point_count, why);
    out->convex.polytope = out->polytope;
    return true;
}

void crmd_export_hull(const crmd_convex *c, crmd_geometry *geometry) {
    geometry->points = crmd_polytope_corners(c->polytope);
    geometry->point_count = c->polytope->corner_count;
}

const crmd_vec *crmd_corners_of_hull(const crmd_convex *c, crmd_vec buffer[8], int *count) {
    (void)buffer;
    *count = c->polytope->corner_count;
    return crmd_polytope_corners(c->polytope);
}

crmd_vec crmd_support_of_hull(const crmd_convex *c, crmd_vec direction) {
    float height;
    const int corner = crmd_packed_vecs_highest(crmd_polytope_packed_corners(c->polytope), c->polytope->corner_count,
                                                direction, &height);
    return crmd_polytope_corners(c->polytope)[corner];
}

crmd_bounds crmd_aabb_of_hull(const crmd_convex *c, crmd_frame frame) {
    const crmd_vec radius = crmd_splat(c->radius);
    const crmd_bounds core = crmd_polytope_aabb(c->polytope, frame.rot);
    return crmd_bounds_make(crmd_add(frame.position, crmd_sub(core.min, radius)),
                            crmd_add(frame.position, crmd_add(core.max, radius)));
}

float crmd_max_extent_of_hull(const crmd_convex *c) { return c->polytope->max_extent; }

float crmd_min_extent_of_hull(const crmd_convex *c) { return c->radius + c->polytope->min_extent; }

// Clips the ray to eight planes at a time (Cyrus and Beck, 1978). With the origin at `height` above a plane and the ray
// climbing from it at `rise`, they cross at -height / rise. The ray enters at the last crossing with rise < 0, unless
// that is after the first with rise > 0.
crmd_ray_entry crmd_cast_ray_at_hull(const crmd_convex *c, const crmd_ray *ray) {
    if (c->radius > 0) return crmd_ray_by_newton(c, ray, CRMD_NEWTON_ITERATIONS);
    const crmd_packed_vec *planes = crmd_hull_planes(c->polytope);
    const int count = crmd_convex_face_count(c);
    const crm_lanes never = crm_lanes_splat(-FLT_MAX), min_rate = crm_lanes_splat(1 / CRM_HUGE);
    crm_lanes enter = never, leave = never; // the second is negated
    float entries[(int)CRMD_MAX_PACKED_VECS * CRM_LANES], lanes[CRM_LANES];
    int at = 0;
    do {
        const crm_lanes height = crmd_packed_vec_heights(planes, ray->origin);
        const crm_lanes rise = crmd_packed_vec_dots(planes++, ray->direction), rate = crm_lanes_abs(rise);
        const crm_lanes parallel = crm_lanes_less(rate, min_rate);
        if (crm_lanes_bits(crm_lanes_and(parallel, crm_lanes_positive(height)))) return crmd_ray_miss();
        const crm_lanes crossing =
            crm_lanes_select(parallel, never, crm_lanes_div(height, crm_lanes_max(rate, min_rate)));
        const crm_lanes rising = crm_lanes_positive(rise), entry = crm_lanes_select(rising, never, crossing);
        crm_lanes_store(entries + at, entry);
        enter = crm_lanes_max(enter, entry);
        leave = crm_lanes_max(leave, crm_lanes_select(rising, crossing, never));
        at += CRM_LANES;
    } while (at < count);
    crm_lanes_store(lanes, crmd_broadcast_max(leave));
    if (lanes[0] >= 0 || crm_lanes_bits(crm_lanes_less(crm_lanes_splat(-lanes[0]), enter))) return crmd_ray_miss();
    const int face = crmd_find_max_index(entries, enter);
    if (entries[face] < 0) return crmd_ray_from_within(c, ray);
    return crmd_ray_entry_make(entries[face], crmd_hull_normal(c->polytope, face));
}
