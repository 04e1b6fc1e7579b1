// A depth-first traversal that takes each node's children nearest first, so that the limit falls early.
#include "geometry/tree_walk.h"

#include "base/assert.h"
#include "base/lanes.h"

// Writes the distance to each AABB, and returns a bit for each that is within the limit. A cast uses the slab test (Kay
// and Kajiya, 1986), and hits if enter <= leave:
//     enter = max(0, (near side - leading) inverse),  leave = min(limit, (far side - trailing) inverse),  over all axes
CRM_INLINE unsigned crmd_tree_walk_distances(const crmd_tree_walk *walk, const crmd_aabb_x8 *aabbs,
                                             float distances[CRM_LANES]) {
    crm_lanes enter = crm_lanes_zero(), leave = crm_lanes_splat(*walk->limit);
    if (walk->along_line) {
        CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
            const crm_lanes inverse = crm_lanes_splat(walk->inverse[axis]);
            const crm_lanes min = crm_lanes_load(aabbs->min[axis]), max = crm_lanes_load(aabbs->max[axis]);
            const crm_lanes backwards = crm_lanes_less(inverse, crm_lanes_zero());
            const crm_lanes front =
                crm_lanes_sub(crm_lanes_select(backwards, max, min), crm_lanes_splat(walk->leading[axis]));
            const crm_lanes back =
                crm_lanes_sub(crm_lanes_select(backwards, min, max), crm_lanes_splat(walk->trailing[axis]));
            enter = crm_lanes_max(enter, crm_lanes_mul(front, inverse));
            leave = crm_lanes_min(leave, crm_lanes_mul(back, inverse));
        }
    } else {
        CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
            const crm_lanes outside =
                crm_lanes_max(crm_lanes_offset(crm_lanes_load(aabbs->min[axis]), -walk->leading[axis]),
                              crm_lanes_sub(crm_lanes_splat(walk->trailing[axis]), crm_lanes_load(aabbs->max[axis])));
            enter = crm_lanes_add_mul(enter, crm_lanes_max(outside, crm_lanes_zero()), outside);
        }
        enter = crm_lanes_sqrt(enter);
    }
    crm_lanes_store(distances, enter);
    return ~crm_lanes_bits(crm_lanes_less(leave, enter));
}

void crmd_tree_walk_nearest(const crmd_tree *tree, int node, const crmd_tree_walk *walk) {
    CRM_ASSERT(node > 0 && node < tree->nodes.count);
    const crmd_node *at = &tree->nodes.at[node];
    float distances[CRM_LANES];
    for (unsigned hits = crmd_tree_walk_distances(walk, &at->aabbs, distances) & ((1u << at->count) - 1); hits;) {
        int lane = crm_lowest_bit(hits);
        for (unsigned rest = hits & (hits - 1); rest; rest &= rest - 1)
            lane = distances[crm_lowest_bit(rest)] < distances[lane] ? crm_lowest_bit(rest) : lane;
        if (distances[lane] > *walk->limit) return;
        hits ^= 1u << lane;
        if (at->children[lane] < 0)
            walk->visit(walk->context, -at->children[lane]);
        else
            crmd_tree_walk_nearest(tree, at->children[lane], walk);
    }
}
