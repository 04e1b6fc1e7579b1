// A pair that is cancelled, or that has a hook, is left stale. So it gets a new manifold and a new ruling in each step.
#include "collision/contact_rules.h"

#include "base/memory.h"
#include "collision/approach.h"
#include "collision/contact.h"
#include "collision/pairs.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/contact_hooks.h"
#include "world/pairings.h"
#include "world/rules.h"
#include "world/sleep.h"
#include "world/terrain.h"
#include "world/tuning.h"

CRM_INLINE bool crmd_pair_will_stop(const crmd_world *world, int index) {
    const int *body = world->pairs.bodies[index].body;
    return crmd_body_will_stop(world, body[0]) || crmd_body_will_stop(world, body[1]);
}

crmd_impact_report crmd_describe_encounter(const crmd_world *world, int index, const crmd_encounter *encounter) {
    const crmd_world_manifold *manifold = encounter->manifold;
    const crmd_pair *pair = &world->pairs.pair[index];
    crmd_impact_report report = {crmd_dvec_zero(), manifold->normal, encounter->time, -CRM_HUGE, 0, 0, 0};
    crmd_vec arms = crmd_zero();
    float nearest = CRM_HUGE, count = 0;
    for (int i = 0; i < manifold->count; i++) nearest = crm_min(nearest, manifold->points[i].separation);
    for (int i = 0; i < manifold->count; i++) {
        if (manifold->points[i].separation > nearest + pair->slop) continue;
        arms = crmd_add(arms, crmd_manifold_arm(world, pair, manifold, i, 1));
        report.speed = crm_max(
            report.speed, crmd_manifold_closing_speed(manifold, i, &encounter->velocity[0], &encounter->velocity[1]));
        count++;
    }
    report.point = crmd_point_at(manifold->body[1].position, crmd_scale(arms, crm_inverse_or_zero(count)));
    return report;
}

// Lets the body on the other side of a pair through the shape on `side`, with all its own shapes. Their contacts are
// taken away by the next narrow phase. False when memory runs out.
static bool crmd_begin_passage(crmd_world *world, int index, int side) {
    const int shape = world->pairs.pair[index].shape[side], body = world->pairs.bodies[index].body[1 - side];
    const crmd_passage passage = {crmd_shape_handle(world, shape), crmd_body_handle(world, body), true, true};
    if (!CRM_PUSH(&world->memory, world->passages, passage)) return false;
    world->bodies.record[body].rules |= CRMD_IS_PASSING;
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        if (world->pairs.pair[edge / 2].shape[1 - edge % 2] == shape)
            crmd_pair_set(world, edge / 2, CRMD_PAIR_RULED | CRMD_PAIR_STALE);
    return true;
}

// Whether a pair's shapes do not meet, whatever its manifold.
static bool crmd_pair_is_excluded(crmd_world *world, int index) {
    const int *body = world->pairs.bodies[index].body;
    return crmd_body_has_rule(world, body[0], CRMD_HAS_STOPPED) ||
           crmd_body_has_rule(world, body[1], CRMD_HAS_STOPPED) || crmd_find_passage(world, index) ||
           !crmd_filter_admits(world, index);
}

// What the materials and the settings of a pair's shapes give. Of two that give way, the weaker does.
static void crmd_mix_rules(const crmd_world *world, const crmd_world_manifold *manifold, crmd_ruled_pair *ruled) {
    const crmd_pair *pair = &world->pairs.pair[ruled->pair];
    ruled->pairing =
        crmd_pairing_of(world, &crmd_pair_shape(world, pair, 0)->material, &crmd_pair_shape(world, pair, 1)->material);
    ruled->surface_velocity =
        crmd_sub(crmd_conveyor_velocity(world, pair->shape[1], manifold->body[1].rot, manifold->normal),
                 crmd_conveyor_velocity(world, pair->shape[0], manifold->body[0].rot, manifold->normal));
    const float limit[2] = {world->shapes.setting[pair->shape[0]].max_impulse,
                            world->shapes.setting[pair->shape[1]].max_impulse};
    ruled->weak_side = limit[1] > 0 && (limit[0] == 0 || limit[1] < limit[0]);
    ruled->max_impulse = limit[ruled->weak_side];
    // A vase breaks on the floor, and does not fall through it. But a pane that is stronger than the vase still gives.
    ruled->holds = ruled->weak_side && (world->pairs.flags[ruled->pair] & CRMD_PAIR_FIXED);
    if (!ruled->holds || limit[0] == 0) return;
    ruled->holds = false;
    ruled->weak_side = 0;
    ruled->max_impulse = limit[0];
}

