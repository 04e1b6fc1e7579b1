// Keeps the events of many steps, checking on the way that each step gives its own in time order.
#pragma once

#include "stage.h"

enum { EVENT_LOG_CAPACITY = 1024 };

typedef struct event_log {
    double now;                            // s stepped so far
    int count;                             // of the events kept
    crmd_event events[EVENT_LOG_CAPACITY]; // the earliest, with times counted from the first step
    int totals[CRM_STOP + 1];              // by type, kept or not
    int lost_time;
} event_log;

static inline void record_step(crmd_world *world, float seconds, event_log *logged) {
    assert_ok(crmd_world_step(world, seconds));
    int count;
    const crmd_event *events = crmd_world_events(world, &count);
    for (int i = 0; i < count; i++) {
        assert_between(events[i].time, i ? events[i - 1].time : 0, seconds);
        logged->totals[events[i].type]++;
        if (logged->count == EVENT_LOG_CAPACITY) continue;
        logged->events[logged->count] = events[i];
        logged->events[logged->count++].time += (float)logged->now;
    }
    logged->now += seconds;
    logged->lost_time += crmd_world_stats(world).lost_time;
}

static inline void record(crmd_world *world, double seconds, event_log *logged) {
    for (long left = lround(seconds * 60); left > 0; left--) record_step(world, STEP, logged);
}

// The event of a type that has `earlier` such events before it.
static inline crmd_event nth_event(const event_log *logged, crm_event_type type, int earlier) {
    for (int i = 0, seen = 0; i < logged->count; i++)
        if (logged->events[i].type == type && seen++ == earlier) return logged->events[i];
    fail_msg("wanted %d events of type %d, and there are %d", earlier + 1, type, logged->totals[type]);
    return (crmd_event){0};
}

static inline bool is_between(crmd_event event, crmd_body one, crmd_body other) {
    return (event.body_a.id == one.id && event.body_b.id == other.id) ||
           (event.body_a.id == other.id && event.body_b.id == one.id);
}
