// The stages of the step only set world->diverged, so none of this runs in an ordinary step.
#include "dynamics/blow_up.h"

#include "base/atomic.h"
#include "base/bits.h"
#include "base/memory.h"
#include "collision/pairs.h"
#include "collision/proxies.h"
#include "dynamics/islands.h"
#include "dynamics/joints/joint_graph.h"
#include "math/frame.h"
#include "math/principal_inertia.h"
#include "math/vector.h"
#include "world/divergence.h"
#include "world/events.h"
#include "world/records.h"
#include "world/sleep.h"

// m/s. If an island blows up and no body in it would have been this fast without constraints, its joints are the cause.
#define CRMD_DIVERGENCE_SOURCE_SPEED 1000.0f

// NaN counts as out of range. The last test is of the rotation, which should leave a unit vector's length at one.
static bool crmd_has_blown_up(const crmd_world *world, int body) {
    const crmd_body_table *bodies = &world->bodies;
    const crmd_dframe *frame = &bodies->transform[body];
    return !crmd_velocity_is_in_range(world, &bodies->velocity[body]) ||
           !crmd_point_is_in_range(world, frame->position) ||
           !(crmd_length_squared(crmd_rotate(frame->rot, crmd_unit(0))) < 2);
}

void crmd_restore_start_state(crmd_world *world, int body) {
    crmd_body_table *bodies = &world->bodies;
    bodies->transform[body] = bodies->start_transform[body];
    bodies->velocity[body] = bodies->start_velocity[body];
    bodies->sweep[body].aabb_clearance = 0;
    if (crmd_body_is(world, body, CRMD_IS_DYNAMIC)) crmd_update_inverse_inertia(world, body);
}

// Clears what the next step would warm-start from: the forces of a body's contacts and joints, and its added inertia.
static void crmd_clear_warm_start(crmd_world *world, int body) {
    crmd_body_record *record = &world->bodies.record[body];
    record->min_inertia = 0;
    for (int edge = record->first_edge; edge; edge = crmd_next_edge(world, edge)) {
        if (world->pairs.contact_index[edge / 2]) CRM_CLEAR(crmd_contact_of(world, edge / 2)->forces);
        crmd_pair_unset(world, edge / 2, CRMD_PAIR_NEEDS_EVENTS | CRMD_PAIR_DEEP | CRMD_PAIR_WILL_HIT);
        crmd_pair_set(world, edge / 2, CRMD_PAIR_STALE);
    }
    for (int edge = record->first_joint; edge; edge = crmd_next_joint(world, edge)) {
        const crm_drive *turn = &world->joints.setting[edge / 2].drive[CRM_TURN];
        CRM_CLEAR(world->joints.forces[edge / 2]);
        world->joints.forces[edge / 2].reaction.angle = turn->limited ? 0.5f * (turn->low + turn->high) : 0;
        world->joints.edge[edge / 2].separated = world->joints.edge[edge / 2].broken = false;
    }
}

// Disables a body, at rest where the step found it. False, with nothing changed, when memory runs out.
static bool crmd_disable_diverged_body(crmd_world *world, int body) {
    crmd_body_table *bodies = &world->bodies;
    crmd_body_record *record = &bodies->record[body];
    if (!CRM_RESERVE(&world->memory, world->pending_events, world->pending_events.count + record->pair_count + 1))
        return false;
    crmd_restore_start_state(world, body);
    crmd_pending_event pending = crmd_blow_up_event(bodies->transform[body].position);
    pending.event.body_a = crmd_body_handle(world, body);
    if (crmd_wants_event(world, CRM_BLOW_UP)) world->pending_events.at[world->pending_events.count++] = pending;
    world->stats.blow_ups++;

    crmd_break_pairs(world, body, 0);
    crmd_sleep_body(world, body);
    bodies->sweep[body].flags |= CRMD_IS_DISABLED;
    for (int shape = record->first_shape; shape; shape = world->shapes.record[shape].next)
        crmd_destroy_proxy(world, shape);
    crmd_clear_warm_start(world, body);
    crmd_update_joints_of(world, body);
    bodies->sweep[body].sleep_time = 0;
    bodies->load[body].force = record->constant_force;
    bodies->load[body].torque = crmd_spin_zero();
    return true;
}

