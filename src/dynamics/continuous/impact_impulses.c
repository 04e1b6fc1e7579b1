// Turns an island's manifolds into constraints for impulse_solver.h, with Newton's law of restitution.
#include "dynamics/continuous/impact_impulses.h"

#include "collision/pairs.h"
#include "collision/world_manifold.h"
#include "dynamics/continuous/freeze.h"
#include "dynamics/continuous/impact_joints.h"
#include "dynamics/continuous/impact_rules.h"
#include "dynamics/continuous/impulse_problem.h"
#include "dynamics/continuous/impulse_solver.h"
#include "dynamics/continuous/joint_rows.h"
#include "dynamics/joints/breaking.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/events.h"
#include "world/pairings.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/tuning.h"

// Iteration limits. Locked joint rows are exact after any iteration, and a contact that they leave closing is hit
// again.
enum { CRMD_IMPULSE_ITERATIONS = 64, CRMD_JOINTED_ITERATIONS = 24, CRMD_CORRECTION_ITERATIONS = 6 };

// An island that is cut out of a pile lacks the bodies that hold its rim, and that error is the larger after this many.
enum { CRMD_PARTIAL_ISLAND_ITERATIONS = 12 };

// A bounce cannot be made up for by hitting again, and converges slowly off a light body that joints hold. It gets this
// many iterations divided by the number of rows.
enum { CRMD_BOUNCE_ROW_ITERATIONS = 4096 };

// A point that still closes at this fraction of a kinematic body's speed after the solve is being crushed.
#define CRMD_CRUSH_SPEED_FRACTION 0.05f

// Adds a contact's points to the problem. If it bounces, target_speed = restitution closing speed + kick.
static void crmd_add_impact_points(const crmd_world *world, crmd_impact_island *island, crmd_impact_contact *contact) {
    crmd_impulse_problem *problem = &island->problem;
    const crmd_pair *pair = &world->pairs.pair[contact->pair];
    const crmd_shape_record *a = crmd_pair_shape(world, pair, 0), *b = crmd_pair_shape(world, pair, 1);
    const crmd_world_manifold *manifold = &contact->manifold;
    const crmd_ruled_pair *ruled = crmd_ruled_pair_of(world, contact->pair);
    const crm_pairing pairing = ruled ? ruled->pairing : crmd_pairing_of(world, &a->material, &b->material);
    crmd_impact_point *points = &problem->points[problem->point_count];
    contact->first_point = problem->point_count;
    contact->point_count = crm_min_int(manifold->count, CRMD_MAX_IMPACT_POINTS - problem->point_count);
    problem->point_count += contact->point_count;
    island->contacts_left_out |= contact->point_count < manifold->count;
    contact->closing_speed = 0;
    for (int i = 0; i < contact->point_count; i++) {
        for (int side = 0; side < 2; side++) {
            points[i].body[side] = contact->body[side];
            points[i].arm[side] = crmd_manifold_arm(world, pair, manifold, i, side);
        }
        points[i].manifold_index = i;
        points[i].normal = manifold->normal;
        points[i].surface_velocity =
            crmd_pair_surface_velocity(a, manifold->shape_rot[0], b, manifold->shape_rot[1], manifold->normal);
        if (ruled) points[i].surface_velocity = crmd_add(points[i].surface_velocity, ruled->surface_velocity);
        points[i].friction = pairing.friction;
        crmd_impact_point_prepare(problem, &points[i]);
        contact->closing_speed =
            crm_max(contact->closing_speed, -crmd_dot(points[i].initial_velocity, manifold->normal));
    }

    // A bouncy surface on which a body only rests is inactive, and gets an impact of its own if this one drives the
    // body in.
    const unsigned flags = world->pairs.flags[contact->pair];
    const bool missed_by_solver =
        (flags & CRMD_PAIR_IN_CROWD) &&
        (contact == island->contacts ? !crmd_pair_bears_weight(world, contact->pair)
                                     : (flags & CRMD_PAIR_FIXED) && !world->pairs.point_count[contact->pair]);
    const bool bouncy = ((flags & CRMD_PAIR_BOUNCY) || missed_by_solver) &&
                        !crmd_pair_is_persistent(world, contact->pair) &&
                        !crmd_pair_backs_bounce(world, island, contact->pair);
    const bool hit = contact == island->contacts || contact->closing_speed > CRMD_RESTING_SPEED * world->unit;
    const float restitution = pairing.restitution, kick = crmd_pair_kick(a, b);
    contact->restitution_threshold =
        crmd_restitution_threshold(world, pair, crmd_pair_closing_acceleration(world, contact->pair, manifold->normal));
    contact->bounces = bouncy && hit && restitution * contact->closing_speed + kick > contact->restitution_threshold;
    contact->restitution = contact->bounces ? restitution : 0;
    island->has_energy_source |= contact->bounces && kick > 0 && contact->point_count > 0;
    for (int i = 0; i < contact->point_count; i++) {
        points[i].active = hit || !bouncy;
        const float closing_speed = crm_max(-crmd_dot(points[i].initial_velocity, manifold->normal), 0);
        points[i].target_speed = contact->bounces ? restitution * closing_speed + kick : 0;
    }
}

