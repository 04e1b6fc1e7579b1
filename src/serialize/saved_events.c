// An event's point is stored in doubles at the end of its record. Older files have only the event's own.
#include "serialize/saved_events.h"

#include "base/memory.h"
#include "serialize/layouts.h"
#include "world/events.h"

// Nothing computes with the point, so any bits will do.
static const crm_field crmd_pending_event_layout[] = {
    CRM_NESTED(crmd_pending_event, event, CRM_MEANING, crmd_event_layout),
    CRM_ADDED(crmd_pending_event, point, CRM_AS_LONG, CRM_DOUBLES_VERSION), CRM_END(crmd_pending_event, "")};

static void crmd_upgrade_event(const crm_archive *archive, crmd_pending_event *loaded) {
    if (archive->version < CRM_DOUBLES_VERSION) loaded->point = crmd_dvec_of(loaded->event.point);
}

static bool crmd_serialize_published_events(crm_archive *archive, crmd_world *world) {
    crmd_pending_event record;
    const crm_record_part parts[] = {CRM_ONE(crmd_pending_event_layout, record)};
    const int count = CRM_SECTION(archive, "EVTS", world->events.count, parts);
    if (archive->in) {
        if (!crm_expect_memory(archive, CRM_RESERVE(&world->memory, world->events, count) &&
                                            CRM_RESERVE(&world->memory, world->event_points, count)))
            return false;
        world->events.count = world->event_points.count = count;
    }
    for (int i = 0; i < count; i++) {
        CRM_CLEAR(record);
        if (!archive->in) record.event = world->events.at[i], record.point = world->event_points.at[i];
        if (!crm_serialize_record(archive, 0)) return false;
        crmd_upgrade_event(archive, &record);
        if (archive->in) world->events.at[i] = record.event, world->event_points.at[i] = record.point;
    }
    return crm_archive_ok(archive);
}

bool crmd_serialize_events(crm_archive *archive, crmd_world *world) {
    crmd_refresh_event_points(world);
    if (!crmd_serialize_published_events(archive, world) ||
        !CRM_SERIALIZE_ARRAY(archive, "NEWS", crmd_pending_event_layout, world->pending_events))
        return false;
    for (int i = 0; i < world->pending_events.count; i++) crmd_upgrade_event(archive, &world->pending_events.at[i]);
    return true;
}
