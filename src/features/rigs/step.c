// Each substep predicts the points' positions, projects the constraints once, and takes the velocities from the change
// of position, as position-based dynamics does (Mueller, Heidelberger, Hennix and Ratcliff, 2007).
#include "features/rigs/step.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "dynamics/islands.h"
#include "features/forces/field_sample.h"
#include "features/rigs/body_proxies.h"
#include "features/rigs/collide.h"
#include "features/rigs/fields.h"
#include "features/rigs/join.h"
#include "features/rigs/records.h"
#include "features/rigs/sleep.h"
#include "features/rigs/sticks.h"
#include "features/rigs/ties.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/divergence.h"
#include "world/events.h"

// In one rig and one step. Any more sticks wait for the next, which bounds the room that their events need.
enum { CRMD_TEARS_PER_STEP = 256 };

// Halving its substep multiplier makes a rig's strain four times as large. So it does that only below this fraction of
// its tolerance, which leaves a factor of two, and after this many seconds, which outlast a bounce.
#define CRMD_LOW_STRAIN 0.125f
#define CRMD_LOW_STRAIN_TIME 0.25f

// In substeps. A rig that asks for less than this above a whole number of them, through rounding, gets no extra one.
#define CRMD_PART_ROUNDING 0.01f

CRM_INLINE crmd_rig_record *crmd_awake_rig(const crmd_world *world, int i) {
    return &world->rigs->records.at[world->rigs->awake.at[i]];
}

bool crmd_reserve_rig_step(crmd_world *world) {
    crmd_rigs *rigs = world->rigs;
    crm_memory *memory = &world->memory;
    int events = world->pending_events.count;
    for (int i = 0; i < rigs->awake.count; i++) {
        crmd_rig_record *rig = crmd_awake_rig(world, i);
        if (rig->tethers_stale && !CRM_RESERVE(memory, rigs->tether_queue, rig->point_count + 2 * rig->stick_count))
            return false;
        events += rig->tears_left = crm_min_int(rig->tearable, CRMD_TEARS_PER_STEP);
        events++; // it may blow up
    }
    return CRM_RESERVE(memory, world->pending_events, events) && CRM_RESERVE(memory, world->events, events) &&
           CRM_RESERVE(memory, world->event_points, events) && CRM_RESERVE(memory, world->sort_buffer, 2 * events);
}

// False if it is at its highest.
static bool crmd_double_rig_rate(crmd_rig_record *rig) {
    if (rig->substep_multiplier == CRMD_MAX_SUBSTEP_MULTIPLIER) return false;
    crmd_tolerate_errors(rig);
    rig->substep_multiplier *= 2;
    rig->rate *= 2;
    return true;
}

static bool crmd_rig_has_springs(const crmd_rig_record *rig) {
    bool has_springs = rig->elastic;
    for (int i = 0; i < rig->bend_count && !has_springs; i++) has_springs = rig->bends[i].compliance > 0;
    return has_springs;
}

static void crmd_begin_rig(crmd_world *world, crmd_rig_record *rig) {
    if (rig->tethers_stale) crmd_find_tethers(world, rig);
    crmd_measure_spans(rig);
    for (int i = 0; i < rig->group_count; i++) rig->groups[i].aabb = crmd_bounds_empty();
    // Rigid sticks stretch alike at any frame rate. Springs gain from a short step, as they near their own stiffness.
    const float step_rate = world->solver->context.inv_h;
    const float world_rate = crmd_rig_has_springs(rig) ? step_rate : crm_min(world->substep_rate, step_rate);
    rig->rate = (float)rig->substep_multiplier * world_rate;
    while (rig->rate < rig->min_rate && crmd_double_rig_rate(rig)) rig->low_strain_time = 0;
    rig->pushes = false;
    world->stats.awake_points += rig->point_count;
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
    rig->touched = rig->grounded = false;

    crmd_follow_anchors(substep);
    if (rig->anchored) crmd_solve_tethers(rig);
    for (int i = 0; i < rig->bend_count; i++) crmd_solve_bend(substep, &rig->bends[i]);
    crmd_solve_sticks(substep);
    crmd_collide_points(substep);
    crmd_solve_attachments(substep);

    for (int i = 0; i < rig->point_count; i++)
        rig->points[i].velocity =
            crmd_add_scaled(late, crmd_sub(rig->deltas[i].delta, rig->points[i].previous_delta), rate);
    if (has_regions && !held) crmd_apply_fields_to_rig(substep->world, rig, 0.5f * seconds);
}

