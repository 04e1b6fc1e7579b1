// Each stage walks a list that is empty in a world without contact rules.
#include "dynamics/rule_stages.h"

#include "base/assert.h"
#include "base/bits.h"
#include "base/memory.h"
#include "base/slots.h"
#include "base/sort.h"
#include "collision/contact_rules.h"
#include "collision/pairs.h"
#include "collision/proxies.h"
#include "collision/world_manifold.h"
#include "dynamics/joints/joint_graph.h"
#include "world/events.h"
#include "world/rules.h"
#include "world/sleep.h"
#include "world/world.h"

// The narrow phase has not looked at a pair of which neither body is awake.
static bool crmd_passage_lasts(const crmd_world *world, const crmd_passage *passage) {
    const int body = crm_slots_find(&world->bodies.slots, world->tag, passage->body.id);
    const int shape = crm_slots_find(&world->shapes.slots, world->tag, passage->shape.id);
    return passage->touches || (!crmd_body_is(world, body, CRMD_IS_AWAKE) &&
                                !crmd_body_is(world, world->shapes.record[shape].body, CRMD_IS_AWAKE));
}

static bool crmd_passage_is_old(const crmd_world *world, const crmd_passage *passage) {
    (void)world;
    return !passage->is_new;
}

CRM_INLINE int crmd_weak_shape(const crmd_world *world, const crmd_ruled_pair *ruled) {
    return world->pairs.pair[ruled->pair].shape[ruled->weak_side];
}

CRM_INLINE int crmd_loading_body(const crmd_world *world, const crmd_ruled_pair *ruled) {
    return world->pairs.bodies[ruled->pair].body[1 - ruled->weak_side];
}

CRM_INLINE bool crmd_is_limited_contact(const crmd_world *world, const crmd_ruled_pair *ruled) {
    return ruled->max_impulse > 0 && world->pairs.point_count[ruled->pair] &&
           crm_bits_has(&world->pairs.awake, ruled->pair);
}

// Gives the contacts of one weak shape with one other body the same leader. `items` lists the `count` that may have to
// share, keyed by that body, and has room for as many more.
static void crmd_share_loads(crmd_world *world, crm_sort_item *items, int count) {
    crmd_ruled_pair *all = world->ruled_pairs.at;
    crm_sort(items, items + count, count);
    for (int i = 0; i < count; i++) items[i].key = (uint32_t)crmd_weak_shape(world, &all[items[i].index]);
    crm_sort(items, items + count, count);
    for (int i = 1; i < count; i++) {
        crmd_ruled_pair *ruled = &all[items[i].index], *leader = &all[all[items[i - 1].index].leader];
        if (items[i].key != items[i - 1].key || crmd_loading_body(world, ruled) != crmd_loading_body(world, leader))
            continue;
        ruled->leader = leader->leader;
        leader->shared_load += ruled->load;
    }
}

bool crmd_prepare_rules(crmd_world *world) {
    world->any_impulse_limit = false;
    if (world->passages.count) crmd_filter_passages(world, crmd_passage_lasts);
    if (!CRM_RESERVE(&world->memory, world->sort_buffer, 2 * world->ruled_pairs.count)) return false;
    int sharing = 0;
    for (int i = 0; i < world->ruled_pairs.count; i++) {
        crmd_ruled_pair *ruled = &world->ruled_pairs.at[i];
        if (!crmd_is_limited_contact(world, ruled)) continue;
        world->any_impulse_limit = true;
        ruled->leader = i;
        ruled->shared_load = ruled->load;
        ruled->overloaded = false;
        ruled->time = world->seconds;
        const int body = crmd_loading_body(world, ruled);
        const crm_sort_item item = {(uint32_t)body, i};
        if (world->bodies.record[body].shape_count > 1 || world->pairs.role[ruled->pair] == CRMD_SUB_PAIR)
            world->sort_buffer.at[sharing++] = item;
    }
    if (sharing) crmd_share_loads(world, world->sort_buffer.at, sharing);
    // An overload that a shape holds is reported once, however long it lasts.
    for (int i = 0; world->any_impulse_limit && i < world->ruled_pairs.count; i++) {
        crmd_ruled_pair *ruled = &world->ruled_pairs.at[i];
        ruled->shared_overload = ruled->holds && ruled->shared_load > ruled->max_impulse;
    }
    return true;
}

