// After the solver: keeps what a step has done to the vehicles, and has them sleep with their islands.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"

// Writes back each awake vehicle's motion, and gives it its say in its island's test for sleep.
CRM_INTERNAL void crmd_commit_vehicles(crmd_world *world);

// Brings to rest those whose islands have gone to sleep.
CRM_INTERNAL void crmd_sleep_vehicles(crmd_world *world);
