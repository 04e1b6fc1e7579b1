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

// The geometry of terrain, unscaled. Only the members that its type uses hold anything.
typedef struct crmd_terrain_parts {
    CRM_ARRAY(uint8_t) cells; // the kind of each facet or tile: two bytes if there are over 256, none if there is one
    crmd_facet_mesh mesh;     // of a chain or a mesh
    crmd_field field;         // of a mask or a height field
    crmd_lattice lattice;     // of a tile map
    crmd_bounds bounds;       // the AABB of the parts, and of any room that is kept for edits
    uint64_t edit_hash;       // of its edits
    uint64_t build_hash;      // a fingerprint of the parts before those
} crmd_terrain_parts;

// One shape's use of some parts.
struct crmd_terrain {
    crm_geometry_type type;
    bool one_sided;
    bool has_sensor; // some kind is a sensor
    bool scaled;     // `scale` is not all ones
    bool flipped;    // it is one-sided and mirrored, so each facet's last two corners are swapped to keep its front
    bool has_stored_rises; // the edge_rises in its mesh are true of it
    crmd_vec scale;        // from the parts to the shape's frame
    crmd_bounds bounds;    // that of its parts, in the shape's frame
    CRM_ARRAY(crmd_part_kind_record) kinds;
    crmd_terrain_parts *parts;
    crmd_shared_geometry *shared; // that owns the parts, which then never change; null if the terrain owns them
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
    const uint8_t *cells = terrain->parts->cells.at;
    if (terrain->kinds.count <= 256) return cells ? cells[index] : 0;
    return cells[2 * (size_t)index] | cells[2 * (size_t)index + 1] << 8;
}

// The index in `kinds` of any part. A height field keeps its own, one for each two triangles.
CRM_INLINE int crmd_part_kind(const crmd_terrain *terrain, int part) {
    return terrain->type == CRM_HEIGHT_FIELD ? crmd_field_kind(&terrain->parts->field, part)
                                             : crmd_cell_kind(terrain, part);
}

// The record that gives one side of a pair its material and filter: its shape's, or for terrain that of its part's
// kind.
CRM_INLINE const crmd_shape_record *crmd_pair_shape(const crmd_world *world, const crmd_pair *pair, int side) {
    const crmd_shape_record *shape = &world->shapes.record[pair->shape[side]];
    return shape->terrain ? &crmd_terrain_of(world, shape)->kinds.at[pair->kind].shape : shape;
}

// Sets a terrain's scale, and all that follows from that and from its parts.
CRM_INTERNAL void crmd_set_terrain_scale(crmd_terrain *terrain, crmd_vec scale);

// Frees the arrays and the record itself. Null is allowed.
CRM_INTERNAL void crmd_release_terrain_parts(crm_memory *memory, crmd_terrain_parts *parts);

// Leaves the hulls of its kinds, which are the world's.
CRM_INTERNAL void crmd_release_terrain(crm_memory *memory, crmd_terrain *terrain);

// Releases all the terrain of a world that is being destroyed, and the table itself.
CRM_INTERNAL void crmd_release_terrains(crm_memory *memory, crmd_shape_table *shapes);

// Continues the world's hash with what has been done to terrain.
CRM_INTERNAL uint64_t crmd_hash_terrains(const crmd_world *world, uint64_t hash);
