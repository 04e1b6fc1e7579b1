// Predicts how the shapes of a manifold approach each other in a step, and decides what handles them: the contact
// solver, or continuous collision (the impact pass, in dynamics/continuous/).
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/contact.h"
#include "collision/world_manifold.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/principal_inertia.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/tuning.h"
#include "world/world.h"

// The path of one of a pair's bodies if the pair had no contact. One that other contacts hold does not accelerate.
CRM_INLINE crmd_path crmd_predicted_path(const crmd_world *world, int index, int side) {
    const int body = world->pairs.bodies[index].body[side];
    const crmd_velocity *velocity = &world->bodies.velocity[body];
    const crmd_body_record *record = &world->bodies.record[body];
    const bool constrained = record->fixed_constraints + record->dynamic_constraints >
                             ((world->pairs.flags[index] & CRMD_PAIR_LINKED) ? 1 : 0);
    const crmd_vec acceleration = constrained ? crmd_zero() : crmd_free_acceleration(world, body);
    const crmd_path path = {
        0, world->bodies.transform[body], crmd_zero(), velocity->linear, acceleration, velocity->angular};
    return path;
}

// Twice the contacts that one impact can take in; and what each shape of a compound may have with the ground alone.
enum { CRMD_CROWD_PAIRS = 48, CRMD_PAIRS_PER_SHAPE = 4 };

CRM_INLINE bool crmd_has_many_pairs(const crmd_world *world, int body) {
    return world->bodies.record[body].pair_count >
           CRMD_CROWD_PAIRS + CRMD_PAIRS_PER_SHAPE * world->bodies.record[body].shape_count;
}

// Whether a body has many pairs because it is large, and not because it is fast. It may hit them all at once.
CRM_INLINE bool crmd_is_among_many(const crmd_world *world, int body) {
    const crmd_body_sweep *sweep = &world->bodies.sweep[body];
    return crmd_has_many_pairs(world, body) && crmd_length(sweep->predicted_delta) + sweep->predicted_arc <
                                                   0.25f * (sweep->max_extent + sweep->convex_radius);
}

// Such a body of a pair that is left to continuous collision and has restitution; or zero.
CRM_INLINE int crmd_large_body_that_bounces(const crmd_world *world, int pair) {
    const unsigned flags = world->pairs.flags[pair], wanted = CRMD_PAIR_CONTINUOUS | CRMD_PAIR_BOUNCY;
    const int *body = world->pairs.bodies[pair].body;
    if ((flags & wanted) != wanted) return 0;
    if (!(flags & CRMD_PAIR_FIXED) && crmd_is_among_many(world, body[0])) return body[0];
    return crmd_is_among_many(world, body[1]) ? body[1] : 0;
}

// Whether an impact on this pair would pass straight on to other masses, through contacts, joints or a rig. Only the
// contact solver handles all of those at once.
CRM_INTERNAL bool crmd_impact_would_propagate(const crmd_world *world, int index, unsigned flags);

// Whether all that ties a body to other dynamic ones, beside `own` contacts, is joints that an impact can take in. It
// cannot those of a taut chain, which would swing the body back into line within the step.
CRM_INTERNAL bool crmd_has_only_joints(const crmd_world *world, int body, int own);

// Of a fixed pair with this normal: the heaviest of the far heavier bodies that drive its dynamic body into the other
// through one or two joints that cannot give way, as a cart that lands does a wheel. Zero if there is none.
CRM_INTERNAL int crmd_heavy_body_behind(const crmd_world *world, int index, crmd_vec normal);

// Whether a pair with restitution will rebound faster than the restitution threshold. `normal_force` is what its
// contact carries now.
CRM_INTERNAL bool crmd_will_bounce(const crmd_world *world, int index, const crmd_world_manifold *manifold,
                                   float closing, float closing_acceleration, float normal_force);

// The same for a restitution other than that of its materials.
CRM_INTERNAL bool crmd_will_bounce_with(const crmd_world *world, int index, const crmd_world_manifold *manifold,
                                        float closing, float closing_acceleration, float normal_force,
                                        float restitution);

