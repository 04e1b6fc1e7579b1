// Parallel loops. The main thread runs the step, and while that lasts the workers take chunks of its loops. The main
// thread only ever waits for a chunk that is being run, so workers may start late, or never.
#pragma once

#include "base/atomic.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/thread.h"
#include "carom/common.h"

enum { CRM_MAX_THREADS = 64 };

// Does the items from `begin` up to `end`. `worker` is below the pool's size, and no two threads share one.
typedef void crm_task(void *context, int begin, int end, int worker);

// Each worker starts on the same part of every loop, which is then still in its cache, and steals when that is done.
typedef struct crm_work_queue {
    crm_atomic chunks_left;
    char padding[CRM_ALIGNMENT - sizeof(crm_atomic)];
} crm_work_queue;

typedef struct crm_thread_pool {
    crm_work_queue queues[CRM_MAX_THREADS];
    crm_work_queue unfinished; // counts the chunks of the current loop that have not been completed
    crm_atomic working;        // 1 while the main task runs
    crm_atomic arrivals;       // jobs that have started, which numbers the workers
    int size;                  // threads, including the main one
    bool active;               // the workers have been woken for this step
    bool on_demand;            // they have not, but may be for each loop: see crm_pool_run_here
    crm_jobs jobs;             // the game's job system, if it is used instead of `threads`
    crm_thread *threads;
    int thread_count;

    void (*main_task)(void *context);
    void *main_context;

    // The current loop. A worker reads these only while it holds a chunk.
    crm_task *task;
    void *context;
    int items, chunks_each;
} crm_thread_pool;

// Runs a loop and returns when it is done. It stays on the calling thread if `pool` is null or not active, or if there
// are fewer than 2 * `grain` items. Loops on one pool do not nest.
CRM_INTERNAL void crm_parallel_for(crm_thread_pool *pool, crm_task *task, void *context, int items, int grain);

// Calls `main_task`. If `parallel`, the workers run its loops with it.
CRM_INTERNAL void crm_pool_run(crm_thread_pool *pool, void (*main_task)(void *context), void *context, bool parallel);

// The same, but `main_task` is sure to run on the calling thread. The game's job system may give any job to any thread,
// so it is then called once for each loop, or for each crm_pool_share.
CRM_INTERNAL void crm_pool_run_here(crm_thread_pool *pool, void (*main_task)(void *context), void *context,
                                    bool parallel);

// From the main task: calls a part of it that has many loops and may run on any thread, and returns its result.
CRM_INTERNAL bool crm_pool_share(crm_thread_pool *pool, bool (*part)(void *context), void *context);

// `size` counts the main thread. False when memory runs out. If the system refuses a thread, the others do its work.
CRM_INTERNAL bool crm_pool_start(crm_thread_pool *pool, crm_memory *memory, int size, crm_jobs jobs);

CRM_INTERNAL void crm_pool_stop(crm_thread_pool *pool, crm_memory *memory);
