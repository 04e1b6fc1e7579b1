// Every way in which threads may meet in the engine, in scenes small enough for ThreadSanitizer: see tests/races.
#include "mixed_scene.h"
#include "stage.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 6 };

typedef struct thread_job {
    uint64_t (*work)(const crmd_world *world);
    const crmd_world *world;
    uint64_t result;
} thread_job;

static void *run_job(void *argument) {
    thread_job *own = argument;
    own->result = own->work(own->world);
    return NULL;
}

static void check_threads_agree(uint64_t (*work)(const crmd_world *), const crmd_world *world) {
    pthread_t threads[THREADS];
    thread_job jobs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (thread_job){work, world, 0};
        assert_int_equal(pthread_create(&threads[i], NULL, run_job, &jobs[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    const uint64_t alone = work(world);
    assert_true(alone);
    for (int i = 0; i < THREADS; i++) assert_int_equal(jobs[i].result, alone);
}

static crmd_world *mixed_scene_on(int threads, rng *random) {
    crmd_world *world = crmd_world_create(&(crmd_world_def){xy(0, -GRAVITY), .threads = threads, .tag = 7});
    mixed_scene_build(world, random, 6);
    return world;
}

static uint64_t create_step_destroy(CRM_MAYBE_UNUSED const crmd_world *unused) {
    rng random = {1};
    crmd_world *world = mixed_scene_on(2, &random);
    crmd_snapshot *snapshot = crmd_snapshot_create(world);
    for (int turn = 0; turn < 12; turn++) {
        if (turn == 4) crmd_world_snapshot(world, snapshot);
        if (turn == 6) crmd_world_restore(world, snapshot);
        mixed_scene_play(world, &random);
        crmd_world_step(world, STEP);
    }
    const size_t size = crmd_world_save(world, NULL, 0);
    void *bytes = malloc(size);
    crmd_world *copy = crmd_world_load(bytes, crmd_world_save(world, bytes, size), NULL);
    crmd_world_step(copy, STEP);
    const uint64_t hash = crmd_world_hash(copy);
    free(bytes);
    crmd_snapshot_destroy(snapshot);
    crmd_world_destroy(copy);
    crmd_world_destroy(world);
    return hash;
}

TEST(many_worlds_live_at_once) { check_threads_agree(create_step_destroy, NULL); }

static uint64_t query_and_predict(const crmd_world *world) {
    uint64_t sum = 0;
    for (int x = -7; x < 8; x++) {
        const crmd_collider probe = {cube(0.6), .position = xy(x, 3)};
        crmd_hit hits[4] = {0};
        sum = 3 * sum + (uint64_t)crmd_world_cast_ray_all(world, xy(x, 6), xy(1, -9), NULL, hits, 4);
        sum = 3 * sum + (uint64_t)crmd_world_overlap(world, &probe, NULL, hits, 4);
        crmd_world_cast_shape(world, &probe, xy(0, -9), NULL, hits);
        sum = 3 * sum + hits[0].shape.id;
    }
    crmd_world *clone = crmd_world_clone(world, NULL);
    crmd_world_step(clone, STEP);
    sum += crmd_world_hash(clone);
    crmd_world_destroy(clone);
    return sum;
}

TEST(many_threads_query_and_clone_one_world) {
    rng random = {2};
    crmd_world *world = mixed_scene_on(1, &random);
    run(world, 0.1);
    check_threads_agree(query_and_predict, world);
    crmd_world_destroy(world);
}

// Above the mixed scene: one island too large for one thread, many small ones with joints, shots, bodies at one point,
// a body that blows up, and enough particles to share out.
static uint64_t step_a_crowd(int threads) {
    rng random = {3};
    crmd_world *world = mixed_scene_on(threads, &random);
    const int side = IS_3D ? 8 : 30;
    crmd_body body = {0};
    for (int i = 0; i < lattice_size(side); i++) {
        const crmd_vec at = crmd_scale(lattice_point(i, side, 0.05 * side), 0.99f);
        launch(world, convex_shape(i % 2, 0.05), crmd_add(at, xy(0, 12)), NULL, crmd_zero(), 0);
    }
    for (int i = 0; i < 300; i++) {
        const crmd_vec at = xy(0.04 * i - 6, 20 + i % 10);
        const crmd_body before = body;
        body = launch(world, ball(0.1), at, &crm_rubber, xy(0, i % 10 ? 0 : -500), 1);
        if (i % 10 > 1) crmd_joint_create(world, &(crmd_joint_def){CRM_BALL_JOINT, before, body, .anchor = at});
    }
    for (int i = 0; i < 12; i++) add_dynamic(world, cube(0.2), xy(5, 9), NULL);
    const crmd_emitter spray = {xy(0, 2), xyz(9, 1, 1), xy(0, -9), 2, 1, 1, 0, {0}};
    crmd_particles_emit(world, crmd_particles_create(world, &(crmd_particles_def){20000, .collide = true}), &spray,
                        20000);
    for (int turn = 0; turn < 4; turn++) {
        if (turn == 2) crmd_body_apply_torque(world, body, spin_z(1e15));
        step(world);
        if (turn == 2) assert_int_equal(crmd_world_stats(world).blow_ups, 1);
    }
    const uint64_t hash = crmd_world_hash(world);
    crmd_world_destroy(world);
    return hash;
}

TEST(threads_share_every_stage_of_a_step) { assert_int_equal(step_a_crowd(3), step_a_crowd(1)); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_worlds_live_at_once),
        cmocka_unit_test(many_threads_query_and_clone_one_world),
        cmocka_unit_test(threads_share_every_stage_of_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
