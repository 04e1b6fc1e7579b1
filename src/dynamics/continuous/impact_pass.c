// An event-driven simulation over one step, with a priority queue of two kinds of event:
//
//   an impact           schedule.h finds its time, and resolve_impact.h resolves it and queues what follows
//   a joint projection  projection.h corrects the paths of jointed bodies, so that their joints stay closed
//
// Impacts at one instant are resolved in waves: all those that are due, together, and then those that they cause
// (Smith, Kaufman, Vouga, Tamstorf and Grinspun, "Reflections on Simultaneous Impact", 2012). So a symmetric break
// stays symmetric, and Newton's cradle sends out one ball.
//
// An entry that has been superseded stays in the queue, and is skipped because its sequence number is out of date.
#include "dynamics/continuous/impact_pass.h"

#include "base/assert.h"
#include "base/atomic.h"
#include "base/heap.h"
#include "base/memory.h"
#include "dynamics/continuous/crowds.h"
#include "dynamics/continuous/impact_island.h"
#include "dynamics/continuous/impact_joints.h"
#include "dynamics/continuous/impact_terrain.h"
#include "dynamics/continuous/resolve_impact.h"
#include "dynamics/continuous/restart.h"
#include "dynamics/continuous/schedule.h"
#include "dynamics/continuous/sensors.h"
#include "dynamics/continuous/trajectories.h"
#include "dynamics/islands.h"
#include "dynamics/joints/joint_graph.h"
#include "world/joint_records.h"
#include "world/records.h"

// A joint that a sudden swing has left separated at the end of the step is closed by a projection over the last
// substep.
static bool crmd_schedule_projections(crmd_world *world) {
    const crmd_solver *solver = world->solver;
    for (int i = 0; i < solver->joints.count; i++) {
        const int joint = solver->joints.at[i].index;
        const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
        if (!joint_edge->separated) continue;
        const int dynamic_body = joint_edge->body[joint_edge->dynamic_sides == CRMD_ONLY_B_DYNAMIC];
        if (!crmd_queue_projection(world, dynamic_body, (double)(world->seconds - solver->context.h))) return false;
    }
    return true;
}

// Whether a body has one joint and no contact, and a pair that is left to this pass.
static bool crmd_may_swing_into_impact(const crmd_world *world, int body) {
    const crmd_body_record *record = &world->bodies.record[body];
    if (record->dynamic_constraints || record->fixed_constraints > 1) return false;
    for (int edge = record->first_edge; edge; edge = crmd_next_edge(world, edge))
        if (world->pairs.flags[edge / 2] & CRMD_PAIR_CONTINUOUS) return true;
    return false;
}

// The fitted path of a flipper that reaches its limit is too slow until then, and would fall behind the ball. So it
// gets a trajectory from the start of the step.
static bool crmd_schedule_strokes(crmd_world *world) {
    const crmd_solver *solver = world->solver;
    for (int i = 0; i < solver->joints.count; i++) {
        const int joint = solver->joints.at[i].index;
        const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
        if (!crmd_one_side_is_dynamic(joint_edge->dynamic_sides) || joint_edge->broken) continue;
        const int body = joint_edge->body[joint_edge->dynamic_sides == CRMD_ONLY_B_DYNAMIC];
        if (crmd_may_swing_into_impact(world, body) && crmd_joint_reached_limit(world, joint) &&
            !crmd_queue_projection(world, body, 0))
            return false;
    }
    return true;
}

// Resolves the impact of the part that a terrain pair's sweep found, as that of a sub-pair. False when memory runs out.
static bool crmd_resolve_terrain_impact(crmd_world *world, crmd_impact_island *island, int pair, double time) {
    const int sub = crmd_sub_pair_for_impact(world, NULL, pair, world->pairs.pair[pair].toi_part, NULL);
    crmd_toi_pair *toi = crmd_acquire_toi_pair(world, sub);
    if (!toi) return false;
    toi->core_sweep = crmd_toi_pair_of(world, pair)->core_sweep;
    if (!toi->ignored && !crmd_resolve_impact(world, island, sub, time)) return false;
    // Where that part now passes through the shape, the others still do not.
    const bool needs_sweep = crmd_toi_pair_of(world, sub)->ignored && !crmd_toi_pair_of(world, pair)->sequence;
    return !needs_sweep || crmd_reschedule_pair(world, pair, time);
}

// Empties the queue, then sweeps the sensors to the end of the step. False when memory runs out.
static bool crmd_process_impact_queue(crmd_world *world) {
    crmd_impacts *impacts = world->impacts;
    if (impacts->queue.count && !CRM_RESERVE(&world->memory, impacts->scratch, (int)sizeof(crmd_impact_island)))
        return false;
    crmd_impact_island *island = (crmd_impact_island *)(void *)impacts->scratch.at;
    while (impacts->queue.count) {
        const crm_heap_entry next = crm_heap_pop(&impacts->queue);
        if (world->shapes.terrain_slots.used && !crmd_reserve_pairs(world, CRMD_MAX_IMPACT_CONTACTS + 1)) return false;
        if (next.index < 0) {
            const int body = -next.index;
            const crmd_body_trajectory *trajectory = crmd_trajectory_of(world, body);
            const bool due = !trajectory || (trajectory->sequence == next.order && !trajectory->frozen);
            if (due && !crmd_project_joints(world, island, body, next.time)) return false;
            continue;
        }
        crmd_toi_pair *toi = crmd_toi_pair_of(world, next.index);
        CRM_ASSERT(toi && toi->pair == next.index);
        if (toi->sequence != next.order) continue;
        toi->sequence = 0;
        if (next.order > impacts->wave_end || next.time > impacts->wave_time) {
            impacts->wave_end = impacts->sequence;
            impacts->wave_time = next.time;
        }
        const bool resolved = world->pairs.role[next.index] == CRMD_TERRAIN_PAIR
                                  ? crmd_resolve_terrain_impact(world, island, next.index, next.time)
                                  : crmd_resolve_impact(world, island, next.index, next.time);
        if (!resolved) return false;
    }
    for (int i = 1; i < impacts->toi_pairs.count; i++) {
        const int pair = impacts->toi_pairs.at[i].pair;
        if ((world->pairs.flags[pair] & CRMD_PAIR_SENSOR) && !crmd_sweep_sensor(world, pair, (double)world->seconds))
            return false;
    }
    return true;
}

bool crmd_resolve_impacts(crmd_world *world) {
    crmd_impacts *impacts = world->impacts;
    CRM_ASSERT(!impacts->trajectories.count && !impacts->toi_pairs.count && !impacts->queue.count);
    const bool any_separated = crm_atomic_load(&world->solver->any_joint_separated) != 0;
    if (!world->any_continuous && !world->pairs.sensors && !any_separated) return true;
    const bool resolved = crmd_schedule_strokes(world) && crmd_schedule_impacts(world) &&
                          (!any_separated || crmd_schedule_projections(world)) && crmd_process_impact_queue(world);
    if (resolved) crmd_find_crowds_of_impacts(world);
    for (int i = 1; i < impacts->trajectories.count; i++) {
        const crmd_body_trajectory *trajectory = &impacts->trajectories.at[i];
        if (resolved) crmd_finish_trajectory(world, trajectory);
        world->bodies.trajectory[trajectory->body] = 0;
    }
    for (int i = 1; i < impacts->toi_pairs.count; i++) world->pairs.pair[impacts->toi_pairs.at[i].pair].toi_pair = 0;
    impacts->trajectories.count = impacts->toi_pairs.count = impacts->queue.count = 0;
    impacts->sequence = impacts->wave_end = 0;
    return resolved;
}
