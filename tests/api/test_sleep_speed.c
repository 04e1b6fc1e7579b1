// A body's own sleep speed. Most cases are a crate that slides without friction, so only sleep can stop it.
#include "refusal.h"

#include <stdlib.h>

// m/s
#define DEFAULT_SLEEP_SPEED 0.05f

static crmd_world *ice_rink(float unit) {
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -GRAVITY * unit), .units_per_meter = unit});
    add_static(world, box(100 * unit, unit, 100 * unit), xy(0, -0.5 * unit), &slick);
    return world;
}

static crmd_body add_slider(crmd_world *world, double size, crmd_vec position, double speed, double sleep_speed) {
    crmd_body_def def = body_of(cube(size), position, &slick);
    def.velocity = xy(speed, 0);
    def.sleep_speed = (float)sleep_speed;
    return crmd_body_create(world, &def);
}

// Speeds are in the world's units.
static bool slider_sleeps(float unit, double speed, double sleep_speed) {
    crmd_world *world = ice_rink(unit);
    const crmd_body crate = add_slider(world, unit, xy(0, 0.5 * unit), speed, sleep_speed);
    run(world, 1.5);
    const bool asleep = !crmd_body_is_awake(world, crate);
    assert_near(speed_of(world, crate), asleep ? 0 : speed, 0.01 * speed);
    crmd_world_destroy(world);
    return asleep;
}

TEST(slow_slider_sleeps_by_default_and_not_with_a_lower_sleep_speed) {
    assert_true(slider_sleeps(1, 0.03, 0));
    assert_true(slider_sleeps(1, 0.03, 0.033));
    assert_false(slider_sleeps(1, 0.03, 0.027));
}

TEST(faster_slider_sleeps_only_with_a_higher_sleep_speed) {
    assert_false(slider_sleeps(1, 0.2, 0));
    assert_false(slider_sleeps(1, 0.2, 0.18));
    assert_true(slider_sleeps(1, 0.2, 0.22));
}

TEST(sleep_speed_is_in_the_worlds_units_and_its_default_in_metres) {
    assert_true(slider_sleeps(100, 3, 0));
    assert_false(slider_sleeps(100, 3, 2));
    assert_true(slider_sleeps(100, 20, 22));

    crmd_world *world = ice_rink(100);
    const crmd_body crate = add_slider(world, 100, xy(0, 50), 0, 2);
    assert_near(crmd_body_sleep_speed(world, crate), 2, 0);
    assert_ok(crmd_body_set_sleep_speed(world, crate, 0));
    assert_near(crmd_body_sleep_speed(world, crate), 100 * DEFAULT_SLEEP_SPEED, 1e-6);
    crmd_world_destroy(world);
}

TEST(trembling_body_sleeps_only_with_a_higher_sleep_speed) {
    for (int raised = 0; raised < 2; raised++) {
        crmd_world *world = ice_rink(1);
        const crmd_body crate = add_slider(world, 1, xy(0, 0.5), 0.2, raised ? 0.3 : 0);
        crmd_joint_create(world, &(crmd_joint_def){.type = CRM_SLIDER_JOINT,
                                                   .body_b = crate,
                                                   .anchor = xy(0, 0.5),
                                                   .axis = xy(1, 0),
                                                   .slide.frequency = 2});
        run(world, 1);
        assert_int_equal(crmd_body_is_awake(world, crate), !raised);
        crmd_world_destroy(world);
    }
}

TEST(island_sleeps_only_when_each_body_is_under_its_own_sleep_speed) {
    const struct {
        double speed, lower, upper;
        bool sleeps;
    } cases[] = {{0.03, 0, 0.01, false}, {0.2, 0.3, 0, false}, {0.2, 0, 0.3, false}, {0.2, 0.3, 0.25, true}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        crmd_world *world = ice_rink(1);
        add_slider(world, 1, xy(0, 0.5), cases[i].speed, cases[i].lower);
        add_slider(world, 1, xy(0, 1.5), cases[i].speed, cases[i].upper);
        run(world, 1.5);
        assert_int_equal(crmd_world_stats(world).awake_bodies, cases[i].sleeps ? 0 : 2);
        crmd_world_destroy(world);
    }
}

TEST(drifting_body_heeds_a_lower_sleep_speed_and_not_a_higher) {
    crmd_world *world = world_from((crmd_world_def){0});
    const crmd_body plain = add_slider(world, 1, xy(0, 0), 5e-4, 0), fine = add_slider(world, 1, xy(0, 3), 5e-4, 1e-4),
                    coarse = add_slider(world, 1, xy(0, 6), 0.01, 1);
    run(world, 2);
    assert_false(crmd_body_is_awake(world, plain));
    assert_relative(crmd_body_position(world, fine).x, 2 * 5e-4, 1e-3);
    assert_relative(crmd_body_position(world, coarse).x, 2 * 0.01, 1e-3);
    crmd_world_destroy(world);
}

