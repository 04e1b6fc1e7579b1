// Characters and queries on voxels, height fields and meshes.
#include "on_terrain_cases.h"

static crmd_body add_facets(test_terrain *terrain) {
    static crmd_vec vertices[3 * COUNT(terrain->parts)];
    static int indices[COUNT(vertices)];
    const int count = 3 * terrain->part_count;
    for (int i = 0; i < count; i++)
        vertices[indices[i] = i] = crmd_scale(terrain->parts[i / 3].corners[i % 3], (float)terrain->scale);
    const crmd_mesh_def def = {vertices, count, indices, .triangle_count = terrain->part_count};
    return add_static(terrain->world, crmd_mesh(&def), terrain->origin, NULL);
}

static crmd_body add_field(test_terrain *terrain, CRM_MAYBE_UNUSED rng *random) {
    float heights[SAMPLES * SAMPLES];
    const float scale = (float)terrain->scale;
    for (int i = 0; i < COUNT(heights); i++) heights[i] = scale * terrain->heights[i];
    const crmd_height_field_def def = {heights, SAMPLES, SAMPLES, scale, .spacing_z = scale};
    return add_static(terrain->world, crmd_height_field(&def), terrain->origin, NULL);
}

static void reshape_field(CRM_MAYBE_UNUSED test_terrain *terrain, CRM_MAYBE_UNUSED rng *random) {}
