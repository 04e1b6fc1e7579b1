// A facet of terrain, which in 3D is a triangle, as a convex shape; and the manifold of any shape against one face.
// Both dimensions have these names.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/crease.h"
#include "geometry/manifold.h"
#include "geometry/packed_vec.h"
#include "geometry/polytope.h"
#include "math/dvec.h"
#include "math/frame.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// What a facet's convex points to: a hull with two faces, back to back.
typedef struct crmd_facet_buffer {
    crmd_polytope polytope;
    crmd_packed_vec packed_corners, packed_planes;
    crmd_vec corners[3];
    crmd_face faces[2];
    struct crmd_facet_links {
        crmd_edge edges[6];
        uint16_t first_edge[4];
        uint8_t loops[8];
    } links;
} crmd_facet_buffer;

// The normal out of the front, times twice the facet's area. Doubles keep a sliver's direction true.
CRM_INLINE crmd_vec crmd_facet_area(const crmd_facet *facet) {
    return crmd_dvec_round(crmd_dvec_cross(crmd_dvec_between(facet->corners[0], facet->corners[1]),
                                           crmd_dvec_between(facet->corners[0], facet->corners[2])));
}

// crmd_facet_side for eight facets, given their normals.
CRM_INLINE crmd_vec_x8 crmd_facet_outward_x8(const crmd_vec_x8 corners[3], crmd_vec_x8 normal, int corner) {
    return crmd_vec_x8_product(crmd_vec_x8_sub(corners[(corner + 2) % 3], corners[(corner + 1) % 3]), normal);
}

// The facet as a convex whose origin is *center. Only its corners and its max_extent are there until
// crmd_build_facet_hull.
CRM_INLINE crmd_convex crmd_facet_convex(const crmd_facet *facet, crmd_facet_buffer *buffer, crmd_vec *center) {
    const crmd_vec u = crmd_sub(facet->corners[1], facet->corners[0]),
                   v = crmd_sub(facet->corners[2], facet->corners[0]);
    *center = crmd_add_scaled(facet->corners[0], crmd_add(u, v), 1.0f / 3);
    float squared = 0;
    CRM_UNROLL for (int i = 0; i < 3; i++) {
        buffer->corners[i] = crmd_sub(facet->corners[i], *center);
        squared = crm_max(squared, crmd_length_squared(buffer->corners[i]));
    }
    buffer->polytope.max_extent = crm_sqrt(squared);
    const crmd_convex convex = {CRM_HULL, 0, crmd_zero(), &buffer->polytope};
    return convex;
}

// Completes the polytope that crmd_facet_convex began. `normal` is the facet's, of unit length.
CRM_INTERNAL void crmd_build_facet_hull(crmd_facet_buffer *buffer, crmd_vec normal);

// Clips B's incident face to a reference face, and adds the points that are left to a manifold that has been begun with
// the reference face's normal. That face is widened by `spread` on the sides that `toward` points out of.
CRM_INTERNAL void crmd_clip_to_face(const crmd_vec *corners, int count, const crmd_convex *b, const crmd_frame *b_in_a,
                                    crmd_vec toward, float spread, const crmd_tolerances *tolerances,
                                    crmd_manifold *out);
