// A ray against one convex shape, in that shape's frame.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_kinds.h"
#include "geometry/convex_types.h"
#include "geometry/crease.h"
#include "geometry/faces.h"
#include "geometry/facet.h"
#include "geometry/polytope.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/vector.h"

#include <float.h>

// Newton's method gains a bit in each iteration even on a ray that only grazes, so this is twice what a float needs.
enum { CRMD_NEWTON_ITERATIONS = 48 };

// A translation that is too short to have a direction gives a ray of length zero.
CRM_INLINE crmd_ray crmd_ray_make(crmd_vec origin, crmd_vec translation) {
    const float length = crmd_length(translation);
    const bool moves = length > 1 / CRM_MAX_NUMBER;
    const crmd_ray ray = {origin, moves ? crmd_scale(translation, 1 / length) : crmd_unit(0), moves ? length : 0};
    return ray;
}

CRM_INLINE crmd_vec crmd_ray_point(const crmd_ray *ray, float distance) {
    return crmd_add_scaled(ray->origin, ray->direction, distance);
}

// The ray in a frame's own coordinates.
CRM_INLINE crmd_ray crmd_ray_into(crmd_frame frame, const crmd_ray *ray) {
    const crmd_ray local = {crmd_frame_local(frame, ray->origin), crmd_unrotate(frame.rot, ray->direction),
                            ray->length};
    return local;
}

CRM_INLINE crmd_ray_entry crmd_ray_entry_make(float distance, crmd_vec normal) {
    const crmd_ray_entry entry = {distance, normal, false};
    return entry;
}

CRM_INLINE crmd_ray_entry crmd_ray_miss(void) { return crmd_ray_entry_make(CRM_HUGE, crmd_zero()); }

// For a ray that starts in the shape or on it.
CRM_INTERNAL crmd_ray_entry crmd_ray_from_within(const crmd_convex *convex, const crmd_ray *ray);

// The slab test of Kay and Kajiya (1986). The distance is negative if the ray starts in the box.
CRM_INLINE crmd_ray_entry crmd_ray_aabb(crmd_bounds box, const crmd_ray *ray) {
    float enter = -CRM_HUGE, leave = CRM_HUGE;
    int face = 0;
    bool on_edge = false;
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float from = crmd_at(ray->origin, axis), along = crmd_at(ray->direction, axis);
        const float low = crmd_at(box.min, axis) - from, high = crmd_at(box.max, axis) - from;
        if (crm_abs(along) < 1 / CRM_HUGE) {
            if (low > 0 || high < 0) return crmd_ray_miss();
            continue;
        }
        const float inverse = 1 / along, front = crm_min(low * inverse, high * inverse);
        on_edge = !(front > enter) && (on_edge || front == enter);
        face = front > enter ? axis : face;
        enter = crm_max(enter, front);
        leave = crm_min(leave, crm_max(low * inverse, high * inverse));
    }
    if (enter > leave || leave <= 0) return crmd_ray_miss();
    // A hit on an edge is put a little later, so that the face of a flush neighbour wins with the surface's normal.
    return crmd_ray_entry_make(on_edge ? enter * (1 + FLT_EPSILON) : enter,
                               crmd_neg(crmd_box_support(crmd_unit(face), ray->direction)));
}

// For a box of no radius.
CRM_INLINE crmd_ray_entry crmd_ray_box(const crmd_convex *box, const crmd_ray *ray) {
    const crmd_ray_entry entry = crmd_ray_aabb(crmd_bounds_make(crmd_neg(box->half), box->half), ray);
    return entry.distance < 0 ? crmd_ray_from_within(box, ray) : entry;
}

// A ray that starts on a facet hits it only from the front.
CRM_INLINE crmd_ray_entry crmd_ray_facet(const crmd_facet *facet, bool one_sided, const crmd_ray *ray) {
    if (!crmd_line_crosses_facet(ray->origin, ray->direction, facet)) return crmd_ray_miss();
    const crmd_vec front = crmd_direction(crmd_facet_area(facet), crmd_zero());
    const float closing = -crmd_dot(front, ray->direction);
    if (crm_abs(closing) < FLT_EPSILON || (one_sided && closing < 0)) return crmd_ray_miss();
    const float distance = crmd_dot(front, crmd_sub(ray->origin, facet->corners[0])) / closing;
    if (distance < 0 || (distance == 0 && closing < 0)) return crmd_ray_miss();
    return crmd_ray_entry_make(crm_abs(distance), closing > 0 ? front : crmd_neg(front));
}

// For any convex shape. The distance to it is a convex function along the ray, so Newton's method never oversteps the
// first root. It takes at most one step more than `max_iterations`.
CRM_INTERNAL crmd_ray_entry crmd_ray_by_newton(const crmd_convex *convex, const crmd_ray *ray, int max_iterations);

CRM_INLINE crmd_ray_entry crmd_ray_ball(const crmd_convex *ball, const crmd_ray *ray) {
    const float distance = crmd_time_to_distance(ray->origin, ray->direction, ball->radius);
    if (distance > ray->length) return crmd_ray_miss();
    if (distance == 0) return crmd_ray_from_within(ball, ray);
    return crmd_ray_entry_make(distance, crmd_direction(crmd_ray_point(ray, distance), crmd_neg(ray->direction)));
}

// The entry may lie past the ray's end. Balls and sharp boxes have fast paths in front of the table.
CRM_INLINE crmd_ray_entry crmd_ray_convex(const crmd_convex *convex, const crmd_ray *ray) {
    if (convex->type == CRM_BALL) return crmd_ray_ball(convex, ray);
    if (convex->type == CRM_BOX && convex->radius == 0) return crmd_ray_box(convex, ray);
    return crmd_convex_kind(convex->type)->cast_ray(convex, ray);
}
