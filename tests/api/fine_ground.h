// Ground made of facets that are much smaller than the bodies on it: a chain in 2D and a mesh in 3D.
#pragma once

#include "stage.h"

enum { FINE_SIDE = 81, FINE_POINTS = FINE_SIDE * (IS_3D ? FINE_SIDE : 1) };
#define FINE_SPACING 0.125

typedef double ground_height(double x, double z);

// From -5 to 5 along x, and along z in 3D.
static inline crmd_vec fine_vertex(ground_height *height, int index) {
    const int row = index / FINE_SIDE;
    const double x = index % FINE_SIDE * FINE_SPACING - 5, z = IS_3D ? row * FINE_SPACING - 5 : 0;
    return xyz(x, height(x, z), z);
}

// Ground through some points of the xy plane, which in 3D reaches 2 m to either side of that.
static inline crmd_body add_profile(crmd_world *world, const crmd_vec *points, int count) {
#ifndef HAS_MESHES
    return add_static(world, crmd_chain(&(crmd_chain_def){points, .point_count = count}), xy(0, 0), NULL);
#else
    crmd_vec vertices[32];
    int indices[96];
    const int steps[6] = {0, 1, 2, 1, 3, 2};
    for (int i = 0; i < 2 * count; i++) vertices[i] = crmd_add(points[i / 2], xyz(0, 0, i % 2 ? 2 : -2));
    for (int i = 0; i < 6 * (count - 1); i++) indices[i] = i / 6 * 2 + steps[i % 6];
    const crmd_mesh_def def = {vertices, 2 * count, indices, .triangle_count = 2 * (count - 1)};
    return add_static(world, crmd_mesh(&def), xy(0, 0), NULL);
#endif
}

// With two materials, the second is where x is positive.
static inline crmd_body add_fine_ground(crmd_world *world, ground_height *height, const crm_material *materials,
                                        int material_count) {
    static crmd_vec vertices[FINE_POINTS];
    static uint8_t kinds[2 * FINE_POINTS];
    for (int i = 0; i < FINE_POINTS; i++) vertices[i] = fine_vertex(height, i);
#ifndef HAS_MESHES
    for (int i = 0; i < FINE_SIDE - 1; i++) kinds[i] = material_count > 1 && vertices[i].x >= 0;
    const crmd_chain_def def = {vertices, FINE_POINTS, .materials = materials, material_count, kinds};
    return add_static(world, crmd_chain(&def), xy(0, 0), NULL);
#else
    enum { CELLS = (FINE_SIDE - 1) * (FINE_SIDE - 1) };
    static int indices[6 * CELLS];
    const int steps[6] = {0, FINE_SIDE, 1, 1, FINE_SIDE, FINE_SIDE + 1};
    for (int i = 0; i < 6 * CELLS; i++) {
        const int first = i / 6 + i / 6 / (FINE_SIDE - 1);
        indices[i] = first + steps[i % 6];
        kinds[i / 3] = material_count > 1 && vertices[first].x >= 0;
    }
    const crmd_mesh_def def = {vertices,       FINE_POINTS, indices, 2 * CELLS, .materials = materials,
                               material_count, kinds};
    return add_static(world, crmd_mesh(&def), xy(0, 0), NULL);
#endif
}
