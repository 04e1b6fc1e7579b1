// The faces of a box or a hull, one at a time.
#include "geometry/polytope.h"

int crmd_convex_face_count(const crmd_convex *c) {
    if (c->type == CRM_HULL) return c->polytope->corner_count;
    return c->type == CRM_BOX ? 4 : 0;
}

int crmd_convex_face(const crmd_convex *c, int face, crmd_vec corners[CRMD_MAX_CORNERS], crmd_vec *normal) {
    if (face < 0 || face >= crmd_convex_face_count(c)) return 0;
    crmd_polygon_buffer buffer;
    const crmd_polygon core = crmd_polygon_of(c, &buffer);
    corners[0] = core.corners[face];
    corners[1] = core.corners[crmd_polygon_next(&core, face)];
    *normal = core.normals[face];
    return 2;
}
