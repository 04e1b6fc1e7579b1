// The operations in which a segment differs from a capsule of no radius. It exists only in 2D, and has no inside.
#include "geometry/collide_cores.h"
#include "geometry/convex.h"
#include "geometry/convex_kinds.h"
#include "geometry/manifold.h"
#include "geometry/ray.h"
#include "math/frame.h"
#include "math/vector.h"

bool crmd_check_segment(crm_call call, const crmd_geometry *geometry, crmd_length_range range) {
    return crmd_check_capsule(call, geometry, range) &&
           crmd_check_length(call, "the segment's length", crmd_distance(geometry->a, geometry->b), range);
}

// A ray along the segment misses. Only a file can give a segment a radius.
crmd_ray_entry crmd_cast_ray_at_segment(const crmd_convex *c, const crmd_ray *ray) {
    if (c->radius > 0) return crmd_ray_by_newton(c, ray, CRMD_NEWTON_ITERATIONS);
    const crmd_vec half = c->half;
    const crmd_nearest side = crmd_nearest_to_line(half, ray->origin);
    const float closing = -crmd_dot(side.normal, ray->direction);
    if (closing < 1 / CRM_HUGE || side.distance == 0) return crmd_ray_miss();
    const float distance = side.distance / closing, length = crmd_length(half);
    const float beyond = crm_abs(crmd_dot(crmd_ray_point(ray, distance), half)) / length - length;
    return beyond > CRMD_ROUNDING_ERROR * (distance + length) ? crmd_ray_miss()
                                                              : crmd_ray_entry_make(distance, side.normal);
}
