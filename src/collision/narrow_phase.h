// The narrow phase. It updates the manifold of each awake pair, and decides what handles the pair in this step:
// nothing, the contact solver, or continuous collision (the impact pass, in dynamics/continuous/).
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "world/records.h"
#include "world/world.h"

enum { CRMD_PAIR_GRAIN = 4 }; // words of 64 pairs in a task

// Whether an impact on this pair would pass straight on to other dynamic bodies, through contacts or joints. Only the
// contact solver handles all of those at once.
CRM_INTERNAL bool crmd_impact_would_propagate(const crmd_world *world, int index, unsigned flags);

// Whether both bodies are in an overlap group (dynamics/overlap_groups.h). Such a pair gets no continuous collision.
CRM_INLINE bool crmd_pair_is_in_overlap_group(const crmd_world *world, int index) {
    const int *body = world->pairs.bodies[index].body;
    return world->any_overlap_group && !(world->pairs.flags[index] & CRMD_PAIR_FIXED) &&
           (world->bodies.sweep[body[0]].flags & world->bodies.sweep[body[1]].flags & CRMD_IN_OVERLAP_GROUP);
}

// Mixes the bits of a number, with Fibonacci hashing's multiplier.
CRM_INLINE uint32_t crmd_hash_word(uint32_t bits) {
    for (int i = 0; i < 3; i++) bits = (bits ^ bits >> 15) * 0x9E3779B9u;
    return bits;
}

// Whether a pair with no contact can go another step without a manifold, if it moves by `motion`. This spares a terrain
// part or a box that is near while its neighbours carry the contact.
CRM_INLINE bool crmd_pair_can_skip_manifold(const crmd_world *world, int index, unsigned flags, float motion) {
    const crmd_pair *pair = &world->pairs.pair[index];
    return !(pair->traits & ~CRMD_ON_TERRAIN) && !(flags & CRMD_PAIR_TOUCHING) &&
           pair->separation > pair->skip_separation + motion;
}

// Runs the narrow phase, and wakes the islands that new contacts reach. False when memory runs out.
CRM_INTERNAL bool crmd_update_contacts(crmd_world *world);
