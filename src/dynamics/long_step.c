// A contact lasts for one step, and whatever meets another body later than that is an impact in time order. So the cost
// of one step grows far faster than its length: a few hundred boxes that land in a quarter of a second take forty times
// as long as they do in fifteen steps.
#include "dynamics/long_step.h"

#include "base/memory.h"
#include "world/records.h"

// s. The longest step that is taken whole, which is a little more than one at 20 Hz, and the parts of any longer.
#define CRMD_MAX_WHOLE_STEP 0.055f
#define CRMD_STEP_PART (1.0f / 30)

// So that a step of any length soon ends.
enum { CRMD_MAX_STEP_PARTS = 32 };

int crmd_step_parts(float seconds) {
    if (seconds <= CRMD_MAX_WHOLE_STEP) return 1;
    return (int)crm_min(seconds / CRMD_STEP_PART + 0.75f, (float)CRMD_MAX_STEP_PARTS);
}

bool crmd_begin_long_step(crmd_world *world) {
    world->step_starts.count = 0;
    return CRM_RESERVE(&world->memory, world->step_starts, world->bodies.slots.all.count);
}

void crmd_end_step_part(crmd_world *world, float start_time, int first_event) {
    crmd_body_table *bodies = &world->bodies;
    for (int i = 0; i < bodies->stepped_count; i++) {
        const int body = bodies->stepped[i];
        if (crmd_body_is(world, body, CRMD_HAS_STEP_START)) continue;
        bodies->sweep[body].flags |= CRMD_HAS_STEP_START;
        const crmd_step_start start = {bodies->start_transform[body].frame, body};
        world->step_starts.at[world->step_starts.count++] = start;
    }
    for (int i = first_event; i < world->pending_events.count; i++) world->pending_events.at[i].time += start_time;
}

void crmd_end_long_step(crmd_world *world) {
    crmd_body_table *bodies = &world->bodies;
    const bool others_moved = world->step_starts.count > bodies->stepped_count;
    for (int i = 0; i < world->step_starts.count; i++) {
        const crmd_step_start *start = &world->step_starts.at[i];
        bodies->sweep[start->body].flags &= ~(uint32_t)CRMD_HAS_STEP_START;
        if (crmd_body_is(world, start->body, CRMD_IS_AWAKE)) bodies->start_transform[start->body].frame = start->frame;
        if (others_moved) bodies->stepped[i] = start->body;
    }
    if (!others_moved) return;
    bodies->stepped_count = world->step_starts.count;
    world->awake_graph_changed = true;
}
