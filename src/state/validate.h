// Asserts that a world's tables agree with each other between steps: whatever is counted, linked or cached must be what
// a fresh look gives. It allocates nothing and changes nothing.
#pragma once

#include "state/joints.h"
#include "state/part_pairs.h"

#ifdef CAROM_ASSERTIONS
#define CRMD_ASSERT_FINITE(value) CRM_ASSERT(crmd_floats_are_finite(&(value), sizeof(value)))

static bool crmd_floats_are_finite(const void *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)floats + at, sizeof value);
        if (!crm_is_finite(value)) return false;
    }
    return true;
}

static void crmd_validate_slots(const crm_slots *slots) {
    int used = 0, spare = 0;
    for (int i = 1; i < slots->all.count; i++) used += crm_slots_in_use(slots, i);
    CRM_ASSERT(used == slots->used);
    for (int i = slots->first_free; i; i = slots->all.at[i].next_free, spare++)
        CRM_ASSERT(i < slots->all.count && !crm_slots_in_use(slots, i) && used + spare + 1 < slots->all.count);
}

static void crmd_validate_shape_list(const crmd_world *world, int body) {
    const crmd_rigid *rigid = &world->bodies.rigid[body];
    int count = 0, previous = 0;
    for (int shape = rigid->first_shape; shape; previous = shape, shape = world->shapes.solid[shape].next, count++) {
        CRM_ASSERT(crm_slots_in_use(&world->shapes.slots, shape) && count < rigid->shape_count);
        CRM_ASSERT(world->shapes.solid[shape].body == body && world->shapes.solid[shape].previous == previous);
        CRM_ASSERT(!world->shapes.seat[shape] == crmd_body_is(world, body, CRMD_IS_DISABLED));
    }
    CRM_ASSERT(count == rigid->shape_count && previous == rigid->last_shape);
}

// A body's lists of pairs and joints, and its counts of those that constrain it.
static void crmd_validate_edges(const crmd_world *world, int body) {
    const crmd_rigid *rigid = &world->bodies.rigid[body];
    int pairs = 0, joints = 0, crowd = 0, anchors = 0;
    for (int edge = rigid->first_edge, previous = 0; edge;
         previous = edge, edge = crmd_next_edge(world, edge), pairs++) {
        const unsigned flags = world->pairs.flags[edge / 2];
        CRM_ASSERT(world->pairs.ends[edge / 2].body[edge % 2] == body && pairs < rigid->pair_count);
        CRM_ASSERT(world->pairs.pair[edge / 2].previous[edge % 2] == previous);
        CRM_ASSERT(!crmd_body_is(world, body, CRMD_IS_AWAKE) || crm_bits_has(&world->pairs.awake, edge / 2));
        if (flags & CRMD_COUNTED) ++*((flags & CRMD_ANCHORED) ? &anchors : &crowd);
    }
    for (int edge = rigid->first_joint, previous = 0; edge;
         previous = edge, edge = crmd_next_joint(world, edge), joints++) {
        const crmd_coupling *coupling = &world->joints.coupling[edge / 2];
        CRM_ASSERT(crm_slots_in_use(&world->joints.slots, edge / 2) && joints < rigid->joint_count);
        CRM_ASSERT(coupling->body[edge % 2] == body && coupling->previous[edge % 2] == previous);
        crowd += coupling->duty == CRMD_JOINS;
        anchors += coupling->duty == CRMD_HOLDS_A + edge % 2;
    }
    CRM_ASSERT(pairs == rigid->pair_count && joints == rigid->joint_count);
    CRM_ASSERT(crowd == rigid->crowd && anchors == rigid->anchors);
}

static void crmd_validate_body(const crmd_world *world, int body) {
    const crmd_body_table *bodies = &world->bodies;
    const bool awake = crmd_body_is(world, body, CRMD_IS_AWAKE), disabled = crmd_body_is(world, body, CRMD_IS_DISABLED);
    const bool in_use = crm_slots_in_use(&bodies->slots, body);
    CRM_ASSERT(awake == crm_bits_has(&bodies->awake, body) && !bodies->flight[body]);
    CRM_ASSERT(!awake || (in_use && !disabled && crmd_body_is(world, body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC)));
    if (!in_use) return;
    crmd_validate_shape_list(world, body);
    crmd_validate_edges(world, body);
    if (world->loaded) return;

    // A disabled body keeps its velocity for when it is enabled again.
    CRM_ASSERT(awake || disabled || crmd_motion_is_zero(&bodies->velocity[body]));
    CRM_ASSERT(awake || crmd_motion_is_zero(&bodies->shift[body]));
    CRMD_ASSERT_FINITE(bodies->place[body].frame);
    CRMD_ASSERT_FINITE(bodies->start[body].frame);
    CRMD_ASSERT_FINITE(bodies->velocity[body].linear);
    CRMD_ASSERT_FINITE(bodies->velocity[body].angular);
    CRM_ASSERT(crm_abs(crmd_length(crmd_rotate(bodies->place[body].frame.rot, crmd_unit(0))) - 1) < 0.01f);
}

