// The public functions on shapes.
#include "api/shape.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/slots.h"
#include "collision/pairs.h"
#include "collision/parts.h"
#include "collision/proxies.h"
#include "collision/shape_pairs.h"
#include "collision/terrain_build.h"
#include "dynamics/mass.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "geometry/scale.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/rules.h"
#include "world/shapes.h"
#include "world/shared_geometry.h"
#include "world/sleep.h"
#include "world/terrain.h"

static bool crmd_reserve_shapes(crmd_world *world, crm_call call, int count, bool moves, bool planes) {
    const int slots = crm_slots_needed_for(&world->shapes.slots, count);
    if (slots > CRM_MAX_SLOTS)
        return crm_fail(call, CRM_OVER_LIMIT, "a world holds at most %d shapes", CRM_MAX_SLOTS - 1);
    return (CRM_RESERVE(&world->memory, world->shapes.slots.all, slots) && crmd_reserve_shape_rows(world, slots) &&
            crmd_reserve_proxies(world, count, moves, planes)) ||
           crmd_out_of_memory(world, call);
}

CRM_INLINE const crmd_pieces *crmd_prepared_pieces(const crmd_prepared_shape *prepared) {
    return prepared->shared ? &prepared->shared->pieces : &prepared->pieces;
}

// Shared pieces are used as they are unless they are scaled.
static bool crmd_prepare_pieces(crmd_world *world, crm_call call, const crmd_shape_def *def, bool moves,
                                crmd_prepared_shape *prepared) {
    const crmd_piece_builder builder = {call, &world->memory, crmd_allowed_lengths(world),
                                        crmd_complete_scale(def->scale), &prepared->pieces};
    crmd_shared_geometry *shared = crmd_shared_of(&def->geometry);
    if (shared && crmd_scale_is_one(builder.scale))
        prepared->shared = shared;
    else if (!(shared ? crmd_scale_pieces(&builder, &shared->pieces) : crmd_build_pieces(&builder, &def->geometry)))
        return false;
    const int count = crmd_prepared_pieces(prepared)->list.count;
    return crmd_reserve_shapes(world, call, count, moves, def->geometry.type == CRM_PLANE) &&
           (crmd_reserve_polytopes(world, count) || crmd_out_of_memory(world, call));
}

bool crmd_prepare_shape(crmd_world *world, crm_call call, const crmd_shape_def *def, bool moves,
                        crmd_prepared_shape *prepared) {
    const crmd_geometry *geometry = &def->geometry;
    CRM_CLEAR(*prepared);
    if (!CRM_CHECK_FINITE(call, "one_way", def->one_way)) return false;
    crmd_shape_record *shape = &prepared->record;
    shape->one_way = crmd_direction(def->one_way, crmd_zero());
    shape->material = crmd_complete_material(def->material);
    shape->filter = crmd_complete_filter(def->filter);
    shape->sensor = def->sensor;
    shape->user_data = def->user_data;
    shape->rules = (uint8_t)def->hooks;
    const crmd_shape_setting setting = {
        crmd_zero(), crmd_geometry_is_terrain(geometry) ? crmd_splat(1) : crmd_complete_scale(def->scale),
        def->surface_velocity, def->max_impulse};
    prepared->setting = setting;
    const crmd_frame frame = shape->local = crmd_frame_make(def->position, crmd_rot_import(def->rotation));
    if (crmd_is_plain_convex(def))
        return crmd_reserve_shapes(world, call, 1, moves, crmd_is_unbounded(geometry->type)) &&
               crmd_build_convex(world, call, geometry, frame, shape, &prepared->setting.center);
    if (crmd_geometry_is_terrain(geometry))
        return crmd_reserve_shapes(world, call, 1, moves, false) &&
               crmd_build_terrain(world, call, geometry, frame, crmd_complete_scale(def->scale), shape);
    if (crmd_prepare_pieces(world, call, def, moves, prepared)) return true;
    crmd_release_pieces(&world->memory, &prepared->pieces);
    return false;
}

// Puts a shape at the end of its body's list.
static int crmd_link_shape(crmd_world *world, int body, const crmd_shape_record *prepared,
                           const crmd_shape_setting *setting) {
    const int shape = crm_slots_take(&world->shapes.slots);
    crmd_body_record *record = &world->bodies.record[body];
    crmd_shape_record *shape_record = &world->shapes.record[shape];
    *shape_record = *prepared;
    world->shapes.setting[shape] = *setting;
    crmd_update_shape_rules(world, shape);
    shape_record->body = body;
    shape_record->previous = record->last_shape;
    if (record->last_shape)
        world->shapes.record[record->last_shape].next = shape;
    else
        record->first_shape = shape;
    record->last_shape = shape;
    record->shape_count++;
    crmd_update_kinds(world, shape_record);
    return shape;
}

