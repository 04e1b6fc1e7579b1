// Time of impact: when two moving convex shapes first come within a given separation.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_kinds.h"
#include "geometry/convex_types.h"
#include "geometry/facet.h"
#include "geometry/manifold.h"
#include "math/dframe.h"
#include "math/frame.h"
#include "math/vector.h"

// How a body moves from a time on: a pivot follows a parabola, and the body turns about it at a constant rate.
typedef struct crmd_path {
    double start;
    crmd_dframe pivot; // at the start
    crmd_vec center;   // of the body, in the pivot's frame; zero unless it rides on another
    crmd_vec velocity, acceleration;
    crmd_spin rate; // angular velocity
} crmd_path;

// How far the pivot has moved.
CRM_INLINE crmd_vec crmd_path_delta(const crmd_path *path, float elapsed) {
    return crmd_scale(crmd_add_scaled(path->velocity, path->acceleration, 0.5f * elapsed), elapsed);
}

CRM_INLINE crmd_rot crmd_path_rot(const crmd_path *path, float elapsed) {
    if (elapsed == 0 || crmd_spin_dot(path->rate, path->rate) == 0) return path->pivot.rot;
    return crmd_rot_turn(path->pivot.rot, crmd_spin_scale(path->rate, elapsed));
}

// The frame of the body's centre.
CRM_INTERNAL crmd_dframe crmd_path_frame(const crmd_path *path, double time);

// A shape on a path.
typedef struct crmd_swept_shape {
    crmd_convex convex;
    crmd_frame local; // from the pivot
    float max_extent; // from the pivot to the farthest point of the core; CRM_HUGE for a plane
    crmd_path path;
    crmd_facet_buffer buffer; // for a convex that is a facet of terrain
} crmd_swept_shape;

// `local` is the shape's frame from the body's centre, and `max_extent` that of the convex alone. The path must be set.
CRM_INLINE void crmd_swept_shape_set(crmd_swept_shape *swept, crmd_convex convex, crmd_frame local, float max_extent) {
    swept->convex = convex;
    swept->local = crmd_frame_make(crmd_add(local.position, swept->path.center), local.rot);
    swept->max_extent = crmd_is_unbounded(convex.type) ? CRM_HUGE : crmd_length(swept->local.position) + max_extent;
}

// A swept shape at one time. Positions are from a base point nearby.
typedef struct crmd_swept_state {
    crmd_frame shape;
    crmd_vec pivot, velocity;
    crmd_spin rate; // zero for a ball that turns about its own centre, as that changes nothing
} crmd_swept_state;

CRM_INLINE crmd_swept_state crmd_swept_shape_at(const crmd_swept_shape *swept, double time, crmd_dvec base) {
    const crmd_path *path = &swept->path;
    const float elapsed = (float)(time - path->start);
    crmd_swept_state state;
    state.pivot = crmd_add(crmd_offset_from(base, path->pivot.position), crmd_path_delta(path, elapsed));
    state.velocity = crmd_add_scaled(path->velocity, path->acceleration, elapsed);
    state.rate = swept->max_extent > 0 ? path->rate : crmd_spin_zero();
    const crmd_rot rot = swept->max_extent > 0 ? crmd_path_rot(path, elapsed) : path->pivot.rot;
    state.shape = crmd_frame_mul(crmd_frame_make(state.pivot, rot), swept->local);
    return state;
}

// The first time t at which distance + speed t - deceleration t^2 / 2 falls to zero, or CRM_HUGE. The distance is not
// negative. Of the two forms of the quadratic formula, it takes the one without cancellation.
CRM_INLINE float crmd_first_root(float distance, float speed, float deceleration) {
    const float discriminant = speed * speed + 2 * deceleration * distance;
    if (discriminant < 0) return CRM_HUGE;
    if (speed < 0) return 2 * distance / (crm_sqrt(discriminant) - speed);
    return deceleration > CRM_TINY ? crm_min((speed + crm_sqrt(discriminant)) / deceleration, CRM_HUGE) : CRM_HUGE;
}

// The first time t at which |offset + velocity t| <= distance, or CRM_HUGE: a ray against a sphere.
CRM_INTERNAL float crmd_time_to_distance(crmd_vec offset, crmd_vec velocity, float distance);

typedef struct crmd_toi_query {
    double from, to;
    float target;      // the separation to stop at
    float extra_depth; // if the pair starts within `tolerance` of the target or past it, it stops this much further on
    float max_closing_speed; // unless a point is already closing faster than this
    float tolerance;         // it stops no farther than this from the target, and far nearer unless it is turning fast
    float slop;              // for the manifolds
    crmd_axis_cache cache;
    float initial_separation; // out: at `from`, or a lower bound
    crmd_vec initial_normal;  // out: along which that was found, from a to b; or zero
} crmd_toi_query;

// The time at which the pair reaches the target, or a time past `to` if it does not. Should the search run out of
// iterations, it returns the time up to which the pair is surely clear.
CRM_INTERNAL double crmd_time_of_impact(const crmd_swept_shape *a, const crmd_swept_shape *b, crmd_toi_query *query);