// Whether a slender body turns so far in the step that friction, solved with its initial inertia, could add energy.
CRM_INTERNAL bool crmd_inertia_changes_fast(const crmd_world *world, const crmd_shape_record *shape);

// Sweeps both bodies along their free paths. Gives the manifold at the time of impact, or no points if they never
// touch: a speculative contact for such a pair would be a ghost collision.
CRM_INTERNAL void crmd_speculative_manifold(const crmd_world *world, int index, float margin,
                                            crmd_world_manifold *manifold);

// Whether the bodies turn so far in the step that a point of their cores leaves its contact plane by over the slop. The
// solver would throw a rolling polygon off its corners, and a ball off a flipper the wrong way.
CRM_INTERNAL bool crmd_points_curve_away(const crmd_world *world, int index, const crmd_world_manifold *manifold);

// Whether a body that is about to hit something static or kinematic would slide off the place that it hits within the
// step, as a wheel does at a kerb. The solver would take the contact for an endless ramp.
CRM_INTERNAL bool crmd_slides_off_contact(const crmd_world *world, int index, unsigned flags,
                                          const crmd_world_manifold *manifold);

// How the shapes of a manifold approach each other in this step, if no constraint acts.
typedef struct crmd_predicted_approach {
    float speed;        // the largest closing speed of any point
    float acceleration; // towards each other, or zero
    float distance;     // that the shapes close by
    bool touches;       // some point ends the step touching
    bool hits;          // some speculative point closes fast enough for an impact event
} crmd_predicted_approach;

// Predicts the approach, and removes the points that will stay further apart than `margin`.
CRM_INLINE crmd_predicted_approach crmd_cull_points(const crmd_world *world, int index, float margin,
                                                    crmd_world_manifold *manifold) {
    const int a = world->pairs.bodies[index].body[0], b = world->pairs.bodies[index].body[1];
    const float slop = world->pairs.pair[index].slop, seconds = world->seconds;
    const crmd_velocity *velocity_a = &world->bodies.velocity[a], *velocity_b = &world->bodies.velocity[b];
    const crmd_vec acceleration = crmd_sub(crmd_free_acceleration(world, a), crmd_free_acceleration(world, b));
    crmd_predicted_approach approach = {-CRM_HUGE, crm_max(crmd_dot(acceleration, manifold->normal), 0), 0, false,
                                        false};
    const float fall = 0.5f * approach.acceleration * seconds * seconds;
    if (!manifold->count) {
        approach.speed = crmd_dot(crmd_sub(velocity_a->linear, velocity_b->linear), manifold->normal);
        approach.touches = manifold->separation < approach.speed * seconds;
    }
    int kept = 0;
    for (int i = 0; i < manifold->count; i++) {
        const float speed = crmd_manifold_closing_speed(manifold, i, velocity_a, velocity_b),
                    separation = manifold->points[i].separation;
        const float final_separation = separation - crm_max(speed * seconds + fall, 0);
        approach.speed = crm_max(approach.speed, speed);
        if (final_separation > margin) continue;
        approach.touches |= final_separation < 2 * CRMD_TOUCHING_SLOPS * slop;
        approach.hits |= final_separation < 0 && separation > slop && speed > world->impact_threshold;
        manifold->points[kept++] = manifold->points[i];
    }
    manifold->count = kept;
    approach.distance = approach.speed * seconds + fall;
    return approach;
}

// Whether a slender body with no joints turns over in the step. The solver, with its initial inertia, would then spin
// it up many times over, which is worse than an impact that takes in only part of a pile.
CRM_INLINE bool crmd_tumbles_over(const crmd_world *world, const crmd_shape_record *shape) {
    return crmd_spin_length(world->bodies.velocity[shape->body].angular) * world->seconds > CRM_PI &&
           !world->bodies.record[shape->body].joint_count &&
           crmd_inertia_is_anisotropic(&world->bodies.inertia[shape->body]) && !crmd_solver_follows(world, shape);
}

