// Puts the joints of a group of islands in the order in which they are solved, and splits that into batches.
//
// Each joint gets a level. Those of one level share no dynamic body, and can be solved at the same time. Joints in
// trees come first, from the leaves to the root, and then those in loops. The steps are crmd_eliminate_trees; if any
// joints remain, crmd_plan_loops (loop_plan.h) and crmd_color_loops; crmd_sort_joints; and crmd_split_into_runs.
// "Fixed" means static or kinematic.
//
// The order also shows which joints are `braced`: welds and sliders, which cannot fold, and those of a chain with both
// ends fixed. crmd_watch_loops adds those of frames. A ragdoll or a hanging chain has none.
#pragma once

#include "base/scalar.h"
#include "base/sort.h"
#include "carom/carom.h"
#include "world/world.h"

// Up to eight consecutive joints with the same sort key, which become one crmd_joint_batch.
typedef struct crmd_joint_run {
    int first, count;                         // in the group's order
    int first_row, first_factor, first_drive; // in the solver's workspace
    int level_begin, level_end;               // the range of runs that have its level
    bool in_loop;                             // in a loop of dynamic bodies, or on a path between such loops
    bool closes_loop;                         // in a tree, which it connects to something fixed for a second time
    bool factored;                            // in a loop that is solved exactly
    bool has_later_joints[2];                 // by side: some dynamic body there has a joint of a later level
} crmd_joint_run;

// A group's range of the solver's joints. Its runs start at the same index as its joints.
typedef struct crmd_joint_span {
    int first, count;
    int runs, tree_runs;       // those in trees come first
    int rows, factors, drives; // how many of each its batches need
    int first_loop, loops;     // those that are factored, in the solver's table of them
    int in_trees;              // how many of its joints are in trees
    uint32_t tree_levels;      // and how many levels those have
} crmd_joint_span;

// A dynamic body, while its group is being ordered.
typedef struct crmd_elimination_node {
    uint32_t degree;      // its joints to dynamic bodies that are not yet eliminated
    uint32_t next_level;  // one past the level of its latest joint in a tree
    uint32_t loop_colors; // a bit for each colour that one of its joints in loops has
    bool eliminated;      // all its joints have a level
    bool grounded;        // the joints that have a level connect it to something fixed
    bool planned;         // it is in a loop, for which a way of solving has been chosen
    bool factored;        // and that is the exact one
} crmd_elimination_node;

// A joint's sort key has, from the top bit: its level, whether it closes a loop, whether it is in one, and all else
// that the joints of a batch must have in common. Both of those bits together mean a loop that is factored.
enum { CRMD_LOOP_BIT = 1 << 10, CRMD_LOOP_CLOSURE_BIT = 1 << 11, CRMD_LEVEL_SHIFT = 12 };

typedef struct crmd_ordering {
    const crmd_world *world;
    crmd_elimination_node *nodes; // by body
    crm_sort_item *order;         // keys and joints, with room for all those of the group
    int count;                    // in the order so far
    uint32_t levels;              // one past the highest so far
} crmd_ordering;

// Starts an empty order with the joints in trees. `bodies` are all those of the group, and `queue` has room for as
// many.
CRM_INTERNAL void crmd_eliminate_trees(crmd_ordering *ordering, const int *bodies, int count, int *queue);

// Adds the remaining joints by greedy graph colouring, a level for each colour. A joint for which none of the 32
// colours is free has a level to itself.
CRM_INTERNAL void crmd_color_loops(crmd_ordering *ordering, const int *bodies, int count);

// Sorts by key, and joints of one key by their locked axes. `spare` is scratch for as many.
CRM_INTERNAL void crmd_sort_joints(const crmd_world *world, crm_sort_item *order, crm_sort_item *spare, int count);

// Splits the span->count joints of a sorted order, and sets the span's other counts. `runs` has room for one run for
// each joint.
CRM_INTERNAL void crmd_split_into_runs(const crmd_world *world, const crmd_elimination_node *nodes,
                                       const crm_sort_item *order, crmd_joint_span *span, crmd_joint_run *runs);
