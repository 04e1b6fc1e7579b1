// Contact points of a convex shape on eight facets at once, where they are part of a smooth surface. It is the fast
// path in front of special_manifolds.h, which takes the facets that this leaves.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/facet_batch.h"
#include "collision/near_parts.h"

enum { CRMD_MAX_FACET_POINTS = 48 }; // from one batch

typedef struct crmd_facet_point {
    crmd_vec on_core; // of the shape, from its centre; in the terrain's axes, as the normal is
    crmd_vec normal;  // from the facet to the shape
    float separation;
    int lane;
} crmd_facet_point;

typedef struct crmd_facet_points {
    float distance; // the least separation of any feature that was near and gave no point, or CRM_HUGE
    int count;
    crmd_facet_point at[CRMD_MAX_FACET_POINTS];
} crmd_facet_points;

// Finds the points that are within `reach` now, and that the search's motion leaves or brings within its margin.
// Returns those of `lanes` whose facets need the general routine, and whose points must be ignored.
CRM_INTERNAL unsigned crmd_collide_smooth_facets(const crmd_near_search *search, crmd_facet_batch *batch,
                                                 unsigned lanes, float reach, float slop, crmd_facet_points *points);
