// Implements terrain_build.h.
#include "collision/terrain_build.h"

#include "base/copier.h"
#include "base/memory.h"
#include "base/slots.h"
#include "collision/ground_build.h"
#include "collision/parts.h"
#include "collision/tiles.h"
#include "geometry/facet_mesh.h"
#include "geometry/field.h"
#include "geometry/polytope.h"
#include "geometry/tree.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/shapes.h"

#include <stdio.h>

// A call whose messages name an item of an array, as in "function: tiles[3]: ...".
typedef struct crmd_item_call {
    char name[96];
} crmd_item_call;

static crm_call crmd_call_for_item(crmd_item_call *item, crm_call call, const char *array, int index) {
    (void)snprintf(item->name, sizeof item->name, "%s: %s[%d]", call.function, array, index);
    call.function = item->name;
    return call;
}

static void crmd_assign_material(crmd_kind *kind, const crm_material *material) {
    kind->own_material = material != NULL;
    kind->shape.material = crmd_complete_material(material);
}

static bool crmd_build_palette(crmd_world *world, crm_call call, crmd_palette palette, crmd_terrain *terrain) {
    if (!crmd_check_tally(call, "material_count", palette.count, 0, CRMD_MAX_MATERIALS) ||
        (palette.count && !crm_check_given(call, "materials", palette.materials)))
        return false;
    if (!CRMD_FIT_ARRAY(&world->memory, terrain->kinds, crm_max_int(palette.count, 1)))
        return crmd_out_of_memory(world, call);
    for (int i = 0; i < terrain->kinds.count; i++) {
        crmd_item_call item;
        const crm_material *material = palette.count ? &palette.materials[i] : NULL;
        if (!crmd_check_material(crmd_call_for_item(&item, call, "materials", i), material)) return false;
        crmd_assign_material(&terrain->kinds.at[i], material);
        terrain->kinds.at[i].shape.local = crmd_frame_identity();
    }
    return true;
}

bool crmd_check_facet_mesh(const crmd_world *world, crm_call call, const crmd_facet_mesh_source *source) {
    if (!crm_check_given(call, source->name, source->vertices)) return false;
    for (int i = 0; i < source->vertex_count; i++) {
        if (crmd_dot(crmd_abs(source->vertices[i]), crmd_splat(1)) <= CRMD_MAX_LENGTH * world->unit) continue;
        char field[48];
        (void)snprintf(field, sizeof field, "%s[%d]", source->name, i);
        if (!crmd_check_point(world, call, field, source->vertices[i])) return false;
    }
    const crmd_palette palette = source->palette;
    for (int i = 0; palette.indices && i < source->plate_count; i++)
        if (palette.indices[i] >= crm_max_int(palette.count, 1))
            return crm_fail(call, CRM_BAD_ARGUMENT, "part_materials[%d] is %d, but there are %d materials", i,
                            palette.indices[i], palette.count);
    return true;
}

static bool crmd_build_facets(crmd_world *world, crm_call call, const void *def, crmd_terrain *terrain) {
    crmd_facet_mesh_source source;
    CRM_CLEAR(source);
    if (!crmd_read_facet_mesh(call, def, &source) || !crmd_build_palette(world, call, source.palette, terrain) ||
        !crmd_check_facet_mesh(world, call, &source))
        return false;
    crmd_facet_mesh *mesh = &terrain->mesh;
    if (!crmd_build_facet_mesh(&world->memory, mesh, &source, crmd_allowed_lengths(world).least) ||
        (source.palette.indices && !CRMD_FIT_ARRAY(&world->memory, terrain->cells, source.plate_count)))
        return crmd_out_of_memory(world, call);
    if (source.palette.indices) memcpy(terrain->cells.at, source.palette.indices, (size_t)source.plate_count);
    terrain->one_sided = source.one_sided;
    terrain->bounds = mesh->tree.root ? crmd_node_bounds(&mesh->tree.nodes.at[mesh->tree.root])
                                      : crmd_bounds_make(source.vertices[0], source.vertices[0]);
    return true;
}

