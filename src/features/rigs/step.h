// Takes the rigs through a step: within the solver's substeps if they are coupled to bodies, and otherwise alone.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/coupling.h"
#include "world/world.h"

// Makes room for all that the awake rigs need in a step. False when memory runs out.
CRM_INTERNAL bool crmd_reserve_rig_step(crmd_world *world);

// The `substep` hook.
CRM_INTERNAL void crmd_substep_coupled_rigs(crmd_world *world, const crmd_coupled_substep *substep);

// Once nothing can fail: steps the rigs that are not coupled, and moves the points of all.
CRM_INTERNAL void crmd_finish_rigs(crmd_world *world);

// Puts coupled rigs back as a failed step found them. What has torn stays torn, and is reported by the next step.
CRM_INTERNAL void crmd_undo_rigs(crmd_world *world);
