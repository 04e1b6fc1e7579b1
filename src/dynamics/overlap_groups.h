// Slowly separates an overlap group: many dynamic bodies that the game has put inside each other.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Looks at each body that has been placed since the last step, now that it has its pairs.
CRM_INTERNAL void crmd_gather_overlap_groups(crmd_world *world);

// Just after the solver.
CRM_INTERNAL void crmd_calm_overlap_groups(crmd_world *world);
