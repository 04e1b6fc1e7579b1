// Convex polyhedra: how a hull is stored, and a view that boxes and segments share with it.
#pragma once

#include "base/assert.h"
#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/packed_vec.h"
#include "math/frame.h"
#include "math/vector.h"

#include <math.h>

// By Euler's formula, these many corners have at most these many faces, so both are numbered by a byte.
enum {
    CRMD_MAX_CORNERS = 128,
    CRMD_MAX_FACES = 2 * CRMD_MAX_CORNERS - 4,
    CRMD_MAX_EDGES = 3 * CRMD_MAX_CORNERS - 6 // counting each once
};

typedef struct crmd_face {
    crmd_vec normal;
    float offset;          // of the plane along the normal
    uint16_t first, count; // in `loops`
} crmd_face;

// Each edge is listed once from either end. Seen from outside, it runs counter-clockwise around its left face.
typedef struct crmd_edge {
    uint8_t from, to, left, right;
} crmd_edge;

// A segment has two corners, one edge and no faces.
typedef struct crmd_polyhedron {
    const crmd_vec *corners;
    const crmd_face *faces;
    const crmd_edge *edges;     // in the order of `from`
    const uint16_t *first_edge; // of each corner, and then the number of edges
    const uint8_t *loops;       // the corners of each face, counter-clockwise
    const crmd_packed_vec *packed_corners, *packed_planes;
    int corner_count, face_count;
} crmd_polyhedron;

// Followed by the corners packed for SIMD, and then by the other arrays of its polyhedron.
struct crmd_polytope {
    size_t size; // of the whole block
    int corner_count, face_count;
    float max_extent, min_extent; // from the origin to the farthest corner and to the nearest face
    uint32_t packed_planes, corners, faces, edges, first_edge, loops; // bytes from the start of the block
};

CRM_INLINE const void *crmd_polytope_array(const crmd_polytope *p, uint32_t at) { return (const char *)p + at; }
CRM_INLINE const crmd_packed_vec *crmd_polytope_packed_corners(const crmd_polytope *p) {
    return (const crmd_packed_vec *)(p + 1);
}
CRM_INLINE const crmd_vec *crmd_polytope_corners(const crmd_polytope *p) {
    return (const crmd_vec *)crmd_polytope_array(p, p->corners);
}

CRM_INLINE int crmd_polytope_face_count(const crmd_polytope *p) { return p->face_count; }
CRM_INLINE crmd_vec crmd_polytope_face_normal(const crmd_polytope *p, int face) {
    return ((const crmd_face *)crmd_polytope_array(p, p->faces))[face].normal;
}

CRM_INLINE crmd_polyhedron crmd_polytope_view(const crmd_polytope *p) {
    const crmd_polyhedron view = {crmd_polytope_corners(p),
                                  (const crmd_face *)crmd_polytope_array(p, p->faces),
                                  (const crmd_edge *)crmd_polytope_array(p, p->edges),
                                  (const uint16_t *)crmd_polytope_array(p, p->first_edge),
                                  (const uint8_t *)crmd_polytope_array(p, p->loops),
                                  crmd_polytope_packed_corners(p),
                                  (const crmd_packed_vec *)crmd_polytope_array(p, p->packed_planes),
                                  p->corner_count,
                                  p->face_count};
    return view;
}

// The AABB of a rotated polytope.
CRM_INLINE crmd_bounds crmd_polytope_aabb(const crmd_polytope *polytope, crmd_rot rot) {
    const crmd_axes inverse = crmd_rot_axes(crmd_rot_inverse(rot));
    const crmd_vec rows[3] = {inverse.x, inverse.y, inverse.z};
    float low[3], high[3];
    crmd_packed_vecs_span(crmd_polytope_packed_corners(polytope), polytope->corner_count, rows, low, high);
    return crmd_bounds_make(crmd_make(low[0], low[1], low[2]), crmd_make(high[0], high[1], high[2]));
}

