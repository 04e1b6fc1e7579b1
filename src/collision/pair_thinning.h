// Keeps the pairs of bodies that were put at one point from growing as the square of their number.
#pragma once

#include "base/scalar.h"
#include "base/sort.h"
#include "carom/carom.h"
#include "world/records.h"
#include "world/world.h"

// Whether two bodies are among the sample that has pairs. Any two are, unless both have their pairs thinned.
CRM_INLINE bool crmd_bodies_are_sampled(const crmd_world *world, int a, int b) {
    const uint32_t thinned = CRMD_HAS_THINNED_PAIRS | CRMD_IS_DYNAMIC;
    if ((world->bodies.sweep[a].flags & world->bodies.sweep[b].flags & thinned) != thinned) return true;
    const int halvings = crm_min_int(world->bodies.record[a].pair_halvings, world->bodies.record[b].pair_halvings);
    uint32_t bits = (uint32_t)crm_min_int(a, b) * 0x9E3779B9u + (uint32_t)crm_max_int(a, b);
    for (int round = 0; round < 2; round++) bits = (bits ^ bits >> 15) * 0x9E3779B9u; // Fibonacci hashing
    return (uint64_t)bits << halvings >> 32 == 0;
}

// Given the pairs of shapes that the broad phase has found: thins the pairs of each body that has just been put inside
// very many others, and drops those from `found`. Returns how many are left, or -1 when memory runs out.
CRM_INTERNAL int crmd_thin_new_pairs(crmd_world *world, crm_sort_item *found, int count);

// After a step: doubles the sample of each body that has few overlaps left in it.
CRM_INTERNAL void crmd_restore_thinned_pairs(crmd_world *world);
