// Starts the bodies of a solved impact island on new trajectories, or stops them if the solve diverged.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impact_island.h"
#include "world/world.h"

// Queues a projection of a body's joints at `time`, in place of any earlier one. False when memory runs out.
CRM_INTERNAL bool crmd_queue_projection(crmd_world *world, int body, double time);

// Whether every velocity is finite and under the limit at which a body has blown up.
CRM_INTERNAL bool crmd_impact_is_in_range(const crmd_world *world, const crmd_impulse_problem *problem);

// Leaves an impact that has diverged unresolved. Its bodies are frozen, and the one that came out fastest is marked to
// be disabled. False when memory runs out.
CRM_INTERNAL bool crmd_abandon_impact_island(crmd_world *world, const crmd_impact_island *island);

// Starts each dynamic body on its new trajectory, and queues its next impacts. False when memory runs out.
CRM_INTERNAL bool crmd_start_trajectories(crmd_world *world, crmd_impact_island *island);
