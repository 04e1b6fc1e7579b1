// What a ray cast needs of flat faces, under the same names in both dimensions: the planes that bound a hull, and
// whether a line crosses a facet.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/crease.h"
#include "geometry/packed_vec.h"
#include "geometry/polytope.h"
#include "math/vector.h"

CRM_INLINE const crmd_packed_vec *crmd_hull_planes(const crmd_polytope *hull) {
    return crmd_polytope_packed_planes(hull);
}
CRM_INLINE crmd_vec crmd_hull_normal(const crmd_polytope *hull, int face) { return crmd_polytope_normals(hull)[face]; }

// Each end is put on one side of the line by itself, so facets that share an end leave no gap.
CRM_INLINE bool crmd_line_crosses_facet(crmd_vec origin, crmd_vec direction, const crmd_facet *facet) {
    const float a = crmd_cross(direction, crmd_sub(facet->corners[0], origin));
    const float b = crmd_cross(direction, crmd_sub(facet->corners[1], origin));
    return crm_min(a, b) <= 0 && crm_max(a, b) >= 0;
}
