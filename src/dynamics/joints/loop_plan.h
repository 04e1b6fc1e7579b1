// Chooses the loops of joints that are solved exactly, and lays out their sparse matrices.
//
// A loop here is a connected set of the dynamic bodies that remain when the trees have been eliminated (ordering.h),
// with their joints to each other and to fixed bodies. It is factored while its loads call for that (loop_stretch.h),
// if it is narrow, as a linkage, a gear train or a truss is. Any other is iterated.
#pragma once

#include "base/heap.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/joints/block_cholesky.h"
#include "dynamics/joints/ordering.h"
#include "world/world.h"

// Ranges of the arrays in crmd_loop_table. Its bodies are in elimination order, and each has a column of the matrix.
typedef struct crmd_loop {
    int first_body, body_count;
    int first_joint, joint_count;
    int first_block;
    int first_row, first_term;
    int row_count;
    int64_t products; // of two blocks, in one factorisation
    bool is_part;     // of a loop that is iterated, and so must be as soft as the rest of that
} crmd_loop;

// A loop that is factored, or may be once it bears more.
typedef struct crmd_watched_loop {
    int first_joint, joint_count; // in the table's watched_joints
    bool is_linkage;              // it has only a few bodies
    bool is_belt;                 // a long ring of links that bend, with no joint to anything fixed
} crmd_watched_loop;

typedef struct crmd_loop_body {
    int body;
    crmd_block root; // G, the lower triangular factor of its articulated inverse inertia W = G G^T
} crmd_loop_body;

typedef struct crmd_loop_joint {
    int joint;
    int column[2]; // of each body, or -1 for a fixed one
    int block;     // where those two meet in the matrix, if there are two
    int run, lane; // its place in the group's batches
    int end_lane;  // one past the last that repeats it
} crmd_loop_joint;

// A row of a joint that has terms: see loop_solver.c.
typedef struct crmd_loop_row {
    crmd_block_vector scaled[2]; // G^T J^T for each side
    double stiffness;            // with which it is in the factored matrix
    double speed;                // before the pass
    int joint, index;            // among the loop's joints, and that joint's rows
    int first_term, term_count;
} crmd_loop_row;

// One cause of impulse on a row: its lock, spring, motor, or lower or upper limit.
typedef struct crmd_loop_term {
    double base, stiffness; // it asks for an impulse of base - stiffness speed
    double impulse;         // so far
    float low, high;        // the bounds on that
    bool at_bound;
    uint8_t kind;
} crmd_loop_term;

enum { CRMD_MAX_ROW_TERMS = 4 };

typedef struct crmd_loop_table {
    CRM_ARRAY(crmd_loop) loops;
    CRM_ARRAY(crmd_loop_body) bodies;
    CRM_ARRAY(crmd_block_column) columns;  // one for each of those
    CRM_ARRAY(crmd_block_vector) unknowns; // and again
    CRM_ARRAY(crmd_loop_joint) joints;
    crm_ints block_rows;
    CRM_ARRAY(crmd_block) blocks;
    CRM_ARRAY(crmd_loop_row) rows;
    CRM_ARRAY(crmd_loop_term) terms;
    CRM_ARRAY(crmd_watched_loop) watched;
    crm_ints watched_joints;

    // By the first body of a loop: the fingerprint of the latest one there that was too much work. Islands may be
    // rebuilt in every step, and this spares such a loop the same search each time.
    CRM_ARRAY(uint64_t) rejected;

    // Scratch for planning.
    crm_ints members;   // the bodies of one loop, in breadth-first order
    crm_ints member_of; // by body: its index there
    crm_ints place_of;  // by joint: its run times CRM_LANES, plus its lane
    CRM_ARRAY(struct crmd_graph_node) nodes;
    CRM_ARRAY(struct crmd_graph_arc) arcs;
    crm_heap by_degree;
} crmd_loop_table;

CRM_INTERNAL void crmd_release_loops(crm_memory *memory, crmd_loop_table *table);

// Before the first group is planned.
CRM_INTERNAL void crmd_forget_loops(crmd_loop_table *table);

// After crmd_eliminate_trees: adds the loops among a group's bodies that will be factored to the table and the span,
// and marks their nodes. False when memory runs out.
CRM_INTERNAL bool crmd_plan_loops(crmd_world *world, crmd_loop_table *table, crmd_elimination_node *nodes,
                                  const int *bodies, int count, crmd_joint_span *span);

// After crmd_split_into_runs: tells the joints of the span's loops where they are in its batches.
CRM_INTERNAL void crmd_place_loop_joints(crmd_loop_table *table, const crm_sort_item *order,
                                         const crmd_joint_span *span, const crmd_joint_run *runs);
