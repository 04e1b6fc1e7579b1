// What a world stores about terrain: a shape that is made of many convex parts. Its operations are in
// collision/terrain_kinds.h.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/facet_mesh.h"
#include "geometry/field.h"
#include "geometry/probe.h"
#include "world/records.h"
#include "world/world.h"

// What some of a terrain's parts have in common: a kind of tile, or one material of facets.
typedef struct crmd_part_kind_record {
    crmd_shape_record shape; // with the shape's body and filter. A tile is placed from the centre of its cell
    crmd_bounds bounds;      // a tile's AABB, from there too
    bool own_material;       // and not the shape's
    bool no_collision;       // an empty or decorative tile
    bool fills_cell;         // a tile that fills its cell
} crmd_part_kind_record;

// Only the members that its type uses hold anything.
struct crmd_terrain {
    crm_geometry_type type;
    crmd_bounds bounds; // the AABB of all that it can ever hold, in the shape's frame
    bool one_sided;
    bool has_sensor;     // some kind is a sensor
    uint64_t edit_hash;  // of its edits
    uint64_t build_hash; // a fingerprint of its parts before those
    CRM_ARRAY(crmd_part_kind_record) kinds;
    CRM_ARRAY(uint8_t) cells; // the kind of each facet or tile: two bytes if there are over 256, none if there is one
    crmd_lattice lattice;     // of a tile map
    crmd_facet_mesh mesh;     // of a chain or a mesh
    crmd_field field;         // of a mask or a height field
};

CRM_INLINE bool crmd_is_terrain(crm_geometry_type type) { return type >= CRM_TILE_MAP && type <= CRM_HEIGHT_FIELD; }

// Whether it keeps its parts in `field`, or in `mesh`.
CRM_INLINE bool crmd_is_field(const crmd_terrain *terrain) {
    return terrain->type == CRM_MASK || terrain->type == CRM_HEIGHT_FIELD;
}
CRM_INLINE bool crmd_is_facet_mesh(const crmd_terrain *terrain) {
    return terrain->type == CRM_CHAIN || terrain->type == CRM_MESH;
}

CRM_INLINE crmd_terrain *crmd_terrain_of(const crmd_world *world, const crmd_shape_record *shape) {
    return &world->shapes.terrains.at[shape->terrain];
}

// The index in `kinds` that `cells` holds for a part.
CRM_INLINE int crmd_cell_kind(const crmd_terrain *terrain, int index) {
    const uint8_t *cells = terrain->cells.at;
    if (terrain->kinds.count <= 256) return cells ? cells[index] : 0;
    return cells[2 * (size_t)index] | cells[2 * (size_t)index + 1] << 8;
}

// The index in `kinds` of any part. A height field keeps its own, one for each two triangles.
CRM_INLINE int crmd_part_kind(const crmd_terrain *terrain, int part) {
    return terrain->type == CRM_HEIGHT_FIELD ? crmd_field_kind(&terrain->field, part) : crmd_cell_kind(terrain, part);
}

// The record that gives one side of a pair its material and filter: its shape's, or for terrain that of its part's
// kind.
CRM_INLINE const crmd_shape_record *crmd_pair_shape(const crmd_world *world, const crmd_pair *pair, int side) {
    const crmd_shape_record *shape = &world->shapes.record[pair->shape[side]];
    return shape->terrain ? &crmd_terrain_of(world, shape)->kinds.at[pair->kind].shape : shape;
}

// Leaves the hulls of its kinds, which are the world's.
CRM_INTERNAL void crmd_release_terrain(crm_memory *memory, crmd_terrain *terrain);

// Releases all the terrain of a world that is being destroyed, and the table itself.
CRM_INTERNAL void crmd_release_terrains(crm_memory *memory, crmd_shape_table *shapes);

// Continues the world's hash with what has been done to tile maps and masks.
CRM_INTERNAL uint64_t crmd_hash_terrains(const crmd_world *world, uint64_t hash);
