// Gathers what is solved together in one impact: the pair that hits, those that hit in the same wave, and what their
// bodies are jointed to, rest on, or have been hitting repeatedly.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/world_manifold.h"
#include "dynamics/continuous/impulse_problem.h"
#include "world/world.h"

enum {
    CRMD_MAX_IMPACT_CONTACTS = 24,

    // Bouncy bodies pass an impulse on a pair at a time, as in Newton's cradle, until a pair has hit this often at one
    // instant. It is then persistent, and is solved together with the rest, without restitution.
    CRMD_MAX_SIMULTANEOUS_HITS = 8
};

// A pair that touches at the moment of the impact.
typedef struct crmd_impact_contact {
    crmd_world_manifold manifold;
    int pair, body[2]; // the bodies are indices into the problem's
    int first_point, point_count;
    float closing_speed, restitution, restitution_threshold;
    bool bounces;        // restitution applies in this impact
    bool at_limit;       // its shape gives way, if the world has any ruled pairs: see impact_rules.h
    bool seam_corrected; // it was corrected for an internal edge, so a sweep sees a different manifold
} crmd_impact_contact;

// The first contact is the pair that hits.
typedef struct crmd_impact_island {
    crmd_impulse_problem problem;
    crmd_impact_contact contacts[CRMD_MAX_IMPACT_CONTACTS];
    int contact_count;
    double time;
    float restitution;      // of the pair that hits, if it may bounce
    bool has_energy_source; // a material with a `kick` (a pinball bumper) takes part
    int ground_joints;      // joints to static and kinematic bodies
    bool joints_left_out;   // there was no room for some joint
    bool contacts_left_out; // or for some pair that may touch, or for its points
} crmd_impact_island;

// Whether a body is jointed to more than an island has room for.
CRM_INLINE bool crmd_has_many_joints(const crmd_world *world, int body) {
    return world->bodies.record[body].joint_count * CRMD_DOFS > CRMD_MAX_IMPACT_JOINT_ROWS;
}

// So many slops, and what rounding leaves uncertain between a pair's bodies at the given frames.
CRM_INLINE float crmd_impact_margin(const crmd_world *world, int pair, float slops, const crmd_dframe frames[2]) {
    const int *body = world->pairs.bodies[pair].body;
    const crmd_dvec base = crmd_point_at(frames[0].position, crmd_manifold_base(world, body[0], body[1]));
    return slops * world->pairs.pair[pair].slop +
           2 * CRMD_ROUNDING_ERROR * crmd_largest(crmd_abs(crmd_offset_from(base, frames[1].position)));
}

// Whether a pair counts as a lasting contact for the rest of the step, and so takes part, without restitution, in the
// impacts of its bodies. A pair without restitution does after one hit, and a bouncy one after repeated hits.
CRM_INTERNAL bool crmd_pair_is_persistent(const crmd_world *world, int pair);

// Whether the contact solver has a pair pressed together by a good part of the weight of its lighter body.
CRM_INTERNAL bool crmd_pair_bears_weight(const crmd_world *world, int pair);

// Whether a pair is a resting contact behind a bounce, as between the crates of a stack that a ball lands on. It takes
// part without restitution. It must be less bouncy than the pair that hits, and bear weight if it is bouncy at all.
CRM_INTERNAL bool crmd_pair_backs_bounce(const crmd_world *world, const crmd_impact_island *island, int index);

// Starts an island with one body.
CRM_INTERNAL void crmd_begin_impact_island(const crmd_world *world, crmd_impact_island *island, int body, double time);

// Grows the island by a breadth-first search over joints, and the pairs that take part.
CRM_INTERNAL void crmd_add_neighbors(crmd_world *world, crmd_impact_island *island);

// Empties or corrects the manifolds that are with an internal edge between fixed shapes (collision/seams.h).
CRM_INTERNAL void crmd_correct_seams(const crmd_world *world, crmd_impact_island *island);

// Calls the three functions above for a pair that hits. False if it turns out not to touch at that time, or to touch
// only an internal edge.
CRM_INTERNAL bool crmd_gather_impact_island(crmd_world *world, crmd_impact_island *island, int pair, double time);
