// Turns a manifold into the contact that the solver works on.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/world_manifold.h"
#include "geometry/convex.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/world.h"

// The sum over a contact's points, at the end of the latest step.
CRM_INLINE float crmd_contact_normal_force(const crmd_contact_record *contact) {
    float force = 0;
    for (int i = 0; i < CRMD_MAX_POINTS; i++) force += contact->forces.normal[i];
    return force;
}

// Whether a cylinder or cone touches with its side or a rim, and not with a cap that lies flat. `sine` is that of the
// angle between its axis and the contact normal.
CRM_INLINE bool crmd_is_on_curve(const crmd_shape_record *shape, float sine, float slop) {
    return sine * shape->half.x > CRMD_MIN_POINT_SLOPS * slop;
}

// Whether a shape is a cylinder or cone whose axis passes through its body's centre.
CRM_INLINE bool crmd_shape_can_roll(const crmd_world *world, const crmd_shape_record *shape) {
    if (!crmd_is_revolved(shape->type)) return false;
    const crmd_frame local = crmd_shape_local_frame(world, shape);
    return crmd_axis_passes_through_origin(shape->type, &local, shape->max_extent);
}

// The rotation that swings the axis of such a shape from where it is to where `found` has it, with no spin about it.
CRM_INTERNAL crmd_rot crmd_spinless_rot(const crmd_world *world, const crmd_shape_record *shape, crmd_rot found);

// The rotation in whose axes a body's anchors are kept, given the one that its manifold was found with. That may be
// from later in the step, and the spin of a cylinder or cone until then must not carry its anchors around it.
CRM_INLINE crmd_rot crmd_anchor_rot(const crmd_world *world, const crmd_shape_record *shape, crmd_rot found) {
    return crmd_shape_can_roll(world, shape) ? crmd_spinless_rot(world, shape, found) : found;
}

// Whether the solver moves a shape's contact points as it rolls: see dynamics/rolling.h.
CRM_INLINE bool crmd_solver_follows(const crmd_world *world, const crmd_shape_record *shape) {
    return crmd_shape_can_roll(world, shape) && crmd_body_is(world, shape->body, CRMD_IS_DYNAMIC) &&
           !(world->bodies.record[shape->body].locks & CRM_LOCK_ROTATION);
}

// Radians. A cylinder or cone that swings less in a step can touch only with the cap or the side that its manifold was
// made from, as the other is at least 45 degrees away.
#define CRMD_MAX_FOLLOWED_SWING 0.7f

// The part of a body's rotation vector that takes the surface of one of its shapes away from the solver's contact
// points. `rot` is the shape's rotation.
CRM_INLINE crmd_spin crmd_unfollowed_turn(const crmd_world *world, const crmd_shape_record *shape, crmd_rot rot,
                                          crmd_spin turn) {
    if (!crmd_shape_can_roll(world, shape)) return turn;
    const crmd_spin swing = crmd_swing_of(turn, rot);
    return crmd_spin_length(swing) < CRMD_MAX_FOLLOWED_SWING && crmd_solver_follows(world, shape) ? crmd_spin_zero()
                                                                                                  : swing;
}

// The closing speed that a pair's cylinders and cones can come to have just by rolling for a step at a constant angular
// velocity, as they do after an impact. A pair that touches and closes slower is rolling, and not about to bounce.
CRM_INTERNAL float crmd_rolling_closing_speed(const crmd_world *world, const crmd_pair *pair,
                                              const crmd_world_manifold *manifold);

// Writes the contact of pair `index`. For warm starting, the force on each of its `old_count` old points goes to the
// nearest new one, which keeps the total.
CRM_INTERNAL void crmd_write_contact(crmd_world *world, int index, const crmd_world_manifold *manifold, int old_count);
