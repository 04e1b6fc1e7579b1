// The first sweep of each pair runs in parallel, and the results are queued in order of pair. After an impact, only the
// pairs of the bodies that it moved are swept again.
#include "dynamics/continuous/schedule.h"

#include "base/bits.h"
#include "base/heap.h"
#include "base/thread_pool.h"
#include "collision/broad_phase.h"
#include "collision/narrow_phase.h"
#include "collision/pairs.h"
#include "collision/proxies.h"
#include "collision/special_manifolds.h"
#include "collision/world_manifold.h"
#include "dynamics/continuous/trajectories.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/tuning.h"

bool crmd_pair_uses_core_sweep(const crmd_world *world, int index) {
    const unsigned flags = world->pairs.flags[index];
    const int *body = world->pairs.bodies[index].body;
    const bool had_impact = world->bodies.trajectory[body[0]] || world->bodies.trajectory[body[1]];
    if (world->pairs.point_count[index] && !had_impact) return true;
    if (flags & CRMD_PAIR_BOUNCY) return crmd_jointed_pair_keeps_hitting(world, index);
    return !(flags & CRMD_PAIR_CONTINUOUS) && crmd_impact_would_propagate(world, index, flags);
}

// A closing speed under this fraction of the bodies' speeds may be rounding.
#define CRMD_CLOSING_ROUNDING 1e-4f

// Whether a point that touches is closing faster than a sweep allows, and than rounding could explain.
static bool crmd_manifold_closes(const crmd_world_manifold *manifold, const crmd_swept_shape shapes[2],
                                 const crmd_toi_query *query) {
    crmd_velocity velocity[2];
    for (int side = 0; side < 2; side++) {
        const crmd_path *path = &shapes[side].path;
        const crmd_velocity pivot = {
            crmd_add_scaled(path->velocity, path->acceleration, (float)(query->from - path->start)), path->rate};
        velocity[side].linear = crmd_point_velocity(&pivot, crmd_rotate(manifold->body[side].rot, path->center));
        velocity[side].angular = path->rate;
    }
    const float threshold = query->max_closing_speed +
                            CRMD_CLOSING_ROUNDING * (crmd_length(velocity[0].linear) + crmd_length(velocity[1].linear));
    for (int i = 0; i < manifold->count; i++)
        if (manifold->points[i].separation < query->target + CRMD_TOUCHING_SLOPS * query->slop &&
            crmd_manifold_closing_speed(manifold, i, &velocity[0], &velocity[1]) > threshold)
            return true;
    return false;
}

// A sweep knows only the two convex shapes. Given its time of impact in query.from, this returns the true one. There is
// none on the open side of a one-way shape. A shape that is only sliding onto a part of terrain is swept against the
// part's supporting plane instead, which it must reach before it can hit the part.
static double crmd_filter_hit(const crmd_world *world, const crmd_pair *pair, const crmd_swept_shape shapes[2],
                              crmd_toi_query query) {
    crmd_world_manifold manifold;
    for (int side = 0; side < 2; side++) manifold.body[side] = crmd_path_frame(&shapes[side].path, query.from);
    const crmd_manifold_status status = crmd_collide_pair(world, pair, pair->slop, &query.cache, &manifold);
    if (status == CRMD_MANIFOLD_PASSES_THROUGH && manifold.separation < pair->slop) return query.to + 1;
    if (status >= CRMD_MANIFOLD_CORNER_TO_CORNER || !(pair->traits & CRMD_ON_TERRAIN) ||
        crmd_manifold_closes(&manifold, shapes, &query))
        return query.from;
    query.max_closing_speed = CRM_HUGE;
    const crmd_convex *part = &shapes[0].convex,
                      half_space = {CRM_PLANE, 0, crmd_unrotate(manifold.shape_rot[0], manifold.normal), NULL};
    const crmd_vec support_point =
        crmd_add_scaled(crmd_convex_support(part, half_space.half), half_space.half, part->radius);
    crmd_swept_shape plane = shapes[0];
    plane.local.position = crmd_frame_point(plane.local, support_point);
    plane.convex = half_space;
    plane.max_extent = CRM_HUGE;
    // Where the shape is already well past the plane, beside the part, the plane says nothing of when they meet.
    const crmd_toi_query original = query;
    const double time = crmd_time_of_impact(&plane, &shapes[1], &query);
    if (query.initial_separation > crm_min(manifold.separation, 0) - CRMD_SPECULATIVE_SLOPS * pair->slop) return time;
    query = original;
    return crmd_time_of_impact(&shapes[0], &shapes[1], &query);
}

