// Implements resolve_impact.h.
#include "dynamics/continuous/resolve_impact.h"

#include "base/heap.h"
#include "dynamics/brakes.h"
#include "dynamics/continuous/heaps.h"
#include "dynamics/continuous/impulse_problem.h"
#include "dynamics/continuous/impulse_solver.h"
#include "dynamics/continuous/joint_rows.h"
#include "dynamics/continuous/projection.h"
#include "dynamics/continuous/schedule.h"
#include "dynamics/continuous/sensors.h"
#include "dynamics/continuous/stall.h"
#include "dynamics/continuous/trajectories.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/divergence.h"
#include "world/events.h"
#include "world/joint_records.h"
#include "world/records.h"
#include "world/tuning.h"

enum { CRMD_SUPPORT_ROUNDS = 8 };

// Of a pair's thickness: a body that impacts cannot keep shallower than this in a fixed shape is stalled.
#define CRMD_STALL_DEPTH_FRACTION 0.8f

// The touch with a kinematic body that the impulses could not satisfy because something else fixed is in the way, or
// null. Between two kinematic bodies, the faster gives way.
static const crmd_impact_contact *crmd_find_crusher(const crmd_world *world, const crmd_impact_island *island) {
    const crmd_impulse_problem *problem = &island->problem;
    const crmd_impact_contact *crusher = NULL;
    float fastest = CRMD_MIN_REBOUND_SPEED * world->unit, unmet = 0;
    int fixed = -1;
    bool several = false;
    for (int i = 0; i < island->contact_count; i++) {
        const crmd_impact_contact *contact = &island->contacts[i];
        for (int r = contact->first_point; r < contact->first_point + contact->point_count; r++) {
            const crmd_impact_point *row = &problem->points[r];
            const crmd_impact_body *anchor = &problem->bodies[row->body[0]];
            if (!row->active) continue;
            unmet = crm_max(unmet, -crmd_dot(crmd_impact_point_velocity(problem, row), row->normal));
            if (anchor->dynamic) continue;
            several |= fixed >= 0 && fixed != anchor->body;
            fixed = anchor->body;
            const float speed = crmd_dot(crmd_point_velocity(&anchor->velocity, row->arm[0]), row->normal);
            crusher = speed > fastest ? contact : crusher;
            fastest = crm_max(fastest, speed);
        }
    }
    return several && unmet > 0.05f * fastest ? crusher : NULL;
}

// False when memory runs out.
static bool crmd_solve_impact_island(crmd_world *world, crmd_impact_island *island, bool backing) {
    crmd_impulse_problem *problem = &island->problem;
    const int rounds = !problem->joint_row_count ? CRMD_IMPULSE_ROUNDS
                       : backing                 ? CRMD_BACKING_ROUNDS
                                                 : CRMD_JOINTED_ROUNDS;
    crmd_velocity before[CRMD_MAX_IMPACT_BODIES];
    for (int i = 0; i < problem->body_count; i++) before[i] = problem->bodies[i].velocity;
    if (problem->joint_row_count)
        crmd_factor_joint_rows(problem,
                               island->fixed_joints > 1 ? CRMD_LOOP_CLOSURE_COMPLIANCE : CRMD_JOINT_ROW_COMPLIANCE);
    for (;;) {
        for (int i = 0; i < island->contact_count; i++) crmd_add_impact_points(world, island, &island->contacts[i]);
        crmd_solve_impulses(problem, island->powered, rounds);
        const crmd_impact_contact *crusher = island->contact_count > 1 ? crmd_find_crusher(world, island) : NULL;
        if (!crusher) return true;
        if (!crmd_ignore_pair(world, crusher->pair, island->time)) return false;
        island->contacts[crusher - island->contacts].manifold.count = 0;
        for (int i = 0; i < problem->body_count; i++) problem->bodies[i].velocity = before[i];
        for (int i = 0; i < problem->joint_row_count; i++) problem->joint_rows[i].impulse = 0;
        problem->point_count = 0;
    }
}