// Calls pre_solve with the two bodies where the encounter has them, for the hook to read.
static bool crmd_call_at_encounter(crmd_world *world, int index, const crmd_encounter *encounter,
                                   crmd_collision *collision) {
    crmd_body_table *bodies = &world->bodies;
    const int *body = world->pairs.bodies[index].body;
    const crmd_dframe transform[2] = {bodies->transform[body[0]], bodies->transform[body[1]]};
    const crmd_velocity velocity[2] = {bodies->velocity[body[0]], bodies->velocity[body[1]]};
    for (int side = 0; side < 2; side++) {
        bodies->transform[body[side]] = encounter->manifold->body[side];
        bodies->velocity[body[side]] = encounter->velocity[side];
    }
    const bool admitted = crmd_call_pre_solve(world, collision);
    for (int side = 0; side < 2; side++) {
        bodies->transform[body[side]] = transform[side];
        bodies->velocity[body[side]] = velocity[side];
    }
    return admitted;
}

// Lets the hook change a record, with the shape on side `a` as its shape a.
static crmd_ruling crmd_consult_hook(crmd_world *world, int a, const crmd_encounter *encounter,
                                     crmd_ruled_pair *ruled) {
    const int index = ruled->pair, *body = world->pairs.bodies[index].body;
    const crmd_pair *pair = &world->pairs.pair[index];
    const crmd_impact_report report = crmd_describe_encounter(world, index, encounter);
    const float sign = a ? -1.0f : 1.0f;
    crmd_collision collision = {crmd_shape_handle(world, pair->shape[a]),
                                crmd_shape_handle(world, pair->shape[1 - a]),
                                crmd_body_handle(world, body[a]),
                                crmd_body_handle(world, body[1 - a]),
                                &crmd_pair_shape(world, pair, a)->material,
                                &crmd_pair_shape(world, pair, 1 - a)->material,
                                pair->part,
                                encounter->impact,
                                encounter->time,
                                crmd_export_point(world, report.point),
                                crmd_scale(report.normal, sign),
                                report.speed,
                                encounter->manifold->separation,
                                ruled->pairing.friction,
                                ruled->pairing.static_friction,
                                ruled->pairing.restitution,
                                crmd_scale(ruled->surface_velocity, -sign),
                                ruled->max_impulse,
                                false};
    // A passage is that of a dynamic body.
    const int obstacle = (world->pairs.flags[index] & CRMD_PAIR_FIXED) ? 0 : a;
    if (!crmd_call_at_encounter(world, index, encounter, &collision)) {
        if (!collision.until_apart) return CRMD_CANCEL_CONTACT;
        return crmd_begin_passage(world, index, obstacle) ? CRMD_EXCLUDE_PAIR : CRMD_RULING_FAILED;
    }
    const crm_pairing pairing = {collision.friction, collision.static_friction, collision.restitution};
    const crmd_vec velocity = crmd_scale(collision.surface_velocity, -sign);
    ruled->pairing = pairing;
    if (crmd_distance(velocity, ruled->surface_velocity) > 0)
        ruled->surface_velocity = crmd_add_scaled(velocity, report.normal, -crmd_dot(velocity, report.normal));
    if (collision.max_impulse == ruled->max_impulse) return CRMD_SOLVE_CONTACT;
    if (ruled->max_impulse == 0) ruled->weak_side = (uint8_t)obstacle;
    ruled->max_impulse = collision.max_impulse;
    return CRMD_SOLVE_CONTACT;
}

// A body that stops does not rebound, which would give what it hits momentum that it never had. The solver's bounces in
// a crowd know of no limit, so a contact that has one gets none of them.
static void crmd_rule_on_bounce(crmd_world *world, const crmd_ruled_pair *ruled) {
    const int index = ruled->pair;
    crmd_pair *pair = &world->pairs.pair[index];
    const bool stops = crmd_pair_will_stop(world, index);
    const float kick = crmd_pair_kick(crmd_pair_shape(world, pair, 0), crmd_pair_shape(world, pair, 1));
    crmd_pair_unset(world, index, stops ? CRMD_PAIR_BOUNCY | CRMD_PAIR_IN_CROWD : CRMD_PAIR_BOUNCY);
    const bool in_crowd = (world->pairs.flags[index] & CRMD_PAIR_IN_CROWD) != 0;
    if (!in_crowd && !stops && (ruled->pairing.restitution > 0 || kick > 0))
        crmd_pair_set(world, index, CRMD_PAIR_BOUNCY);
    pair->crowd_restitution = in_crowd && ruled->max_impulse == 0 ? ruled->pairing.restitution : 0;
    // Stale, since a world that is loaded takes the restitution from the materials.
    if (in_crowd && ruled->max_impulse > 0) crmd_pair_set(world, index, CRMD_PAIR_STALE);
}

