// A proxy's path is a parabola from where the body started the step to where it ended, plus an offset that the rigs'
// pushes add.
#include "features/rigs/body_proxies.h"

#include "base/assert.h"
#include "base/memory.h"
#include "collision/pairs.h"
#include "collision/parts.h"
#include "collision/proxies.h"
#include "dynamics/continuous/trajectories.h"
#include "geometry/tree.h"
#include "world/divergence.h"
#include "world/sleep.h"
#include "world/tuning.h"

void crmd_init_body_proxy(crmd_world *world, int body, crmd_body_proxy *proxy) {
    const crmd_body_table *bodies = &world->bodies;
    CRM_ASSERT(0 < body && body < world->rigs->proxies.capacity);
    const uint64_t handle = crmd_body_handle(world, body).id;
    const bool awake = crmd_body_is(world, body, CRMD_IS_AWAKE);
    if (proxy->handle != handle || proxy->step_stamp + 1 != world->rigs->step_count || !awake) {
        CRM_CLEAR(proxy->unapplied_offset);
        proxy->push_substep = 0;
    }
    proxy->handle = handle;
    proxy->step_stamp = world->rigs->step_count;
    proxy->half_substep = 0.5f * proxy->push_substep;
    proxy->push_substep = 0;
    proxy->aabb_clearance = 0.5f * CRMD_SPECULATIVE_SLOPS * CRMD_SLOP * world->unit;
    proxy->dynamic = crmd_rigs_can_push(world, body);
    proxy->moves = awake || proxy->dynamic;
    const crmd_frame end = bodies->transform[body].frame;
    proxy->start = awake ? bodies->start_transform[body].frame : end;
    proxy->delta.linear = crmd_sub(end.position, proxy->start.position);
    proxy->delta.angular = proxy->dynamic ? crmd_rot_angle_to(proxy->start.rot, end.rot) : bodies->delta[body].angular;
    proxy->acceleration = awake ? crmd_fitted_acceleration(world, body) : crmd_zero();
    CRM_CLEAR(proxy->velocity_change);
    CRM_CLEAR(proxy->offset);
    // The proxy starts where the rigs last saw it, and joins the body over the step.
    proxy->start.position = crmd_add(proxy->start.position, proxy->unapplied_offset.linear);
    proxy->start.rot = crmd_rot_turn(proxy->start.rot, proxy->unapplied_offset.angular);
    proxy->delta = crmd_velocity_add_scaled(proxy->delta, &proxy->unapplied_offset, -1);
    CRM_CLEAR(proxy->unapplied_offset);
}

// A body that is held moves by semi-implicit Euler, as in the solver, or it would hang still with a velocity.
CRM_INLINE crmd_velocity crmd_body_proxy_offset(const crmd_body_proxy *proxy, float time) {
    crmd_velocity offset = crmd_velocity_add_scaled(proxy->offset, &proxy->velocity_change, time);
    offset.linear = crmd_add_scaled(offset.linear, proxy->acceleration, proxy->half_substep * time);
    return offset;
}

crmd_frame crmd_body_proxy_frame(const crmd_world *world, const crmd_body_proxy *proxy, float time) {
    if (!proxy->moves) return crmd_frame_make(crmd_zero(), proxy->start.rot);
    const crmd_velocity offset = crmd_body_proxy_offset(proxy, time);
    const float fraction = time / world->seconds;
    const crmd_vec along = crmd_add_scaled(crmd_scale(proxy->delta.linear, fraction), proxy->acceleration,
                                           0.5f * time * (time - world->seconds));
    const crmd_rot rot = crmd_rot_turn(proxy->start.rot, crmd_spin_scale(proxy->delta.angular, fraction));
    return crmd_frame_make(crmd_add(along, offset.linear), crmd_rot_turn(rot, offset.angular));
}

// The farthest that a motion carries any point of a body's shapes, without their convex radius.
CRM_INLINE float crmd_body_proxy_travel(const crmd_world *world, int body, const crmd_velocity *motion) {
    return crmd_length(motion->linear) + crmd_spin_length(motion->angular) * world->bodies.sweep[body].max_extent;
}

// Grows a body's AABBs to hold wherever its proxy is now headed, so that points go on finding it.
static void crmd_enlarge_body_proxy_aabbs(crmd_world *world, int body, crmd_body_proxy *proxy) {
    const crmd_velocity offset = crmd_velocity_add_scaled(proxy->offset, &proxy->velocity_change, world->seconds);
    const float growth = 2 * (crmd_body_proxy_travel(world, body, &offset) - proxy->aabb_clearance);
    if (growth <= 0) return;
    crmd_shape_table *shapes = &world->shapes;
    for (int shape = world->bodies.record[body].first_shape; shape; shape = shapes->record[shape].next) {
        shapes->leaf[shape].aabb = crmd_bounds_grow(shapes->leaf[shape].aabb, growth + proxy->aabb_clearance);
        crmd_tree_enlarge(&shapes->trees[shapes->tree[shape]], shapes->proxy[shape], shapes->leaf[shape].aabb);
        crmd_buffer_move(world, shape);
    }
    proxy->aabb_clearance += growth + proxy->aabb_clearance;
    world->bodies.sweep[body].aabb_clearance = 0;
    world->rigs->aabb_revision++;
}

