// One step of a world, stage by stage.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Advances a world by `seconds`, and returns that. It returns less when memory runs out or there are too many new
// pairs: zero, with the bodies where the features' PREPARE stage left them, unless some parts of a long step were
// finished.
CRM_INTERNAL float crmd_step(crmd_world *world, float seconds);
