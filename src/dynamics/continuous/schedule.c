// The first sweep of each pair runs in parallel, and the results are queued in order of pair. After an impact, only the
// pairs of the bodies that it moved are swept again.
#include "dynamics/continuous/schedule.h"

#include "base/bits.h"
#include "base/heap.h"
#include "base/thread_pool.h"
#include "collision/broad_phase.h"
#include "collision/narrow_phase.h"
#include "collision/pair_culling.h"
#include "collision/pairs.h"
#include "collision/proxies.h"
#include "collision/terrain_pairs.h"
#include "collision/world_manifold.h"
#include "dynamics/continuous/sweep.h"
#include "dynamics/continuous/trajectories.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/tuning.h"
#include "world/work.h"

// Replaces whatever a pair had in the queue. False when memory runs out.
static bool crmd_queue_impact(crmd_world *world, int pair, double time) {
    crmd_toi_pair *toi = crmd_toi_pair_of(world, pair);
    if (time > (double)world->seconds) {
        if (toi) toi->sequence = 0;
        return true;
    }
    toi = crmd_acquire_toi_pair(world, pair);
    if (!toi) return false;
    toi->sequence = ++world->impacts->sequence;
    toi->core_sweep = world->pairs.pair[pair].core_sweep;
    const crm_heap_entry entry = {time, toi->sequence, pair};
    return crm_heap_push(&world->memory, &world->impacts->queue, entry);
}

bool crmd_reschedule_pair(crmd_world *world, int pair, double time) {
    pair = crmd_parent_pair(world, pair);
    const crmd_toi_pair *toi = crmd_toi_pair_of(world, pair);
    crmd_count_work(world, CRMD_WORK_OF_SWEEP, 1);
    return crmd_queue_impact(world, pair, toi && toi->ignored ? (double)CRM_HUGE : crmd_sweep_pair(world, pair, time));
}

bool crmd_find_trajectory_pairs(crmd_world *world, int body) {
    const crmd_path path = crmd_trajectory_of(world, body)->path;
    const float remaining = (float)((double)world->seconds - path.start);
    const crmd_dframe from = crmd_path_frame(&path, path.start);
    crmd_motion_bound bound = crmd_motion_bound_make(from, crmd_path_delta(&path, remaining), path.acceleration,
                                                     remaining, crmd_spin_scale(path.rate, remaining));
    bound.margin = crm_min(bound.angle, 2) * crmd_length(path.center);
    const int first_old_edge = world->bodies.record[body].first_edge;
    if (!crmd_enlarge_fat_aabbs(world, body, &bound)) return true;
    if (!crmd_find_pairs_of(world, body)) return false;
    for (int edge = world->bodies.record[body].first_edge; edge != first_old_edge; edge = crmd_next_edge(world, edge)) {
        if (!(world->pairs.flags[edge / 2] & CRMD_PAIR_SENSOR)) continue;
        crmd_toi_pair *toi = crmd_acquire_toi_pair(world, edge / 2);
        if (!toi) return false;
        toi->sensor_time = path.start;
    }
    return true;
}

bool crmd_reschedule_body(crmd_world *world, int body, double time, const int *done, int done_count) {
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        crmd_prefetch_swept_shape(world, crmd_edge_other(world, edge), world->pairs.pair[edge / 2].shape[1 - edge % 2]);
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        bool skip = !crmd_pair_has_impacts(world, edge / 2);
        for (int i = 0; i < done_count; i++) skip |= done[i] == crmd_edge_other(world, edge);
        if (skip) continue;
        if (!crmd_reschedule_pair(world, edge / 2, time)) return false;
        // A part that turned out not to be hit stays so while the others are tried, until the body's path has changed.
        for (int sub = edge % 2 ? crmd_next_sub_pair(world, edge / 2) : 0; sub; sub = crmd_next_sub_pair(world, sub))
            if (world->pairs.pair[sub].toi_pair) crmd_toi_pair_of(world, sub)->just_resolved = false;
    }
    return true;
}

