// Work stealing without locks: each queue is an atomic count of chunks, and idle workers spin.
#include "base/thread_pool.h"

#include "base/assert.h"

#include <string.h>

enum {
    CRM_CHUNKS_PER_THREAD = 4,   // enough to even out the load, few enough that taking one costs little
    CRM_SPINS_BEFORE_YIELD = 400 // some microseconds: longer than the pause between two passes of the solver
};

static void crm_pool_wait(int *spins) {
    if (++*spins > CRM_SPINS_BEFORE_YIELD) crm_thread_yield();
#if defined(__SSE2__) || defined(_M_X64)
    _mm_pause();
#endif
}

// Runs chunks until none is left, and returns whether there were any.
static bool crm_pool_take_chunks(crm_thread_pool *pool, int worker) {
    CRM_ASSERT(worker >= 0 && worker < pool->size);
    int done = 0;
    for (int i = 0; i < pool->size; i++) {
        const int owner = (worker + i) % pool->size;
        crm_atomic *left = &pool->queues[owner].chunks_left;
        for (int seen = crm_atomic_load(left); seen > 0; seen = crm_atomic_load(left)) {
            if (!crm_atomic_compare_exchange(left, seen, seen - 1)) continue;
            const int64_t chunks = (int64_t)pool->size * pool->chunks_each;
            const int64_t chunk = (int64_t)(owner + 1) * pool->chunks_each - seen;
            const int begin = (int)(chunk * pool->items / chunks), end = (int)((chunk + 1) * pool->items / chunks);
            if (begin < end) pool->task(pool->context, begin, end, worker);
            done++;
        }
    }
    if (done) crm_atomic_add(&pool->unfinished.chunks_left, -done);
    return done > 0;
}

static void crm_pool_work(void *context, int worker) {
    crm_thread_pool *pool = (crm_thread_pool *)context;
    for (int spins = 0; crm_atomic_load(&pool->working); crm_pool_wait(&spins))
        if (crm_pool_take_chunks(pool, worker)) spins = 0;
}

// The arguments of crm_parallel_for.
typedef struct crm_loop {
    crm_thread_pool *pool;
    crm_task *task;
    void *context;
    int items, grain;
} crm_loop;

static void crm_run_loop(void *context) {
    const crm_loop *loop = (const crm_loop *)context;
    crm_parallel_for(loop->pool, loop->task, loop->context, loop->items, loop->grain);
}

void crm_parallel_for(crm_thread_pool *pool, crm_task *task, void *context, int items, int grain) {
    CRM_ASSERT(grain > 0);
    if (pool && pool->on_demand && !pool->active && items >= 2 * grain) {
        crm_loop loop = {pool, task, context, items, grain};
        crm_pool_run(pool, crm_run_loop, &loop, true);
        return;
    }
    if (!pool || !pool->active || items < 2 * grain) {
        if (items > 0) task(context, 0, items, 0);
        return;
    }
    CRM_ASSERT(crm_atomic_load(&pool->unfinished.chunks_left) == 0);
    pool->task = task;
    pool->context = context;
    pool->items = items;
    const int each = crm_min_int(crm_max_int(items / (grain * pool->size), 1), CRM_CHUNKS_PER_THREAD);
    pool->chunks_each = each;
    crm_atomic_store(&pool->unfinished.chunks_left, pool->size * each);
    for (int i = pool->size - 1; i >= 0; i--) crm_atomic_store(&pool->queues[i].chunks_left, each);
    crm_pool_take_chunks(pool, 0);
    for (int spins = 0; crm_atomic_load(&pool->unfinished.chunks_left) > 0;) crm_pool_wait(&spins);
}

// One of the game's jobs. Whichever starts first runs the main task, so that no order of running them can deadlock.
static void crm_pool_job(void *context, int index) {
    (void)index;
    crm_thread_pool *pool = (crm_thread_pool *)context;
    const int worker = crm_atomic_add(&pool->arrivals, 1);
    if (worker > 0) {
        crm_pool_work(pool, worker);
        return;
    }
    pool->main_task(pool->main_context);
    crm_atomic_store(&pool->working, 0);
}

void crm_pool_run(crm_thread_pool *pool, void (*main_task)(void *context), void *context, bool parallel) {
    CRM_ASSERT(!pool->active);
    pool->active = parallel && pool->size > 1;
    if (!pool->active) {
        main_task(context);
        return;
    }
    pool->main_task = main_task;
    pool->main_context = context;
    crm_atomic_store(&pool->arrivals, 0);
    crm_atomic_store(&pool->working, 1);
    if (pool->jobs.run) {
        pool->jobs.run(pool->jobs.user, crm_pool_job, pool, pool->size);
    } else {
        for (int i = 0; i < pool->thread_count; i++) crm_thread_wake(&pool->threads[i]);
        crm_pool_job(pool, 0);
    }
    pool->active = false;
}

void crm_pool_run_here(crm_thread_pool *pool, void (*main_task)(void *context), void *context, bool parallel) {
    if (!parallel || pool->size == 1 || pool->jobs.run) {
        pool->on_demand = parallel && pool->size > 1;
        main_task(context);
        pool->on_demand = false;
        return;
    }
    crm_pool_run(pool, main_task, context, true); // with threads of its own, the caller is the first to arrive
}

// The arguments and the result of crm_pool_share.
typedef struct crm_shared_part {
    bool (*part)(void *context);
    void *context;
    bool result;
} crm_shared_part;

static void crm_run_shared_part(void *context) {
    crm_shared_part *shared = (crm_shared_part *)context;
    shared->result = shared->part(shared->context);
}

bool crm_pool_share(crm_thread_pool *pool, bool (*part)(void *context), void *context) {
    if (!pool->on_demand) return part(context);
    crm_shared_part shared = {part, context, false};
    crm_pool_run(pool, crm_run_shared_part, &shared, true);
    return shared.result;
}

bool crm_pool_start(crm_thread_pool *pool, crm_memory *memory, int size, crm_jobs jobs) {
    CRM_ASSERT(size >= 1 && size <= CRM_MAX_THREADS);
#ifdef CAROM_NO_THREADS
    size = 1;
#endif
    pool->size = size;
    pool->jobs = jobs;
    if (size == 1 || jobs.run) return true;
    pool->threads = (crm_thread *)crm_allocate(memory, (size_t)size * sizeof(crm_thread));
    if (!pool->threads) return false;
    memset(pool->threads, 0, (size_t)size * sizeof(crm_thread));
    for (; pool->thread_count < size - 1; pool->thread_count++) {
        crm_thread *thread = &pool->threads[pool->thread_count];
        thread->work = crm_pool_work;
        thread->context = pool;
        thread->index = pool->thread_count + 1;
        if (!crm_thread_start(thread)) break;
    }
    return true;
}

void crm_pool_stop(crm_thread_pool *pool, crm_memory *memory) {
    for (int i = 0; i < pool->thread_count; i++) crm_thread_stop(&pool->threads[i]);
    crm_release(memory, pool->threads, (size_t)pool->size * sizeof(crm_thread));
}
