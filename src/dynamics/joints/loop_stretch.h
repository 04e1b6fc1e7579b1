// Decides which loops of joints need to be factored: those that would be seen to stretch if they were iterated.
//
// Factoring costs several times as much, so a loop pays for it only while its loads call for it. The choice is kept in
// the joints' `slack_time`, so it is the same whenever the islands are rebuilt, and in every copy of the world.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/joints/loop_plan.h"
#include "world/world.h"

// Whether a loop is to be factored in this step, if it is narrow enough.
CRM_INTERNAL bool crmd_loop_needs_factoring(const crmd_world *world, const crmd_loop_table *table,
                                            const crmd_watched_loop *loop);

// After a step's solve: measures the watched loops. True if the choice for any of them has changed.
CRM_INTERNAL bool crmd_watch_loops(crmd_world *world, const crmd_loop_table *table);
