// Saves and loads shapes, with their hulls and terrain. A loaded shape must pass the checks that a new one would.
#include "serialize/objects.h"

#include "base/memory.h"
#include "base/table.h"
#include "collision/terrain_build.h"
#include "collision/terrain_kinds.h"
#include "dynamics/mass.h"
#include "geometry/convex.h"
#include "geometry/grid_checks.h"
#include "geometry/scale.h"
#include "math/vector.h"
#include "serialize/geometry.h"
#include "serialize/geometry_uses.h"
#include "serialize/layouts.h"
#include "serialize/saved_rules.h"
#include "world/checks.h"
#include "world/records.h"
#include "world/shapes.h"
#include "world/shared_geometry.h"
#include "world/terrain.h"

// How far from 1 the squared length of a one-way direction in a file may be: far more than rounding, and harmless.
#define CRMD_ONE_WAY_LENGTH_TOLERANCE 0.01f

// The use of a shape or a kind of tile that is neither scaled nor shared.
CRM_INLINE crmd_geometry_use crmd_plain_use(void) {
    const crmd_geometry_use use = {0, 0, crmd_splat(1)};
    return use;
}

static bool crmd_check_surface(crm_archive *archive, const crmd_shape_record *shape) {
    const float squared = crmd_length_squared(shape->one_way);
    return crmd_check_material(archive->call, &shape->material) &&
           crm_expect(archive, shape->material.softness > 0, "material.softness is zero") &&
           crm_expect(archive, squared == 0 || crm_abs(squared - 1) < CRMD_ONE_WAY_LENGTH_TOLERANCE,
                      "one_way is not of unit length");
}

// Loads a hull as shared geometry of one piece, which the world alone holds.
static bool crmd_load_shared_hull(crm_archive *archive, crmd_world *world, crmd_shape_record *shape) {
    crmd_shared_geometry *shared = crmd_allocate_shared(&world->memory, world->unit);
    if (!shared) return crm_expect_memory(archive, false);
    archive->memory = &shared->memory;
    const bool loaded = crm_expect_memory(archive, CRMD_FIT_ARRAY(&shared->memory, shared->pieces.list, 1)) &&
                        crmd_serialize_hull(archive, &shared->pieces.list.at[0].polytope);
    archive->memory = &world->memory;
    if (loaded) shape->polytope = crmd_add_polytope(world, shared->pieces.list.at[0].polytope, shared);
    crmd_drop_shared(shared);
    return loaded;
}

// Passes a hull, unless an earlier shape has the same one.
static bool crmd_serialize_polytope(crm_archive *archive, crmd_world *world, crmd_shape_record *shape,
                                    const crmd_geometry_use *use) {
    crmd_shape_table *shapes = &world->shapes;
    const bool repeated = use->source && use->source != use->shape;
    if (!archive->in) return repeated || crmd_serialize_hull(archive, &shapes->polytopes.at[shape->polytope]);
    if (!crm_expect_memory(archive, crmd_reserve_polytopes(world, 1))) return false;
    if (repeated) {
        const int source = shapes->record[use->source].polytope;
        if (!crm_expect(archive, shapes->polytope_owners.at[source] != NULL, "a use's source is not shared"))
            return false;
        shape->polytope = crmd_add_polytope(world, shapes->polytopes.at[source], shapes->polytope_owners.at[source]);
        return true;
    }
    if (use->source) return crmd_load_shared_hull(archive, world, shape);
    shape->polytope = crmd_add_polytope(world, NULL, NULL);
    return crmd_serialize_hull(archive, &shapes->polytopes.at[shape->polytope]);
}

// Passes a shape's hull if it has one. When loading, checks its sizes as those of a new shape would be.
static bool crmd_serialize_convex(crm_archive *archive, crmd_world *world, crmd_shape_record *shape,
                                  const crmd_geometry_use *use) {
    const crmd_convex_descriptor *kind = crmd_convex_kind(shape->type);
    if (!crm_expect(archive, crmd_scale_is_one(use->scale) && (kind->has_polytope || !use->source),
                    "a convex shape has a scale, or shares what it does not have") ||
        (kind->has_polytope && !crmd_serialize_polytope(archive, world, shape, use)))
        return false;
    if (!archive->in) return true;
    const crmd_convex convex = crmd_shape_convex(world, shape);
    if (!crm_expect(archive, !shape->terrain, "a convex shape has terrain")) return false;
    // A polytope was checked as it was read, which leaves only the radius.
    const crmd_geometry geometry = crmd_convex_to_geometry(&convex);
    const bool in_range = kind->has_polytope ? crm_check_range(archive->call, "geometry.radius", shape->radius, 0,
                                                               crmd_allowed_lengths(world).max)
                                             : crmd_check_geometry(world, archive->call, &geometry);
    if (!in_range) return false;
    const char *fault = kind->fault(&convex);
    if (fault) return crm_expect(archive, false, fault);
    shape->max_extent = crmd_convex_max_extent(&convex);
    shape->min_extent = crmd_convex_min_extent(&convex);
    return true;
}

