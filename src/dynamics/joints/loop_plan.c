// The order of elimination is by minimum degree (Tinney and Walker, 1967), on a graph that has the fill-in added as it
// goes. The plan of a loop depends on nothing but its own bodies and joints.
#include "dynamics/joints/loop_plan.h"

#include "base/assert.h"
#include "base/fnv.h"
#include "base/lanes.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/joints/loop_stretch.h"
#include "world/joint_kinds.h"
#include "world/joint_records.h"

enum {
    // The products of two blocks that a factorisation may take: this many for each body, and this many more. A ring
    // takes 6, and a truss or a strip three bodies wide about 10. Within this, the fill-in costs less than the rows do.
    CRMD_LOOP_WORK_PER_BODY = 14,
    CRMD_LOOP_EXTRA_WORK = 128,

    // A loop of no more bodies than this is a linkage, and a longer ring may be a belt.
    CRMD_MAX_LINKAGE_BODIES = 7,

    // A loop of more bodies than this is not tried if it is also wider than this, which spares a large net the search.
    // Its width is the mean over its bodies of how many are as far from the first.
    CRMD_LARGE_LOOP_BODIES = 640,
    CRMD_LARGE_LOOP_WIDTH = 32
};

// A body of the loop that is being ordered.
typedef struct crmd_graph_node {
    int first_arc; // or -1
    int degree;    // its neighbours that have no column yet
    int column;    // or -1
    int mark;      // the latest node that was found to be its neighbour
} crmd_graph_node;

typedef struct crmd_graph_arc {
    int node, next;
} crmd_graph_arc;

typedef struct crmd_loop_planner {
    crmd_world *world;
    crmd_loop_table *table;
    crmd_elimination_node *nodes;
} crmd_loop_planner;

void crmd_release_loops(crm_memory *memory, crmd_loop_table *table) {
    CRM_RELEASE(memory, table->loops);
    CRM_RELEASE(memory, table->bodies);
    CRM_RELEASE(memory, table->columns);
    CRM_RELEASE(memory, table->unknowns);
    CRM_RELEASE(memory, table->joints);
    CRM_RELEASE(memory, table->block_rows);
    CRM_RELEASE(memory, table->blocks);
    CRM_RELEASE(memory, table->rows);
    CRM_RELEASE(memory, table->terms);
    CRM_RELEASE(memory, table->watched);
    CRM_RELEASE(memory, table->watched_joints);
    CRM_RELEASE(memory, table->rejected);
    CRM_RELEASE(memory, table->members);
    CRM_RELEASE(memory, table->member_of);
    CRM_RELEASE(memory, table->place_of);
    CRM_RELEASE(memory, table->nodes);
    CRM_RELEASE(memory, table->arcs);
    CRM_RELEASE(memory, table->by_degree);
}

void crmd_forget_loops(crmd_loop_table *table) {
    table->loops.count = table->bodies.count = table->joints.count = table->block_rows.count = 0;
    table->rows.count = table->terms.count = table->watched.count = table->watched_joints.count = 0;
}

// The dynamic body at the far end of an edge, if it is in a loop too; or else zero.
CRM_INLINE int crmd_loop_neighbor(const crmd_loop_planner *planner, int edge) {
    if (crmd_edge_dynamic_sides(planner->world, edge) != CRMD_BOTH_DYNAMIC) return 0;
    const int other = crmd_joint_other(planner->world, edge);
    return planner->nodes[other].eliminated ? 0 : other;
}

// Whether an edge stands for its joint in a loop: one of its two does.
CRM_INLINE bool crmd_edge_lists_joint(const crmd_loop_planner *planner, int edge) {
    return crmd_one_side_is_dynamic((int)crmd_edge_dynamic_sides(planner->world, edge)) ||
           (edge % 2 && crmd_loop_neighbor(planner, edge));
}

CRM_INLINE void crmd_add_loop_member(crmd_loop_table *table, int body) {
    table->member_of.at[body] = table->members.count;
    table->members.at[table->members.count++] = body;
}

