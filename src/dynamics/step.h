// One step of a world, stage by stage.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Advances a world by `seconds`. False when memory runs out or there are too many new pairs: the bodies are then
// where the features' PREPARE stage left them.
CRM_INTERNAL bool crmd_step(crmd_world *world, float seconds);
