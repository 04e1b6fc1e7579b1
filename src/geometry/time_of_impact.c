// Time of impact by conservative advancement (Mirtich, 1996), along a separating axis that turns with the shape it
// belongs to. Each corner's distance along the axis is bounded by a parabola, so the search converges quadratically,
// and without rotation the first estimate against a flat face is already exact. Two balls are solved in closed form.
#include "geometry/time_of_impact.h"

#include "geometry/collide.h"
#include "geometry/convex.h"
#include "geometry/place_near.h"

#include <float.h>

crmd_dframe crmd_path_frame(const crmd_path *path, double time) {
    const float elapsed = (float)(time - path->start);
    crmd_dframe frame = crmd_dframe_make(crmd_point_at(path->pivot.position, crmd_path_delta(path, elapsed)),
                                         crmd_path_rot(path, elapsed));
    if (crmd_length_squared(path->center) > 0) frame.position = crmd_dframe_point(frame, path->center);
    return frame;
}

float crmd_time_to_distance(crmd_vec offset, crmd_vec velocity, float distance) {
    const float length = crmd_length(offset), excess = (length - distance) * (length + distance);
    if (excess <= 0) return 0;
    const float approach = -crmd_dot(offset, velocity), speed_squared = crmd_length_squared(velocity);
    if (approach <= 0 || speed_squared < CRM_TINY) return CRM_HUGE;
    // From the closest approach, which loses less to cancellation than the discriminant's usual form.
    const float depth =
        distance * distance - crmd_length_squared(crmd_add_scaled(offset, velocity, approach / speed_squared));
    return depth < 0 ? CRM_HUGE : excess / (approach + crm_sqrt(speed_squared * depth));
}

// Spin about its own axis moves no surface of a cylinder or cone, so this leaves only the swing in its state's rate.
// The true axis then departs from the swung one by an angle of at most |spin| |swing| t^2 / 2. Returns the acceleration
// of the surface that would account for that.
CRM_INLINE float crmd_remove_spin(const crmd_swept_shape *shape, crmd_swept_state *state) {
    if (!crmd_axis_passes_through_origin(shape->convex.type, &shape->local, shape->max_extent)) return 0;
    const crmd_spin swing = crmd_swing_of(state->rate, state->shape.rot);
    const float spin = crmd_spin_length(crmd_spin_sub(state->rate, swing));
    state->rate = swing;
    return spin * crmd_spin_length(swing) * shape->max_extent;
}

// How a rim of unit radius about the axis a reaches along a turning unit vector u: by |w|, where w = u x a.
typedef struct crmd_rim_reach {
    float now;          // |w|
    float rate;         // |w|'
    float max_rate;     // |w'|
    float acceleration; // a bound on |w''|
} crmd_rim_reach;

static crmd_rim_reach crmd_rim_reach_along(const crmd_swept_state *at, crmd_vec axis, crmd_vec axis_velocity,
                                           float owner_rate) {
    const crmd_vec own = crmd_rotate(at->shape.rot, crmd_unit(1)), own_velocity = crmd_spin_cross(at->rate, own);
    const crmd_spin w = crmd_cross(axis, own),
                    change = crmd_spin_add(crmd_cross(axis_velocity, own), crmd_cross(axis, own_velocity));
    const float now = crm_max(crmd_spin_length(w), FLT_EPSILON), axis_speed = crmd_length(axis_velocity);
    const crmd_rim_reach reach = {now, crmd_spin_dot(w, change) / now, crmd_spin_length(change),
                                  owner_rate * axis_speed +
                                      (2 * axis_speed + crmd_spin_length(at->rate)) * crmd_length(own_velocity)};
    return reach;
}

