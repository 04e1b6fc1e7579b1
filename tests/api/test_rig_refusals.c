// Rigs given bad input or no memory: a named error, and nothing half made.
#include "refusal.h"

#include <stdlib.h>

static void bad_definitions_are_named(void **state) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    const crmd_vec points[] = {xy(0, 0), xy(1, 0), xy(1, 0), xy(NAN, 0)};
    assert_refused(scene, !crmd_rig_create(world, NULL).id, "rig_create def null");
    assert_refused(scene, !crmd_rig_create(world, &(crmd_rig_def){.points = points}).id, "point_count 0");
    assert_refused(scene, !crmd_rig_create(world, &(crmd_rig_def){.point_count = 2}).id, "points null");
    assert_refused(scene, !crmd_rig_create(world, &(crmd_rig_def){points, .point_count = 4}).id, "points[3] nan");
    assert_refused(scene, !crmd_rig_create(world, &(crmd_rig_def){points, 2, .shares = (float[]){1, -1}}).id,
                   "points[1] share -1");
    assert_refused(scene, !crmd_rig_create(world, &(crmd_rig_def){points, 3, .stick_count = 1}).id, "sticks null");
    assert_refused(scene, !crmd_rig_create(world, &(crmd_rig_def){points, 3, .sticks = &(crmd_stick){.b = 7}, 1}).id,
                   "sticks[0] 7");
    assert_refused(scene, !crmd_rig_create(world, &(crmd_rig_def){points, 3, .sticks = &(crmd_stick){0}, 1}).id,
                   "sticks[0] both");
    assert_refused(scene,
                   !crmd_rig_create(world, &(crmd_rig_def){points, 3, .sticks = &(crmd_stick){.a = 1, .b = 2}, 1}).id,
                   "sticks[0] length");
    assert_refused(scene, !crmd_rig_create(world, &(crmd_rig_def){points, 3, .bends = &(crmd_bend){.b = 1}, 1}).id,
                   "bends[0] differ");
    assert_refused(
        scene,
        !crmd_rig_create(world, &(crmd_rig_def){points, 3, .bends = &(crmd_bend){0, 1, 2, true, .min_angle = 1}, 1}).id,
        "bends[0] max_angle");
    assert_refused(scene, !crmd_rope_create(world, &(crmd_rope_def){.segments = 3}).id, "rope_create length");
    assert_refused(scene, !crmd_rope_create(world, &(crmd_rope_def){.to = xy(1, 0), .segments = -2}).id, "segments -2");
    assert_refused(scene, !crmd_rope_create(world, &(crmd_rope_def){.to = xy(1, 0), .settings.radius = -1}).id,
                   "rope_create radius");
    assert_refused(scene, !crmd_cloth_create(world, &(crmd_cloth_def){.across = xy(1, 0)}).id, "cloth_create down");
    assert_refused(
        scene, !crmd_cloth_create(world, &(crmd_cloth_def){.across = xy(1, 0), .down = xy(0, 1), .rows = 100000}).id,
        "rows 100000");
    assert_refused(scene, !crmd_stick_figure_create(world, &(crmd_stick_figure_def){.height = INFINITY}).id,
                   "figure_create height");
    assert_refused(scene, !crmd_stick_figure_create(world, &(crmd_stick_figure_def){.settings.mass = -70}).id,
                   "mass -70");
    assert_int_equal(crmd_world_stats(world).rigs, 0);
}