// Whether a pair should be left to continuous collision: it will bounce, or it is fast and can be resolved on its own.
CRM_INLINE bool crmd_needs_continuous(const crmd_world *world, int index, unsigned flags,
                                      const crmd_world_manifold *manifold, const crmd_predicted_approach *approach,
                                      float motion, float normal_force) {
    const crmd_pair *pair = &world->pairs.pair[index];
    const int *body = world->pairs.bodies[index].body;
    const bool bouncy = (flags & CRMD_PAIR_BOUNCY) != 0;
    if (bouncy && crmd_will_bounce(world, index, manifold, approach->speed, approach->acceleration, normal_force))
        return true;
    const float deep = CRMD_CORE_FRACTION * pair->core_depth, margin = CRMD_SPECULATIVE_SLOPS * pair->slop;
    const bool closes_fast = approach->speed * world->seconds > (normal_force > 0 ? deep : crm_min(deep, margin));
    const bool moves_fast = motion > deep && manifold->separation > pair->slop;
    const bool bouncy_and_shallow = bouncy && manifold->separation > -pair->slop;
    const bool fast = closes_fast || moves_fast ||
                      (bouncy_and_shallow && (crmd_inertia_changes_fast(world, crmd_pair_shape(world, pair, 0)) ||
                                              crmd_inertia_changes_fast(world, crmd_pair_shape(world, pair, 1))));
    if (fast && normal_force == 0 &&
        (crmd_tumbles_over(world, crmd_pair_shape(world, pair, 0)) ||
         crmd_tumbles_over(world, crmd_pair_shape(world, pair, 1))))
        return true;
    if (!crmd_impact_would_propagate(world, index, flags))
        return fast || crmd_points_curve_away(world, index, manifold);
    return (flags & CRMD_PAIR_FIXED) && crmd_points_curve_away(world, index, manifold) &&
           crmd_has_only_joints(world, body[1], 0);
}

// Whether a pair that is `separation` apart slides so far before it touches that its present manifold would be wrong.
CRM_INLINE bool crmd_slides_before_touching(const crmd_predicted_approach *approach, float separation, float motion,
                                            float margin) {
    const bool glancing = motion > margin / 2 && approach->distance < 0.25f * motion;
    return approach->touches && separation > 0 &&
           (glancing || motion * separation > margin * crm_max(approach->distance, separation));
}

// Whether a manifold from crmd_speculative_manifold should go to continuous collision after all.
CRM_INLINE bool crmd_swept_contact_curves_away(const crmd_world *world, int index, unsigned flags,
                                               const crmd_world_manifold *manifold) {
    return (flags & CRMD_PAIR_FIXED) && crmd_has_only_joints(world, world->pairs.bodies[index].body[1], 0) &&
           crmd_points_curve_away(world, index, manifold);
}

// Makes a manifold the pair's contact, warm started from its `old_count` points. Returns the pair's new flags.
CRM_INLINE unsigned crmd_give_to_solver(crmd_world *world, int index, unsigned flags,
                                        const crmd_world_manifold *manifold, const crmd_predicted_approach *approach,
                                        int old_count) {
    crmd_write_contact(world, index, manifold,
                       approach->speed < -CRMD_WARM_START_MAX_SPEED * world->unit ? 0 : old_count);
    const bool on_moving_body = (flags & CRMD_PAIR_FIXED) &&
                                !crmd_velocity_is_zero(&world->bodies.velocity[world->pairs.bodies[index].body[0]]);
    if (on_moving_body || crmd_length_squared(crmd_contact_of(world, index)->surface.surface_velocity) > 0)
        flags |= CRMD_PAIR_MOVING_SURFACE;
    if (manifold->separation > CRMD_SPECULATIVE_SLOPS * world->pairs.pair[index].slop) flags |= CRMD_PAIR_STALE;
    world->pairs.point_count[index] = (uint8_t)manifold->count;
    return flags | (approach->hits ? (unsigned)CRMD_PAIR_WILL_HIT : 0);
}
