// One point's motion as seen from another, in doubles, and the times at which their distance has a given value.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/roots.h"

#include <string.h>

// The offset is of[0] + of[1] t + of[2] t^2.
typedef struct crmd_arc {
    double of[3][CRMD_DIMENSIONS];
    double grain[3]; // how far rounding its floats may have moved each coefficient
} crmd_arc;

CRM_INLINE double crmd_long_dot(const double *a, const double *b) {
    double sum = 0;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) sum += a[axis] * b[axis];
    return sum;
}

CRM_INLINE crmd_vec crmd_long_round(const double *v) {
    float parts[CRMD_DIMENSIONS];
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) parts[axis] = (float)v[axis];
    crmd_vec rounded;
    memcpy(&rounded, parts, sizeof rounded);
    return rounded;
}

// With t counted from `start`.
CRM_INTERNAL crmd_arc crmd_arc_of(const crmd_trajectory *trajectory, double start);

// Of b, from a.
CRM_INTERNAL crmd_arc crmd_arc_between(const crmd_trajectory *a, const crmd_trajectory *b, double start);

CRM_INLINE bool crmd_arc_is_still(const crmd_arc *arc) {
    return crmd_long_dot(arc->of[1], arc->of[1]) + crmd_long_dot(arc->of[2], arc->of[2]) == 0;
}

// Writes the offset, and returns its length.
CRM_INTERNAL double crmd_arc_at(const crmd_arc *arc, double t, double offset[CRMD_DIMENSIONS]);

// Where the squared length, less (growth t)^2, turns.
CRM_INTERNAL int crmd_arc_turns(const crmd_arc *arc, double growth, double turns[CRM_MAX_DEGREE]);

// The times from 0 on at which the arc is on the sphere. A miss that rounding could explain counts as one touch.
CRM_INTERNAL int crmd_arc_crossings(const crmd_arc *arc, double reach, double growth, double times[CRM_MAX_DEGREE]);

CRM_INTERNAL bool crmd_check_trajectory(crm_call call, const char *name, const crmd_trajectory *trajectory);
