// Puts rigs to sleep with the islands that they are in, and wakes them. A sleeping rig keeps a hash of the shapes
// around it, and wakes when that changes, so nothing else in the engine needs to tell it anything.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/rigs/records.h"
#include "world/world.h"

// Whether a sleeping rig must wake.
CRM_INTERNAL bool crmd_rig_is_disturbed(const crmd_world *world, const crmd_rig_record *rig);

// Between steps. It also wakes the dynamic bodies around the rig, which it may have held up.
CRM_INTERNAL void crmd_wake_rig(crmd_world *world, crmd_rig_record *rig);

// Before the islands' test for sleep. `distance` is the farthest that a point has moved in the step.
CRM_INTERNAL void crmd_time_rig_rest(crmd_world *world, crmd_rig_record *rig, float distance);

CRM_INTERNAL void crmd_sleep_rig(crmd_world *world, crmd_rig_record *rig);

// Comes after the islands' own sleep.
CRM_INTERNAL void crmd_sleep_rigs(crmd_world *world);

// Continues the world's hash.
CRM_INTERNAL uint64_t crmd_hash_rigs(const crmd_world *world, uint64_t hash);