// The safe time of a rim whose lowest point is at `height`, and whose centre has the given speed and deceleration. Of
//     |w + w' t| <= |w| + |w|' t + |w'|^2 t^2 / (2 |w|)   and   |w + w' t| <= |w| + |w'| t
// the first is close for a rim that stands, and the second for one that lies flat.
static float crmd_safe_time_of_rim(const crmd_rim_reach *reach, float radius, float height, float speed,
                                   float deceleration) {
    deceleration += radius * reach->acceleration;
    return crm_max(crmd_first_root(height, speed - radius * reach->rate,
                                   deceleration + radius * reach->max_rate * reach->max_rate / reach->now),
                   crmd_first_root(height, speed - radius * reach->max_rate, deceleration));
}

// How long the `other` shape, whose state is `at`, surely stays less than `clearance` nearer along `axis`. The axis
// points at it, and turns with the shape whose state is `owner`.
//
// A corner at `arm` from its pivot is d = dot(axis, offset + arm) along the axis, so that
//     d' = speed + dot(lever, arm)
//     -d'' <= corner_deceleration + corner_rate |rate x arm|
// for times up to `horizon`. The result is the earliest root, over the corners, of the parabola with that slope and
// bound. A cylinder or cone has a rim around each of its two corners. The wobbles are from crmd_remove_spin.
static float crmd_safe_time_along_axis(const crmd_swept_shape *other, const crmd_swept_state *at,
                                       const crmd_swept_state *owner, crmd_vec acceleration, crmd_vec axis,
                                       float clearance, float horizon, float wobble, float owner_wobble) {
    const crmd_vec axis_velocity = crmd_spin_cross(owner->rate, axis),
                   velocity = crmd_sub(at->velocity, owner->velocity);
    const crmd_vec offset = crmd_sub(at->pivot, owner->pivot);
    const float axis_speed = crmd_length(axis_velocity), owner_rate = crmd_spin_length(owner->rate),
                rate = crmd_spin_length(at->rate);
    if (axis_speed * horizon > 1) horizon = 1 / axis_speed;

    // Bounds on -d'': the pivot's part, and the part for each unit of a corner's speed around it.
    const float acceleration_size = crmd_length(acceleration),
                max_speed = crmd_length(velocity) + acceleration_size * horizon;
    const float max_offset = crmd_length(offset) + max_speed * horizon;
    const float deceleration = axis_speed * (owner_rate * max_offset + 2 * max_speed + acceleration_size * horizon) -
                               crmd_dot(axis, acceleration) + owner_wobble;
    const float corner_rate =
        crm_min(rate, crmd_length(crmd_spin_cross(at->rate, axis)) + rate * axis_speed * horizon) + 2 * axis_speed;
    const float speed = crmd_dot(axis_velocity, offset) + crmd_dot(axis, velocity);

    crmd_vec buffer[8];
    int count = 0;
    const crmd_vec *corners = crmd_convex_corners(&other->convex, buffer, &count);
    const crmd_rot rot = at->shape.rot;
    const crmd_vec center = crmd_unrotate(rot, crmd_sub(at->shape.position, at->pivot)),
                   local_axis = crmd_unrotate(rot, axis);
    const crmd_vec lever = crmd_unrotate(rot, crmd_sub(axis_velocity, crmd_spin_cross(at->rate, axis)));
    const crmd_spin local_rate = crmd_spin_rotate(crmd_rot_inverse(rot), at->rate);
    const float lowest = crmd_dot(crmd_convex_support(&other->convex, crmd_neg(local_axis)), local_axis);
    const float corner_deceleration = deceleration + axis_speed * owner_rate * other->max_extent + wobble;
    float safe_time = CRM_HUGE;
    if (rate == 0 && axis_speed == 0) return crmd_first_root(clearance, speed, deceleration);
    const bool has_rims = crmd_is_revolved(other->convex.type);
    crmd_rim_reach reach = {0, 0, 0, 0};
    if (has_rims) reach = crmd_rim_reach_along(at, axis, axis_velocity, owner_rate);
    for (int i = 0; i < count; i++) {
        const crmd_vec arm = crmd_add(center, corners[i]);
        const float height = clearance + crmd_dot(corners[i], local_axis) - lowest,
                    own_speed = speed + crmd_dot(lever, arm),
                    own_deceleration =
                        corner_deceleration + corner_rate * crmd_length(crmd_spin_cross(local_rate, arm));
        if (has_rims) {
            const float radius = crmd_rim_radius(&other->convex, i),
                        rim_height = crm_max(height - radius * reach.now, 0);
            safe_time =
                crm_min(safe_time, crmd_safe_time_of_rim(&reach, radius, rim_height, own_speed, own_deceleration));
        } else {
            safe_time = crm_min(safe_time, crmd_first_root(crm_max(height, 0), own_speed, own_deceleration));
        }
    }

    // However fast it turns, the other shape stays in its bounding sphere.
    const float sphere_clearance = clearance - (lowest + crmd_dot(center, local_axis)) - other->max_extent;
    if (sphere_clearance > 0) safe_time = crm_max(safe_time, crmd_first_root(sphere_clearance, speed, deceleration));
    return axis_speed > 0 ? crm_min(safe_time, horizon) : safe_time;
}