// Lists the loop that has this body. Returns whether it is small or narrow enough to try.
static bool crmd_find_loop_members(const crmd_loop_planner *planner, int first) {
    const crmd_world *world = planner->world;
    crmd_loop_table *table = planner->table;
    int64_t squared_widths = 0;
    table->members.count = 0;
    planner->nodes[first].planned = true;
    crmd_add_loop_member(table, first);
    for (int at = 0, level_end = 0; at < table->members.count; at++) {
        if (at == level_end) {
            level_end = table->members.count;
            squared_widths += (int64_t)(level_end - at) * (level_end - at);
        }
        for (int edge = world->bodies.record[table->members.at[at]].first_joint; edge;
             edge = crmd_next_joint(world, edge)) {
            const int other = crmd_loop_neighbor(planner, edge);
            if (!other || planner->nodes[other].planned) continue;
            planner->nodes[other].planned = true;
            crmd_add_loop_member(table, other);
        }
    }
    return table->members.count <= CRMD_LARGE_LOOP_BODIES ||
           squared_widths <= (int64_t)CRMD_LARGE_LOOP_WIDTH * table->members.count;
}

// Makes `to` a neighbour of `from`, unless it is marked as one.
static bool crmd_add_graph_arc(const crmd_loop_planner *planner, int from, int to) {
    crmd_loop_table *table = planner->table;
    crmd_graph_node *nodes = table->nodes.at;
    if (from == to || nodes[to].mark == from) return true;
    const crmd_graph_arc arc = {to, nodes[from].first_arc};
    nodes[to].mark = from;
    nodes[from].first_arc = table->arcs.count;
    nodes[from].degree++;
    return CRM_PUSH(&planner->world->memory, table->arcs, arc);
}

static bool crmd_queue_graph_node(const crmd_loop_planner *planner, int node) {
    const crm_heap_entry entry = {(double)planner->table->nodes.at[node].degree, (uint32_t)node, node};
    return crm_heap_push(&planner->world->memory, &planner->table->by_degree, entry);
}

static bool crmd_build_loop_graph(const crmd_loop_planner *planner) {
    const crmd_world *world = planner->world;
    crmd_loop_table *table = planner->table;
    const crmd_graph_node blank = {-1, 0, -1, -1};
    if (!CRM_RESERVE(&planner->world->memory, table->nodes, table->members.count)) return false;
    table->arcs.count = table->by_degree.count = 0;
    for (int node = 0; node < table->members.count; node++) table->nodes.at[node] = blank;
    for (int node = 0; node < table->members.count; node++) {
        for (int edge = world->bodies.record[table->members.at[node]].first_joint; edge;
             edge = crmd_next_joint(world, edge)) {
            const int other = crmd_loop_neighbor(planner, edge);
            if (other && !crmd_add_graph_arc(planner, node, table->member_of.at[other])) return false;
        }
        if (!crmd_queue_graph_node(planner, node)) return false;
    }
    return true;
}

// Marks the neighbours of a node, and drops those that have been given a column.
static void crmd_mark_graph_neighbors(crmd_loop_table *table, int node) {
    for (int *link = &table->nodes.at[node].first_arc; *link >= 0;) {
        crmd_graph_arc *arc = &table->arcs.at[*link];
        table->nodes.at[arc->node].mark = node;
        if (table->nodes.at[arc->node].column >= 0)
            *link = arc->next;
        else
            link = &arc->next;
    }
}

// Gives a node the next column, with a block for itself and for each neighbour, and joins those to each other.
static bool crmd_eliminate_graph_node(const crmd_loop_planner *planner, const crmd_loop *loop, int node, int index) {
    crmd_loop_table *table = planner->table;
    crmd_graph_node *nodes = table->nodes.at;
    const crmd_block_column column = {table->block_rows.count - loop->first_block, nodes[node].degree + 1};
    if (!CRM_RESERVE(&planner->world->memory, table->block_rows, table->block_rows.count + column.count)) return false;
    int *rows = table->block_rows.at + table->block_rows.count, count = 1;
    table->block_rows.count += column.count;
    table->columns.at[loop->first_body + index] = column;
    table->bodies.at[loop->first_body + index].body = table->members.at[node];
    nodes[node].column = index;
    rows[0] = node;
    for (int arc = nodes[node].first_arc; arc >= 0; arc = table->arcs.at[arc].next)
        if (nodes[table->arcs.at[arc].node].column < 0) rows[count++] = table->arcs.at[arc].node;
    CRM_ASSERT(count == column.count);
    for (int i = 1; i < count; i++) {
        nodes[rows[i]].degree--;
        if (count > 2) crmd_mark_graph_neighbors(table, rows[i]);
        for (int j = 1; j < count; j++)
            if (!crmd_add_graph_arc(planner, rows[i], rows[j])) return false;
        if (!crmd_queue_graph_node(planner, rows[i])) return false;
    }
    return true;
}

