// Points are taken in groups of consecutive indices, each of which keeps a list of the shapes near it. A contact is a
// position correction with Coulomb friction.
#include "features/rigs/collide.h"

#include "base/assert.h"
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
    CRMD_POINT_SWEEP_ITERATIONS = 16, // Newton's method on a convex distance needs a few, and more only at a graze
    CRMD_CORNER_ITERATIONS = 4        // times that shapes may pass a point among them before those that move give way
};

// m/s. An anchored rig pushes a body harder as it sinks in than as it leaves, by its speed over this and by no more
// than the fraction below (after Hunt and Crossley, 1975). Without that loss a crate would bounce in a cloth for
// minutes.
#define CRMD_RIG_DAMPING_SPEED 1.0f
#define CRMD_RIG_MAX_DAMPING 0.5f

// The fraction of its slip that friction takes from a point on a dynamic body in one substep. Taking all of it sets a
// light body chattering between its points; this leaves a creep of millimetres a second, which sleep ends.
#define CRMD_RIG_FRICTION_RELAXATION 0.9f

typedef enum crmd_point_pass {
    CRMD_PASS_TWO_WAY,      // points and dynamic bodies push each other
    CRMD_PASS_ALL_SHAPES,   // every shape stops points, and none gives way
    CRMD_PASS_STILL_SHAPES, // only the shapes that stand still do
    CRMD_PASS_REVERT        // a point that would still enter one of those stays where it was
} crmd_point_pass;

// A pass over one group of points.
typedef struct crmd_point_group_work {
    const crmd_rig_substep *substep;
    crmd_point_group *group;
    int first; // point
    crmd_point_pass pass;
    crmd_bounds aabb;        // around the points' paths
    uint32_t pending, moved; // a bit for each point: those to be swept, and those that this pass has moved
    bool is_repeat;          // this is not the group's first pass
} crmd_point_group_work;

CRM_INLINE bool crmd_pass_includes(crmd_point_pass pass, const crmd_body_proxy *proxy) {
    if (pass == CRMD_PASS_TWO_WAY) return proxy->dynamic;
    return pass == CRMD_PASS_ALL_SHAPES || !proxy->moves;
}

// How far the end of a path must move along *normal to keep a ball out of a convex; not positive if the path is clear.
// The distance to a convex is a convex function, so each tangent plane is a safe step. A ball that starts inside need
// only come out by `recovery`.
static float crmd_sweep_point(const crmd_convex *convex, float radius, crmd_vec from, crmd_vec path, float tolerance,
                              float recovery, crmd_vec *normal) {
    float fraction = 0, depth = 0;
    for (int iteration = 0; iteration < CRMD_POINT_SWEEP_ITERATIONS; iteration++) {
        const crmd_nearest nearest = crmd_convex_nearest(convex, crmd_add_scaled(from, path, fraction));
        const float separation = crm_max(nearest.distance - convex->radius - radius, -recovery);
        const float approach = -crmd_dot(nearest.normal, path);
        *normal = nearest.normal;
        depth = approach * (1 - fraction) - separation;
        if (depth <= 0 || separation <= tolerance) break;
        fraction += separation / approach;
    }
    return depth;
}

// A point's sweep through the parts of a shape, in the shape's frame, and the hit that moves it most.
typedef struct crmd_point_sweep {
    const crmd_world *world;
    const crmd_shape_record *shape;
    const crmd_shape_record *hit_shape; // the record of the part that was hit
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
        const float separation = crmd_convex_nearest(&part.convex, from).distance - part.convex.radius - sweep->radius;
        if (crmd_dot(normal, part.one_way) < CRMD_ONE_WAY_COSINE || separation < -CRMD_SLOP * sweep->world->unit)
            return;
    }
    if (crmd_is_internal_normal(sweep->world, sweep->shape, &part, normal)) return;
    sweep->depth = depth;
    sweep->normal = normal;
    sweep->hit_shape = part.shape;
}

