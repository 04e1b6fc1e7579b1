// Wakes bodies and puts them to sleep. A sleeping island is not stored: it is whatever contacts and joints lead to.
#pragma once

#include "base/bits.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/records.h"
#include "world/tuning.h"
#include "world/world.h"

// Has the narrow phase visit a pair, in this step too if it is running.
CRM_INLINE void crmd_wake_pair(crmd_world *world, int pair) {
    if (crm_bits_has(&world->pairs.awake, pair)) return;
    crm_bits_add(&world->pairs.awake, pair);
    crm_bits_add(&world->pairs.pending, pair);
}

// Whether a pair's edge is a contact between two dynamic bodies, which puts them in one island.
CRM_INLINE bool crmd_edge_joins_island(const crmd_world *world, int edge) {
    return (world->pairs.flags[edge / 2] & (CRMD_PAIR_LINKED | CRMD_PAIR_FIXED)) == CRMD_PAIR_LINKED;
}

// The speed under which a body counts as at rest. The flag spares a step from reading the column for most bodies.
CRM_INLINE float crmd_sleep_speed_of(const crmd_world *world, int body) {
    return crmd_body_is(world, body, CRMD_HAS_SLEEP_SPEED) ? world->bodies.sleep_speed[body]
                                                           : CRMD_SLEEP_SPEED * world->unit;
}

// Wakes a body and its island. Does nothing to one that is static or disabled.
CRM_INTERNAL void crmd_wake_island(crmd_world *world, int body);

// The same, and restarts the body's sleep timer even if it was awake.
CRM_INTERNAL void crmd_wake_body(crmd_world *world, int body);

// Discards the cached separations and manifolds of a body's pairs, after a change that the solver did not make.
CRM_INTERNAL void crmd_invalidate_pairs(crmd_world *world, int body);

CRM_INTERNAL void crmd_wake_and_invalidate(crmd_world *world, int body);

// Wakes the dynamic bodies that a body has joints with.
CRM_INTERNAL void crmd_wake_jointed_bodies(crmd_world *world, int body);

// Wakes a body and all that it has a contact or a joint with, even if it is not dynamic and so in no island.
CRM_INTERNAL void crmd_wake_with_neighbors(crmd_world *world, int body);

CRM_INTERNAL void crmd_wake_and_invalidate_neighbors(crmd_world *world, int body);

// Takes one body out of the step, with its velocity kept. The caller does the same to the rest of its island.
CRM_INTERNAL void crmd_deactivate_body(crmd_world *world, int body);

// Deactivates one body, and zeroes its velocity.
CRM_INTERNAL void crmd_sleep_body(crmd_world *world, int body);

// Puts an awake body and its island to sleep.
CRM_INTERNAL void crmd_sleep_island(crmd_world *world, int body);
