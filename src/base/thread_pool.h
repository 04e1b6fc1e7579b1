// Shares loops among threads. One thread leads and runs the step; the others take chunks of its loops while it lasts.
// The leader only ever waits for a chunk that is being run, so helpers may come late, or never.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "base/system.h"
#include "carom/common.h"

enum {
    CRM_MAX_THREADS = 64,
    CRM_CHUNKS_PER_THREAD = 4,     // enough to even out the load, few enough that taking one costs little
    CRM_SPIN_X8_BEFORE_YIELD = 400 // some microseconds: longer than the gap between two passes of the solver
};

// Does the items from `begin` up to `end`. `worker` is below the team's size, and no two threads share one.
typedef void crm_task(void *context, int begin, int end, int worker);

// Each worker starts on the same share of every loop, which is then still in its cache, and steals when that is done.
typedef struct crm_work_queue {
    crm_atomic chunks_left;
    char padding[CRM_ALIGNMENT - sizeof(crm_atomic)];
} crm_work_queue;

typedef struct crm_thread_pool {
    crm_work_queue queues[CRM_MAX_THREADS];
    crm_work_queue unfinished;
    crm_atomic working, arrivals;
    int size;
    bool active; // the helpers have been called for this step
    crm_jobs jobs;
    crm_thread *threads;
    int thread_count;

    void (*main_task)(void *context);
    void *main_context;

    // The current loop. A helper reads these only while it holds a chunk.
    crm_task *task;
    void *context;
    int items, chunks_each;
} crm_thread_pool;

// Runs a loop, on the leader alone unless it has at least two lots of `grain` items.
CRM_INTERNAL void crm_parallel_for(crm_thread_pool *pool, crm_task *task, void *context, int items, int grain);

// Calls `lead`, with the rest of the team at hand for its loops if that is `worthwhile`.
CRM_INTERNAL void crm_pool_run(crm_thread_pool *pool, void (*lead)(void *context), void *context, bool worthwhile);

// False when memory runs out. A thread that the system refuses is done without.
CRM_INTERNAL bool crm_pool_start(crm_thread_pool *pool, crm_memory *memory, int size, crm_jobs jobs);

CRM_INTERNAL void crm_pool_stop(crm_thread_pool *pool, crm_memory *memory);
