// The form that a chain takes when its points are first moved. Segment i runs from vertex i to the next, with nothing
// welded. It has no fans and no stored rises: neighbours are found by position. Each node of its tree holds eight
// consecutive segments or nodes. So all of it follows from the vertices alone, and a chain that has been edited is the
// same to the bit as one that was loaded. Only a 2D mesh is ever in this form.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/crease.h"
#include "geometry/facet_mesh.h"

CRM_INLINE int crmd_segment_count(const crmd_facet_mesh *chain) { return chain->corners.count / CRMD_DIMENSIONS; }

// Whether a mesh has the counts of a chain, open or closed. One from a file may not.
CRM_INLINE bool crmd_has_chain_counts(const crmd_facet_mesh *mesh) {
    const int spare = mesh->vertices.count - crmd_segment_count(mesh);
    return CRMD_DIMENSIONS == 2 && (spare == 0 || spare == 1);
}

// Converts a mesh with the counts of a chain, of which only `vertices` and `corners` need be there. Segments no longer
// than `min_width` are left out. False when memory runs out, with the mesh unchanged.
CRM_INTERNAL bool crmd_make_chain_editable(crm_memory *memory, crmd_facet_mesh *chain, float min_width);

// Brings the segments from `first` to `last`, and the nodes above them, up to date with the vertices.
CRM_INTERNAL void crmd_update_segments(crmd_facet_mesh *chain, int first, int last, float min_width);

// As crmd_scaled_mesh_crease.
CRM_INTERNAL void crmd_editable_chain_crease(const crmd_facet_mesh *chain, crmd_vec scale, int index,
                                             crmd_crease *crease);
