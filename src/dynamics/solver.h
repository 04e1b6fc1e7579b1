// The constraint solver: takes every awake dynamic body through the substeps of one step.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Moves every awake dynamic body to the end of the step, and sets any_contact_event if a contact needs events.
// False, with nothing moved, when memory runs out. The step calls it through dynamics/solver_dispatch.h.
CRM_INTERNAL bool crmd_run_solver(crmd_world *world);
