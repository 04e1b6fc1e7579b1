// How rigs see bodies within a substep. A static or kinematic body is on a known path. A dynamic one has a proxy, which
// moves as the body would under external forces and the rigs' pushes alone. The body is then given those pushes.
//
// Whatever else moves the body leaves the proxy offset from it. A proxy never leaps, or it could pass a point:
//
//   the lag   is from the solver's contacts and joints, and is closed over the next substep (dynamics/coupling.c)
//   the jump  is from the stages after the solver, such as an impact, and is closed over the next step
//   the tolerated lag  is left when the substeps get shorter, and fades
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/coupling.h"
#include "dynamics/islands.h"
#include "features/rigs/records.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/world.h"

// Whether rigs can push a body.
CRM_INLINE bool crmd_rigs_can_push(const crmd_world *world, int body) {
    return crmd_body_is(world, body, CRMD_IS_DYNAMIC) && !crmd_body_is(world, body, CRMD_IS_DISABLED);
}

// Whether a body has a proxy in the island that is being solved.
CRM_INLINE bool crmd_body_is_coupled(const crmd_rig_substep *substep, int body) {
    const crmd_world *world = substep->world;
    return world->rigs->proxies.at[body].step_stamp == world->rigs->step_count &&
           world->solver->island_of.at[body] == substep->island;
}

// Where a body began the step.
CRM_INLINE crmd_dframe crmd_body_start(const crmd_world *world, int body) {
    const crmd_body_table *bodies = &world->bodies;
    return (crmd_body_is(world, body, CRMD_IS_AWAKE) ? bodies->start_transform : bodies->transform)[body];
}

// The frame of a body or its proxy at the start or the `end` of a substep, with its position measured from
// crmd_body_start.
CRM_INTERNAL crmd_frame crmd_body_frame_in_substep(const crmd_rig_substep *substep, int body, bool end);

// How far a proxy moves along a unit direction n for a unit push along it, at an arm r from its centre. A push acts
// from the start of the solver's substep, as it will on the body, so this is
//
//     part (n . M^-1 n + (r x n) . I^-1 (r x n))
CRM_INLINE float crmd_inverse_effective_mass_at(const crmd_rig_substep *substep, int body, crmd_vec arm,
                                                crmd_vec direction) {
    const crmd_inverse_mass *inverse_mass = &substep->world->rigs->proxies.at[body].inverse_mass;
    const crmd_spin arm_cross_direction = crmd_cross(arm, direction);
    return (float)substep->part *
           (crmd_dot(crmd_mul(inverse_mass->linear, direction), direction) +
            crmd_spin_dot(crmd_inertia_apply(inverse_mass->angular, arm_cross_direction), arm_cross_direction));
}

// `push` is an impulse times the substep.
CRM_INTERNAL void crmd_push_body_proxy(const crmd_rig_substep *substep, int body, crmd_vec arm, crmd_vec push);

// Damps a body's motion against a rig's anchors, at a point that has just given it `push` against `normal`.
CRM_INTERNAL void crmd_damp_body_proxy(const crmd_rig_substep *substep, int body, crmd_vec arm, crmd_vec normal,
                                       float push);

// Gives a body a proxy for this step, if it has none. That keeps its offset from the body's latest step, if any.
CRM_INTERNAL void crmd_begin_body_proxy(crmd_world *world, int body);

// Before each of the solver's substeps, and after the last: takes in where the body now is.
CRM_INTERNAL void crmd_sync_body_proxy(crmd_world *world, const crmd_coupled_substep *substep,
                                       const crmd_coupled_body *coupled);

// Moves a proxy on to the end of a rigs' substep.
CRM_INTERNAL void crmd_advance_body_proxy(const crmd_rig_substep *substep, const crmd_coupled_body *coupled);

// Once an awake body is where the step leaves it: sets its proxy's jump, and returns how far the two are apart at most.
// If it had no proxy, the rigs have seen none of its motion in this step.
CRM_INTERNAL float crmd_end_body_proxy(crmd_world *world, int body);

// After the solver: the part of a coupled body's lag that is due to the rigs.
CRM_INTERNAL float crmd_body_proxy_lag(const crmd_world *world, int body);
