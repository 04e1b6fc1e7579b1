// Takes a vehicle through the solver's substeps, as one of its constraints.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/coupling.h"

// The `constrain` hook. `object` is the vehicle's index among those that are awake.
CRM_INTERNAL void crmd_constrain_vehicle(crmd_world *world, const crmd_constraint_turn *turn, int object);
