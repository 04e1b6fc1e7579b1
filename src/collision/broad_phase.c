// Each leaf keeps its AABB from the previous search. A pair is new exactly when two AABBs overlap now and did not
// before, so no set of existing pairs has to be searched.
#include "collision/broad_phase.h"

#include "base/lanes.h"
#include "base/memory.h"
#include "base/sort.h"
#include "base/thread_pool.h"
#include "collision/pair_thinning.h"
#include "collision/pairs.h"
#include "collision/part_pairs.h"
#include "collision/proxies.h"
#include "geometry/tree.h"
#include "geometry/tree_build.h"
#include "math/frame.h"
#include "world/anchors.h"

enum {
    CRMD_REFIT_RATIO = 24,  // when more than one leaf in this many has moved, refitting all beats reinserting those
    CRMD_REBUILD_MOVES = 6, // a tree is rebuilt when its leaves have moved this many times each
    CRMD_SEARCH_GRAIN = 16  // nodes in a task
};

// A static tree with more leaves than this takes over a millisecond to rebuild.
enum { CRMD_LARGE_STATIC_TREE = 8192 };

// A large static tree waits for a step in which much of it has changed, so that no step pays for a level that was made
// earlier. Until then it is as good as its insertions have left it.
static bool crmd_tree_needs_rebuild(const crmd_tree *tree, int which, int moved) {
    const bool waits =
        which == CRMD_STATIC_TREE && tree->leaves > CRMD_LARGE_STATIC_TREE && moved <= tree->leaves / CRMD_REFIT_RATIO;
    return !waits && tree->moves_since_build / CRMD_REBUILD_MOVES > tree->leaves;
}

static bool crmd_update_trees(crmd_world *world) {
    crmd_shape_table *shapes = &world->shapes;
    int moved[CRMD_TREES] = {0};
    for (int i = 0; i < shapes->move_count; i++) moved[shapes->tree[shapes->move_buffer[i]]]++;
    for (int i = 0; i < shapes->move_count; i++) {
        const int shape = shapes->move_buffer[i], proxy = shapes->proxy[shape], which = shapes->tree[shape];
        if (!proxy) continue;
        crmd_tree *tree = &shapes->trees[which];
        crmd_aabb_x8 *aabbs = &tree->nodes.at[proxy / CRM_LANES].aabbs;
        const crmd_leaf leaf = {shapes->leaf[shape].aabb, crmd_aabb_x8_get(aabbs, proxy % CRM_LANES)};
        if (!crmd_leaf_changed(&leaf)) continue;
        if (moved[which] > tree->leaves / CRMD_REFIT_RATIO) {
            crmd_aabb_x8_set(aabbs, proxy % CRM_LANES, leaf.aabb);
            tree->moves_since_build++;
        } else {
            crmd_tree_move(tree, shapes->proxy, shape, leaf.aabb);
        }
    }
    bool enough_memory = true;
    for (int which = 0; which < CRMD_TREES; which++) {
        crmd_tree *tree = &shapes->trees[which];
        if (!tree->leaves) continue;
        const bool degraded = crmd_tree_needs_rebuild(tree, which, moved[which]);
        if (degraded && CRM_RESERVE(&world->memory, world->sort_buffer, 2 * tree->leaves)) {
            crmd_tree_rebuild(tree, shapes->proxy, shapes->leaf, world->sort_buffer.at);
            continue;
        }
        if (degraded) enough_memory = false;
        if (moved[which] > tree->leaves / CRMD_REFIT_RATIO) crmd_tree_refit(tree, tree->root);
    }
    return enough_memory;
}

// The moved leaves of one node search together: one walk of the trees, with each AABB on the way tested against all
// eight.
typedef struct crmd_pair_search {
    crmd_aabb_x8 previous_aabbs;
    crmd_bounds union_aabb; // of the moved leaves
    const crmd_node *node;
    crmd_world *world;
} crmd_pair_search;

// Counts every pair, and records those that there is room for.
static void crmd_add_new_pair(crmd_world *world, int shape, int other) {
    // Where both have moved, each finds the other.
    if (world->shapes.moved[other] && other <= shape) return;
    if (!crmd_shapes_should_collide(world, &world->shapes.record[shape], &world->shapes.record[other])) return;
    if ((world->shapes.record[shape].terrain | world->shapes.record[other].terrain) &&
        !crmd_may_lack_terrain_pairs(world, shape, other))
        return;
    const int at = crm_atomic_add(&world->new_pair_count, 1);
    if ((unsigned)at >= (unsigned)world->new_pairs.capacity) return;
    world->new_pairs.at[at].key = (uint32_t)crm_max_int(shape, other);
    world->new_pairs.at[at].index = crm_min_int(shape, other);
}

static void crmd_search_node(const crmd_pair_search *search, const crmd_tree *tree, int index) {
    const crmd_node *node = &tree->nodes.at[index], *own = search->node;
    for (unsigned hits = crmd_aabb_x8_overlap(&node->aabbs, search->union_aabb) & ((1u << node->count) - 1); hits;
         hits &= hits - 1) {
        const int lane = crm_lowest_bit(hits), child = node->children[lane];
        unsigned overlapping = crmd_aabb_x8_overlap_lane(&own->aabbs, &node->aabbs, lane) & own->moved;
        if (child > 0) {
            if (overlapping) crmd_search_node(search, tree, child);
            continue;
        }
        overlapping &= ~crmd_aabb_x8_overlap(&search->previous_aabbs, search->world->shapes.leaf[-child].previous_aabb);
        for (; overlapping; overlapping &= overlapping - 1)
            crmd_add_new_pair(search->world, -own->children[crm_lowest_bit(overlapping)], -child);
    }
}

