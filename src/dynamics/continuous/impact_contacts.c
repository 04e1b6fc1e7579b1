// Both the accelerations and the positions are projected along the contact normals by Gauss-Seidel, without rotation.
#include "dynamics/continuous/impact_contacts.h"

#include "dynamics/brakes.h"
#include "dynamics/continuous/impulse_problem.h"
#include "dynamics/continuous/impulse_solver.h"
#include "dynamics/continuous/schedule.h"
#include "dynamics/continuous/sweep.h"
#include "dynamics/continuous/trajectories.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/tuning.h"

enum { CRMD_SEPARATION_ITERATIONS = 8 };

// The cosine between a normal and the direction in which locked axes let the bodies move. Under this, a correction
// would be far larger than the error.
#define CRMD_MIN_UNLOCKED_COSINE 0.25f

// Moves the vectors of a contact's two bodies apart along its normal, in proportion to their inverse masses, until they
// differ by at least `wanted`.
static void crmd_separate_along_normal(const crmd_impact_island *island, const crmd_impact_contact *contact,
                                       crmd_vec *vectors, float wanted) {
    const crmd_vec normal = contact->manifold.normal;
    const crmd_vec to_a = crmd_mul(normal, island->problem.bodies[contact->body[0]].inverse_mass.linear);
    const crmd_vec to_b = crmd_mul(normal, island->problem.bodies[contact->body[1]].inverse_mass.linear);
    const float error = wanted - crmd_dot(crmd_sub(vectors[contact->body[1]], vectors[contact->body[0]]), normal);
    const float inverse_mass = crmd_dot(crmd_add(to_a, to_b), normal);
    if (error <= 0 || inverse_mass <= CRMD_MIN_UNLOCKED_COSINE * crmd_length(crmd_add(to_a, to_b))) return;
    vectors[contact->body[0]] = crmd_add_scaled(vectors[contact->body[0]], to_a, -error / inverse_mass);
    vectors[contact->body[1]] = crmd_add_scaled(vectors[contact->body[1]], to_b, error / inverse_mass);
}

// Whether a body's acceleration is worked out afresh at each of its impacts. One that has joints, rigs, or contacts
// with dynamic bodies keeps what it has: that includes its half of each force between them.
static bool crmd_coasts(const crmd_world *world, const crmd_impact_body *body) {
    const crmd_body_record *record = &world->bodies.record[body->body];
    return body->dynamic && record->dynamic_constraints + record->joint_count == 0 &&
           !crmd_body_is(world, body->body, CRMD_IS_COUPLED);
}

// Whether a contact may carry a force for the rest of the step. Between two dynamic bodies, both must keep it through
// their later impacts, or momentum would be lost. Any other such pair is held apart by impulses alone.
static bool crmd_can_carry_force(const crmd_world *world, const crmd_impact_island *island,
                                 const crmd_impact_contact *contact) {
    const crmd_impact_body *a = &island->problem.bodies[contact->body[0]],
                           *b = &island->problem.bodies[contact->body[1]];
    return !contact->bounces && (!a->dynamic || (!crmd_coasts(world, a) && !crmd_coasts(world, b)));
}

void crmd_solve_accelerations(const crmd_world *world, crmd_impact_island *island) {
    crmd_impulse_problem *problem = &island->problem;
    crmd_vec accelerations[CRMD_MAX_IMPACT_BODIES];
    bool stays_closed[CRMD_MAX_IMPACT_CONTACTS], any = false;
    for (int i = 0; i < problem->body_count; i++) {
        const crmd_impact_body *body = &problem->bodies[i];
        accelerations[i] = crmd_coasts(world, body) ? crmd_coasting_acceleration(world, body->body, body->frame.rot,
                                                                                 body->velocity, island->time)
                                                    : body->acceleration;
    }
    for (int i = 0; i < island->contact_count; i++) {
        const crmd_impact_contact *contact = &island->contacts[i];
        stays_closed[i] = false;
        if (!crmd_can_carry_force(world, island, contact)) continue;
        for (int j = contact->first_point; j < contact->first_point + contact->point_count; j++)
            stays_closed[i] |= crmd_dot(crmd_impact_point_velocity(problem, &problem->points[j]),
                                        contact->manifold.normal) < contact->restitution_threshold;
        any |= stays_closed[i];
    }
    for (int iteration = 0; any && iteration < CRMD_SEPARATION_ITERATIONS; iteration++)
        for (int i = 0; i < island->contact_count; i++)
            if (stays_closed[i]) crmd_separate_along_normal(island, &island->contacts[i], accelerations, 0);
    for (int i = 0; i < problem->body_count; i++) problem->bodies[i].acceleration = accelerations[i];
}

