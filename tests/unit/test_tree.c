// The AABB tree under seeded random edits, against a plain list of the same AABBs.
#include "base/lanes.h"
#include "base/memory.h"
#include "base/sort.h"
#include "carom/carom.h"
#include "geometry/tree.h"
#include "geometry/tree_build.h"
#include "geometry/tree_walk.h"
#include "math/frame.h"
#include "math/vector.h"

#include "random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MAX_LEAVES = 4096, EDITED_LEAVES = 400, EDITS = 3000, QUERIES = 40 };

// Half the side of the region in which random AABBs lie.
#define REGION 20.0f

// The tree measures in floats and brute force in doubles. Distances here stay below 200, where a float's last digit is
// 1.5e-5.
#define DISTANCE_ERROR 1e-4

// A tree, and the list that it must agree with. Leaves count from 1.
typedef struct fixture {
    crm_memory memory;
    crmd_tree tree;
    random_source random;
    int proxies[MAX_LEAVES + 1];
    crmd_leaf leaves[MAX_LEAVES + 1];
    bool present[MAX_LEAVES + 1];
    crm_sort_item scratch[2 * MAX_LEAVES];
    int visits[MAX_LEAVES + 1];
} fixture;

static int set_up(void **state) {
    fixture *f = calloc(1, sizeof *f);
    if (!f) return -1;
    f->random.state = 1;
    *state = f;
    return 0;
}

static int tear_down(void **state) {
    fixture *f = *state;
    CRM_RELEASE(&f->memory, f->tree.nodes);
    const size_t leaked = f->memory.bytes;
    free(f);
    return leaked ? -1 : 0;
}

static crmd_bounds aabb_around(crmd_vec center, crmd_vec half) {
    return crmd_bounds_make(crmd_sub(center, half), crmd_add(center, half));
}

static crmd_bounds random_aabb(fixture *f, float max_half) {
    const crmd_vec center = random_vec(&f->random, -REGION, REGION);
    return aabb_around(center, random_vec(&f->random, 0, max_half));
}

static void insert_leaf(fixture *f, int leaf, crmd_bounds aabb) {
    assert_true(crmd_tree_reserve(&f->memory, &f->tree, 1));
    crmd_tree_insert(&f->tree, f->proxies, leaf, aabb);
    f->leaves[leaf].aabb = aabb;
    f->present[leaf] = true;
}

static void remove_leaf(fixture *f, int leaf) {
    crmd_tree_remove(&f->tree, f->proxies, leaf);
    f->present[leaf] = false;
}

static void rebuild(fixture *f) { crmd_tree_rebuild(&f->tree, f->proxies, f->leaves, f->scratch); }

// Moves every leaf in place, as the broad phase does when many have moved.
static void move_all_and_refit(fixture *f) {
    for (int leaf = 1; leaf <= MAX_LEAVES; leaf++) {
        if (!f->present[leaf]) continue;
        const crmd_vec delta = random_vec(&f->random, -1, 1);
        crmd_bounds *aabb = &f->leaves[leaf].aabb;
        *aabb = crmd_bounds_make(crmd_add(aabb->min, delta), crmd_add(aabb->max, delta));
        crmd_aabb_x8_set(&f->tree.nodes.at[f->proxies[leaf] / CRM_LANES].aabbs, f->proxies[leaf] % CRM_LANES, *aabb);
    }
    if (f->tree.root) crmd_tree_refit(&f->tree, f->tree.root);
}

// Mostly insertions, removals and enlargements, with a refit or a rebuild in about one edit of a hundred.
static void edit_at_random(fixture *f) {
    const int leaf = 1 + random_int(&f->random, EDITED_LEAVES), choice = random_int(&f->random, 200);
    if (choice == 0) {
        rebuild(f);
    } else if (choice == 1) {
        move_all_and_refit(f);
    } else if (!f->present[leaf]) {
        insert_leaf(f, leaf, random_aabb(f, 2));
    } else if (choice < 140) {
        remove_leaf(f, leaf);
    } else {
        const crmd_bounds swept = crmd_bounds_sweep(f->leaves[leaf].aabb, random_vec(&f->random, -2, 2));
        crmd_tree_enlarge(&f->tree, f->proxies[leaf], swept);
        f->leaves[leaf].aabb = swept;
    }
}

static void assert_same_aabb(crmd_bounds found, crmd_bounds wanted) {
    assert_true(crmd_bounds_clearance(found, wanted) >= 0 && crmd_bounds_clearance(wanted, found) >= 0);
}

typedef struct census {
    int nodes, leaves, depth;
} census;