// A stick stretches by its tension times the square of the substep, over the mass of its points. So a rig under a load
// that its tethers do not carry cuts its substeps shorter.
static void crmd_adjust_multiplier(crmd_rig_record *rig, float seconds) {
    rig->low_strain_time = rig->strain < CRMD_LOW_STRAIN * rig->tolerance ? rig->low_strain_time + seconds : 0;
    if (rig->strain > rig->tolerance) crmd_double_rig_rate(rig);
    if (rig->low_strain_time > CRMD_LOW_STRAIN_TIME && rig->rate >= 2 * rig->min_rate && rig->substep_multiplier > 1) {
        rig->substep_multiplier /= 2;
        rig->rate /= 2;
        rig->low_strain_time = 0;
    }
    rig->strain = 0;
}

// Takes rigs through one of the solver's substeps. They may share a body, so all cut it into the same parts.
static void crmd_substep_rigs(crmd_world *world, const crmd_coupled_substep *coupled) {
    crmd_rig_record *records = world->rigs->records.at;
    const float seconds = world->seconds / (float)coupled->substeps;
    float max_rate = 0;
    for (int i = 0; i < coupled->object_count; i++) max_rate = crm_max(max_rate, records[coupled->objects[i]].rate);
    const int parts = 1 + (int)crm_max(max_rate * seconds - CRMD_PART_ROUNDING, 0);
    crmd_rig_substep substep = {world, NULL, coupled->island, 1, parts, 0, seconds / (float)parts, 1};
    for (; substep.part <= parts; substep.part++) {
        substep.time = seconds * ((float)coupled->index + (float)substep.part / (float)parts);
        for (int i = 0; i < coupled->body_count; i++) crmd_advance_body_proxy(&substep, &coupled->bodies[i]);
        for (int i = 0; i < coupled->object_count; i++) {
            substep.rig = &records[coupled->objects[i]];
            const float excess_rate = crm_max(1 / (substep.h * substep.rig->rate), 1);
            substep.excess_rate_squared = excess_rate * excess_rate;
            crmd_substep_rig(&substep);
            if (substep.part < parts) continue;
            crmd_tear_sticks(&substep);
            crmd_adjust_multiplier(substep.rig, seconds);
        }
    }
}

void crmd_substep_coupled_rigs(crmd_world *world, const crmd_coupled_substep *substep) {
    for (int i = 0; substep->index == 0 && i < substep->object_count; i++)
        crmd_begin_rig(world, &world->rigs->records.at[substep->objects[i]]);
    for (int i = 0; i < substep->body_count; i++) crmd_sync_body_proxy(world, substep, &substep->bodies[i]);
    if (substep->index == substep->substeps) return;
    crmd_substep_rigs(world, substep);
    for (int i = 0; i < substep->body_count; i++)
        substep->bodies[i].push = world->rigs->proxies.at[substep->bodies[i].body].push;
}

static void crmd_step_lone_rig(crmd_world *world, int index) {
    crmd_coupled_substep substep = {-1, 0, world->solver->context.substeps, &index, 1, NULL, 0};
    for (; substep.index < substep.substeps; substep.index++) crmd_substep_coupled_rigs(world, &substep);
}

