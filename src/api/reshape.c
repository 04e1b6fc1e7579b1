// The public functions that change a shape in place. Its pairs are kept, and so are their contacts' forces and whether
// they touch; only the manifolds are found again. An overlap that the change makes is removed as that of a body which
// the game has placed there is: see api/lift.h and dynamics/overlap_recovery.h.
#include "base/memory.h"
#include "base/report.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "collision/parts.h"
#include "collision/proxies.h"
#include "collision/terrain_build.h"
#include "dynamics/mass.h"
#include "features/characters/records.h"
#include "geometry/convex.h"
#include "geometry/convex_kinds.h"
#include "geometry/scale.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/feature.h"
#include "world/pieces.h"
#include "world/shapes.h"
#include "world/shared_geometry.h"
#include "world/sleep.h"
#include "world/terrain.h"
#include "world/world.h"

#include <string.h>

static crmd_bounds crmd_aabb_of_shape(const crmd_world *world, int shape) {
    return crmd_speculative_aabb(world, &world->shapes.record[shape]);
}

// Brings the rest of the world up to date with a shape that has changed, and whose AABB was `before`.
static crm_status crmd_shape_changed(crmd_world *world, int shape, crmd_bounds before) {
    const int body = world->shapes.record[shape].body;
    crmd_update_mass(world, body);
    if (crmd_body_is(world, body, CRMD_IS_DISABLED)) return CRM_OK;
    crmd_create_proxy(world, shape);
    if (crmd_body_is(world, body, CRMD_IS_DYNAMIC)) {
        world->bodies.sweep[body].flags |= CRMD_WAS_RESHAPED;
        crmd_wake_and_invalidate(world, body);
    }
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const int pair = edge / 2, other = crmd_edge_other(world, edge);
        if (world->pairs.pair[pair].shape[edge % 2] != shape) continue;
        world->pairs.pair[pair].cache.bits = 0; // it names features of the old geometry
        crmd_update_pair_properties(world, pair);
        if (crmd_pair_is_reversed(world, pair)) crmd_pair_set(world, pair, CRMD_PAIR_RULED);
        crmd_wake_pair(world, pair);
        if (!(world->pairs.flags[pair] & CRMD_PAIR_SENSOR) && crmd_body_is(world, other, CRMD_IS_DYNAMIC))
            crmd_wake_body(world, other);
    }
    const crmd_bounds changed = crmd_bounds_join(before, crmd_aabb_of_shape(world, shape));
    for (int i = 0; i < CRMD_FEATURES && !world->shapes.record[shape].sensor; i++)
        if (world->features.at[i].terrain_changed) world->features.at[i].terrain_changed(world, changed);
    return CRM_OK;
}

// Whether a shape already is a piece at a frame, so that a game may set the same one in every frame and let it sleep.
static bool crmd_shape_is_piece(const crmd_world *world, int shape, const crmd_built_piece *piece, crmd_frame frame) {
    const crmd_shape_record *record = &world->shapes.record[shape];
    const crmd_convex old = crmd_shape_convex(world, record), *convex = &piece->convex;
    if (old.type != convex->type || old.radius != convex->radius || crmd_distance(old.half, convex->half) > 0 ||
        crmd_distance(world->shapes.setting[shape].center, piece->center) > 0 ||
        !crm_same_bytes(&record->local.rot, &frame.rot, sizeof frame.rot))
        return false;
    const crmd_geometry a = crmd_convex_to_geometry(&old), b = crmd_convex_to_geometry(convex);
    return a.point_count == b.point_count &&
           (!a.point_count || crm_same_bytes(a.points, b.points, (size_t)a.point_count * sizeof *a.points));
}

