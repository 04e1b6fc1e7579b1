// The solver has no times of impact, so the time and speed of an event are estimated from the start of the step.
#include "collision/contact_events.h"

#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/events.h"
#include "world/records.h"

// Reports an impact that the solver resolved. Its time is the earliest root, over the points, of
//
//   separation - closing time - acceleration time^2 / 2 = 0
static bool crmd_report_solver_impact(crmd_world *world, int index) {
    const crmd_pair *pair = &world->pairs.pair[index];
    const int a = world->pairs.bodies[index].body[0], b = world->pairs.bodies[index].body[1];
    const bool touched = (world->pairs.flags[index] & CRMD_PAIR_TOUCHING) != 0;
    crmd_world_manifold manifold;
    crmd_cached_manifold(world, index, world->bodies.start_transform, &manifold);
    const float acceleration = crm_max(
        crmd_dot(crmd_sub(crmd_free_acceleration(world, a), crmd_free_acceleration(world, b)), manifold.normal), 0);

    crmd_impact_report report = {crmd_dvec_zero(), manifold.normal, CRM_HUGE, 0, 0, 0, 0};
    int first = 0;
    for (int i = 0; i < manifold.count; i++) {
        const float separation = crm_max(manifold.points[i].separation, 0);
        const float closing = crmd_manifold_closing_speed(&manifold, i, &world->bodies.start_velocity[a],
                                                          &world->bodies.start_velocity[b]);
        const float time = crmd_first_root(separation, -closing, acceleration);
        const bool already_touching = touched && separation <= pair->slop;
        const bool later_or_slower = time > report.time || (time == report.time && closing <= report.speed);
        if (already_touching || later_or_slower) continue;
        report.time = time;
        report.speed = closing;
        first = i;
    }
    report.time = manifold.separation <= 0 && !touched ? 0 : crm_min(report.time, world->seconds);
    report.speed += acceleration * report.time;
    if (!crmd_set_touching(world, index, true, report.time)) return false;

    // The impulse that carried the pair's weight for the rest of the step is no part of the impact.
    const float mass = crm_inverse_or_zero(crmd_body_inverse_mass(world, a) + crmd_body_inverse_mass(world, b));
    report.impulse = crmd_contact_of(world, index)->forces.total_normal_impulse -
                     mass * acceleration * (world->seconds - report.time);
    report.restitution = pair->crowd_restitution;
    report.energy = 0.5f * (1 - report.restitution) * report.impulse * report.speed;
    crmd_vec arm = crmd_manifold_arm(world, pair, &manifold, first, 1);
    arm = crmd_add_scaled(arm, world->bodies.start_velocity[b].linear, report.time);
    arm = crmd_add_scaled(arm, manifold.normal, -0.5f * acceleration * report.time * report.time);
    report.point = crmd_point_at(manifold.body[1].position, arm);
    return report.impulse <= 0 || crmd_report_impact(world, index, &report);
}

// Whether a moving kinematic body has sunk into one that is held from the other side.
static bool crmd_is_crushed(const crmd_world *world, int index, crmd_vec normal) {
    const int kinematic = world->pairs.bodies[index].body[0];
    for (int edge = world->bodies.record[world->pairs.bodies[index].body[1]].first_edge; edge;
         edge = crmd_next_edge(world, edge)) {
        if (!world->pairs.point_count[edge / 2] || crmd_edge_other(world, edge) == kinematic) continue;
        crmd_world_manifold other;
        crmd_cached_manifold(world, edge / 2, world->bodies.transform, &other);
        if (other.separation < 0 && crmd_dot(other.normal, normal) * (edge % 2 ? -1.0f : 1.0f) > 0) return true;
    }
    return false;
}

bool crmd_report_crush(crmd_world *world, int index, const crmd_world_manifold *manifold, float time) {
    if (!crmd_wants_event(world, CRM_CRUSH) || (world->pairs.flags[index] & CRMD_PAIR_CRUSH_REPORTED)) return true;
    const crmd_vec arm = crmd_manifold_arm(world, &world->pairs.pair[index], manifold, 0, 1);
    crmd_event *event = crmd_add_event(world, CRM_CRUSH, index, time, crmd_point_at(manifold->body[1].position, arm));
    if (!event) return false;
    event->normal = manifold->normal;
    crmd_pair_set(world, index, CRMD_PAIR_CRUSH_REPORTED | CRMD_PAIR_STALE);
    return true;
}

bool crmd_report_contact(crmd_world *world, int index) {
    const unsigned flags = world->pairs.flags[index];
    crmd_pair_unset(world, index, CRMD_PAIR_NEEDS_EVENTS);
    const bool loaded = crmd_contact_of(world, index)->forces.total_normal_impulse > 0;
    const bool was_touching = (flags & CRMD_PAIR_TOUCHING) != 0, was_to_hit = (flags & CRMD_PAIR_WILL_HIT) != 0;
    if ((!was_touching || (was_to_hit && loaded)) && !crmd_report_solver_impact(world, index)) return false;
    const bool ended = was_touching && !was_to_hit && !loaded;
    if (!(flags & CRMD_PAIR_DEEP)) return !ended || crmd_set_touching(world, index, false, world->seconds);

    // Continuous collision must keep so deep a pair from tunnelling.
    world->any_continuous = true;
    crmd_pair_set(world, crmd_parent_pair(world, index), CRMD_PAIR_DEEP);
    if (!crmd_body_is(world, world->pairs.bodies[index].body[0], CRMD_IS_KINEMATIC)) return true;
    crmd_world_manifold manifold;
    crmd_cached_manifold(world, index, world->bodies.transform, &manifold);
    return !crmd_is_crushed(world, index, manifold.normal) ||
           crmd_report_crush(world, index, &manifold, world->seconds);
}
