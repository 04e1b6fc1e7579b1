// Events wait in pending_events in the order that they were found, and a stable sort by time publishes them.
#include "world/events.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/sort.h"
#include "world/contact_hooks.h"
#include "world/records.h"
#include "world/terrain.h"

crmd_event *crmd_append_event(crmd_world *world, crm_event_type type, crmd_dvec point) {
    CRM_ASSERT(world->pending_events.count < world->pending_events.capacity);
    crmd_pending_event *pending = &world->pending_events.at[world->pending_events.count++];
    CRM_CLEAR(*pending);
    pending->event.type = type;
    pending->point = point;
    return &pending->event;
}

crmd_event *crmd_add_event(crmd_world *world, crm_event_type type, int pair, float time, crmd_dvec point) {
    if (!CRM_RESERVE(&world->memory, world->pending_events, world->pending_events.count + 1)) return NULL;
    crmd_event *event = crmd_append_event(world, type, point);
    const crmd_pair *record = &world->pairs.pair[pair];
    event->part = world->pairs.role[pair] == CRMD_TERRAIN_PAIR ? record->event_part : record->part;
    event->time = time > 0 ? time : 0;
    event->shape_a = crmd_shape_handle(world, world->pairs.pair[pair].shape[0]);
    event->shape_b = crmd_shape_handle(world, world->pairs.pair[pair].shape[1]);
    event->body_a = crmd_body_handle(world, world->pairs.bodies[pair].body[0]);
    event->body_b = crmd_body_handle(world, world->pairs.bodies[pair].body[1]);
    return event;
}

// A terrain pair touches while any of its sub-pairs does, or is about to be reported as doing so.
static bool crmd_set_sub_pair_touching(crmd_world *world, int sub, bool touching, float time) {
    const int parent = crmd_parent_pair(world, sub);
    bool any = touching;
    for (int other = crmd_next_sub_pair(world, parent); other; other = crmd_next_sub_pair(world, other))
        any |= other != sub && (world->pairs.flags[other] & (CRMD_PAIR_TOUCHING | CRMD_PAIR_NEEDS_EVENTS));
    if (!(world->pairs.flags[parent] & CRMD_PAIR_TOUCHING))
        world->pairs.pair[parent].event_part = world->pairs.pair[sub].part;
    if (any == touching && !crmd_set_touching(world, parent, touching, time)) return false;
    world->pairs.flags[sub] ^= CRMD_PAIR_TOUCHING;
    return true;
}

bool crmd_set_touching(crmd_world *world, int pair, bool touching, float time) {
    const unsigned flags = world->pairs.flags[pair], ruled_sensor = CRMD_PAIR_RULED | CRMD_PAIR_SENSOR;
    if (touching && (flags & ruled_sensor) == ruled_sensor) touching = crmd_filter_admits(world, pair);
    if (((flags & CRMD_PAIR_TOUCHING) != 0) == touching) return true;
    if (world->pairs.role[pair] == CRMD_SUB_PAIR) return crmd_set_sub_pair_touching(world, pair, touching, time);
    const crm_event_type start = (flags & CRMD_PAIR_SENSOR) ? CRM_SENSOR_ENTER : CRM_CONTACT_BEGIN;
    const crm_event_type stop = (flags & CRMD_PAIR_SENSOR) ? CRM_SENSOR_EXIT : CRM_CONTACT_END;
    const crm_event_type type = touching ? start : stop;
    // Two stages may each send an event about one pair, and sorting must not swap them.
    crmd_pair *record = &world->pairs.pair[pair];
    if (record->event_step == world->steps) time = crm_max(time, record->event_time);
    record->event_step = world->steps;
    record->event_time = time;
    if (crmd_wants_event(world, type) && !crmd_add_event(world, type, pair, time, crmd_dvec_zero())) return false;
    world->pairs.flags[pair] ^= CRMD_PAIR_TOUCHING;
    return true;
}

