// What building has in common for all terrain: its slot in the world, and the kinds of its parts. The rest is the
// `build` operation in terrain_kinds.h.
#include "collision/terrain_build.h"

#include "base/assert.h"
#include "base/copier.h"
#include "base/memory.h"
#include "base/slots.h"
#include "collision/terrain_kinds.h"
#include "collision/tiles.h"
#include "geometry/convex.h"
#include "geometry/field.h"
#include "geometry/grid_checks.h"
#include "geometry/scale.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/shapes.h"
#include "world/shared_geometry.h"

#include <string.h>

void crmd_assign_material(crmd_part_kind_record *kind, const crm_material *material) {
    kind->own_material = material != NULL;
    kind->shape.material = crmd_complete_material(material);
}

bool crmd_build_palette(crmd_world *world, crm_call call, crmd_palette palette, crmd_terrain *terrain) {
    if (!crmd_check_count_range(call, "material_count", palette.count, 0, CRMD_MAX_MATERIALS) ||
        (palette.count && !crm_check_not_null(call, "materials", palette.materials)))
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

float crmd_terrain_max_extent(const crmd_terrain *terrain) {
    return crmd_length(crmd_max(crmd_abs(terrain->bounds.min), crmd_abs(terrain->bounds.max)));
}

uint64_t crmd_fingerprint_terrain(const crmd_terrain *terrain) {
    const crmd_terrain_parts *parts = terrain->parts;
    const uint64_t hash = CRM_FINGERPRINT_ARRAY(crmd_fingerprint_field(terrain->type, &parts->field), parts->cells);
    return CRM_FINGERPRINT_ARRAY(CRM_FINGERPRINT_ARRAY(hash, parts->mesh.vertices), parts->mesh.corners) +
           parts->mesh.editable;
}

static void crmd_empty_terrain(crmd_world *world, crmd_terrain *terrain) {
    for (int i = 0; i < terrain->kinds.count; i++) crmd_release_polytope(world, terrain->kinds.at[i].shape.polytope);
    crmd_release_terrain(&world->memory, terrain);
}

void crmd_discard_terrain(crmd_world *world, int index) {
    if (!index) return;
    CRM_ASSERT(crm_slots_in_use(&world->shapes.terrain_slots, index));
    crmd_empty_terrain(world, &world->shapes.terrains.at[index]);
    crm_slots_free(&world->shapes.terrain_slots, index);
}

bool crmd_build_own_terrain(crmd_world *world, crm_call call, const crmd_geometry *geometry, crmd_terrain *terrain) {
    const crm_geometry_type type = geometry->type;
    if (!crmd_terrain_kind(type)->available) return crmd_refuse_type(call, (unsigned)type);
    if (!crm_check_not_null(call, "geometry.terrain", geometry->terrain)) return false;
    terrain->type = type;
    terrain->parts = (crmd_terrain_parts *)crm_allocate_zeroed(&world->memory, sizeof *terrain->parts);
    if (!terrain->parts) return crmd_out_of_memory(world, call);
    if (!crmd_terrain_kind(type)->build(world, call, geometry->terrain, terrain)) return false;
    terrain->parts->build_hash = crmd_fingerprint_terrain(terrain);
    return true;
}

// Only the kinds are copied, since they take on the shape's body, filter and material.
static bool crmd_use_shared_terrain(crmd_world *world, crm_call call, crmd_shared_geometry *shared,
                                    crmd_terrain *terrain) {
    const crmd_terrain *source = &shared->terrain;
    if (!CRMD_FIT_ARRAY(&world->memory, terrain->kinds, source->kinds.count)) return crmd_out_of_memory(world, call);
    memcpy(terrain->kinds.at, source->kinds.at, (size_t)source->kinds.count * sizeof *source->kinds.at);
    crmd_share_terrain_parts(terrain, shared);
    return true;
}

void crmd_share_terrain_parts(crmd_terrain *terrain, crmd_shared_geometry *shared) {
    terrain->type = shared->terrain.type;
    terrain->one_sided = shared->terrain.one_sided;
    terrain->parts = shared->terrain.parts;
    terrain->shared = crmd_hold_shared(shared);
}

bool crmd_scale_terrain(const crmd_world *world, crm_call call, crmd_terrain *terrain, crmd_vec scale) {
    crmd_set_terrain_scale(terrain, scale);
    if (!terrain->scaled) return true;
    if (terrain->type == CRM_TILE_MAP || terrain->type == CRM_MASK)
        return crm_fail(call, CRM_BAD_ARGUMENT, "a tile map or a mask takes no scale: set its cell_size or pixel_size");
    // Twice the largest coordinate, since the AABB of a height field reaches beyond its samples.
    const crmd_vec farthest = crmd_max(crmd_abs(terrain->bounds.min), crmd_abs(terrain->bounds.max));
    return crm_check_floats(call, "the extent of the scaled terrain", &farthest, sizeof farthest,
                            2 * crmd_allowed_lengths(world).max);
}

bool crmd_build_terrain(crmd_world *world, crm_call call, const crmd_geometry *geometry, crmd_frame frame,
                        crmd_vec scale, crmd_shape_record *shape) {
    CRM_ASSERT(!shape->terrain);
    crmd_shape_table *shapes = &world->shapes;
    if (!crm_slots_reserve(&world->memory, &shapes->terrain_slots) ||
        !CRM_RESERVE(&world->memory, shapes->terrains, crm_slots_needed(&shapes->terrain_slots)))
        return crmd_out_of_memory(world, call);
    crmd_terrain terrain;
    CRM_CLEAR(terrain);
    crmd_shared_geometry *shared = crmd_shared_of(geometry);
    const bool built = shared ? crmd_use_shared_terrain(world, call, shared, &terrain)
                              : crmd_build_own_terrain(world, call, geometry, &terrain);
    if (!built || !crmd_scale_terrain(world, call, &terrain, scale)) {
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
    shape->type = terrain.type;
    shape->local = frame;
    shape->max_extent = crmd_terrain_max_extent(&terrain);
    shape->terrain = crm_slots_take(&shapes->terrain_slots);
    shapes->terrains.at[shape->terrain] = terrain;
    return true;
}

void crmd_update_kinds(crmd_world *world, const crmd_shape_record *shape) {
    const int count = shape->terrain ? crmd_terrain_of(world, shape)->kinds.count : 0;
    for (int i = 0; i < count; i++) {
        crmd_part_kind_record *kind = &crmd_terrain_of(world, shape)->kinds.at[i];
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
