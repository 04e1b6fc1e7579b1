// The public functions on rigs.
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "features/rigs/build.h"
#include "features/rigs/records.h"
#include "features/rigs/sleep.h"
#include "features/rigs/sticks.h"
#include "features/rigs/ties.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/world.h"

crmd_rig crmd_rig_create(crmd_world *world, const crmd_rig_def *def) {
    const crmd_rig none = {0};
    return CRMD_OUTSIDE_HOOK(world) && crm_check_not_null(CRMD_CALL(world), "def", def)
               ? crmd_add_rig(world, CRMD_CALL(world), def, world->origin)
               : none;
}

// The record that a handle names, or null. The world may be null.
static crmd_rig_record *crmd_find_rig(const crmd_world *world, const char *function, crmd_rig rig) {
    if (!world) return NULL;
    crm_slots no_slots;
    CRM_CLEAR(no_slots);
    const int index = crmd_find_slot(world, function, world->rigs ? &world->rigs->slots : &no_slots, "rig", rig.id);
    return index && world->rigs ? &world->rigs->records.at[index] : NULL;
}

// The same, but also null if the rig has no such point.
static crmd_rig_record *crmd_find_rig_point(const crmd_world *world, const char *function, crmd_rig rig, int point) {
    crmd_rig_record *record = crmd_find_rig(world, function, rig);
    return record && crmd_check_count(crmd_call_in(world, function), "point", point, 0, record->point_count - 1)
               ? record
               : NULL;
}

crm_status crmd_rig_destroy(crmd_world *world, crmd_rig rig) {
    crmd_rig_record *record = crmd_find_rig(world, __func__, rig);
    if (!record) return crmd_failure(world);
    crmd_wake_rig(world, record);
    crmd_release_rig(&world->memory, record);
    crm_slots_free(&world->rigs->slots, (int)(record - world->rigs->records.at));
    return CRM_OK;
}

bool crmd_rig_exists(const crmd_world *world, crmd_rig rig) {
    return world && world->rigs && crm_slots_find(&world->rigs->slots, world->tag, rig.id);
}

bool crmd_rig_is_awake(const crmd_world *world, crmd_rig rig) {
    const crmd_rig_record *record = crmd_find_rig(world, __func__, rig);
    return record && record->awake;
}

int crmd_rig_points(const crmd_world *world, crmd_rig rig, crmd_vec *positions, int capacity) {
    const crmd_rig_record *record = crmd_find_rig(world, __func__, rig);
    if (!record || !crm_check_output_array(CRMD_CALL(world), positions, capacity)) return 0;
    for (int i = 0; i < crm_min_int(capacity, record->point_count); i++)
        positions[i] = crmd_export_point(world, crmd_rig_point(record, record->points[i].position));
    return record->point_count;
}

int crmd_rig_sticks(const crmd_world *world, crmd_rig rig, crmd_stick *sticks, int capacity) {
    const crmd_rig_record *record = crmd_find_rig(world, __func__, rig);
    if (!record || !crm_check_output_array(CRMD_CALL(world), sticks, capacity)) return 0;
    for (int i = 0; i < crm_min_int(capacity, record->stick_count); i++) sticks[i] = record->sticks[i];
    return record->stick_count;
}

crmd_vec crmd_rig_point_position(const crmd_world *world, crmd_rig rig, int point) {
    const crmd_rig_record *record = crmd_find_rig_point(world, __func__, rig, point);
    return record ? crmd_export_point(world, crmd_rig_point(record, record->points[point].position)) : crmd_zero();
}

crmd_vec crmd_rig_point_velocity(const crmd_world *world, crmd_rig rig, int point) {
    const crmd_rig_record *record = crmd_find_rig_point(world, __func__, rig, point);
    return record ? record->points[point].velocity : crmd_zero();
}

crm_status crmd_rig_set_point_velocity(crmd_world *world, crmd_rig rig, int point, crmd_vec velocity) {
    crmd_rig_record *record = crmd_find_rig_point(world, __func__, rig, point);
    if (!record || !crmd_check_velocity(world, CRMD_CALL(world), "velocity", velocity)) return crmd_failure(world);
    record->points[point].velocity = velocity;
    crmd_wake_rig(world, record);
    return CRM_OK;
}

// Ties a point to a body, or with none to the world, in place of whatever held it.
static crm_status crmd_tie_point(crmd_world *world, crm_call call, crmd_rig_record *rig, int point, int body,
                                 crmd_dvec target) {
    const crmd_tie *old = crmd_tie_of(rig, point);
    const crmd_tie tie = {body ? crmd_body_handle(world, body).id : 0, point, body, target, false};
    if (old && old->handle == tie.handle && crmd_largest(crmd_abs(crmd_offset_from(old->target, target))) == 0)
        return CRM_OK;
    rig->tethers_stale |= !old || old->body || body;
    if (!old && !CRM_PUSH(&world->memory, rig->ties, tie)) {
        crmd_out_of_memory(world, call);
        return CRM_OUT_OF_MEMORY;
    }
    crmd_wake_rig(world, rig);
    if (!old) rig->points[point].tie = rig->ties.count;
    rig->ties.at[rig->points[point].tie - 1] = tie;
    return CRM_OK;
}

bool crmd_rig_point_is_held(const crmd_world *world, crmd_rig rig, int point) {
    const crmd_rig_record *record = crmd_find_rig_point(world, __func__, rig, point);
    const crmd_tie *tie = record ? crmd_tie_of(record, point) : NULL;
    // A tie to a body that has been destroyed is undone only by the next step.
    return tie && (!tie->handle || crm_slots_find(&world->bodies.slots, world->tag, tie->handle));
}

crm_status crmd_rig_pin(crmd_world *world, crmd_rig rig, int point, crmd_vec position) {
    crmd_rig_record *record = crmd_find_rig_point(world, __func__, rig, point);
    if (!record || !crmd_check_point(world, CRMD_CALL(world), "position", position)) return crmd_failure(world);
    return crmd_tie_point(world, CRMD_CALL(world), record, point, 0, crmd_import_point(world, position));
}

crm_status crmd_rig_attach(crmd_world *world, crmd_rig rig, int point, crmd_body body) {
    crmd_rig_record *record = crmd_find_rig_point(world, __func__, rig, point);
    const int index = record ? CRMD_FIND_BODY(world, body) : 0;
    if (!index) return crmd_failure(world);
    const crmd_dframe origin = crmd_origin_frame(world, index, world->bodies.transform[index]);
    const crmd_dvec offset = crmd_dvec_sub(crmd_rig_point(record, record->points[point].position), origin.position);
    return crmd_tie_point(world, CRMD_CALL(world), record, point, index, crmd_dvec_unrotate(origin.rot, offset));
}

crm_status crmd_rig_release(crmd_world *world, crmd_rig rig, int point) {
    crmd_rig_record *record = crmd_find_rig_point(world, __func__, rig, point);
    if (!record) return crmd_failure(world);
    crmd_wake_rig(world, record);
    crmd_untie(record, point);
    return CRM_OK;
}

crm_status crmd_rig_cut(crmd_world *world, crmd_rig rig, int stick) {
    crmd_rig_record *record = crmd_find_rig(world, __func__, rig);
    if (!record || !crmd_check_count(CRMD_CALL(world), "stick", stick, 0, record->stick_count - 1))
        return crmd_failure(world);
    crmd_wake_rig(world, record);
    crmd_cut_stick(record, stick);
    return CRM_OK;
}
