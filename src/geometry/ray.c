// The ray casts that serve every kind of shape.
//
// A shape includes its surface, so no ray slips between two that are flush. One that starts on the surface hits only if
// it points in.
#include "geometry/ray.h"

#include "geometry/collide.h"
#include "geometry/manifold.h"
#include "geometry/nearest.h"

crmd_ray_entry crmd_ray_from_within(const crmd_convex *convex, const crmd_ray *ray) {
    const crmd_nearest nearest = crmd_convex_nearest(convex, ray->origin);
    const crmd_ray_entry entry = {0, nearest.normal, nearest.distance < convex->radius};
    return entry.inside || crmd_dot(nearest.normal, ray->direction) < 0 ? entry : crmd_ray_miss();
}

// With separation s and outward normal n at the ray's point, each step is distance += s / -dot(n, direction).
crmd_ray_entry crmd_ray_by_newton(const crmd_convex *convex, const crmd_ray *ray, int max_iterations) {
    const float size = crmd_convex_size(convex) + convex->radius + crmd_largest(crmd_abs(ray->origin));
    float distance = 0;
    for (int iteration = 0;; iteration++) {
        const crmd_nearest nearest = crmd_convex_nearest(convex, crmd_ray_point(ray, distance));
        const float separation = nearest.distance - convex->radius, closing = -crmd_dot(nearest.normal, ray->direction);
        if (iteration == 0 && separation <= 0) return crmd_ray_from_within(convex, ray);
        if (closing <= 0 || separation > closing * (ray->length - distance)) return crmd_ray_miss();
        if (separation > 0) distance += separation / closing;
        if (separation <= CRMD_ROUNDING_ERROR * size || iteration == max_iterations)
            return crmd_ray_entry_make(distance, nearest.normal);
    }
}