TEST(only_lowering_the_sleep_speed_wakes_the_island) {
    crmd_world *world = ice_rink(1);
    const crmd_body lower = add_slider(world, 1, xy(0, 0.5), 0, 0), upper = add_slider(world, 1, xy(0, 1.5), 0, 0);
    const struct {
        float sleep_speed;
        bool wakes;
    } changes[] = {{DEFAULT_SLEEP_SPEED, false}, {1, false}, {1, false}, {0, true}, {0.01f, true}, {0, false}};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        run(world, 1);
        assert_false(crmd_body_is_awake(world, upper));
        assert_ok(crmd_body_set_sleep_speed(world, lower, changes[i].sleep_speed));
        assert_int_equal(crmd_body_is_awake(world, upper), changes[i].wakes);
    }
    crmd_world_destroy(world);
}

TEST(lowering_the_sleep_speed_restarts_the_wait) {
    crmd_world *world = ice_rink(1);
    const crmd_body crate = add_slider(world, 1, xy(0, 0.5), 0.01, 0);
    run(world, 0.4);
    assert_ok(crmd_body_set_sleep_speed(world, crate, 0.02f));
    run(world, 0.4);
    assert_true(crmd_body_is_awake(world, crate));
    run(world, 0.2);
    assert_false(crmd_body_is_awake(world, crate));
    crmd_world_destroy(world);
}

TEST(no_sleep_speed_stops_a_kinematic_or_sleepless_body) {
    crmd_world *world = ice_rink(1);
    const crmd_body platform =
        crmd_body_create(world, &(crmd_body_def){CRM_KINEMATIC, xy(0, 5), .velocity = xy(0.1, 0), .sleep_speed = 1});
    assert_ok(crmd_body_set_never_sleep(world, add_slider(world, 1, xy(0, 0.5), 0.1, 1), true));
    run(world, 1);
    assert_int_equal(crmd_world_stats(world).awake_bodies, 2);
    assert_relative(crmd_body_position(world, platform).x, 0.1, 1e-3);
    crmd_world_destroy(world);
}

TEST(new_body_does_not_inherit_the_sleep_speed_of_its_slot) {
    crmd_world *world = ice_rink(1);
    assert_ok(crmd_body_destroy(world, add_slider(world, 1, xy(0, 0.5), 0, 1)));
    assert_near(crmd_body_sleep_speed(world, crmd_body_create(world, NULL)), DEFAULT_SLEEP_SPEED, 0);
    crmd_world_destroy(world);
}

TEST(rope_does_not_stop_a_weight_that_swings_faster_than_its_sleep_speed) {
    for (int lowered = 0; lowered < 2; lowered++) {
        crmd_world *world = earth();
        const crmd_rig rope = crmd_rope_create(world, &(crmd_rope_def){.to = xy(0, -2), .segments = 4});
        assert_ok(crmd_rig_pin(world, rope, 0, xy(0, 0)));
        const crmd_body weight = add_slider(world, 0.1, xy(0, -2), 0.01, lowered ? 0.001 : 0);
        assert_ok(crmd_rig_attach(world, rope, 4, weight));
        run(world, 3);
        assert_int_equal(crmd_body_is_awake(world, weight), lowered);
        crmd_world_destroy(world);
    }
}

TEST(ragdoll_gives_its_sleep_speed_to_every_bone) {
    crmd_world *world = earth();
    const crmd_ragdoll doll = crmd_humanoid_create(world, &(crmd_humanoid_def){.settings.sleep_speed = 0.25f});
    assert_int_equal(doll.bone_count, CRM_HUMANOID_BONES);
    for (int i = 0; i < doll.bone_count; i++) assert_near(crmd_body_sleep_speed(world, doll.bodies[i]), 0.25, 0);
    crmd_world_destroy(world);
}

TEST(aim_line_ends_where_the_ball_falls_asleep) {
    enum { MOST = 400 };
    crmd_world *world = ice_rink(1);
    const crmd_body puck = add_dynamic(world, ball(0.5), xy(0, 0.5), &slick);
    assert_ok(crmd_body_set_sleep_speed(world, puck, 0.3f));
    crmd_aim_point points[MOST];
    const int count = crmd_world_aim(world, &(crmd_aim){.body = puck, .velocity = xy(0.2, 0)}, points, MOST);
    assert_between(count, 2, MOST);
    assert_near(points[count - 1].position.x, 0.2 * 0.5, 0.2 * 2 * STEP);
    crmd_world_destroy(world);
}

