// The operations of a ball: a core that is one point, and a radius.
#include "geometry/convex_kinds.h"
#include "geometry/manifold.h"
#include "geometry/ray.h"
#include "math/frame.h"
#include "math/vector.h"

bool crmd_check_ball(crm_call call, const crmd_geometry *geometry, crmd_length_range range) {
    (void)call;
    (void)geometry;
    (void)range;
    return true;
}

bool crmd_build_ball(crm_call call, crm_memory *memory, const crmd_geometry *geometry, crmd_built_convex *out) {
    (void)call;
    (void)memory;
    (void)geometry;
    (void)out;
    return true;
}

void crmd_export_ball(const crmd_convex *c, crmd_geometry *geometry) {
    (void)c;
    (void)geometry;
}

const crmd_vec *crmd_corners_of_ball(const crmd_convex *c, crmd_vec buffer[8], int *count) {
    (void)c;
    *count = 1;
    buffer[0] = crmd_zero();
    return buffer;
}

crmd_bounds crmd_aabb_of_ball(const crmd_convex *c, crmd_frame frame) {
    const crmd_vec extent = crmd_splat(c->radius);
    return crmd_bounds_make(crmd_sub(frame.position, extent), crmd_add(frame.position, extent));
}

crmd_nearest crmd_nearest_on_ball(const crmd_convex *c, crmd_vec point) {
    (void)c;
    return crmd_nearest_to_corner(point, crmd_unit(1));
}

crmd_ray_entry crmd_cast_ray_at_ball(const crmd_convex *c, const crmd_ray *ray) { return crmd_ray_ball(c, ray); }
