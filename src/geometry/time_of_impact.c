// Implements time_of_impact.h.
//
// This is conservative advancement (Mirtich, 1996) along a separating axis that turns with the shape it belongs to.
// Each corner's distance along the axis is bounded by a parabola, so the search converges quadratically, and without
// rotation the first estimate against a flat face is already exact. Two balls are solved in closed form.
#include "geometry/time_of_impact.h"

#include "geometry/collide.h"
#include "geometry/convex.h"

crmd_frame crmd_path_frame(const crmd_path *path, double time) {
    const float elapsed = (float)(time - path->start);
    const crmd_frame pivot =
        crmd_frame_make(crmd_add(path->pivot.position, crmd_path_shift(path, elapsed)), crmd_path_rot(path, elapsed));
    return crmd_frame_make(crmd_frame_point(pivot, path->center), pivot.rot);
}

float crmd_points_clear_for(crmd_vec offset, crmd_vec velocity, float distance) {
    const float length = crmd_length(offset), excess = (length - distance) * (length + distance);
    if (excess <= 0) return 0;
    const float approach = -crmd_dot(offset, velocity), speed_squared = crmd_length_squared(velocity);
    if (approach <= 0 || speed_squared < CRM_TINY) return CRM_HUGE;
    // From the closest approach, which loses less to cancellation than the discriminant's usual form.
    const float depth =
        distance * distance - crmd_length_squared(crmd_add_scaled(offset, velocity, approach / speed_squared));
    return depth < 0 ? CRM_HUGE : excess / (approach + crm_sqrt(speed_squared * depth));
}

// How long the gap along `axis`, which turns with the owner and points at the guest, surely stays open by `spare`.
static float crmd_axis_clear_for(const crmd_swept_shape *proxy, const crmd_swept_state *at,
                                 const crmd_swept_state *owner, crmd_vec acceleration, crmd_vec axis, float spare,
                                 float horizon) {
    const crmd_vec swing = crmd_spin_cross(owner->rate, axis), velocity = crmd_sub(at->velocity, owner->velocity);
    const crmd_vec offset = crmd_sub(at->pivot, owner->pivot);
    const float sway = crmd_length(swing), owner_rate = crmd_spin_length(owner->rate),
                rate = crmd_spin_length(at->rate);
    if (sway * horizon > 1) horizon = 1 / sway;

    // The most that the distance can curve: the pivot's share, and that of each unit of a corner's speed around it.
    const float pull = crmd_length(acceleration), top_speed = crmd_length(velocity) + pull * horizon;
    const float farthest = crmd_length(offset) + top_speed * horizon;
    const float bend = sway * (owner_rate * farthest + 2 * top_speed + pull * horizon) - crmd_dot(axis, acceleration);
    const float whirl = crm_min(rate, crmd_length(crmd_spin_cross(at->rate, axis)) + rate * sway * horizon) + 2 * sway;
    const float speed = crmd_dot(swing, offset) + crmd_dot(axis, velocity);

    crmd_vec buffer[8];
    int count = 0;
    const crmd_vec *corners = crmd_convex_corners(&proxy->convex, buffer, &count);
    const crmd_rot rot = at->shape.rot;
    const crmd_vec center = crmd_unrotate(rot, crmd_sub(at->shape.position, at->pivot)),
                   local_axis = crmd_unrotate(rot, axis);
    const crmd_vec lever = crmd_unrotate(rot, crmd_sub(swing, crmd_spin_cross(at->rate, axis)));
    const crmd_spin local_rate = crmd_spin_rotate(crmd_rot_inverse(rot), at->rate);
    const float lowest = crmd_dot(crmd_convex_support(&proxy->convex, crmd_neg(local_axis)), local_axis);
    const float far_bend = bend + sway * owner_rate * proxy->max_extent;
    float clear = CRM_HUGE;
    if (rate == 0 && sway == 0) return crmd_first_root(spare, speed, bend);
    for (int i = 0; i < count; i++) {
        const crmd_vec arm = crmd_add(center, corners[i]);
        const float height = crm_max(spare + crmd_dot(corners[i], local_axis) - lowest, 0);
        clear = crm_min(clear, crmd_first_root(height, speed + crmd_dot(lever, arm),
                                               far_bend + whirl * crmd_length(crmd_spin_cross(local_rate, arm))));
    }

    // However fast it turns, the guest stays in its bounding sphere.
    const float sphere_spare = spare - (lowest + crmd_dot(center, local_axis)) - proxy->max_extent;
    if (sphere_spare > 0) clear = crm_max(clear, crmd_first_root(sphere_spare, speed, bend));
    return sway > 0 ? crm_min(clear, horizon) : clear;
}

