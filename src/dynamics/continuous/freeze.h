// Bounds the work of continuous collision. A body that has used up its budget of impacts is frozen for the rest of the
// step: it loses time, but never tunnels through a static shape.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impact_island.h"
#include "world/world.h"

// Impacts in a step for each body. It also limits the sweeps of one pair that end without a contact.
enum { CRMD_IMPACT_BUDGET = 512 };

// Freezes a body at `time`. It then moves rigidly with the kinematic `followed_body`, or stands still if that is zero.
// For a body that is frozen already, this changes what it follows. False when memory runs out.
CRM_INTERNAL bool crmd_freeze_body(crmd_world *world, int body, int followed_body, double time);

// Counts an impact against both bodies' budgets, and freezes those that run out. False when memory runs out.
CRM_INTERNAL bool crmd_count_impact(crmd_world *world, int pair, double time);

// Freezes each body that a solved impact has left too deep in a static or kinematic shape. False when memory runs out.
CRM_INTERNAL bool crmd_freeze_deep_bodies(crmd_world *world, const crmd_impact_island *island);

// Lets side 0 of a pair pass through side 1 for the rest of the step, by no longer sweeping it. If side 0 is
// kinematic, that sends a CRM_CRUSH event. False when memory runs out.
CRM_INTERNAL bool crmd_ignore_pair(crmd_world *world, int index, double time);

// An impact on a pair of which at least one body is frozen. False when memory runs out.
CRM_INTERNAL bool crmd_resolve_frozen_impact(crmd_world *world, int index, double time);
