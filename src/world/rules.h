// Keeps the tables of contact rules: ignored pairs of bodies, passages, and the records of ruled pairs.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "world/rule_records.h"
#include "world/tuning.h"
#include "world/world.h"

CRM_INLINE bool crmd_body_has_rule(const crmd_world *world, int body, uint32_t rules) {
    return (world->bodies.record[body].rules & rules) != 0;
}

CRM_INLINE bool crmd_body_will_stop(const crmd_world *world, int body) {
    return crmd_body_has_rule(world, body, CRMD_STOPS_AT_HIT) && crmd_body_is(world, body, CRMD_IS_DYNAMIC);
}

// The setting of a shape that has no rules, scale or offset.
CRM_INLINE crmd_shape_setting crmd_plain_setting(void) {
    const crmd_shape_setting setting = {crmd_zero(), crmd_splat(1), crmd_zero(), 0};
    return setting;
}

// Derives the bits of a shape's `rules` that follow from its setting.
CRM_INTERNAL void crmd_update_shape_rules(crmd_world *world, int shape);

// How fast a shape's surface_velocity moves its surface where that has a normal, given its body's rotation.
CRM_INTERNAL crmd_vec crmd_conveyor_velocity(const crmd_world *world, int shape, crmd_rot body_rot, crmd_vec normal);

// Ignored pairs of bodies.

CRM_INLINE uint64_t crmd_ignored_pair_key(int a, int b) {
    return (uint64_t)crm_min_int(a, b) << 32 | (uint64_t)crm_max_int(a, b);
}

CRM_INTERNAL bool crmd_find_ignored_pair(const crmd_world *world, int a, int b);

// Whether the game has set two bodies to ignore each other.
CRM_INLINE bool crmd_is_ignored_pair(const crmd_world *world, int a, int b) {
    return world->ignored_pairs.count && crmd_find_ignored_pair(world, a, b);
}

// Adds a pair that is not in the table, for which there is room, or removes one that is.
CRM_INTERNAL void crmd_store_ignored_pair(crmd_world *world, int a, int b, bool ignored);

// Removes those of a body that is being destroyed.
CRM_INTERNAL void crmd_forget_ignored_pairs(crmd_world *world, int body);

// Passages.

// That of either of a pair's bodies through the other's shape, or null.
CRM_INTERNAL crmd_passage *crmd_find_passage(const crmd_world *world, int pair);

// Keeps the passages for which `keep` is true and whose shape and body exist, and updates CRMD_IS_PASSING.
CRM_INTERNAL void crmd_filter_passages(crmd_world *world,
                                       bool (*keep)(const crmd_world *world, const crmd_passage *passage));

// Ruled pairs.

// Null if it has no record.
CRM_INLINE crmd_ruled_pair *crmd_ruled_pair_of(const crmd_world *world, int pair) {
    const int ruled = world->pairs.ruled[pair];
    return ruled ? &world->ruled_pairs.at[ruled - 1] : NULL;
}

// A pair's record, made if need be, which invalidates pointers to the others. Null when memory runs out.
CRM_INTERNAL crmd_ruled_pair *crmd_acquire_ruled_pair(crmd_world *world, int pair);

// Frees the record of a pair that has one. The last moves into the gap.
CRM_INTERNAL void crmd_release_ruled_pair(crmd_world *world, int pair);

// Ages a record's load by `elapsed` seconds, and returns for how many of them it fades. A new load does not until it is
// CRMD_IMPACT_DURATION old, so all of a hit counts, and a steady force comes straight to its lasting load. `ahead` is
// the time that the next impulse will stand for.
CRM_INTERNAL float crmd_fading_time(crmd_ruled_pair *ruled, float elapsed, float ahead);

// Brings a record's load forward to a time in the step, if that is later than its own.
CRM_INTERNAL void crmd_fade_load(crmd_ruled_pair *ruled, float time);

// Continues the world's hash with its ignored pairs and passages.
CRM_INTERNAL uint64_t crmd_hash_rules(const crmd_world *world, uint64_t hash);
