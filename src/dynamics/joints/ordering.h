// Puts the joints of a group in the order in which they are solved, and cuts that into batches.
#pragma once

#include "base/scalar.h"
#include "base/sort.h"
#include "carom/carom.h"
#include "world/world.h"

// A batch to be.
typedef struct crmd_joint_run {
    int first, count; // in the order
    int first_row, first_factor, first_drive;
    int level_begin, level_end; // the runs of its rank
    bool in_loop, closes_loop;
} crmd_joint_run;

// A group's share of the joints. Its runs start at the same index as its joints.
typedef struct crmd_joint_span {
    int first, count;
    int runs, tree_runs; // those in trees come first
    int rows, factors, drives;
} crmd_joint_span;

typedef struct crmd_elimination_node {
    uint32_t left;  // its joints to dynamic bodies that are not yet peeled; in a loop, the ranks that it is in
    uint32_t level; // one past that of its latest joint, or CRMD_ELIMINATED
    bool grounded;  // its joints so far tie it to something fixed
} crmd_elimination_node;

// Bits of the key that joints are sorted by, from the top: the rank, whether a brace or in a loop, the form, and the
// duty.
enum { CRMD_LOOP_BIT = 1 << 10, CRMD_LOOP_CLOSURE_BIT = 1 << 11, CRMD_LEVEL_SHIFT = 12 };

typedef struct crmd_ordering {
    const crmd_world *world;
    crmd_elimination_node *nodes; // by body
    crm_sort_item *order;
    int count;
    uint32_t levels;
} crmd_ordering;

// A body that hangs from something fixed waits until there is no other leaf. It then tends to be the root, where a
// drive feels the whole tree. `queue` has room for the bodies.
CRM_INTERNAL void crmd_eliminate_trees(crmd_ordering *ordering, const int *bodies, int count, int *queue);

// Colours greedily. A joint for which no colour is left has a rank to itself.
CRM_INTERNAL void crmd_color_loops(crmd_ordering *ordering, const int *bodies, int count);

CRM_INTERNAL void crmd_split_into_runs(const crmd_world *world, const crm_sort_item *order, crmd_joint_span *span,
                                       crmd_joint_run *runs);
