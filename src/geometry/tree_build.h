// Builds a tree afresh by sorting its leaves along a Morton curve (Lauterbach et al., "Fast BVH Construction on GPUs",
// 2009), and refits one whose leaves have moved.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "base/sort.h"
#include "carom/carom.h"
#include "geometry/tree.h"

// A leaf's box now, and when its pairs were last looked for.
typedef struct crmd_leaf {
    crmd_bounds aabb, previous_aabb;
} crmd_leaf;

typedef struct crmd_tree_builder {
    crmd_tree *tree;
    int *proxies;
    const crmd_leaf *leaves;
    crm_sort_item *items, *spare;
    crm_memory *memory; // for nodes as they are needed; null if the room has been reserved
} crmd_tree_builder;

// Sorts a range on a grid fitted to that range, so that a far outlier costs a level and not the whole tree's quality.
CRM_INTERNAL void crmd_tree_sort(const crmd_tree_builder *builder, int begin, int end);

// Returns the range's node, or zero when memory runs out.
CRM_INTERNAL int crmd_tree_build_range(const crmd_tree_builder *builder, int begin, int end);

// `scratch` has room for twice the tree's leaves.
CRM_INTERNAL void crmd_tree_rebuild(crmd_tree *tree, int *proxies, const crmd_leaf *leaves, crm_sort_item *scratch);

// Fits every box under `node` to its leaves, and returns the box around them all.
CRM_INTERNAL crmd_bounds crmd_tree_refit(crmd_tree *tree, int node);
