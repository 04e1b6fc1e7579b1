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
    world->reaction_sums.count = 0;
    const int joints = world->joints.slots.all.count;
    if (!CRM_RESERVE(&world->memory, world->step_starts, world->bodies.slots.all.count) ||
        !CRM_RESERVE(&world->memory, world->reaction_sums, joints))
        return false;
    for (; world->reaction_sums.count < joints; world->reaction_sums.count++)
        CRM_CLEAR(world->reaction_sums.at[world->reaction_sums.count]);
    return true;
}

void crmd_end_step_part(crmd_world *world, float start_time, int first_event) {
    crmd_body_table *bodies = &world->bodies;
    for (int i = 0; i < bodies->stepped_count; i++) {
        const int body = bodies->stepped[i];
        if (crmd_body_is(world, body, CRMD_HAS_STEP_START)) continue;
        bodies->sweep[body].flags |= CRMD_HAS_STEP_START;
        const crmd_step_start start = {bodies->start_transform[body], body};
        world->step_starts.at[world->step_starts.count++] = start;
    }
    const crm_slots *joints = &world->joints.slots;
    for (int joint = crm_slots_next(joints, 0); joint; joint = crm_slots_next(joints, joint)) {
        const crmd_joint_reaction *reaction = &world->joints.forces[joint].reaction;
        crmd_velocity *sum = &world->reaction_sums.at[joint];
        sum->linear = crmd_add_scaled(sum->linear, reaction->force, world->seconds);
        sum->angular = crmd_spin_add_scaled(sum->angular, reaction->torque, world->seconds);
    }
    for (int i = first_event; i < world->pending_events.count; i++)
        world->pending_events.at[i].event.time += start_time;
}

void crmd_end_long_step(crmd_world *world, float seconds) {
    const crm_slots *joints = &world->joints.slots;
    for (int joint = crm_slots_next(joints, 0); joint && seconds > 0; joint = crm_slots_next(joints, joint)) {
        crmd_joint_reaction *reaction = &world->joints.forces[joint].reaction;
        reaction->force = crmd_scale(world->reaction_sums.at[joint].linear, 1 / seconds);
        reaction->torque = crmd_spin_scale(world->reaction_sums.at[joint].angular, 1 / seconds);
    }
    crmd_body_table *bodies = &world->bodies;
    const int count = world->step_starts.count;
    const bool others_moved = count > bodies->stepped_count;
    world->step_starts.count = 0;
    for (int i = 0; i < count; i++) {
        const crmd_step_start *start = &world->step_starts.at[i];
        bodies->sweep[start->body].flags &= ~(uint32_t)CRMD_HAS_STEP_START;
        if (crmd_body_is(world, start->body, CRMD_IS_AWAKE)) bodies->start_transform[start->body] = start->frame;
        if (others_moved) bodies->stepped[i] = start->body;
    }
    if (!others_moved) return;
    bodies->stepped_count = count;
    world->awake_graph_changed = true;
}
