// Solves for the impulses of one impact, with rigid contacts, restitution, Coulomb friction and joints.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impulse_problem.h"
#include "math/vector.h"
#include "world/world.h"

// Of side 1 relative to side 0.
CRM_INLINE crmd_vec crmd_impact_point_velocity(const crmd_impulse_problem *problem, const crmd_impact_point *point) {
    const crmd_vec of_b = crmd_point_velocity(&problem->bodies[point->body[1]].velocity, point->arm[1]);
    return crmd_add(crmd_sub(of_b, crmd_point_velocity(&problem->bodies[point->body[0]].velocity, point->arm[0])),
                    point->surface_velocity);
}

// Adds to a point's impulse, and to its bodies' velocities.
CRM_INLINE void crmd_impact_point_apply(crmd_impulse_problem *problem, crmd_impact_point *point, crmd_vec impulse) {
    point->impulse = crmd_add(point->impulse, impulse);
    for (int side = 0; side < 2; side++) {
        crmd_impact_body *body = &problem->bodies[point->body[side]];
        const crmd_vec signed_impulse = side ? impulse : crmd_neg(impulse);
        body->velocity.linear = crmd_add(body->velocity.linear, crmd_mul(signed_impulse, body->inverse_mass.linear));
        body->velocity.angular =
            crmd_spin_add(body->velocity.angular,
                          crmd_inertia_apply(body->inverse_mass.angular, crmd_cross(point->arm[side], signed_impulse)));
    }
}

// Computes the effective masses and initial velocity of a point that has its bodies, geometry and friction.
CRM_INTERNAL void crmd_impact_point_prepare(const crmd_impulse_problem *problem, crmd_impact_point *point);

// Improves the accumulated impulses until they converge or `iterations` run out, and applies them to the bodies.
// Without `use_restitution`, every target speed counts as zero.
CRM_INTERNAL void crmd_iterate_impulses(crmd_impulse_problem *problem, bool use_restitution, int iterations);

// The kinetic energy that a point's impulse has added: the impulse times the mean of the relative velocities before and
// after. Work done by a kinematic body or a conveyor is left out.
CRM_INLINE float crmd_impact_point_work(const crmd_impulse_problem *problem, const crmd_impact_point *point) {
    return 0.5f *
           crmd_dot(point->impulse, crmd_add(point->initial_velocity, crmd_impact_point_velocity(problem, point)));
}

// Solves the impact. Newton's restitution with Coulomb friction can gain energy when a corner hits. Where it would, and
// there is no energy source, this solves without restitution and then adds only as much of it as the energy allows.
CRM_INTERNAL void crmd_solve_impulses(crmd_impulse_problem *problem, bool has_energy_source, int iterations);
