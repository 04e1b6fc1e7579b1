// Turns what the solver did with a contact into events.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/world_manifold.h"
#include "world/world.h"

// Sends a CRM_CRUSH event, at most once a step for a pair. False when memory runs out.
CRM_INTERNAL bool crmd_report_crush(crmd_world *world, int index, const crmd_world_manifold *manifold, float time);

// Sends the events of a contact that the solver flagged as CRMD_PAIR_NEEDS_EVENTS. False when memory runs out.
CRM_INTERNAL bool crmd_report_contact(crmd_world *world, int index);