// Moves two members' vectors apart along a touch's normal, each by its share, until they differ by `wanted`.
static void crmd_separate_along_normal(const crmd_impact_island *island, const crmd_impact_contact *contact,
                                       crmd_vec *vectors, float wanted) {
    const crmd_vec normal = contact->manifold.normal;
    const crmd_vec to_a = crmd_mul(normal, island->problem.bodies[contact->body[0]].inverse_mass.linear);
    const crmd_vec to_b = crmd_mul(normal, island->problem.bodies[contact->body[1]].inverse_mass.linear);
    const float lack = wanted - crmd_dot(crmd_sub(vectors[contact->body[1]], vectors[contact->body[0]]), normal);
    const float give = crmd_dot(crmd_add(to_a, to_b), normal);
    // Along a normal that locks all but forbid, the correction would be out of all proportion.
    if (lack <= 0 || give <= 0.25f * crmd_length(crmd_add(to_a, to_b))) return;
    vectors[contact->body[0]] = crmd_add_scaled(vectors[contact->body[0]], to_a, -lack / give);
    vectors[contact->body[1]] = crmd_add_scaled(vectors[contact->body[1]], to_b, lack / give);
}

// Gives each member its acceleration for the rest of the step: a free one's, less what the touches that stay closed
// hold up. A body in a pile or with joints is held by more than these, and keeps what the solver gave it.
static void crmd_solve_accelerations(const crmd_world *world, crmd_impact_island *island) {
    crmd_impulse_problem *problem = &island->problem;
    crmd_vec accelerations[CRMD_MAX_IMPACT_BODIES];
    bool holds[CRMD_MAX_IMPACT_CONTACTS], any = false;
    for (int i = 0; i < problem->body_count; i++) {
        const crmd_impact_body *body = &problem->bodies[i];
        const crmd_body_record *record = &world->bodies.record[body->body];
        const bool loose = body->dynamic && record->dynamic_constraints + record->joint_count == 0;
        accelerations[i] =
            loose ? crmd_coasting_acceleration(world, body->body, body->frame.rot, body->velocity, island->time)
            : record->joint_count ? crmd_steady_acceleration(world, body->body, body->acceleration)
                                  : body->acceleration;
    }
    for (int i = 0; i < island->contact_count; i++) {
        const crmd_impact_contact *contact = &island->contacts[i];
        holds[i] = false;
        for (int r = contact->first_point; r < contact->first_point + contact->point_count && !contact->bounces; r++)
            holds[i] |= crmd_dot(crmd_impact_point_velocity(problem, &problem->points[r]), contact->manifold.normal) <
                        contact->restitution_threshold;
        any |= holds[i];
    }
    for (int round = 0; any && round < CRMD_SUPPORT_ROUNDS; round++)
        for (int i = 0; i < island->contact_count; i++)
            if (holds[i]) crmd_separate_along_normal(island, &island->contacts[i], accelerations, 0);
    for (int i = 0; i < problem->body_count; i++) problem->bodies[i].acceleration = accelerations[i];
}

// How far a touch should be moved apart: what it has sunk past where its sweeps aim, a little at a time.
static float crmd_depenetration_distance(const crmd_world *world, const crmd_impact_contact *contact) {
    const crmd_pair *pair = &world->pairs.pair[contact->pair];
    if (crmd_pair_is_tangle(world, contact->pair)) return 0; // its joints would snatch it back
    const bool core_sweep = crmd_pair_uses_core_sweep(world, contact->pair);
    const float sink = core_sweep ? CRMD_CORE_SINK_FRACTION * pair->core_depth : CRMD_TOI_SINK_SLOPS * pair->slop,
                depth = -contact->manifold.separation;
    const float lift = crm_min(depth - (core_sweep ? CRMD_CORE_FRACTION * pair->core_depth : 0.5f * sink), 2 * sink);
    return contact->point_count
               ? crm_max(crm_max(lift, crm_min(depth - CRMD_CORE_FRACTION * pair->core_depth, pair->core_depth)), 0)
               : 0;
}

