// Queries of a pixel mask, which find the chunks from the grid and then test each of their segments.
#include "geometry/field.h"

#include "base/copier.h"
#include "math/frame.h"

void crmd_release_field(crm_memory *memory, crmd_field *field) {
    CRM_RELEASE(memory, field->bits);
    CRM_RELEASE(memory, field->chunks);
    CRM_RELEASE(memory, field->segments);
}

void crmd_field_probe(const crmd_field *mask, crmd_probe *probe) {
    crmd_cell_iterator cells;
    for (bool more = crmd_first_cell(&cells, &mask->lattice, probe); more; more = crmd_next_cell(&cells)) {
        const int index = crmd_lattice_index(&mask->lattice, cells.at);
        const crmd_chunk chunk = mask->chunks.at[index];
        for (int i = 0; i < chunk.count; i++) {
            const crmd_facet facet = crmd_mask_segment_facet(mask, cells.at, mask->segments.at[chunk.first + i]);
            crmd_probe_test_part(probe, index * CRMD_CHUNK_PARTS + i, crmd_facet_bounds(&facet));
        }
    }
}

typedef struct crmd_mask_search {
    const crmd_field *mask;
    crmd_crease *crease;
    int crossings;
} crmd_mask_search;

static void crmd_mask_neighbor(crmd_probe *probe, int part) {
    const crmd_mask_search *search = (const crmd_mask_search *)probe->context;
    const crmd_facet facet = crmd_field_facet(search->mask, part);
    const int end = search->crease->corner;
    if (crmd_length_squared(crmd_sub(facet.corners[1 - end], search->crease->at)) == 0)
        crmd_crease_add(search->crease, facet.corners[end]);
}

void crmd_field_crease(const crmd_field *mask, crmd_vec scale, int part, crmd_crease *crease) {
    (void)scale;
    (void)part;
    crmd_mask_search search = {mask, crease, 0};
    crmd_probe probe = {crmd_bounds_make(crease->at, crease->at), crmd_zero(), 1, crmd_mask_neighbor, &search};
    crmd_field_probe(mask, &probe);
}

static void crmd_mask_crossing(crmd_probe *probe, int part) {
    crmd_mask_search *search = (crmd_mask_search *)probe->context;
    const crmd_facet facet = crmd_field_facet(search->mask, part);
    const crmd_vec a = crmd_sub(facet.corners[0], probe->aabb.min), b = crmd_sub(facet.corners[1], probe->aabb.min);
    if ((a.y > 0) == (b.y > 0)) return;
    const float x = a.x + (b.x - a.x) * (a.y / (a.y - b.y));
    search->crossings += x > 0 && x <= probe->aabb.max.x - probe->aabb.min.x;
}

bool crmd_field_contains(const crmd_field *mask, crmd_vec point) {
    const crmd_vec pixel = crmd_scale(point, 1 / mask->pixel_size);
    if (!(pixel.x > -1 && pixel.y > -1 && pixel.x < (float)mask->width + 1 && pixel.y < (float)mask->height + 1))
        return false;
    const int y = (int)(pixel.y + 1) - 1, first = (int)(pixel.x + 1) - 1;
    int x = first, around = 1;
    for (; around % 9; x++) {
        around = 0;
        for (int i = 0; i < 9; i++) around += crmd_mask_has(mask, x + i % 3 - 1, y + i / 3 - 1);
    }
    if (x == first + 1) return around == 9;
    crmd_mask_search search = {mask, NULL, 0};
    const crmd_vec end = crmd_make(((float)x - 0.5f) * mask->pixel_size, point.y);
    crmd_probe probe = {crmd_bounds_make(point, end), crmd_zero(), 1, crmd_mask_crossing, &search};
    crmd_field_probe(mask, &probe);
    return (around == 9) != (search.crossings % 2 == 1);
}

uint64_t crmd_fingerprint_field(uint64_t hash, const crmd_field *mask) {
    const float sizes[] = {(float)mask->width, (float)mask->height, mask->pixel_size};
    return CRM_FINGERPRINT_ARRAY(crm_fingerprint(hash, sizes, sizeof sizes), mask->bits);
}
