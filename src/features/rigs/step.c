// Each substep predicts the points' positions, projects the constraints once, and takes the velocities from the change
// of position, as position-based dynamics does (Mueller, Heidelberger, Hennix and Ratcliff, 2007).
#include "features/rigs/step.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "features/forces/field_sample.h"
#include "features/rigs/body_proxies.h"
#include "features/rigs/collide.h"
#include "features/rigs/fields.h"
#include "features/rigs/records.h"
#include "features/rigs/sleep.h"
#include "features/rigs/sticks.h"
#include "features/rigs/ties.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/divergence.h"
#include "world/events.h"
#include "world/tuning.h"

// In one rig and one step. Any more sticks wait for the next, which bounds the room that their events need.
enum { CRMD_TEARS_PER_STEP = 256 };

// Halving its substep multiplier makes a rig's strain four times as large. So it does that only below this fraction of
// its tolerance, which leaves a factor of two, and after this many seconds, which outlast a bounce.
#define CRMD_LOW_STRAIN 0.125f
#define CRMD_LOW_STRAIN_TIME 0.25f

// Does all that can fail. False when memory runs out.
static bool crmd_reserve_rig_step(crmd_world *world) {
    crmd_rigs *rigs = world->rigs;
    crm_memory *memory = &world->memory;
    int events = world->pending_events.count;
    for (int index = crmd_next_rig(world, 0); index; index = crmd_next_rig(world, index)) {
        crmd_rig_record *rig = &rigs->records.at[index];
        crmd_update_ties(world, rig);
        if (rig->tethers_stale && !CRM_RESERVE(memory, rigs->tether_queue, rig->point_count + 2 * rig->stick_count))
            return false;
        events += rig->tears_left = crm_min_int(rig->tearable, CRMD_TEARS_PER_STEP);
        events++; // it may blow up
    }
    return CRM_RESERVE(memory, rigs->proxies, world->bodies.slots.all.count) &&
           CRM_RESERVE(memory, rigs->pushed, world->bodies.slots.all.count) &&
           CRM_RESERVE(memory, rigs->awake, rigs->slots.used) && CRM_RESERVE(memory, world->pending_events, events) &&
           CRM_RESERVE(memory, world->events, events) && CRM_RESERVE(memory, world->sort_buffer, 2 * events);
}

static void crmd_begin_rig(crmd_world *world, crmd_rig_record *rig) {
    if (rig->tethers_stale) crmd_find_tethers(world, rig);
    crmd_measure_spans(rig);
    for (int i = 0; i < rig->group_count; i++) rig->groups[i].aabb = crmd_bounds_empty();
}

static void crmd_substep_rig(const crmd_rig_substep *substep) {
    crmd_rig_record *rig = substep->rig;
    const float seconds = substep->h, rate = 1 / seconds, drag = rig->damping * seconds;
    const float kept = 1 / (1 + drag * (1 + 0.5f * drag));
    // A rig that nothing holds moves by velocity Verlet, which is exact under gravity. With that term, one that is
    // held would lie still with a velocity.
    const crmd_vec velocity_change = crmd_scale(substep->world->gravity, seconds);
    const bool held = rig->ties.count || rig->touched, has_regions = crmd_has_regions(substep->world);
    const crmd_vec late = held ? crmd_zero() : crmd_scale(velocity_change, 0.5f);
    if (has_regions) crmd_apply_fields_to_rig(substep->world, rig, held ? seconds : 0.5f * seconds);
    const crmd_vec early = crmd_sub(velocity_change, late);
    for (int i = 0; i < rig->point_count; i++) {
        crmd_point *point = &rig->points[i];
        point->previous_delta = rig->deltas[i].delta;
        rig->deltas[i].delta =
            crmd_add_scaled(point->previous_delta, crmd_add_scaled(early, point->velocity, kept), seconds);
    }
    rig->touched = false;

    crmd_follow_ties(substep, false);
    if (rig->anchored) crmd_solve_tethers(rig);
    for (int i = 0; i < rig->bend_count; i++) crmd_solve_bend(substep, &rig->bends[i]);
    crmd_solve_sticks(substep);
    crmd_collide_points_with_bodies(substep);
    crmd_solve_attachments(substep);
    crmd_follow_ties(substep, true);
    crmd_stop_points_at_shapes(substep);

    for (int i = 0; i < rig->point_count; i++)
        rig->points[i].velocity =
            crmd_add_scaled(late, crmd_sub(rig->deltas[i].delta, rig->points[i].previous_delta), rate);
    if (has_regions && !held) crmd_apply_fields_to_rig(substep->world, rig, 0.5f * seconds);
}

// A stick stretches by its tension times the square of the substep, over the mass of its points. So a rig under a load
// that its tethers do not carry cuts its substeps shorter.
static void crmd_adjust_multiplier(crmd_rig_record *rig, float seconds) {
    rig->low_strain_time = rig->strain < CRMD_LOW_STRAIN * rig->tolerance ? rig->low_strain_time + seconds : 0;
    if (rig->strain > rig->tolerance && rig->substep_multiplier < CRMD_MAX_SUBSTEP_MULTIPLIER) {
        rig->substep_multiplier *= 2;
        crmd_tolerate_stretch(rig);
    }
    if (rig->low_strain_time > CRMD_LOW_STRAIN_TIME && rig->substep_multiplier > 1) {
        rig->substep_multiplier /= 2;
        rig->low_strain_time = 0;
    }
    rig->strain = 0;
}

