// Puts rigs to sleep with the bodies that they carry, and wakes them. A sleeping rig keeps a hash of the shapes
// around it, and wakes when that changes, so nothing else in the engine needs to tell it anything.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/rigs/records.h"
#include "world/world.h"

// m/s. Lower than a body's, since a rope that stops in mid-swing is seen more easily than a crate that stops sliding.
#define CRMD_RIG_SLEEP_SPEED 0.02f

// A visit to the shapes in a rig's AABB that it collides with, and the bodies that it is attached to.
typedef struct crmd_rig_neighbor_query crmd_rig_neighbor_query;
struct crmd_rig_neighbor_query {
    crmd_world *world;
    const crmd_rig_record *rig;
    void (*visit)(crmd_rig_neighbor_query *walk, int body, uint64_t handle);
    uint64_t sum; // for the visitor to add to
};

// Returns the walk's sum.
CRM_INTERNAL uint64_t crmd_query_rig_neighbors(crmd_world *world, const crmd_rig_record *rig,
                                               void (*visit)(crmd_rig_neighbor_query *walk, int body, uint64_t handle));

// A hash of all that could disturb a rig: the bodies of its walk, the regions that it is in, and gravity.
CRM_INTERNAL uint64_t crmd_hash_rig_surroundings(crmd_world *world, const crmd_rig_record *rig);

// It also wakes the bodies that the rig put to sleep.
CRM_INTERNAL void crmd_wake_rig(crmd_world *world, crmd_rig_record *rig);

// Comes after the islands' own sleep.
CRM_INTERNAL void crmd_sleep_rigs(crmd_world *world);

// Continues the world's hash.
CRM_INTERNAL uint64_t crmd_hash_rigs(const crmd_world *world, uint64_t hash);
