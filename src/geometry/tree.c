// Insertion descends to the child that grows least and splits full nodes on the way up, as an R-tree does (Guttman,
// "R-Trees: A Dynamic Index Structure for Spatial Searching", 1984). Removal collapses a node that is left with one
// child.
#include "geometry/tree.h"

#include "base/assert.h"
#include "math/frame.h"

crmd_bounds crmd_node_bounds(const crmd_node *node) {
    crmd_bounds bounds = crmd_bounds_empty();
    for (int lane = 0; lane < node->count; lane++)
        bounds = crmd_bounds_join(bounds, crmd_aabb_x8_get(&node->aabbs, lane));
    return bounds;
}

int crmd_node_create(crmd_tree *tree) {
    int index = tree->first_free;
    if (index) {
        tree->first_free = tree->nodes.at[index].next_free;
    } else {
        index = crm_max_int(tree->nodes.count, 1);
        tree->nodes.count = index + 1;
    }
    CRM_ASSERT(index < tree->nodes.capacity);
    crmd_node *node = &tree->nodes.at[index];
    CRM_CLEAR(*node);
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        crm_lanes_store(node->aabbs.min[axis], crm_lanes_splat(CRM_HUGE));
        crm_lanes_store(node->aabbs.max[axis], crm_lanes_splat(-CRM_HUGE));
    }
    return index;
}

// Refits the AABBs above a node, up to the first that does not change.
static void crmd_tree_refit_above(crmd_tree *tree, int node) {
    for (int slot = tree->nodes.at[node].parent_slot; slot; slot = tree->nodes.at[node].parent_slot) {
        const crmd_bounds bounds = crmd_node_bounds(&tree->nodes.at[node]);
        node = slot / CRM_LANES;
        const crmd_bounds before = crmd_aabb_x8_get(&tree->nodes.at[node].aabbs, slot % CRM_LANES);
        if (crmd_bounds_clearance(before, bounds) >= 0 && crmd_bounds_clearance(bounds, before) >= 0) return;
        crmd_aabb_x8_set(&tree->nodes.at[node].aabbs, slot % CRM_LANES, bounds);
    }
}

void crmd_tree_enlarge(crmd_tree *tree, int slot, crmd_bounds bounds) {
    for (; slot; slot = tree->nodes.at[slot / CRM_LANES].parent_slot) {
        crmd_aabb_x8 *aabbs = &tree->nodes.at[slot / CRM_LANES].aabbs;
        const crmd_bounds before = crmd_aabb_x8_get(aabbs, slot % CRM_LANES);
        if (crmd_bounds_clearance(before, bounds) >= 0) return;
        crmd_aabb_x8_set(aabbs, slot % CRM_LANES, crmd_bounds_join(before, bounds));
    }
}

// Adds a child to a node. A full node is split at the median of its children's centres, along the axis on which those
// spread most, and the new sibling is added to the parent in the same way.
static void crmd_tree_add_child(crmd_tree *tree, int *proxies, int index, int child, crmd_bounds bounds) {
    crmd_node *node = &tree->nodes.at[index];
    if (node->count < CRM_LANES) {
        crmd_tree_append(tree, proxies, index, child, bounds);
        crmd_tree_refit_above(tree, index);
        return;
    }
    crmd_bounds aabbs[CRM_LANES + 1], spread = crmd_bounds_empty();
    crmd_vec centers[CRM_LANES + 1];
    int children[CRM_LANES + 1];
    for (int i = 0; i <= CRM_LANES; i++) {
        aabbs[i] = i < CRM_LANES ? crmd_aabb_x8_get(&node->aabbs, i) : bounds;
        children[i] = i < CRM_LANES ? node->children[i] : child;
        centers[i] = crmd_add(aabbs[i].min, aabbs[i].max);
        spread = crmd_bounds_join(spread, crmd_bounds_make(centers[i], centers[i]));
        if (i < CRM_LANES) crmd_aabb_x8_set(&node->aabbs, i, crmd_bounds_empty());
    }
    const crmd_vec size = crmd_sub(spread.max, spread.min);
    int axis = 0;
    while (axis < CRMD_DIMENSIONS - 1 && crmd_at(size, axis) < crmd_largest(size)) axis++;
    const int sibling = crmd_node_create(tree);
    node->count = 0;
    for (int i = 0; i <= CRM_LANES; i++) {
        int rank = 0;
        for (int j = 0; j <= CRM_LANES; j++) {
            const float center = crmd_at(centers[i], axis), other = crmd_at(centers[j], axis);
            rank += other < center || (other == center && j < i);
        }
        crmd_tree_append(tree, proxies, rank <= CRM_LANES / 2 ? index : sibling, children[i], aabbs[i]);
    }
    if (!node->parent_slot) {
        tree->root = crmd_node_create(tree);
        crmd_tree_append(tree, proxies, tree->root, index, bounds);
    }
    crmd_tree_set_slot(tree, proxies, node->parent_slot, index, crmd_node_bounds(node));
    crmd_tree_add_child(tree, proxies, node->parent_slot / CRM_LANES, sibling,
                        crmd_node_bounds(&tree->nodes.at[sibling]));
}

// The fraction of a child's present size that is deducted from the cost of inserting into it. One would count growth
// alone; a little less prefers the smaller of two children that both contain the new AABB.
#define CRMD_TREE_SIZE_DISCOUNT 0.95f

