// A cylinder or cone, B, against any bounded core, A: their support features, and the exact normal near a given one.
// Everything is in A's frame.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/epa.h"
#include "geometry/manifold.h"
#include "geometry/polytope.h"
#include "geometry/revolved.h"

typedef struct crmd_revolved_pair {
    const crmd_polyhedron *polyhedron; // A's core, or null if A is a cylinder or cone too
    crmd_revolved revolved[2];         // A's if so, and B's
} crmd_revolved_pair;

// What one core has where it is farthest towards the other.
typedef struct crmd_extreme {
    crmd_vec point;       // the support point
    crmd_vec span;        // from there along the flattest edge or generator
    crmd_vec face_normal; // of the flattest face or cap; zero if there is none
    int face;             // its index in a polyhedron
    crmd_vec tangent;     // of a rim that the point is on
    float turning_radius; // how far the point moves along that for each radian that the normal turns that way
} crmd_extreme;

// A normal from A to B, with the separation along it and what each core has there.
typedef struct crmd_revolved_axis {
    crmd_witness witness;
    crmd_extreme extreme[2];
} crmd_revolved_axis;

CRM_INLINE bool crmd_side_is_revolved(const crmd_revolved_pair *pair, int side) { return side || !pair->polyhedron; }

// The normal as it points out of a side.
CRM_INLINE crmd_vec crmd_outward_of(crmd_vec normal, int side) { return side ? crmd_neg(normal) : normal; }

CRM_INLINE float crmd_face_alignment(const crmd_revolved_axis *axis, int side) {
    return crmd_dot(axis->extreme[side].face_normal, crmd_outward_of(axis->witness.normal, side));
}

CRM_INLINE bool crmd_edge_lies_flat(const crmd_revolved_axis *axis, int side) {
    const crmd_vec span = axis->extreme[side].span;
    const float drop = crmd_dot(span, axis->witness.normal);
    return drop * drop <= CRMD_FLAT_SINE_SQUARED * crmd_length_squared(span);
}

// For crmd_signed_distance.
CRM_INTERNAL crmd_difference_support crmd_revolved_pair_support;

// The witness point is B's support point.
CRM_INTERNAL void crmd_revolved_axis_along(const crmd_revolved_pair *pair, crmd_vec normal, crmd_revolved_axis *axis);

// Moves an axis to the best one nearby, if that is between edges, corners, rims or sides. False, with the axis as it
// was, unless a point of each core confirms it.
CRM_INTERNAL bool crmd_refine_revolved_axis(const crmd_revolved_pair *pair, float tolerance, crmd_revolved_axis *axis);