static bool crmd_serialize_kinds(crm_archive *archive, crmd_world *world, crmd_terrain *terrain) {
    const bool tiles = !crmd_terrain_kind(terrain->type)->faceted;
    const crm_record_part parts[] = {CRM_EACH(crmd_part_kind_record_layout, terrain->kinds.at)};
    const int count = CRM_SECTION(archive, "KIND", terrain->kinds.count, parts);
    if (!crm_archive_ok(archive) ||
        !crmd_check_count_range(archive->call, "the count of kinds", count, 1,
                                tiles ? CRMD_MAX_TILES + 1 : CRMD_MAX_MATERIALS) ||
        !crm_expect_memory(archive, !archive->in || CRMD_FIT_ARRAY(&world->memory, terrain->kinds, count)) ||
        !crm_serialize_records(archive))
        return false;
    const crmd_geometry_use plain = crmd_plain_use();
    for (int i = 0; i < terrain->kinds.count; i++) {
        crmd_shape_record *shape = &terrain->kinds.at[i].shape;
        const bool empty_tile = tiles && i == 0, convex = tiles && !empty_tile;
        const bool right_type = convex ? !crmd_is_unbounded(shape->type) : shape->type == CRM_NO_GEOMETRY;
        if (!crm_expect(archive, !shape->terrain && right_type, "a kind has the wrong type of geometry")) return false;
        if (archive->in && !empty_tile && !crmd_check_surface(archive, shape)) return false;
        if (convex && !crmd_serialize_convex(archive, world, shape, &plain)) return false;
        if (archive->in) terrain->has_sensor |= shape->sensor;
    }
    return true;
}

// Gives a terrain that is being loaded an empty record of parts: its own, or that of new shared geometry.
static bool crmd_allocate_parts(crm_archive *archive, crmd_world *world, crmd_terrain *terrain, bool shared) {
    if (shared) {
        if (!crm_expect(archive, terrain->type != CRM_TILE_MAP && terrain->type != CRM_MASK,
                        "a tile map or a mask is shared"))
            return false;
        terrain->shared = crmd_allocate_shared(&world->memory, world->unit);
        if (!terrain->shared) return crm_expect_memory(archive, false);
    }
    crm_memory *memory = shared ? &terrain->shared->memory : &world->memory;
    terrain->parts = (crmd_terrain_parts *)crm_allocate_zeroed(memory, sizeof *terrain->parts);
    if (shared) terrain->shared->terrain.parts = terrain->parts;
    return terrain->parts || crm_fail_for_memory(archive->call, memory);
}

// Passes a terrain whose parts no earlier shape has.
static bool crmd_serialize_first_use(crm_archive *archive, crmd_world *world, crmd_terrain *terrain, bool shared) {
    if (archive->in && !crmd_allocate_parts(archive, world, terrain, shared)) return false;
    const crm_record_part parts[] = {CRM_ONE(crmd_terrain_layout, *terrain),
                                     CRM_EACH(crmd_terrain_parts_layout, terrain->parts)};
    if (!CRM_KNOWN_SECTION(archive, "TERR", 1, parts) || !crm_serialize_records(archive) ||
        !crmd_serialize_kinds(archive, world, terrain))
        return false;
    if (terrain->shared) archive->memory = &terrain->shared->memory;
    const bool passed = crmd_terrain_kind(terrain->type)->pass(archive, world, terrain);
    archive->memory = &world->memory;
    if (!passed || !archive->in) return passed;
    terrain->parts->build_hash = crmd_fingerprint_terrain(terrain);
    if (terrain->shared) {
        terrain->shared->terrain.type = terrain->type;
        terrain->shared->terrain.one_sided = terrain->one_sided;
    }
    return true;
}

// Passes a terrain that has the parts of an earlier one, and only its kinds to itself.
static bool crmd_serialize_further_use(crm_archive *archive, crmd_world *world, crmd_terrain *terrain,
                                       const crmd_terrain *source) {
    if (!crm_expect(archive, source->shared != NULL, "a use's source is not shared") || !source->shared ||
        !crmd_serialize_kinds(archive, world, terrain) ||
        !crm_expect(archive, terrain->kinds.count == source->kinds.count, "a use has not the materials of its source"))
        return false;
    if (archive->in) crmd_share_terrain_parts(terrain, source->shared);
    return true;
}

