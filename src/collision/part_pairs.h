// Gives a shape its pairs with terrain: one for the whole (terrain_pairs.h), and one for each sensor or one-way part
// that its fat AABB overlaps. A shape that is itself a sensor or one-way has one with every such part.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "collision/parts.h"
#include "math/frame.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/world.h"

// A world AABB in the terrain's frame, enlarged by the terrain's motion over the step and its half of the speculative
// distance.
CRM_INTERNAL crmd_bounds crmd_aabb_in_terrain(const crmd_world *world, const crmd_shape_record *terrain,
                                              crmd_bounds aabb);

CRM_INLINE bool crmd_pair_aabbs_overlap(const crmd_world *world, const crmd_pair *pair) {
    const crmd_shape_table *shapes = &world->shapes;
    if (!(pair->traits & CRMD_ON_TERRAIN) || pair->part == CRMD_NO_PART)
        return crmd_bounds_overlap(shapes->leaf[pair->shape[0]].aabb, shapes->leaf[pair->shape[1]].aabb);
    const int side = shapes->record[pair->shape[0]].terrain ? 0 : 1;
    const crmd_shape_record *terrain = &shapes->record[pair->shape[side]];
    return crmd_bounds_overlap(crmd_aabb_in_terrain(world, terrain, shapes->leaf[pair->shape[1 - side]].aabb),
                               crmd_part_aabb(crmd_terrain_of(world, terrain), pair->part));
}

// Whether two shapes whose fat AABBs overlap, of which one is terrain, may need pairs that they do not have.
CRM_INTERNAL bool crmd_may_lack_terrain_pairs(const crmd_world *world, int a, int b);

// Creates the new pairs of two shapes, of which one is terrain. `may_exist` says that their previous AABBs do not tell
// which pairs they have already. False when memory runs out.
CRM_INTERNAL bool crmd_pair_with_terrain(crmd_world *world, int a, int b, bool may_exist);