// The corners of what is behind a plane in a cell: those of the cell, and where its edges cross. Returns how many.
static int crmd_cut_cell(crmd_vec half, crmd_vec normal, crmd_vec point, crmd_vec kept[20]) {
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

static bool crmd_build_tile(crmd_world *world, crm_call call, const crmd_tile *tile, crmd_vec size, crmd_kind *kind) {
    crmd_geometry geometry = tile->geometry;
    const unsigned none = 0;
    kind->block = !memcmp(&tile->geometry.type, &none, sizeof geometry.type);
    if ((!kind->block && !crmd_check_geometry(world, call, &tile->geometry)) ||
        !crmd_check_point(world, call, "position", tile->position) ||
        !crmd_check_rotation(call, "rotation", tile->rotation) || !crmd_check_material(call, tile->material) ||
        !CRM_CHECK_FINITE(call, "one_way", tile->one_way))
        return false;
    const crmd_vec half = crmd_scale(size, 0.5f);
    crmd_frame frame = crmd_frame_make(tile->position, crmd_rot_import(tile->rotation));
    crmd_vec corners[20];
    if (kind->block) {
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
    if (!crmd_build_convex(world, call, &geometry, frame, shape)) return false;
    kind->bounds = crmd_shape_aabb(world, shape, shape->local);
    const float room = crmd_bounds_clearance(crmd_bounds_make(crmd_neg(half), half), kind->bounds);
    if (room < -CRMD_TILE_FIT * crmd_smallest(size))
        return crm_fail(call, CRM_BAD_ARGUMENT, "geometry sticks out of its cell by %g", (double)-room);
    crmd_assign_material(kind, tile->material);
    shape->one_way = crmd_unrotate(frame.rot, crmd_direction(tile->one_way, crmd_zero()));
    shape->sensor = tile->sensor;
    kind->inert = tile->decorative;
    return true;
}

bool crmd_read_lattice(const crmd_world *world, crm_call call, const crmd_tile_map_def *def, crmd_lattice *lattice) {
    const char *const names[2][3] = {{"size.x", "size.y", "size.z"}, {"cell_size.x", "cell_size.y", "cell_size.z"}};
    crmd_cell_ints(def->size, lattice->count, 1);
    float pitch[CRMD_DIMENSIONS];
    int64_t cells = 1;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        if (!crmd_check_tally(call, names[0][axis], lattice->count[axis], 1, CRMD_MAX_MAP_SIDE) ||
            !crmd_check_pitch(call, names[1][axis], crmd_at(def->cell_size, axis), lattice->count[axis],
                              crmd_allowed_lengths(world), &pitch[axis]))
            return false;
        cells *= lattice->count[axis];
    }
    memcpy(&lattice->size, pitch, sizeof pitch);
    return cells <= CRMD_MAX_CELLS || crm_fail(call, CRM_OVER_LIMIT, "size makes %lld cells, over the limit of %d",
                                               (long long)cells, CRMD_MAX_CELLS);
}

static bool crmd_build_tile_map(crmd_world *world, crm_call call, const crmd_tile_map_def *def, crmd_terrain *map) {
    if (!crmd_read_lattice(world, call, def, &map->lattice) ||
        !crmd_check_tally(call, "tile_count", def->tile_count, 0, CRMD_MAX_TILES) ||
        (def->tile_count && !crm_check_given(call, "tiles", def->tiles)))
        return false;
    const int *count = map->lattice.count, cells = count[0] * count[1] * count[2],
              tiles = crm_max_int(def->tile_count, 1);
    if (!CRMD_FIT_ARRAY(&world->memory, map->kinds, tiles + 1) ||
        !CRMD_FIT_ARRAY(&world->memory, map->cells, tiles > 255 ? 2 * cells : cells))
        return crmd_out_of_memory(world, call);
    map->kinds.at[0].inert = true;
    map->kinds.at[0].shape.local = crmd_frame_identity();
    crmd_tile block;
    CRM_CLEAR(block);
    for (int i = 0; i < tiles; i++) {
        crmd_item_call item;
        if (!crmd_build_tile(world, crmd_call_for_item(&item, call, "tiles", i),
                             def->tile_count ? &def->tiles[i] : &block, map->lattice.size, &map->kinds.at[i + 1]))
            return false;
    }
    for (int i = 0; def->cells && i < cells; i++) {
        if (def->cells[i] > tiles)
            return crm_fail(call, CRM_BAD_ARGUMENT, "cells[%d] is %d, but there are %d kinds of tile", i, def->cells[i],
                            tiles);
        crmd_set_cell_kind(map, i, def->cells[i]);
    }
    map->bounds = crmd_lattice_bounds(&map->lattice);
    return true;
}

static bool crmd_fill_terrain(crmd_world *world, crm_call call, const void *def, crmd_terrain *terrain) {
    if (terrain->type == CRM_TILE_MAP) return crmd_build_tile_map(world, call, (const crmd_tile_map_def *)def, terrain);
    if (terrain->type == crmd_facet_mesh_type) return crmd_build_facets(world, call, def, terrain);
    if (!crmd_build_palette(world, call, crmd_field_palette(def), terrain) ||
        !crmd_build_field(call, &world->memory, def, crmd_allowed_lengths(world), &terrain->field))
        return false;
    terrain->one_sided = true;
    terrain->bounds = crmd_field_bounds(&terrain->field);
    return true;
}

uint64_t crmd_fingerprint_terrain(const crmd_terrain *terrain) {
    const uint64_t print =
        CRM_FINGERPRINT_ARRAY(crmd_fingerprint_field(terrain->type, &terrain->field), terrain->cells);
    return CRM_FINGERPRINT_ARRAY(CRM_FINGERPRINT_ARRAY(print, terrain->mesh.vertices), terrain->mesh.corners);
}

static void crmd_empty_terrain(crmd_world *world, crmd_terrain *terrain) {
    for (int i = 0; i < terrain->kinds.count; i++) crmd_release_polytope(world, terrain->kinds.at[i].shape.polytope);
    crmd_release_terrain(&world->memory, terrain);
}

void crmd_discard_terrain(crmd_world *world, int index) {
    if (!index) return;
    crmd_empty_terrain(world, &world->shapes.terrains.at[index]);
    crm_slots_free(&world->shapes.terrain_slots, index);
}

bool crmd_build_terrain(crmd_world *world, crm_call call, const crmd_geometry *geometry, crmd_frame frame,
                        crmd_shape_record *shape) {
    crmd_shape_table *shapes = &world->shapes;
    const crm_geometry_type type = geometry->type;
    if (type != CRM_TILE_MAP && type != crmd_facet_mesh_type && type != crmd_field_type)
        return crm_fail(call, CRM_BAD_ARGUMENT, "geometry.type is %d, which is no kind of %dD shape", (int)type,
                        CRMD_DIMENSIONS);
    if (!crm_check_given(call, "geometry.terrain", geometry->terrain)) return false;
    if (!crm_slots_reserve(&world->memory, &shapes->terrain_slots) ||
        !CRM_RESERVE(&world->memory, shapes->terrains, crm_slots_needed(&shapes->terrain_slots)))
        return crmd_out_of_memory(world, call);
    crmd_terrain terrain;
    CRM_CLEAR(terrain);
    terrain.type = type;
    if (!crmd_fill_terrain(world, call, geometry->terrain, &terrain)) {
        crmd_empty_terrain(world, &terrain);
        return false;
    }
    for (int i = 0; i < terrain.kinds.count; i++) {
        crmd_shape_record *kind = &terrain.kinds.at[i].shape;
        kind->sensor |= shape->sensor;
        terrain.has_sensor |= kind->sensor;
        if (crmd_is_one_way(shape) && !crmd_is_one_way(kind))
            kind->one_way = crmd_unrotate(kind->local.rot, shape->one_way);
    }
    terrain.build_hash = crmd_fingerprint_terrain(&terrain);
    shape->type = type;
    shape->local = frame;
    shape->max_extent = crmd_length(crmd_max(crmd_abs(terrain.bounds.min), crmd_abs(terrain.bounds.max)));
    shape->terrain = crm_slots_take(&shapes->terrain_slots);
    shapes->terrains.at[shape->terrain] = terrain;
    return true;
}

void crmd_update_kinds(crmd_world *world, const crmd_shape_record *shape) {
    const int count = shape->terrain ? crmd_terrain_of(world, shape)->kinds.count : 0;
    for (int i = 0; i < count; i++) {
        crmd_kind *kind = &crmd_terrain_of(world, shape)->kinds.at[i];
        kind->shape.body = shape->body;
        kind->shape.filter = shape->filter;
        if (!kind->own_material) kind->shape.material = shape->material;
    }
}

bool crmd_has_terrain(const crmd_world *world, int body) {
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next)
        if (world->shapes.record[shape].terrain) return true;
    return false;
}