// Turns the blocks' rows from nodes into columns, and puts those of each column in order.
static void crmd_number_block_rows(crmd_loop_table *table, const crmd_loop *loop) {
    for (int index = 0; index < loop->body_count; index++) {
        const crmd_block_column *column = &table->columns.at[loop->first_body + index];
        int *rows = table->block_rows.at + loop->first_block + column->first;
        for (int i = 0; i < column->count; i++) {
            const int row = table->nodes.at[rows[i]].column;
            int at = i;
            for (; at > 0 && rows[at - 1] > row; at--) rows[at] = rows[at - 1];
            rows[at] = row;
        }
    }
}

// An empty loop after those in the table, with room for its bodies.
static bool crmd_begin_loop(const crmd_loop_planner *planner, int body_count, crmd_loop *loop) {
    crmd_loop_table *table = planner->table;
    crm_memory *memory = &planner->world->memory;
    const crmd_loop next = {table->bodies.count,
                            body_count,
                            table->joints.count,
                            0,
                            table->block_rows.count,
                            table->rows.count,
                            table->terms.count,
                            0,
                            0,
                            false};
    *loop = next;
    const int wanted = table->bodies.count + body_count;
    return CRM_RESERVE(memory, table->bodies, wanted) && CRM_RESERVE(memory, table->columns, wanted) &&
           CRM_RESERVE(memory, table->unknowns, wanted);
}

static bool crmd_add_loop_joint(const crmd_loop_planner *planner, crmd_loop *loop, int joint, const int column[2]) {
    crmd_loop_table *table = planner->table;
    crmd_loop_joint entry = {joint, {column[0], column[1]}, 0, 0, 0, 0};
    const int first = crm_min_int(column[0], column[1]), second = crm_max_int(column[0], column[1]);
    if (first >= 0) {
        entry.block = table->columns.at[loop->first_body + first].first;
        while (table->block_rows.at[loop->first_block + entry.block] != second) entry.block++;
    }
    const crmd_row_layout layout = planner->world->joints.edge[joint].layout;
    table->rows.count += layout.rows;
    table->terms.count += layout.locked + CRMD_MAX_ROW_TERMS * (layout.rows - layout.locked);
    loop->row_count += layout.rows;
    loop->joint_count++;
    return CRM_PUSH(&planner->world->memory, table->joints, entry);
}

// A loop of joints that are all free has no rows, but the arrays must still exist.
static bool crmd_keep_loop(const crmd_loop_planner *planner, const crmd_loop *loop) {
    crmd_loop_table *table = planner->table;
    crm_memory *memory = &planner->world->memory;
    table->bodies.count += loop->body_count;
    return CRM_RESERVE(memory, table->blocks, table->block_rows.count) &&
           CRM_RESERVE(memory, table->rows, table->rows.count + 1) &&
           CRM_RESERVE(memory, table->terms, table->terms.count + 1) && CRM_PUSH(memory, table->loops, *loop);
}

static bool crmd_list_loop_joints(const crmd_loop_planner *planner, crmd_loop *loop) {
    const crmd_world *world = planner->world;
    const crmd_loop_table *table = planner->table;
    for (int index = 0; index < loop->body_count; index++) {
        const int body = table->bodies.at[loop->first_body + index].body;
        planner->nodes[body].factored = true;
        for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
            if (!crmd_edge_lists_joint(planner, edge)) continue;
            const int other = crmd_loop_neighbor(planner, edge);
            int column[2];
            column[edge % 2] = index;
            column[1 - edge % 2] = other ? table->nodes.at[table->member_of.at[other]].column : -1;
            if (!crmd_add_loop_joint(planner, loop, edge / 2, column)) return false;
        }
    }
    return true;
}

