// Recounts every list and recomputes every cached value by brute force. In a world that was loaded from a file, only
// the structure is checked, since the file's floats need not agree with each other.
#include "dynamics/validate.h"

#include "base/assert.h"
#include "base/bits.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "base/slots.h"
#include "collision/pairs.h"
#include "collision/part_pairs.h"
#include "collision/parts.h"
#include "collision/proxies.h"
#include "collision/terrain_pairs.h"
#include "dynamics/joints/joint_graph.h"
#include "geometry/probe.h"
#include "geometry/tree.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_details.h"
#include "world/joint_layout.h"
#include "world/joint_records.h"
#include "world/records.h"
#include "world/sleep.h"
#include "world/terrain.h"

#include <string.h>

#ifdef CAROM_ASSERTIONS
bool crmd_floats_are_finite(const void *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)floats + at, sizeof value);
        if (!crm_is_finite(value)) return false;
    }
    return true;
}

static void crmd_validate_slots(const crm_slots *slots) {
    int used = 0, free_count = 0;
    for (int i = 1; i < slots->all.count; i++) used += crm_slots_in_use(slots, i);
    CRM_ASSERT(used == slots->used);
    for (int i = slots->first_free; i; i = slots->all.at[i].next_free, free_count++)
        CRM_ASSERT(i < slots->all.count && !crm_slots_in_use(slots, i) && used + free_count + 1 < slots->all.count);
}

static void crmd_validate_shape_list(const crmd_world *world, int body) {
    const crmd_body_record *record = &world->bodies.record[body];
    int count = 0, previous = 0;
    for (int shape = record->first_shape; shape; previous = shape, shape = world->shapes.record[shape].next, count++) {
        CRM_ASSERT(crm_slots_in_use(&world->shapes.slots, shape) && count < record->shape_count);
        CRM_ASSERT(world->shapes.record[shape].body == body && world->shapes.record[shape].previous == previous);
        CRM_ASSERT(!world->shapes.proxy[shape] == crmd_body_is(world, body, CRMD_IS_DISABLED));
    }
    CRM_ASSERT(count == record->shape_count && previous == record->last_shape);
}

// A body's lists of pairs and joints, and its counts of those that constrain it.
static void crmd_validate_edges(const crmd_world *world, int body) {
    const crmd_body_record *record = &world->bodies.record[body];
    int pairs = 0, joints = 0, dynamic_constraints = 0, fixed_constraints = 0;
    for (int edge = record->first_edge, previous = 0; edge;
         previous = edge, edge = crmd_next_edge(world, edge), pairs++) {
        const unsigned flags = world->pairs.flags[edge / 2];
        CRM_ASSERT(world->pairs.bodies[edge / 2].body[edge % 2] == body && pairs < record->pair_count);
        CRM_ASSERT(world->pairs.pair[edge / 2].previous[edge % 2] == previous);
        CRM_ASSERT(!crmd_body_is(world, body, CRMD_IS_AWAKE) || crm_bits_has(&world->pairs.awake, edge / 2));
        fixed_constraints += (flags & CRMD_PAIR_LINKED) && (flags & CRMD_PAIR_FIXED);
        dynamic_constraints += crmd_edge_joins_island(world, edge);
    }
    for (int edge = record->first_joint, previous = 0; edge;
         previous = edge, edge = crmd_next_joint(world, edge), joints++) {
        const crmd_joint_edge *joint_edge = &world->joints.edge[edge / 2];
        CRM_ASSERT(crm_slots_in_use(&world->joints.slots, edge / 2) && joints < record->joint_count);
        CRM_ASSERT(joint_edge->body[edge % 2] == body && joint_edge->previous[edge % 2] == previous);
        dynamic_constraints += joint_edge->dynamic_sides == CRMD_BOTH_DYNAMIC;
        fixed_constraints += joint_edge->dynamic_sides == CRMD_ONLY_A_DYNAMIC + edge % 2;
    }
    CRM_ASSERT(pairs == record->pair_count && joints == record->joint_count);
    CRM_ASSERT(dynamic_constraints == record->dynamic_constraints && fixed_constraints == record->fixed_constraints);
}

