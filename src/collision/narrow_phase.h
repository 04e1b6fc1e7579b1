// The narrow phase. It updates the manifold of each awake pair, and decides what handles the pair in this step:
// nothing, the contact solver, or continuous collision (the impact pass, in dynamics/continuous/).
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "world/records.h"
#include "world/world.h"

enum { CRMD_PAIR_GRAIN = 4 }; // words of 64 pairs in a task

// Whether a pair of dynamic bodies is being moved out of an overlap that the game made, or both have just been (see
// dynamics/overlap_recovery.h). It has no sides to keep, and so gets no continuous collision.
CRM_INLINE bool crmd_pair_is_recovering(const crmd_world *world, int index) {
    const int *body = world->pairs.bodies[index].body;
    return world->any_initial_overlap &&
           (world->pairs.pair[index].initial_overlap > 0 ||
            (world->bodies.sweep[body[0]].flags & world->bodies.sweep[body[1]].flags & CRMD_WAS_PUSHED_OUT));
}

// Runs the narrow phase, and wakes the islands that new contacts reach. False when memory runs out.
CRM_INTERNAL bool crmd_update_contacts(crmd_world *world);

// The same, for the pairs that have been woken since.
CRM_INTERNAL bool crmd_update_pending_contacts(crmd_world *world);
