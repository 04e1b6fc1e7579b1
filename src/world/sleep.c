// An island is woken or put to sleep by a breadth-first search of the constraint graph, in the body table's `queue`.
#include "world/sleep.h"

#include "base/assert.h"
#include "base/memory.h"
#include "math/frame.h"
#include "world/joint_records.h"

// Whether the body at the far end of a joint's edge is moved by it.
CRM_INLINE bool crmd_edge_moves_other(const crmd_world *world, int edge) {
    const crmd_dynamic_sides dynamic_sides = crmd_edge_dynamic_sides(world, edge);
    return dynamic_sides == CRMD_BOTH_DYNAMIC ||
           dynamic_sides == (edge % 2 ? CRMD_ONLY_A_DYNAMIC : CRMD_ONLY_B_DYNAMIC);
}

CRM_INLINE void crmd_mark_awake(crmd_world *world, int body) {
    CRM_ASSERT(crmd_body_is(world, body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC));
    world->bodies.sweep[body].flags |= CRMD_IS_AWAKE | CRMD_JUST_WOKE;
    world->bodies.sweep[body].sleep_time = 0;
    world->any_in_crowd |= crmd_body_is(world, body, CRMD_IN_CROWD);
    crm_bits_add(&world->bodies.awake, body);
}

void crmd_wake_island(crmd_world *world, int body) {
    if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC) ||
        crmd_body_is(world, body, CRMD_IS_AWAKE | CRMD_IS_DISABLED))
        return;
    int *queue = world->bodies.queue, count = 1;
    queue[0] = body;
    crmd_mark_awake(world, body);
    world->awake_graph_changed = true;
    for (int i = 0; i < count; i++) {
        for (int edge = world->bodies.record[queue[i]].first_edge; edge; edge = crmd_next_edge(world, edge)) {
            crmd_wake_pair(world, edge / 2);
            const int other = crmd_edge_other(world, edge);
            if (!crmd_edge_joins_island(world, edge) || crmd_body_is(world, other, CRMD_IS_AWAKE)) continue;
            crmd_mark_awake(world, other);
            queue[count++] = other;
        }
        for (int edge = world->bodies.record[queue[i]].first_joint; edge; edge = crmd_next_joint(world, edge)) {
            const int other = crmd_joint_other(world, edge);
            // A body that is just being disabled has joints that have yet to hear of it.
            if (!crmd_edge_moves_other(world, edge) || crmd_body_is(world, other, CRMD_IS_AWAKE | CRMD_IS_DISABLED))
                continue;
            crmd_mark_awake(world, other);
            queue[count++] = other;
        }
    }
}

void crmd_wake_body(crmd_world *world, int body) {
    crmd_wake_island(world, body);
    world->bodies.sweep[body].sleep_time = 0;
}

void crmd_invalidate_pairs(crmd_world *world, int body) {
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        crmd_pair_set(world, edge / 2, CRMD_PAIR_STALE);
        crmd_wake_pair(world, edge / 2);
    }
}

void crmd_wake_and_invalidate(crmd_world *world, int body) {
    crmd_wake_body(world, body);
    crmd_invalidate_pairs(world, body);
}

void crmd_wake_jointed_bodies(crmd_world *world, int body) {
    for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge))
        if (crmd_edge_moves_other(world, edge)) crmd_wake_body(world, crmd_joint_other(world, edge));
}

void crmd_wake_with_neighbors(crmd_world *world, int body) {
    crmd_wake_body(world, body);
    crmd_wake_jointed_bodies(world, body);
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        if ((world->pairs.flags[edge / 2] & CRMD_PAIR_LINKED) && edge % 2 == 0)
            crmd_wake_body(world, crmd_edge_other(world, edge));
}

void crmd_wake_and_invalidate_neighbors(crmd_world *world, int body) {
    crmd_wake_with_neighbors(world, body);
    crmd_invalidate_pairs(world, body);
}

void crmd_deactivate_body(crmd_world *world, int body) {
    crmd_body_table *bodies = &world->bodies;
    crmd_body_sweep *sweep = &bodies->sweep[body];
    sweep->flags &= ~(uint32_t)(CRMD_IS_AWAKE | CRMD_AABB_CHANGED | CRMD_IS_FAST);
    sweep->last_delta = sweep->predicted_delta = crmd_zero();
    sweep->last_arc = sweep->predicted_arc = sweep->aabb_slack = sweep->sagitta = 0;
    crm_bits_remove(&bodies->awake, body);
    bodies->start_transform[body] = bodies->transform[body];
    CRM_CLEAR(bodies->start_velocity[body]);
    CRM_CLEAR(bodies->delta[body]);
    world->awake_graph_changed = true;
    for (int edge = bodies->record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        // A stale pair stays for one more look, since its fat AABBs may no longer overlap.
        const bool stays =
            (world->pairs.flags[edge / 2] & CRMD_PAIR_STALE) && world->pairs.role[edge / 2] != CRMD_SUB_PAIR;
        if (!crmd_body_is(world, crmd_edge_other(world, edge), CRMD_IS_AWAKE) && !stays)
            crm_bits_remove(&world->pairs.awake, edge / 2);
    }
}

void crmd_sleep_body(crmd_world *world, int body) {
    CRM_CLEAR(world->bodies.velocity[body]);
    world->bodies.record[body].target_time = 0;
    crmd_deactivate_body(world, body);
}

void crmd_sleep_island(crmd_world *world, int body) {
    int *queue = world->bodies.queue, count = 1;
    queue[0] = body;
    crmd_sleep_body(world, body);
    for (int i = 0; i < count; i++) {
        for (int edge = world->bodies.record[queue[i]].first_edge; edge; edge = crmd_next_edge(world, edge)) {
            const int other = crmd_edge_other(world, edge);
            if (!crmd_edge_joins_island(world, edge) || !crmd_body_is(world, other, CRMD_IS_AWAKE)) continue;
            crmd_sleep_body(world, other);
            queue[count++] = other;
        }
        for (int edge = world->bodies.record[queue[i]].first_joint; edge; edge = crmd_next_joint(world, edge)) {
            const int other = crmd_joint_other(world, edge);
            if (crmd_edge_dynamic_sides(world, edge) != CRMD_BOTH_DYNAMIC || !crmd_body_is(world, other, CRMD_IS_AWAKE))
                continue;
            crmd_sleep_body(world, other);
            queue[count++] = other;
        }
    }
}
