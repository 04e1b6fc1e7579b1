// The terrain that is particular to 3D: triangle meshes and height fields.
#pragma once

#include "carom/types.h"

// A place in a grid, or a grid's size.
typedef struct crmd_cell {
    int x, y, z; // in cells
} crmd_cell;

// A surface of triangles. Triangle i is part i. Vertices at the same place are joined; flat and repeated triangles are
// left out.
typedef struct crmd_mesh_def {
    const crmd_vec *vertices;      // m
    int vertex_count;              // how many there are
    const int *indices;            // three for each triangle, counter-clockwise seen from the front
    int triangle_count;            // a third of the number of indices
    bool one_sided;                // solid only from the front
    const crm_material *materials; // up to 255; none means the shape's
    int material_count;            // how many there are
    const uint8_t *part_materials; // an index into `materials` for each triangle; null means the first
} crmd_mesh_def;

// In a height field's `cell_materials`: the cell has no triangles.
enum { CRM_HOLE = 255 };

// Ground that faces up the y axis. Sample (x, z) is at (x spacing_x, height, z spacing_z). The cell from there to
// (x + 1, z + 1) has the index x + z (columns - 1), and its two triangles are parts 2 index and 2 index + 1.
typedef struct crmd_height_field_def {
    const float *heights;          // m; x runs fastest
    int columns, rows;             // samples along x and along z: 2 to 16384 each
    float spacing_x, spacing_z;    // m; zero means 1
    const crm_material *materials; // up to 255; none means the shape's
    int material_count;            // how many there are
    const uint8_t *cell_materials; // an index into `materials`, or CRM_HOLE, for each cell; null means the first
} crmd_height_field_def;

// The geometry of a mesh. It points to `def`, which must last until the shape is made.
CRM_API crmd_geometry crmd_mesh(const crmd_mesh_def *def);
// The geometry of a height field. It points to `def`, which must last until the shape is made.
CRM_API crmd_geometry crmd_height_field(const crmd_height_field_def *def);

// A rectangle of a height field's samples, or of its cells.
typedef struct crmd_field_patch {
    int x, z;          // its first sample or cell
    int columns, rows; // how many it has along x and along z
} crmd_field_patch;

// These edit one shape, and no other that shares its geometry. They wake what is near, and ground that rises lifts what
// it would bury. Arrays have an item for each place in the patch, with x running fastest. Heights are before any scale.

// Replaces the heights of some samples.
CRM_API crm_status crmd_shape_set_heights(crmd_world *world, crmd_shape field, crmd_field_patch samples,
                                          const float *heights);
// Replaces the materials of some cells, each with an index into the field's materials or with CRM_HOLE.
CRM_API crm_status crmd_shape_set_cell_materials(crmd_world *world, crmd_shape field, crmd_field_patch cells,
                                                 const uint8_t *materials);
// All the samples of a height field.
CRM_API crmd_field_patch crmd_shape_samples(const crmd_world *world, crmd_shape field);
// The height of a sample, in m.
CRM_API float crmd_shape_height(const crmd_world *world, crmd_shape field, int x, int z);
// The index of a cell's material, or CRM_HOLE.
CRM_API int crmd_shape_cell_material(const crmd_world *world, crmd_shape field, int x, int z);