// Rigs may share a body, so they keep in time with each other.
static void crmd_substep_rigs(crmd_world *world, int substep, float seconds) {
    const crmd_rigs *rigs = world->rigs;
    int parts = 1;
    for (int i = 0; i < rigs->awake.count; i++)
        parts = crm_max_int(parts, rigs->records.at[rigs->awake.at[i]].substep_multiplier);
    CRM_ASSERT(parts <= CRMD_MAX_SUBSTEP_MULTIPLIER && !(parts & (parts - 1)));
    for (int part = 1; part <= parts; part++) {
        for (int i = 0; i < rigs->awake.count; i++) {
            crmd_rig_record *rig = &rigs->records.at[rigs->awake.at[i]];
            if (part * rig->substep_multiplier & (parts - 1)) continue;
            const crmd_rig_substep part_step = {world, rig, seconds * ((float)substep + (float)part / (float)parts),
                                                seconds / (float)rig->substep_multiplier};
            crmd_substep_rig(&part_step);
            if (part < parts) continue;
            crmd_tear_sticks(&part_step);
            crmd_adjust_multiplier(rig, seconds);
        }
    }
}

static void crmd_end_rig(const crmd_world *world, crmd_rig_record *rig) {
    crmd_bounds aabb = crmd_bounds_empty();
    float max_distance_squared = 0;
    for (int i = 0; i < rig->point_count; i++) {
        crmd_point *point = &rig->points[i];
        crmd_vec *delta = &rig->deltas[i].delta;
        const crmd_vec position = crmd_add(point->position, *delta);
        max_distance_squared = crm_max(max_distance_squared, crmd_length_squared(crmd_sub(position, point->position)));
        // What rounding loses is kept for the next step, where it would otherwise turn into velocity.
        *delta = crmd_sub(*delta, crmd_sub(position, point->position));
        point->position = position;
        aabb = crmd_bounds_join(aabb, crmd_bounds_make(position, position));
    }
    rig->aabb = crmd_bounds_grow(aabb, rig->radius + CRMD_SLOP * world->unit);
    const float sleep_speed = rig->anchored || rig->touched ? CRMD_RIG_SLEEP_SPEED : CRMD_FREE_SLEEP_SPEED;
    const bool resting =
        crm_sqrt(max_distance_squared) < sleep_speed * world->unit * world->seconds && !rig->never_sleep;
    rig->sleep_time = resting ? rig->sleep_time + world->seconds : 0;
}

static bool crmd_rig_is_in_range(const crmd_world *world, const crmd_rig_record *rig) {
    bool in_range = true;
    for (int i = 0; i < rig->point_count; i++)
        in_range &= crmd_point_is_in_range(world, crmd_add(rig->points[i].position, rig->deltas[i].delta)) &&
                    crmd_speed_is_in_range(world, rig->points[i].velocity);
    return in_range;
}

static void crmd_undo_body_proxy_pushes(crmd_rig_neighbor_query *walk, int body, uint64_t handle) {
    (void)handle;
    crmd_body_proxy *proxy = &walk->world->rigs->proxies.at[body];
    CRM_CLEAR(proxy->velocity_change);
    CRM_CLEAR(proxy->offset);
}

// A rig that has blown up sleeps where the step found it, and its pushes on the bodies around it are taken back.
static void crmd_stop_diverged_rig(crmd_world *world, int index) {
    crmd_rig_record *rig = &world->rigs->records.at[index];
    for (int i = 0; i <= rig->point_count; i++) rig->points[i].velocity = rig->deltas[i].delta = crmd_zero();
    for (int i = 0; i < rig->batch_count; i++) rig->batches[i].tolerated_stretch = crm_lanes_zero();
    crmd_end_rig(world, rig);
    crmd_query_rig_neighbors(world, rig, crmd_undo_body_proxy_pushes);
    rig->anchor_velocity = crmd_zero();
    rig->strain = rig->sleep_time = 0;
    rig->awake = false;
    rig->surroundings_hash = crmd_hash_rig_surroundings(world, rig);
    crmd_event event = crmd_blow_up_event(rig->points[0].position, 0);
    event.rig = crmd_rig_handle(world, index);
    if (crmd_wants_event(world, CRM_BLOW_UP)) {
        CRM_ASSERT(world->pending_events.count < world->pending_events.capacity);
        world->pending_events.at[world->pending_events.count++] = event;
    }
    world->stats.blow_ups++;
}

bool crmd_step_rigs(crmd_world *world, int substeps) {
    crmd_rigs *rigs = world->rigs;
    if (!rigs) return true;
    rigs->pushed.count = rigs->awake.count = rigs->aabb_revision = 0;
    if (!rigs->slots.used) return true;
    if (!crmd_reserve_rig_step(world)) return false;
    rigs->step_count++;
    for (int index = crmd_next_rig(world, 0); index; index = crmd_next_rig(world, index)) {
        crmd_rig_record *rig = &rigs->records.at[index];
        if (!rig->awake && rig->surroundings_hash != crmd_hash_rig_surroundings(world, rig)) crmd_wake_rig(world, rig);
        if (!rig->awake) continue;
        crmd_begin_rig(world, rig);
        rigs->awake.at[rigs->awake.count++] = index;
        world->stats.awake_points += rig->point_count;
    }
    for (int substep = 0; substep < substeps; substep++)
        crmd_substep_rigs(world, substep, world->seconds / (float)substeps);
    for (int i = 0; i < rigs->awake.count; i++) {
        crmd_rig_record *rig = &rigs->records.at[rigs->awake.at[i]];
        if (crmd_rig_is_in_range(world, rig))
            crmd_end_rig(world, rig);
        else
            crmd_stop_diverged_rig(world, rigs->awake.at[i]);
    }
    for (int i = 0; i < rigs->pushed.count; i++) crmd_store_body_proxy(world, rigs->pushed.at[i]);
    return true;
}
