// Solves a batch: eight joints with one row layout that share no dynamic body.
//
// A pass over a group's joints takes the batches in the order of ordering.h. It goes inwards, from the leaves of each
// tree to its root, then over the joints in loops, and then outwards again. That solves the locked rows of a tree
// exactly. The joints of a factored loop have their rows here too, but are solved by loop_solver.h.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "dynamics/joints/articulated_inertia.h"
#include "dynamics/joints/drives.h"
#include "dynamics/joints/jacobian.h"
#include "dynamics/joints/jacobian_row.h"
#include "dynamics/joints/links.h"
#include "math/vector_x8.h"
#include "world/joint_records.h"
#include "world/tuning.h"
#include "world/world.h"

// The fraction of its position error that a joint in a tree corrects in a substep. All of it would make a loaded chain
// shake.
#define CRMD_TREE_CORRECTION 0.5f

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
    crmd_velocity_x8 load;
} crmd_joint_reaction_x8;

// A batch of fewer than eight repeats its last joint.
typedef struct crmd_joint_batch {
    int body[2][CRM_LANES], joint[CRM_LANES];
    crmd_row_layout layout;
    bool in_loop;                 // in a loop of dynamic bodies
    bool factored;                // that loop is solved exactly, and not iterated
    bool closes_loop;             // in a tree, which it connects to something fixed for a second time
    int active_rows;              // no row from this one on is active in any lane
    bool dynamic[2];              // by side
    bool has_later_joints[2];     // by side, in any lane. Only then does its articulated inertia matter afterwards
    crmd_constraint_row_x8 *rows; // crmd_batch_row_count of them
    crm_lanes *factors;           // -L of the rows' L D L^T: the triangle below the diagonal, row by row
    crmd_drive_x8 *drives;        // of the rows that are not locked
    crmd_joint_frames_x8 frames;
    crmd_vec_x8 center_offset;      // from a's centre of mass to b's, at the start of the step
    crmd_vec_x8 arm[2];             // from each centre of mass to its anchor, in the world
    crm_lanes arm_length[2];        // to where the force acts on a dynamic body, for geometric stiffness
    float correction_rate;          // 1/s: how often it may close by CRMD_JOINT_CORRECTION
    crm_lanes max_correction_speed; // the cap on the bias of a linear row
    crmd_joint_reaction_x8 reaction;
    bool breakable; // in any lane
    bool cold;      // it is in a loop, and a break has left its impulses out of balance, so they warm start nothing
    crm_lanes break_force, break_torque;
    crm_lanes intact; // a mask of the lanes that have not broken
} crmd_joint_batch;

// A pulley has a second set of rows, which hold only what takes the place of each `linear` for a.
CRM_INLINE int crmd_batch_row_count(crmd_row_layout layout) {
    return crmd_joint_has(layout.type, CRMD_JOINT_PULLS_TWO_WAYS) ? 2 * layout.rows : layout.rows;
}

CRM_INLINE crmd_vec_x8 *crmd_linear_part_of_a(const crmd_joint_batch *batch, int row) {
    return &batch->rows[crmd_batch_row_count(batch->layout) - batch->layout.rows + row].jacobian.linear;
}

CRM_INLINE bool crmd_batch_is_iterated(const crmd_joint_batch *batch) { return batch->in_loop && !batch->factored; }

// The accumulated impulses of a batch's rows, added up.
typedef struct crmd_joint_impulse {
    crmd_velocity_x8 on_body[2];   // about each centre of mass
    crmd_velocity_x8 about_anchor; // on b
} crmd_joint_impulse;

