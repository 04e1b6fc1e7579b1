// Points are taken in groups of consecutive indices, each of which keeps a list of the shapes near it.
#include "features/rigs/collide.h"

#include "base/assert.h"
#include "carom/carom.h"
#include "collision/parts.h"
#include "collision/proxies.h"
#include "collision/tiles.h"
#include "features/rigs/body_proxies.h"
#include "features/rigs/point_contacts.h"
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

// The share of its overlap with a body that a pressed point recovers in a substep. Neither side gives way, so
// recovering all of it would keep the body rocking from point to point.
#define CRMD_PRESSED_RECOVERY 0.2f

typedef enum crmd_point_pass {
    CRMD_PASS_TWO_WAY,      // points and dynamic bodies push each other
    CRMD_PASS_PRESSED,      // the same, for the points that a fixed shape has then pushed back
    CRMD_PASS_FIXED_SHAPES, // static and kinematic shapes stop points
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
    uint32_t supported;      // a bit for each point that has a support
    crmd_point_support *supports;
} crmd_point_group_work;

CRM_INLINE bool crmd_pass_is_dynamic(crmd_point_pass pass) { return pass <= CRMD_PASS_PRESSED; }

CRM_INLINE bool crmd_pass_includes(const crmd_point_group_work *work, int body) {
    const crmd_world *world = work->substep->world;
    if (crmd_pass_is_dynamic(work->pass)) return crmd_body_is_coupled(work->substep, body);
    if (crmd_body_is(world, body, CRMD_IS_DYNAMIC)) return false;
    return work->pass == CRMD_PASS_FIXED_SHAPES || !crmd_body_is(world, body, CRMD_IS_AWAKE);
}

// A ball that is swept. If it starts inside a shape it need only come out by a share of its depth, up to a distance.
typedef struct crmd_swept_ball {
    float radius, tolerance, recovery_share, max_recovery;
} crmd_swept_ball;

