// The parts of building and loading terrain that differ by dimension, under the same names in both. Here a facet mesh
// is a triangle mesh and a field is a height field.
#pragma once

#include "base/archive.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/facet_mesh_build.h"
#include "geometry/field.h"
#include "geometry/grid_checks.h"
#include "math/frame.h"

// Checks the counts and indices of a crmd_mesh_def, and describes it for the builder.
CRM_INTERNAL bool crmd_read_facet_mesh(crm_call call, const void *definition, crmd_facet_mesh_source *source);

// The materials of a crmd_height_field_def.
CRM_INTERNAL crmd_palette crmd_field_palette(const void *definition);

// Checks a crmd_height_field_def, and fills an empty field from it.
CRM_INTERNAL bool crmd_build_field(crm_call call, crm_memory *memory, const void *definition, crmd_length_range range,
                                   crmd_field *field);

// Gives the lattice room for the heights from span[0] to span[1].
CRM_INTERNAL void crmd_set_field_span(crmd_field *field, const float span[2], crmd_length_range range);

CRM_INTERNAL crmd_bounds crmd_field_aabb(const crmd_field *field);

// Only a mask has pixels.
CRM_INLINE crmd_vec crmd_field_pixel_size(const crmd_field *field) {
    (void)field;
    return crmd_zero();
}

// In cells.
CRM_INLINE crmd_cell crmd_field_size(const crmd_field *field) {
    const crmd_cell size = {field->lattice.count[0], field->lattice.count[1], field->lattice.count[2]};
    return size;
}

// Saves or loads the grid. `kinds` is the number of materials that it may refer to.
CRM_INTERNAL bool crmd_serialize_field(crm_archive *archive, crmd_field *field, int kinds, crmd_length_range range);

// Whether an index that is not negative is that of a facet.
CRM_INTERNAL bool crmd_field_has_part(const crmd_field *field, int part);