// How far a contact should be moved apart. That is its depth beyond the one at which its sweeps stop, up to twice what
// it may sink between two impacts. Depth beyond that at which a core sweep stops is removed up to a whole core depth.
static float crmd_depenetration_distance(const crmd_world *world, const crmd_impact_contact *contact) {
    const crmd_pair *pair = &world->pairs.pair[contact->pair];
    if (crmd_pair_is_dynamic_and_jointed(world, contact->pair)) return 0; // its joints would pull it straight back
    const bool core_sweep = crmd_pair_uses_core_sweep(world, contact->pair);
    const float sink = core_sweep ? CRMD_CORE_SINK_FRACTION * pair->core_depth : CRMD_TOI_SINK_SLOPS * pair->slop,
                depth = -contact->manifold.separation;
    if (!contact->point_count) return 0;
    const float core_target = CRMD_CORE_FRACTION * pair->core_depth;
    const float past_target = crm_min(depth - (core_sweep ? core_target : 0.5f * sink), 2 * sink);
    return crm_max(crm_max(past_target, crm_min(depth - core_target, pair->core_depth)), 0);
}

void crmd_depenetrate(const crmd_world *world, crmd_impact_island *island) {
    float distances[CRMD_MAX_IMPACT_CONTACTS], max_distance = 0;
    for (int i = 0; i < island->contact_count; i++) {
        // A body must not be pushed out of another into a wall that the island has no room for.
        const bool may_push =
            !island->contacts_left_out || !island->problem.bodies[island->contacts[i].body[0]].dynamic;
        distances[i] = may_push ? crmd_depenetration_distance(world, &island->contacts[i]) : 0;
        max_distance = crm_max(max_distance, distances[i]);
    }
    if (max_distance == 0) return;
    crmd_vec moves[CRMD_MAX_IMPACT_BODIES];
    for (int i = 0; i < island->problem.body_count; i++) moves[i] = crmd_zero();
    for (int iteration = 0; iteration < CRMD_SEPARATION_ITERATIONS; iteration++) {
        // Contacts with static and kinematic bodies come last, so that they are the ones satisfied.
        for (int fixed = 0; fixed < 2; fixed++) {
            for (int i = 0; i < island->contact_count; i++) {
                const crmd_impact_contact *contact = &island->contacts[i];
                if (contact->point_count && island->problem.bodies[contact->body[0]].dynamic != (fixed == 1))
                    crmd_separate_along_normal(island, contact, moves, distances[i]);
            }
        }
    }
    // Where those contradict each other, the body is trapped, and must not be pushed out of one into another.
    for (int iteration = 0; iteration < CRMD_SEPARATION_ITERATIONS; iteration++)
        for (int i = 0; i < island->contact_count; i++)
            if (island->contacts[i].point_count && !island->problem.bodies[island->contacts[i].body[0]].dynamic)
                crmd_separate_along_normal(island, &island->contacts[i], moves, 0);
    // A move is not swept, so it must be too short to take a centre past anything that the body does not yet touch.
    for (int i = 0; i < island->problem.body_count; i++) {
        crmd_impact_body *body = &island->problem.bodies[i];
        const float limit = 2 * CRMD_CORE_SINK_FRACTION *
                            crm_max(world->bodies.sweep[body->body].min_extent, CRMD_MIN_THICKNESS * world->unit);
        const float length = crmd_length(moves[i]);
        if (length > limit) moves[i] = crmd_scale(moves[i], limit / length);
        body->frame = crmd_dframe_moved(body->frame, moves[i]);
    }
    for (int i = 0; i < island->contact_count; i++) {
        crmd_impact_contact *contact = &island->contacts[i];
        contact->manifold.separation +=
            crmd_dot(crmd_sub(moves[contact->body[1]], moves[contact->body[0]]), contact->manifold.normal);
    }
}