// Whether any point of a manifold closes faster than `speed`, and than rounding in the velocities could explain.
static bool crmd_closes_faster(const crmd_manifold *manifold, const crmd_swept_state *a, const crmd_swept_state *b,
                               float speed) {
    const crmd_vec normal = crmd_rotate(a->shape.rot, manifold->normal);
    for (int i = 0; i < manifold->count; i++) {
        const crmd_vec point = crmd_frame_point(a->shape, manifold->points[i].on_b);
        const crmd_vec of_a = crmd_add(a->velocity, crmd_spin_cross(a->rate, crmd_sub(point, a->pivot)));
        const crmd_vec of_b = crmd_add(b->velocity, crmd_spin_cross(b->rate, crmd_sub(point, b->pivot)));
        if (crmd_dot(crmd_sub(of_a, of_b), normal) > speed + 1e-4f * (crmd_length(of_a) + crmd_length(of_b)))
            return true;
    }
    return false;
}

enum { CRMD_SWEEP_ROUNDS = 24 };

double crmd_time_of_impact(const crmd_swept_shape *a, const crmd_swept_shape *b, crmd_toi_query *query) {
    const crmd_vec base = (a->max_extent < b->max_extent ? a : b)->path.pivot.position;
    const crmd_vec acceleration = crmd_sub(b->path.acceleration, a->path.acceleration);
    const float spheres = a->max_extent + b->max_extent + a->convex.radius + b->convex.radius,
                pull = crmd_length(acceleration);
    const bool balls = a->max_extent == 0 && b->max_extent == 0;
    float target = query->target;
    double time = query->from;
    for (int round = 0; round < CRMD_SWEEP_ROUNDS; round++) {
        const float horizon = (float)(query->to - time);
        const crmd_swept_state at_a = crmd_swept_shape_at(a, time, base), at_b = crmd_swept_shape_at(b, time, base);
        const crmd_vec offset = crmd_sub(at_b.pivot, at_a.pivot), velocity = crmd_sub(at_b.velocity, at_a.velocity);
        float gap = crmd_length(offset) - spheres, clear = 0;
        if (round == 0) query->initial_separation = gap;
        if (gap > target + query->tolerance) {
            clear = crmd_points_clear_for(offset, velocity, spheres + target + 0.5f * pull * horizon * horizon);
            if (clear > horizon || (balls && pull == 0)) return time + (double)clear;
        }

        crmd_manifold manifold;
        crmd_collide(&a->convex, &b->convex, crmd_frame_between(at_a.shape, at_b.shape),
                     round == 0 ? query->tolerance : 0, query->slop, &query->cache, &manifold);
        gap = manifold.separation;
        const crmd_vec normal = crmd_rotate(at_a.shape.rot, manifold.normal);
        const bool b_owns = crmd_is_unbounded(b->convex.type) ||
                            (!crmd_is_unbounded(a->convex.type) && (manifold.normal_on_b || a->max_extent == 0));
        if (round == 0) {
            query->initial_separation = gap;
            if (gap < target + query->tolerance)
                target = crm_min(gap, target) -
                         (crmd_closes_faster(&manifold, &at_a, &at_b, query->closing) ? 0 : query->sink);
        }
        const float spare = crm_max(gap - target, 0);
        clear = crm_max(clear, b_owns ? crmd_axis_clear_for(a, &at_a, &at_b, crmd_neg(acceleration), crmd_neg(normal),
                                                            spare, horizon)
                                      : crmd_axis_clear_for(b, &at_b, &at_a, acceleration, normal, spare, horizon));
        if (clear >= horizon) return query->to + 1;
        time += (double)clear;

        // It has arrived when it is near, and would not move far enough meanwhile for another axis to matter.
        const float turning =
            crmd_spin_length(crmd_spin_sub(at_b.rate, at_a.rate)) * crm_min(a->max_extent, b->max_extent);
        if (spare < query->tolerance && clear * (crmd_length(velocity) + turning) < 8 * query->tolerance) break;
    }
    return time;
}
