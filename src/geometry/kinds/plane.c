// The operations of a plane: the half space behind the origin, with `half` as its unit normal.
#include "geometry/convex_kinds.h"
#include "geometry/manifold.h"
#include "geometry/ray.h"
#include "math/frame.h"
#include "math/vector.h"

// How far from 1 the length of a normal in a file may be: far more than rounding, too little to upset a manifold.
#define CRMD_PLANE_NORMAL_TOLERANCE 0.01f

bool crmd_check_plane(crm_call call, const crmd_geometry *geometry, crmd_length_range range) {
    (void)range;
    return CRM_CHECK_FINITE(call, "geometry.normal", geometry->normal) &&
           (crmd_length_squared(geometry->normal) > CRM_TINY ||
            crm_fail(call, CRM_BAD_ARGUMENT, "geometry.normal is zero"));
}

bool crmd_build_plane(crm_call call, crm_memory *memory, const crmd_geometry *geometry, crmd_built_convex *out) {
    (void)call;
    (void)memory;
    out->convex.half = crmd_direction(geometry->normal, crmd_unit(1));
    return true;
}

void crmd_export_plane(const crmd_convex *c, crmd_geometry *geometry) { geometry->normal = c->half; }

const char *crmd_fault_of_plane(const crmd_convex *c) {
    return crm_abs(crmd_length(c->half) - 1) < CRMD_PLANE_NORMAL_TOLERANCE ? NULL : "the normal is not a unit";
}

const crmd_vec *crmd_corners_of_plane(const crmd_convex *c, crmd_vec buffer[8], int *count) {
    (void)c;
    *count = 0;
    return buffer;
}

// A half space is bounded only where its normal lies exactly along an axis.
crmd_bounds crmd_aabb_of_plane(const crmd_convex *c, crmd_frame frame) {
    const crmd_vec normal = crmd_rotate(frame.rot, c->half);
    crmd_bounds bounds = crmd_bounds_make(crmd_splat(-CRM_HUGE), crmd_splat(CRM_HUGE));
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const crmd_vec along = crmd_unit(axis), across = crmd_sub(crmd_splat(1), along);
        if (crmd_largest(crmd_abs(crmd_mul(normal, across))) > 0) continue;
        const crmd_vec surface = crmd_mul(frame.position, along);
        if (crmd_at(normal, axis) > 0)
            bounds.max = crmd_add(crmd_mul(bounds.max, across), surface);
        else
            bounds.min = crmd_add(crmd_mul(bounds.min, across), surface);
    }
    return bounds;
}

float crmd_min_extent_of_plane(const crmd_convex *c) {
    (void)c;
    return CRM_HUGE;
}

crmd_nearest crmd_nearest_on_plane(const crmd_convex *c, crmd_vec point) {
    return crmd_nearest_make(c->half, crmd_dot(c->half, point), true);
}

// The distance is linear along the ray, so the first step is exact.
crmd_ray_entry crmd_cast_ray_at_plane(const crmd_convex *c, const crmd_ray *ray) {
    return crmd_ray_by_newton(c, ray, 0);
}
