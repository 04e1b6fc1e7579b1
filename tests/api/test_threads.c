// The same scene gives the same bits, however its steps are shared among threads.
#include "stage.h"

#include <pthread.h>

enum { MAX_JOBS = 16, STEPS = 90 };

// One large pile, many small stacks and some fast shots: enough of each to be worth sharing out.
static void populate(crmd_world *world) {
    const int side = IS_3D ? 9 : 32;
    const double half_width = 0.32 * side;
    rng random = {5};
    add_room(world, half_width, 0.1, NULL);
    for (int i = 0; i < lattice_size(side); i++) {
        const bool shot = i % 97 == 0;
        launch(world, convex_shape(i, 0.2), lattice_point(i, side, half_width), shot ? &crm_rubber : NULL,
               in_cube(&random, shot ? 60 : 1), 0);
    }
    add_static(world, box(200, 1, 4), xy(0, 19.5), NULL);
    for (int stack = 0; stack < 80; stack++)
        for (int i = 0; i < 4; i++) add_dynamic(world, cube(0.5), xy(2 * stack - 80, 20.3 + 0.55 * i), NULL);
    add_sensor(world, ball(1), xy(0, 0));
}

static uint64_t fold(uint64_t digest, uint64_t value) { return (digest ^ value) * UINT64_C(0x100000001B3); }

// Covers the state after every step and the order of the events.
static uint64_t digest_of_run(int threads, crm_jobs jobs) {
    crmd_world *world =
        world_from((crmd_world_def){.gravity = xy(0, -GRAVITY), .threads = threads, .jobs = jobs, .tag = 7});
    populate(world);
    uint64_t digest = 0;
    for (int n = 0; n < STEPS; n++) {
        step(world);
        digest = fold(digest, crmd_world_hash(world));
        int count;
        const crmd_event *events = crmd_world_events(world, &count);
        for (int i = 0; i < count; i++)
            digest = fold(fold(fold(digest, events[i].type), events[i].shape_a.id), events[i].shape_b.id);
    }
    crmd_world_destroy(world);
    return digest;
}

static uint64_t digest_on_one_thread(void) {
    static uint64_t digest;
    if (!digest) digest = digest_of_run(1, (crm_jobs){0});
    return digest;
}

TEST(built_in_pool_gives_the_same_bits_on_one_to_four_threads) {
    for (int threads = 1; threads <= 4; threads++)
        assert_int_equal(digest_of_run(threads, (crm_jobs){0}), digest_on_one_thread());
}

static void run_backwards(void *calls, void (*job)(void *, int), void *context, int count) {
    ++*(int *)calls;
    while (count-- > 0) job(context, count);
}

TEST(job_system_may_run_the_jobs_one_after_another) {
    int calls = 0;
    assert_int_equal(digest_of_run(3, (crm_jobs){run_backwards, &calls}), digest_on_one_thread());
    assert_in_range(calls, 1, STEPS);
}

typedef struct thread_job {
    pthread_t thread;
    void (*job)(void *, int);
    void *context;
    int index;
} thread_job;

static void *run_job(void *argument) {
    const thread_job *work = argument;
    work->job(work->context, work->index);
    return NULL;
}

static void run_on_threads(CRM_MAYBE_UNUSED void *user, void (*job)(void *, int), void *context, int count) {
    thread_job thread_jobs[MAX_JOBS];
    assert_in_range(count, 1, MAX_JOBS);
    for (int i = 0; i < count; i++) {
        thread_jobs[i] = (thread_job){.job = job, .context = context, .index = i};
        assert_int_equal(pthread_create(&thread_jobs[i].thread, NULL, run_job, &thread_jobs[i]), 0);
    }
    for (int i = 0; i < count; i++) pthread_join(thread_jobs[i].thread, NULL);
}

TEST(job_system_may_run_the_jobs_on_its_own_threads) {
    assert_int_equal(digest_of_run(3, (crm_jobs){.run = run_on_threads}), digest_on_one_thread());
}

static void step_one_of(void *worlds, int index) {
    for (int n = 0; n < 30; n++) crmd_world_step(((crmd_world **)worlds)[index], STEP);
}

TEST(worlds_on_different_threads_never_meet) {
    crmd_world *worlds[3];
    for (int i = 0; i < 3; i++) populate(worlds[i] = earth());
    run_on_threads(NULL, step_one_of, worlds, 2);
    step_one_of(worlds, 2);
    assert_int_equal(crmd_world_hash(worlds[0]), crmd_world_hash(worlds[2]));
    assert_int_equal(crmd_world_hash(worlds[1]), crmd_world_hash(worlds[2]));
    for (int i = 0; i < 3; i++) crmd_world_destroy(worlds[i]);
}

TEST(hash_notices_one_bit_of_position_velocity_spin_or_sleep) {
    const crmd_body_def defs[] = {{.position.x = 1},
                                  {.position.x = nextafterf(1, 2)},
                                  {.position.x = 1, .velocity.y = FLT_MIN},
                                  {.position.x = 1, .angular_velocity = spin_z(FLT_MIN)},
                                  {.position.x = 1, .rotation = turned_z(1e-6)},
                                  {.position.x = 1, .asleep = true}};
    uint64_t hashes[COUNT(defs)];
    for (int i = 0; i < COUNT(defs); i++) {
        crmd_world *world = earth();
        crmd_body_def def = defs[i];
        def.shape.geometry = cube(1);
        crmd_body_create(world, &def);
        hashes[i] = crmd_world_hash(world);
        for (int earlier = 0; earlier < i; earlier++) assert_int_not_equal(hashes[i], hashes[earlier]);
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_pool_gives_the_same_bits_on_one_to_four_threads),
        cmocka_unit_test(job_system_may_run_the_jobs_one_after_another),
        cmocka_unit_test(job_system_may_run_the_jobs_on_its_own_threads),
        cmocka_unit_test(worlds_on_different_threads_never_meet),
        cmocka_unit_test(hash_notices_one_bit_of_position_velocity_spin_or_sleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
