// The mixed scene's terrain that only 3D has: a mesh and a height field.
#pragma once

#include "game.h"

static void build_ground(game *g) {
    const crmd_vec vertices[] = {{0, 1, -2}, {0, 1, 2}, {2, 0.1f, -2}, {2, 0.2f, 2}, {4, 1, -2}, {4, 1, 2}};
    const int indices[] = {0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4, 0, 0, 1};
    const crm_material materials[2] = {crm_rubber, crm_ice};
    const uint8_t parts[] = {0, 1, 1, 0, 0}, cells[] = {0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, CRM_HOLE};
    const crmd_mesh_def mesh = {vertices, 6, indices, 5, false, materials, 2, parts};
    add_static(g, (crmd_shape_def){.geometry = crmd_mesh(&mesh), .position = at(350, 0, 0)});

    float heights[20];
    for (int i = 0; i < COUNT(heights); i++) heights[i] = hundredths(random_int(g, 10, 60));
    const crmd_height_field_def field = {heights, 5, 4, 1, 1, materials, 2, cells};
    g->ground = add_static(g, (crmd_shape_def){.geometry = crmd_height_field(&field), .position = at(-750, 0, -150)});
}

// Neither can be edited, so the height field rocks.
static void change_ground(game *g) {
    const crmd_pose pose = {.rotation = crmd_axis_angle(any_vector(g, 100), 0.003f)};
    crmd_body_teleport(g->world, crmd_shape_body(g->world, g->ground), pose);
}
