// One step of a world, stage by stage.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// False, with no body moved, when memory runs out.
CRM_INTERNAL bool crmd_step(crmd_world *world, float seconds);
