// Implements collide.h.
#include "features/rigs/collide.h"

#include "carom/carom.h"
#include "collision/parts.h"
#include "collision/proxies.h"
#include "collision/tiles.h"
#include "features/rigs/body_proxies.h"
#include "features/rigs/ties.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "geometry/nearest.h"
#include "geometry/probe.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/tuning.h"
#include "world/world.h"

enum {
    CRMD_POINT_SWEEP_ROUNDS = 16, // Newton's method on a convex distance needs a few, and more only at a graze
    CRMD_CORNER_ROUNDS = 4        // times that shapes may pass a point among them before those that move give way
};

// m/s. A moored rig pushes a body harder as it sinks in than as it leaves, by its speed over this and by no more than
// the share below (after Hunt and Crossley, 1975). Without that loss a crate would bounce in a cloth for minutes.
#define CRMD_FABRIC_SPEED 1.0f
#define CRMD_FABRIC_LOSS 0.5f

// The share of its slip that friction takes from a point on a dynamic body in one substep. Taking all of it sets a
// light body chattering between its points; this leaves a creep of millimetres a second, which sleep ends.
#define CRMD_GRIP 0.9f

typedef enum crmd_point_pass {
    CRMD_TRADE,           // points and dynamic bodies push each other
    CRMD_GUARD,           // every shape stops points, and none gives way
    CRMD_COLLISION_PLANE, // only the shapes that stand still do
    CRMD_HALT             // a point that would still enter one of those stays where it was
} crmd_point_pass;

// A pass over one bunch.
typedef struct crmd_point_group_work {
    const crmd_rig_substep *beat;
    crmd_point_group *bunch;
    int first; // point
    crmd_point_pass pass;
    crmd_bounds box;     // around the points' paths
    uint32_t due, moved; // a bit for each point
    bool again;          // this is not its first pass
} crmd_point_group_work;

// How far the end of a path must move along *normal to keep a ball out of a convex; not positive if the path is clear.
// The distance to a convex is a convex function, so each tangent plane is a safe step. A ball that starts inside need
// only come out by `recovery`.
static float crmd_sweep_point(const crmd_convex *convex, float radius, crmd_vec from, crmd_vec path, float tolerance,
                              float recovery, crmd_vec *normal) {
    float share = 0, depth = 0;
    for (int round = 0; round < CRMD_POINT_SWEEP_ROUNDS; round++) {
        const crmd_nearest nearest = crmd_convex_nearest(convex, crmd_add_scaled(from, path, share));
        const float gap = crm_max(nearest.distance - convex->radius - radius, -recovery);
        const float approach = -crmd_dot(nearest.normal, path);
        *normal = nearest.normal;
        depth = approach * (1 - share) - gap;
        if (depth <= 0 || gap <= tolerance) break;
        share += gap / approach;
    }
    return depth;
}

// A point's sweep through the parts of a shape, in the shape's frame, and the hit that moves it most.
typedef struct crmd_point_sweep {
    const crmd_world *world;
    const crmd_shape_record *shape, *solid; // the second is that of the part that was hit
    crmd_vec from, path, normal;
    float radius, tolerance, recovery, depth;
} crmd_point_sweep;

static void crmd_sweep_point_at_part(crmd_probe *probe, int index) {
    crmd_point_sweep *sweep = (crmd_point_sweep *)probe->context;
    crmd_part part;
    crmd_load_part(sweep->world, sweep->shape, index, &part);
    const crmd_vec from = crmd_frame_local(part.frame, sweep->from);
    if (part.shape->sensor || (part.one_sided && crmd_dot(part.normal, from) < 0)) return;
    crmd_vec normal = crmd_zero();
    const float depth = crmd_sweep_point(&part.convex, sweep->radius, from, crmd_unrotate(part.frame.rot, sweep->path),
                                         sweep->tolerance, sweep->recovery, &normal);
    normal = crmd_rotate(part.frame.rot, normal);
    if (depth <= sweep->depth) return;
    if (crmd_is_one_way(part.shape)) {
        const float gap = crmd_convex_nearest(&part.convex, from).distance - part.convex.radius - sweep->radius;
        if (crmd_dot(normal, part.one_way) < CRMD_ONE_WAY_COSINE || gap < -CRMD_SLOP * sweep->world->unit) return;
    }
    if (crmd_part_hides(sweep->world, sweep->shape, &part, normal)) return;
    sweep->depth = depth;
    sweep->normal = normal;
    sweep->solid = part.shape;
}

static void crmd_sweep_point_at_parts(crmd_point_sweep *sweep) {
    const crmd_bounds box = crmd_bounds_grow(crmd_bounds_make(sweep->from, sweep->from), sweep->radius);
    crmd_probe probe = {crmd_bounds_sweep(box, sweep->path), crmd_zero(), 1, crmd_sweep_point_at_part, sweep};
    crmd_probe_parts(sweep->world, sweep->shape, &probe);
}

// A point that has hit a shape, in the world's axes.
typedef struct crmd_point_hit {
    crmd_vec normal, slip, arm;
    float depth, friction;
} crmd_point_hit;

