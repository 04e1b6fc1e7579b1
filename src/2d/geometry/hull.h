// Builds the convex hull of points in the plane, adding the farthest first (Quickhull: Barber, Dobkin and Huhdanpaa,
// 1996). Doubles hold products of the float coordinates all but exactly.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/polytope.h"

// A corner of the hull so far, with the point that is farthest outside the edge that leaves it.
typedef struct crmd_rim_corner {
    crmd_vec at;
    int farthest; // -1 when there is none
    double height;
} crmd_rim_corner;

typedef struct crmd_rim {
    crmd_rim_corner corners[CRMD_MAX_CORNERS];
    int count;
    crmd_vec blur; // how far rounding may have moved a point along each axis
} crmd_rim;

CRM_INTERNAL crmd_polytope *crmd_rim_store(crm_memory *memory, const crmd_rim *rim, crmd_vec centroid);

// The hull of finite points, moved so that its centroid is the origin. One that would have more than CRMD_MAX_CORNERS
// corners is approximated from inside. On CRM_BAD_ARGUMENT, `why` completes the sentence "The points ...".
CRM_INTERNAL crm_status crmd_polytope_build(crm_memory *memory, const crmd_vec *points, int count, crmd_polytope **out,
                                            crmd_vec *centroid, const char **why);
