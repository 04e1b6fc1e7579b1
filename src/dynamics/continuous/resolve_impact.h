// Resolves one impact, and sends its bodies on their way.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impact_island.h"
#include "world/world.h"

// Has a body's joints looked at again at `time`. False when memory runs out.
CRM_INTERNAL bool crmd_queue_chord(crmd_world *world, int body, double time);

// Deals with a pair that has come due. False when memory runs out.
CRM_INTERNAL bool crmd_resolve_impact(crmd_world *world, crmd_impact_island *island, int pair, double time);

// Aims a jointed body, and all that goes with it, along a new chord. False when memory runs out.
CRM_INTERNAL bool crmd_project_joints(crmd_world *world, crmd_impact_island *island, int body, double time);
