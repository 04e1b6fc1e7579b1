// A dynamic AABB tree with up to eight children in a node, which SIMD tests at once. This module edits it a leaf at a
// time and queries it; tree_build.h rebuilds and refits it.
//
// A leaf is a positive integer of the caller's. A slot is a place in a node: its index times eight, plus a lane. Slot
// zero and node zero mean none. `proxies` is the caller's array of each leaf's slot; the trees of a world share one.
//
// Every node but the root has at least two children, in its first lanes. Leaves may be at any depth.
#pragma once

#include "base/assert.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/vector.h"

#include <string.h>

// Eight AABBs. One that is not in use has min > max.
typedef struct crmd_aabb_x8 {
    float min[CRMD_DIMENSIONS][CRM_LANES], max[CRMD_DIMENSIONS][CRM_LANES];
} crmd_aabb_x8;

typedef struct crmd_node {
    CRM_QUADS crmd_aabb_x8 aabbs;
    int children[CRM_LANES]; // a node, or minus a leaf
    int count;
    int parent_slot; // zero in the root
    int next_free;   // in the free list
    unsigned moved;  // lanes whose leaves are looking for new pairs
} crmd_node;

// Insertions and loading clamp moves_since_build to this, so that it cannot overflow.
enum { CRMD_MAX_TREE_MOVES = 1 << 30 };

typedef struct crmd_tree {
    CRM_ARRAY(crmd_node) nodes; // node zero is not used
    int root, first_free, leaves;
    int moves_since_build; // leaves added or moved; the caller counts them, to decide when to rebuild
} crmd_tree;

CRM_INLINE crmd_bounds crmd_aabb_x8_get(const crmd_aabb_x8 *aabbs, int lane) {
    float floats[2][CRMD_DIMENSIONS];
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        floats[0][axis] = aabbs->min[axis][lane];
        floats[1][axis] = aabbs->max[axis][lane];
    }
    crmd_bounds bounds;
    memcpy(&bounds, floats, sizeof bounds);
    return bounds;
}

CRM_INLINE void crmd_aabb_x8_set(crmd_aabb_x8 *aabbs, int lane, crmd_bounds bounds) {
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        aabbs->min[axis][lane] = crmd_at(bounds.min, axis);
        aabbs->max[axis][lane] = crmd_at(bounds.max, axis);
    }
}

// A bit for each lane whose AABB overlaps `bounds`, exactly as crmd_bounds_overlap decides.
CRM_INLINE unsigned crmd_aabb_x8_overlap(const crmd_aabb_x8 *aabbs, crmd_bounds bounds) {
    crm_lanes apart = crm_lanes_zero();
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const crm_lanes above =
            crm_lanes_less(crm_lanes_splat(crmd_at(bounds.max, axis)), crm_lanes_load(aabbs->min[axis]));
        const crm_lanes below =
            crm_lanes_less(crm_lanes_load(aabbs->max[axis]), crm_lanes_splat(crmd_at(bounds.min, axis)));
        apart = crm_lanes_or(apart, crm_lanes_or(above, below));
    }
    return ~crm_lanes_bits(apart) & 255;
}

// The same for the AABB in one lane of `others`.
CRM_INLINE unsigned crmd_aabb_x8_overlap_lane(const crmd_aabb_x8 *aabbs, const crmd_aabb_x8 *others, int lane) {
    crm_lanes apart = crm_lanes_zero();
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const crm_lanes above =
            crm_lanes_less(crm_lanes_splat(others->max[axis][lane]), crm_lanes_load(aabbs->min[axis]));
        const crm_lanes below =
            crm_lanes_less(crm_lanes_load(aabbs->max[axis]), crm_lanes_splat(others->min[axis][lane]));
        apart = crm_lanes_or(apart, crm_lanes_or(above, below));
    }
    return ~crm_lanes_bits(apart) & 255;
}

// The union of its children's AABBs.
CRM_INTERNAL crmd_bounds crmd_node_bounds(const crmd_node *node);

// Returns a node with no children or parent. The caller has reserved the room.
CRM_INTERNAL int crmd_node_create(crmd_tree *tree);

// Puts a child, which is a node or minus a leaf, in a slot, and points the child back at that slot.
CRM_INLINE void crmd_tree_set_slot(crmd_tree *tree, int *proxies, int slot, int child, crmd_bounds bounds) {
    CRM_ASSERT(slot >= CRM_LANES && slot / CRM_LANES < tree->nodes.count);
    CRM_ASSERT(child != 0 && child < tree->nodes.count);
    crmd_node *node = &tree->nodes.at[slot / CRM_LANES];
    node->children[slot % CRM_LANES] = child;
    crmd_aabb_x8_set(&node->aabbs, slot % CRM_LANES, bounds);
    if (child < 0)
        proxies[-child] = slot;
    else
        tree->nodes.at[child].parent_slot = slot;
}

// Adds a child to a node that is not full. The AABBs above it are not updated.
CRM_INLINE void crmd_tree_append(crmd_tree *tree, int *proxies, int node, int child, crmd_bounds bounds) {
    CRM_ASSERT(tree->nodes.at[node].count < CRM_LANES);
    crmd_tree_set_slot(tree, proxies, node * CRM_LANES + tree->nodes.at[node].count++, child, bounds);
}

// Grows the AABB in a slot, and those above it, to contain `bounds`.
CRM_INTERNAL void crmd_tree_enlarge(crmd_tree *tree, int slot, crmd_bounds bounds);

// Makes room for `more` leaves, however the tree is then rebuilt or edited: every node but the root has two children
// or more, so there are never more nodes than leaves. Most of that room is never used, and so is left untouched.
CRM_INTERNAL bool crmd_tree_reserve(crm_memory *memory, crmd_tree *tree, int more);

// The room must have been reserved.
CRM_INTERNAL void crmd_tree_insert(crmd_tree *tree, int *proxies, int leaf, crmd_bounds bounds);

CRM_INTERNAL void crmd_tree_remove(crmd_tree *tree, int *proxies, int leaf);

// Gives a leaf another AABB. It stays in its node while it is beside another child of that.
CRM_INTERNAL void crmd_tree_move(crmd_tree *tree, int *proxies, int leaf, crmd_bounds bounds);

// Calls `visit` with each leaf under `node` whose AABB overlaps `bounds`. `node` may be zero, as an empty tree's root
// is.
CRM_INTERNAL void crmd_tree_query(const crmd_tree *tree, int node, crmd_bounds bounds,
                                  void (*visit)(void *context, int leaf), void *context);
