// Worlds of terrain drawn at random. The file that includes this makes its own kinds of ground.
#pragma once

#include "point_clouds.h"

enum { EMPTY, BLOCK, LEDGE, LADDER, SLOPE_UP, SLOPE_DOWN, STEEP, HALF, BOULDER, TILE_KINDS = BOULDER };

static crmd_cell cell_of(int x, int y, int z) {
    const int parts[3] = {x, y, z};
    crmd_cell cell;
    memcpy(&cell, parts, sizeof cell);
    return cell;
}

// Cells `side` wide, in a map whose ledges face `up` along y.
static crmd_shape add_map(crmd_world *world, crmd_cell size, double side, double up, const uint16_t *cells,
                          crmd_vec position) {
    const crmd_tile tiles[TILE_KINDS] = {
        [LEDGE - 1] = {.one_way = xy(0, up)},
        [LADDER - 1] = {.sensor = true},
        [SLOPE_UP - 1] = {.geometry = crmd_plane(xy(-1, up))},
        [SLOPE_DOWN - 1] = {.geometry = crmd_plane(xyz(1, up, 1))},
        [STEEP - 1] = {.geometry = crmd_plane(xy(-2, up))},
        [HALF - 1] = {box(side, side / 4, side), .position = xy(0, -0.375 * side * up)},
        [BOULDER - 1] = {.geometry = ball(0.45 * side)}};
    const crmd_tile_map_def def = {size, crmd_splat((float)side), cells, tiles, TILE_KINDS};
    return first_shape(world, add_static(world, crmd_tile_map(&def), position, NULL));
}

// Each world is SIDE units across, closed all round, and known to the test apart from the engine.

enum { SIDE = IS_3D ? 10 : 24, PIXELS = 8 * SIDE, SAMPLES = SIDE + 1, SHARDS = 20 };
enum { TILES, FIELD, FACETS, WORLD_KINDS }; // in 2D a field is a mask, and facets are a chain

typedef struct test_terrain {
    crmd_world *world;
    crmd_shape shape;
    int kind;
    double scale, up;
    crmd_vec origin;
    uint16_t cells[SIDE * SIDE * SIDE];
    uint8_t pixels[PIXELS * PIXELS];
    float heights[SAMPLES * SAMPLES];
    int part_count;
    point_cloud parts[SIDE * SIDE * SIDE]; // in units; unknown for a mask or a slope, and with no corners if empty
} test_terrain;

// These make the shape from what has been drawn at random.
static crmd_body add_facets(test_terrain *terrain);
static crmd_body add_field(test_terrain *terrain, rng *random);
// Carves or fills a mask; there are none in 3D.
static void reshape_field(test_terrain *terrain, rng *random);

static crmd_vec in_world(const test_terrain *terrain, crmd_vec point) {
    return crmd_add_scaled(terrain->origin, point, (float)terrain->scale);
}

static crmd_vec anywhere(rng *random) { return crmd_add(in_cube(random, SIDE / 2.0 - 1), crmd_splat(SIDE / 2.0f)); }

static crmd_vec sample_at(const test_terrain *terrain, int x, int z) {
    return xyz(x, terrain->heights[x + z * SAMPLES], z);
}

// Flat, and then rolling at up to 30 degrees.
static double gentle_slope(double x, double z) { return 2 + fmax(x - 3, 0) / SIDE * 0.5 * sin(x) * cos(0.7 * z); }

// Without random numbers it is the gentle slope.
static void draw_facets(test_terrain *terrain, rng *random) {
    for (int i = 0; !random && i < SAMPLES * SAMPLES; i++)
        terrain->heights[i] = (float)gentle_slope(i % SAMPLES, floor(i / (double)SAMPLES));
    for (int i = 0; random && i < SAMPLES * SAMPLES; i++) {
        const int kind = below(random, 4);
        terrain->heights[i] = kind < 2 ? 2 : (float)uniform(random, kind == 2 ? 1.7 : 0.5, kind == 2 ? 2.3 : 4);
    }
    for (int i = 0; i < (IS_3D ? 2 * SIDE * SIDE : SIDE); i++) {
        const int x = IS_3D ? i / 2 % SIDE : i, z = IS_3D ? i / 2 / SIDE : 0;
        point_cloud *plate = &terrain->parts[terrain->part_count++];
        *plate = (point_cloud){2, {sample_at(terrain, x, 0), sample_at(terrain, x + 1, 0)}, 0};
        if (IS_3D)
            *plate = (point_cloud){
                3,
                {sample_at(terrain, x, z + 1), sample_at(terrain, x + 1, z), sample_at(terrain, x + i % 2, z + i % 2)},
                0};
    }
    for (int i = 0; IS_3D && random && terrain->kind == FACETS && i < SHARDS; i++) {
        point_cloud *shard = &terrain->parts[terrain->part_count++];
        *shard = (point_cloud){3, {anywhere(random)}, 0};
        for (int k = 1; k < 3; k++) shard->corners[k] = crmd_add(shard->corners[0], in_cube(random, 1.5));
    }
}

