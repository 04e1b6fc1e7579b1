// A facet of terrain, which in 2D is a segment, as a convex shape; and the manifold of any shape against one face. Both
// dimensions have these names.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/crease.h"
#include "geometry/manifold.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// What a facet's convex points to: nothing, in the plane.
typedef struct crmd_facet_buffer {
    char unused;
} crmd_facet_buffer;

// The normal out of the front, times the facet's length.
CRM_INLINE crmd_vec crmd_facet_area(const crmd_facet *facet) {
    return crmd_right_of(crmd_sub(facet->corners[1], facet->corners[0]));
}

// crmd_facet_side for eight facets, given their normals.
CRM_INLINE crmd_vec_x8 crmd_facet_outward_x8(const crmd_vec_x8 corners[2], crmd_vec_x8 normal, int corner) {
    (void)normal;
    return crmd_vec_x8_sub(corners[1 - corner], corners[corner]);
}

// The facet as a convex whose origin is *center.
CRM_INLINE crmd_convex crmd_facet_convex(const crmd_facet *facet, crmd_facet_buffer *buffer, crmd_vec *center) {
    (void)buffer;
    const crmd_convex convex = {CRM_SEGMENT, 0, crmd_scale(crmd_sub(facet->corners[1], facet->corners[0]), 0.5f), NULL};
    *center = crmd_add(facet->corners[0], convex.half);
    return convex;
}

// A segment needs no hull.
CRM_INLINE void crmd_build_facet_hull(crmd_facet_buffer *buffer, crmd_vec normal) {
    (void)buffer;
    (void)normal;
}

// Clips B's incident face to a reference face, and adds the points that are left to a manifold that has been begun with
// the reference face's normal. That face is widened by `spread` on the sides that `toward` points out of.
CRM_INTERNAL void crmd_clip_to_face(const crmd_vec *corners, int count, const crmd_convex *b, const crmd_frame *b_in_a,
                                    crmd_vec toward, float spread, const crmd_tolerances *tolerances,
                                    crmd_manifold *out);