bool crmd_report_impact(crmd_world *world, int pair, const crmd_impact_report *report) {
    if (report->speed < world->impact_threshold || !crmd_wants_event(world, CRM_IMPACT)) return true;
    crmd_event *event = crmd_add_event(world, CRM_IMPACT, pair, report->time, report->point);
    if (!event) return false;
    const float softness = crmd_pair_shape(world, &world->pairs.pair[pair], 0)->material.softness +
                           crmd_pair_shape(world, &world->pairs.pair[pair], 1)->material.softness;
    event->normal = report->normal;
    event->speed = report->speed;
    event->impulse = report->impulse;
    event->energy = report->energy;
    // The mean force is the energy of the approach, v J / (2 (1 + e)), over the distance that the materials yield.
    event->force = crm_force_over_distance(0.5f * report->speed * report->impulse / (1 + report->restitution),
                                           softness * world->unit);
    return true;
}

bool crmd_report_for_side(crmd_world *world, crm_event_type type, int pair, int side,
                          const crmd_impact_report *report) {
    if (!crmd_wants_event(world, type)) return true;
    crmd_event *event = crmd_add_event(world, type, pair, report->time, report->point);
    if (!event) return false;
    event->shape_a = crmd_shape_handle(world, world->pairs.pair[pair].shape[side]);
    event->shape_b = crmd_shape_handle(world, world->pairs.pair[pair].shape[1 - side]);
    event->body_a = crmd_body_handle(world, world->pairs.bodies[pair].body[side]);
    event->body_b = crmd_body_handle(world, world->pairs.bodies[pair].body[1 - side]);
    event->normal = side ? crmd_neg(report->normal) : report->normal;
    event->speed = report->speed;
    event->impulse = report->impulse;
    return true;
}

bool crmd_reserve_published_events(crmd_world *world) {
    return CRM_RESERVE(&world->memory, world->sort_buffer, 2 * world->pending_events.count) &&
           CRM_RESERVE(&world->memory, world->events, world->pending_events.count) &&
           CRM_RESERVE(&world->memory, world->event_points, world->pending_events.count);
}

static void crmd_export_event_points(crmd_world *world) {
    const uint32_t pointless =
        1u << CRM_CONTACT_BEGIN | 1u << CRM_CONTACT_END | 1u << CRM_SENSOR_ENTER | 1u << CRM_SENSOR_EXIT;
    for (int i = 0; i < world->events.count; i++)
        if (!(pointless >> world->events.at[i].type & 1))
            world->events.at[i].point = crmd_export_point(world, world->event_points.at[i]);
    world->event_points_stale = false;
}

void crmd_refresh_event_points(const crmd_world *world) {
    crmd_world *locked = crmd_lock_world(world);
    if (locked->event_points_stale) crmd_export_event_points(locked);
    crmd_unlock_world(locked);
}

void crmd_publish_events(crmd_world *world) {
    const int count = world->events.count = world->event_points.count = world->pending_events.count;
    if (!count) return;
    CRM_ASSERT(count <= world->events.capacity && 2 * count <= world->sort_buffer.capacity);
    crm_sort_item *order = world->sort_buffer.at;
    for (int i = 0; i < count; i++) {
        order[i].key = crm_float_bits(world->pending_events.at[i].event.time);
        order[i].index = i;
    }
    crm_sort(order, order + count, count);
    for (int i = 0; i < count; i++) {
        world->events.at[i] = world->pending_events.at[order[i].index].event;
        world->event_points.at[i] = world->pending_events.at[order[i].index].point;
    }
    world->event_points_stale = true;
    world->pending_events.count = 0;
}

void crmd_withdraw_events(crmd_world *world, int first) {
    int kept = 0;
    for (int i = 0; i < world->pending_events.count; i++) {
        crmd_pending_event pending = world->pending_events.at[i];
        pending.event.time = 0;
        const crm_event_type type = pending.event.type;
        const bool undone = type == CRM_IMPACT || type == CRM_CRUSH || type == CRM_JOINT_BREAK ||
                            type == CRM_GIVE_WAY || type == CRM_STOP;
        if (!undone || i < first) world->pending_events.at[kept++] = pending;
    }
    world->pending_events.count = kept;
}