// The contact with a kinematic body that the impulses could not satisfy, because another static or kinematic body or a
// locked axis is in the way; or null. Of two such contacts, it is the one whose kinematic body approaches faster.
static const crmd_impact_contact *crmd_find_crushing_contact(const crmd_world *world,
                                                             const crmd_impact_island *island) {
    const crmd_impulse_problem *problem = &island->problem;
    if (island->contact_count == 1 && !crmd_body_is(world, problem->bodies[0].body, CRMD_IS_KINEMATIC)) return NULL;
    const crmd_impact_contact *crushing = NULL;
    float fastest = CRMD_MIN_REBOUND_SPEED * world->unit, residual_speed = 0;
    int fixed = -1;
    bool several_fixed = false;
    for (int i = 0; i < island->contact_count; i++) {
        const crmd_impact_contact *contact = &island->contacts[i];
        for (int j = contact->first_point; j < contact->first_point + contact->point_count; j++) {
            const crmd_impact_point *point = &problem->points[j];
            const crmd_impact_body *body_a = &problem->bodies[point->body[0]];
            if (!point->active) continue;
            residual_speed =
                crm_max(residual_speed, -crmd_dot(crmd_impact_point_velocity(problem, point), point->normal));
            if (body_a->dynamic) continue;
            several_fixed |= (fixed >= 0 && fixed != body_a->body) ||
                             crmd_body_is(world, problem->bodies[point->body[1]].body, CRMD_HAS_LOCKS);
            fixed = body_a->body;
            const float speed = crmd_dot(crmd_point_velocity(&body_a->velocity, point->arm[0]), point->normal);
            crushing = speed > fastest ? contact : crushing;
            fastest = crm_max(fastest, speed);
        }
    }
    return several_fixed && residual_speed > CRMD_CRUSH_SPEED_FRACTION * fastest ? crushing : NULL;
}

bool crmd_solve_impact_island(crmd_world *world, crmd_impact_island *island, bool after_contact_solver) {
    crmd_impulse_problem *problem = &island->problem;
    int iterations = island->contacts_left_out ? (int)CRMD_PARTIAL_ISLAND_ITERATIONS : (int)CRMD_IMPULSE_ITERATIONS;
    if (problem->joint_row_count)
        iterations = after_contact_solver ? CRMD_CORRECTION_ITERATIONS : CRMD_JOINTED_ITERATIONS;
    if (problem->joint_row_count && island->restitution > 0)
        iterations = crm_max_int(iterations, CRMD_BOUNCE_ROW_ITERATIONS / problem->joint_row_count);
    if (island->ground_joints && (!after_contact_solver || (island->time == 0 && !island->contact_count)))
        crmd_undo_limit_stops(world, problem, (float)((double)world->seconds - island->time));
    crmd_velocity before[CRMD_MAX_IMPACT_BODIES];
    for (int i = 0; i < problem->body_count; i++) before[i] = problem->bodies[i].velocity;
    const float compliance = island->ground_joints > 1 ? CRMD_LOOP_CLOSURE_COMPLIANCE : CRMD_JOINT_ROW_COMPLIANCE;
    for (int round = 0;;) {
        if (problem->joint_row_count) crmd_factor_joint_rows(problem, compliance);
        for (int i = 0; i < island->contact_count; i++) crmd_add_impact_points(world, island, &island->contacts[i]);
        crmd_solve_impulses(problem, island->has_energy_source, iterations);
        if (world->ruled_pairs.count) crmd_limit_impact(world, island, iterations);
        // The impact is solved again without the joints that it breaks, or else a kinematic body that passes through.
        const bool may_break = world->joints.breakable && round < CRMD_BREAKING_ROUNDS;
        if (!may_break || !crmd_break_impact_joints(world, problem, round++)) {
            const crmd_impact_contact *crushing = crmd_find_crushing_contact(world, island);
            if (!crushing) return true;
            if (!crmd_ignore_pair(world, crushing->pair, island->time)) return false;
            island->contacts[crushing - island->contacts].manifold.count = 0;
        }
        for (int i = 0; i < problem->body_count; i++) problem->bodies[i].velocity = before[i];
        for (int i = 0; i < problem->joint_row_count; i++) problem->joint_rows[i].impulse = 0;
        problem->point_count = 0;
    }
}

// The reported point is the mean of the contact's points, weighted by their normal impulses.
static bool crmd_report_impact_contact(crmd_world *world, const crmd_impact_island *island,
                                       const crmd_impact_contact *contact) {
    crmd_impact_report report = {
        crmd_dvec_zero(),    contact->manifold.normal, (float)island->time, contact->closing_speed, 0, 0,
        contact->restitution};
    crmd_vec arm = crmd_zero();
    for (int j = contact->first_point; j < contact->first_point + contact->point_count; j++) {
        const crmd_impact_point *point = &island->problem.points[j];
        const float normal_impulse = crmd_dot(point->impulse, point->normal);
        report.impulse += normal_impulse;
        report.energy -= crmd_impact_point_work(&island->problem, point);
        arm = crmd_add_scaled(arm, point->arm[1], normal_impulse);
    }
    if (!(report.impulse > CRM_TINY)) return true;
    report.point = crmd_point_at(contact->manifold.body[1].position, crmd_scale(arm, 1 / report.impulse));
    return crmd_set_touching(world, contact->pair, true, report.time) &&
           crmd_report_impact(world, contact->pair, &report) &&
           crmd_set_touching(world, contact->pair, !contact->bounces, report.time);
}

bool crmd_report_impact_island(crmd_world *world, crmd_impact_island *island) {
    for (int i = 0; i < island->contact_count; i++)
        if (!crmd_report_impact_contact(world, island, &island->contacts[i])) return false;
    return !world->ruled_pairs.count || crmd_apply_impact_rules(world, island);
}
