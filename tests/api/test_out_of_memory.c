// A world with every feature, when any one allocation fails, and inside one fixed block.
#include "mixed_scene.h"
#include "refusal.h"

#include <stdlib.h>

typedef struct failing_allocator {
    int calls, failing_call; // counted from one, so that zero never fails
    int reports;             // messages that blame memory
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

static void count_memory_message(void *user, const char *message) {
    ((failing_allocator *)user)->reports += mentions(message, "memory");
}

static crmd_world_def def_on(failing_allocator *memory_use) {
    return (crmd_world_def){xy(0, -GRAVITY), .allocator = {allocate, release, memory_use},
                            .log = {count_memory_message, memory_use}, .tag = 7};
}

// The allocation that failed was reported once, and the world is whole and goes on.
static void check_survives(crmd_world *world, failing_allocator *memory_use) {
    assert_int_equal(memory_use->reports, memory_use->calls >= memory_use->failing_call);
    memory_use->failing_call = 0;
    if (world) step(world);
    crmd_world_destroy(world);
    assert_int_equal(memory_use->bytes, 0);
}

TEST(any_allocation_may_fail_while_every_feature_is_made) {
    int call = 0;
    for (bool failed = true; failed;) {
        failing_allocator memory_use = {.failing_call = ++call};
        rng random = {1};
        const crmd_world_def def = def_on(&memory_use);
        crmd_world *world = crmd_world_create(&def);
        if (world) mixed_scene_build(world, &random, 4);
        if (world) crmd_humanoid_create(world, &(crmd_humanoid_def){.settings.position = xy(0, 6)});
        failed = memory_use.calls >= call;
        check_survives(world, &memory_use);
    }
    assert_at_least(call, 50);
}

static crmd_world *play_on_copy(const crmd_world *world, rng random, failing_allocator *memory_use, int failing_call) {
    const crmd_world_def def = def_on(memory_use);
    crmd_world *copy = crmd_world_clone(world, &def);
    memory_use->failing_call = memory_use->calls + failing_call;
    for (int i = 0; i < 8; i++) mixed_scene_play(copy, &random);
    crmd_world_step(copy, STEP);
    return copy;
}

// Each turn starts from a clone, whose arrays have no room to spare and which has no working memory yet.
TEST(any_allocation_may_fail_while_every_feature_is_played) {
    rng random = {2};
    crmd_world *world = crmd_world_create(&(crmd_world_def){xy(0, -GRAVITY), .tag = 7});
    mixed_scene_build(world, &random, 8);
    int failures = 0;
    for (int turn = 0; turn < 60; turn++) {
        uint64_t untroubled = 0;
        for (int call = 0; turn % 20 == 0; call++) {
            failing_allocator memory_use = {0};
            crmd_world *copy = play_on_copy(world, random, &memory_use, call ? call : INT32_MAX / 2);
            const bool failed = memory_use.calls >= memory_use.failing_call;
            if (!call) untroubled = crmd_world_hash(copy);
            // Tidying is done without, and only then may nothing be said.
            if (!memory_use.reports && crmd_world_hash(copy) == untroubled) memory_use.failing_call = INT32_MAX;
            check_survives(copy, &memory_use);
            if (call && !failed) break;
            failures++;
        }
        mixed_scene_play(world, &random);
        step(world);
    }
    assert_at_least(failures, 50);
    crmd_world_destroy(world);
}

TEST(any_allocation_may_fail_while_a_world_is_loaded) {
    static char file[1 << 18];
    rng random = {3};
    crmd_world *world = crmd_world_create(&(crmd_world_def){xy(0, -GRAVITY), .tag = 7});
    mixed_scene_build(world, &random, 4);
    run(world, 0.5);
    const size_t size = crmd_world_save(world, file, sizeof file);
    assert_in_range(size, 1, sizeof file);
    for (int call = 1, loaded = 0; !loaded; call++) {
        failing_allocator memory_use = {.failing_call = call};
        const crmd_world_def def = def_on(&memory_use);
        crmd_world *copy = crmd_world_load(file, size, &def);
        loaded = copy != NULL;
        assert_int_equal(loaded, memory_use.calls < call);
        if (copy) assert_int_equal(crmd_world_hash(copy), crmd_world_hash(world));
        check_survives(copy, &memory_use);
    }
    crmd_world_destroy(world);
}

enum { BLOCK = 1 << 21 };
static char block[BLOCK];

static uint64_t play_mixed_scene(crm_allocator allocator) {
    rng random = {4};
    crmd_world *world = crmd_world_create(&(crmd_world_def){xy(0, -GRAVITY), .allocator = allocator, .tag = 7});
    mixed_scene_build(world, &random, 20);
    for (int turn = 0; turn < 120; turn++) {
        mixed_scene_play(world, &random);
        step(world);
    }
    const uint64_t hash = crmd_world_hash(world);
    crmd_world_destroy(world);
    return hash;
}

static void check_is_all_free(crm_allocator allocator, size_t size) {
    char *all = allocator.allocate(allocator.user, size - 64);
    assert_in_range((uintptr_t)all, (uintptr_t)block, (uintptr_t)block + 64);
    allocator.release(allocator.user, all, size - 64);
}

TEST(world_in_a_fixed_block_gives_the_same_bits_and_gives_all_of_it_back) {
    const crm_allocator allocator = crmd_block_allocator(block + 1, BLOCK - 1);
    assert_int_equal(play_mixed_scene(allocator), play_mixed_scene((crm_allocator){0}));
    check_is_all_free(allocator, BLOCK - 1);
}

TEST(full_block_refuses_more_and_works_again_once_bodies_have_gone) {
    enum { SMALL = 1 << 18 };
    const crm_allocator allocator = crmd_block_allocator(block, SMALL);
    crmd_world *world = crmd_world_create(&(crmd_world_def){xy(0, -GRAVITY), .allocator = allocator});
    add_floor(world, NULL);
    crmd_body bodies[1000];
    int count = 0;
    do {
        assert_true(count < COUNT(bodies));
        bodies[count] = add_dynamic(world, cube(1), xy(1.5 * (count % 60) - 45, 0.5 + floor(count / 60.0)), NULL);
    } while (bodies[count].id && (++count % 10 || crmd_world_step(world, STEP) == CRM_OK));
    assert_int_equal(crmd_world_error_status(world), CRM_OUT_OF_MEMORY);
    assert_at_least(count, 30);
    assert_ok(crmd_world_step(world, 0)); // which only runs the validator
    while (count > 10) assert_ok(crmd_body_destroy(world, bodies[--count]));
    run(world, 0.2);
    assert_near(crmd_body_position(world, bodies[0]).y, 0.5, RESTING_ERROR);
    crmd_world_destroy(world);
    check_is_all_free(allocator, SMALL);
}

TEST(block_never_gives_the_same_byte_twice) {
    const crm_allocator allocator = crmd_block_allocator(block, 9999);
    rng random = {5};
    char *held[40] = {0};
    size_t sizes[40];
    for (int round = 0; round < 4000; round++) {
        const int i = round < 3960 ? below(&random, 40) : round - 3960;
        if (held[i]) {
            for (size_t at = 0; at < sizes[i]; at++) assert_int_equal(held[i][at], i);
            allocator.release(allocator.user, held[i], sizes[i]);
            held[i] = NULL;
        } else if (round < 3960) {
            held[i] = allocator.allocate(allocator.user, sizes[i] = 1 + (size_t)below(&random, 900));
            assert_true(!held[i] || (held[i] >= block && held[i] + sizes[i] <= block + 9999));
            if (held[i]) memset(held[i], i, sizes[i]);
        }
    }
    check_is_all_free(allocator, 9999);
}

TEST(block_that_is_null_or_tiny_makes_no_world) {
    for (size_t size = 0; size < 100; size += 11) {
        failing_allocator memory_use = {0};
        const crm_allocator allocator = crmd_block_allocator(size == 99 ? NULL : block + 3, size);
        assert_null(
            crmd_world_create(&(crmd_world_def){.allocator = allocator, .log = {count_memory_message, &memory_use}}));
        assert_int_equal(memory_use.reports, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail_while_every_feature_is_made),
        cmocka_unit_test(any_allocation_may_fail_while_every_feature_is_played),
        cmocka_unit_test(any_allocation_may_fail_while_a_world_is_loaded),
        cmocka_unit_test(world_in_a_fixed_block_gives_the_same_bits_and_gives_all_of_it_back),
        cmocka_unit_test(full_block_refuses_more_and_works_again_once_bodies_have_gone),
        cmocka_unit_test(block_never_gives_the_same_byte_twice),
        cmocka_unit_test(block_that_is_null_or_tiny_makes_no_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
