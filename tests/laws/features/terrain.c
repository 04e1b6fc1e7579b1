// Patches of terrain, and the tile maps that both dimensions have.
#include "parts.h"

enum { EMPTY, BLOCK, SLOPE, ONE_WAY, SENSOR, BUMP, TILE_KINDS };

static void add_tile_patch(scene *s, crmd_body body, double width, bool rough) {
    enum { NX = 8, NY = 2, NZ = IS_3D ? 4 : 1 };
    const vec3 cell = xyz(width / NX, width / NX, width / NZ);
    const crmd_tile tiles[TILE_KINDS - 1] = {
        [SLOPE - 1] = {.geometry = crmd_plane(to_vec(xy(random_sign(&s->rng), 1)))},
        [ONE_WAY - 1] = {.one_way = to_vec(xy(0, 1))},
        [SENSOR - 1] = {.sensor = true},
        [BUMP - 1] = {.geometry = crmd_ball((float)(0.45 * cell.x))}};
    uint16_t cells[NX * NY * NZ];
    for (int i = 0; i < NX * NY * NZ; i++) {
        const bool is_top = i / NX % NY == NY - 1;
        cells[i] = rough && is_top ? (uint16_t)below(&s->rng, TILE_KINDS) : BLOCK;
    }
    const crmd_tile_map_def map = {to_cell(NX, NY, NZ), to_vec(cell), cells, tiles, TILE_KINDS - 1};
    const crmd_shape_def def = {.geometry = crmd_tile_map(&map),
                                .position = to_vec(xyz(-width / 2, -NY * cell.y, -width / 2))};
    CALL(s, crmd_shape_create, body, &def);
}

void add_terrain_patch(scene *s, crmd_body body, double width, bool rough) {
    const double kind = uniform(&s->rng, 0, 1);
    if (kind < 0.4)
        add_tile_patch(s, body, width, rough);
    else if (kind < 0.7)
        add_surface_patch(s, body, width, rough);
    else
        add_raster_patch(s, body, width, rough);
}