static void crmd_validate_joint(const crmd_world *world, int joint) {
    const crmd_coupling *coupling = &world->joints.coupling[joint];
    const int *body = coupling->body;
    const crmd_form form = crmd_form_for(&world->joints.setting[joint]);
    CRM_ASSERT(crm_same_bytes(&form, &coupling->form, sizeof form));
    CRM_ASSERT(coupling->duty == crmd_duty_for(world, joint));
    // An island sleeps as a whole.
    CRM_ASSERT(coupling->duty != CRMD_JOINS ||
               crmd_body_is(world, body[0], CRMD_IS_AWAKE) == crmd_body_is(world, body[1], CRMD_IS_AWAKE));
    if (!world->loaded) CRMD_ASSERT_FINITE(world->joints.forces[joint].strain.angle);
}

// Returns the number of leaves under the node.
static int crmd_validate_node(const crmd_world *world, int which, int index) {
    const crmd_shape_table *shapes = &world->shapes;
    const crmd_node *nodes = shapes->trees[which].nodes.at, *node = &nodes[index];
    CRM_ASSERT(node->count <= CRM_LANES && !node->moved);
    int leaves = 0;
    for (int lane = 0; lane < node->count; lane++) {
        const int child = node->children[lane], seat = index * CRM_LANES + lane;
        const crmd_bounds box = crmd_boxes_get(&node->boxes, lane);
        if (child > 0) {
            CRM_ASSERT(nodes[child].seat == seat);
            CRM_ASSERT(world->loaded || crmd_bounds_room(box, crmd_node_bounds(&nodes[child])) >= 0);
            leaves += crmd_validate_node(world, which, child);
            continue;
        }
        const crmd_solid *solid = &shapes->solid[-child];
        CRM_ASSERT(shapes->seat[-child] == seat && shapes->tree[-child] == which);
        CRM_ASSERT(which ==
                   crmd_tree_for(solid->type, crmd_body_is(world, solid->body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC)));
        CRMD_ASSERT_FINITE(shapes->leaf[-child].now);
        CRM_ASSERT(world->loaded || shapes->queued[-child] || crmd_bounds_room(box, shapes->leaf[-child].now) >= 0);
        leaves++;
    }
    return leaves;
}

static void crmd_validate_trees(const crmd_world *world) {
    const crmd_shape_table *shapes = &world->shapes;
    int leaves = 0, seated = 0, queued = 0;
    for (int which = 0; which < CRMD_TREES; which++) {
        const crmd_tree *tree = &shapes->trees[which];
        CRM_ASSERT(tree->leaves == (tree->root ? crmd_validate_node(world, which, tree->root) : 0));
        leaves += tree->leaves;
    }
    for (int shape = 1; shape < shapes->slots.all.count; shape++) {
        seated += shapes->seat[shape] != 0;
        queued += shapes->queued[shape];
    }
    CRM_ASSERT(leaves == seated && queued == shapes->queue_count);
    for (int i = 0; i < shapes->queue_count; i++) CRM_ASSERT(shapes->queued[shapes->queue[i]]);
}

// Whether a convex shape must have a pair with another shape, or with a part of it if that is static terrain.
static bool crmd_pair_is_due(const crmd_world *world, int shape, int other, int part) {
    const crmd_shape_table *shapes = &world->shapes;
    const crmd_solid *solid = &shapes->solid[other];
    const crmd_bounds box = shapes->leaf[shape].now;
    if (shapes->queued[shape] || shapes->queued[other] || shapes->solid[shape].terrain ||
        !crmd_bounds_overlap(box, shapes->leaf[other].now) ||
        !crmd_shapes_may_meet(world, &shapes->solid[shape], solid))
        return false;
    if (!solid->terrain) return true;
    const crmd_terrain *terrain = crmd_terrain_of(world, solid);
    return !crmd_body_is(world, solid->body, CRMD_IS_KINEMATIC) &&
           crmd_shapes_may_meet(world, &terrain->kinds.at[crmd_part_kind(terrain, part)].solid,
                                &shapes->solid[shape]) &&
           crmd_bounds_overlap(crmd_box_in_terrain(world, solid, box), crmd_part_bounds(terrain, part));
}

// Counts the pairs that a body's shapes must have.
typedef struct crmd_pair_census {
    const crmd_world *world;
    int shape, other, count;
} crmd_pair_census;

static void crmd_count_due_part(crmd_probe *probe, int part) {
    crmd_pair_census *census = (crmd_pair_census *)probe->context;
    census->count += crmd_pair_is_due(census->world, census->shape, census->other, part);
}

static void crmd_count_due_pairs(void *context, int other) {
    crmd_pair_census *census = (crmd_pair_census *)context;
    const crmd_world *world = census->world;
    const crmd_solid *solid = &world->shapes.solid[other];
    const crmd_bounds box = world->shapes.leaf[census->shape].now;
    crmd_probe probe = {solid->terrain ? crmd_box_in_terrain(world, solid, box) : box, crmd_zero(), 1,
                        crmd_count_due_part, census};
    census->other = other;
    crmd_probe_parts(world, solid, &probe);
}