static void crmd_sweep_point_at_parts(crmd_point_sweep *sweep) {
    const crmd_bounds aabb = crmd_bounds_grow(crmd_bounds_make(sweep->from, sweep->from), sweep->radius);
    crmd_probe probe = {crmd_bounds_sweep(aabb, sweep->path), crmd_zero(), 1, crmd_sweep_point_at_part, sweep};
    crmd_probe_parts(sweep->world, sweep->shape, &probe);
}

// A point that has hit a shape, in the world's axes.
typedef struct crmd_point_hit {
    crmd_vec normal, slip, arm;
    float depth, friction;
} crmd_point_hit;

// A contact with a dynamic body. Pushes are impulses times the substep; with w the two inverse effective masses,
//
//     normal_push = depth / (w_point + w_body),   friction push <= friction normal_push
static void crmd_solve_point_contact(const crmd_rig_substep *substep, crmd_point_delta *delta, int body,
                                     const crmd_point_hit *hit) {
    const crmd_world *world = substep->world;
    const float normal_push =
        hit->depth / (delta->inverse_mass + crmd_inverse_effective_mass_at(world, body, hit->arm, hit->normal));
    const crmd_vec tangent = crmd_direction(hit->slip, crmd_zero());
    const float sticking_push =
        crmd_length(hit->slip) / (delta->inverse_mass + crmd_inverse_effective_mass_at(world, body, hit->arm, tangent));
    crmd_vec push =
        crmd_add_scaled(crmd_scale(hit->normal, normal_push), tangent,
                        -crm_min(CRMD_RIG_FRICTION_RELAXATION * sticking_push, hit->friction * normal_push));
    delta->delta = crmd_add_scaled(delta->delta, push, delta->inverse_mass);
    if (substep->rig->anchored) {
        const crmd_body_proxy *proxy = &world->rigs->proxies.at[body];
        crmd_velocity velocity = crmd_velocity_add_scaled(proxy->velocity_change, &proxy->delta, 1 / world->seconds);
        velocity.linear = crmd_add_scaled(velocity.linear, proxy->acceleration,
                                          substep->time - 0.5f * (world->seconds + substep->h) + proxy->half_substep);
        const float sinking =
            crmd_dot(crmd_sub(crmd_point_velocity(&velocity, hit->arm), substep->rig->anchor_velocity), hit->normal);
        const float loss =
            crm_clamp(sinking / (CRMD_RIG_DAMPING_SPEED * world->unit), -CRMD_RIG_MAX_DAMPING, CRMD_RIG_MAX_DAMPING);
        // No loss may send the body back faster than it came.
        const float max_loss = crm_abs(sinking) * substep->h / hit->depth;
        push = crmd_add_scaled(push, hit->normal, crm_clamp(loss, -max_loss, max_loss) * normal_push);
    }
    crmd_push_body_proxy(substep, body, hit->arm, crmd_neg(push));
}

// A contact with a shape that does not give way.
static void crmd_stop_point(crmd_point_delta *delta, const crmd_point_hit *hit) {
    const float slip = crmd_length(hit->slip), max_friction = hit->friction * hit->depth;
    delta->delta = crmd_add_scaled(crmd_add_scaled(delta->delta, hit->normal, hit->depth), hit->slip,
                                   slip > max_friction ? -max_friction / slip : -1);
}

