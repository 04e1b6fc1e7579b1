// The table of terrain: one row of properties and operations for each kind of shape that is made of convex parts.
// Their files are in collision/terrain/. Chains and meshes share one, and so do masks and height fields.
#pragma once

#include "base/archive.h"
#include "base/assert.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/crease.h"
#include "geometry/facet.h"
#include "geometry/probe.h"
#include "math/frame.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/world.h"

// One convex part of a shape, in the shape's frame. Its convex may point into it, so it must not be copied.
typedef struct crmd_part {
    int index;
    const crmd_shape_record *shape; // for its material, filter, body and `sensor`
    crmd_convex convex;
    crmd_frame frame; // of the convex
    crmd_vec one_way; // unit, or zero: it stops only what lands on it from that side
    crmd_vec normal;  // unit, out of the front of a facet; zero for any other part
    bool one_sided;   // a facet that does not collide with a shape whose centre is behind it
    crmd_facet facet; // if it is one
    crmd_facet_buffer buffer;
} crmd_part;

// Sets all of a part but its convex and its facet. `shape` gives its material.
CRM_INLINE void crmd_begin_part(crmd_part *part, int index, const crmd_shape_record *shape, bool one_sided) {
    part->index = index;
    part->shape = shape;
    part->frame = crmd_frame_identity();
    part->one_way = shape->one_way;
    part->normal = crmd_zero();
    part->one_sided = one_sided;
}

// Checks a game's definition, and fills an empty terrain from it. After a failure the caller releases what is there.
typedef bool crmd_terrain_build_op(crmd_world *world, crm_call call, const void *def, crmd_terrain *terrain);
// Saves or loads the sections that follow the terrain's kinds. Loading checks them, and rebuilds what is derived.
typedef bool crmd_terrain_pass_op(crm_archive *archive, crmd_world *world, crmd_terrain *terrain);
// Whether an index that is not negative is that of a part that collides.
typedef bool crmd_has_part_op(const crmd_terrain *terrain, int index);
// Visits each part whose AABB the probe touches.
typedef void crmd_probe_op(const crmd_terrain *terrain, crmd_probe *probe);
// Fills in a part, all but the hull of a triangle.
typedef void crmd_load_part_op(const crmd_world *world, const crmd_terrain *terrain, int index, crmd_part *part);
typedef crmd_bounds crmd_part_aabb_op(const crmd_terrain *terrain, int index);
typedef crmd_facet crmd_facet_op(const crmd_terrain *terrain, int index);
// Adds a part's neighbours to a crease. For a facet, the crease's edge or corner has been found already.
typedef void crmd_crease_op(const crmd_world *world, const crmd_terrain *terrain, int index, crmd_crease *crease);
// Whether a point is in the solid behind the parts.
typedef bool crmd_contains_op(const crmd_terrain *terrain, crmd_vec point);

typedef struct crmd_terrain_descriptor {
    crm_geometry_type type;
    bool available; // in this dimension
    bool faceted;   // its parts are facets: segments in 2D and triangles in 3D. Otherwise they are solid convex shapes

    crmd_terrain_build_op *build;
    crmd_terrain_pass_op *pass;
    crmd_has_part_op *has_part;
    crmd_probe_op *probe;

    crmd_load_part_op *load_part;
    crmd_part_aabb_op *part_aabb;
    crmd_facet_op *facet; // null unless it is faceted
    crmd_crease_op *crease;
    crmd_contains_op *contains; // null if nothing but the parts is solid
} crmd_terrain_descriptor;

CRM_INTERNAL crmd_terrain_build_op crmd_tile_terrain_build, crmd_mesh_terrain_build, crmd_field_terrain_build;
CRM_INTERNAL crmd_terrain_pass_op crmd_tile_terrain_pass, crmd_mesh_terrain_pass, crmd_field_terrain_pass;
CRM_INTERNAL crmd_has_part_op crmd_tile_terrain_has_part, crmd_mesh_terrain_has_part, crmd_field_terrain_has_part;
CRM_INTERNAL crmd_probe_op crmd_tile_terrain_probe, crmd_mesh_terrain_probe, crmd_field_terrain_probe;
CRM_INTERNAL crmd_load_part_op crmd_tile_terrain_load, crmd_mesh_terrain_load, crmd_field_terrain_load;
CRM_INTERNAL crmd_part_aabb_op crmd_tile_terrain_aabb, crmd_mesh_terrain_aabb, crmd_field_terrain_aabb;
CRM_INTERNAL crmd_facet_op crmd_mesh_terrain_facet, crmd_field_terrain_facet;
CRM_INTERNAL crmd_crease_op crmd_tile_terrain_crease, crmd_mesh_terrain_crease, crmd_field_terrain_crease;
CRM_INTERNAL crmd_contains_op crmd_field_terrain_contains;

// clang-format off
#define CRMD_MESH_TERRAIN_OPS \
    crmd_mesh_terrain_build, crmd_mesh_terrain_pass, crmd_mesh_terrain_has_part, crmd_mesh_terrain_probe, \
    crmd_mesh_terrain_load, crmd_mesh_terrain_aabb, crmd_mesh_terrain_facet, crmd_mesh_terrain_crease, NULL
#define CRMD_FIELD_TERRAIN_OPS \
    crmd_field_terrain_build, crmd_field_terrain_pass, crmd_field_terrain_has_part, crmd_field_terrain_probe, \
    crmd_field_terrain_load, crmd_field_terrain_aabb, crmd_field_terrain_facet, crmd_field_terrain_crease, \
    crmd_field_terrain_contains

CRM_MAYBE_UNUSED static const crmd_terrain_descriptor crmd_terrain_kinds[] = {
    // type            available             faceted
    {CRM_TILE_MAP,     true,                 false,
     crmd_tile_terrain_build, crmd_tile_terrain_pass, crmd_tile_terrain_has_part, crmd_tile_terrain_probe,
     crmd_tile_terrain_load, crmd_tile_terrain_aabb, NULL, crmd_tile_terrain_crease, NULL},
    {CRM_CHAIN,        CRMD_DIMENSIONS == 2, true,  CRMD_MESH_TERRAIN_OPS},
    {CRM_MASK,         CRMD_DIMENSIONS == 2, true,  CRMD_FIELD_TERRAIN_OPS},
    {CRM_MESH,         CRMD_DIMENSIONS == 3, true,  CRMD_MESH_TERRAIN_OPS},
    {CRM_HEIGHT_FIELD, CRMD_DIMENSIONS == 3, true,  CRMD_FIELD_TERRAIN_OPS}};
// clang-format on

CRM_INLINE const crmd_terrain_descriptor *crmd_terrain_kind(crm_geometry_type type) {
    CRM_ASSERT(crmd_is_terrain(type) && crmd_terrain_kinds[type - CRM_TILE_MAP].type == type);
    return &crmd_terrain_kinds[type - CRM_TILE_MAP];
}