// Each item of sort_buffer is a node with moved leaves: its key is the tree, and its index the node.
static void crmd_search_task(void *context, int begin, int end, int worker) {
    (void)worker;
    crmd_pair_search search;
    CRM_CLEAR(search);
    search.world = (crmd_world *)context;
    const crmd_shape_table *shapes = &search.world->shapes;
    for (int i = begin; i < end && !crmd_found_too_many(search.world); i++) {
        const crm_sort_item item = search.world->sort_buffer.at[i];
        search.node = &shapes->trees[item.key].nodes.at[item.index];
        search.union_aabb = crmd_bounds_empty();
        for (unsigned lanes = search.node->moved; lanes; lanes &= lanes - 1) {
            const crmd_leaf *leaf = &shapes->leaf[-search.node->children[crm_lowest_bit(lanes)]];
            crmd_aabb_x8_set(&search.previous_aabbs, crm_lowest_bit(lanes), leaf->previous_aabb);
            search.union_aabb = crmd_bounds_join(search.union_aabb, leaf->aabb);
        }
        for (uint32_t which = 0; which < CRMD_TREES; which++) {
            const bool both_static = which == CRMD_STATIC_TREE && item.key == CRMD_STATIC_TREE;
            if (shapes->trees[which].leaves && !both_static)
                crmd_search_node(&search, &shapes->trees[which], shapes->trees[which].root);
        }
    }
}

// Fills new_pairs, and returns how many there are, or -1 when memory runs out or there are too many.
static int crmd_search_for_pairs(crmd_world *world) {
    crmd_shape_table *shapes = &world->shapes;
    if (!CRM_RESERVE(&world->memory, world->sort_buffer, shapes->move_count)) return -1;
    int nodes = 0;
    for (int i = 0; i < shapes->move_count; i++) {
        const int shape = shapes->move_buffer[i], proxy = shapes->proxy[shape];
        if (!proxy) continue;
        const crm_sort_item item = {shapes->tree[shape], proxy / CRM_LANES};
        crmd_node *node = &shapes->trees[item.key].nodes.at[item.index];
        if (!node->moved) world->sort_buffer.at[nodes++] = item;
        node->moved |= 1u << proxy % CRM_LANES;
    }
    int count = 0;
    do {
        crm_atomic_store(&world->new_pair_count, 0);
        crm_parallel_for(&world->pool, crmd_search_task, world, nodes, CRMD_SEARCH_GRAIN);
        count = crm_atomic_load(&world->new_pair_count);
    } while (count > world->new_pairs.capacity && count <= CRMD_MAX_NEW_PAIRS &&
             CRM_RESERVE(&world->memory, world->new_pairs, count));
    for (int i = 0; i < nodes; i++)
        shapes->trees[world->sort_buffer.at[i].key].nodes.at[world->sort_buffer.at[i].index].moved = 0;
    return count > crm_min_int(world->new_pairs.capacity, CRMD_MAX_NEW_PAIRS) ? -1 : count;
}

// False when memory runs out, with the move buffer kept for another try.
static bool crmd_pair_moved_shapes(crmd_world *world) {
    crmd_shape_table *shapes = &world->shapes;
    const int candidates = crmd_search_for_pairs(world);
    const int count = crmd_thin_new_pairs(world, world->new_pairs.at, candidates);
    if (count < 0 || !CRM_RESERVE(&world->memory, world->sort_buffer, count) || !crmd_reserve_pairs(world, count))
        return false;

    // Sorted, so that neither the threads nor the shape of the trees can affect the order of pairs.
    crm_sort_item *found = world->new_pairs.at;
    crm_sort(found, world->sort_buffer.at, count);
    for (int i = 0; i < count; i++) {
        const crm_sort_item swapped = {(uint32_t)found[i].index, (int)found[i].key};
        found[i] = swapped;
    }
    crm_sort(found, world->sort_buffer.at, count);
    for (int i = 0; i < count; i++) {
        const int a = (int)found[i].key, b = found[i].index;
        const bool may_exist =
            world->pairs.after_failed_step || shapes->record[a].may_have_pairs || shapes->record[b].may_have_pairs;
        if (shapes->record[a].terrain | shapes->record[b].terrain) {
            if (!crmd_pair_with_terrain(world, a, b, may_exist) || !crmd_reserve_pairs(world, count - i)) return false;
        } else if (!may_exist || !crmd_find_pair(world, a, b, CRMD_PLAIN_PAIR)) {
            crmd_create_pair(world, a, b, 0, 0);
        }
    }
    for (int i = 0; i < shapes->move_count; i++) {
        const int shape = shapes->move_buffer[i];
        // Terrain is new to every AABB that moves over it, since that may have reached other parts.
        shapes->leaf[shape].previous_aabb =
            shapes->record[shape].terrain ? crmd_bounds_empty() : shapes->leaf[shape].aabb;
        shapes->moved[shape] = shapes->record[shape].may_have_pairs = false;
    }
    shapes->move_count = 0;
    return true;
}

bool crmd_find_pairs(crmd_world *world) {
    // From here on a step makes pairs and contacts, which ends the shortcuts of the edits before it.
    crmd_finish_anchor_shift(world);
    world->pairs.stripped_body = 0;
    return !world->shapes.move_count || (crmd_update_trees(world) && crmd_pair_moved_shapes(world));
}

bool crmd_find_pairs_of(crmd_world *world, int body) {
    crmd_shape_table *shapes = &world->shapes;
    crmd_buffer_moves(world, body);
    for (int i = 0; i < shapes->move_count; i++) {
        const int shape = shapes->move_buffer[i];
        crmd_tree_enlarge(&shapes->trees[shapes->tree[shape]], shapes->proxy[shape], shapes->leaf[shape].aabb);
    }
    return crmd_pair_moved_shapes(world);
}
