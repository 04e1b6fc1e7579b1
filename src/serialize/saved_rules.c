// A file lists only the shapes and bodies that have a rule. What is loaded must pass the checks of the public
// functions.
#include "serialize/saved_rules.h"

#include "base/slots.h"
#include "geometry/scale.h"
#include "serialize/layouts.h"
#include "world/checks.h"
#include "world/rules.h"
#include "world/world.h"

enum { CRMD_RULES_VERSION = 4 }; // the first that has these sections

typedef struct crmd_saved_setting {
    int shape;
    uint32_t hooks;
} crmd_saved_setting;

static const crm_field crmd_saved_setting_layout[] = {CRM_KEPT(crmd_saved_setting, shape, CRM_AS_INDEX),
                                                      CRM_KEPT(crmd_saved_setting, hooks, CRM_AS_WORD),
                                                      CRM_END(crmd_saved_setting, "")};

static const crm_field crmd_shape_setting_layout[] = {
    CRM_KEPT(crmd_shape_setting, center, CRM_AS_NUMBER), CRM_KEPT(crmd_shape_setting, scale, CRM_AS_NUMBER),
    CRM_KEPT(crmd_shape_setting, surface_velocity, CRM_AS_NUMBER),
    CRM_KEPT(crmd_shape_setting, max_impulse, CRM_AS_AMOUNT), CRM_END(crmd_shape_setting, "")};

static const crm_field crmd_ignored_pair_layout[] = {CRM_KEPT(crmd_ignored_pair, key, CRM_AS_LONG),
                                                     CRM_END(crmd_ignored_pair, "")};

static const crm_field crmd_passage_layout[] = {CRM_KEPT(crmd_passage, shape, CRM_AS_LONG),
                                                CRM_KEPT(crmd_passage, body, CRM_AS_LONG),
                                                CRM_END(crmd_passage, "touches is_new")};

static const crm_field crmd_ruled_pair_layout[] = {
    CRM_CACHED(crmd_ruled_pair, pair, CRM_AS_INDEX),
    CRM_CACHED(crmd_ruled_pair, max_impulse, CRM_AS_AMOUNT),
    CRM_CACHED(crmd_ruled_pair, load, CRM_AS_FLOAT),
    CRM_CACHED(crmd_ruled_pair, age, CRM_AS_AMOUNT),
    CRM_FLAG(crmd_ruled_pair, weak_side, CRM_CACHE),
    CRM_FLAG(crmd_ruled_pair, holds, CRM_CACHE),
    CRM_FLAG(crmd_ruled_pair, cancelled, CRM_CACHE),
    CRM_END(crmd_ruled_pair,
            "pairing surface_velocity leader shared_load shared_overload overloaded substep_impulse time")};

static bool crmd_has_setting(const crmd_world *world, int shape) {
    const crmd_shape_setting plain = crmd_plain_setting();
    return world->shapes.record[shape].rules || !crm_same_bytes(&world->shapes.setting[shape], &plain, sizeof plain);
}

// The next shape after this one that has a record in the file, or zero.
static int crmd_next_with_setting(const crmd_world *world, int shape) {
    do shape = crm_slots_next(&world->shapes.slots, shape);
    while (shape && !crmd_has_setting(world, shape));
    return shape;
}

static bool crmd_load_setting(crm_archive *archive, crmd_world *world, int previous, const crmd_saved_setting *saved,
                              const crmd_shape_setting *setting) {
    if (!crm_expect(archive, saved->shape > previous && crm_slots_contain(&world->shapes.slots, saved->shape),
                    "it names no shape, or is out of order"))
        return false;
    crmd_shape_record *record = &world->shapes.record[saved->shape];
    if (!crmd_check_hooks(archive->call, saved->hooks) || !crmd_check_scale(archive->call, setting->scale) ||
        !crmd_check_point(world, archive->call, "center", setting->center) ||
        !crmd_check_velocity(world, archive->call, "surface_velocity", setting->surface_velocity) ||
        !crmd_check_max_impulse(archive->call, setting->max_impulse, record->terrain != 0))
        return false;
    record->rules = (uint8_t)saved->hooks;
    world->shapes.setting[saved->shape] = *setting;
    crmd_update_shape_rules(world, saved->shape);
    return true;
}