bool crmd_report_overloads(crmd_world *world) {
    for (int i = 0; world->any_impulse_limit && i < world->ruled_pairs.count; i++) {
        crmd_ruled_pair *ruled = &world->ruled_pairs.at[i];
        if (!ruled->overloaded) continue;
        const int index = ruled->pair, *body = world->pairs.bodies[index].body;
        const crmd_pair *pair = &world->pairs.pair[index];
        // It cannot come before the begin event, whose time is an estimate too.
        const float time = pair->event_step == world->steps ? crm_max(ruled->time, pair->event_time) : ruled->time;
        ruled->overloaded = false;
        ruled->time = world->seconds;
        crmd_world_manifold manifold;
        crmd_cached_manifold(world, index, world->bodies.start_transform, &manifold);
        const crmd_encounter encounter = {
            &manifold, {world->bodies.start_velocity[body[0]], world->bodies.start_velocity[body[1]]}, time, false};
        crmd_impact_report report = crmd_describe_encounter(world, index, &encounter);
        report.point = crmd_point_at(report.point, crmd_scale(encounter.velocity[1].linear, time));
        report.speed = crm_max(report.speed, 0);
        if (!crmd_give_way(world, index, report)) return false;
    }
    return true;
}

bool crmd_report_stops(crmd_world *world) {
    if (world->rules_lack_memory) return false;
    for (int i = 0; i < world->stops.count; i++) {
        const crmd_stop *stop = &world->stops.at[i];
        for (int edge = world->bodies.record[stop->body].first_edge; edge; edge = crmd_next_edge(world, edge))
            if (!crmd_set_touching(world, edge / 2, false, stop->time)) return false;
    }
    return true;
}

// Its pairs no longer touch, so breaking them needs no memory.
static void crmd_disable_stopped_body(crmd_world *world, const crmd_stop *stop) {
    const int body = stop->body;
    if (crmd_body_is(world, body, CRMD_IS_DISABLED)) return; // it has blown up
    world->bodies.transform[body] = stop->frame;
    crmd_update_inverse_inertia(world, body);
    crmd_break_pairs(world, body, 0);
    crmd_sleep_body(world, body);
    world->bodies.sweep[body].flags |= CRMD_IS_DISABLED;
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next)
        crmd_destroy_proxy(world, shape);
    crmd_update_joints_of(world, body);
}

void crmd_finish_rules(crmd_world *world, bool step_succeeded) {
    for (int i = 0; i < world->stops.count; i++) {
        world->bodies.record[world->stops.at[i].body].rules &= ~(uint32_t)CRMD_HAS_STOPPED;
        if (step_succeeded) crmd_disable_stopped_body(world, &world->stops.at[i]);
    }
    world->stops.count = 0;
    world->rules_lack_memory = false;
    if (!step_succeeded) crmd_filter_passages(world, crmd_passage_is_old);
    for (int i = 0; i < world->passages.count; i++)
        world->passages.at[i].touches = world->passages.at[i].is_new = false;
    for (int i = 0; i < world->ruled_pairs.count; i++) {
        crmd_ruled_pair *ruled = &world->ruled_pairs.at[i];
        // A contact that sleeps still has its load.
        if (!world->pairs.point_count[ruled->pair]) crmd_fade_load(ruled, world->seconds);
        if (!step_succeeded) ruled->load = 0;
        ruled->time = 0;
        ruled->overloaded = false;
    }
}

#ifdef CAROM_ASSERTIONS
void crmd_validate_rules(const crmd_world *world) {
    CRM_ASSERT(!world->stops.count && !world->hooks.running && !world->rules_lack_memory);
    for (int i = 0; i < world->ruled_pairs.count; i++) {
        const crmd_ruled_pair *ruled = &world->ruled_pairs.at[i];
        CRM_ASSERT(world->pairs.ruled[ruled->pair] == i + 1);
        CRM_ASSERT((world->pairs.flags[ruled->pair] & CRMD_PAIR_RULED) && ruled->time == 0 && !ruled->overloaded);
        CRM_ASSERT(world->loaded || crm_is_finite(ruled->load));
    }
    for (int i = 0; i < world->ignored_pairs.count; i++) {
        const uint64_t key = world->ignored_pairs.at[i].key;
        const int a = (int)(key >> 32), b = (int)(uint32_t)key;
        CRM_ASSERT(a < b && crm_slots_in_use(&world->bodies.slots, a) && crm_slots_in_use(&world->bodies.slots, b));
        CRM_ASSERT(crmd_is_ignored_pair(world, a, b) && (!i || world->ignored_pairs.at[i - 1].key < key));
    }
    for (int i = 0; i < world->passages.count; i++) {
        const int body = crm_slots_find(&world->bodies.slots, world->tag, world->passages.at[i].body.id);
        CRM_ASSERT(!body || world->loaded || crmd_body_has_rule(world, body, CRMD_IS_PASSING));
    }
}
#endif
