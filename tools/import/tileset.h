// Tiled's tilesets, and the figures that are drawn in a tile or in an object layer.
#pragma once

#include "outline.h"

typedef struct tiled_tileset {
    uint32_t first_gid;
    const char *file;
    json_t *json;
    json_t *tiles;         // by id
    bool states_collision; // some of its tiles say that they collide, so the others are not meant to
    import_point tile_size, offset;
    import_point anchor; // of a tile object, as shares of its size
    bool fits_grid, keeps_aspect;
} tiled_tileset;

// In order of their first gids.
typedef IMPORT_LIST(tiled_tileset) tiled_tilesets;

typedef struct tiled_tile {
    const tiled_tileset *set;
    json_t *json; // null for a tile that has only an image
    const char *class_name;
    import_point size; // of its image
    uint32_t flips;
} tiled_tile;

// `entry` is how `file` includes it: in full, or by naming another file.
void import_add_tileset(crm_level *level, tiled_tilesets *sets, const char *file, json_t *entry);
tiled_tile import_find_tile(crm_level *level, const tiled_tilesets *sets, uint32_t gid);
// Adds what its class and its properties say. It may be null.
void import_judge_tile(crm_level *level, import_traits *traits, const json_t *tile);
// Adds its collision shapes, or else its whole image, flipped and stretched over a box at the origin of `frame`.
void import_add_tile(crm_level *level, import_pieces *pieces, const tiled_tile *tile, import_point box,
                     import_frame frame, import_traits traits);
// Whether its width and height change places.
bool import_tile_is_turned(const tiled_tile *tile);

// Version 1.9 calls it "class", and the others "type".
const char *import_tiled_class(crm_level *level, const json_t *node);
import_outline import_tiled_outline(crm_level *level, const json_t *object);
double import_tiled_angle(crm_level *level, const json_t *object);
