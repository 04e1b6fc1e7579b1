// Ignored pairs are a sorted array. Passages are few and brief, and are searched only for a body that has one.
#include "world/rules.h"

#include "base/assert.h"
#include "base/copier.h"
#include "base/memory.h"
#include "base/slots.h"

#include <string.h>

// A conveyor's velocity that is this near to the normal, as a sine, has nothing left in the surface but rounding.
#define CRMD_MIN_CONVEYOR_SINE 1e-4f

// A load under this fraction of its limit counts as none, so that what follows it is a new one.
#define CRMD_NEGLIGIBLE_LOAD 0.01f

void crmd_update_shape_rules(crmd_world *world, int shape) {
    const crmd_shape_setting *setting = &world->shapes.setting[shape];
    unsigned rules = world->shapes.record[shape].rules & (unsigned)CRMD_ALL_HOOKS;
    if (setting->max_impulse > 0) rules |= CRMD_GIVES_WAY;
    if (crmd_length_squared(setting->surface_velocity) > 0) rules |= CRMD_IS_CONVEYOR;
    world->shapes.record[shape].rules = (uint8_t)rules;
}

crmd_vec crmd_conveyor_velocity(const crmd_world *world, int shape, crmd_rot body_rot, crmd_vec normal) {
    const crmd_shape_record *record = &world->shapes.record[shape];
    if (!(record->rules & CRMD_IS_CONVEYOR)) return crmd_zero();
    const crmd_vec velocity =
        crmd_rotate(crmd_rot_mul(body_rot, record->local.rot), world->shapes.setting[shape].surface_velocity);
    const crmd_vec tangential = crmd_add_scaled(velocity, normal, -crmd_dot(velocity, normal));
    return crmd_length(tangential) > CRMD_MIN_CONVEYOR_SINE * crmd_length(velocity) ? tangential : crmd_zero();
}

