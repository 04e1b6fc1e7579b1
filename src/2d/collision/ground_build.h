// The parts of building and loading terrain that differ by dimension, under the same names in both. Here a facet mesh
// is a chain and a field is a pixel mask.
#pragma once

#include "base/archive.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/facet_mesh_build.h"
#include "geometry/field.h"
#include "geometry/grid_checks.h"
#include "math/vector.h"

enum { CRMD_MAX_FIELD_SIDE = 1 << 14 };

// Checks the counts of a crmd_chain_def, and describes it for the builder.
CRM_INTERNAL bool crmd_read_facet_mesh(crm_call call, const void *definition, crmd_facet_mesh_source *source);

CRM_INLINE int crmd_image_row_bytes(const crmd_mask_def *image) {
    return image->packed ? (image->width + 7) / 8 : image->width;
}

// Checks an image's size and stride.
CRM_INTERNAL bool crmd_check_image(crm_call call, const crmd_mask_def *image);

// Whether a pixel of an image is solid.
CRM_INLINE bool crmd_image_has(const crmd_mask_def *image, int x, int y) {
    const uint8_t *row =
        image->pixels + (size_t)y * (size_t)(image->stride ? image->stride : crmd_image_row_bytes(image));
    return image->packed ? (row[x / 8] >> (7 - x % 8) & 1) != 0 : row[x] >= crm_max_int(image->threshold, 1);
}

// A mask has no materials of its own.
CRM_INTERNAL crmd_palette crmd_field_palette(const void *definition);

// Checks a crmd_mask_def, and fills an empty field from it.
CRM_INTERNAL bool crmd_build_field(crm_call call, crm_memory *memory, const void *definition, crmd_length_range range,
                                   crmd_field *mask);

// The AABB. The outline may stray past the pixels by less than one.
CRM_INTERNAL crmd_bounds crmd_field_aabb(const crmd_field *mask);

CRM_INLINE crmd_vec crmd_field_pixel_size(const crmd_field *mask) { return crmd_splat(mask->pixel_size); }

// In pixels.
CRM_INLINE crmd_cell crmd_field_size(const crmd_field *mask) {
    const crmd_cell size = {mask->width, mask->height};
    return size;
}

// Saves or loads the grid. `kinds` is the number of materials that it may refer to.
CRM_INTERNAL bool crmd_serialize_field(crm_archive *archive, crmd_field *mask, int kinds, crmd_length_range range);

// Whether an index that is not negative is that of a facet.
CRM_INTERNAL bool crmd_field_has_part(const crmd_field *mask, int part);
