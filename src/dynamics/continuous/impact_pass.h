// Resolves the impacts of a step in time order.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// False when memory runs out, with each body still where the solver put it.
CRM_INTERNAL bool crmd_resolve_impacts(crmd_world *world);
