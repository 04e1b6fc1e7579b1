// Moves apart dynamic bodies that the game has put inside each other, without giving them any velocity.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"

// That a pair's bodies must move apart by at least `distance` along `normal`. A negative distance lets them approach.
typedef struct crmd_overlap_constraint {
    crmd_vec normal;      // from side 0 to side 1
    crmd_vec between;     // the shapes' centres, if the pair is pushed along the line through those
    crmd_vec response[2]; // how far each body moves along that normal for a unit of separation
    float distance;
    int pair, body[2];
    bool radial; // the overlap is too deep for the manifold's normal to be of use, or the pair has no contact
} crmd_overlap_constraint;

// A pair, in a list of those of one body that touch or overlap.
typedef struct crmd_recovery_edge {
    int pair, other; // the other body
    int next;        // in the list, or zero
    bool overlaps;   // it has an initial_overlap
    bool fixed;
} crmd_recovery_edge;

// After the solver. False when memory runs out.
CRM_INTERNAL bool crmd_recover_overlaps(crmd_world *world);
