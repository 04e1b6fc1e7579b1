// Implements ordering.h.
//
// Bodies are peeled off from the leaves. What cannot be peeled is in a loop. Joints of one rank share no dynamic body.
#include "dynamics/joints/ordering.h"

#include "base/lanes.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/joints/joint_solver.h"
#include "world/joint_records.h"

#define CRMD_ELIMINATED UINT32_MAX

static void crmd_assign_level(crmd_ordering *ordering, int joint, uint32_t rank, uint32_t role) {
    const crmd_joint_edge *joint_edge = &ordering->world->joints.edge[joint];
    const crmd_row_layout layout = joint_edge->layout;
    // Of one type, there are at most two numbers of locked rows, and they differ by one.
    const uint32_t kind =
        (uint32_t)layout.type << 6 | (uint32_t)layout.rows << 3 | (layout.locked & 1u) << 2 | joint_edge->dynamic_sides;
    const crm_sort_item item = {rank << CRMD_LEVEL_SHIFT | role | kind, joint};
    ordering->order[ordering->count++] = item;
    if (rank >= ordering->levels) ordering->levels = rank + 1;
}

// Ranks what is left of a leaf's joints. Returns the body that this makes a leaf, or zero.
static int crmd_eliminate_body(crmd_ordering *ordering, int body) {
    const crmd_world *world = ordering->world;
    crmd_elimination_node *nodes = ordering->nodes;
    int stem = 0;
    for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
        const crmd_dynamic_sides dynamic_sides = crmd_edge_dynamic_sides(world, edge);
        if (dynamic_sides > CRMD_BOTH_DYNAMIC) {
            const bool firm = world->joints.edge[edge / 2].layout.type != CRM_GRAB_JOINT;
            crmd_assign_level(ordering, edge / 2, nodes[body].level++,
                              firm && nodes[body].grounded ? CRMD_LOOP_CLOSURE_BIT : 0);
            nodes[body].grounded |= firm;
        }
        if (dynamic_sides == CRMD_BOTH_DYNAMIC && nodes[crmd_joint_other(world, edge)].level != CRMD_ELIMINATED)
            stem = edge;
    }
    const uint32_t own = nodes[body].level;
    nodes[body].level = CRMD_ELIMINATED;
    if (!stem) return 0;
    const int parent = crmd_joint_other(world, stem);
    if (nodes[parent].level < own) nodes[parent].level = own;
    crmd_assign_level(ordering, stem / 2, nodes[parent].level++,
                      nodes[body].grounded && nodes[parent].grounded ? CRMD_LOOP_CLOSURE_BIT : 0);
    nodes[parent].grounded |= nodes[body].grounded;
    return --nodes[parent].left == 1 ? parent : 0;
}

void crmd_eliminate_trees(crmd_ordering *ordering, const int *bodies, int count, int *queue) {
    const crmd_world *world = ordering->world;
    int loose = 0, hanging = count;
    for (int i = 0; i < count; i++) {
        const int body = bodies[i];
        crmd_elimination_node nodes = {0, world->bodies.record[body].first_joint ? 0 : CRMD_ELIMINATED, false};
        for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge))
            nodes.left += crmd_edge_dynamic_sides(world, edge) == CRMD_BOTH_DYNAMIC;
        ordering->nodes[body] = nodes;
        if (nodes.level == 0 && nodes.left <= 1) queue[crmd_has_fixed_joint(world, body) ? --hanging : loose++] = body;
    }
    for (int next = 0, next_hanging = count; next < loose || next_hanging > hanging;) {
        const int leaf = crmd_eliminate_body(ordering, queue[next < loose ? next++ : --next_hanging]);
        if (leaf) queue[crmd_has_fixed_joint(world, leaf) ? --hanging : loose++] = leaf;
    }
}

void crmd_color_loops(crmd_ordering *ordering, const int *bodies, int count) {
    const crmd_world *world = ordering->world;
    crmd_elimination_node *nodes = ordering->nodes;
    const uint32_t first = ordering->levels;
    for (int i = 0; i < count; i++) nodes[bodies[i]].left = 0;
    for (int i = 0; i < count; i++) {
        const int body = bodies[i];
        if (nodes[body].level == CRMD_ELIMINATED) continue;
        for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
            const crmd_dynamic_sides dynamic_sides = crmd_edge_dynamic_sides(world, edge);
            const int other = dynamic_sides == CRMD_BOTH_DYNAMIC ? crmd_joint_other(world, edge) : body;
            if (dynamic_sides == CRMD_JOINT_INACTIVE || other > body || nodes[other].level == CRMD_ELIMINATED) continue;
            const uint32_t taken = nodes[body].left | nodes[other].left, bit = ~taken & (taken + 1);
            nodes[body].left |= bit;
            nodes[other].left |= bit;
            crmd_assign_level(ordering, edge / 2, bit ? first + (uint32_t)crm_lowest_bit(bit) : ordering->levels,
                              CRMD_LOOP_BIT);
        }
    }
}

void crmd_split_into_runs(const crmd_world *world, const crm_sort_item *order, crmd_joint_span *span,
                          crmd_joint_run *runs) {
    span->runs = span->tree_runs = span->rows = span->factors = span->drives = 0;
    for (int at = 0, rank_begin = 0; at < span->count;) {
        const uint32_t key = order[at].key;
        const crmd_row_layout layout = world->joints.edge[order[at].index].layout;
        crmd_joint_run run = {at,
                              0,
                              span->rows,
                              span->factors,
                              span->drives,
                              rank_begin,
                              0,
                              (key & CRMD_LOOP_BIT) != 0,
                              (key & CRMD_LOOP_CLOSURE_BIT) != 0};
        for (; at < span->count && order[at].key == key && run.count < CRM_LANES; at++) run.count++;
        runs[span->runs++] = run;
        span->tree_runs += !run.in_loop;
        span->rows += layout.rows;
        span->factors += crmd_factor_count(layout.rows);
        span->drives += layout.rows - layout.locked;
        if (at < span->count && order[at].key >> CRMD_LEVEL_SHIFT == key >> CRMD_LEVEL_SHIFT) continue;
        while (rank_begin < span->runs) runs[rank_begin++].level_end = span->runs;
    }
}
