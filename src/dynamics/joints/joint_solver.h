// Solves a batch: eight joints with one row layout that share no dynamic body.
//
// A pass over a group's joints takes the batches in the order of ordering.h. It goes inwards, from the leaves of each
// tree to its root, then over the joints in loops, and then outwards again. That solves the locked rows of a tree
// exactly.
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

// A row is active if it is locked (the joint allows no motion along it), or is at a limit that bears a load. Active
// rows are solved as equalities.
typedef struct crmd_constraint_row_x8 {
    crmd_jacobian_row_x8 jacobian;
    crmd_velocity_x8 response[2]; // each body's change in velocity for a unit impulse, while earlier active rows hold
    crm_lanes effective_mass;     // 1 / (J response + compliance)
    crm_lanes compliance;         // the speed that it allows for each unit of impulse that it carries
    crm_lanes impulse;            // accumulated in this substep
    crm_lanes delta_impulse;      // of the current pass; not final until the pass has come back outwards
    crm_lanes active_mass;        // the effective mass where the row is active, and zero elsewhere
} crmd_constraint_row_x8;

// Mirrors crmd_joint_reaction, with an impulse in place of the force and torque.
typedef struct crmd_joint_reaction_x8 {
    crmd_velocity_x8 impulse; // summed over the substeps
    crm_lanes angle;
} crmd_joint_reaction_x8;

// A batch of fewer than eight repeats its last joint.
typedef struct crmd_joint_batch {
    int body[2][CRM_LANES], joint[CRM_LANES];
    crmd_row_layout layout;
    bool in_loop;                 // in a loop of dynamic bodies, and so iterated
    bool closes_loop;             // in a tree, which it connects to something fixed for a second time
    int active_rows;              // no row from this one on is active in any lane
    bool dynamic[2];              // by side
    crmd_constraint_row_x8 *rows; // layout.rows of them
    crm_lanes *factors;           // -L of the rows' L D L^T: the triangle below the diagonal, row by row
    crmd_drive_x8 *drives;        // of the rows that are not locked
    crmd_joint_frames_x8 frames;
    crmd_vec_x8 center_offset;      // from a's centre of mass to b's, at the start of the step
    crmd_vec_x8 arm[2];             // from each centre of mass to its anchor, in the world
    crm_lanes arm_length[2];        // to where the force acts on a dynamic body, for geometric stiffness
    crm_lanes max_correction_speed; // the cap on the bias of a linear row
    crmd_joint_reaction_x8 reaction;
} crmd_joint_batch;

// How many factors a joint with this many rows has.
CRM_INLINE int crmd_factor_count(int rows) { return rows * (rows - 1) / 2; }

// Recomputes the Jacobians and position errors, `elapsed` seconds into the step.
CRM_INTERNAL void crmd_update_jacobians(const crmd_world *world, const crmd_link_table *links, crmd_joint_batch *batch,
                                        float elapsed);

// Factors the rows, with the bodies' articulated inverse inertia as it stands. With `eliminate`, which is for joints in
// trees, it finds the active limits, and then updates that inertia so that later joints see this one hold.
CRM_INTERNAL void crmd_factor_joints(const crmd_link_table *links, crmd_joint_batch *batch, bool eliminate);

// Forward substitution, and one iteration of the drives. It leaves working values in the bodies' velocities.
// `use_bias` corrects position errors and applies springs. Without it the pass relaxes: locked rows only stop moving.
CRM_INTERNAL void crmd_solve_inwards(crmd_world *world, const crmd_step_context *context, crmd_joint_batch *batch,
                                     bool use_bias);

// Back substitution. Adds the final impulses to the rows and to the links' sums. Batches of trees come in reverse
// order, and a batch in a loop comes straight after its own crmd_solve_inwards.
CRM_INTERNAL void crmd_solve_outwards(const crmd_link_table *links, crmd_joint_batch *batch);

// Adds the joints' accumulated impulses to their reactions, and to the links' warm start for the next substep.
CRM_INTERNAL void crmd_accumulate_joint_impulses(const crmd_link_table *links, crmd_joint_batch *batch);