crmd_ruling crmd_judge_contact(crmd_world *world, int index, const crmd_encounter *encounter) {
    if (crmd_pair_is_excluded(world, index)) return CRMD_EXCLUDE_PAIR;
    crmd_ruled_pair *ruled = crmd_acquire_ruled_pair(world, index);
    if (!ruled) return CRMD_RULING_FAILED;
    crmd_mix_rules(world, encounter->manifold, ruled);
    const int asking = world->hooks.given.pre_solve ? crmd_asking_side(world, index, CRM_HOOK_PRE_SOLVE) : -1;
    const crmd_ruling ruling = asking < 0 ? CRMD_SOLVE_CONTACT : crmd_consult_hook(world, asking, encounter, ruled);
    if (ruling == CRMD_SOLVE_CONTACT) crmd_rule_on_bounce(world, ruled);
    return ruling;
}

bool crmd_give_way(crmd_world *world, int index, crmd_impact_report report) {
    const crmd_ruled_pair ruled = *crmd_ruled_pair_of(world, index);
    if (crmd_find_passage(world, index)) return true; // another of the body's shapes was first
    report.impulse = ruled.max_impulse;
    if (!crmd_report_for_side(world, CRM_GIVE_WAY, index, ruled.weak_side, &report)) return false;
    if (ruled.holds) return true;
    for (int side = 0; side < 2; side++) world->bodies.sweep[world->pairs.bodies[index].body[side]].sleep_time = 0;
    return crmd_begin_passage(world, index, ruled.weak_side) && crmd_set_touching(world, index, false, report.time);
}

bool crmd_stop_bodies(crmd_world *world, int index, const crmd_world_manifold *manifold,
                      const crmd_impact_report *report) {
    for (int side = 0; side < 2; side++) {
        const crmd_stop stop = {manifold->body[side], report->time, world->pairs.bodies[index].body[side]};
        if (!crmd_body_will_stop(world, stop.body) || crmd_body_has_rule(world, stop.body, CRMD_HAS_STOPPED)) continue;
        if (!CRM_PUSH(&world->memory, world->stops, stop)) return false;
        world->bodies.record[stop.body].rules |= CRMD_HAS_STOPPED;
        if (!crmd_report_for_side(world, CRM_STOP, index, side, report)) return false;
    }
    return true;
}

// Takes a pair's contact from the solver, and has it swept to its surface instead.
static void crmd_leave_to_impacts(crmd_world *world, int index) {
    const int parent = crmd_parent_pair(world, index);
    world->pairs.point_count[index] = 0;
    world->pairs.pair[index].initial_overlap = 0;
    crmd_pair_set(world, index, CRMD_PAIR_CONTINUOUS);
    crmd_pair_set(world, parent, CRMD_PAIR_CONTINUOUS | CRMD_PAIR_STALE);
}

static bool crmd_cancel_contact(crmd_world *world, int index) {
    crmd_ruled_pair *ruled = crmd_acquire_ruled_pair(world, index);
    if (!ruled) return false;
    crmd_passage *passage = crmd_find_passage(world, index);
    const bool together = world->pairs.pair[index].separation <= world->pairs.pair[index].slop;
    // A passage that was begun for a speculative contact is renewed for as long as the hook cancels that.
    if (passage) passage->touches |= together;
    ruled->cancelled = !passage;
    ruled->load = 0;
    world->pairs.point_count[index] = 0;
    world->pairs.pair[index].initial_overlap = 0;
    crmd_pair_set(world, index, CRMD_PAIR_STALE);
    // If the passage now ends, they may yet meet again in this step.
    if (passage && !together) crmd_leave_to_impacts(world, index);
    return crmd_set_touching(world, index, false, 0);
}