// As a fraction of two points' speeds: a closing speed that rounding in their velocities could explain.
#define CRMD_CLOSING_SPEED_NOISE 1e-4f

// Whether any point of a manifold closes faster than `speed`, by more than that.
static bool crmd_closes_faster(const crmd_manifold *manifold, const crmd_swept_state *a, const crmd_swept_state *b,
                               float speed) {
    const crmd_vec normal = crmd_rotate(a->shape.rot, manifold->normal);
    for (int i = 0; i < manifold->count; i++) {
        const crmd_vec point = crmd_frame_point(a->shape, manifold->points[i].on_b);
        const crmd_vec of_a = crmd_add(a->velocity, crmd_spin_cross(a->rate, crmd_sub(point, a->pivot)));
        const crmd_vec of_b = crmd_add(b->velocity, crmd_spin_cross(b->rate, crmd_sub(point, b->pivot)));
        if (crmd_dot(crmd_sub(of_a, of_b), normal) >
            speed + CRMD_CLOSING_SPEED_NOISE * (crmd_length(of_a) + crmd_length(of_b)))
            return true;
    }
    return false;
}

// Only fast rotation uses up the iterations. The search has converged once its next step would move the shapes by fewer
// than CRMD_TOI_LAST_STEP tolerances.
enum { CRMD_TOI_ITERATIONS = 24, CRMD_TOI_LAST_STEP = 8 };

// In slops: the distance from a still shape's pivot at which floats would blur a sweep against it.
#define CRMD_FAR_PIVOT_SLOPS 1e4f

// Whether shape a is still, and has its pivot far from b. If so, sets `nearby` to the same shape as b meets it.
static bool crmd_bring_pivot_near(const crmd_swept_shape *a, const crmd_swept_shape *b, const crmd_toi_query *query,
                                  crmd_swept_shape *nearby) {
    const crmd_dvec base = b->path.pivot.position;
    const float range = CRMD_FAR_PIVOT_SLOPS * query->slop;
    if (!(crmd_length_squared(crmd_offset_from(base, a->path.pivot.position)) > range * range) ||
        crmd_length_squared(a->path.velocity) + crmd_length_squared(a->path.acceleration) +
                crmd_spin_dot(a->path.rate, a->path.rate) >
            0 ||
        b->max_extent == CRM_HUGE)
        return false;
    const float seconds = (float)(query->to - b->path.start);
    const float travel = (crmd_length(b->path.velocity) + crmd_length(b->path.acceleration) * seconds) * seconds;
    *nearby = *a;
    const crmd_frame frame = crmd_place_near(&nearby->convex, crmd_dframe_mul(a->path.pivot, a->local), base,
                                             range + travel + b->max_extent + b->convex.radius);
    nearby->path.pivot.position = crmd_point_at(base, frame.position);
    nearby->path.center = crmd_zero();
    crmd_swept_shape_set(nearby, nearby->convex, crmd_frame_make(crmd_zero(), a->local.rot),
                         crmd_convex_max_extent(&nearby->convex));
    return true;
}