// Returns the union of the leaves under a node, from the list.
static crmd_bounds check_node(const fixture *f, int index, int depth, census *found) {
    const crmd_node *node = &f->tree.nodes.at[index];
    const bool may_be_small = index == f->tree.root && f->tree.leaves < 2;
    assert_in_range(node->count, may_be_small ? 0 : 2, CRM_LANES);
    found->nodes++;
    found->depth = crm_max_int(found->depth, depth);
    crmd_bounds all = crmd_bounds_empty();
    for (int lane = 0; lane < node->count; lane++) {
        const int child = node->children[lane], slot = index * CRM_LANES + lane;
        crmd_bounds wanted;
        if (child < 0) {
            assert_true(f->present[-child]);
            assert_int_equal(f->proxies[-child], slot);
            wanted = f->leaves[-child].aabb;
            found->leaves++;
        } else {
            assert_in_range(child, 1, f->tree.nodes.count - 1);
            assert_int_equal(f->tree.nodes.at[child].parent_slot, slot);
            wanted = check_node(f, child, depth + 1, found);
        }
        assert_same_aabb(crmd_aabb_x8_get(&node->aabbs, lane), wanted);
        all = crmd_bounds_join(all, wanted);
    }
    return all;
}

// Links agree both ways, each AABB is exactly the union of its leaves, and each node is in the tree or the free list.
static census check_structure(const fixture *f) {
    census found = {0, 0, 0};
    int present = 0, free_nodes = 0;
    for (int leaf = 1; leaf <= MAX_LEAVES; leaf++) present += f->present[leaf];
    if (f->tree.root) {
        assert_int_equal(f->tree.nodes.at[f->tree.root].parent_slot, 0);
        check_node(f, f->tree.root, 1, &found);
    }
    for (int node = f->tree.first_free; node; node = f->tree.nodes.at[node].next_free)
        assert_true(++free_nodes < f->tree.nodes.count);
    assert_int_equal(found.leaves, present);
    assert_int_equal(f->tree.leaves, present);
    assert_int_equal(found.nodes + free_nodes, crm_max_int(f->tree.nodes.count - 1, 0));
    assert_true(found.nodes <= crm_max_int(present, 1));
    return found;
}

// Runs `check` on trees that have had more and more random edits.
static void check_while_editing(fixture *f, void (*check)(fixture *f)) {
    for (int edit = 1; edit <= EDITS; edit++) {
        edit_at_random(f);
        for (int i = 0; edit % 300 == 0 && i < QUERIES; i++) check(f);
    }
}

static void random_edits_keep_links_and_tight_aabbs(void **state) {
    for (int edit = 0; edit < EDITS; edit++) {
        edit_at_random(*state);
        check_structure(*state);
    }
}

static void emptied_tree_refills_without_new_nodes(void **state) {
    fixture *f = *state;
    for (int leaf = 1; leaf <= EDITED_LEAVES; leaf++) insert_leaf(f, leaf, random_aabb(f, 2));
    const int nodes = f->tree.nodes.count;
    for (int leaf = 1; leaf <= EDITED_LEAVES; leaf++) {
        remove_leaf(f, leaf);
        assert_int_equal(f->proxies[leaf], 0);
        check_structure(f);
    }
    for (int leaf = 1; leaf <= EDITED_LEAVES; leaf++) insert_leaf(f, leaf, f->leaves[leaf].aabb);
    check_structure(f);
    assert_int_equal(f->tree.nodes.count, nodes);
}

static void count_visit(void *context, int leaf) { ((fixture *)context)->visits[leaf]++; }

static void check_query(fixture *f, crmd_bounds query) {
    CRM_CLEAR(f->visits);
    crmd_tree_query(&f->tree, f->tree.root, query, count_visit, f);
    for (int leaf = 1; leaf <= EDITED_LEAVES; leaf++) {
        bool overlaps = f->present[leaf];
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
            overlaps &= crmd_at(f->leaves[leaf].aabb.min, axis) <= crmd_at(query.max, axis) &&
                        crmd_at(f->leaves[leaf].aabb.max, axis) >= crmd_at(query.min, axis);
        assert_int_equal(f->visits[leaf], overlaps);
    }
}

// A random AABB, and a point that only touches a leaf.
static void check_random_queries(fixture *f) {
    check_query(f, random_aabb(f, 10));
    const crmd_vec corner = f->leaves[1 + random_int(&f->random, EDITED_LEAVES)].aabb.max;
    check_query(f, crmd_bounds_make(corner, corner));
}

static void aabb_query_visits_each_overlapping_leaf_once(void **state) {
    check_query(*state, aabb_around(crmd_zero(), crmd_splat(REGION)));
    check_while_editing(*state, check_random_queries);
}

// A cast of `aabb` along `direction`, or if that is zero a search around the point `aabb.min`.
typedef struct search {
    fixture *f;
    crmd_bounds aabb;
    crmd_vec direction;
    float limit;
} search;