static void bad_handles_and_indices_are_named(void **state) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    assert_bad_handle(scene, crmd_rig_destroy(world, (crmd_rig){0}), "rig_destroy null");
    const crmd_rope_def def = {.to = xy(1, 0)};
    const crmd_rig gone = crmd_rope_create(world, &def);
    assert_ok(crmd_rig_destroy(world, gone));
    const crmd_rig rope = crmd_rope_create(world, &def);
    set_baseline(scene);
    assert_true(crmd_rig_exists(world, rope) && !crmd_rig_exists(world, gone));
    assert_bad_handle(scene, crmd_rig_cut(world, gone, 0), "rig_cut stale");
    assert_bad_handle(scene, crmd_rig_attach(world, rope, 0, (crmd_body){0}), "rig_attach body null");
    assert_bad_argument(scene, crmd_rig_cut(world, rope, 16), "stick 16");
    assert_bad_argument(scene, crmd_rig_release(world, rope, -1), "point -1");
    assert_bad_argument(scene, crmd_rig_pin(world, rope, 17, xy(0, 0)), "point 17");
    assert_bad_argument(scene, crmd_rig_pin(world, rope, 0, xy(0, NAN)), "position.y");
    assert_bad_argument(scene, crmd_rig_set_point_velocity(world, rope, 0, xy(INFINITY, 0)), "velocity.x");
    assert_refused(scene, crmd_rig_points(world, rope, NULL, 3) == 0, "array null");
    assert_int_equal(crmd_rig_cut(NULL, rope, 0), CRM_BAD_ARGUMENT);
}

typedef struct failing_allocator {
    int calls, failing_call; // counted from one, so that zero never fails
    size_t bytes;
} failing_allocator;

static void *allocate(void *user, size_t size) {
    failing_allocator *memory_use = user;
    if (++memory_use->calls == memory_use->failing_call) return NULL;
    memory_use->bytes += size;
    return memset(malloc(size), 0xA5, size);
}

static void release(void *user, void *memory, size_t size) {
    ((failing_allocator *)user)->bytes -= size;
    free(memory);
}

// If it fails, it must say why, change nothing, and work when tried again.
#define WITH_RETRY(worked)                                                                                             \
    do {                                                                                                               \
        const uint64_t hash = crmd_world_hash(world);                                                                  \
        if (worked) break;                                                                                             \
        assert_true(mentions(crmd_world_error(world), "memory"));                                                      \
        assert_int_equal(crmd_world_hash(world), hash);                                                                \
        assert_true(worked);                                                                                           \
    } while (0)

// A weight tears its rope. Returns the allocations from the first rig on, of which the one numbered `failing` fails.
static int play(int failing) {
    failing_allocator memory_use = {0};
    crmd_world *world =
        crmd_world_create(&(crmd_world_def){.gravity = xy(0, -GRAVITY), .allocator = {allocate, release, &memory_use}});
    const crmd_body weight = launch(world, ball(0.1), xy(0, -1), NULL, xy(0, 0), 10);
    memory_use = (failing_allocator){0, failing, memory_use.bytes};
    const crmd_rope_def def = {.to = xy(0, -1), .segments = 1, .compliance = 0.01f, .tear_strain = 0.1f};
    crmd_rig rope;
    WITH_RETRY((rope = crmd_rope_create(world, &def)).id);
    WITH_RETRY(crmd_stick_figure_create(world, &(crmd_stick_figure_def){.position = xy(5, 0)}).id);
    WITH_RETRY(crmd_cloth_create(world, &(crmd_cloth_def){xy(9, 0), xy(1, 0), .down = xy(0, 1)}).id);
    WITH_RETRY(crmd_rig_pin(world, rope, 0, xy(0, 0)) == CRM_OK);
    WITH_RETRY(crmd_rig_attach(world, rope, 1, weight) == CRM_OK);
    int tears = 0, calls = 0;
    for (int i = 0, count; i < 20; i++, tears += count) {
        WITH_RETRY(crmd_world_step(world, STEP) == CRM_OK);
        crmd_world_events(world, &count);
        if (i == 0) calls = memory_use.calls;
    }
    assert_int_equal(memory_use.calls, calls);
    assert_int_equal(tears, 1);
    assert_int_equal(crmd_world_stats(world).rigs, 3);
    crmd_world_destroy(world);
    assert_int_equal(memory_use.bytes, 0);
    return calls;
}

TEST(any_allocation_may_fail_and_only_the_first_step_allocates) {
    for (int failing = play(0); failing > 0; failing--) play(failing);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCENE_TEST(bad_definitions_are_named),
                                       SCENE_TEST(bad_handles_and_indices_are_named),
                                       cmocka_unit_test(any_allocation_may_fail_and_only_the_first_step_allocates)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
