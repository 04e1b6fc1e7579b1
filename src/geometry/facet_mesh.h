// Facets that share vertices, with an AABB tree over them: a chain of segments in 2D and a triangle mesh in 3D.
#pragma once

#include "base/assert.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/crease.h"
#include "geometry/probe.h"
#include "geometry/tree.h"

// All that the narrow phase reads of a facet, in one cache line.
typedef struct crmd_facet_data {
    CRM_QUADS crmd_facet facet;
    crmd_vec normal;
    float edge_rises[CRMD_DIMENSIONS]; // crmd_smooth_edge_rise of the edge opposite each corner
} crmd_facet_data;

typedef struct crmd_facet_mesh {
    CRM_ARRAY(crmd_vec) vertices;
    crm_ints corners;   // the vertices of each facet; the first is -1 in one that is left out
    crm_ints first_fan; // where each vertex's list starts in `fans`, and then the end of the last
    crm_ints fans;      // the facets around each vertex
    CRM_ARRAY(crmd_facet_data) facets;
    crmd_tree tree; // a leaf is one more than its facet
    bool editable;  // it is a chain in the form that editable_chain.h describes
} crmd_facet_mesh;

CRM_INTERNAL void crmd_release_facet_mesh(crm_memory *memory, crmd_facet_mesh *mesh);

CRM_INLINE int *crmd_facet_mesh_corners(const crmd_facet_mesh *mesh, int facet) {
    CRM_ASSERT(facet >= 0 && facet < mesh->corners.count / CRMD_DIMENSIONS);
    return mesh->corners.at + (ptrdiff_t)facet * CRMD_DIMENSIONS;
}

CRM_INLINE crmd_facet crmd_facet_mesh_facet(const crmd_facet_mesh *mesh, int index) {
    crmd_facet facet;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) facet.corners[i] =
        mesh->vertices.at[crmd_facet_mesh_corners(mesh, index)[i]];
    return facet;
}

// A mesh whose facets were all left out is a point.
CRM_INLINE crmd_bounds crmd_facet_mesh_aabb(const crmd_facet_mesh *mesh) {
    return mesh->tree.root ? crmd_node_bounds(&mesh->tree.nodes.at[mesh->tree.root])
                           : crmd_bounds_make(mesh->vertices.at[0], mesh->vertices.at[0]);
}

// Adds the neighbours of facet `index` to one of its creases, and sets `open`. The crease is that of the scaled facet,
// with its corners numbered as they are stored.
CRM_INTERNAL void crmd_scaled_mesh_crease(const crmd_facet_mesh *mesh, crmd_vec scale, int index, crmd_crease *crease);

CRM_INLINE void crmd_facet_mesh_crease(const crmd_facet_mesh *mesh, int index, crmd_crease *crease) {
    crmd_scaled_mesh_crease(mesh, crmd_splat(1), index, crease);
}

// Visits each facet whose AABB the probe touches.
CRM_INTERNAL void crmd_facet_mesh_probe(const crmd_facet_mesh *mesh, crmd_probe *probe);
