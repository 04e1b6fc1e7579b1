// Solves for the impulses of one impact.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impulse_problem.h"
#include "math/vector.h"
#include "world/world.h"

// Joints are exact after any round. Contacts that they drag on may be left short, and are then hit again.
// One that only backs up the solver needs fewer still.
enum { CRMD_IMPULSE_ROUNDS = 64, CRMD_JOINTED_ROUNDS = 24, CRMD_BACKING_ROUNDS = 6 };

CRM_INLINE crmd_vec crmd_impact_point_velocity(const crmd_impulse_problem *problem, const crmd_impact_point *row) {
    const crmd_vec of_b = crmd_point_velocity(&problem->bodies[row->body[1]].velocity, row->arm[1]);
    return crmd_add(crmd_sub(of_b, crmd_point_velocity(&problem->bodies[row->body[0]].velocity, row->arm[0])),
                    row->surface_velocity);
}

// Completes a row that has its members, geometry and friction.
CRM_INTERNAL void crmd_impact_point_prepare(const crmd_impulse_problem *problem, crmd_impact_point *row);

// Gauss-Seidel with conjugate-gradient steps between its rounds (Silcowitz, Niebe and Erleben, 2010), without which a
// light body between a heavy one and a wall would take as many rounds as their mass ratio.
CRM_INTERNAL void crmd_iterate_impulses(crmd_impulse_problem *problem, bool rebounds, int rounds);

// The kinetic energy that a row's impulse has given, in the frame of whatever cannot be pushed.
CRM_INLINE float crmd_impact_point_work(const crmd_impulse_problem *problem, const crmd_impact_point *row) {
    return 0.5f * crmd_dot(row->impulse, crmd_add(row->initial_velocity, crmd_impact_point_velocity(problem, row)));
}

// Newton's restitution with Coulomb's friction can gain energy when a corner hits. Where it would, and nothing is meant
// to supply any, this solves the impact without a rebound and then adds only as much of it as the energy allows.
CRM_INTERNAL void crmd_solve_impulses(crmd_impulse_problem *problem, bool powered, int rounds);
