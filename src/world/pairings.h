// The friction and restitution between two materials: from the game's table of pairings, or else from a measured pair
// of presets, or else by the mixing rule.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Far above any real coefficient, and low enough that its products with forces stay finite.
#define CRMD_MAX_PAIRING_FRICTION 1e6f

// The same for either order of two materials' ids.
CRM_INLINE uint64_t crmd_pairing_key(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

// Where a key is in the world's table, or would go.
CRM_INTERNAL int crmd_pairing_lower_bound(const crmd_world *world, uint64_t key);

// Returns `mixed` where neither table applies. A copy of a preset that the game has changed keeps its id, but what was
// measured no longer holds for it.
CRM_INTERNAL crm_pairing crmd_look_up_pairing(const crmd_world *world, const crm_material *a, const crm_material *b,
                                              crm_pairing mixed);

// The geometric mean, which is exact for equal values.
CRM_INLINE float crmd_mix_friction(float a, float b) { return a == b ? a : crm_sqrt(a * b); }

// The mixing rule is the geometric mean of the frictions, and the larger restitution.
CRM_INLINE crm_pairing crmd_pairing_of(const crmd_world *world, const crm_material *a, const crm_material *b) {
    const crm_pairing mixed = {crmd_mix_friction(a->friction, b->friction),
                               crmd_mix_friction(a->static_friction, b->static_friction),
                               crm_max(a->restitution, b->restitution)};
    return a->id && b->id ? crmd_look_up_pairing(world, a, b, mixed) : mixed;
}
