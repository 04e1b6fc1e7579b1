// Finds the times of impact of pairs, and queues them.
//
// An ordinary sweep stops where the surfaces touch. A core sweep lets the shapes overlap by CRMD_CORE_FRACTION of the
// pair's core depth first. It is for pairs that the contact solver keeps apart, and only stops them from tunnelling.
// The core depth is the overlap at which one shape's centre would pass the other's, or the surface of a fixed one.
// Here and throughout, "fixed" means static or kinematic.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/records.h"
#include "world/world.h"

// Of a pair's core depth: how much further a pair that a core sweep has stopped may sink before it is stopped again.
#define CRMD_CORE_SINK_FRACTION 0.15f

// True for a pair that the contact solver has handled and no impact has disturbed, for a jointed one that keeps
// bouncing, and for one without restitution whose impact would spread through a pile.
CRM_INTERNAL bool crmd_pair_uses_core_sweep(const crmd_world *world, int index);

// Sweeps a pair from `time` on, and replaces its entry in the queue. False when memory runs out.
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