// A pair that stays in touch while it turns, or is squeezed, is stopped each time it has sunk a little. This takes that
// little back, so that it does not add up; what is fixed has the last word.
static void crmd_depenetrate(const crmd_world *world, crmd_impact_island *island) {
    float lifts[CRMD_MAX_IMPACT_CONTACTS], most = 0;
    for (int i = 0; i < island->contact_count; i++)
        most = crm_max(most, lifts[i] = crmd_depenetration_distance(world, &island->contacts[i]));
    if (most == 0) return;
    crmd_vec moves[CRMD_MAX_IMPACT_BODIES];
    for (int i = 0; i < island->problem.body_count; i++) moves[i] = crmd_zero();
    for (int round = 0; round < CRMD_SUPPORT_ROUNDS; round++) {
        for (int fixed = 0; fixed < 2; fixed++) {
            for (int i = 0; i < island->contact_count; i++) {
                const crmd_impact_contact *contact = &island->contacts[i];
                if (contact->point_count && island->problem.bodies[contact->body[0]].dynamic != (fixed == 1))
                    crmd_separate_along_normal(island, contact, moves, lifts[i]);
            }
        }
    }
    // A move is not swept, so it must be too short to take a centre past anything that the body does not yet touch.
    for (int i = 0; i < island->problem.body_count; i++) {
        crmd_impact_body *body = &island->problem.bodies[i];
        const float limit = 2 * CRMD_CORE_SINK_FRACTION *
                            crm_max(world->bodies.sweep[body->body].min_extent, CRMD_MIN_THICKNESS * world->unit);
        const float length = crmd_length(moves[i]);
        if (length > limit) moves[i] = crmd_scale(moves[i], limit / length);
        body->frame.position = crmd_add(body->frame.position, moves[i]);
    }
    for (int i = 0; i < island->contact_count; i++) {
        crmd_impact_contact *contact = &island->contacts[i];
        contact->manifold.separation +=
            crmd_dot(crmd_sub(moves[contact->body[1]], moves[contact->body[0]]), contact->manifold.normal);
    }
}

// Stalls each member that even so is too deep in something fixed. False when memory runs out.
static bool crmd_stall_sunken(crmd_world *world, const crmd_impact_island *island) {
    for (int i = 0; i < island->contact_count; i++) {
        const crmd_impact_contact *contact = &island->contacts[i];
        const crmd_pair_bodies ends = world->pairs.bodies[contact->pair];
        const bool fixed = contact->point_count && (world->pairs.flags[contact->pair] & CRMD_PAIR_FIXED);
        if (!fixed ||
            contact->manifold.separation > -CRMD_STALL_DEPTH_FRACTION * world->pairs.pair[contact->pair].core_depth ||
            crmd_is_stalled(world, ends.body[1]))
            continue;
        if (!crmd_stall(world, ends.body[1], crmd_body_is(world, ends.body[0], CRMD_IS_KINEMATIC) ? ends.body[0] : 0,
                        island->time))
            return false;
    }
    return true;
}

// Sends a touch's events. False when memory runs out.
static bool crmd_report_impact_contact(crmd_world *world, const crmd_impact_island *island,
                                       const crmd_impact_contact *contact) {
    crmd_impact_report report = {crmd_zero(), contact->manifold.normal, (float)island->time, contact->closing_speed, 0,
                                 0,           contact->restitution};
    for (int r = contact->first_point; r < contact->first_point + contact->point_count; r++) {
        const crmd_impact_point *row = &island->problem.points[r];
        const float push = crmd_dot(row->impulse, row->normal);
        report.impulse += push;
        report.energy -= crmd_impact_point_work(&island->problem, row);
        report.point = crmd_add_scaled(report.point, row->arm[1], push);
    }
    if (!(report.impulse > CRM_TINY)) return true;
    report.point = crmd_add_scaled(contact->manifold.body[1].position, report.point, 1 / report.impulse);
    return crmd_set_touching(world, contact->pair, true, report.time) &&
           crmd_report_impact(world, contact->pair, &report) &&
           crmd_set_touching(world, contact->pair, !contact->bounces, report.time);
}

