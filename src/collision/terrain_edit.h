// Tells what is near a part of terrain that the part has changed, at a cost that depends only on how much is near.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

typedef struct crmd_edit {
    crmd_world *world;
    int shape;
    crmd_bounds box; // in the world: all that the changed parts cover, before and after
    int first, last; // the parts that have changed
    bool counting;   // nothing is changed yet
    int farewells;
} crmd_edit;

CRM_INTERNAL crmd_edit crmd_begin_edit(crmd_world *world, int shape, crmd_bounds local, int first, int last);

// Makes sure that finishing this edit, or any within it, will not fail.
CRM_INTERNAL bool crmd_reserve_edit(crmd_edit edit);

CRM_INTERNAL void crmd_finish_edit(crmd_edit edit);

// A cell's or word's share of its terrain's digest. Taking out the old and putting in the new leaves a sum that depends
// only on what the terrain now holds.
CRM_INLINE uint64_t crmd_cell_digest(int index, uint32_t value) {
    uint64_t word = ((uint64_t)index << 32 | value) * UINT64_C(0x9E3779B97F4A7C15);
    return (word ^ word >> 32) * UINT64_C(0xD6E8FEB86659FD93);
}
