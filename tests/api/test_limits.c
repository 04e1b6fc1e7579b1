// The limits of docs/robustness.md: what is at one is taken, and what is past it is refused by name.
#include "refusal.h"

static crmd_body make(const refusal_scene *scene, crmd_body_def def) { return crmd_body_create(scene->world, &def); }

static void coordinates_sizes_and_speeds_stop_at_their_limits(void **state) {
    refusal_scene *scene = *state;
    const float far = nextafterf(1e6f, INFINITY), fast = nextafterf(1e7f, INFINITY);
    assert_refused(scene, !make(scene, (crmd_body_def){.position.y = -fast}).id, "position.y 1e+07");
    assert_refused(scene, !make(scene, (crmd_body_def){.shape.geometry = ball(far)}).id, "radius 1e+06");
    assert_refused(scene, !make(scene, (crmd_body_def){.shape.geometry = box(1, 9e-7, 1)}).id, "size.y 1e-06");
    assert_refused(scene, !make(scene, (crmd_body_def){.velocity.x = fast}).id, "velocity.x 1e+07");
    assert_bad_argument(scene, crmd_body_set_angular_velocity(scene->world, scene->body, spin_z(fast)), "1e+07");
    assert_bad_argument(scene, crmd_body_apply_force(scene->world, scene->body, xy(2e15, 0)), "force.x 1e+15");
    assert_bad_argument(scene, crmd_world_set_gravity(scene->world, xy(0, -2e15)), "gravity.y 1e+15");
    assert_bad_argument(scene, crmd_world_step(scene->world, 1001), "seconds 1000");

    make(scene, (crmd_body_def){CRM_STATIC, xy(0, -1e6), .shape.geometry = box(1e6, 1e-6, 1)});
    make(scene, (crmd_body_def){.position = xy(1e7, 1e7),
                                .velocity = xy(1e7, 0),
                                .angular_velocity = spin_z(1e7),
                                .shape.geometry = ball(1e-6)});
    step(scene->world);
    assert_int_equal(scene->messages + crmd_world_stats(scene->world).blow_ups, 0);
}

static void counts_past_their_limits_are_refused_before_anything_is_allocated(void **state) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    const crmd_vec points[1] = {{0}};
    assert_refused(scene, !crmd_particles_create(world, &(crmd_particles_def){.capacity = (1 << 24) + 1}).id,
                   "capacity 16777216");
    assert_refused(scene, !crmd_rig_create(world, &(crmd_rig_def){points, .point_count = (1 << 22) + 1}).id,
                   "point_count 4194304");
    assert_refused(scene,
                   !crmd_cloth_create(world, &(crmd_cloth_def){xy(0, 0), xy(1, 0), xy(0, 1), .columns = 1025}).id,
                   "columns 1024");
    assert_refused(scene,
                   !crmd_ragdoll_create(world, &(crmd_ragdoll_def){&(crmd_bone){0}, .bone_count = 129}).bone_count,
                   "bone_count 128");

    int sides[3] = {65537, 1, 1};
    crmd_tile_map_def map = {.cell_size = xyz(1, 1, 1)};
    memcpy(&map.size, sides, sizeof map.size);
    const crmd_body_def level = {CRM_STATIC, .shape.geometry = crmd_tile_map(&map)};
    assert_refused(scene, !make(scene, level).id, "size.x 65536");
    map.size.x = map.size.y = 16385;
    assert_refused(scene, !make(scene, level).id, "cells 268435456");
    assert_int_equal(crmd_world_error_status(world), CRM_OVER_LIMIT);
    assert_at_most((double)crmd_world_stats(world).peak_bytes, (double)scene->stats.peak_bytes + 9999);
}

static void world_holds_256_regions(void **state) {
    refusal_scene *scene = *state;
    const crmd_region_def def = {ball(1), xy(0, 99), .drag = 1};
    for (int i = 0; i < 256; i++) assert_true(crmd_region_create(scene->world, &def).id);
    set_baseline(scene);
    assert_refused(scene, !crmd_region_create(scene->world, &def).id, "256 regions");
    assert_int_equal(crmd_world_error_status(scene->world), CRM_OVER_LIMIT);
}

static void pair_table_holds_16384_entries(void **state) {
    refusal_scene *scene = *state;
    crm_material own = {.id = CRM_FIRST_OWN_MATERIAL};
    for (int i = 0; i < 16384; i++, own.id++)
        assert_ok(crmd_world_set_pairing(scene->world, &crm_rubber, &own, &(crm_pairing){0}));
    set_baseline(scene);
    assert_refused(scene, crmd_world_set_pairing(scene->world, &crm_rubber, &own, &(crm_pairing){0}) == CRM_OVER_LIMIT,
                   "16384 entries");
}

static void step_is_refused_while_too_many_bodies_are_at_one_point(void **state) {
    refusal_scene *scene = *state;
    static crmd_body bodies[8200];
    for (int i = 0; i < COUNT(bodies); i++) bodies[i] = add_dynamic(scene->world, ball(0.1), xy(0, 50), NULL);
    set_baseline(scene);
    assert_refused(scene, crmd_world_step(scene->world, STEP) == CRM_OVER_LIMIT, "33554432 pairs");
    for (int i = 1; i < COUNT(bodies); i++) crmd_body_destroy(scene->world, bodies[i]);
    run(scene->world, 0.5);
    assert_near(crmd_body_position(scene->world, bodies[0]).y, 50 - GRAVITY / 8, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(coordinates_sizes_and_speeds_stop_at_their_limits),
        SCENE_TEST(counts_past_their_limits_are_refused_before_anything_is_allocated),
        SCENE_TEST(step_is_refused_while_too_many_bodies_are_at_one_point),
        SCENE_TEST(world_holds_256_regions),
        SCENE_TEST(pair_table_holds_16384_entries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
