// Fills a batch from its joints at the start of a step, and hands the results back at the end.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "dynamics/joints/joint_solver.h"
#include "dynamics/joints/links.h"
#include "world/world.h"

// The batch already names its joints, their bodies and its rows.
CRM_INTERNAL void crmd_prepare_joints(const crmd_world *world, const crmd_link_table *links,
                                      const crmd_step_context *context, crmd_joint_batch *batch);

// Returns whether any is open.
CRM_INTERNAL bool crmd_store_joints(crmd_world *world, const crmd_step_context *context, const crmd_joint_batch *batch);
