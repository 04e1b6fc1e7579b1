// Disables the bodies that blow up (diverge: their state overflows or becomes NaN), before that can spread.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Puts a body back where the step found it.
CRM_INTERNAL void crmd_restore_start_state(crmd_world *world, int body);

// Disables every awake body that has blown up. False when memory runs out.
CRM_INTERNAL bool crmd_disable_diverged_bodies(crmd_world *world);

// The same just after the solver, where the rest of such a body's island is put back to the start of the step.
CRM_INTERNAL bool crmd_contain_solver_divergence(crmd_world *world);
