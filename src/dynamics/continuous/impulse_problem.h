// The constraint problem of one impact: a few bodies, their contact points and their joint rows, at one instant.
#pragma once

#include "carom/carom.h"
#include "dynamics/joints/jacobian.h"
#include "math/dframe.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"

enum {
    CRMD_MAX_IMPACT_BODIES = 64,
    CRMD_MAX_IMPACT_POINTS = 24 * CRMD_MAX_POINTS / 2,
    CRMD_MAX_IMPACT_JOINT_ROWS = 56 * CRMD_DOFS, // 56 joints, which is enough for three ragdolls
    CRMD_MAX_FACTORS = 24 * CRMD_MAX_IMPACT_JOINT_ROWS
};

// A copy of a body's state at the time of the impact.
typedef struct crmd_impact_body {
    crmd_velocity velocity;
    crmd_inverse_mass inverse_mass;
    crmd_dframe frame;
    crmd_vec acceleration;
    int body; // its index in the world
    bool dynamic;
} crmd_impact_body;

// A contact point with Coulomb friction. Impulses and velocities are those of side 1, relative to side 0.
typedef struct crmd_impact_point {
    int body[2];        // indices into the problem's bodies
    int manifold_index; // how many points just before this one are of the same manifold
    crmd_vec normal, arm[2], surface_velocity;
    float friction, effective_mass, tangent_mass;
    float target_speed;        // the separating speed that restitution asks for
    bool active;               // an inactive point takes no impulse, but still supports its body afterwards
    crmd_vec initial_velocity; // relative, before the impact
    crmd_vec impulse;          // accumulated, normal and friction together
    crmd_vec change;           // of the impulse, in the latest iteration
    crmd_vec search_direction; // of the conjugate gradient method
} crmd_impact_point;

// One degree of freedom of a joint that is locked (an equality constraint), or has limits or a motor.
typedef struct crmd_joint_row {
    crmd_jacobian_row jacobian;
    int joint, index;               // the joint in the world, and which of its rows this is
    int body[2];                    // indices into the problem's bodies
    float low, high;                // the limits of its position
    float min_speed, max_speed;     // the bounds that the solver puts on J v; equal if it is locked
    float min_impulse, max_impulse; // the most that it may use to keep to them
    float driven_speed;             // the part of J v that a motor sustains. All other speeds are relative to it
    float effective_mass, initial_speed;
    float impulse, change, search_direction; // as for a point
    bool locked;
    bool factored;                 // it is solved directly, and not iterated
    crmd_spin angular_response[2]; // the change of angular velocity for a unit impulse
} crmd_joint_row;

typedef struct crmd_impulse_problem {
    crmd_impact_body bodies[CRMD_MAX_IMPACT_BODIES];
    crmd_impact_point points[CRMD_MAX_IMPACT_POINTS];
    crmd_joint_row joint_rows[CRMD_MAX_IMPACT_JOINT_ROWS];
    int body_count, point_count, joint_row_count;
    int iterations; // taken so far

    // J M^-1 J^T of the first `factored` locked rows, as L D L^T in skyline storage. Row i is of
    // joint_rows[factored_row[i]]. L has entries from column first[i] to i - 1, at factors[start[i] + column], and the
    // diagonal holds the inverse of D.
    int factored;
    int factored_row[CRMD_MAX_IMPACT_JOINT_ROWS], first[CRMD_MAX_IMPACT_JOINT_ROWS], start[CRMD_MAX_IMPACT_JOINT_ROWS];
    float factors[CRMD_MAX_FACTORS];
} crmd_impulse_problem;
