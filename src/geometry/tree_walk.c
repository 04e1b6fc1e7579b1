// Implements tree_walk.h.
#include "geometry/tree_walk.h"

#include "base/lanes.h"

// Writes how far each box is, and returns a bit for each that is within the limit.
CRM_INLINE unsigned crmd_tree_walk_measure(const crmd_tree_walk *walk, const crmd_aabb_x8 *boxes,
                                           float distances[CRM_LANES]) {
    crm_lanes enter = crm_lanes_zero(), leave = crm_lanes_splat(*walk->limit);
    if (walk->along_line) {
        CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
            const crm_lanes inverse = crm_lanes_splat(walk->inverse[axis]);
            const crm_lanes min = crm_lanes_load(boxes->min[axis]), max = crm_lanes_load(boxes->max[axis]);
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
            const crm_lanes point = crm_lanes_splat(walk->leading[axis]);
            const crm_lanes outside = crm_lanes_max(crm_lanes_sub(crm_lanes_load(boxes->min[axis]), point),
                                                    crm_lanes_sub(point, crm_lanes_load(boxes->max[axis])));
            enter = crm_lanes_add_mul(enter, crm_lanes_max(outside, crm_lanes_zero()), outside);
        }
        enter = crm_lanes_sqrt(enter);
    }
    crm_lanes_store(distances, enter);
    return ~crm_lanes_bits(crm_lanes_less(leave, enter));
}

void crmd_tree_walk_nearest(const crmd_tree *tree, int node, const crmd_tree_walk *walk) {
    const crmd_node *at = &tree->nodes.at[node];
    float distances[CRM_LANES];
    for (unsigned hits = crmd_tree_walk_measure(walk, &at->aabbs, distances) & ((1u << at->count) - 1); hits;) {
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