// Bit k of a corner's index is set on the positive side of axis k.
CRM_INLINE void crmd_box_corners(crmd_vec half, crmd_vec corners[8]) {
    CRM_UNROLL for (int i = 0; i < 8; i++) {
        corners[i] = crmd_make(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
    }
}

CRM_INLINE crmd_vec crmd_box_support(crmd_vec half, crmd_vec direction) {
    return crmd_make(copysignf(half.x, direction.x), copysignf(half.y, direction.y), copysignf(half.z, direction.z));
}

// The half extents of a rotated box's AABB.
CRM_INLINE crmd_vec crmd_box_extent(crmd_vec half, crmd_rot rot) {
    const crmd_axes axes = crmd_rot_axes(rot), sizes = {crmd_abs(axes.x), crmd_abs(axes.y), crmd_abs(axes.z)};
    return crmd_axes_apply(&sizes, half);
}

// Face 2k of a box is on the negative side of axis k, and face 2k + 1 on the positive.
CRM_MAYBE_UNUSED static const uint8_t crmd_box_loops[24] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                                            2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
CRM_MAYBE_UNUSED static const uint16_t crmd_box_first_edge[9] = {0, 3, 6, 9, 12, 15, 18, 21, 24};
CRM_MAYBE_UNUSED static const crmd_edge crmd_box_edges[24] = {
    {0, 1, 2, 4}, {0, 2, 4, 0}, {0, 4, 0, 2}, {1, 0, 4, 2}, {1, 3, 1, 4}, {1, 5, 2, 1}, {2, 3, 4, 3}, {2, 0, 0, 4},
    {2, 6, 3, 0}, {3, 2, 3, 4}, {3, 1, 4, 1}, {3, 7, 1, 3}, {4, 5, 5, 2}, {4, 6, 0, 5}, {4, 0, 2, 0}, {5, 4, 2, 5},
    {5, 7, 5, 1}, {5, 1, 1, 2}, {6, 7, 3, 5}, {6, 4, 5, 0}, {6, 2, 0, 3}, {7, 6, 5, 3}, {7, 5, 1, 5}, {7, 3, 3, 1}};
CRM_MAYBE_UNUSED static const crmd_packed_vec crmd_box_unit_corners = {
    {{-1, 1, -1, 1, -1, 1, -1, 1}, {-1, -1, 1, 1, -1, -1, 1, 1}, {-1, -1, -1, -1, 1, 1, 1, 1}}, {0}};
CRM_MAYBE_UNUSED static const crmd_packed_vec crmd_box_unit_planes = {
    {{-1, 1, 0, 0, 0, 0, -1, -1}, {0, 0, -1, 1, 0, 0, 0, 0}, {0, 0, 0, 0, -1, 1, 0, 0}}, {0}};

CRM_MAYBE_UNUSED static const uint16_t crmd_segment_first_edge[3] = {0, 1, 2};
CRM_MAYBE_UNUSED static const crmd_edge crmd_segment_edges[2] = {{0, 1, 0, 0}, {1, 0, 0, 0}};
CRM_MAYBE_UNUSED static const float crmd_segment_unit_corners[CRM_LANES] = {-1, 1, -1, -1, -1, -1, -1, -1};

// Storage for the view of a box or a segment.
typedef struct crmd_polyhedron_buffer {
    crmd_packed_vec packed_corners, packed_planes;
    crmd_vec corners[8];
    crmd_face faces[6];
} crmd_polyhedron_buffer;

// The core of a hull, box or capsule.
CRM_INLINE crmd_polyhedron crmd_polyhedron_of(const crmd_convex *c, crmd_polyhedron_buffer *buffer) {
    if (c->type == CRM_HULL) return crmd_polytope_view(c->polytope);
    const crmd_vec half = c->half;
    const bool is_box = c->type == CRM_BOX;
    CRM_ASSERT(is_box || crmd_core_is_segment(c));
    CRM_UNROLL for (int axis = 0; axis < 3; axis++) {
        const crm_lanes unit = crm_lanes_load(is_box ? crmd_box_unit_corners.along[axis] : crmd_segment_unit_corners);
        crm_lanes_store(buffer->packed_corners.along[axis], crm_lanes_scale(unit, crmd_at(half, axis)));
    }
    crm_lanes_store(buffer->packed_corners.offset, crm_lanes_zero());
    if (!is_box) {
        buffer->corners[0] = crmd_neg(half);
        buffer->corners[1] = half;
        const crmd_polyhedron segment = {buffer->corners,
                                         NULL,
                                         crmd_segment_edges,
                                         crmd_segment_first_edge,
                                         NULL,
                                         &buffer->packed_corners,
                                         NULL,
                                         2,
                                         0};
        return segment;
    }
    crmd_box_corners(half, buffer->corners);
    buffer->packed_planes = crmd_box_unit_planes;
    CRM_UNROLL for (int i = 0; i < CRM_LANES; i++) buffer->packed_planes.offset[i] = crmd_at(half, i < 6 ? i / 2 : 0);
    CRM_UNROLL for (int i = 0; i < 6; i++) {
        const crmd_face face = {crmd_scale(crmd_unit(i / 2), i % 2 ? 1.0f : -1.0f), crmd_at(half, i / 2),
                                (uint16_t)(4 * i), 4};
        buffer->faces[i] = face;
    }
    const crmd_polyhedron box = {buffer->corners,
                                 buffer->faces,
                                 crmd_box_edges,
                                 crmd_box_first_edge,
                                 crmd_box_loops,
                                 &buffer->packed_corners,
                                 &buffer->packed_planes,
                                 8,
                                 6};
    return box;
}

// The index of the support point: the corner that is farthest in a direction. `height` is how far that is.
CRM_INTERNAL int crmd_polyhedron_support(const crmd_polyhedron *p, crmd_vec direction, float *height);

CRM_INLINE crmd_vec crmd_edge_span(const crmd_polyhedron *p, crmd_edge edge) {
    return crmd_sub(p->corners[edge.to], p->corners[edge.from]);
}

// Zero for any kind but a box or a hull.
CRM_INTERNAL int crmd_convex_face_count(const crmd_convex *c);

// A face of a box's or hull's core, counter-clockwise from outside. Returns the number of corners, or zero
// if there is no such face.
CRM_INTERNAL int crmd_convex_face(const crmd_convex *c, int face, crmd_vec corners[CRMD_MAX_CORNERS], crmd_vec *normal);
