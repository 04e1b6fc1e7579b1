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
#include "math/vector.h"
#include "world/checks.h"
#include "world/shapes.h"

#include <stdio.h>

crm_call crmd_call_for_item(crmd_item_call *item, crm_call call, const char *array, int index) {
    (void)snprintf(item->name, sizeof item->name, "%s: %s[%d]", call.function, array, index);
    call.function = item->name;
    return call;
}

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
    const uint64_t hash = CRM_FINGERPRINT_ARRAY(crmd_fingerprint_field(terrain->type, &terrain->field), terrain->cells);
    return CRM_FINGERPRINT_ARRAY(CRM_FINGERPRINT_ARRAY(hash, terrain->mesh.vertices), terrain->mesh.corners);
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

bool crmd_build_terrain(crmd_world *world, crm_call call, const crmd_geometry *geometry, crmd_frame frame,
                        crmd_shape_record *shape) {
    CRM_ASSERT(!shape->terrain);
    crmd_shape_table *shapes = &world->shapes;
    const crm_geometry_type type = geometry->type;
    if (!crmd_terrain_kind(type)->available) return crmd_refuse_type(call, (unsigned)type);
    if (!crm_check_not_null(call, "geometry.terrain", geometry->terrain)) return false;
    if (!crm_slots_reserve(&world->memory, &shapes->terrain_slots) ||
        !CRM_RESERVE(&world->memory, shapes->terrains, crm_slots_needed(&shapes->terrain_slots)))
        return crmd_out_of_memory(world, call);
    crmd_terrain terrain;
    CRM_CLEAR(terrain);
    terrain.type = type;
    if (!crmd_terrain_kind(type)->build(world, call, geometry->terrain, &terrain)) {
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
