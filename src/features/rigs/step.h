// Takes the rigs through a step, once every body's path through it is known.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// False, with nothing moved, when memory runs out.
CRM_INTERNAL bool crmd_step_rigs(crmd_world *world, int substeps);