// The child with the lowest cost, summed over the axes: size(child + bounds) - CRMD_TREE_SIZE_DISCOUNT size(child).
static int crmd_node_best_child(const crmd_node *node, crmd_bounds bounds) {
    crm_lanes cost = crm_lanes_zero();
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const crm_lanes min = crm_lanes_load(node->aabbs.min[axis]), max = crm_lanes_load(node->aabbs.max[axis]);
        const crm_lanes joined = crm_lanes_sub(crm_lanes_max(max, crm_lanes_splat(crmd_at(bounds.max, axis))),
                                               crm_lanes_min(min, crm_lanes_splat(crmd_at(bounds.min, axis))));
        cost = crm_lanes_add(cost,
                             crm_lanes_sub(joined, crm_lanes_scale(crm_lanes_sub(max, min), CRMD_TREE_SIZE_DISCOUNT)));
    }
    float costs[CRM_LANES];
    crm_lanes_store(costs, cost);
    int best = 0;
    for (int lane = 1; lane < node->count; lane++)
        if (costs[lane] < costs[best]) best = lane;
    return node->children[best];
}

bool crmd_tree_reserve(crm_memory *memory, crmd_tree *tree, int more) {
    const int wanted = tree->leaves + more + 2, capacity = wanted + wanted / 4 + 8;
    if (wanted <= tree->nodes.capacity) return true;
    crmd_node *nodes = (crmd_node *)crm_allocate_items(memory, capacity, sizeof *nodes);
    if (!nodes) return false;
    CRM_CLEAR(nodes[0]);
    if (tree->nodes.count) memcpy(nodes, tree->nodes.at, (size_t)tree->nodes.count * sizeof *nodes);
    CRM_RELEASE(memory, tree->nodes);
    tree->nodes.at = nodes;
    tree->nodes.capacity = capacity;
    return true;
}

void crmd_tree_insert(crmd_tree *tree, int *proxies, int leaf, crmd_bounds bounds) {
    CRM_ASSERT(leaf > 0);
    if (!tree->root) tree->root = crmd_node_create(tree);
    int node = tree->root;
    for (int child = node; child > 0; child = crmd_node_best_child(&tree->nodes.at[node], bounds)) node = child;
    crmd_tree_add_child(tree, proxies, node, -leaf, bounds);
    tree->leaves++;
}

void crmd_tree_remove(crmd_tree *tree, int *proxies, int leaf) {
    const int slot = proxies[leaf];
    int index = slot / CRM_LANES;
    CRM_ASSERT(index > 0 && index < tree->nodes.count);
    crmd_node *node = &tree->nodes.at[index];
    CRM_ASSERT(slot % CRM_LANES < node->count && node->children[slot % CRM_LANES] == -leaf);
    const int last = --node->count;
    crmd_tree_set_slot(tree, proxies, slot, node->children[last], crmd_aabb_x8_get(&node->aabbs, last));
    crmd_aabb_x8_set(&node->aabbs, last, crmd_bounds_empty());
    node->children[last] = 0;
    proxies[leaf] = 0;
    tree->leaves--;
    // The root may hold a single leaf, but not a single node.
    const bool redundant = node->count == 1 && (node->parent_slot || node->children[0] > 0);
    if (redundant) {
        // An only child takes its parent's place.
        const int emptied = index, above = node->parent_slot;
        if (above) {
            crmd_tree_set_slot(tree, proxies, above, node->children[0], crmd_aabb_x8_get(&node->aabbs, 0));
            index = above / CRM_LANES;
        } else {
            index = tree->root = node->children[0];
            tree->nodes.at[index].parent_slot = 0;
        }
        node->next_free = tree->first_free;
        tree->first_free = emptied;
    }
    crmd_tree_refit_above(tree, index);
}

void crmd_tree_move(crmd_tree *tree, int *proxies, int leaf, crmd_bounds bounds) {
    const int slot = proxies[leaf];
    crmd_node *node = &tree->nodes.at[slot / CRM_LANES];
    const crmd_bounds neighborhood = crmd_bounds_grow(bounds, 0.5f * crmd_smallest(crmd_sub(bounds.max, bounds.min)));
    const unsigned siblings = ((1u << node->count) - 1) & ~(1u << slot % CRM_LANES);
    if (crmd_aabb_x8_overlap(&node->aabbs, neighborhood) & siblings) {
        crmd_aabb_x8_set(&node->aabbs, slot % CRM_LANES, bounds);
        crmd_tree_refit_above(tree, slot / CRM_LANES);
        return;
    }
    crmd_tree_remove(tree, proxies, leaf);
    crmd_tree_insert(tree, proxies, leaf, bounds);
}

void crmd_tree_query(const crmd_tree *tree, int node, crmd_bounds bounds, void (*visit)(void *context, int leaf),
                     void *context) {
    if (!node) return;
    const crmd_node *at = &tree->nodes.at[node];
    for (unsigned hits = crmd_aabb_x8_overlap(&at->aabbs, bounds) & ((1u << at->count) - 1); hits; hits &= hits - 1) {
        const int child = at->children[crm_lowest_bit(hits)];
        if (child < 0)
            visit(context, -child);
        else
            crmd_tree_query(tree, child, bounds, visit, context);
    }
}
