// Gives a shape one pair for each part of terrain that its box overlaps.
#pragma once

#include "state/pairs.h"

// A shape's box as terrain sees it over the step, with the terrain's half of the contact margin.
static crmd_bounds crmd_box_in_terrain(const crmd_world *world, const crmd_solid *terrain, crmd_bounds box) {
    const crmd_body_table *bodies = &world->bodies;
    const int body = terrain->body;
    crmd_frame frame = bodies->place[body].frame;
    float margin = 0.5f * CRMD_MARGIN * CRMD_SLOP * world->unit;
    if (crmd_body_is(world, body, CRMD_IS_AWAKE)) {
        frame = bodies->start[body].frame;
        box = crmd_bounds_sweep(box, crmd_neg(bodies->stride[body].next));
        const crmd_vec far_corner =
            crmd_max(crmd_abs(crmd_sub(box.min, frame.position)), crmd_abs(crmd_sub(box.max, frame.position)));
        margin +=
            crm_min(crmd_spin_length(bodies->velocity[body].angular) * world->seconds, 2) * crmd_length(far_corner);
    }
    // Most terrain is not turned.
    if (crmd_rot_is_identity(frame.rot) && crmd_rot_is_identity(terrain->local.rot)) {
        const crmd_vec origin = crmd_add(frame.position, terrain->local.position);
        return crmd_bounds_grow(crmd_bounds_make(crmd_sub(box.min, origin), crmd_sub(box.max, origin)), margin);
    }
    return crmd_bounds_grow(crmd_probe_make(crmd_frame_mul(frame, terrain->local), box, crmd_zero(), NULL, NULL).box,
                            margin);
}

CRM_INLINE bool crmd_pair_boxes_overlap(const crmd_world *world, const crmd_pair *pair) {
    const crmd_shape_table *shapes = &world->shapes;
    if (!(pair->traits & CRMD_ON_TERRAIN))
        return crmd_bounds_overlap(shapes->leaf[pair->shape[0]].now, shapes->leaf[pair->shape[1]].now);
    const int side = shapes->solid[pair->shape[0]].terrain ? 0 : 1;
    const crmd_solid *terrain = &shapes->solid[pair->shape[side]];
    return crmd_bounds_overlap(crmd_box_in_terrain(world, terrain, shapes->leaf[pair->shape[1 - side]].now),
                               crmd_part_bounds(crmd_terrain_of(world, terrain), pair->part));
}

typedef struct crmd_part_search {
    crmd_world *world;
    const crmd_terrain *terrain;
    int terrain_shape, shape;
    crmd_bounds before; // the parts that this overlaps have their pairs
    int known;          // and so do these many, sorted in world->sorting
} crmd_part_search;

static bool crmd_part_is_known(const crmd_part_search *search, int part) {
    const crm_keyed *known = search->world->sorting.at;
    int low = 0, high = search->known;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (known[middle].key < (uint32_t)part)
            low = middle + 1;
        else
            high = middle;
    }
    return (low < search->known && known[low].key == (uint32_t)part) ||
           crmd_bounds_overlap(search->before, crmd_part_bounds(search->terrain, part));
}

// Ends the search when memory runs out.
static void crmd_pair_with_part(crmd_probe *probe, int part) {
    const crmd_part_search *search = (const crmd_part_search *)probe->context;
    crmd_world *world = search->world;
    if (crmd_part_is_known(search, part)) return;
    const int kind = crmd_part_kind(search->terrain, part);
    if (!crmd_shapes_may_meet(world, &search->terrain->kinds.at[kind].solid, &world->shapes.solid[search->shape]))
        return;
    if (crmd_reserve_pairs(world, 1))
        crmd_create_pair(world, search->terrain_shape, search->shape, part, kind);
    else
        probe->limit = -1;
}

static bool crmd_list_known_parts(crmd_part_search *search) {
    crmd_world *world = search->world;
    const crmd_rigid *rigid = &world->bodies.rigid[world->shapes.solid[search->shape].body];
    if (!CRM_RESERVE(&world->memory, world->sorting, 2 * rigid->pair_count)) return false;
    for (int edge = rigid->first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const crmd_pair *pair = &world->pairs.pair[edge / 2];
        if (pair->shape[edge % 2] == search->shape && pair->shape[1 - edge % 2] == search->terrain_shape)
            world->sorting.at[search->known++].key = (uint32_t)pair->part;
    }
    if (search->known) crm_sort(world->sorting.at, world->sorting.at + search->known, search->known);
    return true;
}

// One of the two shapes is terrain. While that stands still, a part is new exactly when the other's box overlaps it now
// and did not before; in any doubt, the pairs that exist are listed. False when memory runs out.
static bool crmd_pair_with_parts(crmd_world *world, int a, int b, bool doubt) {
    const crmd_shape_table *shapes = &world->shapes;
    const int terrain_shape = shapes->solid[a].terrain ? a : b, shape = a + b - terrain_shape;
    const crmd_solid *terrain = &shapes->solid[terrain_shape];
    const crmd_leaf *leaf = &shapes->leaf[shape];
    crmd_part_search search = {world, crmd_terrain_of(world, terrain), terrain_shape, shape, crmd_bounds_empty(), 0};
    if (doubt || shapes->queued[terrain_shape] || crmd_body_is(world, terrain->body, CRMD_IS_KINEMATIC)) {
        if (!crmd_list_known_parts(&search)) return false;
    } else if (crmd_bounds_overlap(leaf->before, shapes->leaf[terrain_shape].now)) {
        search.before = crmd_box_in_terrain(world, terrain, leaf->before);
    } else if (leaf->before.min.x <= leaf->before.max.x &&
               crmd_bounds_overlap(crmd_box_in_terrain(world, terrain, leaf->before), search.terrain->bounds)) {
        // Turned terrain sees the box as larger than it is, so pairs can outlast the overlap in the world's axes.
        if (!crmd_list_known_parts(&search)) return false;
    }
    crmd_probe probe = {crmd_box_in_terrain(world, terrain, leaf->now), crmd_zero(), 1, crmd_pair_with_part, &search};
    crmd_probe_parts(world, terrain, &probe);
    return probe.limit >= 0;
}
