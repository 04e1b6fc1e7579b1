// An impact that would overload a contact is scaled back as a whole to the instant at which that contact is at its
// limit, which adds no energy. That contact then keeps its impulse, and the others are solved on from there.
#include "dynamics/continuous/impact_rules.h"

#include "base/memory.h"
#include "collision/contact_rules.h"
#include "dynamics/continuous/impulse_problem.h"
#include "dynamics/continuous/impulse_solver.h"
#include "dynamics/continuous/joint_rows.h"
#include "dynamics/continuous/trajectories.h"
#include "math/frame.h"
#include "math/vector.h"

static crmd_encounter crmd_impact_encounter(const crmd_impact_island *island, const crmd_impact_contact *contact) {
    const crmd_impact_body *bodies = island->problem.bodies;
    const crmd_encounter encounter = {&contact->manifold,
                                      {bodies[contact->body[0]].velocity, bodies[contact->body[1]].velocity},
                                      (float)island->time,
                                      true};
    return encounter;
}

bool crmd_judge_impact_contact(crmd_world *world, const crmd_impact_island *island,
                               const crmd_impact_contact *contact) {
    const int index = contact->pair;
    const crmd_ruled_pair *ruled = crmd_ruled_pair_of(world, index);
    const crmd_encounter encounter = crmd_impact_encounter(island, contact);
    // A sub-pair may have come to stand for another part than the one that was cancelled.
    const bool cancelled = ruled && ruled->cancelled && world->pairs.role[index] == CRMD_PLAIN_PAIR;
    const crmd_ruling ruling = cancelled ? CRMD_CANCEL_CONTACT : crmd_judge_contact(world, index, &encounter);
    if (ruling == CRMD_SOLVE_CONTACT) return true;
    const int ignored[2] = {index, ruling == CRMD_EXCLUDE_PAIR ? crmd_parent_pair(world, index) : index};
    for (int i = 0; i < 2; i++) {
        crmd_toi_pair *toi = crmd_acquire_toi_pair(world, ignored[i]);
        world->rules_lack_memory |= !toi || ruling == CRMD_RULING_FAILED;
        if (!toi) continue;
        toi->ignored = true;
        toi->sequence = 0;
    }
    crmd_pair_set(world, crmd_parent_pair(world, index), CRMD_PAIR_STALE);
    world->rules_lack_memory |= !crmd_set_touching(world, index, false, (float)island->time);
    return false;
}

// The record of a contact that has points and a max_impulse, or null.
static crmd_ruled_pair *crmd_limit_of(const crmd_world *world, const crmd_impact_contact *contact) {
    crmd_ruled_pair *ruled = contact->point_count ? crmd_ruled_pair_of(world, contact->pair) : NULL;
    return ruled && ruled->max_impulse > 0 ? ruled : NULL;
}

// Whether two records are of the same weak shape and the same other body.
static bool crmd_share_limit(const crmd_world *world, const crmd_ruled_pair *a, const crmd_ruled_pair *b) {
    const crmd_pair_table *pairs = &world->pairs;
    return a && b && b->max_impulse > 0 &&
           pairs->pair[a->pair].shape[a->weak_side] == pairs->pair[b->pair].shape[b->weak_side] &&
           pairs->bodies[a->pair].body[1 - a->weak_side] == pairs->bodies[b->pair].body[1 - b->weak_side];
}

// The load that a contact's limit already bears at a time.
static float crmd_shared_load(const crmd_world *world, const crmd_ruled_pair *ruled, float time) {
    const int *body = world->pairs.bodies[ruled->pair].body;
    const crmd_body_record *records = world->bodies.record;
    crmd_ruled_pair own = *ruled;
    crmd_fade_load(&own, time);
    if (records[body[1 - ruled->weak_side]].shape_count == 1 && world->pairs.role[ruled->pair] == CRMD_PLAIN_PAIR)
        return own.load;
    float load = 0;
    const int fewer = body[records[body[1]].pair_count < records[body[0]].pair_count];
    for (int edge = records[fewer].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        if (!crmd_share_limit(world, ruled, crmd_ruled_pair_of(world, edge / 2))) continue;
        own = *crmd_ruled_pair_of(world, edge / 2);
        crmd_fade_load(&own, time);
        load += own.load;
    }
    return load;
}

static float crmd_contact_impulse(const crmd_impact_island *island, const crmd_impact_contact *contact) {
    float impulse = 0;
    for (int i = contact->first_point; i < contact->first_point + contact->point_count; i++)
        impulse += crmd_dot(island->problem.points[i].impulse, island->problem.points[i].normal);
    return impulse;
}

// What the island adds to that load.
static float crmd_shared_impulse(const crmd_world *world, const crmd_impact_island *island,
                                 const crmd_ruled_pair *ruled) {
    float impulse = 0;
    for (int i = 0; i < island->contact_count; i++)
        if (crmd_share_limit(world, ruled, crmd_limit_of(world, &island->contacts[i])))
            impulse += crmd_contact_impulse(island, &island->contacts[i]);
    return impulse;
}

// Scales the impulses of the joints and of the active points.
static void crmd_scale_impact(crmd_impulse_problem *problem, float factor) {
    for (int i = 0; i < problem->point_count; i++) {
        crmd_impact_point *point = &problem->points[i];
        if (point->active) crmd_impact_point_apply(problem, point, crmd_scale(point->impulse, factor - 1));
    }
    for (int i = 0; i < problem->joint_row_count; i++)
        crmd_joint_row_apply(problem, &problem->joint_rows[i], problem->joint_rows[i].impulse * (factor - 1));
}