int crmd_attach_shape(crmd_world *world, int body, const crmd_shape_record *prepared,
                      const crmd_shape_setting *setting) {
    const int shape = crmd_link_shape(world, body, prepared, setting);
    crmd_add_shape_mass(world, &world->shapes.record[shape]);
    if (!crmd_body_is(world, body, CRMD_IS_DISABLED)) crmd_create_proxy(world, shape);
    return shape;
}

// The world takes over the piece's polytope, unless that is shared.
static crmd_shape_record crmd_piece_record(crmd_world *world, const crmd_prepared_shape *prepared,
                                           const crmd_built_piece *piece) {
    crmd_shape_record record = prepared->record;
    crmd_store_convex(&record, &piece->convex, crmd_frame_mul(record.local, piece->frame));
    if (piece->polytope) record.polytope = crmd_add_polytope(world, piece->polytope, prepared->shared);
    if (piece->own_material) record.material = crmd_complete_material(&piece->material);
    record.one_way = crmd_unrotate(piece->frame.rot, record.one_way);
    return record;
}

int crmd_attach_prepared(crmd_world *world, int body, crmd_prepared_shape *prepared) {
    const crmd_pieces *pieces = crmd_prepared_pieces(prepared);
    if (!pieces->list.count) return crmd_attach_shape(world, body, &prepared->record, &prepared->setting);
    // Each move of the centre of mass rounds the body's position, so it is moved only once where that costs no more.
    const bool at_once =
        crmd_body_is(world, body, CRMD_IS_DYNAMIC) && pieces->list.count > world->bodies.record[body].shape_count;
    int first = 0;
    for (int i = 0; i < pieces->list.count; i++) {
        const crmd_shape_record record = crmd_piece_record(world, prepared, &pieces->list.at[i]);
        crmd_shape_setting setting = prepared->setting;
        setting.center = pieces->list.at[i].center;
        setting.surface_velocity = crmd_unrotate(pieces->list.at[i].frame.rot, setting.surface_velocity);
        const int shape = at_once ? crmd_link_shape(world, body, &record, &setting)
                                  : crmd_attach_shape(world, body, &record, &setting);
        if (!first) first = shape;
    }
    if (at_once) {
        crmd_update_mass(world, body);
        crmd_create_proxies(world, body);
    }
    CRM_RELEASE(&world->memory, prepared->pieces.list);
    return first;
}

void crmd_detach_shape(crmd_world *world, int shape) {
    crmd_shape_record *shapes = world->shapes.record, *record = &shapes[shape];
    crmd_body_record *body_record = &world->bodies.record[record->body];
    CRM_ASSERT(body_record->shape_count > 0);
    if (record->previous)
        shapes[record->previous].next = record->next;
    else
        body_record->first_shape = record->next;
    if (record->next)
        shapes[record->next].previous = record->previous;
    else
        body_record->last_shape = record->previous;
    body_record->shape_count--;
    crmd_destroy_proxy(world, shape);
    crmd_release_polytope(world, record->polytope);
    crmd_discard_terrain(world, record->terrain);
    crm_slots_free(&world->shapes.slots, shape);
}

crmd_shape crmd_shape_create(crmd_world *world, crmd_body body, const crmd_shape_def *def) {
    const crmd_shape none = {0};
    const int index = CRMD_FIND_BODY(world, body);
    if (!index) return none;
    const crm_call call = CRMD_CALL(world);
    const bool dynamic = crmd_body_is(world, index, CRMD_IS_DYNAMIC);
    crmd_prepared_shape shape;
    if (!crm_check_not_null(call, "def", def) || !crmd_check_shape_def(world, call, def, dynamic) ||
        !crmd_prepare_shape(world, call, def, dynamic || crmd_body_is(world, index, CRMD_IS_KINEMATIC), &shape))
        return none;
    // A body that was made asleep stays so while it is being given its shapes.
    if (dynamic && crmd_body_is(world, index, CRMD_HAS_MOVED)) crmd_wake_and_invalidate(world, index);
    return crmd_shape_handle(world, crmd_attach_prepared(world, index, &shape));
}

crm_status crmd_shape_destroy(crmd_world *world, crmd_shape shape) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index) return crmd_failure(world);
    const int body = world->shapes.record[index].body;
    const bool already_invalidated = crmd_is_losing_shapes(world, body);
    if (!crmd_break_shape_pairs(world, index)) {
        crmd_out_of_memory(world, CRMD_CALL(world));
        return crmd_failure(world);
    }
    const bool dynamic = crmd_body_is(world, body, CRMD_IS_DYNAMIC);
    const bool subtracted = dynamic && crmd_subtract_shape_mass(world, &world->shapes.record[index]);
    crmd_detach_shape(world, index);
    if (!dynamic) return CRM_OK;
    if (subtracted)
        crmd_apply_mass(world, body);
    else
        crmd_update_mass(world, body);
    crmd_wake_body(world, body);
    if (!already_invalidated) crmd_invalidate_pairs(world, body);
    return CRM_OK;
}