static void crmd_validate_body(const crmd_world *world, int body) {
    const crmd_body_table *bodies = &world->bodies;
    const bool awake = crmd_body_is(world, body, CRMD_IS_AWAKE), disabled = crmd_body_is(world, body, CRMD_IS_DISABLED);
    const bool in_use = crm_slots_in_use(&bodies->slots, body);
    CRM_ASSERT(awake == crm_bits_has(&bodies->awake, body) && !bodies->trajectory[body]);
    CRM_ASSERT(!awake || (in_use && !disabled && crmd_body_is(world, body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC)));
    if (!in_use) return;
    crmd_validate_shape_list(world, body);
    crmd_validate_edges(world, body);
    if (world->loaded) return;

    // A disabled body keeps its velocity for when it is enabled again.
    CRM_ASSERT(awake || disabled || crmd_velocity_is_zero(&bodies->velocity[body]));
    CRM_ASSERT(awake || crmd_velocity_is_zero(&bodies->delta[body]));
    const crmd_frame frames[2] = {crmd_frame_from(crmd_dvec_zero(), bodies->transform[body]),
                                  crmd_frame_from(crmd_dvec_zero(), bodies->start_transform[body])};
    CRMD_ASSERT_FINITE(frames);
    CRMD_ASSERT_FINITE(bodies->velocity[body].linear);
    CRMD_ASSERT_FINITE(bodies->velocity[body].angular);
    CRM_ASSERT(crm_abs(crmd_length(crmd_rotate(bodies->transform[body].rot, crmd_unit(0))) - 1) < 0.01f);
}

static void crmd_validate_joint(const crmd_world *world, int joint) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const int *body = joint_edge->body;
    const crmd_row_layout layout = crmd_row_layout_for(world, joint);
    CRM_ASSERT(crmd_joint_detail_is_sound(world, joint));
    CRM_ASSERT(crm_same_bytes(&layout, &joint_edge->layout, sizeof layout));
    CRM_ASSERT(joint_edge->dynamic_sides == crmd_dynamic_sides_for(world, joint) && !joint_edge->broken);
    // An island sleeps as a whole.
    CRM_ASSERT(joint_edge->dynamic_sides != CRMD_BOTH_DYNAMIC ||
               crmd_body_is(world, body[0], CRMD_IS_AWAKE) == crmd_body_is(world, body[1], CRMD_IS_AWAKE));
    if (!world->loaded) CRMD_ASSERT_FINITE(world->joints.forces[joint].reaction.angle);
}

// Returns the number of leaves under the node.
static int crmd_validate_node(const crmd_world *world, int which, int index) {
    const crmd_shape_table *shapes = &world->shapes;
    const crmd_node *nodes = shapes->trees[which].nodes.at, *node = &nodes[index];
    CRM_ASSERT(node->count <= CRM_LANES && !node->moved);
    int leaves = 0;
    for (int lane = 0; lane < node->count; lane++) {
        const int child = node->children[lane], proxy = index * CRM_LANES + lane;
        const crmd_bounds aabb = crmd_aabb_x8_get(&node->aabbs, lane);
        if (child > 0) {
            CRM_ASSERT(nodes[child].parent_slot == proxy);
            CRM_ASSERT(world->loaded || crmd_bounds_clearance(aabb, crmd_node_bounds(&nodes[child])) >= 0);
            leaves += crmd_validate_node(world, which, child);
            continue;
        }
        const crmd_shape_record *shape = &shapes->record[-child];
        CRM_ASSERT(shapes->proxy[-child] == proxy && shapes->tree[-child] == which);
        CRM_ASSERT(which ==
                   crmd_tree_for(shape->type, crmd_body_is(world, shape->body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC)));
        CRMD_ASSERT_FINITE(shapes->leaf[-child].aabb);
        CRM_ASSERT(world->loaded || shapes->moved[-child] ||
                   crmd_bounds_clearance(aabb, shapes->leaf[-child].aabb) >= 0);
        leaves++;
    }
    return leaves;
}

