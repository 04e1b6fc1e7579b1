// Visits the leaves of a tree along a line or around a point, nearest first. It only reads the tree.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/tree.h"
#include "math/vector.h"

typedef struct crmd_tree_walk {
    // Along each axis: where the leading and trailing sides of a moving box start, and the inverse of its direction.
    // A walk around a point has only that point, in `leading`.
    float leading[CRMD_DIMENSIONS], trailing[CRMD_DIMENSIONS], inverse[CRMD_DIMENSIONS];
    bool along_line;
    const float *limit; // boxes farther than this are skipped; the visitor may lower it
    void (*visit)(void *context, int leaf);
    void *context;
} crmd_tree_walk;

CRM_INLINE void crmd_tree_walk_aim(crmd_tree_walk *walk, crmd_bounds box, crmd_vec direction) {
    walk->along_line = true;
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float along = crmd_at(direction, axis);
        const float inverse = walk->inverse[axis] = crm_abs(along) > 1 / CRM_HUGE ? 1 / along : CRM_HUGE;
        walk->leading[axis] = crmd_at(inverse < 0 ? box.min : box.max, axis);
        walk->trailing[axis] = crmd_at(inverse < 0 ? box.max : box.min, axis);
    }
}

CRM_INLINE void crmd_tree_walk_center(crmd_tree_walk *walk, crmd_vec point) {
    walk->along_line = false;
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) walk->leading[axis] = crmd_at(point, axis);
}

CRM_INTERNAL void crmd_tree_walk_nearest(const crmd_tree *tree, int node, const crmd_tree_walk *walk);
