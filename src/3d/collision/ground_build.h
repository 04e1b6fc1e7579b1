// Reads the definitions of meshes and height fields. 2d/ground_build.h has the same names, for chains and masks.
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

CRM_INTERNAL bool crmd_read_facet_mesh(crm_call call, const void *definition, crmd_facet_mesh_source *source);

CRM_INTERNAL crmd_palette crmd_field_palette(const void *definition);

CRM_INTERNAL bool crmd_build_field(crm_call call, crm_memory *memory, const void *definition, crmd_length_range range,
                                   crmd_field *field);

CRM_INTERNAL crmd_bounds crmd_field_bounds(const crmd_field *field);

// Only a mask has pixels.
CRM_INLINE crmd_vec crmd_field_pitch(const crmd_field *field) {
    (void)field;
    return crmd_zero();
}

CRM_INLINE crmd_cell crmd_field_size(const crmd_field *field) {
    const crmd_cell size = {field->lattice.count[0], field->lattice.count[1], field->lattice.count[2]};
    return size;
}

// Saves or loads the grid. `kinds` is the number of materials that it may refer to.
CRM_INTERNAL bool crmd_pass_field(crm_archive *archive, crmd_field *field, int kinds, crmd_length_range range);

// Whether an index that is not negative is that of a facet.
CRM_INTERNAL bool crmd_field_has_part(const crmd_field *field, int part);