// A hash of all that the work of ordering the listed members depends on.
static uint64_t crmd_loop_fingerprint(const crmd_loop_planner *planner) {
    const crmd_world *world = planner->world;
    const crmd_loop_table *table = planner->table;
    uint64_t hash = 0;
    for (int node = 0; node < table->members.count; node++) {
        for (int edge = world->bodies.record[table->members.at[node]].first_joint; edge;
             edge = crmd_next_joint(world, edge)) {
            const int other = crmd_loop_neighbor(planner, edge),
                      arc[2] = {node, other ? table->member_of.at[other] : -1};
            hash = crm_fnv_floats(hash, arc, sizeof arc);
        }
    }
    return hash;
}

// Adds the loop of the listed members to the table, unless it would take too much work.
static bool crmd_try_loop(const crmd_loop_planner *planner) {
    crmd_loop_table *table = planner->table;
    crmd_loop loop;
    if (!crmd_begin_loop(planner, table->members.count, &loop) || !crmd_build_loop_graph(planner)) return false;
    const int64_t budget = (int64_t)CRMD_LOOP_WORK_PER_BODY * loop.body_count + CRMD_LOOP_EXTRA_WORK;
    for (int index = 0; index < loop.body_count;) {
        const crm_heap_entry next = crm_heap_pop(&table->by_degree);
        const crmd_graph_node *node = &table->nodes.at[next.index];
        if (node->column >= 0 || node->degree != (int)next.time) continue;
        loop.products += (int64_t)(node->degree + 1) * (node->degree + 2) / 2;
        if (loop.products > budget) {
            table->block_rows.count = loop.first_block;
            table->rejected.at[table->members.at[0]] = crmd_loop_fingerprint(planner);
            return true;
        }
        if (!crmd_eliminate_graph_node(planner, &loop, next.index, index++)) return false;
    }
    crmd_number_block_rows(table, &loop);
    return crmd_list_loop_joints(planner, &loop) && crmd_keep_loop(planner, &loop);
}

// Whether a body is jointed to just two others of its loop and to nothing fixed, and is welded to neither.
static bool crmd_is_belt_link(const crmd_loop_planner *planner, int body) {
    const crmd_world *world = planner->world;
    int neighbors[2] = {0, 0};
    for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
        const crmd_row_layout layout = world->joints.edge[edge / 2].layout;
        if (crmd_one_side_is_dynamic((int)crmd_edge_dynamic_sides(world, edge)) &&
            !crmd_joint_has(layout.type, CRMD_JOINT_PULLS_TO_TARGET))
            return false;
        const int other = crmd_loop_neighbor(planner, edge);
        if (!other) continue;
        if (layout.locked == CRMD_DOFS) return false;
        if (other == neighbors[0] || other == neighbors[1]) continue;
        if (neighbors[1]) return false;
        neighbors[neighbors[0] != 0] = other;
    }
    return neighbors[1] != 0;
}

// Factors the loop of the listed members if it needs that. It is watched unless it is then found to be too much work.
static bool crmd_plan_loop(const crmd_loop_planner *planner) {
    const crmd_world *world = planner->world;
    crm_memory *memory = &planner->world->memory;
    crmd_loop_table *table = planner->table;
    const crm_ints *members = &table->members;
    const bool is_linkage = members->count <= CRMD_MAX_LINKAGE_BODIES;
    crmd_watched_loop loop = {table->watched_joints.count, 0, is_linkage, !is_linkage};
    for (int i = 0; i < members->count; i++) {
        loop.is_belt = loop.is_belt && crmd_is_belt_link(planner, members->at[i]);
        for (int edge = world->bodies.record[members->at[i]].first_joint; edge; edge = crmd_next_joint(world, edge))
            if (crmd_edge_lists_joint(planner, edge) && !CRM_PUSH(memory, table->watched_joints, edge / 2))
                return false;
    }
    loop.joint_count = table->watched_joints.count - loop.first_joint;
    if (loop.joint_count && !crmd_loop_needs_factoring(world, table, &loop))
        return CRM_PUSH(memory, table->watched, loop);
    const uint64_t rejected = table->rejected.at[members->at[0]];
    if (!(rejected && rejected == crmd_loop_fingerprint(planner)) && !crmd_try_loop(planner)) return false;
    if (loop.joint_count && planner->nodes[members->at[0]].factored) return CRM_PUSH(memory, table->watched, loop);
    table->watched_joints.count = loop.first_joint;
    return true;
}

