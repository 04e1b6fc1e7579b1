// Finds a perfect elimination order, which causes no fill-in, by removing leaves from the graph of dynamic bodies until
// none is left. Any bodies that remain are in loops, or on paths between loops. So are those with gears, a rack or a
// pulley: these close a loop through the world, whose compliance as a loop closure would be a slip.
#include "dynamics/joints/ordering.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/joints/joint_solver.h"
#include "world/joint_kinds.h"
#include "world/joint_records.h"

// The bits of a sort key below CRMD_LOOP_BIT: the row layout and the dynamic sides. A kind has at most two numbers of
// locked rows, which differ by one, so one bit tells them apart; but for those that lock each axis by itself.
static uint32_t crmd_batch_key(const crmd_joint_edge *joint_edge) {
    const crmd_row_layout layout = joint_edge->layout;
    CRM_ASSERT(layout.type < 1 << 4 && layout.rows < 1 << 3 && joint_edge->dynamic_sides != CRMD_JOINT_INACTIVE);
    return (uint32_t)layout.type << 6 | (uint32_t)layout.rows << 3 | (layout.locked & 1u) << 2 |
           joint_edge->dynamic_sides;
}

static bool crmd_joint_cannot_fold(crmd_row_layout layout) {
    if (crmd_joint_has(layout.type, CRMD_JOINT_PER_AXIS))
        return layout.locked >= CRMD_DOFS - 1 && crmd_locked_turns(layout) == CRMD_SPIN_AXES;
    return layout.type == CRM_WELD_JOINT || layout.type == CRM_SLIDER_JOINT;
}

// `loop_bits` has CRMD_LOOP_BIT, CRMD_LOOP_CLOSURE_BIT, both or neither.
static void crmd_assign_level(crmd_ordering *ordering, int joint, uint32_t level, uint32_t loop_bits) {
    crmd_joint_edge *joint_edge = &ordering->world->joints.edge[joint];
    joint_edge->braced = loop_bits == CRMD_LOOP_CLOSURE_BIT || crmd_joint_cannot_fold(joint_edge->layout);
    CRM_ASSERT(level <= UINT32_MAX >> CRMD_LEVEL_SHIFT);
    const uint32_t batch_key = crmd_batch_key(joint_edge);
    const crm_sort_item item = {level << CRMD_LEVEL_SHIFT | loop_bits | batch_key, joint};
    ordering->order[ordering->count++] = item;
    if (level >= ordering->levels) ordering->levels = level + 1;
}

// Gives levels to a leaf's joints to fixed bodies, and then to the joint to its parent, if it has one. Returns the
// parent if that is now a leaf, or else zero.
static int crmd_eliminate_body(crmd_ordering *ordering, int body) {
    const crmd_world *world = ordering->world;
    crmd_elimination_node *nodes = ordering->nodes, *leaf = &nodes[body];
    CRM_ASSERT(!leaf->eliminated && leaf->degree <= 1);
    int parent_edge = 0;
    for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
        const crmd_dynamic_sides dynamic_sides = crmd_edge_dynamic_sides(world, edge);
        if (crmd_one_side_is_dynamic((int)dynamic_sides)) {
            // A joint that is only a spring cannot conflict with the others.
            const bool grounds = !crmd_joint_has(world->joints.edge[edge / 2].layout.type, CRMD_JOINT_PULLS_TO_TARGET);
            crmd_assign_level(ordering, edge / 2, leaf->next_level++,
                              grounds && leaf->grounded ? CRMD_LOOP_CLOSURE_BIT : 0);
            leaf->grounded |= grounds;
        }
        if (dynamic_sides == CRMD_BOTH_DYNAMIC && !nodes[crmd_joint_other(world, edge)].eliminated) parent_edge = edge;
    }
    leaf->eliminated = true;
    CRM_ASSERT(leaf->degree == (parent_edge ? 1u : 0u));
    if (!parent_edge) return 0;

    const int parent_body = crmd_joint_other(world, parent_edge);
    crmd_elimination_node *parent = &nodes[parent_body];
    if (parent->next_level < leaf->next_level) parent->next_level = leaf->next_level;
    crmd_assign_level(ordering, parent_edge / 2, parent->next_level++,
                      leaf->grounded && parent->grounded ? CRMD_LOOP_CLOSURE_BIT : 0);
    world->joints.edge[parent_edge / 2].braced |= leaf->grounded; // it waited, so there is another fixed end or a loop
    leaf->next_level = parent->next_level;
    parent->grounded |= leaf->grounded;
    return --parent->degree == 1 ? parent_body : 0;
}

