// Builds a convex polygon from a cloud of points, and stores it around its centroid.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/polytope.h"

// A corner of the hull so far, with the point that is farthest outside the edge that leaves it.
typedef struct crmd_hull_corner {
    crmd_vec at;
    int farthest; // -1 when there is none
    double height;
} crmd_hull_corner;

// The hull so far, counter-clockwise.
typedef struct crmd_hull_2d {
    crmd_hull_corner corners[CRMD_MAX_CORNERS];
    int count;
    crmd_vec tolerance; // how far rounding may have moved a point along each axis
} crmd_hull_2d;

// Allocates and fills the polytope, with `centroid` as its origin. Null when memory runs out.
CRM_INTERNAL crmd_polytope *crmd_hull_2d_store(crm_memory *memory, const crmd_hull_2d *hull, crmd_vec centroid);

// The hull of finite points, moved so that its centroid is the origin. One that would have more than CRMD_MAX_CORNERS
// corners is approximated from inside. On CRM_BAD_ARGUMENT, `why` completes the sentence "The points ...".
CRM_INTERNAL crm_status crmd_polytope_build(crm_memory *memory, const crmd_vec *points, int count, crmd_polytope **out,
                                            crmd_vec *centroid, const char **why);
