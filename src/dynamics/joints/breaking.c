// A broken lane of a batch has no effective mass and no drives, so the solver goes on without it.
#include "dynamics/joints/breaking.h"

#include "base/atomic.h"
#include "base/bits.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "base/slots.h"
#include "dynamics/islands.h"
#include "dynamics/joints/articulated_inertia.h"
#include "dynamics/joints/joint_graph.h"
#include "math/vector_x8.h"
#include "world/events.h"
#include "world/joint_records.h"
#include "world/tuning.h"

float crmd_joint_overload(const crmd_world *world, int joint, crmd_vec force, crmd_spin torque) {
    const crmd_joint_setting *setting = &world->joints.setting[joint];
    return crm_max(setting->break_force > 0 ? crmd_length(force) / setting->break_force : 0,
                   setting->break_torque > 0 ? crmd_spin_length(torque) / setting->break_torque : 0);
}

void crmd_mark_joint_broken(crmd_world *world, int joint) {
    world->joints.edge[joint].broken = true;
    crm_atomic_store(&world->solver->any_joint_broken, 1);
}

CRM_INLINE crm_lanes crmd_batch_overload(const crmd_joint_batch *batch, crmd_velocity_x8 load) {
    return crm_lanes_keep(batch->intact,
                          crm_lanes_max(crm_lanes_ratio(crmd_vec_x8_length(load.linear), batch->break_force),
                                        crm_lanes_ratio(crmd_spin_x8_length(load.angular), batch->break_torque)));
}

static void crmd_disable_joint_lanes(crmd_joint_batch *batch, crm_lanes mask) {
    batch->intact = crm_lanes_select(mask, crm_lanes_zero(), batch->intact);
    for (int i = 0; i < batch->layout.rows; i++) {
        batch->rows[i].impulse = crm_lanes_keep(batch->intact, batch->rows[i].impulse);
        if (i < batch->layout.locked) continue;
        crmd_drive_x8 *drives = &batch->drives[i - batch->layout.locked];
        crm_lanes *const fields[] = {&drives->spring,    &drives->motor,   &drives->limit,
                                     &drives->stiffness, &drives->damping, &drives->max_motor};
        for (int j = 0; j < CRM_COUNT(fields); j++) *fields[j] = crm_lanes_keep(batch->intact, *fields[j]);
    }
}

// Breaks the lanes whose overload is more than `threshold`.
static void crmd_break_joint_lanes(crmd_world *world, const crmd_link_table *links, const crmd_step_context *context,
                                   crmd_joint_batch *batch, float threshold) {
    const crmd_joint_impulse impulse = crmd_total_joint_impulse(batch);
    const crmd_velocity_x8 load = crmd_next_joint_load(batch, context, impulse.about_anchor);
    const crm_lanes after = crmd_batch_overload(batch, load), mask = crm_lanes_less(crm_lanes_splat(threshold), after);
    if (!crm_lanes_bits(mask)) return;
    const crm_lanes before = crmd_batch_overload(batch, crmd_next_joint_load(batch, context, crmd_velocity_x8_zero()));
    const crm_lanes room = crm_lanes_max(crm_lanes_sub(crm_lanes_splat(1), before), crm_lanes_zero());
    // The other joints of an iterated loop could not take up what one of them gave back.
    const crm_lanes borne = crm_lanes_keep(
        mask, crmd_batch_is_iterated(batch)
                  ? crm_lanes_splat(1)
                  : crm_lanes_scale(crm_lanes_ratio(room, crm_lanes_sub(after, before)), CRMD_BORNE_SHARE));
    for (int side = 0; side < 2; side++) {
        if (!batch->dynamic[side]) continue;
        crmd_velocity_x8 sum;
        CRM_GATHER(sum, links->impulse, batch->body[side]);
        sum =
            crmd_velocity_x8_add_scaled(sum, impulse.on_body[side], crm_lanes_keep(mask, crm_lanes_offset(borne, -1)));
        CRM_SCATTER(sum, links->impulse, batch->body[side]);
    }
    batch->reaction.impulse = crmd_velocity_x8_add_scaled(batch->reaction.impulse, impulse.about_anchor, borne);
    batch->reaction.load.linear = crmd_vec_x8_select(mask, load.linear, batch->reaction.load.linear);
    batch->reaction.load.angular = crmd_spin_x8_select(mask, load.angular, batch->reaction.load.angular);
    crmd_disable_joint_lanes(batch, mask);
    for (unsigned lanes = crm_lanes_bits(mask); lanes; lanes &= lanes - 1)
        crmd_mark_joint_broken(world, batch->joint[crm_lowest_bit(lanes)]);
}

