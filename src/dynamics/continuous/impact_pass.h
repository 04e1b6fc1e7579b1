// Continuous collision, called the impact pass. It runs after the contact solver, and resolves the impacts of the step
// in order of time.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// False when memory runs out, with each body still where the solver put it.
CRM_INTERNAL bool crmd_resolve_impacts(crmd_world *world);