double crmd_time_of_impact(const crmd_swept_shape *a, const crmd_swept_shape *b, crmd_toi_query *query) {
    crmd_swept_shape nearby;
    if (crmd_bring_pivot_near(a, b, query, &nearby)) a = &nearby;
    const crmd_dvec base = (a->max_extent < b->max_extent ? a : b)->path.pivot.position;
    const crmd_vec acceleration = crmd_sub(b->path.acceleration, a->path.acceleration);
    const float bounding_radii = a->max_extent + b->max_extent + a->convex.radius + b->convex.radius,
                acceleration_size = crmd_length(acceleration);
    const bool balls = a->max_extent == 0 && b->max_extent == 0;
    float target = query->target;
    double time = query->from;
    for (int iteration = 0; iteration < CRMD_TOI_ITERATIONS; iteration++) {
        const float horizon = (float)(query->to - time);
        crmd_swept_state at_a = crmd_swept_shape_at(a, time, base), at_b = crmd_swept_shape_at(b, time, base);
        const crmd_vec offset = crmd_sub(at_b.pivot, at_a.pivot), velocity = crmd_sub(at_b.velocity, at_a.velocity);
        float separation = crmd_length(offset) - bounding_radii, safe_time = 0;
        if (iteration == 0) query->initial_separation = separation;
        // The bounding spheres come first, as they are cheap and often settle it.
        if (separation > target + query->tolerance) {
            safe_time = crmd_time_to_distance(offset, velocity,
                                              bounding_radii + target + 0.5f * acceleration_size * horizon * horizon);
            if (safe_time > horizon || (balls && acceleration_size == 0)) return time + (double)safe_time;
        }

        const float wobble_a = crmd_remove_spin(a, &at_a), wobble_b = crmd_remove_spin(b, &at_b);
        crmd_manifold manifold;
        crmd_collide(&a->convex, &b->convex, crmd_frame_between(at_a.shape, at_b.shape),
                     iteration == 0 ? query->tolerance : 0, query->slop, &query->cache, &manifold);
        separation = manifold.separation;
        const crmd_vec normal = crmd_rotate(at_a.shape.rot, manifold.normal);
        // The axis turns with a plane, or else with the shape whose face gave it.
        const bool axis_on_b = crmd_is_unbounded(b->convex.type) ||
                               (!crmd_is_unbounded(a->convex.type) && (manifold.normal_on_b || a->max_extent == 0));
        if (iteration == 0) {
            query->initial_separation = separation;
            query->initial_normal = normal;
            if (separation < target + query->tolerance)
                target =
                    crm_min(separation, target) -
                    (crmd_closes_faster(&manifold, &at_a, &at_b, query->max_closing_speed) ? 0 : query->extra_depth);
        }
        const float clearance = crm_max(separation - target, 0);
        safe_time = crm_max(safe_time, axis_on_b ? crmd_safe_time_along_axis(a, &at_a, &at_b, crmd_neg(acceleration),
                                                                             crmd_neg(normal), clearance, horizon,
                                                                             wobble_a, wobble_b)
                                                 : crmd_safe_time_along_axis(b, &at_b, &at_a, acceleration, normal,
                                                                             clearance, horizon, wobble_b, wobble_a));
        if (safe_time >= horizon) return query->to + 1;
        time += (double)safe_time;

        // It has arrived when it is nearby, and would not move far enough meanwhile for another axis to matter.
        const float rotation_speed =
            crmd_spin_length(crmd_spin_sub(at_b.rate, at_a.rate)) * crm_min(a->max_extent, b->max_extent);
        if (clearance < query->tolerance &&
            safe_time * (crmd_length(velocity) + rotation_speed) < (float)CRMD_TOI_LAST_STEP * query->tolerance)
            break;
    }
    return time;
}