// Makes one joint of an iterated loop a loop by itself.
static bool crmd_plan_lone_joint(const crmd_loop_planner *planner, int joint) {
    crmd_loop_table *table = planner->table;
    const crmd_joint_edge *joint_edge = &planner->world->joints.edge[joint];
    crmd_loop loop;
    if (!crmd_begin_loop(planner, joint_edge->dynamic_sides == CRMD_BOTH_DYNAMIC ? 2 : 1, &loop)) return false;
    loop.is_part = true;
    int column[2] = {-1, -1};
    for (int side = 0, index = 0; side < 2; side++) {
        if (!crmd_side_is_dynamic(joint_edge->dynamic_sides, side)) continue;
        const crmd_block_column blocks = {table->block_rows.count - loop.first_block, loop.body_count - index};
        for (int row = index; row < loop.body_count; row++)
            if (!CRM_PUSH(&planner->world->memory, table->block_rows, row)) return false;
        table->columns.at[loop.first_body + index] = blocks;
        table->bodies.at[loop.first_body + index].body = joint_edge->body[side];
        column[side] = index++;
    }
    return crmd_add_loop_joint(planner, &loop, joint, column) && crmd_keep_loop(planner, &loop);
}

// The iteration has no rows for a joint that pulls its two bodies different ways.
static bool crmd_plan_lone_joints(const crmd_loop_planner *planner) {
    const crmd_world *world = planner->world;
    const crm_ints *members = &planner->table->members;
    for (int i = 0; i < members->count && world->joint_details.count; i++)
        for (int edge = world->bodies.record[members->at[i]].first_joint; edge; edge = crmd_next_joint(world, edge))
            if (crmd_joint_has(world->joints.edge[edge / 2].layout.type, CRMD_JOINT_PULLS_TWO_WAYS) &&
                crmd_edge_lists_joint(planner, edge) && !crmd_plan_lone_joint(planner, edge / 2))
                return false;
    return true;
}

bool crmd_plan_loops(crmd_world *world, crmd_loop_table *table, crmd_elimination_node *nodes, const int *bodies,
                     int count, crmd_joint_span *span) {
    const crmd_loop_planner planner = {world, table, nodes};
    if (!CRM_RESERVE(&world->memory, table->members, count) ||
        !CRM_RESERVE(&world->memory, table->rejected, world->bodies.slots.all.count) ||
        !CRM_RESERVE(&world->memory, table->member_of, world->bodies.slots.all.count))
        return false;
    span->first_loop = table->loops.count;
    for (int i = 0; i < count; i++) {
        const crmd_elimination_node *node = &nodes[bodies[i]];
        if (node->eliminated || node->planned) continue;
        if (crmd_find_loop_members(&planner, bodies[i]) && !crmd_plan_loop(&planner)) return false;
        if (!node->factored && !crmd_plan_lone_joints(&planner)) return false;
    }
    span->loops = table->loops.count - span->first_loop;
    return !span->loops || CRM_RESERVE(&world->memory, table->place_of, world->joints.slots.all.count);
}

void crmd_place_loop_joints(crmd_loop_table *table, const crm_sort_item *order, const crmd_joint_span *span,
                            const crmd_joint_run *runs) {
    if (!span->loops) return;
    for (int run = span->tree_runs; run < span->runs; run++)
        for (int lane = 0; lane < runs[run].count; lane++)
            table->place_of.at[order[runs[run].first + lane].index] = run * CRM_LANES + lane;
    for (int i = table->loops.at[span->first_loop].first_joint; i < table->joints.count; i++) {
        crmd_loop_joint *joint = &table->joints.at[i];
        joint->run = table->place_of.at[joint->joint] / CRM_LANES;
        joint->lane = table->place_of.at[joint->joint] % CRM_LANES;
        joint->end_lane = joint->lane + 1 == runs[joint->run].count ? (int)CRM_LANES : joint->lane + 1;
        CRM_ASSERT(runs[joint->run].factored && order[runs[joint->run].first + joint->lane].index == joint->joint);
    }
}
