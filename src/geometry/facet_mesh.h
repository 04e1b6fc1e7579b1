// Plates that share vertices, with a tree over them: a chain in 2D and a mesh in 3D.
#pragma once

#include "base/lanes.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/crease.h"
#include "geometry/probe.h"
#include "geometry/tree.h"

// All that a manifold asks of a plate, in one cache line.
typedef struct crmd_facet_data {
    CRM_QUADS crmd_facet facet;
    crmd_vec normal;
    float folds[CRMD_DIMENSIONS]; // opposite each corner: see crmd_gentle_fold
} crmd_facet_data;

typedef struct crmd_facet_mesh {
    CRM_ARRAY(crmd_vec) vertices;
    crm_ints corners;   // the vertices of each plate; the first is -1 in one that is left out
    crm_ints first_fan; // for each vertex and one more, its place in `fans`
    crm_ints fans;      // the plates around each vertex
    CRM_ARRAY(crmd_facet_data) facets;
    crmd_tree tree; // a leaf is one more than its plate
} crmd_facet_mesh;

CRM_INTERNAL void crmd_release_facet_mesh(crm_memory *memory, crmd_facet_mesh *mesh);

CRM_INLINE int *crmd_facet_mesh_corners(const crmd_facet_mesh *mesh, int facet) {
    return mesh->corners.at + (ptrdiff_t)facet * CRMD_DIMENSIONS;
}

CRM_INLINE crmd_facet crmd_facet_mesh_facet(const crmd_facet_mesh *mesh, int index) {
    crmd_facet facet;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) facet.corners[i] =
        mesh->vertices.at[crmd_facet_mesh_corners(mesh, index)[i]];
    return facet;
}

CRM_INTERNAL void crmd_facet_mesh_crease(const crmd_facet_mesh *mesh, int index, crmd_crease *crease);

CRM_INTERNAL void crmd_facet_mesh_probe(const crmd_facet_mesh *mesh, crmd_probe *probe);