// How fast any part of a body would have been by the end of the step, had it met nothing.
static float crmd_unconstrained_speed(const crmd_world *world, int body) {
    const crmd_body_table *bodies = &world->bodies;
    const crmd_velocity *velocity = &bodies->start_velocity[body];
    const crmd_inertia inverse_inertia = crmd_world_inverse_inertia(
        &bodies->inertia[body], bodies->start_transform[body].rot, bodies->record[body].locks);
    crmd_spin torque = bodies->load[body].torque;
    if (bodies->field_force) torque = crmd_spin_add(torque, bodies->field_force[body].torque);
    const float spin = crmd_spin_length(
        crmd_spin_add_scaled(velocity->angular, crmd_inertia_apply(inverse_inertia, torque), world->seconds));
    const float speed =
        crmd_length(crmd_add_scaled(velocity->linear, crmd_free_acceleration(world, body), world->seconds));
    return crm_min(speed + spin * (bodies->sweep[body].max_extent + bodies->sweep[body].convex_radius), CRM_HUGE);
}

// The solver spreads an overflow through an island at once. So the whole island loses this step, and the bodies with
// the highest unconstrained speeds are marked as its source. If none is very fast, those with joints are marked.
static void crmd_find_divergence_source(crmd_world *world, const int *island_bodies, int count) {
    float max_speed = 0, max_jointed_speed = -1;
    bool any = false;
    for (int i = 0; i < count; i++) any |= crmd_has_blown_up(world, island_bodies[i]);
    if (!any) return;
    for (int i = 0; i < count; i++) {
        if (!crmd_has_blown_up(world, island_bodies[i])) continue;
        const float speed = crmd_unconstrained_speed(world, island_bodies[i]);
        max_speed = crm_max(max_speed, speed);
        if (world->bodies.record[island_bodies[i]].joint_count) max_jointed_speed = crm_max(max_jointed_speed, speed);
    }
    const bool by_joints = max_jointed_speed >= 0 && max_speed < CRMD_DIVERGENCE_SOURCE_SPEED * world->unit;
    for (int i = 0; i < count; i++) {
        const int body = island_bodies[i];
        const bool is_source =
            crmd_has_blown_up(world, body) && (!by_joints || world->bodies.record[body].joint_count) &&
            crmd_unconstrained_speed(world, body) >= 0.5f * (by_joints ? max_jointed_speed : max_speed);
        crmd_restore_start_state(world, body);
        crmd_clear_warm_start(world, body);
        CRM_CLEAR(world->bodies.delta[body]);
        if (is_source) crmd_mark_diverged(world, &world->bodies.velocity[body]);
    }
}

bool crmd_disable_diverged_bodies(crmd_world *world) {
    crmd_body_table *bodies = &world->bodies;
    if (!crm_atomic_load(&world->diverged)) return true;
    crm_atomic_store(&world->diverged, 0);
    for (int body = crm_bits_next(&bodies->awake, 0); body >= 0; body = crm_bits_next(&bodies->awake, body + 1))
        if (crmd_has_blown_up(world, body) && !crmd_disable_diverged_body(world, body)) return false;
    bodies->stepped_count = crm_bits_list(&bodies->awake, bodies->stepped);
    return true;
}

bool crmd_contain_solver_divergence(crmd_world *world) {
    const crmd_solver *solver = world->solver;
    for (int i = 0; crm_atomic_load(&world->diverged) && i < solver->islands.count; i++)
        crmd_find_divergence_source(world, solver->bodies.at + solver->islands.at[i].first_body,
                                    solver->islands.at[i].body_count);
    return crmd_disable_diverged_bodies(world);
}