bool crmd_queue_chord(crmd_world *world, int body, double time) {
    const crm_heap_entry entry = {time, ++world->impacts->order, -body};
    if (world->bodies.trajectory[body]) crmd_trajectory_of(world, body)->order = entry.order;
    return crm_heap_push(&world->memory, &world->impacts->queue, entry);
}

CRM_INLINE bool crmd_impact_is_in_range(const crmd_world *world, const crmd_impulse_problem *problem) {
    bool sane = true;
    for (int i = 0; i < problem->body_count; i++)
        sane &= crmd_velocity_is_in_range(world, &problem->bodies[i].velocity);
    return sane;
}

// Leaves an impact that has blown up unresolved. Its bodies stall, and the one that came out fastest is to be set
// aside. False when memory runs out.
static bool crmd_abandon_impact_island(crmd_world *world, const crmd_impact_island *island) {
    const crmd_impulse_problem *problem = &island->problem;
    float worst = -1;
    int culprit = 0;
    for (int i = 0; i < problem->joint_row_count; i++) {
        crmd_joint_reaction *reaction = &world->joints.forces[problem->joint_rows[i].joint].reaction;
        reaction->force = crmd_zero();
        reaction->torque = crmd_spin_zero();
    }
    for (int i = 0; i < problem->body_count; i++) {
        const crmd_impact_body *body = &problem->bodies[i];
        if (!body->dynamic) continue;
        if (!crmd_stall(world, body->body, 0, island->time)) return false;
        const float speed = crm_min(
            crmd_length(body->velocity.linear) / world->unit + crmd_spin_length(body->velocity.angular), CRM_HUGE);
        culprit = speed > worst ? body->body : culprit;
        worst = crm_max(worst, speed);
    }
    if (culprit) crmd_mark_diverged(world, &crmd_trajectory_of(world, culprit)->stalled_velocity);
    return true;
}

// Starts each member that can move on its new flight, and sweeps it. False when memory runs out.
static bool crmd_start_trajectories(crmd_world *world, crmd_impact_island *island) {
    crmd_impulse_problem *problem = &island->problem;
    const float left = (float)((double)world->seconds - island->time);
    crmd_velocity own[CRMD_MAX_IMPACT_BODIES];
    for (int i = 0; i < problem->body_count; i++) own[i] = problem->bodies[i].velocity;
    const float chord = problem->joint_row_count ? crmd_follow_joints(world, problem, left) : left;
    if (problem->joint_row_count && !crmd_impact_is_in_range(world, problem))
        return crmd_abandon_impact_island(world, island);
    int launched[CRMD_MAX_IMPACT_BODIES], count = 0;
    for (int i = 0; i < problem->body_count; i++) {
        if (!problem->bodies[i].dynamic) continue;
        launched[count++] = problem->bodies[i].body;
        if (!crmd_watch_sensors_of(world, problem->bodies[i].body, island->time)) return false;
    }
    for (int i = 0; i < problem->body_count; i++) {
        const crmd_impact_body *body = &problem->bodies[i];
        if (!body->dynamic) continue;
        crmd_body_trajectory *trajectory = crmd_begin_trajectory(world, body->body, island->time);
        if (!trajectory) return false;
        const crmd_path path = {island->time,          body->frame,        crmd_zero(),
                                body->velocity.linear, body->acceleration, body->velocity.angular};
        trajectory->path = path;
        trajectory->bias.linear = crmd_sub(body->velocity.linear, own[i].linear);
        trajectory->bias.angular = crmd_spin_sub(body->velocity.angular, own[i].angular);
        trajectory->order = 0;
        if (chord < left && world->bodies.record[body->body].joint_count &&
            !crmd_queue_chord(world, body->body, island->time + (double)chord))
            return false;
    }
    for (int i = 0; i < count; i++)
        if (!crmd_find_trajectory_pairs(world, launched[i])) return false;
    for (int i = 0; i < count; i++)
        if (!crmd_reschedule_body(world, launched[i], island->time, launched, i)) return false;
    return true;
}

