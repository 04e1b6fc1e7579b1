// Sweeps pairs, and queues the impacts that they are headed for.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/records.h"
#include "world/world.h"

// Of a pair's thickness: how much further than the deep floor it sinks before it is stopped again.
#define CRMD_CORE_SINK_FRACTION 0.15f

// Whether a pair is the solver's to keep apart, so that the impact pass steps in only when it is about to pass through.
CRM_INTERNAL bool crmd_pair_uses_core_sweep(const crmd_world *world, int index);

CRM_INTERNAL bool crmd_reschedule_pair(crmd_world *world, int pair, double time);

// Finds the pairs that a body's new flight may meet. False when memory runs out.
CRM_INTERNAL bool crmd_find_trajectory_pairs(crmd_world *world, int body);

// Sweeps a body's pairs from `time` on, but for those with the `done_count` bodies in `done`.
CRM_INTERNAL bool crmd_reschedule_body(crmd_world *world, int body, double time, const int *done, int done_count);

// Whether a pair is between two dynamic bodies, of which one has joints.
CRM_INLINE bool crmd_pair_is_tangle(const crmd_world *world, int index) {
    const int *body = world->pairs.bodies[index].body;
    return !(world->pairs.flags[index] & CRMD_PAIR_FIXED) &&
           world->bodies.record[body[0]].joint_count + world->bodies.record[body[1]].joint_count > 0;
}

// Fills the queue with each pair's first impact. False when memory runs out.
CRM_INTERNAL bool crmd_schedule_impacts(crmd_world *world);
