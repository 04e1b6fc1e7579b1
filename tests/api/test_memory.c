// The allocator hook: any allocation may fail, nothing leaks, and a steady scene allocates nothing.
#include "refusal.h"

#include <stdlib.h>

typedef struct failing_allocator {
    int calls, failing_call; // counted from one, so that zero never fails
    size_t bytes;
} failing_allocator;

// Gives odd addresses, since the hook is promised that it needs no alignment.
static void *allocate(void *user, size_t size) {
    failing_allocator *memory_use = user;
    if (++memory_use->calls == memory_use->failing_call) return NULL;
    memory_use->bytes += size;
    return (char *)memset(malloc(size + 1), 0xA5, size + 1) + 1;
}

static void release(void *user, void *memory, size_t size) {
    ((failing_allocator *)user)->bytes -= size;
    free((char *)memory - 1);
}

static crmd_world *world_on(failing_allocator *memory_use, int threads) {
    return crmd_world_create(&(crmd_world_def){
        .gravity = xy(0, -GRAVITY), .threads = threads, .allocator = {allocate, release, memory_use}});
}

static void check_closes_clean(crmd_world *world, const failing_allocator *memory_use) {
    crmd_world_destroy(world);
    assert_int_equal(memory_use->bytes, 0);
}

// If the creation fails, it must say why, change nothing, and work when tried again.
static void create_with_retry(crmd_world *world, crmd_body_def def) {
    const uint64_t hash = crmd_world_hash(world);
    const crm_stats before = crmd_world_stats(world);
    if (crmd_body_create(world, &def).id) return;
    assert_true(mentions(crmd_world_error(world), "body_create memory"));
    assert_int_equal(crmd_world_hash(world), hash);
    assert_int_equal(crmd_world_stats(world).bodies, before.bodies);
    assert_int_equal(crmd_world_stats(world).shapes, before.shapes);
    assert_true(crmd_body_create(world, &def).id);
}

// Falling, sleeping, bouncing and very fast bodies, and a sensor: every stage of the step has work.
static void populate(crmd_world *world) {
    create_with_retry(world, (crmd_body_def){.type = CRM_STATIC, .shape.geometry = crmd_plane(xy(0, 1))});
    create_with_retry(world, (crmd_body_def){.type = CRM_STATIC, .shape = {box(9, 1, 9), .sensor = true}});
    for (int i = 0; i < 40; i++) {
        const int row = i / 8;
        crmd_body_def def =
            body_of(convex_shape(i + row, 0.2), xy(0.65 * (i % 8), 0.2 + 0.45 * row), i % 5 ? NULL : &crm_rubber);
        def.asleep = row == 0;
        create_with_retry(world, def);
    }
    crmd_body_def shot = body_of(ball(0.1), xy(-15, 0.3), &elastic);
    shot.velocity.x = 100;
    create_with_retry(world, shot);
}

typedef struct outcome {
    uint64_t hash;
    int events, calls_to_build, calls;
    bool failure_changed_hash;
} outcome;

// If the step fails, it must say why, move nothing, and work when tried again.
static void step_with_retry(crmd_world *world, outcome *result) {
    crmd_placement before[64];
    const int count = crmd_world_bodies(world, before, COUNT(before));
    const uint64_t hash = crmd_world_hash(world);
    const float energy = crmd_world_kinetic_energy(world);
    const crm_status status = crmd_world_step(world, STEP);
    if (status != CRM_OK) {
        assert_int_equal(status, CRM_OUT_OF_MEMORY);
        assert_true(mentions(crmd_world_error(world), "world_step memory"));
        for (int i = 0; i < count; i++) {
            const crmd_pose pose = crmd_body_pose(world, before[i].body);
            assert_memory_equal(&pose, &before[i].pose, sizeof pose);
        }
        assert_near(crmd_world_kinetic_energy(world), energy, 0);
        result->failure_changed_hash |= crmd_world_hash(world) != hash;
        step(world);
    }
    int event_count;
    crmd_world_events(world, &event_count);
    result->events += event_count;
}

