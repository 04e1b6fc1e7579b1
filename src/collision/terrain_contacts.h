// The narrow phase of a terrain pair (terrain_pairs.h).
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Whether the pair's manifolds must be found again. If not, its bounds have been brought up to date. Sets *motion to
// how far its shapes may move against each other in this step. Writes only its own record.
CRM_INTERNAL bool crmd_terrain_pair_is_stale(crmd_world *world, int index, float *motion);

// Finds the manifolds, and gives them to the sub-pairs. If those are too few it changes none, and sets the pair's
// missing_sub_pairs. Writes only the records of the pair and its sub-pairs.
CRM_INTERNAL void crmd_update_terrain_manifolds(crmd_world *world, int index, float motion);
