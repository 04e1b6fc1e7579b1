// The manifold of a pair that needs more than two convex shapes: one is a part of terrain with internal edges, or is
// solid from one side only, or they are sharp boxes that meet corner to corner.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/parts.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "world/records.h"
#include "world/world.h"

// In slops: surfaces this near to level are flush.
#define CRMD_FLUSH_SLOPS 0.2f

// What was done to a pair's manifold. The order matters: the first three leave it as it was, and the last two empty it.
typedef enum crmd_manifold_status {
    CRMD_MANIFOLD_PLAIN,
    CRMD_MANIFOLD_AT_OPEN_EDGE,     // no neighbour hides all of what it touches, but one may be flush with it there
    CRMD_MANIFOLD_AT_SHARP_EDGE,    // the same, at an edge whose neighbours fall away steeply, or fold back
    CRMD_MANIFOLD_EDGE_CORRECTED,   // it met an internal edge, and has the points of a face instead, if any
    CRMD_MANIFOLD_CORNER_TO_CORNER, // no points: the boxes could slide past each other either way
    CRMD_MANIFOLD_PASSES_THROUGH    // no points: it is on the open side
} crmd_manifold_status;

typedef struct crmd_manifold_input {
    const crmd_world *world;
    const crmd_pair *pair;
    crmd_part *part;           // of the side that is terrain, loaded without its hull
    const crmd_convex *convex; // of each side
    const crmd_frame *b_in_a;
    float margin;         // the speculative distance
    float *skip_distance; // out: how far side 1 can move and still touch only the part's neighbours
} crmd_manifold_input;

// Whether a pair is two sharp boxes that are corner to corner and flush, as diagonal neighbours in a wall are. With a
// contact, one that slid past would drag the other along.
CRM_INTERNAL bool crmd_boxes_graze(const crmd_world *world, const crmd_pair *pair);

// Finds the manifold, in side 0's frame.
CRM_INTERNAL crmd_manifold_status crmd_collide_special_pair(const crmd_manifold_input *at, crmd_axis_cache *cache,
                                                            crmd_manifold *out);
