// Any shape as convex parts. Terrain has many, and every other shape has one, part zero. Everything here is in the
// shape's frame (crmd_shape_frame), only reads the world, and is safe from many threads.
#pragma once

#include "base/assert.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/terrain_kinds.h"
#include "collision/tiles.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "geometry/crease.h"
#include "geometry/facet.h"
#include "geometry/field.h"
#include "geometry/probe.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/world.h"

// A one-way part stops only what meets it within this cosine of its direction, which admits a slope of two in one.
#define CRMD_ONE_WAY_COSINE 0.4f

// Whether an index that is not negative is that of a part that collides.
CRM_INLINE bool crmd_part_exists(const crmd_terrain *terrain, int index) {
    return crmd_terrain_kind(terrain->type)->has_part(terrain, index);
}

// A part of faceted terrain. Unscaled meshes and fields have fast paths in front of the table.
CRM_INLINE crmd_facet crmd_terrain_facet(const crmd_terrain *terrain, int index) {
    if (!terrain->scaled && crmd_is_facet_mesh(terrain)) return terrain->parts->mesh.facets.at[index].facet;
    if (!terrain->scaled && crmd_is_field(terrain)) return crmd_field_facet(&terrain->parts->field, index);
    CRM_ASSERT(crmd_terrain_kind(terrain->type)->faceted);
    return crmd_terrain_kind(terrain->type)->facet(terrain, index);
}

// Fills in all of a part but the hull of a triangle, which most manifolds do not need.
CRM_INLINE void crmd_load_part_without_hull(const crmd_world *world, const crmd_shape_record *shape, int index,
                                            crmd_part *part) {
    if (shape->terrain) {
        crmd_terrain_kind(shape->type)->load_part(world, crmd_terrain_of(world, shape), index, part);
        return;
    }
    crmd_begin_part(part, index, shape, false);
    part->convex = crmd_shape_convex(world, shape);
}

// Completes a part that was loaded without its hull.
CRM_INLINE void crmd_build_part_hull(crmd_part *part) {
    if (crmd_length_squared(part->normal) > 0) crmd_build_facet_hull(&part->buffer, part->normal);
}

// Fills in the whole of a part.
CRM_INTERNAL void crmd_load_part(const crmd_world *world, const crmd_shape_record *shape, int index, crmd_part *part);

// The AABB that a probe finds a part of terrain by. Meshes and fields have a fast path in front of the table.
CRM_INLINE crmd_bounds crmd_part_aabb(const crmd_terrain *terrain, int index) {
    if (crmd_is_facet_mesh(terrain) || crmd_is_field(terrain)) {
        const crmd_facet facet = crmd_terrain_facet(terrain, index);
        return crmd_facet_bounds(&facet);
    }
    return crmd_terrain_kind(terrain->type)->part_aabb(terrain, index);
}

// Calls probe->visit once with each part whose AABB the probe touches, sensor tiles included. Along a path they come
// roughly nearest first, and none is visited that begins past probe->limit.
CRM_INTERNAL void crmd_probe_parts(const crmd_world *world, const crmd_shape_record *shape, crmd_probe *probe);

// A probe of a shape with the given frame, from an AABB and a path in the world.
CRM_INLINE crmd_probe crmd_probe_make(crmd_frame frame, crmd_bounds box, crmd_vec path,
                                      void (*visit)(crmd_probe *probe, int part), void *context) {
    const crmd_bounds near_origin =
        crmd_bounds_make(crmd_sub(box.min, frame.position), crmd_sub(box.max, frame.position));
    const crmd_frame turn = crmd_frame_make(crmd_zero(), crmd_rot_inverse(frame.rot));
    const crmd_probe probe = {crmd_bounds_transform(turn, near_origin), crmd_rotate(turn.rot, path), 1, visit, context};
    return probe;
}

// How a part's neighbours rise from the edge or corner that `normal` points out of. `face` is a facet's own normal, on
// either side, or any direction for a tile.
CRM_INTERNAL crmd_crease crmd_part_crease(const crmd_world *world, const crmd_shape_record *shape,
                                          const crmd_part *part, crmd_vec normal, crmd_vec face);

// crmd_smooth_edge_rise at the edge of a facet that is opposite a corner, as seen from the front. A mesh has it stored,
// for as long as its angles are those that it was built with.
CRM_INLINE float crmd_facet_edge_rise(const crmd_world *world, const crmd_terrain *terrain, const crmd_part *part,
                                      int corner) {
    if (terrain->has_stored_rises) return terrain->parts->mesh.facets.at[part->index].edge_rises[corner];
    crmd_crease crease = crmd_side_crease(&part->facet, part->normal, corner);
    crmd_terrain_kind(terrain->type)->crease(world, terrain, part->index, &crease);
    return crmd_smooth_edge_rise(&crease);
}

// Whether a unit normal out of a part is that of an internal edge or face: whatever touches the part that way is deeper
// in a neighbour.
CRM_INTERNAL bool crmd_is_internal_normal(const crmd_world *world, const crmd_shape_record *shape,
                                          const crmd_part *part, crmd_vec normal);

// Whether a point is in the solid of a mask or under a height field, whose parts are only their surface. False for any
// other shape: tiles are solid parts, and chains and meshes have no inside.
CRM_INTERNAL bool crmd_terrain_contains(const crmd_world *world, const crmd_shape_record *shape, crmd_vec point);

// The AABB of a whole shape of any type with the given frame.
CRM_INLINE crmd_bounds crmd_shape_aabb(const crmd_world *world, const crmd_shape_record *shape, crmd_frame frame) {
    if (shape->terrain) return crmd_bounds_transform(frame, crmd_terrain_of(world, shape)->bounds);
    const crmd_convex convex = crmd_shape_convex(world, shape);
    return crmd_convex_aabb(&convex, frame);
}

// One side of a pair as a convex. A part of terrain is loaded into `part`, without its hull. Returns the convex's
// frame, from its body's centre of mass.
CRM_INLINE crmd_frame crmd_pair_convex_without_hull(const crmd_world *world, const crmd_pair *pair, int side,
                                                    crmd_part *part, crmd_convex *convex) {
    const crmd_shape_record *shape = &world->shapes.record[pair->shape[side]];
    const crmd_frame local = crmd_shape_local_frame(world, shape);
    if (!shape->terrain) {
        *convex = crmd_shape_convex(world, shape);
        return local;
    }
    crmd_load_part_without_hull(world, shape, pair->part, part);
    *convex = part->convex;
    if (!crmd_terrain_kind(shape->type)->faceted) return crmd_frame_mul(local, part->frame);
    // A facet has the axes of its terrain.
    return crmd_frame_make(crmd_frame_point(local, part->frame.position), local.rot);
}

// The same with the convex complete.
CRM_INLINE crmd_frame crmd_pair_convex(const crmd_world *world, const crmd_pair *pair, int side, crmd_part *part,
                                       crmd_convex *convex) {
    const crmd_frame frame = crmd_pair_convex_without_hull(world, pair, side, part, convex);
    if (world->shapes.record[pair->shape[side]].terrain) crmd_build_part_hull(part);
    return frame;
}

// How far a convex shape can surely move in any direction, up to `most`, and not touch another of any type.
CRM_INTERNAL float crmd_shape_clearance(const crmd_world *world, const crmd_shape_record *moving,
                                        const crmd_shape_record *other, float max_distance);
