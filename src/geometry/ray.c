// Implements ray.h.
//
// A shape includes its surface, so no ray slips between two that are flush. One that starts on the surface hits only if
// it points in.
#include "geometry/ray.h"

#include "base/lanes.h"
#include "geometry/collide.h"
#include "geometry/collide_cores.h"
#include "geometry/manifold.h"
#include "geometry/nearest.h"
#include "geometry/packed_vec.h"

#include <math.h>

crmd_ray_entry crmd_ray_from_within(const crmd_convex *convex, const crmd_ray *ray) {
    const crmd_nearest nearest = crmd_convex_nearest(convex, ray->origin);
    const crmd_ray_entry entry = {0, nearest.normal, nearest.distance < convex->radius};
    return entry.inside || crmd_dot(nearest.normal, ray->direction) < 0 ? entry : crmd_ray_miss();
}

crmd_ray_entry crmd_ray_hull(const crmd_convex *hull, const crmd_ray *ray) {
    const crmd_packed_vec *planes = crmd_hull_planes(hull->polytope);
    const int count = crmd_convex_face_count(hull);
    const crm_lanes never = crm_lanes_splat(-FLT_MAX), flat = crm_lanes_splat(1 / CRM_HUGE);
    crm_lanes enter = never, leave = never; // the second is negated
    float fronts[CRMD_MAX_PACKED_VECS * CRM_LANES], lanes[CRM_LANES];
    int at = 0;
    do {
        const crm_lanes height = crmd_packed_vec_heights(planes, ray->origin);
        const crm_lanes rise = crmd_packed_vec_dots(planes++, ray->direction), rate = crm_lanes_abs(rise);
        const crm_lanes level = crm_lanes_less(rate, flat);
        if (crm_lanes_bits(crm_lanes_both(level, crm_lanes_positive(height)))) return crmd_ray_miss();
        const crm_lanes reach = crm_lanes_select(level, never, crm_lanes_div(height, crm_lanes_max(rate, flat)));
        const crm_lanes rising = crm_lanes_positive(rise), front = crm_lanes_select(rising, never, reach);
        crm_lanes_store(fronts + at, front);
        enter = crm_lanes_max(enter, front);
        leave = crm_lanes_max(leave, crm_lanes_select(rising, reach, never));
        at += CRM_LANES;
    } while (at < count);
    crm_lanes_store(lanes, crmd_spread_highest(leave));
    if (lanes[0] >= 0 || crm_lanes_bits(crm_lanes_less(crm_lanes_splat(-lanes[0]), enter))) return crmd_ray_miss();
    const int face = crmd_find_highest(fronts, enter);
    if (fronts[face] < 0) return crmd_ray_from_within(hull, ray);
    return crmd_ray_entry_make(fronts[face], crmd_hull_normal(hull->polytope, face));
}

crmd_ray_entry crmd_ray_capsule(const crmd_convex *capsule, const crmd_ray *ray) {
    const float half = crmd_length(capsule->half);
    const crmd_vec axis = crmd_scale(capsule->half, 1 / half);
    const float from = crmd_dot(ray->origin, axis), along = crmd_dot(ray->direction, axis);
    const crmd_vec offset = crmd_add_scaled(ray->origin, axis, -from),
                   drift = crmd_add_scaled(ray->direction, axis, -along);
    float distance = crmd_points_clear_for(offset, drift, capsule->radius);
    if (distance > ray->length) return crmd_ray_miss();
    const float height = from + along * distance;
    crmd_vec outward = crmd_add_scaled(offset, drift, distance);
    if (crm_abs(height) > half) {
        const crmd_vec from_end = crmd_add_scaled(ray->origin, axis, -copysignf(half, height));
        distance = crmd_points_clear_for(from_end, ray->direction, capsule->radius);
        if (distance > ray->length) return crmd_ray_miss();
        outward = crmd_add_scaled(from_end, ray->direction, distance);
    }
    if (distance == 0) return crmd_ray_from_within(capsule, ray);
    return crmd_ray_entry_make(distance, crmd_direction(outward, crmd_neg(ray->direction)));
}

crmd_ray_entry crmd_ray_segment(crmd_vec half, const crmd_ray *ray) {
    const crmd_nearest side = crmd_nearest_to_line(half, ray->origin);
    const float closing = -crmd_dot(side.normal, ray->direction);
    if (closing < 1 / CRM_HUGE || side.distance == 0) return crmd_ray_miss();
    const float distance = side.distance / closing, length = crmd_length(half);
    const float beyond = crm_abs(crmd_dot(crmd_ray_point(ray, distance), half)) / length - length;
    return beyond > CRMD_ROUNDING * (distance + length) ? crmd_ray_miss() : crmd_ray_entry_make(distance, side.normal);
}

crmd_ray_entry crmd_ray_rounded(const crmd_convex *convex, const crmd_ray *ray) {
    const float size = crmd_convex_size(convex) + convex->radius + crmd_largest(crmd_abs(ray->origin));
    float distance = 0;
    for (int round = 0;; round++) {
        const crmd_nearest nearest = crmd_convex_nearest(convex, crmd_ray_point(ray, distance));
        const float gap = nearest.distance - convex->radius, closing = -crmd_dot(nearest.normal, ray->direction);
        if (round == 0 && gap <= 0) return crmd_ray_from_within(convex, ray);
        if (closing <= 0 || gap > closing * (ray->length - distance)) return crmd_ray_miss();
        if (gap > 0) distance += gap / closing;
        if (gap <= CRMD_ROUNDING * size || convex->type == CRM_PLANE || round == CRMD_NEWTON_ROUNDS)
            return crmd_ray_entry_make(distance, nearest.normal);
    }
}
