// Checks, builds, saves and loads a pixel mask, and reads a chain's definition.
#include "collision/ground_build.h"

#include "geometry/contour.h"
#include "geometry/probe.h"
#include "math/frame.h"

bool crmd_read_facet_mesh(crm_call call, const void *definition, crmd_facet_mesh_source *source) {
    const crmd_chain_def *def = (const crmd_chain_def *)definition;
    if (!crmd_check_count_range(call, "point_count", def->point_count, 2, CRMD_MAX_FACETS)) return false;
    const crmd_facet_mesh_source read = {"points",
                                         def->points,
                                         NULL,
                                         def->point_count,
                                         def->point_count - !def->loop,
                                         def->one_sided,
                                         {def->materials, def->material_count, def->part_materials}};
    *source = read;
    return true;
}

bool crmd_check_image(crm_call call, const crmd_mask_def *image) {
    return crmd_check_count_range(call, "width", image->width, 1, CRMD_MAX_FIELD_SIDE) &&
           crmd_check_count_range(call, "height", image->height, 1, CRMD_MAX_FIELD_SIDE) &&
           (!image->stride ||
            crmd_check_count_range(call, "stride", image->stride, crmd_image_row_bytes(image), INT32_MAX));
}

crmd_palette crmd_field_palette(const void *definition) {
    (void)definition;
    const crmd_palette none = {NULL, 0, NULL};
    return none;
}

bool crmd_build_field(crm_call call, crm_memory *memory, const void *definition, crmd_length_range range,
                      crmd_field *mask) {
    const crmd_mask_def *def = (const crmd_mask_def *)definition;
    if (!crmd_check_image(call, def) ||
        !crmd_check_cell_size(call, "pixel_size", def->pixel_size, crm_max_int(def->width, def->height), range,
                              &mask->pixel_size))
        return false;
    mask->width = def->width;
    mask->height = def->height;
    const int columns = (def->width + CRMD_CHUNK - 1) / CRMD_CHUNK, rows = (def->height + CRMD_CHUNK - 1) / CRMD_CHUNK;
    const crmd_lattice lattice = {crmd_zero(), crmd_splat((float)CRMD_CHUNK * mask->pixel_size), {columns, rows, 1}};
    mask->lattice = lattice;
    if (!CRMD_FIT_ARRAY(memory, mask->bits, columns * def->height) ||
        !CRMD_FIT_ARRAY(memory, mask->chunks, columns * rows))
        return crm_fail_for_memory(call, memory);
    for (int y = 0; def->pixels && y < def->height; y++)
        for (int x = 0; x < def->width; x++)
            mask->bits.at[x / CRMD_CHUNK + y * columns] |= (uint32_t)crmd_image_has(def, x, y) << x % CRMD_CHUNK;
    for (int i = 0; i < columns * rows; i++)
        if (!crmd_trace_chunk(memory, mask, i % columns, i / columns, &mask->chunks.at[i]))
            return crm_fail_for_memory(call, memory);
    return true;
}

crmd_bounds crmd_field_aabb(const crmd_field *mask) {
    const crmd_vec size = crmd_scale(crmd_make((float)mask->width, (float)mask->height), mask->pixel_size);
    return crmd_bounds_grow(crmd_bounds_make(crmd_zero(), size), mask->pixel_size);
}

// The last four names are those of a height field, which has no layout of its own.
static const crm_field crmd_field_layout[] = {
    CRM_KEPT(crmd_field, width, CRM_AS_INDEX), CRM_KEPT(crmd_field, height, CRM_AS_INDEX),
    CRM_KEPT(crmd_field, pixel_size, CRM_AS_NUMBER),
    CRM_END(crmd_field, "lattice bits chunks segments unused_segments heights materials span edited")};

bool crmd_serialize_field(crm_archive *archive, crmd_field *mask, int kinds, crmd_length_range range) {
    (void)kinds;
    if (!crm_serialize_items(archive, "MASK", crmd_field_layout, mask, 1)) return false;
    const crmd_mask_def blank = {mask->width, mask->height, mask->pixel_size, NULL, false, 0, 0};
    if (archive->in && !(crm_expect_bytes(archive, ((int64_t)mask->width + 31) / 32 * mask->height, 4) &&
                         crmd_build_field(archive->call, archive->memory, &blank, range, mask)))
        return false;
    if (!crm_serialize_items(archive, "BITS", crm_word_layout, mask->bits.at, mask->bits.count)) return false;
    const int columns = mask->lattice.count[0], unused_bits = columns * CRMD_CHUNK - mask->width;
    for (int y = 1; archive->in && y <= mask->height; y++) mask->bits.at[y * columns - 1] &= UINT32_MAX >> unused_bits;
    for (int i = 0; archive->in && i < mask->chunks.count; i++)
        if (!crm_expect_memory(archive,
                               crmd_trace_chunk(archive->memory, mask, i % columns, i / columns, &mask->chunks.at[i])))
            return false;
    return true;
}

bool crmd_field_has_part(const crmd_field *mask, int part) {
    return part / CRMD_CHUNK_PARTS < mask->chunks.count &&
           part % CRMD_CHUNK_PARTS < mask->chunks.at[part / CRMD_CHUNK_PARTS].count;
}