// Two queues of leaves in one array: those with no joint to a fixed body from the front, and the others from the back.
typedef struct crmd_leaf_queue {
    int *bodies;
    int free_head, free_tail;   // these count up
    int fixed_head, fixed_tail; // and these down
} crmd_leaf_queue;

CRM_INLINE void crmd_push_leaf(const crmd_world *world, crmd_leaf_queue *queue, int body) {
    CRM_ASSERT(queue->free_tail < queue->fixed_tail);
    if (crmd_has_ground_joint(world, body))
        queue->bodies[--queue->fixed_tail] = body;
    else
        queue->bodies[queue->free_tail++] = body;
}

// Returns zero when none is left. A body with a joint to something fixed waits until there is no other leaf. It then
// tends to be the root, where a drive has the effective mass of the whole tree.
CRM_INLINE int crmd_pop_leaf(crmd_leaf_queue *queue) {
    if (queue->free_head < queue->free_tail) return queue->bodies[queue->free_head++];
    return queue->fixed_head > queue->fixed_tail ? queue->bodies[--queue->fixed_head] : 0;
}

void crmd_eliminate_trees(crmd_ordering *ordering, const int *bodies, int count, int *queue) {
    CRM_ASSERT(ordering->count == 0 && ordering->levels == 0);
    const crmd_world *world = ordering->world;
    crmd_leaf_queue leaves = {queue, 0, 0, count, count};
    for (int i = 0; i < count; i++) {
        const int body = bodies[i], first_edge = world->bodies.record[body].first_joint;
        crmd_elimination_node node = {0, 0, 0, first_edge == 0, false, false, false};
        for (int edge = first_edge; edge; edge = crmd_next_joint(world, edge)) {
            const crmd_dynamic_sides dynamic_sides = crmd_edge_dynamic_sides(world, edge);
            node.degree += dynamic_sides == CRMD_BOTH_DYNAMIC;
            if (dynamic_sides != CRMD_JOINT_INACTIVE &&
                crmd_joint_has(world->joints.edge[edge / 2].layout.type, CRMD_JOINT_TRANSMITS))
                node.degree += 2; // so that it never becomes a leaf
        }
        ordering->nodes[body] = node;
        if (!node.eliminated && node.degree <= 1) crmd_push_leaf(world, &leaves, body);
    }
    for (int leaf = crmd_pop_leaf(&leaves); leaf; leaf = crmd_pop_leaf(&leaves)) {
        const int new_leaf = crmd_eliminate_body(ordering, leaf);
        if (new_leaf) crmd_push_leaf(world, &leaves, new_leaf);
    }
}

