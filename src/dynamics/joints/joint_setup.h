// Loads a batch from its joints at the start of a step, and stores the results at the end.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "dynamics/joints/joint_solver.h"
#include "dynamics/joints/links.h"
#include "world/world.h"

// The caller has set the batch's members up to `drives`, except `active_rows`, and has prepared the links. Adds the
// joints' impulses from the previous step to the links' warm start.
CRM_INTERNAL void crmd_prepare_joints(const crmd_world *world, const crmd_link_table *links,
                                      const crmd_step_context *context, crmd_joint_batch *batch);

// Stores the reactions, the forces for the next warm start and the flags. Returns whether any joint is `separated`:
// it is in a tree and its anchors are over a slop apart, so continuous collision must close it.
CRM_INTERNAL bool crmd_store_joints(crmd_world *world, const crmd_step_context *context, const crmd_joint_batch *batch);
