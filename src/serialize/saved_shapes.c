// Saves and loads shapes, with their hulls and terrain. A loaded shape must pass the checks that a new one would.
#include "serialize/objects.h"

#include "base/memory.h"
#include "base/table.h"
#include "collision/terrain_build.h"
#include "collision/terrain_kinds.h"
#include "dynamics/mass.h"
#include "geometry/convex.h"
#include "geometry/grid_checks.h"
#include "math/vector.h"
#include "serialize/geometry.h"
#include "serialize/layouts.h"
#include "world/checks.h"
#include "world/records.h"
#include "world/shapes.h"
#include "world/terrain.h"

// How far from 1 the squared length of a one-way direction in a file may be: far more than rounding, and harmless.
#define CRMD_ONE_WAY_LENGTH_TOLERANCE 0.01f

static bool crmd_check_surface(crm_archive *archive, const crmd_shape_record *shape) {
    const float squared = crmd_length_squared(shape->one_way);
    return crmd_check_material(archive->call, &shape->material) &&
           crm_expect(archive, shape->material.softness > 0, "material.softness is zero") &&
           crm_expect(archive, squared == 0 || crm_abs(squared - 1) < CRMD_ONE_WAY_LENGTH_TOLERANCE,
                      "one_way is not of unit length");
}

// Passes a shape's hull if it has one. When loading, checks its sizes as those of a new shape would be.
static bool crmd_serialize_convex(crm_archive *archive, crmd_world *world, crmd_shape_record *shape) {
    crmd_shape_table *shapes = &world->shapes;
    const crmd_convex_descriptor *kind = crmd_convex_kind(shape->type);
    if (archive->in && kind->has_polytope) {
        if (!crm_expect_memory(archive, crmd_reserve_polytope(world))) return false;
        shape->polytope = crm_slots_take(&shapes->polytope_slots);
    }
    if (shape->polytope && !crmd_serialize_hull(archive, &shapes->polytopes.at[shape->polytope])) return false;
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
    if (!CRM_SERIALIZE_ARRAY(archive, "KIND", crmd_part_kind_record_layout, terrain->kinds) ||
        !crmd_check_count_range(archive->call, "the count of kinds", terrain->kinds.count, 1,
                                tiles ? CRMD_MAX_TILES + 1 : CRMD_MAX_MATERIALS))
        return false;
    for (int i = 0; i < terrain->kinds.count; i++) {
        crmd_shape_record *shape = &terrain->kinds.at[i].shape;
        const bool empty_tile = tiles && i == 0, convex = tiles && !empty_tile;
        const bool right_type = convex ? !crmd_is_unbounded(shape->type) : shape->type == CRM_NO_GEOMETRY;
        if (!crm_expect(archive, !shape->terrain && right_type, "a kind has the wrong type of geometry")) return false;
        if (archive->in && !empty_tile && !crmd_check_surface(archive, shape)) return false;
        if (convex && !crmd_serialize_convex(archive, world, shape)) return false;
        if (archive->in) terrain->has_sensor |= shape->sensor;
    }
    return true;
}

static bool crmd_serialize_terrain(crm_archive *archive, crmd_world *world, crmd_shape_record *shape) {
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
    if (!crm_serialize_items(archive, "TERR", crmd_terrain_layout, terrain, 1) ||
        !crmd_serialize_kinds(archive, world, terrain) || !crmd_terrain_kind(type)->pass(archive, world, terrain))
        return false;
    if (!archive->in) return true;
    terrain->build_hash = crmd_fingerprint_terrain(terrain);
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

bool crmd_serialize_shapes(crm_archive *archive, crmd_world *world) {
    crmd_shape_table *shapes = &world->shapes;
    const crm_record_part parts[] = {CRM_EACH(crmd_shape_record_layout, shapes->record)};
    if (!crmd_serialize_table_slots(archive, world, "SIDS", &shapes->slots, crmd_reserve_shape) ||
        !crmd_serialize_table_slots(archive, world, "TIDS", &shapes->terrain_slots, crmd_reserve_terrains) ||
        !crmd_serialize_used_rows(archive, "SHAP", &shapes->slots, parts, CRM_COUNT(parts)) ||
        (archive->in && !crmd_link_shapes(archive, world)))
        return false;
    for (int shape = crm_slots_next(&shapes->slots, 0); shape; shape = crm_slots_next(&shapes->slots, shape)) {
        crmd_shape_record *record = &shapes->record[shape];
        const bool passed = crmd_is_terrain(record->type) ? crmd_serialize_terrain(archive, world, record)
                                                          : crmd_serialize_convex(archive, world, record);
        if (!passed) return false;
    }
    for (int body = 1; archive->in && body < world->bodies.slots.all.count; body++) {
        if (crmd_body_is(world, body, CRMD_IS_DYNAMIC))
            world->bodies.record[body].shape_mass = crmd_mass_from_shapes(world, body);
        crmd_measure_extent(world, body);
    }
    return true;
}
