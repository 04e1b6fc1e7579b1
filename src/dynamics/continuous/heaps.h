// Lets a heap of bouncy bodies settle.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/records.h"
#include "world/world.h"

// Nudges in one step. A nudge closes slower than a fall through the pair's thickness would.
enum { CRMD_HEAP_NUDGES = 6 };

CRM_INTERNAL void crmd_set_in_heap(crmd_world *world, int body, bool in_heap);

// Counts an impact against both bodies' flights, if it is a nudge. Perfectly elastic bodies never settle.
CRM_INTERNAL void crmd_count_nudge(crmd_world *world, int pair, crmd_vec normal, float closing);

CRM_INLINE bool crmd_has_left_heap(const crmd_world *world, int body) {
    return crmd_body_is(world, body, CRMD_IN_HEAP) && !world->bodies.record[body].dynamic_constraints;
}
