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
    return crmd_polytope_view(hull).packed_planes;
}
CRM_INLINE crmd_vec crmd_hull_normal(const crmd_polytope *hull, int face) {
    return crmd_polytope_view(hull).faces[face].normal;
}

// Each corner is projected along the line by itself, and the products are exact, so facets that share an edge leave no
// gap (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013).
CRM_INLINE bool crmd_line_crosses_facet(crmd_vec origin, crmd_vec direction, const crmd_facet *facet) {
    crmd_vec across[2];
    crmd_tangents(direction, across);
    double u[3], v[3];
    CRM_UNROLL for (int i = 0; i < 3; i++) {
        const crmd_vec offset = crmd_sub(facet->corners[i], origin);
        u[i] = (double)crmd_dot(offset, across[0]);
        v[i] = (double)crmd_dot(offset, across[1]);
    }
    const double a = u[0] * v[1] - v[0] * u[1], b = u[1] * v[2] - v[1] * u[2], c = u[2] * v[0] - v[2] * u[0];
    return ((a >= 0 && b >= 0 && c >= 0) || (a <= 0 && b <= 0 && c <= 0)) && a + b + c != 0;
}
