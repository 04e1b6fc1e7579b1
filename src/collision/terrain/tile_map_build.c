// Builds a tile map from a game's definition or from a file, with the same checks for both.
#include "base/archive.h"
#include "base/memory.h"
#include "collision/parts.h"
#include "collision/terrain_build.h"
#include "collision/terrain_kinds.h"
#include "collision/tiles.h"
#include "geometry/convex.h"
#include "geometry/grid_checks.h"
#include "geometry/polytope.h"
#include "geometry/probe.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/shapes.h"

#include <string.h>

// Cells along one axis, and in all.
enum { CRMD_MAX_MAP_SIDE = 1 << 16, CRMD_MAX_CELLS = 1 << 28 };

// A cube has eight corners and twelve edges for a plane to cross.
enum { CRMD_MAX_CUT_CORNERS = 20 };

// The corners of what is behind a plane in a cell: those of the cell, and where its edges cross. Returns how many.
static int crmd_cut_cell(crmd_vec half, crmd_vec normal, crmd_vec point, crmd_vec kept[CRMD_MAX_CUT_CORNERS]) {
    crmd_vec corners[8];
    crmd_box_corners(half, corners);
    const float fit = CRMD_TILE_FIT * crmd_smallest(half);
    int count = 0;
    for (int i = 0; i < 1 << CRMD_DIMENSIONS; i++) {
        const float height = crmd_dot(normal, crmd_sub(corners[i], point));
        if (height > fit) continue;
        kept[count++] = corners[i];
        for (int axis = 0; axis < CRMD_DIMENSIONS && height < -fit; axis++) {
            const crmd_vec other = crmd_add_scaled(corners[i], crmd_mul(corners[i], crmd_unit(axis)), -2);
            const float above = crmd_dot(normal, crmd_sub(other, point));
            if (above > fit) kept[count++] = crmd_lerp(corners[i], other, height / (height - above));
        }
    }
    return count;
}

// No geometry means a box that fills the cell, and a plane means the part of the cell that is behind it.
static bool crmd_build_tile(crmd_world *world, crm_call call, const crmd_tile *tile, crmd_vec size,
                            crmd_part_kind_record *kind) {
    crmd_geometry geometry = tile->geometry;
    kind->fills_cell = crmd_unchecked_type(&tile->geometry) == CRM_NO_GEOMETRY;
    if ((!kind->fills_cell && !crmd_check_geometry(world, call, &tile->geometry)) ||
        !crmd_check_point(world, call, "position", tile->position) ||
        !crmd_check_rotation(call, "rotation", tile->rotation) || !crmd_check_material(call, tile->material) ||
        !CRM_CHECK_FINITE(call, "one_way", tile->one_way))
        return false;
    const crmd_vec half = crmd_scale(size, 0.5f);
    crmd_frame frame = crmd_frame_make(tile->position, crmd_rot_import(tile->rotation));
    crmd_vec corners[CRMD_MAX_CUT_CORNERS];
    if (kind->fills_cell) {
        geometry = crmd_blank_geometry(CRM_BOX, 0);
        geometry.size = size;
        frame = crmd_frame_identity();
    } else if (geometry.type == CRM_PLANE) {
        const crmd_vec normal = crmd_rotate(frame.rot, crmd_direction(geometry.normal, crmd_unit(1)));
        geometry = crmd_hull(corners, crmd_cut_cell(half, normal, frame.position, corners), 0);
        frame = crmd_frame_identity();
        if (geometry.point_count <= CRMD_DIMENSIONS)
            return crm_fail(call, CRM_BAD_ARGUMENT, "geometry is a plane that has none of the cell behind it");
    }
    crmd_shape_record *shape = &kind->shape;
    if (!crmd_build_convex(world, call, &geometry, frame, shape, NULL)) return false;
    kind->bounds = crmd_shape_aabb(world, shape, shape->local);
    const float clearance = crmd_bounds_clearance(crmd_bounds_make(crmd_neg(half), half), kind->bounds);
    if (clearance < -CRMD_TILE_FIT * crmd_smallest(size))
        return crm_fail(call, CRM_BAD_ARGUMENT, "geometry sticks out of its cell by %g", (double)-clearance);
    crmd_assign_material(kind, tile->material);
    shape->one_way = crmd_unrotate(frame.rot, crmd_direction(tile->one_way, crmd_zero()));
    shape->sensor = tile->sensor;
    kind->no_collision = tile->decorative;
    return true;
}