// Moves a rig's base to its first point, once that has gone far. What rounding loses goes into the deltas.
static void crmd_rebase_rig(const crmd_world *world, crmd_rig_record *rig) {
    if (!(crmd_length(rig->points[0].position) > CRMD_BASE_RANGE * world->unit)) return;
    const crmd_vec base = crmd_add(rig->base, rig->points[0].position);
    const crmd_dvec shift = crmd_dvec_sub(crmd_dvec_of(rig->base), crmd_dvec_of(base));
    rig->base = base;
    for (int i = 0; i < rig->point_count; i++) {
        const crmd_dvec position = crmd_point_at(shift, rig->points[i].position);
        rig->points[i].position = crmd_dvec_round(position);
        rig->deltas[i].delta = crmd_add(rig->deltas[i].delta, crmd_dvec_residual(position));
    }
}

static void crmd_end_rig(crmd_world *world, crmd_rig_record *rig) {
    float max_distance_squared = 0;
    for (int i = 0; i < rig->point_count; i++) {
        crmd_point *point = &rig->points[i];
        crmd_vec *delta = &rig->deltas[i].delta;
        const crmd_vec position = crmd_add(point->position, *delta);
        max_distance_squared = crm_max(max_distance_squared, crmd_length_squared(crmd_sub(position, point->position)));
        // What rounding loses is kept for the next step, where it would otherwise turn into velocity.
        *delta = crmd_sub(*delta, crmd_sub(position, point->position));
        point->position = position;
    }
    crmd_rebase_rig(world, rig);
    crmd_bound_rig(world, rig);
    crmd_time_rig_rest(world, rig, crm_sqrt(max_distance_squared));
}

static bool crmd_rig_is_in_range(const crmd_world *world, const crmd_rig_record *rig) {
    bool in_range = true;
    for (int i = 0; i < rig->point_count; i++)
        in_range &= crmd_point_is_in_range(
                        world, crmd_rig_point(rig, crmd_add(rig->points[i].position, rig->deltas[i].delta))) &&
                    crmd_speed_is_in_range(world, rig->points[i].velocity);
    return in_range;
}

// A rig that has blown up sleeps where the step found it.
static void crmd_stop_diverged_rig(crmd_world *world, int index) {
    crmd_rig_record *rig = &world->rigs->records.at[index];
    for (int i = 0; i <= rig->point_count; i++) rig->deltas[i].delta = crmd_zero();
    for (int i = 0; i < rig->batch_count; i++) rig->batches[i].tolerated_stretch = crm_lanes_zero();
    for (int i = 0; i < rig->bend_count; i++) rig->tolerated_angles[i] = 0;
    rig->anchor_velocity = crmd_zero();
    rig->strain = rig->sleep_time = 0;
    crmd_sleep_rig(world, rig);
    crmd_pending_event pending = crmd_blow_up_event(crmd_rig_point(rig, rig->points[0].position));
    pending.event.rig = crmd_rig_handle(world, index);
    if (crmd_wants_event(world, CRM_BLOW_UP)) {
        CRM_ASSERT(world->pending_events.count < world->pending_events.capacity);
        world->pending_events.at[world->pending_events.count++] = pending;
    }
    world->stats.blow_ups++;
}

void crmd_finish_rigs(crmd_world *world) {
    const crmd_rigs *rigs = world->rigs;
    for (int i = 0; i < rigs->awake.count; i++) {
        crmd_rig_record *rig = crmd_awake_rig(world, i);
        if (!rig->body) crmd_step_lone_rig(world, rigs->awake.at[i]);
        if (crmd_rig_is_in_range(world, rig))
            crmd_end_rig(world, rig);
        else
            crmd_stop_diverged_rig(world, rigs->awake.at[i]);
    }
    crmd_store_body_proxies(world);
}

void crmd_undo_rigs(crmd_world *world) {
    for (int i = 0; i < world->rigs->awake.count; i++) {
        crmd_rig_record *rig = crmd_awake_rig(world, i);
        if (!rig->body) continue;
        for (int point = 0; point < rig->point_count; point++) {
            rig->points[point].velocity = rig->start_velocities[point];
            rig->deltas[point].delta = crmd_zero();
        }
    }
}
