// Builds an AABB tree from scratch, and refits one whose leaves have moved.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "base/sort.h"
#include "carom/carom.h"
#include "geometry/tree.h"

// A leaf's AABB now, and when its pairs were last looked for.
typedef struct crmd_leaf {
    crmd_bounds aabb, previous_aabb;
} crmd_leaf;

typedef struct crmd_tree_builder {
    crmd_tree *tree;
    int *proxies;
    const crmd_leaf *leaves;      // indexed by leaf
    crm_sort_item *items, *spare; // the leaves with their Morton codes, and as much scratch
    crm_memory *memory;           // for nodes as they are needed; null if the room has been reserved
} crmd_tree_builder;

// Sorts a range of items by Morton code. The grid is fitted to that range, so that a far outlier costs a level and not
// the whole tree's quality.
CRM_INTERNAL void crmd_tree_sort(const crmd_tree_builder *builder, int begin, int end);

// Builds the subtree over a sorted range that is not empty. Returns its node, or zero when memory runs out.
CRM_INTERNAL int crmd_tree_build_range(const crmd_tree_builder *builder, int begin, int end);

// Rebuilds a tree over the same leaves, with the AABBs in `leaves`. `scratch` has room for twice the tree's leaves.
CRM_INTERNAL void crmd_tree_rebuild(crmd_tree *tree, int *proxies, const crmd_leaf *leaves, crm_sort_item *scratch);

// Fits every AABB under `node` to its leaves, and returns their union.
CRM_INTERNAL crmd_bounds crmd_tree_refit(crmd_tree *tree, int node);