static void crmd_collide_points_with_shape(void *context, int shape) {
    crmd_point_group_work *work = (crmd_point_group_work *)context;
    const crmd_rig_substep *substep = work->substep;
    crmd_world *world = substep->world;
    crmd_rig_record *rig = substep->rig;
    const crmd_shape_record *record = &world->shapes.record[shape];
    if (!crmd_rig_should_collide(rig, record) || !crmd_bounds_overlap(work->aabb, world->shapes.leaf[shape].aabb))
        return;
    const crmd_body_proxy *proxy = crmd_body_proxy_of(world, record->body);
    if (!crmd_pass_includes(work->pass, proxy)) return;

    const crmd_convex convex = crmd_shape_convex(world, record);
    const crmd_frame local = crmd_shape_local_frame(world, record);
    const crmd_frame before = crmd_frame_mul(crmd_body_proxy_frame(world, proxy, substep->time - substep->h), local);
    crmd_frame center = crmd_body_proxy_frame(world, proxy, substep->time), now = crmd_frame_mul(center, local);
    const float tolerance = crm_min(CRMD_TOUCHING_SLOPS * CRMD_SLOP * world->unit, CRMD_TOUCHING_SLOPS * rig->radius);
    const float recovery = work->pass == CRMD_PASS_REVERT ? 0 : CRMD_RIG_PUSH_OUT * world->unit * substep->h;
    // Rounding leaves a point that has been stopped slightly inside, which is no reason to go round again.
    const float min_depth = work->is_repeat ? CRMD_TOUCHING_SLOPS * tolerance : 0;
    const bool is_convex = !record->terrain && !crmd_is_one_way(record);
    crmd_point_hit hit;
    hit.friction = crm_sqrt(rig->friction * record->material.friction);
    for (uint32_t rest = work->pending; rest; rest &= rest - 1) {
        const int index = work->first + crm_lowest_bit(rest);
        const crmd_point *point = &rig->points[index];
        crmd_point_delta *delta = &rig->deltas[index];
        const crmd_vec base = crmd_sub(point->position, proxy->start.position), end = crmd_add(base, delta->delta);
        const crmd_vec from = crmd_frame_local(before, crmd_add(base, point->previous_delta));
        const crmd_vec path = proxy->moves ? crmd_sub(crmd_frame_local(now, end), from)
                                           : crmd_unrotate(now.rot, crmd_sub(delta->delta, point->previous_delta));
        if (is_convex) {
            hit.depth = crmd_sweep_point(&convex, rig->radius, from, path, tolerance, recovery, &hit.normal);
        } else {
            crmd_point_sweep sweep = {world,       record,      record,    from,     path,
                                      crmd_zero(), rig->radius, tolerance, recovery, 0};
            crmd_sweep_point_at_parts(&sweep);
            hit.depth = sweep.depth;
            hit.normal = sweep.normal;
            hit.friction = crm_sqrt(rig->friction * sweep.hit_shape->material.friction);
        }
        if (hit.depth <= min_depth) continue;
        hit.slip = crmd_rotate(now.rot, crmd_add_scaled(path, hit.normal, -crmd_dot(path, hit.normal)));
        hit.normal = crmd_rotate(now.rot, hit.normal);
        work->moved |= 1u << crm_lowest_bit(rest);
        if (work->pass == CRMD_PASS_TWO_WAY) {
            // Points do not roll, so friction acts at the centre, where the slip is measured.
            hit.arm = crmd_add_scaled(crmd_sub(end, center.position), hit.normal, hit.depth);
            crmd_solve_point_contact(substep, delta, record->body, &hit);
            center = crmd_body_proxy_frame(world, proxy, substep->time);
            now = crmd_frame_mul(center, local);
        } else if (work->pass == CRMD_PASS_REVERT) {
            delta->delta = point->previous_delta;
        } else {
            crmd_stop_point(delta, &hit);
        }
    }
}

static void crmd_list_shape(void *context, int shape) {
    const crmd_point_group_work *work = (const crmd_point_group_work *)context;
    if (!crmd_rig_should_collide(work->substep->rig, &work->substep->world->shapes.record[shape])) return;
    if (work->group->count < CRMD_POINT_GROUP_SHAPES) work->group->shapes[work->group->count] = shape;
    work->group->count++;
}