// Whether a deep pair has a jointed body that has come to rest under a load, and is not passing through anything fixed.
static bool crmd_jointed_pair_is_at_rest(const crmd_world *world, int index, float travel) {
    const crmd_pair *pair = &world->pairs.pair[index];
    if (travel > pair->slop) return false;
    if (crmd_pair_is_dynamic_and_jointed(world, index)) return true;
    if (!world->bodies.record[world->pairs.bodies[index].body[1]].joint_count) return false;
    crmd_world_manifold manifold;
    crmd_cached_manifold(world, index, world->bodies.transform, &manifold);
    return manifold.separation > -(CRMD_CORE_FRACTION + 1.5f * CRMD_CORE_SINK_FRACTION) * pair->core_depth;
}

// The same question as the next function's, for a terrain pair.
static bool crmd_terrain_pair_needs_sweep(crmd_world *world, int index) {
    const crmd_pair *pair = &world->pairs.pair[index];
    const int *body = world->pairs.bodies[index].body;
    if (crmd_may_reach_edits(world, index)) crmd_pair_set(world, index, CRMD_PAIR_STALE);
    const unsigned flags = world->pairs.flags[index];
    const float travel = crmd_terrain_pair_travel(world, index), deep = CRMD_CORE_FRACTION * pair->core_depth;
    if (flags & CRMD_PAIR_STALE) return true;
    const float clearance = pair->separation - world->bodies.sweep[body[1]].sagitta;
    const bool must_not_sink = (flags & (CRMD_PAIR_CONTINUOUS | CRMD_PAIR_BOUNCY)) || (pair->traits & CRMD_NEAR_BOUNCY);
    if (travel - clearance >= (must_not_sink ? 0 : deep)) return true;
    const float arc =
        world->bodies.sweep[body[0]].last_arc +
        crm_min(world->bodies.sweep[body[1]].last_arc, crmd_spin_length(world->bodies.delta[body[1]].angular) *
                                                           world->shapes.record[pair->shape[1]].max_extent);
    for (int sub = crmd_next_sub_pair(world, index); sub; sub = crmd_next_sub_pair(world, sub)) {
        const bool too_deep =
            (world->pairs.flags[sub] & CRMD_PAIR_DEEP) && !crmd_jointed_pair_is_at_rest(world, sub, travel);
        if (world->pairs.point_count[sub] && (too_deep || arc > 0.5f * deep)) return true;
    }
    return false;
}

// Whether the bounding spheres of two dynamic bodies were apart all through what the solver did with them.
static bool crmd_spheres_stay_apart(const crmd_world *world, int index) {
    if (world->pairs.flags[index] & CRMD_PAIR_FIXED) return false;
    const crmd_body_table *bodies = &world->bodies;
    const int *body = world->pairs.bodies[index].body;
    const crmd_body_sweep *a = &bodies->sweep[body[0]], *b = &bodies->sweep[body[1]];
    const crmd_vec offset =
        crmd_offset_from(bodies->start_transform[body[0]].position, bodies->start_transform[body[1]].position);
    return crmd_bounding_distance(a, b, offset, crmd_sub(b->last_delta, a->last_delta)) > 2 * (a->sagitta + b->sagitta);
}

