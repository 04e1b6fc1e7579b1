// The operations of a capsule: a core that is the line segment from -half to half, and a radius.
#include "geometry/convex.h"
#include "geometry/convex_kinds.h"
#include "geometry/nearest.h"
#include "geometry/ray.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/vector.h"

#include <math.h>

// A capsule whose half length is a smaller fraction of its radius is made a ball, as its axis would be rounding error.
#define CRMD_MIN_CAPSULE_ASPECT 1e-5f

bool crmd_check_capsule(crm_call call, const crmd_geometry *geometry, crmd_length_range range) {
    return crmd_check_coordinates(call, "geometry.a", geometry->a, range) &&
           crmd_check_coordinates(call, "geometry.b", geometry->b, range);
}

bool crmd_build_capsule(crm_call call, crm_memory *memory, const crmd_geometry *geometry, crmd_built_convex *out) {
    (void)call;
    (void)memory;
    out->convex.half = crmd_scale(crmd_sub(geometry->b, geometry->a), 0.5f);
    out->center = crmd_add(geometry->a, out->convex.half);
    if (crmd_length(out->convex.half) < CRMD_MIN_CAPSULE_ASPECT * out->convex.radius) out->convex.type = CRM_BALL;
    return true;
}

void crmd_export_capsule(const crmd_convex *c, crmd_geometry *geometry) {
    geometry->a = crmd_neg(c->half);
    geometry->b = c->half;
}

const char *crmd_fault_of_capsule(const crmd_convex *c) {
    return crmd_length(c->half) >= CRMD_MIN_CAPSULE_ASPECT * c->radius ? NULL : "the capsule is a ball";
}

const crmd_vec *crmd_corners_of_capsule(const crmd_convex *c, crmd_vec buffer[8], int *count) {
    *count = 2;
    buffer[0] = crmd_neg(c->half);
    buffer[1] = c->half;
    return buffer;
}

crmd_vec crmd_support_of_capsule(const crmd_convex *c, crmd_vec direction) {
    return crmd_dot(c->half, direction) < 0 ? crmd_neg(c->half) : c->half;
}

crmd_bounds crmd_aabb_of_capsule(const crmd_convex *c, crmd_frame frame) {
    const crmd_vec extent = crmd_add(crmd_splat(c->radius), crmd_abs(crmd_rotate(frame.rot, c->half)));
    return crmd_bounds_make(crmd_sub(frame.position, extent), crmd_add(frame.position, extent));
}

crmd_nearest crmd_nearest_on_capsule(const crmd_convex *c, crmd_vec point) {
    return crmd_nearest_to_segment(c->half, point);
}

// Seen along its axis, the side of a capsule is a circle. Past either end of that cylinder, only the end's ball is
// left.
crmd_ray_entry crmd_cast_ray_at_capsule(const crmd_convex *c, const crmd_ray *ray) {
    const float half = crmd_length(c->half);
    const crmd_vec axis = crmd_scale(c->half, 1 / half);
    const float from = crmd_dot(ray->origin, axis), along = crmd_dot(ray->direction, axis);
    const crmd_vec offset = crmd_add_scaled(ray->origin, axis, -from),
                   across = crmd_add_scaled(ray->direction, axis, -along);
    float distance = crmd_time_to_distance(offset, across, c->radius);
    if (distance > ray->length) return crmd_ray_miss();
    const float height = from + along * distance;
    crmd_vec outward = crmd_add_scaled(offset, across, distance);
    if (crm_abs(height) > half) {
        const crmd_vec from_end = crmd_add_scaled(ray->origin, axis, -copysignf(half, height));
        distance = crmd_time_to_distance(from_end, ray->direction, c->radius);
        if (distance > ray->length) return crmd_ray_miss();
        outward = crmd_add_scaled(from_end, ray->direction, distance);
    }
    if (distance == 0) return crmd_ray_from_within(c, ray);
    return crmd_ray_entry_make(distance, crmd_direction(outward, crmd_neg(ray->direction)));
}
