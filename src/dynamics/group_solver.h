// Takes one group of islands (dynamics/islands.h) through the substeps of a step.
#pragma once

#include "base/scalar.h"
#include "base/thread_pool.h"
#include "carom/carom.h"
#include "dynamics/islands.h"

// Keeps its batches in the workspace of `worker`. With a pool, the threads share each pass.
CRM_INTERNAL void crmd_solve_group(crmd_world *world, crmd_group *group, crm_thread_pool *pool, int worker);
