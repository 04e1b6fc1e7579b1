// Checks the definition of terrain and builds its record.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/facet_mesh_build.h"
#include "math/frame.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/world.h"

// Kinds are numbered by a byte for facets and by two for tiles, with one number kept for a hole or an empty cell.
enum { CRMD_MAX_MATERIALS = 255, CRMD_MAX_TILES = 65535 };

// With null, the kind follows the material of its shape.
CRM_INTERNAL void crmd_assign_material(crmd_part_kind_record *kind, const crm_material *material);

// Checks the materials of faceted terrain, and makes a kind for each, or one kind if there are none.
CRM_INTERNAL bool crmd_build_palette(crmd_world *world, crm_call call, crmd_palette palette, crmd_terrain *terrain);

// The distance from the shape's origin to the farthest corner of the terrain's AABB.
CRM_INTERNAL float crmd_terrain_max_extent(const crmd_terrain *terrain);

// A hash of the parts that a terrain has now.
CRM_INTERNAL uint64_t crmd_fingerprint_terrain(const crmd_terrain *terrain);

// Frees a terrain, the hulls of its kinds and its slot. Index zero is allowed.
CRM_INTERNAL void crmd_discard_terrain(crmd_world *world, int index);

// Checks a definition, and fills an empty terrain from it, all but its scale. After a failure the caller releases it.
CRM_INTERNAL bool crmd_build_own_terrain(crmd_world *world, crm_call call, const crmd_geometry *geometry,
                                         crmd_terrain *terrain);

// Has a terrain with no parts use those of shared geometry.
CRM_INTERNAL void crmd_share_terrain_parts(crmd_terrain *terrain, crmd_shared_geometry *shared);

// Sets the scale of a terrain that has its parts, and checks that it can have that one.
CRM_INTERNAL bool crmd_scale_terrain(const crmd_world *world, crm_call call, crmd_terrain *terrain, crmd_vec scale);

// Fills in the geometric members of a shape's record from a geometry that is terrain. The record's other members are
// already set.
CRM_INTERNAL bool crmd_build_terrain(crmd_world *world, crm_call call, const crmd_geometry *geometry, crmd_frame frame,
                                     crmd_vec scale, crmd_shape_record *shape);

// Passes a shape's body, filter and material on to its kinds, if it is terrain.
CRM_INTERNAL void crmd_update_kinds(crmd_world *world, const crmd_shape_record *shape);

// Whether any shape of a body is terrain.
CRM_INTERNAL bool crmd_has_terrain(const crmd_world *world, int body);