static void crmd_validate_trees(const crmd_world *world) {
    const crmd_shape_table *shapes = &world->shapes;
    int leaves = 0, proxies = 0, moved = 0;
    for (int which = 0; which < CRMD_TREES; which++) {
        const crmd_tree *tree = &shapes->trees[which];
        CRM_ASSERT(tree->leaves == (tree->root ? crmd_validate_node(world, which, tree->root) : 0));
        leaves += tree->leaves;
    }
    for (int shape = 1; shape < shapes->slots.all.count; shape++) {
        proxies += shapes->proxy[shape] != 0;
        moved += shapes->moved[shape];
    }
    CRM_ASSERT(leaves == proxies && moved == shapes->move_count);
    for (int i = 0; i < shapes->move_count; i++) CRM_ASSERT(shapes->moved[shapes->move_buffer[i]]);
}

// Whether a convex shape must have a pair with another shape, or with a part of it if that is static terrain.
static bool crmd_pair_is_expected(const crmd_world *world, int shape, int other, int part) {
    const crmd_shape_table *shapes = &world->shapes;
    const crmd_shape_record *record = &shapes->record[other];
    const crmd_bounds aabb = shapes->leaf[shape].aabb;
    if (shapes->moved[shape] || shapes->moved[other] || shapes->record[shape].terrain ||
        !crmd_bounds_overlap(aabb, shapes->leaf[other].aabb) ||
        !crmd_shapes_should_collide(world, &shapes->record[shape], record))
        return false;
    if (!record->terrain) return true;
    if (part == CRMD_NO_PART) return crmd_needs_terrain_pair(world, record, &shapes->record[shape]);
    const crmd_terrain *terrain = crmd_terrain_of(world, record);
    const crmd_shape_record *kind = &terrain->kinds.at[crmd_part_kind(terrain, part)].shape;
    return !crmd_body_is(world, record->body, CRMD_IS_KINEMATIC) &&
           !(crmd_is_plain_solid(kind) && crmd_is_plain_solid(&shapes->record[shape])) &&
           crmd_shapes_should_collide(world, kind, &shapes->record[shape]) &&
           crmd_bounds_overlap(crmd_aabb_in_terrain(world, record, aabb), crmd_part_aabb(terrain, part));
}

// Counts the pairs that a body's shapes must have.
typedef struct crmd_pair_counter {
    const crmd_world *world;
    int shape, other, count;
} crmd_pair_counter;

static void crmd_count_expected_part(crmd_probe *probe, int part) {
    crmd_pair_counter *counter = (crmd_pair_counter *)probe->context;
    counter->count += crmd_pair_is_expected(counter->world, counter->shape, counter->other, part);
}

static void crmd_count_expected_pairs(void *context, int other) {
    crmd_pair_counter *counter = (crmd_pair_counter *)context;
    const crmd_world *world = counter->world;
    const crmd_shape_record *shape = &world->shapes.record[other];
    const crmd_bounds aabb = world->shapes.leaf[counter->shape].aabb;
    crmd_probe probe = {shape->terrain ? crmd_aabb_in_terrain(world, shape, aabb) : aabb, crmd_zero(), 1,
                        crmd_count_expected_part, counter};
    counter->other = other;
    if (shape->terrain) crmd_count_expected_part(&probe, CRMD_NO_PART);
    crmd_probe_parts(world, shape, &probe);
}

// No pair of a body that moves is missing, and none is there twice.
static void crmd_validate_broad_phase(const crmd_world *world, int body) {
    const crmd_shape_table *shapes = &world->shapes;
    crmd_pair_counter counter = {world, 0, 0, 0};
    for (int shape = world->bodies.record[body].first_shape; shape; shape = shapes->record[shape].next) {
        counter.shape = shape;
        for (int which = 0; which < CRMD_TREES && shapes->proxy[shape] && !shapes->record[shape].terrain; which++)
            crmd_tree_query(&shapes->trees[which], shapes->trees[which].root, shapes->leaf[shape].aabb,
                            crmd_count_expected_pairs, &counter);
    }
    int found = 0;
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const crmd_pair *pair = &world->pairs.pair[edge / 2];
        if (world->pairs.role[edge / 2] == CRMD_SUB_PAIR) continue;
        found += crmd_pair_is_expected(world, pair->shape[edge % 2], pair->shape[1 - edge % 2], pair->part);
    }
    CRM_ASSERT(found == counter.count);
}