static bool crmd_serialize_terrain(crm_archive *archive, crmd_world *world, crmd_shape_record *shape,
                                   const crmd_geometry_use *use) {
    const crm_geometry_type type = shape->type;
    if (archive->in) {
        if (!crm_expect(archive, crmd_terrain_kind(type)->available, "a shape is terrain of the other dimension") ||
            !crm_expect(archive,
                        crm_slots_contain(&world->shapes.terrain_slots, shape->terrain) &&
                            crmd_terrain_of(world, shape)->type == CRM_NO_GEOMETRY,
                        "a shape's terrain is missing, or is another's"))
            return false;
        crmd_terrain_of(world, shape)->type = type;
    }
    crmd_terrain *terrain = crmd_terrain_of(world, shape);
    const bool passed = use->source && use->source != use->shape
                            ? crmd_serialize_further_use(archive, world, terrain,
                                                         crmd_terrain_of(world, &world->shapes.record[use->source]))
                            : crmd_serialize_first_use(archive, world, terrain, use->source != 0);
    if (!passed || !archive->in) return passed;
    if (!crmd_scale_terrain(world, archive->call, terrain, use->scale)) return false;
    shape->max_extent = crmd_terrain_max_extent(terrain);
    crmd_update_kinds(world, shape);
    return true;
}

// Follows each body's list, which must between them reach every shape once.
static bool crmd_link_shapes(crm_archive *archive, crmd_world *world) {
    int linked = 0, terrains = 0;
    for (int body = crm_slots_next(&world->bodies.slots, 0); body; body = crm_slots_next(&world->bodies.slots, body)) {
        crmd_body_record *record = &world->bodies.record[body];
        for (int shape = record->first_shape; shape; shape = world->shapes.record[shape].next, linked++) {
            if (!crm_expect(archive,
                            crm_slots_contain(&world->shapes.slots, shape) && !world->shapes.record[shape].body,
                            "a body lists a shape that is missing, or is another's"))
                return false;
            crmd_shape_record *shape_record = &world->shapes.record[shape];
            const bool fixed = crmd_is_unbounded(shape_record->type) || crmd_is_terrain(shape_record->type);
            if (!crmd_check_surface(archive, shape_record) ||
                !crm_expect(archive, !fixed || !crmd_body_is(world, body, CRMD_IS_DYNAMIC),
                            "a dynamic body has a plane or terrain"))
                return false;
            terrains += crmd_is_terrain(shape_record->type);
            shape_record->body = body;
            shape_record->previous = record->last_shape;
            record->last_shape = shape;
            record->shape_count++;
        }
    }
    return crm_expect(archive, linked == world->shapes.slots.used, "a shape has no body") &&
           crm_expect(archive, terrains == world->shapes.terrain_slots.used, "some terrain has no shape");
}

static bool crmd_reserve_terrains(crmd_world *world) {
    return CRM_RESERVE(&world->memory, world->shapes.terrains, world->shapes.terrain_slots.all.count);
}

// Passes the hull or the terrain of each shape.
static bool crmd_serialize_geometry(crm_archive *archive, crmd_world *world, const crmd_geometry_uses *uses) {
    const crm_slots *slots = &world->shapes.slots;
    const crmd_geometry_use plain = crmd_plain_use();
    for (int shape = crm_slots_next(slots, 0), next = 0; shape; shape = crm_slots_next(slots, shape)) {
        crmd_shape_record *record = &world->shapes.record[shape];
        const bool listed = next < uses->list.count && uses->list.at[next].shape == shape;
        const crmd_geometry_use *use = listed ? &uses->list.at[next++] : &plain;
        const bool passed = crmd_is_terrain(record->type) ? crmd_serialize_terrain(archive, world, record, use)
                                                          : crmd_serialize_convex(archive, world, record, use);
        if (!passed) return false;
    }
    return true;
}

bool crmd_serialize_shapes(crm_archive *archive, crmd_world *world) {
    crmd_shape_table *shapes = &world->shapes;
    const crm_record_part parts[] = {CRM_EACH(crmd_shape_record_layout, shapes->record)};
    if (!crmd_serialize_table_slots(archive, world, "SIDS", &shapes->slots, crmd_reserve_shape) ||
        !crmd_serialize_table_slots(archive, world, "TIDS", &shapes->terrain_slots, crmd_reserve_terrains) ||
        !crmd_serialize_used_rows(archive, "SHAP", &shapes->slots, parts, CRM_COUNT(parts)) ||
        (archive->in && !crmd_link_shapes(archive, world)))
        return false;
    crmd_geometry_uses uses;
    const bool passed = crmd_serialize_uses(archive, world, &uses) && crmd_serialize_geometry(archive, world, &uses);
    CRM_RELEASE(&uses.memory, uses.list);
    if (!passed) return false;
    for (int body = 1; archive->in && body < world->bodies.slots.all.count; body++) {
        if (crmd_body_is(world, body, CRMD_IS_DYNAMIC))
            world->bodies.record[body].shape_mass = crmd_mass_from_shapes(world, body);
        crmd_measure_extent(world, body);
    }
    return crmd_serialize_rules(archive, world);
}
