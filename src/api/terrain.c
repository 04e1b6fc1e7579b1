// The public functions on tile maps, and on the grids of tile maps and masks.
#include "api/terrain.h"

#include "base/memory.h"
#include "base/report.h"
#include "collision/ground_build.h"
#include "collision/terrain_edit.h"
#include "collision/tiles.h"
#include "geometry/convex.h"
#include "geometry/probe.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/terrain.h"

#include <string.h>

crmd_geometry crmd_terrain_geometry(crm_geometry_type type, const void *def) {
    crmd_geometry geometry = crmd_blank_geometry(type, 0);
    geometry.terrain = def;
    return geometry;
}

crmd_geometry crmd_tile_map(const crmd_tile_map_def *def) { return crmd_terrain_geometry(CRM_TILE_MAP, def); }

crmd_terrain *crmd_terrain_as(const crmd_world *world, const char *function, int shape, crm_geometry_type type) {
    if (!shape) return NULL;
    if (world->shapes.record[shape].type == type) return crmd_terrain_of(world, &world->shapes.record[shape]);
    const char *const names[] = {"tile map", "chain", "mask", "mesh", "height field"};
    crm_fail(crmd_call_in(world, function), CRM_BAD_ARGUMENT, "shape is no %s", names[type - CRM_TILE_MAP]);
    return NULL;
}

int crmd_shape_tile(const crmd_world *world, crmd_shape map, crmd_cell cell) {
    const crmd_terrain *terrain = crmd_terrain_as(world, __func__, CRMD_FIND_SHAPE(world, map), CRM_TILE_MAP);
    int at[3];
    crmd_cell_ints(cell, at, 0);
    return terrain ? (int)(crmd_tile_at(terrain, at) - terrain->kinds.at) : 0;
}

crm_status crmd_shape_set_tile(crmd_world *world, crmd_shape map, crmd_cell cell, int tile) {
    const int shape = CRMD_FIND_SHAPE(world, map);
    crmd_terrain *terrain = crmd_terrain_as(world, __func__, shape, CRM_TILE_MAP);
    if (!terrain) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    const crmd_lattice *lattice = &terrain->parts->lattice;
    int at[3];
    crmd_cell_ints(cell, at, 0);
    const char *const names[] = {"cell.x", "cell.y", "cell.z"};
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        if (!crmd_check_count(call, names[axis], at[axis], 0, lattice->count[axis] - 1)) return crmd_failure(world);
    if (!crmd_check_count(call, "tile", tile, 0, terrain->kinds.count - 1)) return crmd_failure(world);

    const int index = crmd_lattice_index(lattice, at), before = crmd_cell_kind(terrain, index);
    if (tile == before) return CRM_OK;
    const crmd_vec corner = crmd_lattice_corner(lattice, at);
    const crmd_bounds bounds = crmd_bounds_make(corner, crmd_add(corner, lattice->size));
    const crmd_edit edit = crmd_begin_edit(
        world, shape, crmd_bounds_grow(bounds, CRMD_TILE_FIT * crmd_smallest(lattice->size)), index, index);
    if (!crmd_reserve_edit(edit)) {
        crmd_out_of_memory(world, call);
        return crmd_failure(world);
    }
    crmd_set_cell_kind(terrain, index, tile);
    terrain->parts->edit_hash += crmd_cell_hash(index, (uint32_t)tile) - crmd_cell_hash(index, (uint32_t)before);
    crmd_finish_edit(edit);
    return CRM_OK;
}

// That of a tile map or a mask.
static const crmd_terrain *crmd_grid_of(const crmd_world *world, const char *function, int shape) {
    const bool mask = shape && world->shapes.record[shape].type == CRM_MASK;
    return crmd_terrain_as(world, function, shape, mask ? CRM_MASK : CRM_TILE_MAP);
}

crmd_cell crmd_shape_grid_size(const crmd_world *world, crmd_shape shape) {
    const crmd_terrain *terrain = crmd_grid_of(world, __func__, CRMD_FIND_SHAPE(world, shape));
    crmd_cell size;
    CRM_CLEAR(size);
    if (terrain && terrain->type == CRM_MASK) return crmd_field_size(&terrain->parts->field);
    if (terrain) memcpy(&size, terrain->parts->lattice.count, sizeof size);
    return size;
}

crmd_cell crmd_shape_cell_at(const crmd_world *world, crmd_shape shape, crmd_vec point) {
    int at[3] = {0, 0, 0};
    const int index = CRMD_FIND_SHAPE(world, shape);
    const crmd_terrain *terrain = crmd_grid_of(world, __func__, index);
    if (terrain && crmd_check_point(world, CRMD_CALL(world), "point", point)) {
        const crmd_vec local =
            crmd_dframe_local(crmd_shape_frame(world, &world->shapes.record[index]), crmd_import_point(world, point));
        const crmd_vec cell_size =
            terrain->type == CRM_MASK ? crmd_field_pixel_size(&terrain->parts->field) : terrain->parts->lattice.size;
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
            at[axis] = crmd_floor_int(crmd_at(local, axis) / crmd_at(cell_size, axis));
    }
    crmd_cell cell;
    memcpy(&cell, at, sizeof cell);
    return cell;
}
