// Gathers events as they are found, and publishes them in time order at the end of a step.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

CRM_INLINE bool crmd_wants_event(const crmd_world *world, crm_event_type type) {
    return !(world->ignore_events >> type & 1);
}

// A new event that is blank but for its type and point. There must be room for it.
CRM_INTERNAL crmd_event *crmd_append_event(crmd_world *world, crm_event_type type, crmd_dvec point);

// A new event about a pair, or null when memory runs out.
CRM_INTERNAL crmd_event *crmd_add_event(crmd_world *world, crm_event_type type, int pair, float time, crmd_dvec point);

// Every begin, end, enter and exit is sent from here, which keeps them paired. False when memory runs out.
CRM_INTERNAL bool crmd_set_touching(crmd_world *world, int pair, bool touching, float time);

// An impact, as its CRM_IMPACT event describes it.
typedef struct crmd_impact_report {
    crmd_dvec point;
    crmd_vec normal;
    float time, speed, impulse, energy;
    float restitution;
} crmd_impact_report;

// Sends an event, unless the impact is slower than the world's threshold. False when memory runs out.
CRM_INTERNAL bool crmd_report_impact(crmd_world *world, int pair, const crmd_impact_report *report);

// Sends an event of another type about an impact, whose shape a is on `side`. False when memory runs out.
CRM_INTERNAL bool crmd_report_for_side(crmd_world *world, crm_event_type type, int pair, int side,
                                       const crmd_impact_report *report);

// Makes sure that crmd_publish_events will have its memory. False when that runs out.
CRM_INTERNAL bool crmd_reserve_published_events(crmd_world *world);

// Replaces the world's events with the pending ones, in time order.
CRM_INTERNAL void crmd_publish_events(crmd_world *world);

// Measures the points of the published events from the origin, unless they already are. Any number of readers may call
// it.
CRM_INTERNAL void crmd_refresh_event_points(const crmd_world *world);

// Takes back the impacts, crushes, breaks and stops of a step that failed. Begin and end events stay, and go out with
// the next step, as do all before the index `first`.
CRM_INTERNAL void crmd_withdraw_events(crmd_world *world, int first);
