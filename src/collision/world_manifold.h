// A pair's manifold in world axes, as the narrow phase and continuous collision use it. A shape is a convex core with a
// radius around it.
//
// The centre of a static body may be any distance from its contacts, as a plane's is. Its arms are then measured from a
// base point beside the other body, which serves as well for a body that never turns.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/special_manifolds.h"
#include "geometry/manifold.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/tuning.h"
#include "world/world.h"

typedef struct crmd_world_manifold {
    crmd_vec normal; // from side 0 to side 1
    float separation;
    int count;
    struct {
        crmd_vec arm[2]; // to each core, from its body's centre; on side 0, from the base
        float separation;
    } points[CRMD_MAX_POINTS];
    crmd_dframe body[2]; // the frames that it was found with
    crmd_vec base;       // from the centre of side 0's body
    crmd_rot shape_rot[2];
    float skip_distance; // how far a pair with no points can move, at least, and still have none
    bool edges_checked;  // against the other parts of its terrain
} crmd_world_manifold;

// The base of a pair's manifolds, with its bodies where they are now. It is zero for most.
CRM_INLINE crmd_vec crmd_manifold_base(const crmd_world *world, int body_a, int body_b) {
    if (!crmd_body_is_static(world, body_a)) return crmd_zero();
    const crmd_vec offset = crmd_offset_between(world, body_a, body_b);
    return crmd_largest(crmd_abs(offset)) > CRMD_BASE_RANGE * world->unit ? offset : crmd_zero();
}

// What the arms on side 0 are measured from, and from there to the centre of side 1.
CRM_INLINE crmd_dvec crmd_manifold_origin(const crmd_world_manifold *manifold) {
    return crmd_point_at(manifold->body[0].position, manifold->base);
}
CRM_INLINE crmd_vec crmd_manifold_between(const crmd_world_manifold *manifold) {
    return crmd_offset_from(crmd_manifold_origin(manifold), manifold->body[1].position);
}

// The greatest that a shape has, but for the directions in which it is straight.
CRM_INLINE float crmd_curvature_radius(const crmd_shape_record *shape) {
    return shape->radius + (crmd_is_revolved(shape->type) ? shape->half.x : 0);
}

// Whether a fixed shape, such as a planet, curves away by under half the slop beneath another. It is then collided as
// its tangent plane, since rounding alone would move the point of contact from corner to corner of a crate.
CRM_INLINE bool crmd_is_vast_curve(const crmd_world *world, const crmd_shape_record *curve,
                                   const crmd_shape_record *other, float slop) {
    return other->max_extent * other->max_extent < slop * crmd_curvature_radius(curve) && other->type != CRM_BALL &&
           !crmd_body_is(world, curve->body, CRMD_IS_DYNAMIC);
}

// Finds the points within `margin` when the bodies' centres have the frames in world_manifold->body.
CRM_INTERNAL crmd_manifold_status crmd_collide_pair(const crmd_world *world, const crmd_pair *pair, float margin,
                                                    crmd_axis_cache *cache, crmd_world_manifold *world_manifold);

// Sets a manifold's frames to where the pair's bodies are now.
CRM_INLINE void crmd_manifold_set_frames(const crmd_world *world, int pair, crmd_world_manifold *manifold) {
    for (int side = 0; side < 2; side++)
        manifold->body[side] = world->bodies.transform[world->pairs.bodies[pair].body[side]];
}

// From a side's centre to its surface at a point.
CRM_INLINE crmd_vec crmd_manifold_arm(const crmd_world *world, const crmd_pair *pair,
                                      const crmd_world_manifold *manifold, int point, int side) {
    const float radius = crmd_pair_shape(world, pair, side)->radius;
    return crmd_add_scaled(manifold->points[point].arm[side], manifold->normal, side ? -radius : radius);
}

// How fast a point closes along the normal.
CRM_INLINE float crmd_manifold_closing_speed(const crmd_world_manifold *manifold, int point, const crmd_velocity *a,
                                             const crmd_velocity *b) {
    return crmd_dot(crmd_sub(crmd_point_velocity(a, manifold->points[point].arm[0]),
                             crmd_point_velocity(b, manifold->points[point].arm[1])),
                    manifold->normal);
}

// The manifold in a pair's contact record, with its bodies at the given transforms.
CRM_INTERNAL void crmd_cached_manifold(const crmd_world *world, int pair, const crmd_dframe *transforms,
                                       crmd_world_manifold *manifold);

// Completes a swept shape, whose path is already set, with one side of a pair.
CRM_INTERNAL void crmd_set_swept_shape(const crmd_world *world, const crmd_pair *pair, int side,
                                       crmd_swept_shape *swept);

// A search for the moment when a pair touches, or if it already does, for when it has sunk in a little further.
CRM_INLINE crmd_toi_query crmd_toi_query_make(const crmd_world *world, const crmd_pair *pair, double from, double to) {
    const crmd_toi_query query = {from,
                                  to,
                                  0,
                                  CRMD_TOI_SINK_SLOPS * pair->slop,
                                  CRMD_RESTING_SPEED * world->unit,
                                  0.4f * CRMD_TOUCHING_SLOPS * pair->slop,
                                  pair->slop,
                                  pair->cache,
                                  0,
                                  crmd_zero()};
    return query;
}

// Gives a manifold that has no points, of two convex shapes, the point of side 1 that is nearest along its normal.
CRM_INTERNAL void crmd_add_support_point(const crmd_world *world, const crmd_pair *pair, crmd_world_manifold *manifold);