bool crmd_break_batched_joints(crmd_world *world, const crmd_link_table *links, const crmd_step_context *context,
                               crmd_joint_batch *batches, int count, int round) {
    float worst = 1;
    for (const crmd_joint_batch *batch = batches; batch < batches + count; batch++) {
        if (!batch->breakable) continue;
        const crmd_velocity_x8 load =
            crmd_next_joint_load(batch, context, crmd_total_joint_impulse(batch).about_anchor);
        float overloads[CRM_LANES];
        crm_lanes_store(overloads, crmd_batch_overload(batch, load));
        for (int lane = 0; lane < CRM_LANES; lane++)
            if (overloads[lane] > worst) worst = crm_min(overloads[lane], CRM_HUGE);
    }
    for (int i = 0; i < count && worst > 1; i++)
        if (batches[i].breakable)
            crmd_break_joint_lanes(world, links, context, &batches[i], crmd_breaking_overload(worst, round));
    for (int i = 0; i < count && worst > 1; i++) batches[i].cold |= crmd_batch_is_iterated(&batches[i]);
    return worst > 1;
}

CRM_INLINE float crmd_mean_overload(const crmd_world *world, int joint) {
    const crmd_joint_reaction *reaction = &world->joints.forces[joint].reaction;
    return world->joints.edge[joint].broken ? CRM_HUGE
                                            : crmd_joint_overload(world, joint, reaction->force, reaction->torque);
}

// The moving average lags a force that has just begun. A step that lasts as long as the average does shows it in full,
// and breaks the worst joint of each island in which none has broken yet.
static void crmd_break_by_mean_force(crmd_world *world) {
    const crmd_solver *solver = world->solver;
    if (world->seconds < 0.99f * CRMD_IMPACT_DURATION) return;
    for (int i = 0; i < solver->islands.count; i++) solver->islands.at[i].overload = 1;
    for (int i = 0; i < solver->joints.count; i++) {
        const int joint = solver->joints.at[i].index;
        if (world->joints.edge[joint].dynamic_sides == CRMD_JOINT_INACTIVE) continue; // a body has blown up
        crmd_island *island = crmd_island_of_joint(world, joint);
        const float overload = crmd_mean_overload(world, joint);
        if (overload > island->overload) island->overload = overload;
    }
    for (int i = 0; i < solver->joints.count; i++) {
        const int joint = solver->joints.at[i].index;
        if (world->joints.edge[joint].broken || world->joints.edge[joint].dynamic_sides == CRMD_JOINT_INACTIVE)
            continue;
        const float threshold = crmd_breaking_overload(crmd_island_of_joint(world, joint)->overload, 0);
        if (!(crmd_mean_overload(world, joint) > threshold)) continue;
        crmd_joint_reaction *reaction = &world->joints.forces[joint].reaction;
        reaction->load_force = reaction->force;
        reaction->load_torque = reaction->torque;
        crmd_mark_joint_broken(world, joint);
    }
}

CRM_INLINE bool crmd_joint_is_broken(const crmd_world *world, int joint) {
    return crm_slots_in_use(&world->joints.slots, joint) && world->joints.edge[joint].broken;
}

// The force at which it gave way: the load that broke it, scaled back to its threshold.
static float crmd_breaking_force(const crmd_world *world, int joint) {
    const crmd_joint_reaction *reaction = &world->joints.forces[joint].reaction;
    const float force = crmd_length(reaction->load_force) /
                        crm_max(crmd_joint_overload(world, joint, crmd_zero(), reaction->load_torque), 1);
    const float threshold = world->joints.setting[joint].break_force;
    return threshold > 0 ? crm_min(force, threshold) : force;
}

bool crmd_report_breaks(crmd_world *world) {
    if (world->joints.breakable) crmd_break_by_mean_force(world);
    if (!crm_atomic_load(&world->solver->any_joint_broken) || !crmd_wants_event(world, CRM_JOINT_BREAK)) return true;
    for (int joint = 1; joint < world->joints.slots.all.count; joint++) {
        if (!crmd_joint_is_broken(world, joint)) continue;
        if (!CRM_RESERVE(&world->memory, world->pending_events, world->pending_events.count + 1)) return false;
        crmd_event *event = crmd_append_event(world, CRM_JOINT_BREAK, crmd_joint_anchor(world, joint, 1));
        event->time = world->seconds;
        event->joint = crmd_joint_handle(world, joint);
        event->body_a = crmd_joint_body(world, joint, 0);
        event->body_b = crmd_joint_body(world, joint, 1);
        event->force = crmd_breaking_force(world, joint);
    }
    return true;
}

void crmd_finish_breaks(crmd_world *world, bool step_succeeded) {
    if (!crm_atomic_load(&world->solver->any_joint_broken)) return;
    crm_atomic_store(&world->solver->any_joint_broken, 0);
    for (int joint = 1; joint < world->joints.slots.all.count; joint++) {
        if (!crmd_joint_is_broken(world, joint)) continue;
        crmd_joint_reaction *reaction = &world->joints.forces[joint].reaction;
        reaction->load_force = crmd_zero();
        reaction->load_torque = crmd_spin_zero();
        world->joints.edge[joint].broken = false;
        if (step_succeeded) crmd_remove_joint(world, joint);
    }
}