// When a pair that is not a sensor next hits after `from`, or a time past the end of the step. Writes only the pair's
// records, so pairs can be swept in parallel.
static double crmd_sweep_pair(crmd_world *world, int index, double from, bool core_sweep) {
    if (crmd_pair_is_recovering(world, index)) return (double)world->seconds + 1;
    crmd_pair *pair = &world->pairs.pair[index];
    crmd_swept_shape shapes[2];
    crmd_pair_swept_shapes(world, index, shapes);
    crmd_toi_query query = crmd_toi_query_make(world, pair, from, (double)world->seconds);
    crmd_toi_pair *toi = crmd_toi_pair_of(world, index);
    if (core_sweep) {
        // A pair that is already too deep is stopped at once the first time, or it could creep through step by step.
        const bool again =
            toi && toi->hits + toi->misses > 0 && !crmd_is_frozen(world, world->pairs.bodies[index].body[1]);
        query.target = -CRMD_CORE_FRACTION * pair->core_depth;
        query.extra_depth = again ? CRMD_CORE_SINK_FRACTION * pair->core_depth : 0;
        query.tolerance = 0.25f * CRMD_CORE_SINK_FRACTION * pair->core_depth;
    }
    if (core_sweep || (toi && (toi->just_resolved || toi->ignores_closing))) query.max_closing_speed = CRM_HUGE;
    if (toi) toi->just_resolved = false;
    const double time = crmd_time_of_impact(&shapes[0], &shapes[1], &query);
    pair->cache = query.cache;
    // Dynamic bodies that start deep inside each other are left to the contact solver.
    const bool starts_inside =
        !(world->pairs.flags[index] & CRMD_PAIR_FIXED) &&
        query.initial_separation < -(CRMD_CORE_FRACTION + 2 * CRMD_CORE_SINK_FRACTION) * pair->core_depth;
    if (starts_inside) return query.to + 1;
    query.from = time;
    return time <= query.to && (pair->traits & (CRMD_ON_TERRAIN | CRMD_ONE_WAY))
               ? crmd_filter_hit(world, pair, shapes, query)
               : time;
}

// Replaces whatever a pair had in the queue. False when memory runs out.
static bool crmd_queue_impact(crmd_world *world, int pair, double time, bool core_sweep) {
    crmd_toi_pair *toi = crmd_toi_pair_of(world, pair);
    if (time > (double)world->seconds) {
        if (toi) toi->sequence = 0;
        return true;
    }
    toi = crmd_acquire_toi_pair(world, pair);
    if (!toi) return false;
    toi->sequence = ++world->impacts->sequence;
    toi->core_sweep = core_sweep;
    const crm_heap_entry entry = {time, toi->sequence, pair};
    return crm_heap_push(&world->memory, &world->impacts->queue, entry);
}

bool crmd_reschedule_pair(crmd_world *world, int pair, double time) {
    const crmd_toi_pair *toi = crmd_toi_pair_of(world, pair);
    if (toi && toi->ignored) return crmd_queue_impact(world, pair, (double)CRM_HUGE, false);
    const bool core_sweep = crmd_pair_uses_core_sweep(world, pair);
    return crmd_queue_impact(world, pair, crmd_sweep_pair(world, pair, time, core_sweep), core_sweep);
}

bool crmd_find_trajectory_pairs(crmd_world *world, int body) {
    const crmd_path path = crmd_trajectory_of(world, body)->path;
    const float remaining = (float)((double)world->seconds - path.start),
                angle = crmd_spin_length(path.rate) * remaining;
    const crmd_frame from = crmd_path_frame(&path, path.start);
    crmd_motion_bound bound =
        crmd_motion_bound_make(from, crmd_path_delta(&path, remaining), path.acceleration, remaining, angle);
    bound.margin = crm_min(angle, 2) * crmd_length(path.center);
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
        bool skip = (world->pairs.flags[edge / 2] & CRMD_PAIR_SENSOR) != 0;
        for (int i = 0; i < done_count; i++) skip |= done[i] == crmd_edge_other(world, edge);
        if (!skip && !crmd_reschedule_pair(world, edge / 2, time)) return false;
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
               ((flags & CRMD_PAIR_STALE) || !crmd_pair_can_skip_manifold(world, index, flags, travel));
    if ((flags & (CRMD_PAIR_SENSOR | CRMD_PAIR_TOUCHING)) == (CRMD_PAIR_SENSOR | CRMD_PAIR_TOUCHING)) return true;
    return travel + a->sagitta + b->sagitta >= pair->separation;
}

// Sets a bit in pairs.serial for each pair that hits within the step, and for each sensor pair that needs a sweep.
static void crmd_first_sweep_task(void *context, int begin, int end, int worker) {
    (void)worker;
    crmd_world *world = (crmd_world *)context;
    for (int word = begin; word < end; word++) {
        uint64_t hitting = 0;
        for (uint64_t remaining = world->pairs.awake.at[word]; remaining; remaining &= remaining - 1) {
            const int index = word * 64 + crm_lowest_bit(remaining);
            if (!crmd_pair_needs_sweep(world, index)) continue;
            const unsigned flags = world->pairs.flags[index];
            if (world->pairs.point_count[index]) crmd_pair_set(world, index, CRMD_PAIR_STALE);
            const double time = (flags & CRMD_PAIR_SENSOR)
                                    ? 0
                                    : crmd_sweep_pair(world, index, 0, crmd_pair_uses_core_sweep(world, index));
            world->pairs.pair[index].first_toi = time;
            if (time <= (double)world->seconds) hitting |= remaining & (~remaining + 1);
        }
        world->pairs.serial.at[word] = hitting;
    }
}

bool crmd_schedule_impacts(crmd_world *world) {
    const crm_bits *hitting = &world->pairs.serial;
    crm_parallel_for(&world->pool, crmd_first_sweep_task, world, world->pairs.awake.count, CRMD_PAIR_GRAIN);
    for (int pair = crm_bits_next(hitting, 0); pair >= 0; pair = crm_bits_next(hitting, pair + 1)) {
        const bool queued = (world->pairs.flags[pair] & CRMD_PAIR_SENSOR)
                                ? crmd_acquire_toi_pair(world, pair) != NULL
                                : crmd_queue_impact(world, pair, world->pairs.pair[pair].first_toi,
                                                    crmd_pair_uses_core_sweep(world, pair));
        if (!queued) return false;
    }
    return true;
}
