// Keeps the contacts that stay closed after an impact from sinking in over the rest of the step.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impact_island.h"
#include "world/world.h"

// Gives each body its acceleration for the rest of the step: that of a free body, less what its closed contacts
// support. A body with joints or with contacts to dynamic bodies is supported by more than these, and keeps what the
// contact solver gave it.
CRM_INTERNAL void crmd_solve_accelerations(const crmd_world *world, crmd_impact_island *island);

// A pair that stays in contact while it turns, or is squeezed, is stopped each time it has sunk a little. This moves
// the bodies apart by that little, so that it does not add up.
CRM_INTERNAL void crmd_depenetrate(const crmd_world *world, crmd_impact_island *island);
