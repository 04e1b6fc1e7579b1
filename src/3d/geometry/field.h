// A height field: two triangles in each cell of a grid. Part 2 i + k is triangle k of cell i. The 2D file of this name
// has the same functions, for a pixel mask.
#pragma once

#include "base/assert.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/crease.h"
#include "geometry/probe.h"
#include "math/vector.h"

typedef struct crmd_field {
    crmd_lattice lattice; // one cell high
    CRM_ARRAY(float) heights;
    CRM_ARRAY(uint8_t) materials; // of each cell, or none
    float span[2];                // the least and the greatest height that the lattice has room for
    bool edited;                  // its heights have been, so the span may be wider than they are
} crmd_field;

CRM_INTERNAL void crmd_release_field(crm_memory *memory, crmd_field *field);

// The corners of a cell's two triangles, as steps along x and z.
CRM_MAYBE_UNUSED static const uint8_t crmd_field_steps[2][3][2] = {{{0, 0}, {0, 1}, {1, 0}}, {{0, 1}, {1, 1}, {1, 0}}};

CRM_INLINE crmd_vec crmd_field_vertex(const crmd_field *field, int x, int z) {
    return crmd_make((float)x * field->lattice.size.x, field->heights.at[x + z * (field->lattice.count[0] + 1)],
                     (float)z * field->lattice.size.z);
}

// The index of a part's material, or CRM_HOLE.
CRM_INLINE int crmd_field_kind(const crmd_field *field, int part) {
    return field->materials.at ? field->materials.at[part / 2] : 0;
}

// One of the two triangles of the cell at (x, z).
CRM_INLINE crmd_facet crmd_field_half(const crmd_field *field, int x, int z, int half) {
    CRM_ASSERT(x >= 0 && x < field->lattice.count[0] && z >= 0 && z < field->lattice.count[2]);
    crmd_facet facet;
    CRM_UNROLL for (int i = 0; i < 3; i++) facet.corners[i] =
        crmd_field_vertex(field, x + crmd_field_steps[half][i][0], z + crmd_field_steps[half][i][1]);
    return facet;
}

CRM_INLINE crmd_facet crmd_field_facet(const crmd_field *field, int part) {
    const int columns = field->lattice.count[0];
    return crmd_field_half(field, part / 2 % columns, part / 2 / columns, part % 2);
}

// Visits each triangle whose AABB the probe touches.
CRM_INTERNAL void crmd_field_probe(const crmd_field *field, crmd_probe *probe);

// Adds a triangle's neighbours to one of its creases, which is that of the scaled triangle.
CRM_INTERNAL void crmd_field_crease(const crmd_field *field, crmd_vec scale, int part, crmd_crease *crease);

// Whether a point is under the ground.
CRM_INTERNAL bool crmd_field_contains(const crmd_field *field, crmd_vec point);

// Continues a hash with the field's contents.
CRM_INTERNAL uint64_t crmd_fingerprint_field(uint64_t hash, const crmd_field *field);