static void crmd_trade_with_body(const crmd_rig_substep *substep, crmd_point_delta *delta, int body,
                                 const crmd_point_hit *hit) {
    const crmd_world *world = substep->world;
    const float press = hit->depth / (delta->inverse_mass + crmd_body_proxy_weight(world, body, hit->arm, hit->normal));
    const crmd_vec along = crmd_direction(hit->slip, crmd_zero());
    const float grip =
        crmd_length(hit->slip) / (delta->inverse_mass + crmd_body_proxy_weight(world, body, hit->arm, along));
    crmd_vec push =
        crmd_add_scaled(crmd_scale(hit->normal, press), along, -crm_min(CRMD_GRIP * grip, hit->friction * press));
    delta->delta = crmd_add_scaled(delta->delta, push, delta->inverse_mass);
    if (substep->rig->moored) {
        const crmd_body_proxy *proxy = &world->rigs->proxies.at[body];
        crmd_velocity velocity = crmd_velocity_add_scaled(proxy->gain, &proxy->travel, 1 / world->seconds);
        velocity.linear = crmd_add_scaled(velocity.linear, proxy->acceleration,
                                          substep->time - 0.5f * (world->seconds + substep->seconds) + proxy->lag);
        const float sinking =
            crmd_dot(crmd_sub(crmd_point_velocity(&velocity, hit->arm), substep->rig->mooring), hit->normal);
        const float loss = crm_clamp(sinking / (CRMD_FABRIC_SPEED * world->unit), -CRMD_FABRIC_LOSS, CRMD_FABRIC_LOSS);
        // No loss may send the body back faster than it came.
        const float most = crm_abs(sinking) * substep->seconds / hit->depth;
        push = crmd_add_scaled(push, hit->normal, crm_clamp(loss, -most, most) * press);
    }
    crmd_push_body_proxy(substep, body, hit->arm, crmd_neg(push));
}

static void crmd_stop_point(crmd_point_delta *delta, const crmd_point_hit *hit) {
    const float slip = crmd_length(hit->slip), grip = hit->friction * hit->depth;
    delta->delta = crmd_add_scaled(crmd_add_scaled(delta->delta, hit->normal, hit->depth), hit->slip,
                                   slip > grip ? -grip / slip : -1);
}

static void crmd_collide_points_with_shape(void *context, int shape) {
    crmd_point_group_work *work = (crmd_point_group_work *)context;
    const crmd_rig_substep *substep = work->beat;
    crmd_world *world = substep->world;
    crmd_rig_record *rig = substep->rig;
    const crmd_shape_record *record = &world->shapes.record[shape];
    if (!crmd_rig_should_collide(rig, record) || !crmd_bounds_overlap(work->box, world->shapes.leaf[shape].aabb))
        return;
    const crmd_body_proxy *proxy = crmd_body_proxy_of(world, record->body);
    if (work->pass == CRMD_TRADE ? !proxy->dynamic : work->pass != CRMD_GUARD && proxy->moves) return;

    const crmd_convex convex = crmd_shape_convex(world, record);
    const crmd_frame local = crmd_shape_local_frame(world, record);
    const crmd_frame before =
        crmd_frame_mul(crmd_body_proxy_frame(world, proxy, substep->time - substep->seconds), local);
    crmd_frame center = crmd_body_proxy_frame(world, proxy, substep->time), now = crmd_frame_mul(center, local);
    const float tolerance = crm_min(CRMD_TOUCHING_SLOPS * CRMD_SLOP * world->unit, CRMD_TOUCHING_SLOPS * rig->radius);
    const float recovery = work->pass == CRMD_HALT ? 0 : CRMD_RIG_PUSH_OUT * world->unit * substep->seconds;
    // Rounding leaves a point that has been stopped a hair inside, which is no reason to go round again.
    const float least = work->again ? CRMD_TOUCHING_SLOPS * tolerance : 0;
    const bool plain = !record->terrain && !crmd_is_one_way(record);
    crmd_point_hit hit;
    hit.friction = crm_sqrt(rig->friction * record->material.friction);
    for (uint32_t rest = work->due; rest; rest &= rest - 1) {
        const int index = work->first + crm_lowest_bit(rest);
        const crmd_point *point = &rig->points[index];
        crmd_point_delta *delta = &rig->deltas[index];
        const crmd_vec base = crmd_sub(point->position, proxy->start.position), end = crmd_add(base, delta->delta);
        const crmd_vec from = crmd_frame_local(before, crmd_add(base, point->before));
        const crmd_vec path = proxy->moves ? crmd_sub(crmd_frame_local(now, end), from)
                                           : crmd_unrotate(now.rot, crmd_sub(delta->delta, point->before));
        if (plain) {
            hit.depth = crmd_sweep_point(&convex, rig->radius, from, path, tolerance, recovery, &hit.normal);
        } else {
            crmd_point_sweep sweep = {world,       record,      record,    from,     path,
                                      crmd_zero(), rig->radius, tolerance, recovery, 0};
            crmd_sweep_point_at_parts(&sweep);
            hit.depth = sweep.depth;
            hit.normal = sweep.normal;
            hit.friction = crm_sqrt(rig->friction * sweep.solid->material.friction);
        }
        if (hit.depth <= least) continue;
        hit.slip = crmd_rotate(now.rot, crmd_add_scaled(path, hit.normal, -crmd_dot(path, hit.normal)));
        hit.normal = crmd_rotate(now.rot, hit.normal);
        work->moved |= 1u << crm_lowest_bit(rest);
        if (work->pass == CRMD_TRADE) {
            // Points do not roll, so friction acts at the centre, where the slip is measured.
            hit.arm = crmd_add_scaled(crmd_sub(end, center.position), hit.normal, hit.depth);
            crmd_trade_with_body(substep, delta, record->body, &hit);
            center = crmd_body_proxy_frame(world, proxy, substep->time);
            now = crmd_frame_mul(center, local);
        } else if (work->pass == CRMD_HALT) {
            delta->delta = point->before;
        } else {
            crmd_stop_point(delta, &hit);
        }
    }
}

