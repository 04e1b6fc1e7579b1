// What happens to a body that has used up its impacts for the step: it loses time, and never its side of a wall.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

enum {
    CRMD_BUDGET = 512,        // impacts in a step for each body
    CRMD_BUDGET_PER_PAIR = 8, // and more for one with many neighbours, such as a ram
    CRMD_MAX_RIDES = 4        // changes of carrier for a stalled body
};

CRM_INLINE int crmd_budget(const crmd_world *world, int body) {
    return CRMD_BUDGET + CRMD_BUDGET_PER_PAIR * world->bodies.record[body].pair_count;
}

// Stalls a body, or changes the carrier of one that is. False when memory runs out.
CRM_INTERNAL bool crmd_stall(crmd_world *world, int body, int carrier, double time);

// Lets side 0 of a pair pass through side 1 for the rest of the step. False when memory runs out.
CRM_INTERNAL bool crmd_ignore_pair(crmd_world *world, int index, double time);

// An impact on a pair of which at least one body is stalled. False when memory runs out.
CRM_INTERNAL bool crmd_resolve_stalled_impact(crmd_world *world, int index, double time);