static bool is_cast(const search *s) { return crmd_length_squared(s->direction) > 0; }

// How far the search goes to reach a leaf that has been grown by `margin`, or infinity.
static double distance_to(const search *s, int leaf, double margin) {
    if (!s->f->present[leaf]) return INFINITY;
    const crmd_bounds target = s->f->leaves[leaf].aabb;
    double enter = 0, leave = INFINITY, squared = 0;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const double low = (double)crmd_at(target.min, axis) - margin - (double)crmd_at(s->aabb.max, axis);
        const double high = (double)crmd_at(target.max, axis) + margin - (double)crmd_at(s->aabb.min, axis);
        const double outside = fmax(0, fmax(low, -high)), along = (double)crmd_at(s->direction, axis);
        squared += outside * outside;
        if (along != 0) {
            enter = fmax(enter, fmin(low / along, high / along));
            leave = fmin(leave, fmax(low / along, high / along));
        } else if (outside > 0) {
            leave = -1;
        }
    }
    if (!is_cast(s)) return sqrt(squared);
    return enter <= leave ? enter : (double)INFINITY;
}

static void run_search(search *s, void (*visit)(void *context, int leaf), void *context) {
    crmd_tree_walk walk;
    CRM_CLEAR(walk);
    if (is_cast(s))
        crmd_tree_walk_set_cast(&walk, s->aabb, s->direction);
    else
        crmd_tree_walk_set_around(&walk, crmd_bounds_make(s->aabb.min, s->aabb.min));
    walk.limit = &s->limit;
    walk.visit = visit;
    walk.context = context;
    CRM_CLEAR(s->f->visits);
    crmd_tree_walk_nearest(&s->f->tree, s->f->tree.root, &walk);
}

// Half are rays, and half of each kind go along an axis.
static search random_cast(fixture *f, float limit) {
    search s = {f, random_aabb(f, random_int(&f->random, 2) ? 3.0f : 0), crmd_zero(), limit};
    s.direction = random_direction(&f->random);
    if (random_int(&f->random, 2))
        s.direction = crmd_scale(crmd_unit(random_int(&f->random, CRMD_DIMENSIONS)), s.direction.x < 0 ? -1.0f : 1.0f);
    return s;
}

static search random_point_search(fixture *f, float limit) {
    const search s = {f, random_aabb(f, 0), crmd_zero(), limit};
    return s;
}

// A leaf that rounding could put on either side may be visited or not.
static void check_visits(search s) {
    run_search(&s, count_visit, s.f);
    for (int leaf = 1; leaf <= EDITED_LEAVES; leaf++) {
        const bool must = distance_to(&s, leaf, -DISTANCE_ERROR) <= (double)s.limit;
        const bool may = distance_to(&s, leaf, DISTANCE_ERROR) <= (double)s.limit;
        assert_in_range(s.f->visits[leaf], must, may);
    }
}

static void check_cast(fixture *f) { check_visits(random_cast(f, random_float(&f->random, 0, 2 * REGION))); }
static void check_radius(fixture *f) { check_visits(random_point_search(f, random_float(&f->random, 0, REGION))); }

static void cast_visits_each_leaf_on_its_path_once(void **state) { check_while_editing(*state, check_cast); }
static void point_search_visits_each_leaf_in_its_radius_once(void **state) {
    check_while_editing(*state, check_radius);
}

static void keep_closest(void *context, int leaf) {
    search *s = context;
    s->f->visits[leaf]++;
    s->limit = (float)fmin((double)s->limit, distance_to(s, leaf, 0));
}

static void check_closest(search s) {
    double closest = (double)s.limit;
    for (int leaf = 1; leaf <= EDITED_LEAVES; leaf++) closest = fmin(closest, distance_to(&s, leaf, 0));
    run_search(&s, keep_closest, &s);
    assert_true(fabs((double)s.limit - closest) <= DISTANCE_ERROR);
}

static void check_closest_of_both_kinds(fixture *f) {
    check_closest(random_cast(f, 10 * REGION));
    check_closest(random_point_search(f, 10 * REGION));
}

static void lowering_the_limit_finds_the_closest_leaf(void **state) {
    check_while_editing(*state, check_closest_of_both_kinds);
}

// Unit cubes along x, two apart, inserted in order.
static void insert_row(fixture *f, int count) {
    for (int leaf = 1; leaf <= count; leaf++)
        insert_leaf(f, leaf, aabb_around(crmd_scale(crmd_unit(0), 2 * (float)leaf), crmd_splat(0.5f)));
}