static outcome run_with_failure(int failing_call) {
    failing_allocator memory_use = {.failing_call = failing_call};
    crmd_world *world = world_on(&memory_use, 1);
    if (!world) {
        assert_int_equal(memory_use.bytes, 0);
        world = world_on(&memory_use, 1);
    }
    populate(world);
    outcome result = {.calls_to_build = memory_use.calls};
    for (int i = 0; i < 30; i++) step_with_retry(world, &result);
    result.hash = crmd_world_hash(world);
    result.calls = memory_use.calls;
    check_closes_clean(world, &memory_use);
    return result;
}

static void check_failures_change_nothing(outcome untroubled, int first_call, int last_call) {
    assert_true(first_call <= last_call);
    for (int call = first_call; call <= last_call; call++) {
        const outcome troubled = run_with_failure(call);
        if (troubled.failure_changed_hash || troubled.hash != untroubled.hash || troubled.events != untroubled.events)
            fail_msg("the run differs when allocation %d of %d fails", call, untroubled.calls);
    }
}

TEST(any_allocation_may_fail_while_building) {
    const outcome untroubled = run_with_failure(0);
    check_failures_change_nothing(untroubled, 1, untroubled.calls_to_build);
}

TEST(any_allocation_may_fail_while_stepping) {
    const outcome untroubled = run_with_failure(0);
    for (int call = untroubled.calls_to_build + 1; call <= untroubled.calls; call++)
        assert_at_least(run_with_failure(call).calls, call);
}

TEST(failed_step_leaves_the_hash_as_it_was) {
    const outcome untroubled = run_with_failure(0);
    for (int call = untroubled.calls_to_build + 1; call <= untroubled.calls; call++)
        assert_false(run_with_failure(call).failure_changed_hash);
}

TEST(world_with_threads_that_cannot_be_made_leaks_nothing) {
    failing_allocator memory_use = {0};
    check_closes_clean(world_on(&memory_use, 3), &memory_use);
    const int calls = memory_use.calls;
    for (int call = 1; call <= calls; call++) {
        memory_use = (failing_allocator){.failing_call = call};
        assert_null(world_on(&memory_use, 3));
        assert_int_equal(memory_use.bytes, 0);
    }
}

TEST(statistics_count_the_bytes_that_the_allocator_gave) {
    failing_allocator memory_use = {0};
    crmd_world *world = world_on(&memory_use, 1);
    populate(world);
    run(world, 0.5);
    assert_relative((double)crmd_world_stats(world).bytes, (double)memory_use.bytes, 0.05);
    assert_true(crmd_world_stats(world).peak_bytes >= crmd_world_stats(world).bytes);
    check_closes_clean(world, &memory_use);
}

TEST(steady_scene_allocates_nothing) {
    failing_allocator memory_use = {0};
    crmd_world *world = world_on(&memory_use, 1);
    add_floor(world, NULL);
    for (int i = 0; i < 20; i++) {
        const int row = i / 5;
        crmd_body_set_never_sleep(world, add_dynamic(world, cube(1), xy(1.5 * (i % 5), row + 0.5), NULL), true);
    }
    add_dynamic(world, ball(0.2), xy(-5, 1), &elastic);
    run(world, 3);
    const int calls = memory_use.calls;
    run(world, 10);
    assert_int_equal(memory_use.calls, calls);
    check_closes_clean(world, &memory_use);
}

TEST(making_and_destroying_bodies_reuses_their_memory) {
    failing_allocator memory_use = {0};
    crmd_world *world = world_on(&memory_use, 1);
    add_floor(world, NULL);
    size_t settled = 0;
    for (int round = 0; round < 500; round++) {
        const crm_material material = {.friction = (float)round / 500};
        const crmd_body body = add_dynamic(world, hexagon(0.5, 1), xy(0, 0.5), &material);
        step(world);
        crmd_body_destroy(world, body);
        if (round == 20) settled = memory_use.bytes;
    }
    assert_int_equal(memory_use.bytes, settled);
    check_closes_clean(world, &memory_use);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail_while_building),
        cmocka_unit_test(any_allocation_may_fail_while_stepping),
        cmocka_unit_test(failed_step_leaves_the_hash_as_it_was),
        cmocka_unit_test(world_with_threads_that_cannot_be_made_leaks_nothing),
        cmocka_unit_test(statistics_count_the_bytes_that_the_allocator_gave),
        cmocka_unit_test(steady_scene_allocates_nothing),
        cmocka_unit_test(making_and_destroying_bodies_reuses_their_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