// Makes a convex shape the one piece that was built for it, or that `shared` has, which `origin` places on its body.
// It releases `built`.
static crm_status crmd_replace_convex(crmd_world *world, crm_call call, int shape, crmd_frame origin,
                                      crmd_pieces *built, crmd_shared_geometry *shared) {
    crmd_built_piece piece = (shared ? &shared->pieces : built)->list.at[0];
    const crmd_frame frame =
        crmd_frame_make(crmd_frame_point(origin, piece.frame.position),
                        crmd_rot_is_identity(piece.frame.rot) ? origin.rot : crmd_rot_mul(origin.rot, piece.frame.rot));
    piece.center = crmd_unrotate(piece.frame.rot, piece.frame.position);
    const bool same = crmd_shape_is_piece(world, shape, &piece, frame);
    if (same || (piece.polytope && !crmd_reserve_polytopes(world, 1))) {
        crmd_release_pieces(&world->memory, built);
        return same || crmd_out_of_memory(world, call) ? CRM_OK : crmd_failure(world);
    }
    CRM_RELEASE(&world->memory, built->list);
    const crmd_bounds before = crmd_aabb_of_shape(world, shape);
    crmd_shape_record *record = &world->shapes.record[shape];
    crmd_shape_setting *setting = &world->shapes.setting[shape];
    const int old_polytope = record->polytope;
    record->polytope = piece.polytope ? crmd_add_polytope(world, piece.polytope, shared) : 0;
    crmd_release_polytope(world, old_polytope);
    // Its own axes turn when a cone is mirrored, and these directions stay where they are on the body.
    if (!crm_same_bytes(&record->local.rot, &frame.rot, sizeof frame.rot)) {
        record->one_way = crmd_unrotate(frame.rot, crmd_rotate(record->local.rot, record->one_way));
        setting->surface_velocity = crmd_unrotate(frame.rot, crmd_rotate(record->local.rot, setting->surface_velocity));
    }
    crmd_store_convex(record, &piece.convex, frame);
    setting->center = piece.center;
    return crmd_shape_changed(world, shape, before);
}

// The frame on its body that a convex shape's definition gave, with the shape's own axes.
static crmd_frame crmd_definition_frame(const crmd_world *world, int shape) {
    const crmd_frame local = world->shapes.record[shape].local;
    return crmd_frame_make(crmd_frame_point(local, crmd_neg(world->shapes.setting[shape].center)), local.rot);
}

// Whether a shape can come to have a type of convex.
static bool crmd_check_new_type(const crmd_world *world, crm_call call, int shape, crm_geometry_type type) {
    const crmd_shape_record *record = &world->shapes.record[shape];
    const crmd_character *character = crmd_character_of(world, record->body);
    if (crmd_is_unbounded(type) != crmd_is_unbounded(record->type))
        return crm_fail(call, CRM_BAD_ARGUMENT, "only a plane can replace a plane, or be replaced by one");
    const bool is_characters = character && character->shape.id == crmd_shape_handle(world, shape).id;
    return !is_characters || type == CRM_BALL || type == CRM_CAPSULE || type == CRM_BOX ||
           crm_fail(call, CRM_BAD_ARGUMENT, "geometry is no ball, capsule or box, which a character must be");
}

static crm_status crmd_set_convex(crmd_world *world, crm_call call, int shape, const crmd_geometry *geometry) {
    const crmd_shape_record *record = &world->shapes.record[shape];
    crmd_pieces pieces;
    CRM_CLEAR(pieces);
    const crmd_piece_builder builder = {call, &world->memory, crmd_allowed_lengths(world),
                                        world->shapes.setting[shape].scale, &pieces};
    crmd_shared_geometry *shared = crmd_shared_of(geometry);
    const bool as_it_is = shared && crmd_scale_is_one(builder.scale);
    bool built =
        as_it_is || (shared ? crmd_scale_pieces(&builder, &shared->pieces) : crmd_build_pieces(&builder, geometry));
    const crmd_pieces *result = as_it_is ? &shared->pieces : &pieces;
    if (built && (result->list.count != 1 || !crmd_rot_is_identity(result->list.at[0].frame.rot)) &&
        (result->list.count != 1 || geometry->type != CRM_CONE))
        built = crm_fail(call, CRM_BAD_ARGUMENT, "geometry has %s, but a shape is one convex: add or remove shapes",
                         result->list.count == 1 ? "a piece that is turned" : "several pieces");
    if (!built || !crmd_check_new_type(world, call, shape, result->list.at[0].convex.type)) {
        crmd_release_pieces(&world->memory, &pieces);
        return crmd_failure(world);
    }
    crmd_frame origin = crmd_definition_frame(world, shape);
    if (record->type == CRM_CONE && builder.scale.y < 0) // it was turned over
        origin.rot = crmd_rot_normalize(crmd_rot_mul(origin.rot, crmd_rot_exp(crmd_spin_z(CRM_PI))));
    return crmd_replace_convex(world, call, shape, origin, &pieces, as_it_is ? shared : NULL);
}

