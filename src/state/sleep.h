// Wakes bodies and puts them to sleep. A sleeping island is not stored: it is whatever contacts and joints lead to.
#pragma once

#include "state/world.h"

CRM_INLINE void crmd_wake_pair(crmd_world *world, int pair) {
    if (crm_bits_has(&world->pairs.awake, pair)) return;
    crm_bits_add(&world->pairs.awake, pair);
    crm_bits_add(&world->pairs.waiting, pair);
}

// Whether an edge ties two dynamic bodies into one island.
CRM_INLINE bool crmd_edge_binds(const crmd_world *world, int edge) {
    return (world->pairs.flags[edge / 2] & (CRMD_COUNTED | CRMD_ANCHORED)) == CRMD_COUNTED;
}

// Whether the body at the far end of a joint's edge is moved by it.
CRM_INLINE bool crmd_edge_moves_other(const crmd_world *world, int edge) {
    const crmd_duty duty = crmd_edge_duty(world, edge);
    return duty == CRMD_JOINS || duty == (edge % 2 ? CRMD_HOLDS_A : CRMD_HOLDS_B);
}

CRM_INLINE void crmd_mark_awake(crmd_world *world, int body) {
    world->bodies.stride[body].flags |= CRMD_IS_AWAKE | CRMD_JUST_WOKE;
    world->bodies.stride[body].rest_time = 0;
    crm_bits_add(&world->bodies.awake, body);
}

// Wakes a body and its island. Does nothing to one that is static or disabled.
static void crmd_wake(crmd_world *world, int body) {
    if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC) ||
        crmd_body_is(world, body, CRMD_IS_AWAKE | CRMD_IS_DISABLED))
        return;
    int *queue = world->bodies.queue, count = 1;
    queue[0] = body;
    crmd_mark_awake(world, body);
    world->islands_changed = true;
    for (int i = 0; i < count; i++) {
        for (int edge = world->bodies.rigid[queue[i]].first_edge; edge; edge = crmd_next_edge(world, edge)) {
            crmd_wake_pair(world, edge / 2);
            const int other = crmd_edge_other(world, edge);
            if (!crmd_edge_binds(world, edge) || crmd_body_is(world, other, CRMD_IS_AWAKE)) continue;
            crmd_mark_awake(world, other);
            queue[count++] = other;
        }
        for (int edge = world->bodies.rigid[queue[i]].first_joint; edge; edge = crmd_next_joint(world, edge)) {
            const int other = crmd_joint_other(world, edge);
            if (!crmd_edge_moves_other(world, edge) || crmd_body_is(world, other, CRMD_IS_AWAKE)) continue;
            crmd_mark_awake(world, other);
            queue[count++] = other;
        }
    }
}

// Wakes a body and starts its wait for sleep afresh.
static void crmd_rouse(crmd_world *world, int body) {
    crmd_wake(world, body);
    world->bodies.stride[body].rest_time = 0;
}

// Has the next step look afresh at each pair of a body that has changed behind the solver's back.
static void crmd_spoil_pairs(crmd_world *world, int body) {
    for (int edge = world->bodies.rigid[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        crmd_pair_set(world, edge / 2, CRMD_STALE);
        crmd_wake_pair(world, edge / 2);
    }
}

static void crmd_disturb(crmd_world *world, int body) {
    crmd_rouse(world, body);
    crmd_spoil_pairs(world, body);
}

static void crmd_rouse_joined(crmd_world *world, int body) {
    for (int edge = world->bodies.rigid[body].first_joint; edge; edge = crmd_next_joint(world, edge))
        if (crmd_edge_moves_other(world, edge)) crmd_rouse(world, crmd_joint_other(world, edge));
}

// Wakes a body and all that it has a contact or a joint with, even if it is not dynamic and so in no island.
static void crmd_rouse_around(crmd_world *world, int body) {
    crmd_rouse(world, body);
    crmd_rouse_joined(world, body);
    for (int edge = world->bodies.rigid[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        if ((world->pairs.flags[edge / 2] & CRMD_COUNTED) && edge % 2 == 0)
            crmd_rouse(world, crmd_edge_other(world, edge));
}

static void crmd_disturb_around(crmd_world *world, int body) {
    crmd_rouse_around(world, body);
    crmd_spoil_pairs(world, body);
}

// Takes one body out of the step, with its velocity kept. The caller does the same to the rest of its island.
static void crmd_retire_body(crmd_world *world, int body) {
    crmd_body_table *bodies = &world->bodies;
    crmd_stride *stride = &bodies->stride[body];
    stride->flags &= ~(uint32_t)(CRMD_IS_AWAKE | CRMD_BOX_CHANGED);
    stride->last = stride->next = crmd_zero();
    stride->last_turn = stride->next_turn = stride->slack = stride->bulge = 0;
    crm_bits_remove(&bodies->awake, body);
    bodies->start[body] = bodies->place[body];
    CRM_CLEAR(bodies->start_velocity[body]);
    CRM_CLEAR(bodies->shift[body]);
    world->islands_changed = true;
    for (int edge = bodies->rigid[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        // A stale pair stays for one more look, since its boxes may have parted.
        if (!crmd_body_is(world, crmd_edge_other(world, edge), CRMD_IS_AWAKE) &&
            !(world->pairs.flags[edge / 2] & CRMD_STALE))
            crm_bits_remove(&world->pairs.awake, edge / 2);
    }
}

static void crmd_lull(crmd_world *world, int body) {
    CRM_CLEAR(world->bodies.velocity[body]);
    world->bodies.rigid[body].arrival = 0;
    crmd_retire_body(world, body);
}

// Puts an awake body and its island to sleep.
static void crmd_lull_island(crmd_world *world, int body) {
    int *queue = world->bodies.queue, count = 1;
    queue[0] = body;
    crmd_lull(world, body);
    for (int i = 0; i < count; i++) {
        for (int edge = world->bodies.rigid[queue[i]].first_edge; edge; edge = crmd_next_edge(world, edge)) {
            const int other = crmd_edge_other(world, edge);
            if (!crmd_edge_binds(world, edge) || !crmd_body_is(world, other, CRMD_IS_AWAKE)) continue;
            crmd_lull(world, other);
            queue[count++] = other;
        }
        for (int edge = world->bodies.rigid[queue[i]].first_joint; edge; edge = crmd_next_joint(world, edge)) {
            const int other = crmd_joint_other(world, edge);
            if (crmd_edge_duty(world, edge) != CRMD_JOINS || !crmd_body_is(world, other, CRMD_IS_AWAKE)) continue;
            crmd_lull(world, other);
            queue[count++] = other;
        }
    }
}
