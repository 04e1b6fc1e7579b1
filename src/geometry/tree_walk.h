// Ray casts, AABB casts and closest-point searches of an AABB tree. They only read the tree.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/tree.h"
#include "math/vector.h"

typedef struct crmd_tree_walk {
    // Along each axis: where the leading and trailing sides of a moving AABB start, and the inverse of its direction.
    // A walk around an AABB has its greatest corner in `leading`, and its least in `trailing`.
    float leading[CRMD_DIMENSIONS], trailing[CRMD_DIMENSIONS], inverse[CRMD_DIMENSIONS];
    bool along_line;
    const float *limit; // AABBs farther than this are skipped; the visitor may lower it
    void (*visit)(void *context, int leaf);
    void *context;
} crmd_tree_walk;

// Sets up a cast of `aabb`, which is a point for a ray. Distances are in multiples of `direction`.
CRM_INLINE void crmd_tree_walk_set_cast(crmd_tree_walk *walk, crmd_bounds aabb, crmd_vec direction) {
    walk->along_line = true;
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float along = crmd_at(direction, axis);
        const float inverse = walk->inverse[axis] = crm_abs(along) > 1 / CRM_HUGE ? 1 / along : CRM_HUGE;
        walk->leading[axis] = crmd_at(inverse < 0 ? aabb.min : aabb.max, axis);
        walk->trailing[axis] = crmd_at(inverse < 0 ? aabb.max : aabb.min, axis);
    }
}

// Sets up a search around an AABB.
CRM_INLINE void crmd_tree_walk_set_around(crmd_tree_walk *walk, crmd_bounds aabb) {
    walk->along_line = false;
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        walk->leading[axis] = crmd_at(aabb.max, axis);
        walk->trailing[axis] = crmd_at(aabb.min, axis);
    }
}

// Visits each leaf under `node` that is within the limit. Siblings come nearest first, but the leaves as a whole are
// not sorted. `node` must not be zero.
CRM_INTERNAL void crmd_tree_walk_nearest(const crmd_tree *tree, int node, const crmd_tree_walk *walk);
