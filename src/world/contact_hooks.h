// Calls the game's contact hooks. Only the thread that called the step may.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// The side of a pair whose shape has asked for a CRM_HOOK_, the first if both have; or -1.
CRM_INLINE int crmd_asking_side(const crmd_world *world, int pair, unsigned hook) {
    const int *shape = world->pairs.pair[pair].shape;
    if (world->shapes.record[shape[0]].rules & hook) return 0;
    return (world->shapes.record[shape[1]].rules & hook) ? 1 : -1;
}

// What the filter says of a pair, or true if it is not asked.
CRM_INTERNAL bool crmd_filter_admits(crmd_world *world, int pair);

// Calls pre_solve, which the world has. If it leaves a value out of range, that is reported and its changes are undone.
CRM_INTERNAL bool crmd_call_pre_solve(crmd_world *world, crmd_collision *collision);