// Whether what the bodies did in the solver could have made a pair hit, or pass through.
CRM_INLINE bool crmd_pair_needs_sweep(const crmd_world *world, int index) {
    const unsigned flags = world->pairs.flags[index];
    const crmd_pair *pair = &world->pairs.pair[index];
    const crmd_body_sweep *a = &world->bodies.sweep[world->pairs.bodies[index].body[0]],
                          *b = &world->bodies.sweep[world->pairs.bodies[index].body[1]];
    const float arc = a->last_arc + b->last_arc, deep = CRMD_CORE_FRACTION * pair->core_depth;
    const float travel = crmd_distance(a->last_delta, b->last_delta) + arc;
    // The solver's linearisation of a contact holds unless the bodies turn far.
    if (world->pairs.point_count[index])
        return ((flags & CRMD_PAIR_DEEP) && !crmd_jointed_pair_is_at_rest(world, index, travel)) || arc > 0.5f * deep;
    if (!(flags & (CRMD_PAIR_SENSOR | CRMD_PAIR_CONTINUOUS)))
        return travel - pair->separation > deep &&
               ((flags & CRMD_PAIR_STALE) || !crmd_pair_can_skip_manifold(world, index, flags, travel)) &&
               !crmd_spheres_stay_apart(world, index);
    if ((flags & (CRMD_PAIR_SENSOR | CRMD_PAIR_TOUCHING)) == (CRMD_PAIR_SENSOR | CRMD_PAIR_TOUCHING)) return true;
    return travel + a->sagitta + b->sagitta >= pair->separation;
}

// Of a word of awake pairs, those that have a fast body, or that were flagged for a sweep.
static uint64_t crmd_sweep_candidates(const crmd_world *world, int word) {
    uint64_t candidates = 0;
    for (uint64_t rest = world->pairs.awake.at[word]; rest; rest &= rest - 1) {
        const int bit = crm_lowest_bit(rest), index = word * 64 + bit, *body = world->pairs.bodies[index].body;
        const uint32_t fast = (world->bodies.sweep[body[0]].flags | world->bodies.sweep[body[1]].flags) & CRMD_IS_FAST,
                       flagged = world->pairs.flags[index] & (CRMD_PAIR_SENSOR | CRMD_PAIR_CONTINUOUS | CRMD_PAIR_DEEP);
        CRM_PREFETCH(&world->pairs.pair[fast ? index : 0]);
        candidates |= (uint64_t)crm_both((fast | flagged) != 0, world->pairs.role[index] != CRMD_SUB_PAIR) << bit;
    }
    return candidates;
}

// Sets a bit in pairs.serial for each pair that hits within the step, and for each sensor pair that needs a sweep.
static void crmd_first_sweep_task(void *context, int begin, int end, int worker) {
    (void)worker;
    crmd_world *world = (crmd_world *)context;
    int sweeps = 0;
    for (int word = begin; word < end; word++) {
        uint64_t hitting = 0;
        for (uint64_t remaining = crmd_sweep_candidates(world, word); remaining; remaining &= remaining - 1) {
            const int index = word * 64 + crm_lowest_bit(remaining);
            if (!(world->pairs.role[index] == CRMD_PLAIN_PAIR ? crmd_pair_needs_sweep(world, index)
                                                              : crmd_terrain_pair_needs_sweep(world, index)))
                continue;
            if (world->pairs.point_count[index]) crmd_pair_set(world, index, CRMD_PAIR_STALE);
            const double time = (world->pairs.flags[index] & CRMD_PAIR_SENSOR) ? 0 : crmd_sweep_pair(world, index, 0);
            world->pairs.pair[index].first_toi = time;
            sweeps++;
            if (time <= (double)world->seconds) hitting |= remaining & (~remaining + 1);
        }
        world->pairs.serial.at[word] = hitting;
    }
    crmd_count_parallel_work(world, CRMD_WORK_OF_SWEEP * sweeps);
}

bool crmd_schedule_impacts(crmd_world *world) {
    const crm_bits *hitting = &world->pairs.serial;
    crm_parallel_for(&world->pool, crmd_first_sweep_task, world, world->pairs.awake.count, CRMD_PAIR_GRAIN);
    crmd_collect_work(world);
    for (int pair = crm_bits_next(hitting, 0); pair >= 0; pair = crm_bits_next(hitting, pair + 1)) {
        const bool queued = (world->pairs.flags[pair] & CRMD_PAIR_SENSOR)
                                ? crmd_acquire_toi_pair(world, pair) != NULL
                                : crmd_queue_impact(world, pair, world->pairs.pair[pair].first_toi);
        if (!queued) return false;
    }
    return true;
}
