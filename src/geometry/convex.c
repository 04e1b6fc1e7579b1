// Implements convex.h.
#include "geometry/convex.h"

#include "geometry/packed_vec.h"
#include "geometry/polytope.h"
#include "math/vector.h"

const crmd_vec *crmd_convex_corners(const crmd_convex *c, crmd_vec buffer[8], int *count) {
    if (c->type == CRM_HULL) {
        *count = c->polytope->corner_count;
        return crmd_polytope_corners(c->polytope);
    }
    if (c->type == CRM_BOX) {
        *count = 1 << CRMD_DIMENSIONS;
        crmd_box_corners(c->half, buffer);
    } else if (crmd_convex_is_rod(c)) {
        *count = 2;
        buffer[0] = crmd_neg(c->half);
        buffer[1] = c->half;
    } else {
        *count = c->type == CRM_BALL;
        buffer[0] = crmd_zero();
    }
    return buffer;
}

crmd_vec crmd_convex_support(const crmd_convex *c, crmd_vec direction) {
    if (c->type == CRM_BOX) return crmd_box_support(c->half, direction);
    if (crmd_convex_is_rod(c)) return crmd_dot(c->half, direction) < 0 ? crmd_neg(c->half) : c->half;
    if (c->type != CRM_HULL) return crmd_zero();
    float height;
    const int corner = crmd_packed_vecs_highest(crmd_polytope_corner_packed_vecs(c->polytope),
                                                c->polytope->corner_count, direction, &height);
    return crmd_polytope_corners(c->polytope)[corner];
}

// A half space is bounded only where its normal lies exactly along an axis.
static crmd_bounds crmd_half_space_bounds(crmd_vec normal, crmd_vec point) {
    crmd_bounds bounds = crmd_bounds_make(crmd_splat(-CRM_HUGE), crmd_splat(CRM_HUGE));
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const crmd_vec along = crmd_unit(axis), across = crmd_sub(crmd_splat(1), along);
        if (crmd_largest(crmd_abs(crmd_mul(normal, across))) > 0) continue;
        crmd_vec *side = crmd_at(normal, axis) > 0 ? &bounds.max : &bounds.min;
        *side = crmd_add(crmd_mul(*side, across), crmd_mul(point, along));
    }
    return bounds;
}

crmd_bounds crmd_convex_bounds(const crmd_convex *c, crmd_frame frame) {
    crmd_vec extent = crmd_splat(c->radius);
    if (c->type == CRM_BOX) {
        extent = crmd_add(extent, crmd_box_extent(c->half, frame.rot));
    } else if (c->type == CRM_HULL) {
        const crmd_bounds core = crmd_polytope_bounds(c->polytope, frame.rot);
        return crmd_bounds_make(crmd_add(frame.position, crmd_sub(core.min, extent)),
                                crmd_add(frame.position, crmd_add(core.max, extent)));
    } else if (crmd_convex_is_rod(c)) {
        extent = crmd_add(extent, crmd_abs(crmd_rotate(frame.rot, c->half)));
    } else if (c->type == CRM_PLANE) {
        return crmd_half_space_bounds(crmd_rotate(frame.rot, c->half), frame.position);
    }
    return crmd_bounds_make(crmd_sub(frame.position, extent), crmd_add(frame.position, extent));
}

float crmd_convex_max_extent(const crmd_convex *c) {
    if (c->type == CRM_HULL) return c->polytope->max_extent;
    return c->type == CRM_BALL || c->type == CRM_PLANE ? 0 : crmd_length(c->half);
}

float crmd_convex_thickness(const crmd_convex *c) {
    if (c->type == CRM_PLANE) return CRM_HUGE;
    if (c->type == CRM_HULL) return c->radius + c->polytope->min_extent;
    return c->type == CRM_BOX ? c->radius + crmd_smallest(c->half) : c->radius;
}

void crmd_polytope_release(crm_memory *memory, crmd_polytope *polytope) {
    if (polytope) crm_release(memory, polytope, polytope->size);
}
