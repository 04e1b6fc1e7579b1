// Convex polygons: how a hull is stored, and a view that boxes and segments share with it.
#pragma once

#include "base/assert.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/packed_vec.h"
#include "math/frame.h"
#include "math/vector.h"

#include <math.h>

enum { CRMD_MAX_CORNERS = 64 };

// Followed by the corners, the edges' normals, and then the corners and the edges' planes packed for SIMD.
struct crmd_polytope {
    size_t size; // of the whole block
    int corner_count;
    float max_extent, min_extent; // from the origin to the farthest corner and to the nearest edge
};

CRM_INLINE const crmd_vec *crmd_polytope_corners(const crmd_polytope *p) { return (const crmd_vec *)(p + 1); }
CRM_INLINE const crmd_vec *crmd_polytope_normals(const crmd_polytope *p) {
    return crmd_polytope_corners(p) + p->corner_count;
}
CRM_INLINE int crmd_polytope_face_count(const crmd_polytope *p) { return p->corner_count; }
CRM_INLINE crmd_vec crmd_polytope_face_normal(const crmd_polytope *p, int face) {
    return crmd_polytope_normals(p)[face];
}
CRM_INLINE const crmd_packed_vec *crmd_polytope_packed_corners(const crmd_polytope *p) {
    return (const crmd_packed_vec *)(crmd_polytope_normals(p) + p->corner_count);
}
CRM_INLINE const crmd_packed_vec *crmd_polytope_packed_planes(const crmd_polytope *p) {
    return crmd_polytope_packed_corners(p) + crmd_packed_vec_count(p->corner_count);
}

// The outward normal of an edge that runs counter-clockwise, with the edge's length; and the reverse.
CRM_INLINE crmd_vec crmd_right_of(crmd_vec v) { return crmd_make(v.y, -v.x); }
CRM_INLINE crmd_vec crmd_left_of(crmd_vec v) { return crmd_make(-v.y, v.x); }

CRM_INLINE void crmd_box_corners(crmd_vec half, crmd_vec corners[4]) {
    corners[0] = crmd_make(half.x, -half.y);
    corners[1] = half;
    corners[2] = crmd_make(-half.x, half.y);
    corners[3] = crmd_neg(half);
}

CRM_INLINE crmd_vec crmd_box_support(crmd_vec half, crmd_vec direction) {
    return crmd_make(copysignf(half.x, direction.x), copysignf(half.y, direction.y));
}

// The half extents of a rotated box's AABB.
CRM_INLINE crmd_vec crmd_box_extent(crmd_vec half, crmd_rot rot) {
    const float c = crm_abs(rot.c), s = crm_abs(rot.s);
    return crmd_make(c * half.x + s * half.y, s * half.x + c * half.y);
}

// The AABB of a rotated polytope.
CRM_INLINE crmd_bounds crmd_polytope_aabb(const crmd_polytope *polytope, crmd_rot rot) {
    const crmd_vec rows[2] = {crmd_make(rot.c, -rot.s), crmd_make(rot.s, rot.c)};
    float low[2], high[2];
    crmd_packed_vecs_span(crmd_polytope_packed_corners(polytope), polytope->corner_count, rows, low, high);
    return crmd_bounds_make(crmd_make(low[0], low[1]), crmd_make(high[0], high[1]));
}

// Edge i runs counter-clockwise from corner i to the next. A segment has two edges, back to back.
typedef struct crmd_polygon {
    const crmd_vec *corners, *normals;
    int count;
} crmd_polygon;

typedef struct crmd_polygon_buffer {
    crmd_vec corners[4], normals[4];
} crmd_polygon_buffer;

CRM_INLINE int crmd_polygon_next(const crmd_polygon *polygon, int i) { return i + 1 < polygon->count ? i + 1 : 0; }
CRM_INLINE int crmd_polygon_previous(const crmd_polygon *polygon, int i) { return (i > 0 ? i : polygon->count) - 1; }

// The core of a hull, box, capsule or segment.
CRM_INLINE crmd_polygon crmd_polygon_of(const crmd_convex *c, crmd_polygon_buffer *buffer) {
    crmd_polygon polygon = {buffer->corners, buffer->normals, 4};
    if (c->type == CRM_HULL) {
        polygon.corners = crmd_polytope_corners(c->polytope);
        polygon.normals = crmd_polytope_normals(c->polytope);
        polygon.count = c->polytope->corner_count;
    } else if (c->type == CRM_BOX) {
        crmd_box_corners(c->half, buffer->corners);
        buffer->normals[0] = crmd_make(1, 0);
        buffer->normals[1] = crmd_make(0, 1);
        buffer->normals[2] = crmd_make(-1, 0);
        buffer->normals[3] = crmd_make(0, -1);
    } else {
        CRM_ASSERT(crmd_core_is_segment(c));
        const float length = crmd_length(c->half);
        buffer->corners[0] = crmd_neg(c->half);
        buffer->corners[1] = c->half;
        buffer->normals[0] = crmd_make(c->half.y / length, -c->half.x / length);
        buffer->normals[1] = crmd_neg(buffer->normals[0]);
        polygon.count = 2;
    }
    return polygon;
}

// Zero for any kind but a box or a hull.
CRM_INTERNAL int crmd_convex_face_count(const crmd_convex *c);

// An edge of a box's or hull's core, counter-clockwise. Returns the number of corners, or zero
// if there is no such face.
CRM_INTERNAL int crmd_convex_face(const crmd_convex *c, int face, crmd_vec corners[CRMD_MAX_CORNERS], crmd_vec *normal);