// Checks the size of a map and of its cells.
static bool crmd_read_lattice(const crmd_world *world, crm_call call, const crmd_tile_map_def *def,
                              crmd_lattice *lattice) {
    const char *const names[2][3] = {{"size.x", "size.y", "size.z"}, {"cell_size.x", "cell_size.y", "cell_size.z"}};
    crmd_cell_ints(def->size, lattice->count, 1);
    float cell_size[CRMD_DIMENSIONS];
    int64_t cells = 1;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        if (!crmd_check_count_range(call, names[0][axis], lattice->count[axis], 1, CRMD_MAX_MAP_SIDE) ||
            !crmd_check_cell_size(call, names[1][axis], crmd_at(def->cell_size, axis), lattice->count[axis],
                                  crmd_allowed_lengths(world), &cell_size[axis]))
            return false;
        cells *= lattice->count[axis];
    }
    memcpy(&lattice->size, cell_size, sizeof cell_size);
    return cells <= CRMD_MAX_CELLS || crm_fail(call, CRM_OVER_LIMIT, "size makes %lld cells, over the limit of %d",
                                               (long long)cells, CRMD_MAX_CELLS);
}

bool crmd_tile_terrain_build(crmd_world *world, crm_call call, const void *definition, crmd_terrain *map) {
    const crmd_tile_map_def *def = (const crmd_tile_map_def *)definition;
    if (!crmd_read_lattice(world, call, def, &map->parts->lattice) ||
        !crmd_check_count_range(call, "tile_count", def->tile_count, 0, CRMD_MAX_TILES) ||
        (def->tile_count && !crm_check_not_null(call, "tiles", def->tiles)))
        return false;
    const int *count = map->parts->lattice.count, cells = count[0] * count[1] * count[2],
              tiles = crm_max_int(def->tile_count, 1);
    if (!CRMD_FIT_ARRAY(&world->memory, map->kinds, tiles + 1) ||
        !CRMD_FIT_ARRAY(&world->memory, map->parts->cells, tiles > 255 ? 2 * cells : cells))
        return crmd_out_of_memory(world, call);
    map->kinds.at[0].no_collision = true;
    map->kinds.at[0].shape.local = crmd_frame_identity();
    crmd_tile full_tile;
    CRM_CLEAR(full_tile);
    for (int i = 0; i < tiles; i++) {
        crmd_item_call item;
        if (!crmd_build_tile(world, crmd_call_for_item(&item, call, "tiles", i),
                             def->tile_count ? &def->tiles[i] : &full_tile, map->parts->lattice.size,
                             &map->kinds.at[i + 1]))
            return false;
    }
    for (int i = 0; def->cells && i < cells; i++) {
        if (def->cells[i] > tiles)
            return crm_fail(call, CRM_BAD_ARGUMENT, "cells[%d] is %d, but there are %d kinds of tile", i, def->cells[i],
                            tiles);
        crmd_set_cell_kind(map, i, def->cells[i]);
    }
    map->parts->bounds = crmd_lattice_bounds(&map->parts->lattice);
    return true;
}

// Checks a map that has been read from a file, and finds its AABBs.
static bool crmd_finish_loading_tile_map(crm_archive *archive, const crmd_world *world, crmd_terrain *map) {
    crmd_tile_map_def def;
    CRM_CLEAR(def);
    memcpy(&def.size, map->parts->lattice.count, sizeof def.size);
    def.cell_size = map->parts->lattice.size;
    CRM_CLEAR(map->parts->lattice);
    if (!crmd_read_lattice(world, archive->call, &def, &map->parts->lattice)) return false;
    const int *count = map->parts->lattice.count, cells = count[0] * count[1] * count[2];
    if (!crm_expect(archive, map->kinds.count > 1 && map->kinds.at[0].no_collision,
                    "the first kind of tile is not empty") ||
        !crm_expect(archive, map->parts->cells.count == (map->kinds.count > 256 ? 2 * cells : cells),
                    "the cells do not fill the map"))
        return false;
    const crmd_vec half = crmd_scale(map->parts->lattice.size, 0.5f);
    for (int i = 1; i < map->kinds.count; i++) {
        crmd_part_kind_record *kind = &map->kinds.at[i];
        kind->bounds = crmd_shape_aabb(world, &kind->shape, kind->shape.local);
        const float clearance = crmd_bounds_clearance(crmd_bounds_make(crmd_neg(half), half), kind->bounds);
        if (!crm_expect(archive, clearance >= -CRMD_TILE_FIT * crmd_smallest(map->parts->lattice.size),
                        "a tile is too large"))
            return false;
    }
    bool known = true;
    for (int i = 0; i < cells; i++) known &= crmd_cell_kind(map, i) < map->kinds.count;
    map->parts->bounds = crmd_lattice_bounds(&map->parts->lattice);
    return crm_expect(archive, known, "a cell has a kind of tile that the map lacks");
}

bool crmd_tile_terrain_pass(crm_archive *archive, crmd_world *world, crmd_terrain *map) {
    return CRM_SERIALIZE_ARRAY(archive, "CELL", crm_byte_layout, map->parts->cells) &&
           (!archive->in || crmd_finish_loading_tile_map(archive, world, map));
}
