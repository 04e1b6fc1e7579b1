// The faces of a box or a hull, one at a time.
#include "geometry/polytope.h"

int crmd_polyhedron_support(const crmd_polyhedron *p, crmd_vec direction, float *height) {
    return crmd_packed_vecs_highest(p->packed_corners, p->corner_count, direction, height);
}

int crmd_convex_face_count(const crmd_convex *c) {
    if (c->type == CRM_HULL) return c->polytope->face_count;
    return c->type == CRM_BOX ? 6 : 0;
}

int crmd_convex_face(const crmd_convex *c, int face, crmd_vec corners[CRMD_MAX_CORNERS], crmd_vec *normal) {
    if (face < 0 || face >= crmd_convex_face_count(c)) return 0;
    crmd_polyhedron_buffer buffer;
    const crmd_polyhedron core = crmd_polyhedron_of(c, &buffer);
    const crmd_face *found = &core.faces[face];
    for (int i = 0; i < found->count; i++) corners[i] = core.corners[core.loops[found->first + i]];
    *normal = found->normal;
    return found->count;
}
