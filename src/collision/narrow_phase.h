// Decides, for each awake pair, who answers for it in this step: nobody, the solver or the impact pass.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "world/records.h"
#include "world/world.h"

enum { CRMD_PAIR_GRAIN = 4 }; // words of 64 pairs

// Whether an impact on this pair would be passed straight on to other bodies, which only the solver can do at once.
CRM_INTERNAL bool crmd_pair_is_crowded(const crmd_world *world, int index, unsigned flags);

// Whether both bodies are in a throng (world/throngs.h). Only the solver keeps such a pair apart.
CRM_INLINE bool crmd_pair_is_in_overlap_group(const crmd_world *world, int index) {
    const int *body = world->pairs.bodies[index].body;
    return world->any_overlap_group && !(world->pairs.flags[index] & CRMD_PAIR_FIXED) &&
           (world->bodies.sweep[body[0]].flags & world->bodies.sweep[body[1]].flags & CRMD_IN_OVERLAP_GROUP);
}

// Stirs the bits of a number, with Fibonacci hashing's multiplier.
CRM_INLINE uint32_t crmd_hash_word(uint32_t lot) {
    for (int round = 0; round < 3; round++) lot = (lot ^ lot >> 15) * 0x9E3779B9u;
    return lot;
}

// A part or a block that is near, but whose neighbours do the touching, need not be looked at in each step.
CRM_INLINE bool crmd_pair_can_skip_manifold(const crmd_world *world, int index, unsigned flags, float motion) {
    const crmd_pair *pair = &world->pairs.pair[index];
    return !(pair->traits & ~CRMD_ON_TERRAIN) && !(flags & CRMD_PAIR_TOUCHING) &&
           pair->separation > pair->skip_separation + motion;
}

// False when memory runs out.
CRM_INTERNAL bool crmd_update_contacts(crmd_world *world);