void crmd_push_body_proxy(const crmd_rig_substep *substep, int body, crmd_vec arm, crmd_vec push) {
    crmd_rigs *rigs = substep->world->rigs;
    crmd_body_proxy *proxy = &rigs->proxies.at[body];
    const crmd_inverse_mass *inverse_mass = &substep->world->bodies.inverse_mass[body];
    const crmd_velocity move = {crmd_mul(inverse_mass->linear, push),
                                crmd_inertia_apply(inverse_mass->angular, crmd_cross(arm, push))};
    const crmd_velocity velocity_change = crmd_velocity_add_scaled(proxy->velocity_change, &move, 1 / substep->h);
    if (!crmd_velocity_is_in_range(substep->world, &velocity_change)) return;
    proxy->velocity_change = velocity_change;
    proxy->offset = crmd_velocity_add_scaled(proxy->offset, &move, 1 - substep->time / substep->h);
    if (proxy->push_substep == 0) {
        CRM_ASSERT(rigs->pushed.count < rigs->pushed.capacity);
        rigs->pushed.at[rigs->pushed.count++] = body;
    }
    proxy->push_substep = substep->h;
    crmd_enlarge_body_proxy_aabbs(substep->world, body, proxy);
}

// How far a shape can move in any direction and touch nothing.
typedef struct crmd_clearance {
    const crmd_world *world;
    const crmd_shape_record *record;
    float distance;
} crmd_clearance;

static void crmd_narrow_clearance(void *context, int shape) {
    crmd_clearance *clearance = (crmd_clearance *)context;
    const crmd_world *world = clearance->world;
    const crmd_shape_record *mine = clearance->record, *other = &world->shapes.record[shape];
    if (clearance->distance <= 0 || other->sensor || !crmd_shapes_should_collide(world, mine, other)) return;
    clearance->distance = crmd_shape_clearance(world, mine, other, clearance->distance);
}

// Moves a body by as much of `offset` as cannot bring it into another shape, and returns that fraction.
static float crmd_move_body_if_clear(crmd_world *world, int body, const crmd_velocity *offset) {
    crmd_body_table *bodies = &world->bodies;
    crmd_frame *frame = &bodies->transform[body].frame;
    const float distance = crmd_body_proxy_travel(world, body, offset);
    crmd_clearance clearance = {world, NULL, distance};
    for (int shape = bodies->record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        clearance.record = &world->shapes.record[shape];
        if (clearance.record->sensor) continue;
        const crmd_bounds aabb = crmd_bounds_grow(crmd_speculative_aabb(world, clearance.record, *frame), distance);
        crmd_query_shapes(world, aabb, crmd_narrow_clearance, &clearance);
    }
    const float fraction = clearance.distance < distance ? clearance.distance / distance : 1;
    if (fraction == 0) return 0;
    frame->position = crmd_add_scaled(frame->position, offset->linear, fraction);
    frame->rot = crmd_rot_turn(frame->rot, crmd_spin_scale(offset->angular, fraction));
    crmd_update_inverse_inertia(world, body);
    crmd_invalidate_pairs(world, body);
    bodies->sweep[body].aabb_clearance = 0;
    for (int shape = bodies->record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        const crmd_bounds aabb = crmd_speculative_aabb(world, &world->shapes.record[shape], *frame);
        if (crmd_bounds_clearance(world->shapes.leaf[shape].aabb, aabb) < 0) crmd_create_proxy(world, shape);
    }
    return fraction;
}

void crmd_store_body_proxy(crmd_world *world, int body) {
    crmd_body_proxy *proxy = &world->rigs->proxies.at[body];
    const crmd_body_record *record = &world->bodies.record[body];
    const crmd_body_sweep *sweep = &world->bodies.sweep[body];
    const float speed = crmd_length(proxy->velocity_change.linear) +
                        crmd_spin_length(proxy->velocity_change.angular) * (sweep->max_extent + sweep->convex_radius);
    // A cloth does not keep the crate under it awake. This measures a push, which the body's contacts may cancel, and
    // not its motion, so the body's own sleep speed does not apply.
    const bool negligible =
        record->fixed_constraints + record->dynamic_constraints > 0 && speed < CRMD_SLEEP_SPEED * world->unit;
    if (negligible && !crmd_body_is(world, body, CRMD_IS_AWAKE)) return;
    if (!negligible) crmd_wake_and_invalidate(world, body);
    // The solver has damped what gravity gave in the step, so the same goes for what holds the body up.
    const float kept = 1 / (1 + 0.5f * world->bodies.load[body].linear_damping * world->seconds);
    crmd_velocity *velocity = &world->bodies.velocity[body];
    velocity->linear = crmd_add_scaled(velocity->linear, proxy->velocity_change.linear, kept);
    velocity->angular = crmd_spin_add(velocity->angular, proxy->velocity_change.angular);
    const crmd_velocity offset = crmd_body_proxy_offset(proxy, world->seconds);
    proxy->unapplied_offset = crmd_velocity_add_scaled(
        proxy->unapplied_offset, &offset, 1 - (negligible ? 0 : crmd_move_body_if_clear(world, body, &offset)));
}
