// Gives an impact island the manifolds of a shape against terrain, and a sub-pair for each.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/merge_manifolds.h"
#include "collision/world_manifold.h"
#include "dynamics/continuous/impact_island.h"
#include "world/world.h"

// Finds the parts that a terrain pair touches with its bodies at the frames, and merges those in one plane. With a
// sub-pair for `hit`, the first manifold has that part, and there is none unless that part touches.
CRM_INTERNAL void crmd_find_touching_parts(crmd_world *world, int index, int hit, const crmd_dframe frames[2],
                                           crmd_manifold_set *set);

// The sub-pair to stand for a part in an impact, which is created if need be. The caller has reserved the room. Given
// the part's `manifold`, it is one that `island` does not yet have, and if possible that whose contact held the part
// off.
CRM_INTERNAL int crmd_sub_pair_for_impact(crmd_world *world, const crmd_impact_island *island, int index, int part,
                                          const crmd_world_manifold *manifold);

// Merges the manifold of a one-way part into that of another in the island that lies in its plane, if there is one.
CRM_INTERNAL bool crmd_join_coplanar_part(const crmd_world *world, crmd_impact_island *island,
                                          const crmd_impact_contact *contact);