// Fits the work's AABB to its points, and queries the trees again if they have left the group's.
static void crmd_update_point_group(crmd_point_group_work *work) {
    const crmd_rig_substep *substep = work->substep;
    const crmd_rig_record *rig = substep->rig;
    crmd_bounds aabb = crmd_bounds_empty();
    for (uint32_t rest = work->pending; rest; rest &= rest - 1) {
        const int index = work->first + crm_lowest_bit(rest);
        const crmd_point *point = &rig->points[index];
        const crmd_vec delta = rig->deltas[index].delta;
        aabb =
            crmd_bounds_join(aabb, crmd_bounds_make(crmd_add(point->position, crmd_min(point->previous_delta, delta)),
                                                    crmd_add(point->position, crmd_max(point->previous_delta, delta))));
    }
    work->aabb = crmd_bounds_grow(aabb, rig->radius);
    const int revision = substep->world->rigs->aabb_revision;
    if (work->group->aabb_revision == revision && crmd_bounds_clearance(work->group->aabb, work->aabb) >= 0) return;
    work->group->aabb_revision = revision;
    float speed = 0;
    for (uint32_t rest = work->pending; rest; rest &= rest - 1)
        speed = crm_max(speed, crmd_largest(crmd_abs(rig->points[work->first + crm_lowest_bit(rest)].velocity)));
    const float margin = speed * (substep->world->seconds - substep->time) + CRMD_AABB_MARGIN * substep->world->unit;
    work->group->aabb = crmd_bounds_grow(work->aabb, margin);
    work->group->count = 0;
    crmd_query_shapes(substep->world, work->group->aabb, crmd_list_shape, work);
}

// Leaves pending only the points that it moved.
static void crmd_pass_point_group(crmd_point_group_work *work, crmd_point_pass pass) {
    crmd_update_point_group(work);
    work->pass = pass;
    work->moved = 0;
    if (work->group->count > CRMD_POINT_GROUP_SHAPES)
        crmd_query_shapes(work->substep->world, work->aabb, crmd_collide_points_with_shape, work);
    else
        for (int i = 0; i < work->group->count; i++) crmd_collide_points_with_shape(work, work->group->shapes[i]);
    work->pending = work->moved;
    work->is_repeat = true;
    work->substep->rig->touched |= work->moved != 0;
}

static crmd_point_group_work crmd_begin_point_group(const crmd_rig_substep *substep, int index) {
    const crmd_rig_record *rig = substep->rig;
    crmd_point_group_work work = {
        substep, &rig->groups[index], index * CRMD_POINT_GROUP_POINTS, CRMD_PASS_TWO_WAY, crmd_bounds_empty(), 0, 0,
        false};
    CRM_ASSERT(index < rig->group_count);
    const int count = crm_min_int(rig->point_count - work.first, CRMD_POINT_GROUP_POINTS);
    for (int i = 0; i < count; i++) work.pending |= (uint32_t)!rig->points[work.first + i].tie << i;
    return work;
}

void crmd_collide_points_with_bodies(const crmd_rig_substep *substep) {
    for (int i = 0; substep->world->shapes.trees[CRMD_MOVING_TREE].leaves && i < substep->rig->group_count; i++) {
        crmd_point_group_work work = crmd_begin_point_group(substep, i);
        if (work.pending) crmd_pass_point_group(&work, CRMD_PASS_TWO_WAY);
    }
}

void crmd_stop_points_at_shapes(const crmd_rig_substep *substep) {
    for (int i = 0; i < substep->rig->group_count; i++) {
        crmd_point_group_work work = crmd_begin_point_group(substep, i);
        for (int iteration = 0; work.pending && iteration < CRMD_CORNER_ITERATIONS; iteration++)
            crmd_pass_point_group(&work, CRMD_PASS_ALL_SHAPES);
        if (work.pending) crmd_pass_point_group(&work, CRMD_PASS_STILL_SHAPES);
        if (work.pending) crmd_pass_point_group(&work, CRMD_PASS_REVERT);
    }
}
