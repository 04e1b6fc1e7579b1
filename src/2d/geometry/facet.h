// A segment of terrain as a convex, and the manifold of any shape against one edge. 3d/plate.h has the same names.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/crease.h"
#include "geometry/manifold.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

// What a plate's convex points to: nothing, in the plane.
typedef struct crmd_facet_buffer {
    char unused;
} crmd_facet_buffer;

// Out of the front, and as long as the plate is large.
CRM_INLINE crmd_vec crmd_facet_area(const crmd_facet *facet) {
    return crmd_right_of(crmd_sub(facet->corners[1], facet->corners[0]));
}

// The plate around *center.
CRM_INLINE crmd_convex crmd_facet_convex(const crmd_facet *facet, crmd_facet_buffer *room, crmd_vec *center) {
    (void)room;
    const crmd_convex convex = {CRM_SEGMENT, 0, crmd_scale(crmd_sub(facet->corners[1], facet->corners[0]), 0.5f), NULL};
    *center = crmd_add(facet->corners[0], convex.half);
    return convex;
}

CRM_INLINE void crmd_build_facet_hull(crmd_facet_buffer *room, crmd_vec normal) {
    (void)room;
    (void)normal;
}

// Adds to a manifold that has been begun the points of B's core that are over a face with its normal. The face is
// widened by `spread` on the sides that `toward` points out of.
CRM_INTERNAL void crmd_clip_to_face(const crmd_vec *corners, int count, const crmd_convex *b, const crmd_frame *b_in_a,
                                    crmd_vec toward, float spread, const crmd_tolerances *tolerances,
                                    crmd_manifold *out);
