// One step of a world, stage by stage.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Advances a world by `seconds`. False, with no body moved, when memory runs out or there are too many new pairs.
CRM_INTERNAL bool crmd_step(crmd_world *world, float seconds);
