// Decides which pairs to sweep, and queues their times of impact.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/records.h"
#include "world/world.h"

// Whether a pair has a place in the queue of its own.
CRM_INLINE bool crmd_pair_has_impacts(const crmd_world *world, int index) {
    return !(world->pairs.flags[index] & CRMD_PAIR_SENSOR) && world->pairs.role[index] != CRMD_SUB_PAIR;
}

// Sweeps a pair from `time` on, and replaces its entry in the queue. A sub-pair has its terrain pair swept.
// False when memory runs out.
CRM_INTERNAL bool crmd_reschedule_pair(crmd_world *world, int pair, double time);

// Enlarges a body's fat AABBs around its new trajectory, and creates the new pairs. False when memory runs out.
CRM_INTERNAL bool crmd_find_trajectory_pairs(crmd_world *world, int body);

// Reschedules a body's pairs, except those with the `done_count` bodies in `done`. False when memory runs out.
CRM_INTERNAL bool crmd_reschedule_body(crmd_world *world, int body, double time, const int *done, int done_count);

// Whether a pair is between two dynamic bodies, of which one has joints.
CRM_INLINE bool crmd_pair_is_dynamic_and_jointed(const crmd_world *world, int index) {
    const int *body = world->pairs.bodies[index].body;
    return !(world->pairs.flags[index] & CRMD_PAIR_FIXED) &&
           world->bodies.record[body[0]].joint_count + world->bodies.record[body[1]].joint_count > 0;
}

// Fills the queue with each pair's first impact. False when memory runs out.
CRM_INTERNAL bool crmd_schedule_impacts(crmd_world *world);