// Where a key is in the table, or would go.
static int crmd_ignored_lower_bound(const crmd_world *world, uint64_t key) {
    int low = 0, high = world->ignored_pairs.count;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (world->ignored_pairs.at[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool crmd_find_ignored_pair(const crmd_world *world, int a, int b) {
    if (!crmd_body_has_rule(world, a, CRMD_MAY_IGNORE) || !crmd_body_has_rule(world, b, CRMD_MAY_IGNORE)) return false;
    const uint64_t key = crmd_ignored_pair_key(a, b);
    const int index = crmd_ignored_lower_bound(world, key);
    return index < world->ignored_pairs.count && world->ignored_pairs.at[index].key == key;
}

void crmd_store_ignored_pair(crmd_world *world, int a, int b, bool ignored) {
    CRM_ASSERT(crmd_is_ignored_pair(world, a, b) != ignored);
    const uint64_t key = crmd_ignored_pair_key(a, b);
    const int index = crmd_ignored_lower_bound(world, key), later = world->ignored_pairs.count - index - !ignored;
    crmd_ignored_pair *entry = &world->ignored_pairs.at[index];
    memmove(entry + ignored, entry + !ignored, (size_t)later * sizeof *entry);
    world->ignored_pairs.count += ignored ? 1 : -1;
    if (!ignored) return;
    entry->key = key;
    world->bodies.record[a].rules |= CRMD_MAY_IGNORE;
    world->bodies.record[b].rules |= CRMD_MAY_IGNORE;
}

void crmd_forget_ignored_pairs(crmd_world *world, int body) {
    if (!crmd_body_has_rule(world, body, CRMD_MAY_IGNORE)) return;
    int kept = 0;
    for (int i = 0; i < world->ignored_pairs.count; i++) {
        const crmd_ignored_pair entry = world->ignored_pairs.at[i];
        if ((int)(entry.key >> 32) != body && (int)(uint32_t)entry.key != body) world->ignored_pairs.at[kept++] = entry;
    }
    world->ignored_pairs.count = kept;
}

crmd_passage *crmd_find_passage(const crmd_world *world, int pair) {
    for (int side = 0; side < 2; side++) {
        const int body = world->pairs.bodies[pair].body[side];
        if (!crmd_body_has_rule(world, body, CRMD_IS_PASSING)) continue;
        const uint64_t body_id = crmd_body_handle(world, body).id,
                       shape_id = crmd_shape_handle(world, world->pairs.pair[pair].shape[1 - side]).id;
        for (int i = 0; i < world->passages.count; i++)
            if (world->passages.at[i].body.id == body_id && world->passages.at[i].shape.id == shape_id)
                return &world->passages.at[i];
    }
    return NULL;
}

void crmd_filter_passages(crmd_world *world, bool (*keep)(const crmd_world *world, const crmd_passage *passage)) {
    int kept = 0;
    for (int i = 0; i < world->passages.count; i++) {
        const crmd_passage passage = world->passages.at[i];
        const int body = crm_slots_find(&world->bodies.slots, world->tag, passage.body.id);
        if (!body) continue;
        world->bodies.record[body].rules &= ~(uint32_t)CRMD_IS_PASSING;
        if (crm_slots_find(&world->shapes.slots, world->tag, passage.shape.id) && keep(world, &passage))
            world->passages.at[kept++] = passage;
    }
    world->passages.count = kept;
    for (int i = 0; i < kept; i++)
        world->bodies.record[crm_slots_find(&world->bodies.slots, world->tag, world->passages.at[i].body.id)].rules |=
            CRMD_IS_PASSING;
}

crmd_ruled_pair *crmd_acquire_ruled_pair(crmd_world *world, int pair) {
    if (!world->pairs.ruled[pair]) {
        crmd_ruled_pair blank;
        CRM_CLEAR(blank);
        blank.pair = pair;
        if (!CRM_PUSH(&world->memory, world->ruled_pairs, blank)) return NULL;
        world->pairs.ruled[pair] = world->ruled_pairs.count;
    }
    return crmd_ruled_pair_of(world, pair);
}

void crmd_release_ruled_pair(crmd_world *world, int pair) {
    const int ruled = world->pairs.ruled[pair];
    CRM_ASSERT(ruled && world->ruled_pairs.at[ruled - 1].pair == pair);
    const crmd_ruled_pair last = world->ruled_pairs.at[--world->ruled_pairs.count];
    world->ruled_pairs.at[ruled - 1] = last;
    world->pairs.ruled[last.pair] = ruled;
    world->pairs.ruled[pair] = 0;
}

float crmd_fading_time(crmd_ruled_pair *ruled, float elapsed, float ahead) {
    if (ruled->load <= CRMD_NEGLIGIBLE_LOAD * ruled->max_impulse) {
        ruled->age = 0;
        return elapsed;
    }
    const float fading = crm_clamp(ruled->age + elapsed + ahead - CRMD_IMPACT_DURATION, 0, elapsed);
    ruled->age = crm_min(ruled->age + elapsed, CRMD_IMPACT_DURATION);
    return fading;
}

// load = load exp(-x) for x = fading time / CRMD_IMPACT_DURATION, with the first terms of the series of exp(x).
void crmd_fade_load(crmd_ruled_pair *ruled, float time) {
    if (time <= ruled->time) return;
    const float x = crmd_fading_time(ruled, time - ruled->time, 0) / CRMD_IMPACT_DURATION;
    ruled->load /= 1 + x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4)));
    if (ruled->load < CRM_TINY) ruled->load = 0;
    ruled->time = time;
}

uint64_t crmd_hash_rules(const crmd_world *world, uint64_t hash) {
    for (int i = 0; i < world->ignored_pairs.count; i++)
        hash = crm_fingerprint(hash, &world->ignored_pairs.at[i].key, sizeof(uint64_t));
    for (int i = 0; i < world->passages.count; i++) {
        const int slots[2] = {crm_slots_find(&world->shapes.slots, world->tag, world->passages.at[i].shape.id),
                              crm_slots_find(&world->bodies.slots, world->tag, world->passages.at[i].body.id)};
        hash = crm_fingerprint(hash, slots, sizeof slots);
    }
    return hash;
}
