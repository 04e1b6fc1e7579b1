// Solves all the joints of a factored loop (loop_plan.h) together and exactly, with their limits, motors and springs.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "dynamics/joints/joint_solver.h"
#include "dynamics/joints/links.h"
#include "dynamics/joints/loop_plan.h"
#include "world/world.h"

// One pass over the joints of a group.
typedef struct crmd_loop_pass {
    crmd_world *world;
    const crmd_link_table *links;
    const crmd_step_context *context;
    crmd_loop_table *table;
    crmd_joint_batch *batches; // the group's
    bool use_bias;             // as for crmd_solve_inwards
    bool moved;                // the Jacobians have changed since the last pass
} crmd_loop_pass;

// Between the way in and the way out. Adds the changes of impulse to the rows, the drives and the links' sums.
CRM_INTERNAL void crmd_solve_loop(const crmd_loop_pass *pass, const crmd_loop *loop);