static void ray_along_a_row_visits_only_the_first_leaf(void **state) {
    fixture *f = *state;
    insert_row(f, EDITED_LEAVES);
    for (int from_far_end = 0; from_far_end < 2; from_far_end++) {
        const crmd_vec origin = crmd_scale(crmd_unit(0), from_far_end ? 2.0f * (EDITED_LEAVES + 1) : 0);
        search s = {f, crmd_bounds_make(origin, origin), crmd_scale(crmd_unit(0), from_far_end ? -1.0f : 1.0f),
                    CRM_HUGE};
        run_search(&s, keep_closest, &s);
        assert_true(s.limit == 1.5f);
        for (int leaf = 1; leaf <= EDITED_LEAVES; leaf++)
            assert_int_equal(f->visits[leaf], leaf == (from_far_end ? EDITED_LEAVES : 1));
    }
}

// The depth of a full tree: log8(leaves), rounded up.
static int min_depth(int leaves) {
    int depth = 1;
    for (int held = CRM_LANES; held < leaves; held *= CRM_LANES) depth++;
    return depth;
}

// Morton cells do not divide a row exactly evenly, which may cost one level.
static void sorted_insertions_rebuild_to_logarithmic_depth(void **state) {
    fixture *f = *state;
    for (int count = 1; count <= MAX_LEAVES; count += 1 + count / 2) {
        insert_row(f, count);
        rebuild(f);
        assert_in_range(check_structure(f).depth, min_depth(count), min_depth(count) + 1);
        for (int leaf = 1; leaf <= count; leaf++) remove_leaf(f, leaf);
    }
}

// The sum of the sides of every AABB under a node, apart from those that contain `skipped`. A query's cost follows it.
static double total_extent(const fixture *f, int index, crmd_bounds skipped) {
    const crmd_node *node = &f->tree.nodes.at[index];
    double sum = 0;
    for (int lane = 0; lane < node->count; lane++) {
        const crmd_bounds aabb = crmd_aabb_x8_get(&node->aabbs, lane);
        if (crmd_bounds_clearance(aabb, skipped) < 0)
            sum += (double)crmd_dot(crmd_sub(aabb.max, aabb.min), crmd_splat(1));
        if (node->children[lane] > 0) sum += total_extent(f, node->children[lane], skipped);
    }
    return sum;
}

// The outlier puts all the others in one Morton cell. Splitting those without sorting them again would keep the depth,
// but give every node nearly the whole region.
static void far_outlier_costs_one_level_and_leaves_the_rest_compact(void **state) {
    fixture *f = *state;
    const crmd_bounds outlier = aabb_around(crmd_splat(1e9f), crmd_splat(100));
    for (int leaf = 1; leaf < MAX_LEAVES; leaf++) insert_leaf(f, leaf, random_aabb(f, 0.1f));
    rebuild(f);
    const int depth = check_structure(f).depth;
    const double extent = total_extent(f, f->tree.root, outlier);
    assert_true(depth <= min_depth(MAX_LEAVES) + 1);

    // Shuffled, so that the order in which the tree holds them is no help.
    for (int leaf = 1; leaf < MAX_LEAVES; leaf++) {
        const int other = 1 + random_int(&f->random, leaf);
        const crmd_leaf swapped = f->leaves[leaf];
        f->leaves[leaf] = f->leaves[other];
        f->leaves[other] = swapped;
    }
    insert_leaf(f, MAX_LEAVES, outlier);
    rebuild(f);
    assert_true(check_structure(f).depth <= depth + 1);
    assert_true(total_extent(f, f->tree.root, outlier) < 1.5 * extent);
}

static void coincident_leaves_rebuild_to_a_full_tree(void **state) {
    fixture *f = *state;
    for (int leaf = 1; leaf <= MAX_LEAVES; leaf++) insert_leaf(f, leaf, aabb_around(crmd_splat(3), crmd_splat(1)));
    check_structure(f);
    rebuild(f);
    assert_int_equal(check_structure(f).depth, min_depth(MAX_LEAVES));
}

#define TREE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TREE_TEST(random_edits_keep_links_and_tight_aabbs),
        TREE_TEST(emptied_tree_refills_without_new_nodes),
        TREE_TEST(aabb_query_visits_each_overlapping_leaf_once),
        TREE_TEST(cast_visits_each_leaf_on_its_path_once),
        TREE_TEST(point_search_visits_each_leaf_in_its_radius_once),
        TREE_TEST(lowering_the_limit_finds_the_closest_leaf),
        TREE_TEST(ray_along_a_row_visits_only_the_first_leaf),
        TREE_TEST(sorted_insertions_rebuild_to_logarithmic_depth),
        TREE_TEST(far_outlier_costs_one_level_and_leaves_the_rest_compact),
        TREE_TEST(coincident_leaves_rebuild_to_a_full_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