// The contact that reaches its limit at the least share of its impulse, and that share; or null.
static const crmd_ruled_pair *crmd_first_to_overload(const crmd_world *world, const crmd_impact_island *island,
                                                     float *share) {
    const crmd_ruled_pair *first = NULL;
    *share = 1;
    for (int i = 0; i < island->contact_count; i++) {
        const crmd_ruled_pair *ruled = crmd_limit_of(world, &island->contacts[i]);
        if (!ruled || ruled->holds || island->contacts[i].at_limit) continue;
        const float impulse = crmd_shared_impulse(world, island, ruled);
        const float room = crm_max(ruled->max_impulse - crmd_shared_load(world, ruled, (float)island->time), 0);
        if (!(room < *share * impulse)) continue;
        *share = room / impulse;
        first = ruled;
    }
    return first;
}

static bool crmd_contact_closes(const crmd_impact_island *island, const crmd_impact_contact *contact) {
    float speed = 0; // the mean that the impulses weigh
    for (int i = contact->first_point; i < contact->first_point + contact->point_count; i++) {
        const crmd_impact_point *point = &island->problem.points[i];
        speed += (crmd_dot(point->impulse, point->normal) + CRM_TINY) *
                 crmd_dot(crmd_impact_point_velocity(&island->problem, point), point->normal);
    }
    return speed < 0;
}

void crmd_limit_impact(const crmd_world *world, crmd_impact_island *island, int iterations) {
    crmd_impulse_problem *problem = &island->problem;
    for (int i = 0; i < island->contact_count; i++) island->contacts[i].at_limit = false;
    float share;
    for (const crmd_ruled_pair *ruled; (ruled = crmd_first_to_overload(world, island, &share)) != NULL;) {
        crmd_scale_impact(problem, share);
        for (crmd_impact_contact *contact = island->contacts; contact < island->contacts + island->contact_count;
             contact++) {
            if (!crmd_share_limit(world, ruled, crmd_limit_of(world, contact))) continue;
            contact->at_limit = true;
            for (int i = 0; i < contact->point_count; i++) problem->points[contact->first_point + i].active = false;
        }
        crmd_iterate_impulses(problem, true, iterations);
        float work = 0;
        for (int i = 0; i < problem->point_count; i++) work += crmd_impact_point_work(problem, &problem->points[i]);
        if (work > 0 && !island->has_energy_source) crmd_iterate_impulses(problem, false, iterations);
    }
    // A shape that has stopped what hit it holds, and only the rebound is weaker. One that has not carries no force.
    for (crmd_impact_contact *contact = island->contacts; contact < island->contacts + island->contact_count;
         contact++) {
        contact->at_limit = contact->at_limit && crmd_contact_closes(island, contact);
        contact->bounces |= contact->at_limit;
    }
}

// The point is the mean of the contact's, weighted by their normal impulses, as in its CRM_IMPACT event.
static crmd_impact_report crmd_describe_impact(const crmd_world *world, const crmd_impact_island *island,
                                               const crmd_impact_contact *contact) {
    const crmd_encounter encounter = crmd_impact_encounter(island, contact);
    crmd_impact_report report = crmd_describe_encounter(world, contact->pair, &encounter);
    report.speed = contact->closing_speed;
    report.impulse = crmd_contact_impulse(island, contact);
    if (!(report.impulse > CRM_TINY)) return report;
    crmd_vec arm = crmd_zero();
    for (int i = contact->first_point; i < contact->first_point + contact->point_count; i++) {
        const crmd_impact_point *point = &island->problem.points[i];
        arm = crmd_add_scaled(arm, point->arm[1], crmd_dot(point->impulse, point->normal) / report.impulse);
    }
    report.point = crmd_point_at(contact->manifold.body[1].position, arm);
    return report;
}

// Adds a contact's impulse to its load, and has its shape give way if that is too much. False when memory runs out.
static bool crmd_load_contact(crmd_world *world, const crmd_impact_contact *contact, const crmd_impact_report *report) {
    crmd_ruled_pair *ruled = crmd_limit_of(world, contact);
    if (!ruled) return true;
    const float before = ruled->holds ? crmd_shared_load(world, ruled, report->time) : 0;
    crmd_fade_load(ruled, report->time);
    ruled->load += crm_max(report->impulse, 0);
    const bool overloaded = ruled->holds ? before <= ruled->max_impulse && before + report->impulse > ruled->max_impulse
                                         : contact->at_limit;
    return !overloaded || crmd_give_way(world, contact->pair, *report);
}

bool crmd_apply_impact_rules(crmd_world *world, crmd_impact_island *island) {
    for (int i = 0; i < island->contact_count; i++) {
        const crmd_impact_contact *contact = &island->contacts[i];
        if (!contact->point_count || !crmd_ruled_pair_of(world, contact->pair)) continue;
        const crmd_impact_report report = crmd_describe_impact(world, island, contact);
        const bool hit = report.impulse > CRM_TINY && !contact->at_limit;
        if (!crmd_load_contact(world, contact, &report) ||
            (hit && !crmd_stop_bodies(world, contact->pair, &contact->manifold, &report)))
            return false;
    }
    for (int i = 0; world->stops.count && i < island->problem.body_count; i++) {
        crmd_impact_body *body = &island->problem.bodies[i];
        if (!crmd_body_has_rule(world, body->body, CRMD_HAS_STOPPED)) continue;
        CRM_CLEAR(body->velocity);
        body->acceleration = crmd_zero();
    }
    return true;
}
