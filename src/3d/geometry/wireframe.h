// The corners and edges of a core that is a point, a segment, a box or a hull. The 2D file of this name has the same
// functions.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// It may point into itself, so it must not be copied.
typedef struct crmd_wireframe {
    const crmd_vec *corners;
    int corner_count;
    crmd_polyhedron polyhedron;
    crmd_polyhedron_buffer buffer;
} crmd_wireframe;

// False for a core of any other kind.
CRM_INLINE bool crmd_wireframe_of(const crmd_convex *convex, crmd_wireframe *wireframe) {
    if (convex->type == CRM_BALL) {
        wireframe->buffer.corners[0] = crmd_zero();
        wireframe->corners = wireframe->buffer.corners;
        wireframe->corner_count = 1;
        wireframe->polyhedron.face_count = 0;
        return true;
    }
    if (convex->type != CRM_BOX && convex->type != CRM_HULL && !crmd_core_is_segment(convex)) return false;
    wireframe->polyhedron = crmd_polyhedron_of(convex, &wireframe->buffer);
    wireframe->corners = wireframe->polyhedron.corners;
    wireframe->corner_count = wireframe->polyhedron.corner_count;
    return true;
}

// How many edges leave a corner, and the far end of one of them.
CRM_INLINE int crmd_wireframe_degree(const crmd_wireframe *wireframe, int corner) {
    if (wireframe->corner_count == 1) return 0;
    return wireframe->polyhedron.first_edge[corner + 1] - wireframe->polyhedron.first_edge[corner];
}
CRM_INLINE int crmd_wireframe_neighbor(const crmd_wireframe *wireframe, int corner, int edge) {
    return wireframe->polyhedron.edges[wireframe->polyhedron.first_edge[corner] + edge].to;
}

// Whether it has faces, and so can touch a corner of terrain with none of its own edges.
CRM_INLINE bool crmd_wireframe_has_faces(const crmd_wireframe *wireframe) {
    return wireframe->polyhedron.face_count > 0;
}

// The height of each point above the face that it is highest above, and in *face that face's index.
CRM_INLINE crm_lanes crmd_highest_faces_x8(const crmd_wireframe *wireframe, crmd_vec_x8 points, crm_lanes *face) {
    crm_lanes highest = crm_lanes_splat(-CRM_HUGE);
    *face = crm_lanes_zero();
    for (int i = 0; i < wireframe->polyhedron.face_count; i++) {
        const crmd_face *plane = &wireframe->polyhedron.faces[i];
        const crm_lanes height =
            crm_lanes_offset(crmd_vec_x8_dot(points, crmd_vec_x8_splat(plane->normal)), -plane->offset);
        *face = crm_lanes_select(crm_lanes_less(highest, height), crm_lanes_splat((float)i), *face);
        highest = crm_lanes_max(highest, height);
    }
    return highest;
}

CRM_INLINE crmd_vec crmd_wireframe_face_normal(const crmd_wireframe *wireframe, int face) {
    return wireframe->polyhedron.faces[face].normal;
}
