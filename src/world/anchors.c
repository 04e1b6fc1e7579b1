// The shift that waits is part of the world's state, so that every copy rounds its anchors alike.
#include "world/anchors.h"

static void crmd_shift_anchors_now(crmd_world *world, int body, crmd_vec offset) {
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        if (!world->pairs.contact_index[edge / 2]) continue;
        crmd_contact_anchors *points = crmd_contact_of(world, edge / 2)->points;
        for (int i = 0; i < CRMD_MAX_POINTS; i++) points[i].on[edge % 2] = crmd_sub(points[i].on[edge % 2], offset);
    }
}

void crmd_finish_anchor_shift(crmd_world *world) {
    crmd_pair_table *pairs = &world->pairs;
    if (!pairs->shifted_body) return;
    crmd_shift_anchors_now(world, pairs->shifted_body, pairs->center_shift);
    pairs->shifted_body = 0;
    pairs->center_shift = crmd_zero();
}

void crmd_shift_anchors(crmd_world *world, int body, crmd_vec offset) {
    crmd_pair_table *pairs = &world->pairs;
    if (world->bodies.record[body].pair_count <= CRMD_MANY_PAIRS) {
        crmd_shift_anchors_now(world, body, offset);
        return;
    }
    if (pairs->shifted_body != body) crmd_finish_anchor_shift(world);
    pairs->shifted_body = body;
    pairs->center_shift = crmd_add(pairs->center_shift, offset);
}