bool crmd_shape_exists(const crmd_world *world, crmd_shape shape) {
    return world && crm_slots_find(&world->shapes.slots, world->tag, shape.id);
}

crmd_body crmd_shape_body(const crmd_world *world, crmd_shape shape) {
    const crmd_body none = {0};
    const int index = CRMD_FIND_SHAPE(world, shape);
    return index ? crmd_body_handle(world, world->shapes.record[index].body) : none;
}

crmd_geometry crmd_shape_geometry(const crmd_world *world, crmd_shape shape) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index) return crmd_blank_geometry(CRM_NO_GEOMETRY, 0);
    const crmd_convex convex = crmd_shape_convex(world, &world->shapes.record[index]);
    return crmd_convex_to_geometry(&convex);
}

crmd_pose crmd_shape_pose(const crmd_world *world, crmd_shape shape) {
    crmd_pose pose;
    CRM_CLEAR(pose);
    const int index = CRMD_FIND_SHAPE(world, shape);
    return index ? crmd_export_pose(world, crmd_shape_frame(world, &world->shapes.record[index])) : pose;
}

crmd_pose crmd_shape_local_pose(const crmd_world *world, crmd_shape shape) {
    crmd_pose pose;
    CRM_CLEAR(pose);
    const int index = CRMD_FIND_SHAPE(world, shape);
    return index ? crmd_frame_export(world->shapes.record[index].local) : pose;
}

crmd_bounds crmd_shape_bounds(const crmd_world *world, crmd_shape shape) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index) return crmd_bounds_make(crmd_zero(), crmd_zero());
    const crmd_shape_record *record = &world->shapes.record[index];
    return crmd_shape_aabb(world, record, crmd_frame_from(world->origin, crmd_shape_frame(world, record)));
}

bool crmd_shape_is_sensor(const crmd_world *world, crmd_shape shape) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    return index && world->shapes.record[index].sensor;
}

crmd_vec crmd_shape_one_way(const crmd_world *world, crmd_shape shape) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    return index ? world->shapes.record[index].one_way : crmd_zero();
}

crm_material crmd_shape_material(const crmd_world *world, crmd_shape shape) {
    crm_material none;
    CRM_CLEAR(none);
    const int index = CRMD_FIND_SHAPE(world, shape);
    return index ? world->shapes.record[index].material : none;
}

crm_material crmd_shape_part_material(const crmd_world *world, crmd_shape shape, int part) {
    crm_material none;
    CRM_CLEAR(none);
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index) return none;
    const crmd_shape_record *record = &world->shapes.record[index];
    if (!record->terrain) return record->material;
    const crmd_terrain *terrain = crmd_terrain_of(world, record);
    // An event may name a part that an edit has since removed.
    if (part < 0 || !crmd_part_exists(terrain, part)) return record->material;
    return terrain->kinds.at[crmd_part_kind(terrain, part)].shape.material;
}

crm_status crmd_shape_set_material(crmd_world *world, crmd_shape shape, const crm_material *material) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index || !crmd_check_material(CRMD_CALL(world), material)) return crmd_failure(world);
    crmd_shape_record *record = &world->shapes.record[index];
    const float density = record->material.density;
    record->material = crmd_complete_material(material);
    if (record->material.density != density && crmd_body_is(world, record->body, CRMD_IS_DYNAMIC)) {
        crmd_update_mass(world, record->body);
        crmd_wake_and_invalidate(world, record->body);
    }
    crmd_update_shape_pairs(world, index);
    return CRM_OK;
}

crm_filter crmd_shape_filter(const crmd_world *world, crmd_shape shape) {
    const crm_filter none = {0, 0, 0};
    const int index = CRMD_FIND_SHAPE(world, shape);
    return index ? world->shapes.record[index].filter : none;
}

crm_status crmd_shape_set_filter(crmd_world *world, crmd_shape shape, crm_filter filter) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index) return crmd_failure(world);
    if (!crmd_reserve_end_events(world, world->shapes.record[index].body)) {
        crmd_out_of_memory(world, CRMD_CALL(world));
        return crmd_failure(world);
    }
    world->shapes.record[index].filter = crmd_complete_filter(filter);
    crmd_update_shape_pairs(world, index);
    crmd_touch_proxy(world, index);
    return CRM_OK;
}

void *crmd_shape_user_data(const crmd_world *world, crmd_shape shape) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    return index ? world->shapes.record[index].user_data : NULL;
}

crm_status crmd_shape_set_user_data(crmd_world *world, crmd_shape shape, void *user_data) {
    const int index = CRMD_FIND_SHAPE(world, shape);
    if (!index) return crmd_failure(world);
    world->shapes.record[index].user_data = user_data;
    return CRM_OK;
}
