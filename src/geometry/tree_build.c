// A linear BVH: the leaves are sorted along a Morton curve, and ranges are split where their codes first differ
// (Lauterbach et al., "Fast BVH Construction on GPUs", 2009).
#include "geometry/tree_build.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "math/frame.h"
#include "math/vector.h"

// Spaces out the low bits of a cell number so that those of the other axes fit between them.
CRM_INLINE uint32_t crmd_spread_bits(uint32_t x) {
    const uint32_t masks[2][4] = {{0x00FF00FF, 0x0F0F0F0F, 0x33333333, 0x55555555},
                                  {0x030000FF, 0x0300F00F, 0x030C30C3, 0x09249249}};
    CRM_UNROLL for (int i = 0; i < 4; i++) x =
        (x | x << (CRMD_DIMENSIONS - 1) * (8 >> i)) & masks[CRMD_DIMENSIONS - 2][i];
    return x;
}

// Keeps the grid's scale finite when all the centres coincide.
#define CRMD_MIN_MORTON_EXTENT 1e-20f

void crmd_tree_sort(const crmd_tree_builder *builder, int begin, int end) {
    crmd_bounds spread = crmd_bounds_empty();
    for (int i = begin; i < end; i++) {
        const crmd_bounds aabb = builder->leaves[builder->items[i].index].aabb;
        const crmd_vec center = crmd_add(aabb.min, aabb.max);
        spread = crmd_bounds_join(spread, crmd_bounds_make(center, center));
    }
    const float cells = (float)((1 << 30 / CRMD_DIMENSIONS) - 1);
    const float scale = cells / crm_max(crmd_largest(crmd_sub(spread.max, spread.min)), CRMD_MIN_MORTON_EXTENT);
    for (int i = begin; i < end; i++) {
        const crmd_bounds aabb = builder->leaves[builder->items[i].index].aabb;
        const crmd_vec cell = crmd_scale(crmd_sub(crmd_add(aabb.min, aabb.max), spread.min), scale);
        uint32_t key = 0;
        CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) key |=
            crmd_spread_bits((uint32_t)crm_clamp(crmd_at(cell, axis), 0, cells)) << axis;
        builder->items[i].key = key;
    }
    crm_sort(builder->items + begin, builder->spare, end - begin);
}

// Splits a sorted range at the highest bit in which its codes differ. A range within one cell is first sorted again on
// a finer grid, and is halved if its centres coincide.
static int crmd_tree_split(const crmd_tree_builder *builder, int begin, int end) {
    CRM_ASSERT(end - begin >= 2);
    const crm_sort_item *items = builder->items;
    if (items[begin].key == items[end - 1].key) crmd_tree_sort(builder, begin, end);
    const uint32_t first = items[begin].key, last = items[end - 1].key;
    if (first == last) return begin + (end - begin) / 2;
    int low = begin, high = end - 1;
    while (high - low > 1) {
        const int middle = low + (high - low) / 2;
        if ((items[middle].key ^ first) < (items[middle].key ^ last))
            low = middle;
        else
            high = middle;
    }
    return high;
}

int crmd_tree_build_range(const crmd_tree_builder *builder, int begin, int end) {
    CRM_ASSERT(begin < end);
    crmd_tree *tree = builder->tree;
    if (builder->memory && !CRM_RESERVE(builder->memory, tree->nodes, tree->nodes.count + 2)) return 0;
    const int node = crmd_node_create(tree);
    // Splits the largest part until there are eight, or each fits in one node.
    int cuts[CRM_LANES + 1] = {begin, end}, parts = 1;
    if (end - begin <= CRM_LANES)
        for (parts = 0; begin + parts < end; parts++) cuts[parts + 1] = begin + parts + 1;
    while (parts < CRM_LANES) {
        int largest = 0;
        for (int i = 1; i < parts; i++)
            if (cuts[i + 1] - cuts[i] > cuts[largest + 1] - cuts[largest]) largest = i;
        if (cuts[largest + 1] - cuts[largest] <= CRM_LANES) break;
        for (int i = ++parts; i > largest + 1; i--) cuts[i] = cuts[i - 1];
        cuts[largest + 1] = crmd_tree_split(builder, cuts[largest], cuts[largest + 2]);
    }
    for (int i = 0; i < parts; i++) {
        if (cuts[i + 1] - cuts[i] == 1) {
            const int leaf = builder->items[cuts[i]].index;
            crmd_tree_append(tree, builder->proxies, node, -leaf, builder->leaves[leaf].aabb);
        } else {
            const int child = crmd_tree_build_range(builder, cuts[i], cuts[i + 1]);
            if (!child) return 0;
            crmd_tree_append(tree, builder->proxies, node, child, crmd_node_bounds(&tree->nodes.at[child]));
        }
    }
    return node;
}

static int crmd_tree_collect_leaves(const crmd_tree *tree, int node, crm_sort_item *items, int count) {
    const crmd_node *at = &tree->nodes.at[node];
    for (int lane = 0; lane < at->count; lane++) {
        if (at->children[lane] < 0)
            items[count++].index = -at->children[lane];
        else
            count = crmd_tree_collect_leaves(tree, at->children[lane], items, count);
    }
    return count;
}

void crmd_tree_rebuild(crmd_tree *tree, int *proxies, const crmd_leaf *leaves, crm_sort_item *scratch) {
    tree->moves_since_build = 0;
    if (!tree->leaves) return;
    const crmd_tree_builder builder = {tree, proxies, leaves, scratch, scratch + tree->leaves, NULL};
    const int collected = crmd_tree_collect_leaves(tree, tree->root, scratch, 0);
    CRM_ASSERT(collected == tree->leaves);
    crmd_tree_sort(&builder, 0, tree->leaves);
    tree->nodes.count = tree->first_free = 0;
    tree->root = crmd_tree_build_range(&builder, 0, tree->leaves);
}

crmd_bounds crmd_tree_refit(crmd_tree *tree, int node) {
    CRM_ASSERT(node > 0 && node < tree->nodes.count);
    crmd_node *at = &tree->nodes.at[node];
    for (int lane = 0; lane < at->count; lane++)
        if (at->children[lane] > 0) crmd_aabb_x8_set(&at->aabbs, lane, crmd_tree_refit(tree, at->children[lane]));
    return crmd_node_bounds(at);
}