static crmd_world *saved_and_loaded(const crmd_world *world) {
    const size_t size = crmd_world_save(world, NULL, 0);
    void *bytes = malloc(size);
    assert_int_equal(crmd_world_save(world, bytes, size), size);
    crmd_world *loaded = crmd_world_load(bytes, size, &(crmd_world_def){.log.write = fail_on_message});
    free(bytes);
    return loaded;
}

TEST(snapshots_clones_and_saved_worlds_keep_each_sleep_speed) {
    crmd_world *world = ice_rink(1);
    const crmd_body fine = add_slider(world, 1, xy(0, 0.5), 0.03, 0.01),
                    coarse = add_slider(world, 1, xy(3, 0.5), 0.2, 0.3),
                    plain = add_slider(world, 1, xy(6, 0.5), 0.2, 0);
    run(world, 0.2);
    crmd_world *copies[] = {world, crmd_world_clone(world, NULL), saved_and_loaded(world)};
    crmd_snapshot *snapshot = crmd_snapshot_create(world);
    assert_ok(crmd_world_snapshot(world, snapshot));
    assert_ok(crmd_body_set_sleep_speed(world, fine, 1));
    assert_ok(crmd_body_set_sleep_speed(world, coarse, 0));
    assert_ok(crmd_body_set_sleep_speed(world, plain, 1));
    assert_ok(crmd_world_restore(world, snapshot));
    crmd_snapshot_destroy(snapshot);
    for (int i = 0; i < 3; i++) {
        assert_near(crmd_body_sleep_speed(copies[i], fine), 0.01f, 0);
        assert_near(crmd_body_sleep_speed(copies[i], coarse), 0.3f, 0);
        assert_near(crmd_body_sleep_speed(copies[i], plain), DEFAULT_SLEEP_SPEED, 0);
        run(copies[i], 1);
        assert_true(crmd_body_is_awake(copies[i], fine) && crmd_body_is_awake(copies[i], plain));
        assert_false(crmd_body_is_awake(copies[i], coarse));
        assert_int_equal(crmd_world_hash(copies[i]), crmd_world_hash(world));
    }
    for (int i = 0; i < 3; i++) crmd_world_destroy(copies[i]);
}

TEST(sleep_speed_that_is_negative_or_not_finite_is_refused) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    assert_ok(crmd_body_set_sleep_speed(world, scene->body, 0.25f));
    const float bad[] = {-1, NAN, INFINITY};
    for (int i = 0; i < 3; i++) {
        const char *words = i ? "sleep_speed not finite" : "sleep_speed -1 negative";
        const crmd_humanoid_def doll = {.settings.sleep_speed = bad[i]};
        assert_bad_argument(scene, crmd_body_set_sleep_speed(world, scene->body, bad[i]), words);
        assert_refused(scene, !crmd_body_create(world, &(crmd_body_def){.sleep_speed = bad[i]}).id, words);
        assert_refused(scene, !crmd_humanoid_create(world, &doll).bone_count, words);
    }
    assert_near(crmd_body_sleep_speed(world, scene->body), 0.25, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_slider_sleeps_by_default_and_not_with_a_lower_sleep_speed),
        cmocka_unit_test(faster_slider_sleeps_only_with_a_higher_sleep_speed),
        cmocka_unit_test(sleep_speed_is_in_the_worlds_units_and_its_default_in_metres),
        cmocka_unit_test(trembling_body_sleeps_only_with_a_higher_sleep_speed),
        cmocka_unit_test(island_sleeps_only_when_each_body_is_under_its_own_sleep_speed),
        cmocka_unit_test(drifting_body_heeds_a_lower_sleep_speed_and_not_a_higher),
        cmocka_unit_test(only_lowering_the_sleep_speed_wakes_the_island),
        cmocka_unit_test(lowering_the_sleep_speed_restarts_the_wait),
        cmocka_unit_test(no_sleep_speed_stops_a_kinematic_or_sleepless_body),
        cmocka_unit_test(new_body_does_not_inherit_the_sleep_speed_of_its_slot),
        cmocka_unit_test(rope_does_not_stop_a_weight_that_swings_faster_than_its_sleep_speed),
        cmocka_unit_test(ragdoll_gives_its_sleep_speed_to_every_bone),
        cmocka_unit_test(aim_line_ends_where_the_ball_falls_asleep),
        cmocka_unit_test(snapshots_clones_and_saved_worlds_keep_each_sleep_speed),
        SCENE_TEST(sleep_speed_that_is_negative_or_not_finite_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
