// Checks, builds, saves and loads a height field, and reads a mesh's definition.
#include "collision/ground_build.h"

#include "geometry/manifold.h"
#include "geometry/probe.h"
#include "math/vector.h"

#include <stdio.h>
#include <string.h>

enum { CRMD_MAX_FIELD_SIDE = 1 << 14 };

bool crmd_read_facet_mesh(crm_call call, const void *definition, crmd_facet_mesh_source *source) {
    const crmd_mesh_def *def = (const crmd_mesh_def *)definition;
    if (!crmd_check_count_range(call, "vertex_count", def->vertex_count, 1, CRMD_MAX_VERTICES) ||
        !crmd_check_count_range(call, "triangle_count", def->triangle_count, 1, CRMD_MAX_FACETS) ||
        !crm_check_not_null(call, "indices", def->indices))
        return false;
    for (int i = 0; i < 3 * def->triangle_count; i++)
        if (def->indices[i] < 0 || def->indices[i] >= def->vertex_count)
            return crm_fail(call, CRM_BAD_ARGUMENT, "indices[%d], of triangle %d, is %d, but there are %d vertices", i,
                            i / 3, def->indices[i], def->vertex_count);
    const crmd_facet_mesh_source read = {"vertices",
                                         def->vertices,
                                         def->indices,
                                         def->vertex_count,
                                         def->triangle_count,
                                         def->one_sided,
                                         {def->materials, def->material_count, def->part_materials}};
    *source = read;
    return true;
}

crmd_palette crmd_field_palette(const void *definition) {
    const crmd_height_field_def *def = (const crmd_height_field_def *)definition;
    const crmd_palette palette = {def->materials, def->material_count, def->cell_materials};
    return palette;
}

// Widens `span` to the lowest and the highest sample.
static bool crmd_check_samples(crm_call call, const crmd_height_field_def *def, float max_height, float span[2]) {
    for (int i = 0; i < def->columns * def->rows; i++) {
        span[0] = crm_min(span[0], def->heights[i]);
        span[1] = crm_max(span[1], def->heights[i]);
        if (crm_abs(def->heights[i]) <= max_height) continue;
        char field[32];
        (void)snprintf(field, sizeof field, "heights[%d]", i);
        return crm_check_range(call, field, def->heights[i], -max_height, max_height);
    }
    for (int i = 0; def->cell_materials && i < (def->columns - 1) * (def->rows - 1); i++)
        if (def->cell_materials[i] != CRM_HOLE && def->cell_materials[i] >= crm_max_int(def->material_count, 1))
            return crm_fail(call, CRM_BAD_ARGUMENT, "cell_materials[%d] is %d, but there are %d materials", i,
                            def->cell_materials[i], def->material_count);
    return true;
}

void crmd_set_field_span(crmd_field *field, const float span[2], crmd_length_range range) {
    field->lattice.origin.y = field->span[0] = span[0];
    field->span[1] = span[1];
    field->lattice.size.y = span[1] - span[0] + range.min + CRMD_ROUNDING_ERROR * crm_max(-span[0], span[1]);
}

bool crmd_build_field(crm_call call, crm_memory *memory, const void *definition, crmd_length_range range,
                      crmd_field *field) {
    const crmd_height_field_def *def = (const crmd_height_field_def *)definition;
    crmd_vec size = crmd_zero();
    float span[2] = {CRM_HUGE, -CRM_HUGE};
    if (!crmd_check_count_range(call, "columns", def->columns, 2, CRMD_MAX_FIELD_SIDE) ||
        !crmd_check_count_range(call, "rows", def->rows, 2, CRMD_MAX_FIELD_SIDE) ||
        !crmd_check_cell_size(call, "spacing_x", def->spacing_x, def->columns - 1, range, &size.x) ||
        !crmd_check_cell_size(call, "spacing_z", def->spacing_z, def->rows - 1, range, &size.z) ||
        !crm_check_not_null(call, "heights", def->heights) || !crmd_check_samples(call, def, range.max, span))
        return false;
    const crmd_lattice lattice = {crmd_zero(), size, {def->columns - 1, 1, def->rows - 1}};
    field->lattice = lattice;
    crmd_set_field_span(field, span, range);
    if (!CRMD_FIT_ARRAY(memory, field->heights, def->columns * def->rows) ||
        (def->cell_materials && !CRMD_FIT_ARRAY(memory, field->materials, lattice.count[0] * lattice.count[2])))
        return crm_fail_for_memory(call, memory);
    memcpy(field->heights.at, def->heights, (size_t)field->heights.count * sizeof(float));
    if (def->cell_materials) memcpy(field->materials.at, def->cell_materials, (size_t)field->materials.count);
    return true;
}

crmd_bounds crmd_field_aabb(const crmd_field *field) { return crmd_lattice_bounds(&field->lattice); }

// A field is saved as the definition that would make it again.
static const crm_field crmd_height_field_def_layout[] = {
    CRM_KEPT(crmd_height_field_def, columns, CRM_AS_INDEX), CRM_KEPT(crmd_height_field_def, rows, CRM_AS_INDEX),
    CRM_KEPT(crmd_height_field_def, spacing_x, CRM_AS_NUMBER),
    CRM_KEPT(crmd_height_field_def, spacing_z, CRM_AS_NUMBER),
    CRM_END(crmd_height_field_def, "heights materials material_count cell_materials")};

static bool crmd_serialize_span(crm_archive *archive, crmd_field *field, crmd_length_range range) {
    if (!crm_has_optional_section(archive, "SPAN", 3, field->edited)) return true;
    float span[2] = {field->span[0], field->span[1]};
    if (!crm_serialize_items(archive, "SPAN", crm_number_layout, span, 2)) return false;
    if (!archive->in) return true;
    if (!crm_check_range(archive->call, "the least height", span[0], -range.max, field->span[0]) ||
        !crm_check_range(archive->call, "the greatest height", span[1], field->span[1], range.max))
        return false;
    crmd_set_field_span(field, span, range);
    field->edited = true;
    return true;
}

bool crmd_serialize_field(crm_archive *archive, crmd_field *field, int kinds, crmd_length_range range) {
    const crmd_lattice *lattice = &field->lattice;
    crmd_height_field_def def = {
        NULL, lattice->count[0] + 1, lattice->count[2] + 1, lattice->size.x, lattice->size.z, NULL, kinds, NULL};
    crmd_field read = *field;
    bool done = crm_serialize_items(archive, "GRID", crmd_height_field_def_layout, &def, 1) &&
                CRM_SERIALIZE_ARRAY(archive, "HGTS", crm_number_layout, read.heights) &&
                CRM_SERIALIZE_ARRAY(archive, "HMAT", crm_byte_layout, read.materials);
    if (!archive->in) return done && crmd_serialize_span(archive, field, range);
    def.heights = read.heights.at;
    def.cell_materials = read.materials.at;
    const int64_t cells = (int64_t)(def.columns - 1) * (def.rows - 1);
    done = crm_expect(archive,
                      read.heights.count == (int64_t)def.columns * def.rows &&
                          (!read.materials.count || read.materials.count == cells),
                      "the samples do not fill the grid") &&
           crmd_build_field(archive->call, archive->memory, &def, range, field);
    crmd_release_field(archive->memory, &read);
    return done && crmd_serialize_span(archive, field, range);
}

bool crmd_field_has_part(const crmd_field *field, int part) {
    return part / 2 < field->lattice.count[0] * field->lattice.count[2] && crmd_field_kind(field, part) != CRM_HOLE;
}
