// The terrain that is particular to 2D: chains and pixel masks.
#pragma once

#include "carom/types.h"

// A place in a grid, or a grid's size.
typedef struct crmd_cell {
    int x, y; // in cells or pixels
} crmd_cell;

// Segments through a list of points. Segment i, which is part i, runs from point i to the next.
typedef struct crmd_chain_def {
    const crmd_vec *points; // m; a point may repeat
    int point_count;        // how many there are
    bool loop;              // the last point joins the first
    bool one_sided;         // solid only from the right as it runs, with y up: a counter-clockwise loop's outside
    const crm_material *materials; // up to 255; none means the shape's
    int material_count;            // how many there are
    const uint8_t *part_materials; // an index into `materials` for each segment; null means the first
} crmd_chain_def;

// An image whose set pixels are solid. Pixel (x, y) covers x to x + 1 and y to y + 1, times the pixel size.
typedef struct crmd_mask_def {
    int width, height;     // in pixels; at most 16384 each
    float pixel_size;      // m; zero means 1
    const uint8_t *pixels; // row 0 first; null means all clear
    bool packed;           // a bit for each pixel, the highest first, and not a byte
    uint8_t threshold;     // the least byte that is solid; zero means 1
    int stride;            // bytes from one row to the next; zero means no padding
} crmd_mask_def;

// The geometry of a chain. It points to `def`, which must last until the shape is made.
CRM_API crmd_geometry crmd_chain(const crmd_chain_def *def);
// The geometry of a mask. It points to `def`, which must last until the shape is made.
CRM_API crmd_geometry crmd_mask(const crmd_mask_def *def);

// Moves `count` of a chain's points, from index `first` on, in this shape and no other that shares its geometry. They
// are before any scale. Wakes what is near, and carries along what the segments pass over.
CRM_API crm_status crmd_shape_set_chain_points(crmd_world *world, crmd_shape chain, int first, const crmd_vec *points,
                                               int count);
// Gives `count` of a chain's segments, from index `first` on, each an index into its materials.
CRM_API crm_status crmd_shape_set_chain_materials(crmd_world *world, crmd_shape chain, int first,
                                                  const uint8_t *materials, int count);
// How many points a chain has.
CRM_API int crmd_shape_chain_point_count(const crmd_world *world, crmd_shape chain);
// One of them, in the shape's frame and before any scale.
CRM_API crmd_vec crmd_shape_chain_point(const crmd_world *world, crmd_shape chain, int index);

// Whether a pixel of a mask is solid. Those outside it are clear.
CRM_API bool crmd_shape_pixel(const crmd_world *world, crmd_shape mask, crmd_cell pixel);
// Carves or fills the pixels whose centres are in a convex geometry, placed in the world. Wakes what is near.
CRM_API crm_status crmd_shape_paint(crmd_world *world, crmd_shape mask, crmd_geometry brush, crmd_pose pose,
                                    bool solid);
// Carves or fills the pixels under those that are set in an image, whose first pixel goes at `corner`.
CRM_API crm_status crmd_shape_stamp(crmd_world *world, crmd_shape mask, const crmd_mask_def *image, crmd_cell corner,
                                    bool solid);