// How far the end of a path must move along *normal to keep a ball out of a convex; not positive if the path is clear.
// The distance to a convex is a convex function, so each tangent plane is a safe step.
static float crmd_sweep_point(const crmd_convex *convex, const crmd_swept_ball *ball, crmd_vec from, crmd_vec path,
                              crmd_vec *normal) {
    float fraction = 0, depth = 0;
    for (int iteration = 0; iteration < CRMD_POINT_SWEEP_ITERATIONS; iteration++) {
        const crmd_nearest nearest = crmd_convex_nearest(convex, crmd_add_scaled(from, path, fraction));
        const float gap = nearest.distance - convex->radius - ball->radius;
        const float separation = crm_max(gap, crm_max(ball->recovery_share * crm_min(gap, 0), -ball->max_recovery));
        const float approach = -crmd_dot(nearest.normal, path);
        *normal = nearest.normal;
        depth = approach * (1 - fraction) - separation;
        if (depth <= 0 || separation <= ball->tolerance) break;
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
    crmd_swept_ball ball;
    float depth;
} crmd_point_sweep;

static void crmd_sweep_point_at_part(crmd_probe *probe, int index) {
    crmd_point_sweep *sweep = (crmd_point_sweep *)probe->context;
    crmd_part part;
    crmd_load_part(sweep->world, sweep->shape, index, &part);
    const crmd_vec from = crmd_frame_local(part.frame, sweep->from);
    if (part.shape->sensor || (part.one_sided && crmd_dot(part.normal, from) < 0)) return;
    crmd_vec normal = crmd_zero();
    const float depth =
        crmd_sweep_point(&part.convex, &sweep->ball, from, crmd_unrotate(part.frame.rot, sweep->path), &normal);
    normal = crmd_rotate(part.frame.rot, normal);
    if (depth <= sweep->depth) return;
    if (crmd_is_one_way(part.shape)) {
        const float separation =
            crmd_convex_nearest(&part.convex, from).distance - part.convex.radius - sweep->ball.radius;
        if (crmd_dot(normal, part.one_way) < CRMD_ONE_WAY_COSINE || separation < -CRMD_SLOP * sweep->world->unit)
            return;
    }
    if (crmd_is_internal_normal(sweep->world, sweep->shape, &part, normal)) return;
    sweep->depth = depth;
    sweep->normal = normal;
    sweep->hit_shape = part.shape;
}

static void crmd_sweep_point_at_parts(crmd_point_sweep *sweep) {
    const crmd_bounds aabb = crmd_bounds_grow(crmd_bounds_make(sweep->from, sweep->from), sweep->ball.radius);
    crmd_probe probe = {crmd_bounds_sweep(aabb, sweep->path), crmd_zero(), 1, crmd_sweep_point_at_part, sweep};
    crmd_probe_parts(sweep->world, sweep->shape, &probe);
}

// A shape's motion in a substep. Positions are measured from `origin`, which is from the rig's base.
typedef struct crmd_shape_motion {
    crmd_vec origin;
    crmd_frame before, now;
    bool moves;
} crmd_shape_motion;

static crmd_shape_motion crmd_shape_motion_of(const crmd_rig_substep *substep, const crmd_shape_record *shape) {
    if (crmd_body_is_static(substep->world, shape->body)) {
        const crmd_frame frame = crmd_shape_frame_near(substep->world, shape, crmd_dvec_of(substep->rig->base)),
                         turned = crmd_frame_make(crmd_zero(), frame.rot);
        const crmd_shape_motion still = {frame.position, turned, turned, false};
        return still;
    }
    const crmd_frame local = crmd_shape_local_frame(substep->world, shape);
    const crmd_shape_motion motion = {
        crmd_offset_in_rig(substep->rig, crmd_body_start(substep->world, shape->body).position),
        crmd_frame_mul(crmd_body_frame_in_substep(substep, shape->body, false), local),
        crmd_frame_mul(crmd_body_frame_in_substep(substep, shape->body, true), local),
        crmd_body_is(substep->world, shape->body, CRMD_IS_AWAKE)};
    return motion;
}

// Sweeps a point against a shape, in the shape's frame. False if the path is clear.
static bool crmd_hit_shape(const crmd_point_group_work *work, const crmd_shape_record *shape, const crmd_convex *convex,
                           const crmd_shape_motion *motion, int index, crmd_point_hit *hit) {
    const crmd_world *world = work->substep->world;
    const crmd_rig_record *rig = work->substep->rig;
    const crmd_point *point = &rig->points[index];
    const crmd_vec base = crmd_sub(point->position, motion->origin), delta = rig->deltas[index].delta;
    const crmd_vec from = crmd_frame_local(motion->before, crmd_add(base, point->previous_delta));
    const crmd_vec own_path = crmd_sub(delta, point->previous_delta);
    const crmd_vec path = motion->moves ? crmd_sub(crmd_frame_local(motion->now, crmd_add(base, delta)), from)
                                        : crmd_unrotate(motion->now.rot, own_path);
    const crmd_swept_ball ball = {rig->radius, CRMD_TOUCHING_SLOPS * crm_min(CRMD_SLOP * world->unit, rig->radius),
                                  work->pass == CRMD_PASS_PRESSED ? CRMD_PRESSED_RECOVERY : 1,
                                  work->pass == CRMD_PASS_REVERT ? 0
                                                                 : CRMD_RIG_PUSH_OUT * world->unit * work->substep->h};
    if (!shape->terrain && !crmd_is_one_way(shape)) {
        hit->depth = crmd_sweep_point(convex, &ball, from, path, &hit->normal);
    } else {
        crmd_point_sweep sweep = {world, shape, shape, from, path, crmd_zero(), ball, 0};
        crmd_sweep_point_at_parts(&sweep);
        hit->depth = sweep.depth;
        hit->normal = sweep.normal;
        shape = sweep.hit_shape;
    }
    // Rounding leaves a point that has been stopped slightly inside, which is no reason to go round again.
    if (hit->depth <= (work->is_repeat ? CRMD_TOUCHING_SLOPS * ball.tolerance : 0)) return false;
    hit->friction = crm_sqrt(rig->friction * shape->material.friction);
    hit->slip = crmd_rotate(motion->now.rot, crmd_add_scaled(path, hit->normal, -crmd_dot(path, hit->normal)));
    hit->normal = crmd_rotate(motion->now.rot, hit->normal);
    return true;
}

// An AABB of all the places where a point can touch a dynamic shape in the substep. A proxy can leave the fat AABB.
static crmd_bounds crmd_shape_motion_aabb(const crmd_shape_record *shape, const crmd_shape_motion *motion) {
    const crmd_vec from = crmd_add(motion->origin, motion->before.position),
                   to = crmd_add(motion->origin, motion->now.position);
    return crmd_bounds_grow(crmd_bounds_make(crmd_min(from, to), crmd_max(from, to)),
                            shape->max_extent + shape->radius);
}

// The AABB of a point's path in the substep.
CRM_INLINE crmd_bounds crmd_point_path_aabb(const crmd_rig_record *rig, int index) {
    const crmd_point *point = &rig->points[index];
    const crmd_vec delta = rig->deltas[index].delta;
    return crmd_bounds_make(crmd_add(point->position, crmd_min(point->previous_delta, delta)),
                            crmd_add(point->position, crmd_max(point->previous_delta, delta)));
}

static void crmd_collide_points_with_shape(void *context, int shape) {
    crmd_point_group_work *work = (crmd_point_group_work *)context;
    const crmd_rig_substep *substep = work->substep;
    const crmd_world *world = substep->world;
    crmd_rig_record *rig = substep->rig;
    const crmd_shape_record *record = &world->shapes.record[shape];
    if (!crmd_pass_includes(work, record->body) || !crmd_rig_should_collide(rig, record)) return;
    const bool dynamic = crmd_pass_is_dynamic(work->pass);
    crmd_bounds aabb = crmd_fat_aabb_in_rig(world, rig, shape);
    if (!crmd_bounds_overlap(work->aabb, dynamic ? crmd_bounds_grow(aabb, rig->reach) : aabb)) return;
    crmd_shape_motion motion = crmd_shape_motion_of(substep, record);
    if (dynamic) aabb = crmd_shape_motion_aabb(record, &motion);
    if (!crmd_bounds_overlap(work->aabb, aabb)) return;

    aabb = crmd_bounds_grow(aabb, rig->radius);
    const crmd_convex convex = crmd_shape_convex(world, record);
    for (uint32_t rest = work->pending; rest; rest &= rest - 1) {
        const int bit = crm_lowest_bit(rest), index = work->first + bit;
        crmd_point_delta *delta = &rig->deltas[index];
        crmd_point_hit hit;
        if (!crmd_bounds_overlap(aabb, crmd_point_path_aabb(rig, index)) ||
            !crmd_hit_shape(work, record, &convex, &motion, index, &hit))
            continue;
        work->moved |= 1u << bit;
        if (dynamic) {
            // Points do not roll, so friction acts at the centre, where the slip is measured.
            const crmd_vec end = crmd_add(crmd_sub(rig->points[index].position, motion.origin), delta->delta);
            const crmd_vec center = crmd_body_frame_in_substep(substep, record->body, true).position;
            hit.arm = crmd_add_scaled(crmd_sub(end, center), hit.normal, hit.depth);
            crmd_solve_point_contact(substep, delta, record->body, &hit,
                                     work->supported >> bit & 1 ? &work->supports[bit] : NULL);
            motion = crmd_shape_motion_of(substep, record);
        } else if (work->pass == CRMD_PASS_REVERT) {
            delta->delta = rig->points[index].previous_delta;
        } else {
            crmd_stop_point(delta, &hit);
            const crmd_point_support support = {hit.normal, hit.friction};
            work->supports[bit] = support;
            work->supported |= 1u << bit;
        }
    }
}

static void crmd_list_shape(void *context, int shape) {
    const crmd_point_group_work *work = (const crmd_point_group_work *)context;
    if (!crmd_rig_should_collide(work->substep->rig, &work->substep->world->shapes.record[shape])) return;
    if (work->group->count < CRMD_POINT_GROUP_SHAPES) work->group->shapes[work->group->count] = shape;
    work->group->count++;
}

// How far a proxy near the rig may be outside its body's fat AABBs.
CRM_INLINE float crmd_proxy_margin(const crmd_rig_record *rig) { return rig->body ? rig->reach : 0; }

// Fits the work's AABB to its points, and queries the trees again if they have left the group's.
static void crmd_update_point_group(crmd_point_group_work *work) {
    const crmd_rig_substep *substep = work->substep;
    const crmd_rig_record *rig = substep->rig;
    crmd_bounds aabb = crmd_bounds_empty();
    for (uint32_t rest = work->pending; rest; rest &= rest - 1)
        aabb = crmd_bounds_join(aabb, crmd_point_path_aabb(rig, work->first + crm_lowest_bit(rest)));
    work->aabb = crmd_bounds_grow(aabb, rig->radius);
    if (crmd_bounds_clearance(work->group->aabb, work->aabb) >= 0) return;
    float speed = 0;
    for (uint32_t rest = work->pending; rest; rest &= rest - 1)
        speed = crm_max(speed, crmd_largest(crmd_abs(rig->points[work->first + crm_lowest_bit(rest)].velocity)));
    const float margin = speed * (substep->world->seconds - substep->time) + CRMD_AABB_MARGIN * substep->world->unit;
    work->group->aabb = crmd_bounds_grow(work->aabb, margin);
    work->group->count = 0;
    crmd_query_shapes(
        substep->world,
        crmd_rig_aabb_in_trees(substep->world, rig, crmd_bounds_grow(work->group->aabb, crmd_proxy_margin(rig))),
        crmd_list_shape, work);
}

// Leaves pending only the points that it moved.
static void crmd_pass_point_group(crmd_point_group_work *work, crmd_point_pass pass) {
    crmd_rig_record *rig = work->substep->rig;
    crmd_update_point_group(work);
    work->pass = pass;
    work->moved = 0;
    if (work->group->count > CRMD_POINT_GROUP_SHAPES)
        crmd_query_shapes(work->substep->world,
                          crmd_rig_aabb_in_trees(
                              work->substep->world, rig,
                              crmd_bounds_grow(work->aabb, crmd_pass_is_dynamic(pass) ? crmd_proxy_margin(rig) : 0)),
                          crmd_collide_points_with_shape, work);
    else
        for (int i = 0; i < work->group->count; i++) crmd_collide_points_with_shape(work, work->group->shapes[i]);
    work->pending = work->moved;
    work->is_repeat = true;
    rig->touched |= work->moved != 0;
    rig->grounded |= work->moved && !crmd_pass_is_dynamic(pass);
}

// One shape may push a point towards another, so those that were pushed go round again.
static void crmd_stop_point_group(crmd_point_group_work *work) {
    for (int iteration = 0; work->pending && iteration < CRMD_CORNER_ITERATIONS; iteration++)
        crmd_pass_point_group(work, CRMD_PASS_FIXED_SHAPES);
    if (work->pending) crmd_pass_point_group(work, CRMD_PASS_STILL_SHAPES);
    if (work->pending) crmd_pass_point_group(work, CRMD_PASS_REVERT);
}

static void crmd_collide_point_group(const crmd_rig_substep *substep, int index) {
    const crmd_rig_record *rig = substep->rig;
    crmd_point_support supports[CRMD_POINT_GROUP_POINTS];
    crmd_point_group_work work = {substep,
                                  &rig->groups[index],
                                  index * CRMD_POINT_GROUP_POINTS,
                                  CRMD_PASS_TWO_WAY,
                                  crmd_bounds_empty(),
                                  0,
                                  0,
                                  false,
                                  0,
                                  supports};
    const int count = crm_min_int(rig->point_count - work.first, CRMD_POINT_GROUP_POINTS);
    uint32_t loose = 0;
    for (int i = 0; i < count; i++) loose |= (uint32_t)!rig->points[work.first + i].tie << i;
    work.pending = rig->body ? loose : 0;
    if (work.pending) crmd_pass_point_group(&work, CRMD_PASS_TWO_WAY);
    const uint32_t on_bodies = work.pending;

    work.pending = loose;
    work.is_repeat = false;
    crmd_stop_point_group(&work);

    // Points that are caught between the two now hold the bodies off.
    work.pending = on_bodies & work.supported;
    if (work.pending) crmd_pass_point_group(&work, CRMD_PASS_PRESSED);
    crmd_stop_point_group(&work);
}

void crmd_collide_points(const crmd_rig_substep *substep) {
    for (int i = 0; i < substep->rig->group_count; i++) crmd_collide_point_group(substep, i);
}
