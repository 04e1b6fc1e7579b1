// A terrain pair is swept against its parts in the order in which it may reach them, and each hit rules out more of the
// rest.
#include "dynamics/continuous/sweep.h"

#include "base/assert.h"
#include "collision/approach.h"
#include "collision/narrow_phase.h"
#include "collision/near_parts.h"
#include "collision/pairs.h"
#include "collision/special_manifolds.h"
#include "collision/terrain_pairs.h"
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

// When a pair of two convex shapes, or the part that a terrain pair has selected, next hits between two times; or a
// later time. `shapes` have their paths, and `toi` is the history of that pair or part, if it has one.
static double crmd_sweep_convex_pair(crmd_world *world, int index, crmd_swept_shape shapes[2], const crmd_toi_pair *toi,
                                     double from, double to, bool core_sweep, crmd_vec *initial_normal) {
    crmd_pair *pair = &world->pairs.pair[index];
    crmd_toi_query query = crmd_toi_query_make(world, pair, from, to);
    if (core_sweep) {
        // A pair that is already too deep is stopped at once the first time, or it could creep through step by step.
        const bool again =
            toi && toi->hits + toi->misses > 0 && !crmd_is_frozen(world, world->pairs.bodies[index].body[1]);
        query.target = -CRMD_CORE_FRACTION * pair->core_depth;
        query.extra_depth = again ? CRMD_CORE_SINK_FRACTION * pair->core_depth : 0;
        query.tolerance = 0.25f * CRMD_CORE_SINK_FRACTION * pair->core_depth;
    }
    if (core_sweep || (toi && (toi->just_resolved || toi->ignores_closing))) query.max_closing_speed = CRM_HUGE;
    const double time = crmd_time_of_impact(&shapes[0], &shapes[1], &query);
    pair->cache = query.cache;
    *initial_normal = query.initial_normal;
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

// A sweep of a terrain pair.
typedef struct crmd_terrain_sweep {
    crmd_world *world;
    int index;
    double from, time; // the start, and the earliest hit so far
    float travel;      // a bound on the shape's motion
    bool held;         // it has contacts, and no impact has disturbed what the solver did with them
    crmd_path paths[2];
    crmd_swept_shape shapes[2];
    bool has_shape; // shapes[1] is set
} crmd_terrain_sweep;

// For the part that the pair has selected. Parts that the solver has no manifold for are far off, unless the narrow
// phase has left some to continuous collision.
static bool crmd_part_uses_core_sweep(const crmd_terrain_sweep *sweep, int sub) {
    const crmd_world *world = sweep->world;
    const unsigned flags = world->pairs.flags[sweep->index];
    if (flags & CRMD_PAIR_BOUNCY) return sub && crmd_jointed_pair_keeps_hitting(world, sub);
    return !(flags & CRMD_PAIR_CONTINUOUS) && (sweep->held || crmd_impact_would_propagate(world, sweep->index, flags));
}

// Whether a contact of a terrain pair has a point of a manifold, and its normal.
static bool crmd_solver_holds_point(const crmd_world *world, int index, const crmd_world_manifold *manifold,
                                    int point) {
    const crmd_vec anchor = crmd_unrotate(manifold->body[1].rot, manifold->points[point].arm[1]);
    const float slop = world->pairs.pair[index].slop;
    for (int sub = crmd_next_sub_pair(world, index); sub; sub = crmd_next_sub_pair(world, sub)) {
        if (!world->pairs.point_count[sub] ||
            crmd_dot(crmd_sub_pair_normal(world, sub, manifold->body[0].rot), manifold->normal) < CRMD_COPLANAR_COSINE)
            continue;
        for (int i = 0; i < world->pairs.point_count[sub]; i++)
            if (crmd_distance(crmd_contact_of(world, sub)->points[i].on[1], anchor) < slop) return true;
    }
    return false;
}

// Whether the selected part, when it is hit at a time, is one that a contact of the solver holds off.
static bool crmd_solver_holds_part(const crmd_terrain_sweep *sweep, double time) {
    const crmd_pair *pair = &sweep->world->pairs.pair[sweep->index];
    crmd_world_manifold manifold;
    crmd_axis_cache cache = pair->cache;
    for (int side = 0; side < 2; side++) manifold.body[side] = crmd_path_frame(&sweep->paths[side], time);
    crmd_collide_pair(sweep->world, pair, pair->slop, &cache, &manifold);
    const crmd_world *world = sweep->world;
    if (!(world->pairs.flags[sweep->index] & CRMD_PAIR_CONTINUOUS))
        return crmd_find_sub_contact(world, sweep->index, manifold.body[0].rot, manifold.normal) != 0;
    // Another manifold, with much the same normal, may be the one that was left to continuous collision.
    bool held = manifold.count > 0;
    for (int i = 0; i < manifold.count; i++) held &= crmd_solver_holds_point(world, sweep->index, &manifold, i);
    return held;
}

static void crmd_sweep_part(crmd_near_search *search, int part) {
    crmd_terrain_sweep *sweep = (crmd_terrain_sweep *)search->context;
    crmd_world *world = sweep->world;
    crmd_pair *pair = &world->pairs.pair[sweep->index];
    const int sub = crmd_find_sub_pair(world, sweep->index, part);
    const crmd_toi_pair *toi = sub ? crmd_toi_pair_of(world, sub) : NULL;
    if ((toi && toi->ignored) || !crmd_select_part(world, sweep->index, part)) return;
    for (int side = 0; side < (sweep->has_shape ? 1 : 2); side++) {
        sweep->shapes[side].path = sweep->paths[side];
        crmd_set_swept_shape(world, pair, side, &sweep->shapes[side]);
    }
    sweep->has_shape = true;
    pair->cache.bits = 0;
    const double end = (double)world->seconds, to = sweep->time < end ? sweep->time : end;
    bool core_sweep = crmd_part_uses_core_sweep(sweep, sub);
    crmd_vec normal;
    double time = crmd_sweep_convex_pair(world, sweep->index, sweep->shapes, toi, sweep->from, to, core_sweep, &normal);
    if (crmd_length_squared(normal) > 0) crmd_add_separating_axis(search, normal);
    if (time <= to && sweep->held && !core_sweep && crmd_solver_holds_part(sweep, time)) {
        core_sweep = true;
        time = crmd_sweep_convex_pair(world, sweep->index, sweep->shapes, toi, sweep->from, to, true, &normal);
    }
    if (time > to || time >= sweep->time) return;
    sweep->time = time;
    pair->toi_part = part;
    pair->core_sweep = core_sweep;
    // A part that is hit sooner by less than the touching distance is in the same impact.
    const float fraction = time > sweep->from ? (float)((time - sweep->from) / (end - sweep->from)) : 0;
    search->limit = fraction - CRMD_TOUCHING_SLOPS * pair->slop / crm_max(sweep->travel, pair->slop);
}

// The earliest time of impact with any part, which becomes the pair's toi_part.
static double crmd_sweep_terrain(crmd_world *world, int index, double from) {
    crmd_pair *pair = &world->pairs.pair[index];
    const int *body = world->pairs.bodies[index].body;
    crmd_terrain_sweep sweep;
    sweep.world = world;
    sweep.index = index;
    sweep.from = from;
    sweep.time = (double)world->seconds + 1;
    sweep.held = sweep.has_shape = false;
    for (int side = 0; side < 2; side++) crmd_body_path(world, body[side], &sweep.paths[side]);
    const float seconds = (float)((double)world->seconds - from);
    crmd_near_search search;
    crmd_begin_near_search(&search, world, pair, sweep.paths, from, seconds);
    sweep.travel = crmd_near_search_travel(&search);
    float depth = 0;
    for (int sub = crmd_next_sub_pair(world, index); sub; sub = crmd_next_sub_pair(world, sub)) {
        depth = crm_clamp(-world->pairs.pair[sub].separation, depth, pair->slop);
        if (!world->pairs.point_count[sub]) continue;
        sweep.held = !world->bodies.trajectory[body[1]];
        crmd_add_separating_axis(&search, crmd_sub_pair_normal(world, sub, sweep.paths[0].pivot.rot));
    }
    const bool one_material = crmd_terrain_of(world, &world->shapes.record[pair->shape[0]])->kinds.count == 1;
    const bool all_core = one_material && crmd_part_uses_core_sweep(&sweep, 0);
    search.visit = crmd_sweep_part;
    search.context = &sweep;
    search.margin = -CRM_HUGE;
    search.target = all_core ? -CRMD_CORE_FRACTION * pair->core_depth : 0;
    search.sliding_depth = depth + CRMD_FLUSH_SLOPS * pair->slop;
    search.sliding_approach = crm_min(CRMD_RESTING_SPEED * world->unit * seconds, CRMD_TOI_SINK_SLOPS * pair->slop);
    crmd_visit_near_parts(&search);
    crmd_select_part(world, index, CRMD_NO_PART);
    pair->cache.bits = 0;
    return sweep.time;
}

double crmd_sweep_pair(crmd_world *world, int index, double from) {
    CRM_ASSERT(world->pairs.role[index] != CRMD_SUB_PAIR && !(world->pairs.flags[index] & CRMD_PAIR_SENSOR));
    if (world->pairs.role[index] == CRMD_TERRAIN_PAIR) return crmd_sweep_terrain(world, index, from);
    if (crmd_pair_is_recovering(world, index)) return (double)world->seconds + 1;
    crmd_swept_shape shapes[2];
    crmd_pair_swept_shapes(world, index, shapes);
    crmd_toi_pair *toi = crmd_toi_pair_of(world, index);
    const bool core_sweep = world->pairs.pair[index].core_sweep = crmd_pair_uses_core_sweep(world, index);
    crmd_vec normal;
    const double time =
        crmd_sweep_convex_pair(world, index, shapes, toi, from, (double)world->seconds, core_sweep, &normal);
    if (toi) toi->just_resolved = false;
    return time;
}
