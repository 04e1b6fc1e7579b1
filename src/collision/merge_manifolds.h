// Joins the manifolds that a shape has with parts of terrain in one plane, so that an impact on many small parts is the
// impact on one large one.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/world_manifold.h"
#include "world/records.h"
#include "world/world.h"

// Adds the points of `more` to `manifold`, and returns true, if both pairs have the same two shapes, material and
// normal.
CRM_INTERNAL bool crmd_merge_manifolds(const crmd_world *world, const crmd_pair *pair, crmd_world_manifold *manifold,
                                       const crmd_pair *other, const crmd_world_manifold *more);
