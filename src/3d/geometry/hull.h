// Builds a convex polyhedron from a cloud of points, and stores it around its centroid.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/polytope.h"
#include "geometry/quickhull.h"

// Working storage, too large for the stack. The grid points follow it.
typedef struct crmd_hull_work {
    crmd_quickhull quickhull;
    int neighbors[CRMD_MAX_FACES][3]; // of each facet, across the edge that leaves each corner
    int face_of[CRMD_MAX_FACES];      // each facet; -1 until it has one

    // The faces: the largest facet of each, and its corners with the facet across the edge that leaves each.
    int face_count, seeds[CRMD_MAX_FACES], first[CRMD_MAX_FACES + 1];
    int loops[2 * CRMD_MAX_EDGES], adjacent[2 * CRMD_MAX_EDGES];

    // The grid points that are corners, and how many faces meet at each. `loops` ends up numbering these.
    int corner_count, corners[CRMD_MAX_CORNERS], degrees[CRMD_MAX_CORNERS];
} crmd_hull_work;

// Moves a face's plane out until every corner is behind it. Returns how far behind its own corners then are.
CRM_INTERNAL float crmd_hull_fit_plane(crmd_face *face, const int *loop, const crmd_vec *corners, int corner_count);

// Allocates and fills the polytope for the faces and corners in `work`, with `centroid` as its origin. Null when memory
// runs out.
CRM_INTERNAL crmd_polytope *crmd_hull_store(crm_memory *memory, const crmd_hull_work *work, const crmd_vec *cloud,
                                            crmd_vec centroid);

// The hull of finite points, moved so that its centroid is the origin. One that would have more than CRMD_MAX_CORNERS
// corners is approximated from inside. On CRM_BAD_ARGUMENT, `why` completes the sentence "The points ...".
CRM_INTERNAL crm_status crmd_polytope_build(crm_memory *memory, const crmd_vec *points, int count, crmd_polytope **out,
                                            crmd_vec *centroid, const char **why);
