// Counts the work of a step for crm_stats, the same on every machine. Each weight is roughly what one item takes, in
// units of ten nanoseconds on a desktop processor.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

enum {
    CRMD_WORK_OF_VISIT = 1,                            // a look at a pair or an edge
    CRMD_WORK_OF_ITERATION = 2,                        // of one constraint or body, in a substep or an impact
    CRMD_WORK_OF_BLOCK = CRMD_DIMENSIONS == 2 ? 2 : 6, // a product of two, in factoring a loop of joints
    CRMD_WORK_OF_LOOP_ROW = 20,                        // of such a loop, in a substep
    CRMD_WORK_OF_MANIFOLD = 10,
    CRMD_WORK_OF_SWEEP = 20
};

// Only for the main thread.
CRM_INLINE void crmd_count_work(crmd_world *world, int weight, int64_t items) { world->stats.work += weight * items; }

// For a parallel loop. crmd_collect_work adds it to the statistics after the loop.
CRM_INLINE void crmd_count_parallel_work(crmd_world *world, int work) {
    if (work) crm_atomic_add(&world->parallel_work, work);
}

CRM_INLINE void crmd_collect_work(crmd_world *world) {
    world->stats.work += (uint32_t)crm_atomic_load(&world->parallel_work);
    crm_atomic_store(&world->parallel_work, 0);
}
