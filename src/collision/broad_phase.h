// The broad phase. It updates the trees with the proxies in the move buffer, and creates a pair for each two shapes
// whose fat AABBs have begun to overlap.
#pragma once

#include "base/atomic.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// The maximum found in one search, which is that of 8,192 bodies at one point. The search stops there, before the count
// can overflow or the memory is asked for.
enum { CRMD_MAX_NEW_PAIRS = 1 << 25 };

CRM_INLINE bool crmd_found_too_many(const crmd_world *world) {
    return crm_atomic_load(&world->new_pair_count) > CRMD_MAX_NEW_PAIRS;
}

// Empties the move buffer. False when memory runs out.
CRM_INTERNAL bool crmd_find_pairs(crmd_world *world);

// The same at little cost for one body whose fat AABBs have grown. Its new pairs come first among its edges.
CRM_INTERNAL bool crmd_find_pairs_of(crmd_world *world, int body);
