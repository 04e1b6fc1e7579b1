// Eight joints of one form that share no dynamic body, solved at once.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "dynamics/joints/drives.h"
#include "dynamics/joints/jacobian.h"
#include "dynamics/joints/jacobian_row.h"
#include "dynamics/joints/links.h"
#include "math/vector_x8.h"
#include "world/joint_records.h"
#include "world/world.h"

typedef struct crmd_constraint_row_x8 {
    crmd_jacobian_row_x8 jacobian;
    crmd_velocity_x8 response[2]; // to a unit impulse, with the rows before it that hold
    crm_lanes effective_mass,
        compliance;           // in that case; and the speed that it yields to each unit of impulse that it carries
    crm_lanes impulse, added; // in this substep, and on the way in
    crm_lanes active_mass;    // its mass if it is locked or leans on a limit, and otherwise zero
} crmd_constraint_row_x8;

typedef struct crmd_joint_reaction_x8 {
    crmd_velocity_x8 impulse;
    crm_lanes angle;
} crmd_joint_reaction_x8;

// A batch of fewer than eight repeats its last joint.
typedef struct crmd_joint_batch {
    int body[2][CRM_LANES], joint[CRM_LANES];
    crmd_row_layout layout;
    bool in_loop, closes_loop;
    int active_rows; // no row from this one on holds
    bool dynamic[2]; // the side is dynamic
    crmd_constraint_row_x8 *rows;
    crm_lanes *factors;    // see crmd_row_factors
    crmd_drive_x8 *drives; // of the rows that are not locked
    crmd_joint_frames_x8 frames;
    crmd_vec_x8 between; // the bodies, at the start of the step
    crmd_vec_x8 arm[2];
    crm_lanes arm_length[2], max_correction_speed;
    crmd_joint_reaction_x8 reaction; // summed over the substeps
} crmd_joint_batch;

// How many shares the first rows of a joint have.
CRM_INLINE int crmd_factor_count(int rows) { return rows * (rows - 1) / 2; }

// Measures the rows, `elapsed` into the step.
CRM_INTERNAL void crmd_update_jacobians(const crmd_world *world, const crmd_link_table *links, crmd_joint_batch *batch,
                                        float elapsed);

// Finds each row's answer and mass. With `restrains`, the rows that hold then go into the mobility of the bodies.
CRM_INTERNAL void crmd_factor_joints(const crmd_link_table *links, crmd_joint_batch *batch, bool restrains);

// The way in. `soft` closes errors, and otherwise the rows only stop moving.
CRM_INTERNAL void crmd_solve_inwards(crmd_world *world, const crmd_step_context *context, crmd_joint_batch *batch,
                                     bool soft);

// The way out.
CRM_INTERNAL void crmd_solve_outwards(const crmd_link_table *links, crmd_joint_batch *batch);

// Adds what the joints carry to their bodies' hauls, and to their own strain.
CRM_INTERNAL void crmd_accumulate_joint_impulses(const crmd_link_table *links, crmd_joint_batch *batch);