// No pair of a body that moves is missing, and none is there twice.
static void crmd_validate_broad_phase(const crmd_world *world, int body) {
    const crmd_shape_table *shapes = &world->shapes;
    crmd_pair_census census = {world, 0, 0, 0};
    for (int shape = world->bodies.rigid[body].first_shape; shape; shape = shapes->solid[shape].next) {
        census.shape = shape;
        for (int which = 0; which < CRMD_TREES && shapes->seat[shape] && !shapes->solid[shape].terrain; which++)
            crmd_tree_query(&shapes->trees[which], shapes->trees[which].root, shapes->leaf[shape].now,
                            crmd_count_due_pairs, &census);
    }
    int found = 0;
    for (int edge = world->bodies.rigid[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const crmd_pair *pair = &world->pairs.pair[edge / 2];
        found += crmd_pair_is_due(world, pair->shape[edge % 2], pair->shape[1 - edge % 2], pair->part);
    }
    CRM_ASSERT(found == census.count);
}

static void crmd_validate_pair(const crmd_world *world, int index) {
    const crmd_pair_table *pairs = &world->pairs;
    const crmd_pair *pair = &pairs->pair[index];
    const int *body = pairs->ends[index].body, patch = pairs->patch_at[index];
    const unsigned flags = pairs->flags[index], points = flags & CRMD_POINTS;
    for (int side = 0; side < 2; side++)
        CRM_ASSERT(world->shapes.seat[pair->shape[side]] && world->shapes.solid[pair->shape[side]].body == body[side]);
    CRM_ASSERT(!pair->duel && points <= CRMD_MAX_POINTS && patch <= crmd_patch_count(&world->patches));
    CRM_ASSERT(patch ? world->patches.owner[patch] == index : !points);
    if (flags & CRMD_SENSING) {
        CRM_ASSERT(!points && !(flags & CRMD_COUNTED));
    } else {
        CRM_ASSERT(crmd_body_is(world, body[1], CRMD_IS_DYNAMIC));
        CRM_ASSERT(!(flags & CRMD_ANCHORED) == crmd_body_is(world, body[0], CRMD_IS_DYNAMIC));
    }
    if (world->loaded) return;

    CRM_ASSERT(crmd_shapes_may_meet(world, crmd_pair_solid(world, pair, 0), crmd_pair_solid(world, pair, 1)));
    if (flags & CRMD_STALE) return;
    CRM_ASSERT(!points == !(flags & CRMD_COUNTED));
    CRM_ASSERT(!points || crmd_patch_of(world, index)->surface.count == (float)points);
    // An island sleeps as a whole.
    CRM_ASSERT(!crmd_edge_binds(world, 2 * index) ||
               crmd_body_is(world, body[0], CRMD_IS_AWAKE) == crmd_body_is(world, body[1], CRMD_IS_AWAKE));
}

static void crmd_validate_pairs(const crmd_world *world) {
    const crmd_pair_table *pairs = &world->pairs;
    int spare = 0, used = 0, sensors = 0, patches = 0;
    for (int i = pairs->first_free; i; i = pairs->pair[i].next[0], spare++)
        CRM_ASSERT(spare < pairs->count && !pairs->flags[i] && !pairs->patch_at[i] && !crm_bits_has(&pairs->awake, i));
    for (int body = 1; body < world->bodies.slots.all.count; body++) {
        if (!crm_slots_in_use(&world->bodies.slots, body)) continue;
        for (int edge = world->bodies.rigid[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
            if (edge % 2) continue;
            crmd_validate_pair(world, edge / 2);
            used++;
            sensors += (pairs->flags[edge / 2] & CRMD_SENSING) != 0;
            patches += pairs->patch_at[edge / 2] != 0;
        }
    }
    CRM_ASSERT(used == pairs->used && spare + used == pairs->count && sensors == pairs->sensors);
    CRM_ASSERT(patches == crmd_patch_count(&world->patches));
    for (int body = 1; body < world->bodies.slots.all.count && !pairs->in_doubt && !world->loaded; body++)
        if (crmd_body_is(world, body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC)) crmd_validate_broad_phase(world, body);
}

static void crmd_validate_tables(const crmd_world *world) {
    crmd_validate_slots(&world->bodies.slots);
    crmd_validate_slots(&world->shapes.slots);
    crmd_validate_slots(&world->joints.slots);
    for (int body = 1; body < world->bodies.slots.all.count; body++) crmd_validate_body(world, body);
    for (int joint = 1; joint < world->joints.slots.all.count; joint++)
        if (crm_slots_in_use(&world->joints.slots, joint)) crmd_validate_joint(world, joint);
    crmd_validate_trees(world);
    crmd_validate_pairs(world);
    for (int i = 0; i < world->events.count && !world->loaded; i++) {
        const crmd_event *event = &world->events.at[i];
        CRM_ASSERT(event->time >= (i ? event[-1].time : 0));
        CRMD_ASSERT_FINITE(event->point);
        CRMD_ASSERT_FINITE(event->speed);
    }
}
#endif