// A body that stops at a hit and starts the step inside a shape has hit it there. The impulse that stops the approach,
// for arms r and inverse masses M^-1 and I^-1, is
//
//   closing speed / sum over sides of (n . M^-1 n + (r x n) . I^-1 (r x n))
//
// It goes on through a shape that gives way to that. False when memory runs out.
static bool crmd_hit_at_once(crmd_world *world, int index, const crmd_encounter *encounter) {
    crmd_body_table *bodies = &world->bodies;
    const int *body = world->pairs.bodies[index].body;
    const crmd_ruled_pair *ruled = crmd_ruled_pair_of(world, index);
    crmd_impact_report report = crmd_describe_encounter(world, index, encounter);
    crmd_velocity response[2];
    float inverse_mass = 0;
    for (int side = 0; side < 2; side++) {
        const crmd_spin lever =
            crmd_cross(crmd_offset_from(encounter->manifold->body[side].position, report.point), report.normal);
        response[side].linear = crmd_mul(report.normal, bodies->inverse_mass[body[side]].linear);
        response[side].angular = crmd_inertia_apply(bodies->inverse_mass[body[side]].angular, lever);
        inverse_mass += crmd_dot(response[side].linear, report.normal) + crmd_spin_dot(response[side].angular, lever);
    }
    report.speed = crm_max(report.speed, 0);
    report.impulse = report.speed * crm_inverse_or_zero(inverse_mass);
    const bool overloaded = ruled->max_impulse > 0 && report.impulse > ruled->max_impulse;
    const bool goes_on = overloaded && !ruled->holds;
    if (goes_on) report.impulse = ruled->max_impulse;
    report.energy = report.impulse * (report.speed - 0.5f * report.impulse * inverse_mass);
    for (int side = 0; side < 2; side++) {
        if (!crmd_body_is(world, body[side], CRMD_IS_DYNAMIC)) continue;
        crmd_velocity *velocity = &bodies->velocity[body[side]];
        const float impulse = side ? report.impulse : -report.impulse;
        crmd_wake_body(world, body[side]);
        velocity->linear = crmd_add_scaled(velocity->linear, response[side].linear, impulse);
        velocity->angular = crmd_spin_add_scaled(velocity->angular, response[side].angular, impulse);
        if (!goes_on && crmd_body_will_stop(world, body[side])) CRM_CLEAR(*velocity);
    }
    return crmd_set_touching(world, index, true, 0) && crmd_report_impact(world, index, &report) &&
           (!overloaded || crmd_give_way(world, index, report)) &&
           (goes_on || crmd_stop_bodies(world, index, encounter->manifold, &report)) &&
           crmd_cancel_contact(world, index);
}

// Whether a contact is about to be a hit that the solver would get wrong: one that bounces by the hook's restitution
// or out of a crowd off a limited wall, or one that may overload its shape with the masses of its two bodies alone. The
// solver would spread that over substeps, in which some of the load fades.
static bool crmd_needs_impact(const crmd_world *world, int index, crmd_world_manifold manifold) {
    const crmd_ruled_pair *ruled = crmd_ruled_pair_of(world, index);
    const crmd_pair *pair = &world->pairs.pair[index];
    const crmd_shape_record *a = crmd_pair_shape(world, pair, 0), *b = crmd_pair_shape(world, pair, 1);
    const float force = crmd_contact_normal_force(crmd_contact_of(world, index));
    const unsigned flags = world->pairs.flags[index];
    const bool walls_in_crowd = (flags & CRMD_PAIR_IN_CROWD) && (flags & CRMD_PAIR_FIXED) && ruled->max_impulse > 0;
    const bool bouncier = walls_in_crowd || ((flags & CRMD_PAIR_BOUNCY) &&
                                             ruled->pairing.restitution > crmd_pair_restitution(world, a, b));
    const bool limited = ruled->max_impulse > 0 && !ruled->holds && force == 0 && manifold.separation > -pair->slop;
    if (pair->initial_overlap > 0 || !(bouncier || limited)) return false;
    for (int side = 0; side < 2; side++)
        manifold.shape_rot[side] = crmd_rot_mul(manifold.body[side].rot, (side ? b : a)->local.rot);
    const crmd_predicted_approach approach = crmd_cull_points(world, index, CRM_HUGE, &manifold);
    if (bouncier && crmd_will_bounce_with(world, index, &manifold, approach.speed, approach.acceleration, force,
                                          ruled->pairing.restitution))
        return true;
    const float speed =
        crm_sqrt(approach.speed * approach.speed + 2 * approach.acceleration * crm_max(manifold.separation, 0));
    const float inverse_mass = crmd_body_inverse_mass(world, a->body) + crmd_body_inverse_mass(world, b->body);
    return limited && approach.touches && approach.speed > 2 * CRMD_RESTING_SPEED * world->unit &&
           speed > (ruled->max_impulse - ruled->load) * inverse_mass;
}

