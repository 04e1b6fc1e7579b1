// A triangle of terrain as a convex, and the manifold of any shape against one face. 2d/plate.h has the same names.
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
#include "math/vector.h"

// What a plate's convex points to: a hull with two faces, back to back.
typedef struct crmd_facet_buffer {
    crmd_polytope polytope;
    crmd_packed_vec corner_sheaf, plane_sheaf;
    crmd_vec corners[3];
    crmd_face faces[2];
    struct crmd_facet_links {
        crmd_edge edges[6];
        uint16_t first_edge[4];
        uint8_t loops[8];
    } links;
} crmd_facet_buffer;

// Out of the front, and as long as the plate is large. Doubles keep a sliver's direction true.
CRM_INLINE crmd_vec crmd_facet_area(const crmd_facet *facet) {
    return crmd_dvec_round(crmd_dvec_cross(crmd_dvec_between(facet->corners[0], facet->corners[1]),
                                           crmd_dvec_between(facet->corners[0], facet->corners[2])));
}

// The plate around *center. Only its corners and reach are there until crmd_build_facet_hull.
CRM_INLINE crmd_convex crmd_facet_convex(const crmd_facet *facet, crmd_facet_buffer *room, crmd_vec *center) {
    const crmd_vec u = crmd_sub(facet->corners[1], facet->corners[0]),
                   v = crmd_sub(facet->corners[2], facet->corners[0]);
    *center = crmd_add_scaled(facet->corners[0], crmd_add(u, v), 1.0f / 3);
    float squared = 0;
    CRM_UNROLL for (int i = 0; i < 3; i++) {
        room->corners[i] = crmd_sub(facet->corners[i], *center);
        squared = crm_max(squared, crmd_length_squared(room->corners[i]));
    }
    room->polytope.max_extent = crm_sqrt(squared);
    const crmd_convex convex = {CRM_HULL, 0, crmd_zero(), &room->polytope};
    return convex;
}

CRM_INTERNAL void crmd_build_facet_hull(crmd_facet_buffer *room, crmd_vec normal);

// Adds to a manifold that has been begun the points of B's core that are over a face with its normal. The face is
// widened by `spread` on the sides that `toward` points out of.
CRM_INTERNAL void crmd_clip_to_face(const crmd_vec *corners, int count, const crmd_convex *b, const crmd_frame *b_in_a,
                                    crmd_vec toward, float spread, const crmd_tolerances *tolerances,
                                    crmd_manifold *out);
