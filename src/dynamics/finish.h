// The end of a step: applied forces are cleared, kinematic bodies stop at their targets, and resting islands sleep.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Clears the forces that last one step, and stops the kinematic bodies that have reached their targets.
CRM_INTERNAL void crmd_finish_bodies(crmd_world *world);

// Puts to sleep each of the solver's islands whose bodies have all been slow for long enough.
CRM_INTERNAL void crmd_sleep_islands(crmd_world *world);
