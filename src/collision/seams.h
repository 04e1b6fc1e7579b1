// Removes ghost collisions at seams: the internal edges where static or kinematic shapes lie flush with each other.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/world_manifold.h"
#include "world/records.h"
#include "world/world.h"

typedef enum crmd_seam {
    CRMD_NO_SEAM,
    CRMD_SEAM_HIDES_ALL, // the contact is a ghost collision
    CRMD_SEAM_HIDES_BASE // the shape rises above the floor, as a ramp does, and only that part counts
} crmd_seam;

// Classifies the `manifold` of `pair` against the manifold `floor` of `support`. Both pairs have a static or kinematic
// shape on side 0, and the same shape on side 1.
CRM_INTERNAL crmd_seam crmd_classify_seam(const crmd_world *world, const crmd_pair *pair,
                                          const crmd_world_manifold *manifold, const crmd_pair *support,
                                          const crmd_world_manifold *floor);

// Finds a manifold again with side 1 lifted clear of the floor, and measures it where side 1 really is.
CRM_INTERNAL void crmd_collide_above_floor(const crmd_world *world, const crmd_pair *pair,
                                           const crmd_world_manifold *floor, float margin,
                                           crmd_world_manifold *manifold);

// Drops or corrects a new contact with a static or kinematic shape, if it is at a seam. Returns whether it is dropped.
CRM_INTERNAL bool crmd_correct_seam(crmd_world *world, int index);
