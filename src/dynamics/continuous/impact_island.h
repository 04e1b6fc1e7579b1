// Gathers what takes part in one impact: the pair that hits, whatever fixed shapes its bodies touch, the bodies
// that they are joined to, and those that they have been hitting over and over.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/world_manifold.h"
#include "dynamics/continuous/impulse_problem.h"
#include "world/world.h"

enum {
    CRMD_MAX_IMPACT_CONTACTS = 24,

    // Bouncy bodies pass an impulse on a pair at a time, as in Newton's cradle, until a pair has hit this often at one
    // instant. It is then being pinned, and is solved together with the rest, without a bounce.
    CRMD_PINNED_STREAK = 8
};

// A pair that touches at the moment of the impact.
typedef struct crmd_impact_contact {
    crmd_world_manifold manifold;
    int pair, body[2];
    int first_point, point_count;
    float closing_speed, restitution, restitution_threshold;
    bool bounces;
    bool seam_corrected; // its manifold is not the one that a sweep sees, because of a seam
} crmd_impact_contact;

// The first touch is the pair that hits.
typedef struct crmd_impact_island {
    crmd_impulse_problem problem;
    crmd_impact_contact contacts[CRMD_MAX_IMPACT_CONTACTS];
    int contact_count;
    double time;
    bool powered;     // a bumper takes part
    int fixed_joints; // joints to what cannot be pushed
    bool partial;     // there was no room for some joint
} crmd_impact_island;

CRM_INTERNAL void crmd_add_neighbors(const crmd_world *world, crmd_impact_island *island);

// Empties the touches that are with a seam between fixed shapes, and corrects those at the foot of a ramp.
CRM_INTERNAL void crmd_correct_seams(const crmd_world *world, crmd_impact_island *island);

CRM_INTERNAL void crmd_add_impact_points(const crmd_world *world, crmd_impact_island *island,
                                         crmd_impact_contact *contact);

CRM_INTERNAL void crmd_begin_impact_island(const crmd_world *world, crmd_impact_island *island, int body, double time);

// Returns false if the pair turns out not to touch at that time, or to touch only a seam.
CRM_INTERNAL bool crmd_gather_impact_island(const crmd_world *world, crmd_impact_island *island, int pair, double time);