static void crmd_list_shape(void *context, int shape) {
    const crmd_point_group_work *work = (const crmd_point_group_work *)context;
    if (!crmd_rig_should_collide(work->beat->rig, &work->beat->world->shapes.record[shape])) return;
    if (work->bunch->count < CRMD_POINT_GROUP_SHAPES) work->bunch->shapes[work->bunch->count] = shape;
    work->bunch->count++;
}

// Fits the work's box to its points, and asks the trees again if they have left the bunch's.
static void crmd_survey_point_group(crmd_point_group_work *work) {
    const crmd_rig_substep *substep = work->beat;
    const crmd_rig_record *rig = substep->rig;
    crmd_bounds box = crmd_bounds_empty();
    for (uint32_t rest = work->due; rest; rest &= rest - 1) {
        const int index = work->first + crm_lowest_bit(rest);
        const crmd_point *point = &rig->points[index];
        const crmd_vec shift = rig->deltas[index].delta;
        box = crmd_bounds_join(box, crmd_bounds_make(crmd_add(point->position, crmd_min(point->before, shift)),
                                                     crmd_add(point->position, crmd_max(point->before, shift))));
    }
    work->box = crmd_bounds_grow(box, rig->radius);
    const int growths = substep->world->rigs->growths;
    if (work->bunch->growths == growths && crmd_bounds_clearance(work->bunch->box, work->box) >= 0) return;
    work->bunch->growths = growths;
    float speed = 0;
    for (uint32_t rest = work->due; rest; rest &= rest - 1)
        speed = crm_max(speed, crmd_largest(crmd_abs(rig->points[work->first + crm_lowest_bit(rest)].velocity)));
    const float ahead = speed * (substep->world->seconds - substep->time) + CRMD_AABB_MARGIN * substep->world->unit;
    work->bunch->box = crmd_bounds_grow(work->box, ahead);
    work->bunch->count = 0;
    crmd_query_shapes(substep->world, work->bunch->box, crmd_list_shape, work);
}

// Leaves due only the points that it moved.
static void crmd_pass_point_group(crmd_point_group_work *work, crmd_point_pass pass) {
    crmd_survey_point_group(work);
    work->pass = pass;
    work->moved = 0;
    if (work->bunch->count > CRMD_POINT_GROUP_SHAPES)
        crmd_query_shapes(work->beat->world, work->box, crmd_collide_points_with_shape, work);
    else
        for (int i = 0; i < work->bunch->count; i++) crmd_collide_points_with_shape(work, work->bunch->shapes[i]);
    work->due = work->moved;
    work->again = true;
    work->beat->rig->touched |= work->moved != 0;
}

static crmd_point_group_work crmd_begin_point_group(const crmd_rig_substep *substep, int index) {
    const crmd_rig_record *rig = substep->rig;
    crmd_point_group_work work = {
        substep, &rig->groups[index], index * CRMD_POINT_GROUP_POINTS, CRMD_TRADE, crmd_bounds_empty(), 0, 0, false};
    const int count = crm_min_int(rig->point_count - work.first, CRMD_POINT_GROUP_POINTS);
    for (int i = 0; i < count; i++) work.due |= (uint32_t)!rig->points[work.first + i].tie << i;
    return work;
}

void crmd_trade_with_bodies(const crmd_rig_substep *substep) {
    for (int i = 0; substep->world->shapes.trees[CRMD_MOVING_TREE].leaves && i < substep->rig->group_count; i++) {
        crmd_point_group_work work = crmd_begin_point_group(substep, i);
        if (work.due) crmd_pass_point_group(&work, CRMD_TRADE);
    }
}

void crmd_guard_points(const crmd_rig_substep *substep) {
    for (int i = 0; i < substep->rig->group_count; i++) {
        crmd_point_group_work work = crmd_begin_point_group(substep, i);
        for (int round = 0; work.due && round < CRMD_CORNER_ROUNDS; round++) crmd_pass_point_group(&work, CRMD_GUARD);
        if (work.due) crmd_pass_point_group(&work, CRMD_COLLISION_PLANE);
        if (work.due) crmd_pass_point_group(&work, CRMD_HALT);
    }
}
