// A bounding volume tree whose nodes hold eight boxes, one to a lane. This file keeps it up a leaf at a time;
// tree_build.h builds it afresh.
#pragma once

#include "base/lanes.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/vector.h"

#include <string.h>

// Eight boxes. One that is not in use is empty.
typedef struct crmd_aabb_x8 {
    float min[CRMD_DIMENSIONS][CRM_LANES], max[CRMD_DIMENSIONS][CRM_LANES];
} crmd_aabb_x8;

// A seat is a node's index times eight plus a lane. Zero is no seat.
typedef struct crmd_node {
    CRM_QUADS crmd_aabb_x8 aabbs;
    int children[CRM_LANES]; // a node, or minus a leaf
    int count;
    int parent_slot; // in its parent; in a free node, the next free one
    unsigned moved;  // lanes whose leaves are looking for new pairs
} crmd_node;

typedef struct crmd_tree {
    CRM_ARRAY(crmd_node) nodes; // the first is not used
    int root, first_free, leaves;
    int moves_since_build; // leaves added or moved since it was built
} crmd_tree;

CRM_INLINE crmd_bounds crmd_aabb_x8_get(const crmd_aabb_x8 *boxes, int lane) {
    float floats[2][CRMD_DIMENSIONS];
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        floats[0][axis] = boxes->min[axis][lane];
        floats[1][axis] = boxes->max[axis][lane];
    }
    crmd_bounds bounds;
    memcpy(&bounds, floats, sizeof bounds);
    return bounds;
}

CRM_INLINE void crmd_aabb_x8_set(crmd_aabb_x8 *boxes, int lane, crmd_bounds bounds) {
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        boxes->min[axis][lane] = crmd_at(bounds.min, axis);
        boxes->max[axis][lane] = crmd_at(bounds.max, axis);
    }
}

// A bit for each lane whose box overlaps `bounds`, exactly as crmd_bounds_overlap decides.
CRM_INLINE unsigned crmd_aabb_x8_overlap(const crmd_aabb_x8 *boxes, crmd_bounds bounds) {
    crm_lanes apart = crm_lanes_zero();
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const crm_lanes above =
            crm_lanes_less(crm_lanes_splat(crmd_at(bounds.max, axis)), crm_lanes_load(boxes->min[axis]));
        const crm_lanes below =
            crm_lanes_less(crm_lanes_load(boxes->max[axis]), crm_lanes_splat(crmd_at(bounds.min, axis)));
        apart = crm_lanes_either(apart, crm_lanes_either(above, below));
    }
    return ~crm_lanes_bits(apart) & 255;
}

CRM_INTERNAL crmd_bounds crmd_node_bounds(const crmd_node *node);

// The caller has reserved the room.
CRM_INTERNAL int crmd_node_create(crmd_tree *tree);

// `seats` says where each leaf is; the trees of a world share it.
CRM_INLINE void crmd_tree_set_slot(crmd_tree *tree, int *proxies, int proxy, int child, crmd_bounds bounds) {
    crmd_node *node = &tree->nodes.at[proxy / CRM_LANES];
    node->children[proxy % CRM_LANES] = child;
    crmd_aabb_x8_set(&node->aabbs, proxy % CRM_LANES, bounds);
    if (child < 0)
        proxies[-child] = proxy;
    else
        tree->nodes.at[child].parent_slot = proxy;
}

CRM_INLINE void crmd_tree_append(crmd_tree *tree, int *proxies, int node, int child, crmd_bounds bounds) {
    crmd_tree_set_slot(tree, proxies, node * CRM_LANES + tree->nodes.at[node].count++, child, bounds);
}

// Makes the box at a seat, and those above it, hold `bounds` too.
CRM_INTERNAL void crmd_tree_enlarge(crmd_tree *tree, int proxy, crmd_bounds bounds);

// Makes room for `more` leaves, however the tree is then rebuilt or edited: every node but the root has two children
// or more, so there are never more nodes than leaves. Most of that room is never used, and so is left untouched.
CRM_INTERNAL bool crmd_tree_reserve(crm_memory *memory, crmd_tree *tree, int more);

CRM_INTERNAL void crmd_tree_insert(crmd_tree *tree, int *proxies, int leaf, crmd_bounds bounds);

CRM_INTERNAL void crmd_tree_remove(crmd_tree *tree, int *proxies, int leaf);

// Calls `visit` with each leaf under `node` whose box overlaps `bounds`.
CRM_INTERNAL void crmd_tree_query(const crmd_tree *tree, int node, crmd_bounds bounds,
                                  void (*visit)(void *context, int leaf), void *context);