// A terrain pair keeps touching without its sub-pairs. A pair with a sensor or one-way part ends with that part.
static crm_status crmd_set_terrain(crmd_world *world, crm_call call, int shape, const crmd_geometry *geometry) {
    crmd_shape_record record = world->shapes.record[shape];
    const int old_terrain = record.terrain;
    const crmd_vec scale = crmd_terrain_of(world, &record)->scale;
    record.terrain = 0;
    if ((!crmd_reserve_end_events(world, record.body) && !crmd_out_of_memory(world, call)) ||
        !crmd_build_terrain(world, call, geometry, record.local, scale, &record))
        return crmd_failure(world);
    const crmd_bounds before = crmd_aabb_of_shape(world, shape);
    for (int edge = world->bodies.record[record.body].first_edge, next; edge; edge = next) {
        next = crmd_next_edge(world, edge);
        if (world->pairs.pair[edge / 2].shape[edge % 2] == shape && world->pairs.role[edge / 2] != CRMD_TERRAIN_PAIR)
            crmd_break_pair(world, edge / 2);
    }
    crmd_discard_terrain(world, old_terrain);
    world->shapes.record[shape] = record;
    crmd_update_kinds(world, &world->shapes.record[shape]);
    return crmd_shape_changed(world, shape, before);
}

crm_status crmd_shape_set_geometry(crmd_world *world, crmd_shape shape, crmd_geometry geometry) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    crmd_shape_def def;
    CRM_CLEAR(def);
    memcpy(&def.geometry, &geometry, sizeof geometry);
    if (!crmd_check_shape_def(world, call, &def, false)) return crmd_failure(world);
    const bool is_terrain = world->shapes.record[index].terrain != 0;
    if (crmd_geometry_is_terrain(&geometry) != is_terrain &&
        !crm_fail(call, CRM_BAD_ARGUMENT, "only terrain can replace terrain, or be replaced by it"))
        return crmd_failure(world);
    return is_terrain ? crmd_set_terrain(world, call, index, &geometry)
                      : crmd_set_convex(world, call, index, &geometry);
}

crmd_vec crmd_shape_scale(const crmd_world *world, crmd_shape shape) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index) return crmd_zero();
    const crmd_shape_record *record = &world->shapes.record[index];
    return record->terrain ? crmd_terrain_of(world, record)->scale : world->shapes.setting[index].scale;
}

// Only the scaled geometry is kept, so it is scaled again by the ratio.
static crm_status crmd_scale_convex(crmd_world *world, crm_call call, int shape, crmd_vec scale) {
    crmd_built_piece old;
    CRM_CLEAR(old);
    old.convex = crmd_shape_convex(world, &world->shapes.record[shape]);
    old.center = world->shapes.setting[shape].center;
    old.frame = crmd_frame_make(old.center, crmd_rot_identity());
    const crmd_pieces source = {{&old, 1, 1}, false};
    crmd_pieces pieces;
    CRM_CLEAR(pieces);
    const crmd_piece_builder builder = {call, &world->memory, crmd_allowed_lengths(world),
                                        crmd_unscale(scale, world->shapes.setting[shape].scale), &pieces};
    if (!crmd_scale_pieces(&builder, &source)) {
        crmd_release_pieces(&world->memory, &pieces);
        return crmd_failure(world);
    }
    const crm_status status =
        crmd_replace_convex(world, call, shape, crmd_definition_frame(world, shape), &pieces, NULL);
    if (status == CRM_OK) world->shapes.setting[shape].scale = scale;
    return status;
}

crm_status crmd_shape_set_scale(crmd_world *world, crmd_shape shape, crmd_vec scale) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    scale = crmd_complete_scale(scale);
    if (!crmd_check_scale(call, scale)) return crmd_failure(world);
    if (crmd_distance(scale, crmd_shape_scale(world, shape)) == 0) return CRM_OK;
    crmd_shape_record *record = &world->shapes.record[index];
    if (!record->terrain) return crmd_scale_convex(world, call, index, scale);
    crmd_terrain scaled = *crmd_terrain_of(world, record);
    if (!crmd_scale_terrain(world, call, &scaled, scale)) return crmd_failure(world);
    const crmd_bounds before = crmd_aabb_of_shape(world, index);
    *crmd_terrain_of(world, record) = scaled;
    record->max_extent = crmd_terrain_max_extent(&scaled);
    return crmd_shape_changed(world, index, before);
}

crm_status crmd_shape_set_local_pose(crmd_world *world, crmd_shape shape, crmd_pose pose) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index || !crmd_check_point(world, CRMD_CALL(world), "pose.position", pose.position) ||
        !crmd_check_rotation(CRMD_CALL(world), "pose.rotation", pose.rotation))
        return crmd_failure(world);
    crmd_frame *local = &world->shapes.record[index].local;
    const crmd_frame frame = crmd_frame_import(pose);
    const crmd_pose old = crmd_frame_export(*local);
    if (crm_same_bytes(&frame, local, sizeof frame) || crm_same_bytes(&pose, &old, sizeof pose)) return CRM_OK;
    const crmd_bounds before = crmd_aabb_of_shape(world, index);
    *local = frame;
    return crmd_shape_changed(world, index, before);
}
