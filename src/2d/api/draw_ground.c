// A chain's ticks, and the fill of a mask.
#include "api/draw_ground.h"

#include "geometry/facet.h"
#include "math/frame.h"
#include "math/vector.h"

// Of a segment's length: the tick that shows the front of a one-sided chain.
#define CRMD_FRONT_TICK 0.1f

void crmd_pen_border(const crmd_pen *pen, const crmd_vec *corners, int count) {
    crmd_pen_line(pen, corners[0], corners[count - 1]);
}

void crmd_outline_facet(const crmd_pen *pen, const crmd_facet *facet, crm_geometry_type type, bool one_sided) {
    const crmd_vec middle = crmd_lerp(facet->corners[0], facet->corners[1], 0.5f);
    if (one_sided && type == CRM_CHAIN)
        crmd_pen_line(pen, middle, crmd_add_scaled(middle, crmd_facet_area(facet), CRMD_FRONT_TICK));
}

void crmd_fill_field(const crmd_pen *pen, const crmd_field *mask, const crmd_probe *view) {
    crmd_cell_iterator slabs;
    for (bool more = crmd_first_cell(&slabs, &mask->lattice, view); more; more = crmd_next_cell(&slabs)) {
        for (int y = slabs.at[1] * CRMD_CHUNK, end = y + CRMD_CHUNK, top = y; y < end; y = top) {
            const uint32_t word = crmd_mask_word(mask, slabs.at[0], y);
            while (top < end && crmd_mask_word(mask, slabs.at[0], top) == word) top++;
            for (uint64_t rest = word; rest;) {
                const int from = crm_lowest_bit(rest), to = crm_lowest_bit(rest + (UINT64_C(1) << from));
                const float left = (float)(slabs.at[0] * CRMD_CHUNK + from), right = left + (float)(to - from);
                crmd_vec corners[4] = {{left, (float)y}, {right, (float)y}, {right, (float)top}, {left, (float)top}};
                for (int i = 0; i < 4; i++) corners[i] = crmd_scale(corners[i], mask->pixel_size);
                crmd_pen_fill(pen, corners, 4);
                rest = rest >> to << to;
            }
        }
    }
}
