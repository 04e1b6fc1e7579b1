// The new base is the position of the median awake body by index, which is in any cluster that has most of them.
#include "collision/recenter.h"

#include "base/bits.h"
#include "collision/part_pairs.h"
#include "collision/proxies.h"
#include "geometry/tree.h"
#include "math/dframe.h"
#include "world/sleep.h"

// Steps from one look to the next. A move visits every shape, so the world may have this many for each body that gains.
enum { CRMD_RECENTER_INTERVAL = 64 };

static int crmd_count_awake_near(const crmd_world *world, crmd_dvec base) {
    const crm_bits *awake = &world->bodies.awake;
    int count = 0;
    for (int body = crm_bits_next(awake, 0); body >= 0; body = crm_bits_next(awake, body + 1))
        count += crmd_is_in_tree_range(world, base, world->bodies.transform[body].position);
    return count;
}

// Or zero if none is awake.
static int crmd_median_awake_body(const crmd_world *world) {
    const crm_bits *awake = &world->bodies.awake;
    int median = crm_bits_next(awake, 0), count = 0;
    for (int body = median; body >= 0; body = crm_bits_next(awake, body + 1))
        if (count++ % 2) median = crm_bits_next(awake, median + 1);
    return crm_max_int(median, 0);
}

static void crmd_move_tree_base(crmd_world *world, crmd_dvec base) {
    crmd_shape_table *shapes = &world->shapes;
    shapes->tree_base = base;
    for (int shape = crm_slots_next(&shapes->slots, 0); shape; shape = crm_slots_next(&shapes->slots, shape)) {
        const int proxy = shapes->proxy[shape];
        if (!proxy) continue;
        shapes->leaf[shape].aabb = crmd_fat_aabb(world, &shapes->record[shape]);
        crmd_aabb_x8_set(&shapes->trees[shapes->tree[shape]].nodes.at[proxy / CRM_LANES].aabbs, proxy % CRM_LANES,
                         shapes->leaf[shape].aabb);
        world->bodies.sweep[shapes->record[shape].body].aabb_clearance = 0;
        crmd_touch_proxy(world, shape);
    }
    for (crmd_tree *tree = shapes->trees; tree < shapes->trees + CRMD_TREES; tree++) {
        if (!tree->leaves) continue;
        crmd_tree_refit(tree, tree->root);
        tree->moves_since_build = CRMD_MAX_TREE_MOVES;
    }
    for (int pair = 1; pair <= world->pairs.count; pair++) {
        const bool is_listed = world->pairs.bodies[pair].body[0] && world->pairs.role[pair] != CRMD_SUB_PAIR;
        if (!is_listed || crmd_pair_aabbs_overlap(world, &world->pairs.pair[pair])) continue;
        crmd_pair_set(world, pair, CRMD_PAIR_STALE); // so that the narrow phase removes it
        crmd_wake_pair(world, pair);
    }
}

void crmd_recenter_trees(crmd_world *world) {
    const int body = world->steps % CRMD_RECENTER_INTERVAL ? 0 : crmd_median_awake_body(world);
    if (!body) return;
    const crmd_dvec base = world->bodies.transform[body].position;
    if (crmd_is_in_tree_range(world, world->shapes.tree_base, base)) return;
    const int gaining = crmd_count_awake_near(world, base);
    if (gaining > 2 * crmd_count_awake_near(world, world->shapes.tree_base) &&
        gaining >= world->shapes.slots.used / CRMD_RECENTER_INTERVAL)
        crmd_move_tree_base(world, base);
}
