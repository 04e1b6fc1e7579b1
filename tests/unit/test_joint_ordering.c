// The order in which joints are eliminated and batched, against its definition.
#include "random_joints.h"

static uint32_t level_at(int at) { return scene.order[at].key >> CRMD_LEVEL_SHIFT; }
static bool in_loop_at(int at) { return (scene.order[at].key & CRMD_LOOP_BIT) != 0; }
static bool touches(const crmd_joint_edge *edge, int body) { return edge->body[0] == body || edge->body[1] == body; }

// Two trees, with up to five more joints between any bodies and up to three to the world.
static void order_random_graph(int seed) {
    begin_scene(seed);
    add_random_tree(2 + random_int(&scene.random, 24));
    add_random_tree(1 + random_int(&scene.random, 12));
    for (int extra = seed % 6; extra > 0; extra--) {
        const int a = random_int(&scene.random, scene.body_count);
        const int b = (a + 1 + random_int(&scene.random, scene.body_count - 1)) % scene.body_count;
        add_random_joint(1 + a, 1 + b);
    }
    for (int fixed = random_int(&scene.random, 4); fixed > 0; fixed--)
        add_random_joint(0, 1 + random_int(&scene.random, scene.body_count));
    order_joints();
}

static void assert_each_joint_once_and_levels_share_no_body(void) {
    for (int i = 0; i < scene.joint_count; i++) {
        assert_in_range(scene.order[i].index, 1, scene.joint_count);
        for (int k = 0; k < i; k++) {
            assert_int_not_equal(scene.order[i].index, scene.order[k].index);
            for (int side = 0; side < 2 && level_at(i) == level_at(k); side++)
                assert_false(edge_at(i)->body[side] && touches(edge_at(k), edge_at(i)->body[side]));
        }
    }
}

static void every_joint_is_ordered_once_and_a_level_shares_no_body(void **state) {
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        order_random_graph(seed);
        assert_each_joint_once_and_levels_share_no_body();
    }
}

static void a_hub_with_more_joints_in_loops_than_there_are_colours_is_still_ordered(void **state) {
    (void)state;
    begin_scene(1);
    const int hub = add_body();
    for (int spoke = 0; spoke < 40; spoke++) {
        const int rim = add_body();
        add_random_joint(hub, rim);
        if (spoke) add_random_joint(rim - 1, rim);
    }
    order_joints();
    assert_int_equal(scene.span.tree_runs, 0);
    assert_each_joint_once_and_levels_share_no_body();
}

// Elimination causes no fill-in if one of a joint's bodies is fixed, or has no later joint.
static void a_joint_in_a_tree_is_the_last_of_one_of_its_bodies(void **state) {
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        order_random_graph(seed);
        for (int i = 0; i < scene.joint_count && !in_loop_at(i); i++) {
            bool last[2] = {true, true};
            for (int side = 0; side < 2; side++)
                for (int k = i + 1; k < scene.joint_count && edge_at(i)->body[side]; k++)
                    last[side] &= !touches(edge_at(k), edge_at(i)->body[side]);
            assert_true(last[0] || last[1]);
        }
    }
}

// The 2-core is what is left of a graph when bodies with fewer than two joints to others are removed over and over.
static void the_joints_in_loops_are_those_of_the_two_core(void **state) {
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        order_random_graph(seed);
        bool removed[MAX_BODIES] = {false};
        for (int round = 0; round < scene.body_count; round++) {
            int degree[MAX_BODIES] = {0};
            for (int i = 0; i < scene.joint_count; i++) {
                const int a = edge_at(i)->body[0], b = edge_at(i)->body[1];
                if (!a || !b || removed[a] || removed[b]) continue;
                degree[a]++;
                degree[b]++;
            }
            for (int body = 1; body <= scene.body_count; body++) removed[body] = degree[body] < 2;
        }
        for (int i = 0; i < scene.joint_count; i++) {
            assert_true(in_loop_at(i) == (!removed[edge_at(i)->body[0]] && !removed[edge_at(i)->body[1]]));
            assert_true(i == 0 || in_loop_at(i) || !in_loop_at(i - 1));
        }
    }
}

static void each_joint_to_the_world_after_the_first_closes_a_loop_unless_it_is_a_grab(void **state) {
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        begin_scene(seed);
        add_random_tree(12);
        const int fixed = seed % 5;
        for (int i = 0; i < fixed; i++) add_random_joint(0, 1 + random_int(&scene.random, 12));
        add_joint(CRM_GRAB_JOINT, 0, 1 + random_int(&scene.random, 12));
        order_joints();
        int closures = 0;
        for (int i = 0; i < scene.joint_count; i++) closures += (scene.order[i].key & CRMD_LOOP_CLOSURE_BIT) != 0;
        assert_int_equal(closures, crm_max_int(fixed - 1, 0));
    }
}

static void a_tree_that_hangs_from_one_joint_has_that_joint_last(void **state) {
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        begin_scene(seed);
        add_random_tree(12);
        const int joint = add_random_joint(0, 1 + random_int(&scene.random, 12));
        order_joints();
        assert_int_equal(scene.order[scene.joint_count - 1].index, joint);
    }
}

static void runs_cover_the_order_with_joints_of_one_layout_and_level(void **state) {
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        order_random_graph(seed);
        int at = 0, rows = 0;
        for (int r = 0; r < scene.span.runs; r++) {
            const crmd_joint_run *run = &scene.runs[r];
            const crmd_joint_edge *first = edge_at(at);
            assert_true(run->first == at && run->first_row == rows && run->in_loop == (r >= scene.span.tree_runs));
            assert_in_range(run->count, 1, CRM_LANES);
            for (; at < run->first + run->count; at++) {
                assert_memory_equal(&edge_at(at)->layout, &first->layout, sizeof first->layout);
                assert_true(edge_at(at)->dynamic_sides == first->dynamic_sides && level_at(at) == level_at(run->first));
            }
            for (int k = 0; k < scene.span.runs; k++)
                assert_true((level_at(scene.runs[k].first) == level_at(run->first)) ==
                            (k >= run->level_begin && k < run->level_end));
            rows += first->layout.rows;
        }
        assert_true(at == scene.joint_count && rows == scene.span.rows);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_joint_is_ordered_once_and_a_level_shares_no_body),
        cmocka_unit_test(a_hub_with_more_joints_in_loops_than_there_are_colours_is_still_ordered),
        cmocka_unit_test(a_joint_in_a_tree_is_the_last_of_one_of_its_bodies),
        cmocka_unit_test(the_joints_in_loops_are_those_of_the_two_core),
        cmocka_unit_test(each_joint_to_the_world_after_the_first_closes_a_loop_unless_it_is_a_grab),
        cmocka_unit_test(a_tree_that_hangs_from_one_joint_has_that_joint_last),
        cmocka_unit_test(runs_cover_the_order_with_joints_of_one_layout_and_level),
    };
    return cmocka_run_group_tests(tests, NULL, end_scene);
}