CRM_INLINE crmd_joint_impulse crmd_total_joint_impulse(const crmd_joint_batch *batch) {
    crmd_vec_x8 linear = crmd_vec_x8_zero();
    crmd_spin_x8 angular[2] = {crmd_spin_x8_zero(), crmd_spin_x8_zero()};
    for (int i = 0; i < batch->layout.rows; i++) {
        const crmd_constraint_row_x8 *row = &batch->rows[i];
        linear = crmd_vec_x8_add_scaled(linear, row->jacobian.linear, row->impulse);
        angular[0] = crmd_spin_x8_sub_scaled(angular[0], row->jacobian.angular[0], row->impulse);
        angular[1] = crmd_spin_x8_add_scaled(angular[1], row->jacobian.angular[1], row->impulse);
    }
    crmd_vec_x8 linear_a = linear;
    if (crmd_joint_has(batch->layout.type, CRMD_JOINT_PULLS_TWO_WAYS)) {
        linear_a = crmd_vec_x8_zero();
        for (int i = 0; i < CRMD_PULLEY_ROWS; i++)
            linear_a = crmd_vec_x8_add_scaled(linear_a, *crmd_linear_part_of_a(batch, i), batch->rows[i].impulse);
    }
    const crmd_joint_impulse impulse = {
        {{crmd_vec_x8_sub(crmd_vec_x8_zero(), linear_a), angular[0]}, {linear, angular[1]}},
        {linear, crmd_spin_x8_sub(angular[1], crmd_vec_x8_cross(batch->arm[1], linear))}};
    return impulse;
}

// The load after a substep with this impulse. It is an exponential moving average, and a broken joint's stays as it is:
//
//     load += min(h / CRMD_IMPACT_DURATION, 1) (impulse / h - load)
CRM_INLINE crmd_velocity_x8 crmd_next_joint_load(const crmd_joint_batch *batch, const crmd_step_context *context,
                                                 crmd_velocity_x8 impulse) {
    const crm_lanes weight =
        crm_lanes_keep(batch->intact, crm_lanes_splat(crm_min(context->h / CRMD_IMPACT_DURATION, 1)));
    return crmd_velocity_x8_add_scaled(
        crmd_velocity_x8_add_scaled(batch->reaction.load, batch->reaction.load, crm_lanes_neg(weight)), impulse,
        crm_lanes_scale(weight, context->inv_h));
}

// How many factors a joint with this many rows has.
CRM_INLINE int crmd_factor_count(int rows) { return rows * (rows - 1) / 2; }

// Recomputes the Jacobians and position errors, `elapsed` seconds into the step.
CRM_INTERNAL void crmd_update_jacobians(const crmd_world *world, const crmd_link_table *links, crmd_joint_batch *batch,
                                        float elapsed);

// Factors the rows, with the bodies' articulated inverse inertia as it stands. With `eliminate`, which is for joints in
// trees, it finds the active limits, and then updates that inertia so that later joints see this one hold.
CRM_INTERNAL void crmd_factor_joints(const crmd_link_table *links, const crmd_step_context *context,
                                     crmd_joint_batch *batch, bool eliminate);

// Forward substitution, and one iteration of the drives. It leaves working values in the bodies' velocities.
// `use_bias` corrects position errors and applies springs. Without it the pass relaxes: locked rows only stop moving.
CRM_INTERNAL void crmd_solve_inwards(crmd_world *world, const crmd_step_context *context, crmd_joint_batch *batch,
                                     bool use_bias);

// Back substitution. Adds the final impulses to the rows and to the links' sums. Batches of trees come in reverse
// order, and a batch in a loop comes straight after its own crmd_solve_inwards.
CRM_INTERNAL void crmd_solve_outwards(const crmd_link_table *links, crmd_joint_batch *batch);

// Adds the joints' impulses to the links' warm start for the next substep.
CRM_INTERNAL void crmd_warm_start_joints(const crmd_link_table *links, const crmd_joint_batch *batch,
                                         const crmd_joint_impulse *impulse);

// Ends a substep: adds the joints' accumulated impulses to their reactions, and to that warm start.
CRM_INTERNAL void crmd_accumulate_joint_impulses(const crmd_link_table *links, const crmd_step_context *context,
                                                 crmd_joint_batch *batch);
