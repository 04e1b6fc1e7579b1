// What one impact is solved over: a few bodies, the points at which they touch and their joints, at one instant.
#pragma once

#include "carom/carom.h"
#include "dynamics/joints/jacobian.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"

enum {
    CRMD_MAX_IMPACT_BODIES = 64,
    CRMD_MAX_IMPACT_POINTS = 24 * CRMD_MAX_POINTS / 2,
    CRMD_MAX_IMPACT_JOINT_ROWS = 56 * CRMD_DOFS, // three humanoids
    CRMD_MAX_FACTORS = 24 * CRMD_MAX_IMPACT_JOINT_ROWS
};

typedef struct crmd_impact_body {
    crmd_velocity velocity;
    crmd_inverse_mass inverse_mass;
    crmd_frame frame;
    crmd_vec acceleration;
    int body;
    bool dynamic;
} crmd_impact_body;

// One point. Impulses and velocities are those of side 1, against side 0.
typedef struct crmd_impact_point {
    int body[2];
    int siblings; // rows just before this one that share its manifold
    crmd_vec normal, arm[2], surface_velocity;
    float friction, effective_mass, tangent_mass;
    float target_speed;        // the speed at which it should part
    bool active;               // one that is not takes no impulse, but still holds a body up
    crmd_vec initial_velocity; // the velocity
    crmd_vec impulse, change, search_direction;
} crmd_impact_point;

// A row of a joint that is locked or has limits.
typedef struct crmd_joint_row {
    crmd_jacobian_row jacobian;
    int joint, index, body[2];
    float low, high;            // its position must stay between these
    float min_speed, max_speed; // and so its speed
    float effective_mass, initial_speed;
    float impulse, change, search_direction;
    bool locked, factored;
    crmd_spin angular_response[2]; // the spin that a unit impulse gives
} crmd_joint_row;

typedef struct crmd_impulse_problem {
    crmd_impact_body bodies[CRMD_MAX_IMPACT_BODIES];
    crmd_impact_point points[CRMD_MAX_IMPACT_POINTS];
    crmd_joint_row joint_rows[CRMD_MAX_IMPACT_JOINT_ROWS];
    int body_count, point_count, joint_row_count;

    // The matrix of the first `factored` locked bonds, as L D L'. Row i of L runs from column first[i] to i - 1, at
    // factors[start[i] + column]; the inverse of D is on its diagonal.
    int factored;
    int factored_row[CRMD_MAX_IMPACT_JOINT_ROWS], first[CRMD_MAX_IMPACT_JOINT_ROWS], start[CRMD_MAX_IMPACT_JOINT_ROWS];
    float factors[CRMD_MAX_FACTORS];
} crmd_impulse_problem;