// Gives the solver's contact what the rules have decided.
static void crmd_amend_contact(crmd_world *world, int index) {
    const crmd_ruled_pair *ruled = crmd_ruled_pair_of(world, index);
    const crmd_pair *pair = &world->pairs.pair[index];
    const crmd_shape_record *a = crmd_pair_shape(world, pair, 0), *b = crmd_pair_shape(world, pair, 1);
    // A character that can be moved sets the friction of its own contacts, and has found the conveyor under its feet.
    for (int side = 0; side < 2; side++) {
        const int body = world->pairs.bodies[index].body[side];
        if (world->bodies.record[body].character && crmd_body_is(world, body, CRMD_IS_DYNAMIC)) return;
    }
    crmd_contact_surface *surface = &crmd_contact_of(world, index)->surface;
    if (surface->friction > 0 && a->material.spin_friction + b->material.spin_friction == 0)
        surface->spin_friction *= ruled->pairing.friction / surface->friction;
    surface->friction = ruled->pairing.friction;
    surface->static_friction = ruled->pairing.static_friction;
    if (crmd_length_squared(ruled->surface_velocity) == 0) return;
    surface->surface_velocity = crmd_add(surface->surface_velocity, ruled->surface_velocity);
    // Stale, since this must be added only once to what the materials give.
    crmd_pair_set(world, index, CRMD_PAIR_MOVING_SURFACE | CRMD_PAIR_STALE);
}

// The manifold of a pair's contact, or of one without that is overlapping. It has no points otherwise.
static void crmd_manifold_to_review(const crmd_world *world, int index, crmd_world_manifold *manifold) {
    const crmd_pair *pair = &world->pairs.pair[index];
    manifold->count = 0;
    if (world->pairs.point_count[index]) {
        crmd_cached_manifold(world, index, world->bodies.transform, manifold);
        return;
    }
    const bool starts_inside = pair->separation < -pair->slop && crmd_pair_will_stop(world, index);
    if (pair->part == CRMD_NO_PART || (pair->traits & CRMD_PASSING) || !(starts_inside || pair->initial_overlap > 0))
        return;
    crmd_axis_cache cache = pair->cache;
    crmd_manifold_set_frames(world, index, manifold);
    crmd_collide_pair(world, pair, 0, &cache, manifold);
}

bool crmd_review_contact(crmd_world *world, int index) {
    const int *body = world->pairs.bodies[index].body;
    const crmd_pair *pair = &world->pairs.pair[index];
    const bool stops = crmd_pair_will_stop(world, index);
    if (world->pairs.ruled[index]) crmd_ruled_pair_of(world, index)->cancelled = false;
    crmd_world_manifold manifold;
    crmd_manifold_to_review(world, index, &manifold);
    if (stops && !(manifold.count && manifold.separation < -pair->slop)) {
        if (pair->part != CRMD_NO_PART) crmd_leave_to_impacts(world, index);
        manifold.count = 0;
    }
    if (!manifold.count) {
        const bool passes = pair->part != CRMD_NO_PART && crmd_find_passage(world, index);
        return !passes || crmd_cancel_contact(world, index);
    }
    const crmd_encounter encounter = {
        &manifold, {world->bodies.velocity[body[0]], world->bodies.velocity[body[1]]}, 0, stops};
    const crmd_ruling ruling = crmd_judge_contact(world, index, &encounter);
    if (ruling != CRMD_SOLVE_CONTACT) return ruling != CRMD_RULING_FAILED && crmd_cancel_contact(world, index);
    if (stops) return crmd_hit_at_once(world, index, &encounter);
    if (crmd_asking_side(world, index, CRMD_ALL_HOOKS) >= 0 || crmd_pair_is_reversed(world, index))
        crmd_pair_set(world, index, CRMD_PAIR_STALE);
    if (!world->pairs.point_count[index]) return true;
    // A recycled manifold is not reviewed, and one that carries no force may come to be hit.
    const bool unloaded = crmd_contact_normal_force(crmd_contact_of(world, index)) == 0;
    if (unloaded && crmd_ruled_pair_of(world, index)->max_impulse > 0) crmd_pair_set(world, index, CRMD_PAIR_STALE);
    if (crmd_needs_impact(world, index, manifold))
        crmd_leave_to_impacts(world, index);
    else
        crmd_amend_contact(world, index);
    return true;
}
