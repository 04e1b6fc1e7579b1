// The corners and edges of a core that is a point, a segment, a box or a hull. The 3D file of this name has the same
// functions.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "math/frame.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// It may point into itself, so it must not be copied.
typedef struct crmd_wireframe {
    const crmd_vec *corners;
    int corner_count;
    crmd_vec buffer[8];
} crmd_wireframe;

// Every core that can be dynamic has one.
CRM_INLINE bool crmd_wireframe_of(const crmd_convex *convex, crmd_wireframe *wireframe) {
    wireframe->corners = crmd_convex_corners(convex, wireframe->buffer, &wireframe->corner_count);
    return true;
}

// How many edges leave a corner, and the far end of one of them.
CRM_INLINE int crmd_wireframe_degree(const crmd_wireframe *wireframe, int corner) {
    (void)corner;
    return crm_min_int(wireframe->corner_count - 1, 2);
}
CRM_INLINE int crmd_wireframe_neighbor(const crmd_wireframe *wireframe, int corner, int edge) {
    const int next = corner + (edge ? wireframe->corner_count - 1 : 1);
    return next < wireframe->corner_count ? next : next - wireframe->corner_count;
}

// In the plane, whatever touches a corner of terrain is an edge. So the two functions after this are never called.
CRM_INLINE bool crmd_wireframe_has_faces(const crmd_wireframe *wireframe) {
    (void)wireframe;
    return false;
}

CRM_INLINE crm_lanes crmd_highest_faces_x8(const crmd_wireframe *wireframe, crmd_vec_x8 points, crm_lanes *face) {
    (void)wireframe;
    (void)points;
    *face = crm_lanes_zero();
    return crm_lanes_splat(CRM_HUGE);
}

CRM_INLINE crmd_vec crmd_wireframe_face_normal(const crmd_wireframe *wireframe, int face) {
    (void)wireframe;
    (void)face;
    return crmd_zero();
}
