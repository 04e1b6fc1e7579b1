// The operations of a box, whose core runs from -half to half on each axis.
#include "geometry/convex.h"
#include "geometry/convex_kinds.h"
#include "geometry/nearest.h"
#include "geometry/polytope.h"
#include "geometry/ray.h"
#include "math/frame.h"
#include "math/vector.h"

bool crmd_check_box(crm_call call, const crmd_geometry *geometry, crmd_length_range range) {
    const char *const names[] = {"geometry.size.x", "geometry.size.y", "geometry.size.z"};
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        if (!crmd_check_length(call, names[axis], crmd_at(geometry->size, axis), range)) return false;
    return true;
}

bool crmd_build_box(crm_call call, crm_memory *memory, const crmd_geometry *geometry, crmd_built_convex *out) {
    (void)call;
    (void)memory;
    out->convex.half = crmd_scale(geometry->size, 0.5f);
    return true;
}

void crmd_export_box(const crmd_convex *c, crmd_geometry *geometry) { geometry->size = crmd_scale(c->half, 2); }

const crmd_vec *crmd_corners_of_box(const crmd_convex *c, crmd_vec buffer[8], int *count) {
    *count = 1 << CRMD_DIMENSIONS;
    crmd_box_corners(c->half, buffer);
    return buffer;
}

crmd_vec crmd_support_of_box(const crmd_convex *c, crmd_vec direction) { return crmd_box_support(c->half, direction); }

crmd_bounds crmd_aabb_of_box(const crmd_convex *c, crmd_frame frame) {
    const crmd_vec extent = crmd_add(crmd_splat(c->radius), crmd_box_extent(c->half, frame.rot));
    return crmd_bounds_make(crmd_sub(frame.position, extent), crmd_add(frame.position, extent));
}

float crmd_min_extent_of_box(const crmd_convex *c) { return c->radius + crmd_smallest(c->half); }

crmd_nearest crmd_nearest_on_box(const crmd_convex *c, crmd_vec point) { return crmd_nearest_to_box(c->half, point); }

crmd_ray_entry crmd_cast_ray_at_box(const crmd_convex *c, const crmd_ray *ray) {
    return c->radius > 0 ? crmd_ray_by_newton(c, ray, CRMD_NEWTON_ITERATIONS) : crmd_ray_box(c, ray);
}