static void draw_tiles(test_terrain *terrain, rng *random, bool plain) {
    const int plain_kinds[] = {BLOCK, BLOCK, HALF, BOULDER};
    terrain->part_count = SIDE * SIDE * (IS_3D ? SIDE : 1);
    for (int i = 0; i < terrain->part_count; i++) {
        const int kind = plain              ? plain_kinds[below(random, 4)]
                         : below(random, 2) ? BLOCK
                                            : 1 + below(random, TILE_KINDS);
        terrain->cells[i] = (uint16_t)(below(random, plain ? 9 : 4) ? EMPTY : kind);
        const crmd_vec center = xyz(i % SIDE + 0.5, i / SIDE % SIDE + 0.5 - (kind == HALF) * 0.375 * terrain->up,
                                    floor(i / (double)SIDE / SIDE) + 0.5);
        const crmd_geometry geometry = kind == BOULDER ? ball(0.45) : box(1, kind == HALF ? 0.25 : 1, 1);
        if (terrain->cells[i] && (kind == BLOCK || kind >= HALF))
            terrain->parts[i] = point_cloud_of(geometry, (crmd_pose){.position = center});
    }
}

// A `plain` one is in metres at the origin, and has no walls, slopes, ledges or ladders.
static test_terrain *make_land(int kind, rng *random, bool plain) {
    static test_terrain terrain;
    memset(&terrain, 0, sizeof terrain);
    const bool pixels = !plain && below(random, 2);
    terrain.kind = kind;
    terrain.scale = pixels ? 16 : 1;
    terrain.up = pixels && kind == TILES ? -1 : 1;
    terrain.origin = plain ? xy(0, 0) : in_cube(random, terrain.scale * (below(random, 2) ? 200 : 3));
    terrain.world = world_from(
        (crmd_world_def){.gravity = xy(0, -25 * terrain.scale * terrain.up), .units_per_meter = (float)terrain.scale});
    if (kind == TILES) {
        draw_tiles(&terrain, random, plain);
        terrain.shape =
            add_map(terrain.world, cell_of(SIDE, SIDE, SIDE), terrain.scale, terrain.up, terrain.cells, terrain.origin);
    } else {
        if (IS_3D || kind == FACETS) draw_facets(&terrain, random);
        terrain.shape = first_shape(terrain.world, kind == FACETS ? add_facets(&terrain) : add_field(&terrain, random));
    }
    if (plain) return &terrain;
    crmd_body_teleport(terrain.world, add_room(terrain.world, terrain.scale * SIDE / 2, SIDE * terrain.scale, NULL),
                       (crmd_pose){.position = in_world(&terrain, crmd_splat(SIDE / 2.0f))});
    return &terrain;
}

// How many of the nine pixels around a point are set.
static int pixels_around(const test_terrain *terrain, crmd_vec point) {
    int count = 0;
    for (int i = 0; i < 9; i++) {
        const int x = (int)floor(8 * point.x) + i % 3 - 1, y = (int)floor(8 * point.y) + i / 3 - 1;
        count += x >= 0 && y >= 0 && x < PIXELS && y < PIXELS && terrain->pixels[x + y * PIXELS];
    }
    return count;
}

// Whether a point, in units, is surely in something solid or outside the room.
static bool is_solid(const test_terrain *terrain, crmd_vec point) {
    if (crmd_smallest(point) < 0 || crmd_largest(point) >= SIDE) return true;
    const double depth = IS_3D ? crmd_at(point, 2) : 0;
    const int x = (int)point.x, y = (int)point.y, z = (int)depth;
    const double u = point.x - x, v = (point.y - y - 0.5) * terrain->up, w = depth - z;
    if (terrain->kind == TILES) {
        const int kind = terrain->cells[x + SIDE * (y + SIDE * z)];
        return kind == BLOCK || (kind == SLOPE_UP && v < u - 0.5) || (kind == STEEP && v < 2 * u - 1) ||
               (kind == HALF && v < -0.25);
    }
    if (!IS_3D && terrain->kind == FIELD) return pixels_around(terrain, point) == 9;
    const float *h = terrain->heights + x + z * SAMPLES;
    if (u + w <= 1) return point.y < h[0] + u * (h[1] - h[0]) + w * (h[SAMPLES] - h[0]);
    return point.y < h[SAMPLES + 1] + (1 - u) * (h[SAMPLES] - h[SAMPLES + 1]) + (1 - w) * (h[1] - h[SAMPLES + 1]);
}
