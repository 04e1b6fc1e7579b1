// Saves and loads bodies. A file holds a body's settings and state, and its flags and inverse mass are derived again.
#include "serialize/objects.h"

#include "base/bits.h"
#include "base/memory.h"
#include "dynamics/body.h"
#include "dynamics/mass.h"
#include "serialize/layouts.h"
#include "world/checks.h"
#include "world/records.h"

typedef struct crmd_saved_body {
    crm_body_type type;
    bool disabled, awake, never_sleep, own_mass;
} crmd_saved_body;

static const crm_field crmd_saved_body_layout[] = {CRM_CHOICE(crmd_saved_body, type, CRM_MEANING, CRM_KINEMATIC),
                                                   CRM_FLAG(crmd_saved_body, disabled, CRM_MEANING),
                                                   CRM_FLAG(crmd_saved_body, awake, CRM_MEANING),
                                                   CRM_FLAG(crmd_saved_body, never_sleep, CRM_MEANING),
                                                   CRM_FLAG(crmd_saved_body, own_mass, CRM_MEANING),
                                                   CRM_END(crmd_saved_body, "")};

// What version 2 added to the end of a body's record. A body of version 1 has zeros.
typedef struct crmd_saved_body_v2 {
    float sleep_speed;
} crmd_saved_body_v2;

static const crm_field crmd_saved_body_v2_layout[] = {CRM_KEPT(crmd_saved_body_v2, sleep_speed, CRM_AS_AMOUNT),
                                                      CRM_END(crmd_saved_body_v2, "")};

// Checks a body that has been read, and derives the rest of it. Until crmd_serialize_joints is done every body is
// flagged as awake, so that nothing wakes it.
static bool crmd_finish_loading_body(crm_archive *archive, crmd_world *world, int body, const crmd_saved_body *saved,
                                     const crmd_saved_body_v2 *added) {
    crmd_body_table *bodies = &world->bodies;
    const crmd_body_record *record = &bodies->record[body];
    const bool dynamic = saved->type == CRM_DYNAMIC;
    if (!crmd_check_locks(archive->call, record->locks) ||
        !crm_check_not_negative(archive->call, "sleep_speed", added->sleep_speed) ||
        !crm_expect(archive, !dynamic || record->mass.mass > CRM_TINY, "a dynamic body has no mass") ||
        !crm_expect(archive, !saved->awake || !(saved->disabled || saved->type == CRM_STATIC),
                    "a static or disabled body is awake"))
        return false;
    bodies->sweep[body].flags = crmd_type_flag(saved->type) | CRMD_IS_AWAKE | CRMD_HAS_CUSTOM_MASS;
    crmd_set_body_flag(world, body, CRMD_HAS_APPLIED_FORCE, dynamic);
    crmd_set_body_flag(world, body, CRMD_IS_DISABLED, saved->disabled);
    crmd_set_body_flag(world, body, CRMD_NEVER_SLEEPS, saved->never_sleep);
    crmd_set_body_flag(world, body, CRMD_HAS_LOCKS, record->locks != 0);
    crmd_store_sleep_speed(world, body, added->sleep_speed);
    if (saved->awake) crm_bits_add(&bodies->awake, body);
    if (!saved->awake && !saved->disabled) CRM_CLEAR(bodies->velocity[body]);
    if (dynamic) bodies->local_center[body] = record->mass.center;
    bodies->start_transform[body] = bodies->transform[body];
    const crmd_velocity velocity = bodies->velocity[body];
    crmd_apply_mass(world, body);
    bodies->velocity[body] = velocity;
    crmd_set_body_flag(world, body, CRMD_HAS_CUSTOM_MASS, saved->own_mass);
    return true;
}

bool crmd_serialize_bodies(crm_archive *archive, crmd_world *world) {
    crmd_body_table *bodies = &world->bodies;
    crmd_saved_body saved;
    crmd_saved_body_v2 added;
    const crm_record_part parts[] = {
        CRM_ONE(crmd_saved_body_layout, saved),           CRM_EACH(crmd_dframe_layout, bodies->transform),
        CRM_EACH(crmd_velocity_layout, bodies->velocity), CRM_EACH(crmd_body_record_layout, bodies->record),
        CRM_EACH(crmd_load_layout, bodies->load),         CRM_ONE(crmd_saved_body_v2_layout, added)};
    const int part_count = CRM_COUNT(parts) - (archive->version < 2);
    if (!crmd_serialize_table_slots(archive, world, "BIDS", &bodies->slots, crmd_reserve_body) ||
        !crm_serialize_known_section(archive, "BODY", bodies->slots.used, parts, part_count))
        return false;
    for (int body = crm_slots_next(&bodies->slots, 0); body; body = crm_slots_next(&bodies->slots, body)) {
        saved.type = crmd_body_type(world, crmd_body_handle(world, body));
        saved.disabled = crmd_body_is(world, body, CRMD_IS_DISABLED);
        saved.awake = crmd_body_is(world, body, CRMD_IS_AWAKE);
        saved.never_sleep = crmd_body_is(world, body, CRMD_NEVER_SLEEPS);
        saved.own_mass = crmd_body_is(world, body, CRMD_HAS_CUSTOM_MASS);
        added.sleep_speed = archive->in ? 0 : bodies->sleep_speed[body];
        if (!crm_serialize_record(archive, body) ||
            (archive->in && !crmd_finish_loading_body(archive, world, body, &saved, &added)))
            return false;
    }
    return true;
}
