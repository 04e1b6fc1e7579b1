// Says how two materials act on each other: by the world's pair table, a measured pair of presets or the mixing rule.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

CRM_INLINE uint64_t crmd_pairing_key(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

// Where a key is in the world's table, or would go.
CRM_INTERNAL int crmd_pairing_rank(const crmd_world *world, uint64_t key);

// A copy of a preset that the game has changed keeps its id, but what was measured no longer holds for it.
CRM_INTERNAL crm_pairing crmd_look_up_pairing(const crmd_world *world, const crm_material *a, const crm_material *b,
                                              crm_pairing mixed);

CRM_INLINE float crmd_mix_friction(float a, float b) { return a == b ? a : crm_sqrt(a * b); }

CRM_INLINE crm_pairing crmd_pairing_of(const crmd_world *world, const crm_material *a, const crm_material *b) {
    const crm_pairing mixed = {crmd_mix_friction(a->friction, b->friction),
                               crmd_mix_friction(a->static_friction, b->static_friction),
                               crm_max(a->restitution, b->restitution)};
    return a->id && b->id ? crmd_look_up_pairing(world, a, b, mixed) : mixed;
}