static void crmd_validate_pair(const crmd_world *world, int index) {
    const crmd_pair_table *pairs = &world->pairs;
    const crmd_pair *pair = &pairs->pair[index];
    const int *body = pairs->bodies[index].body, contact = pairs->contact_index[index];
    const unsigned flags = pairs->flags[index], points = pairs->point_count[index];
    for (int side = 0; side < 2; side++)
        CRM_ASSERT(world->shapes.proxy[pair->shape[side]] &&
                   world->shapes.record[pair->shape[side]].body == body[side]);
    CRM_ASSERT(!pair->toi_pair && points <= CRMD_MAX_POINTS && contact <= crmd_contact_count(&world->contacts));
    CRM_ASSERT(contact ? world->contacts.pair[contact] == index : !points);
    if (flags & CRMD_PAIR_SENSOR) {
        CRM_ASSERT(!points && !(flags & CRMD_PAIR_LINKED));
    } else {
        CRM_ASSERT(crmd_body_is(world, body[1], CRMD_IS_DYNAMIC));
        CRM_ASSERT(!(flags & CRMD_PAIR_FIXED) == crmd_body_is(world, body[0], CRMD_IS_DYNAMIC));
    }
    const int parent = crmd_parent_pair(world, index);
    CRM_ASSERT(crm_same_bytes(pairs->pair[parent].shape, pair->shape, sizeof pair->shape));
    CRM_ASSERT((pairs->role[index] == CRMD_PLAIN_PAIR) == (pairs->role[parent] != CRMD_TERRAIN_PAIR));
    CRM_ASSERT(pairs->role[index] != CRMD_TERRAIN_PAIR || (!points && pair->part == CRMD_NO_PART));
    if (world->loaded) return;

    CRM_ASSERT(!(flags & CRMD_PAIR_TOUCHING) || (pairs->flags[parent] & CRMD_PAIR_TOUCHING));
    CRM_ASSERT(crmd_shapes_should_collide(world, crmd_pair_shape(world, pair, 0), crmd_pair_shape(world, pair, 1)));
    if (flags & CRMD_PAIR_STALE) return;
    CRM_ASSERT(!points == !(flags & CRMD_PAIR_LINKED));
    CRM_ASSERT(!points || crmd_contact_of(world, index)->surface.count == (float)points);
    // An island sleeps as a whole.
    CRM_ASSERT(!crmd_edge_joins_island(world, 2 * index) ||
               crmd_body_is(world, body[0], CRMD_IS_AWAKE) == crmd_body_is(world, body[1], CRMD_IS_AWAKE));
}

static void crmd_validate_pairs(const crmd_world *world) {
    const crmd_pair_table *pairs = &world->pairs;
    int free_count = 0, used = 0, sensors = 0, contacts = 0;
    for (int i = pairs->first_free; i; i = pairs->pair[i].next_free, free_count++)
        CRM_ASSERT(free_count < pairs->count && !pairs->flags[i] && !pairs->point_count[i] &&
                   !pairs->contact_index[i] && !crm_bits_has(&pairs->awake, i));
    for (int body = 1; body < world->bodies.slots.all.count; body++) {
        if (!crm_slots_in_use(&world->bodies.slots, body)) continue;
        for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
            if (edge % 2) continue;
            crmd_validate_pair(world, edge / 2);
            used++;
            sensors += (pairs->flags[edge / 2] & CRMD_PAIR_SENSOR) != 0;
            contacts += pairs->contact_index[edge / 2] != 0;
        }
    }
    CRM_ASSERT(used == pairs->used && free_count + used == pairs->count && sensors == pairs->sensors);
    CRM_ASSERT(contacts == crmd_contact_count(&world->contacts));
    for (int body = 1; body < world->bodies.slots.all.count && !pairs->after_failed_step && !world->loaded; body++)
        if (crmd_body_is(world, body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC)) crmd_validate_broad_phase(world, body);
}

void crmd_validate_tables(const crmd_world *world) {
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