// Charges an impact to a pair's bodies, and stalls those that are out of budget. False when memory runs out.
static bool crmd_charge_pair(crmd_world *world, int pair, double time) {
    const crmd_pair_bodies ends = world->pairs.bodies[pair];
    for (int side = 0; side < 2; side++) {
        crmd_body_trajectory *trajectory = crmd_trajectory_of(world, ends.body[side]);
        if (!trajectory) continue;
        if (side == 1 && (world->pairs.flags[pair] & CRMD_PAIR_FIXED))
            trajectory->carrier =
                crmd_body_is(world, ends.body[0], CRMD_IS_KINEMATIC) && !crmd_toi_pair_of(world, pair)->ignored
                    ? ends.body[0]
                    : 0;
        const bool spent = ++trajectory->impacts >= crmd_budget(world, ends.body[side]);
        if (spent && !crmd_stall(world, ends.body[side], trajectory->carrier, time)) return false;
    }
    return true;
}

bool crmd_resolve_impact(crmd_world *world, crmd_impact_island *island, int pair, double time) {
    const crmd_pair_bodies ends = world->pairs.bodies[pair];
    if (crmd_is_stalled(world, ends.body[0]) || crmd_is_stalled(world, ends.body[1]))
        return crmd_resolve_stalled_impact(world, pair, time);
    crmd_toi_pair *toi = crmd_toi_pair_of(world, pair);
    if (!crmd_gather_impact_island(world, island, pair, time)) {
        // The sweep paused, or met a seam. It goes on, but not for ever.
        toi->just_resolved = true;
        if (++toi->pauses < CRMD_BUDGET) return crmd_reschedule_pair(world, pair, time);
        const int carrier = crmd_body_is(world, ends.body[0], CRMD_IS_KINEMATIC) ? ends.body[0] : 0;
        return crmd_stall(world, ends.body[1], carrier, time);
    }

    if (!crmd_solve_impact_island(world, island, toi->core_sweep)) return false;
    if (!crmd_impact_is_in_range(world, &island->problem)) return crmd_abandon_impact_island(world, island);
    const float slop = world->pairs.pair[pair].slop;
    toi = crmd_toi_pair_of(world, pair);
    const bool same_instant = toi->hits > 0 && (float)(time - toi->time) * island->contacts[0].closing_speed < slop;
    toi->streak = same_instant ? toi->streak + 1 : 0;
    toi->time = time;
    toi->hits++;
    // Its sweeps can see a closing that no impulse takes away, above all a chord's aim, and would stop it at this
    // instant until it stalled.
    toi->stuck |= toi->streak >= (island->problem.joint_row_count ? (int)CRMD_RATTLE : 2 * CRMD_PINNED_STREAK);
    for (int i = 0; i < island->contact_count; i++) {
        crmd_toi_pair *involved = crmd_toi_pair_of(world, island->contacts[i].pair);
        if (involved && island->contacts[i].seam_corrected) involved->just_resolved = true;
    }
    crmd_solve_accelerations(world, island);
    crmd_depenetrate(world, island);

    world->stats.impacts++;
    for (int i = 0; i < island->contact_count; i++)
        if (!crmd_report_impact_contact(world, island, &island->contacts[i])) return false;
    if (!crmd_start_trajectories(world, island)) return false;
    crmd_count_nudge(world, pair, island->contacts[0].manifold.normal, island->contacts[0].closing_speed);
    return crmd_charge_pair(world, pair, time) && crmd_stall_sunken(world, island);
}

bool crmd_project_joints(crmd_world *world, crmd_impact_island *island, int body, double time) {
    crmd_begin_impact_island(world, island, body, time);
    crmd_add_neighbors(world, island);
    // Closing some of the joints of a large or braced assembly would only open others.
    if ((island->partial || island->fixed_joints > 1) && !world->bodies.trajectory[body]) return true;
    crmd_correct_seams(world, island);
    if (!crmd_solve_impact_island(world, island, true)) return false;
    if (!crmd_impact_is_in_range(world, &island->problem)) return crmd_abandon_impact_island(world, island);
    crmd_solve_accelerations(world, island);
    for (int i = 0; i < island->contact_count; i++)
        if (!crmd_report_impact_contact(world, island, &island->contacts[i])) return false;
    return crmd_start_trajectories(world, island);
}