void crmd_color_loops(crmd_ordering *ordering, const int *bodies, int count) {
    const crmd_world *world = ordering->world;
    crmd_elimination_node *nodes = ordering->nodes;
    const uint32_t first_level = ordering->levels;
    for (int i = 0; i < count; i++) {
        const int body = bodies[i];
        if (nodes[body].eliminated) continue;
        CRM_ASSERT(nodes[body].degree >= 2);
        for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
            const crmd_dynamic_sides dynamic_sides = crmd_edge_dynamic_sides(world, edge);
            if (dynamic_sides == CRMD_JOINT_INACTIVE) continue;
            // A joint between two dynamic bodies is coloured from the one with the higher index.
            const int other = dynamic_sides == CRMD_BOTH_DYNAMIC ? crmd_joint_other(world, edge) : body;
            if (other > body || nodes[other].eliminated) continue;
            const uint32_t taken = nodes[body].loop_colors | nodes[other].loop_colors;
            const uint32_t lowest_free = ~taken & (taken + 1);
            nodes[body].loop_colors |= lowest_free;
            nodes[other].loop_colors |= lowest_free;
            const uint32_t level = lowest_free ? first_level + (uint32_t)crm_lowest_bit(lowest_free) : ordering->levels;
            const bool factored = nodes[body].factored ||
                                  crmd_joint_has(world->joints.edge[edge / 2].layout.type, CRMD_JOINT_PULLS_TWO_WAYS);
            crmd_assign_level(ordering, edge / 2, level, CRMD_LOOP_BIT | (factored ? CRMD_LOOP_CLOSURE_BIT : 0));
        }
    }
}

void crmd_sort_joints(const crmd_world *world, crm_sort_item *order, crm_sort_item *spare, int count) {
    crm_sort(order, spare, count);
    for (int first = 0, end = 0; first < count; first = end) {
        const uint32_t key = order[first].key;
        while (end < count && order[end].key == key) end++;
        if (!crmd_joint_has(world->joints.edge[order[first].index].layout.type, CRMD_JOINT_PER_AXIS)) continue;
        for (int i = first; i < end; i++) order[i].key = world->joints.edge[order[i].index].layout.axes;
        crm_sort(order + first, spare, end - first);
        for (int i = first; i < end; i++) order[i].key = key;
    }
}

// Whether a body of a joint at this level has another after it.
CRM_INLINE bool crmd_has_later_joint(const crmd_elimination_node *node, uint32_t level) {
    return !node->eliminated || node->next_level > level + 1;
}

void crmd_split_into_runs(const crmd_world *world, const crmd_elimination_node *nodes, const crm_sort_item *order,
                          crmd_joint_span *span, crmd_joint_run *runs) {
    span->runs = span->tree_runs = span->rows = span->factors = span->drives = 0;
    for (int at = 0, level_begin = 0; at < span->count;) {
        const uint32_t key = order[at].key;
        const crmd_row_layout layout = world->joints.edge[order[at].index].layout;
        const bool in_loop = (key & CRMD_LOOP_BIT) != 0, closure_bit = (key & CRMD_LOOP_CLOSURE_BIT) != 0;
        CRM_ASSERT(at == 0 || order[at - 1].key <= key);
        CRM_ASSERT(in_loop || span->tree_runs == span->runs);
        crmd_joint_run run = {at,
                              0,
                              span->rows,
                              span->factors,
                              span->drives,
                              level_begin,
                              0,
                              in_loop,
                              closure_bit && !in_loop,
                              closure_bit && in_loop,
                              {false, false}};
        for (; at < span->count && order[at].key == key && run.count < CRM_LANES; at++) {
            if (world->joints.edge[order[at].index].layout.axes != layout.axes) break;
            CRM_ASSERT(world->joints.edge[order[at].index].layout.locked == layout.locked);
            const crmd_joint_edge *joint_edge = &world->joints.edge[order[at].index];
            for (int side = 0; side < 2; side++)
                run.has_later_joints[side] |=
                    crmd_side_is_dynamic(joint_edge->dynamic_sides, side) &&
                    crmd_has_later_joint(&nodes[joint_edge->body[side]], key >> CRMD_LEVEL_SHIFT);
            run.count++;
        }
        runs[span->runs++] = run;
        span->tree_runs += !in_loop;
        span->rows += crmd_batch_row_count(layout);
        span->factors += crmd_factor_count(layout.rows);
        span->drives += layout.rows - layout.locked;
        const bool level_goes_on = at < span->count && order[at].key >> CRMD_LEVEL_SHIFT == key >> CRMD_LEVEL_SHIFT;
        if (level_goes_on) continue;
        while (level_begin < span->runs) runs[level_begin++].level_end = span->runs;
    }
}
