// The mixed scene's terrain that only 2D has: a chain, a segment and a mask that is dug.
#pragma once

#include "game.h"

static void build_ground(game *g) {
    const crmd_vec points[] = {{0, 1}, {1, 0.3f}, {1, 0.3f}, {2, 0.1f}, {3, 0.1f}, {4, 1}};
    const crm_material materials[2] = {crm_rubber, crm_ice};
    const uint8_t parts[] = {0, 1, 1, 0, 1};
    const crmd_chain_def chain = {
        .points = points, .point_count = 6, .materials = materials, .material_count = 2, .part_materials = parts};
    add_static(g, (crmd_shape_def){.geometry = crmd_chain(&chain), .position = at(350, 0, 0)});
    add_static(g, (crmd_shape_def){.geometry = crmd_segment(at(100, 260, 0), at(220, 220, 0))});

    uint8_t pixels[40 * 8];
    for (int i = 0; i < COUNT(pixels); i++) pixels[i] = i / 40 < 4 + i % 40 / 12;
    const crmd_mask_def mask = {.width = 40, .height = 8, .pixel_size = 0.1f, .pixels = pixels};
    g->ground = add_static(g, (crmd_shape_def){.geometry = crmd_mask(&mask), .position = at(-750, 0, 0)});
}

static void change_ground(game *g) {
    const uint8_t pixels[] = {0, 1, 0, 1, 1, 1};
    crmd_pose pose = {.position = near_to(g, -550, 50, 50, 0)};
    pose.rotation = any_rotation(g);
    crmd_shape_paint(g->world, g->ground, any_convex(g, random_int(g, 0, 5)), pose, false);
    crmd_shape_stamp(g->world, g->ground, &(crmd_mask_def){.width = 3, .height = 2, .pixels = pixels},
                     cell(random_int(g, 0, 38), 3, 0), true);
    note_int(g, crmd_shape_pixel(g->world, g->ground, crmd_shape_cell_at(g->world, g->ground, at(-550, 35, 0))));
}