static bool crmd_serialize_settings(crm_archive *archive, crmd_world *world) {
    const crm_slots *slots = &world->shapes.slots;
    int count = 0;
    for (int shape = crm_slots_next(slots, 0); shape; shape = crm_slots_next(slots, shape)) {
        if (archive->in) world->shapes.setting[shape] = crmd_plain_setting();
        count += crmd_has_setting(world, shape);
    }
    if (!crm_has_optional_section(archive, "SSET", CRMD_RULES_VERSION, count > 0)) return true;
    crmd_saved_setting saved = {0, 0};
    crmd_shape_setting setting = crmd_plain_setting();
    const crm_record_part parts[] = {CRM_ONE(crmd_saved_setting_layout, saved),
                                     CRM_ONE(crmd_shape_setting_layout, setting)};
    for (count = CRM_SECTION(archive, "SSET", count, parts); count > 0; count--) {
        const int previous = saved.shape;
        if (!archive->in) {
            saved.shape = crmd_next_with_setting(world, previous);
            saved.hooks = world->shapes.record[saved.shape].rules & (uint32_t)CRMD_ALL_HOOKS;
            setting = world->shapes.setting[saved.shape];
        }
        if (!crm_serialize_record(archive, 0) ||
            (archive->in && !crmd_load_setting(archive, world, previous, &saved, &setting)))
            return false;
    }
    return crm_archive_ok(archive);
}

// The next body after this one that stops at a hit, or zero.
static int crmd_next_stopping(const crmd_world *world, int body) {
    do body = crm_slots_next(&world->bodies.slots, body);
    while (body && !crmd_body_has_rule(world, body, CRMD_STOPS_AT_HIT));
    return body;
}

static bool crmd_serialize_stopping(crm_archive *archive, crmd_world *world) {
    int count = 0, body = 0;
    while ((body = crmd_next_stopping(world, body)) != 0) count++;
    if (!crm_has_optional_section(archive, "STOP", CRMD_RULES_VERSION, count > 0)) return true;
    const crm_record_part parts[] = {CRM_ONE(crm_index_layout, body)};
    for (count = CRM_SECTION(archive, "STOP", count, parts); count > 0; count--) {
        if (!archive->in) body = crmd_next_stopping(world, body);
        if (!crm_serialize_record(archive, 0) ||
            !crm_expect(archive, crm_slots_contain(&world->bodies.slots, body), "it names no body"))
            return false;
        if (archive->in) world->bodies.record[body].rules |= CRMD_STOPS_AT_HIT;
    }
    return crm_archive_ok(archive);
}

static bool crmd_serialize_ignored(crm_archive *archive, crmd_world *world) {
    if (!crm_has_optional_section(archive, "IGNO", CRMD_RULES_VERSION, world->ignored_pairs.count > 0)) return true;
    if (!CRM_SERIALIZE_ARRAY(archive, "IGNO", crmd_ignored_pair_layout, world->ignored_pairs)) return false;
    for (int i = 0; archive->in && i < world->ignored_pairs.count; i++) {
        const crmd_ignored_pair *entry = &world->ignored_pairs.at[i];
        const uint32_t a = (uint32_t)(entry->key >> 32), b = (uint32_t)entry->key;
        const bool exist = a < b && b < CRM_MAX_SLOTS && crm_slots_contain(&world->bodies.slots, (int)a) &&
                           crm_slots_contain(&world->bodies.slots, (int)b);
        if (!crm_expect(archive, exist && (!i || entry[-1].key < entry->key), "it names no bodies, or is out of order"))
            return false;
        world->bodies.record[a].rules |= CRMD_MAY_IGNORE;
        world->bodies.record[b].rules |= CRMD_MAY_IGNORE;
    }
    return true;
}

// A handle in a passage may name nothing, as after its shape or body has been destroyed.
static bool crmd_serialize_passages(crm_archive *archive, crmd_world *world) {
    if (!crm_has_optional_section(archive, "PASS", CRMD_RULES_VERSION, world->passages.count > 0)) return true;
    if (!CRM_SERIALIZE_ARRAY(archive, "PASS", crmd_passage_layout, world->passages)) return false;
    for (int i = 0; archive->in && i < world->passages.count; i++) {
        const int body = crm_slots_find(&world->bodies.slots, world->tag, world->passages.at[i].body.id);
        if (body) world->bodies.record[body].rules |= CRMD_IS_PASSING;
    }
    return true;
}

bool crmd_serialize_rules(crm_archive *archive, crmd_world *world) {
    return crmd_serialize_settings(archive, world) && crmd_serialize_stopping(archive, world) &&
           crmd_serialize_ignored(archive, world) && crmd_serialize_passages(archive, world);
}

bool crmd_serialize_ruled_pairs(crm_archive *archive, crmd_world *world) {
    if (!crm_has_optional_section(archive, "rule", CRMD_RULES_VERSION, world->ruled_pairs.count > 0)) return true;
    if (!CRM_SERIALIZE_ARRAY(archive, "rule", crmd_ruled_pair_layout, world->ruled_pairs)) return false;
    for (int i = 0; archive->in && i < world->ruled_pairs.count; i++) {
        const int pair = world->ruled_pairs.at[i].pair;
        const bool fits = pair && pair <= world->pairs.count && (world->pairs.flags[pair] & CRMD_PAIR_RULED) &&
                          !world->pairs.ruled[pair];
        if (!crm_expect(archive, fits, "it names no pair that has rules, or one twice")) return false;
        world->pairs.ruled[pair] = i + 1;
    }
    return true;
}
