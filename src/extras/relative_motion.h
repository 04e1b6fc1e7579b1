// Motion at constant acceleration, in doubles, and the times at which two such points are a given distance apart.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/roots.h"

#include <string.h>

// The offset is of[0] + of[1] t + of[2] t^2.
typedef struct crmd_parabola {
    double of[3][CRMD_DIMENSIONS];
    double error[3]; // how far rounding its floats may have moved each coefficient
} crmd_parabola;

CRM_INLINE double crmd_double_dot(const double *a, const double *b) {
    double sum = 0;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) sum += a[axis] * b[axis];
    return sum;
}

CRM_INLINE crmd_vec crmd_double_round(const double *v) {
    float parts[CRMD_DIMENSIONS];
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) parts[axis] = (float)v[axis];
    crmd_vec rounded;
    memcpy(&rounded, parts, sizeof rounded);
    return rounded;
}

// A trajectory, with t counted from `start`.
CRM_INTERNAL crmd_parabola crmd_parabola_of(const crmd_trajectory *trajectory, double start);

// The motion of b relative to a.
CRM_INTERNAL crmd_parabola crmd_parabola_between(const crmd_trajectory *a, const crmd_trajectory *b, double start);

CRM_INLINE bool crmd_parabola_is_constant(const crmd_parabola *parabola) {
    return crmd_double_dot(parabola->of[1], parabola->of[1]) + crmd_double_dot(parabola->of[2], parabola->of[2]) == 0;
}

// Writes the offset, and returns its length.
CRM_INTERNAL double crmd_parabola_at(const crmd_parabola *parabola, double t, double offset[CRMD_DIMENSIONS]);

// The critical points at t >= 0 of |offset|^2 - (growth t)^2. Returns how many.
CRM_INTERNAL int crmd_parabola_critical_points(const crmd_parabola *parabola, double growth,
                                               double critical[CRM_MAX_DEGREE]);

// The times t >= 0 at which |offset| = reach + growth t. One of `reach` and `growth` must be zero. A miss that rounding
// could explain counts as one touch. Returns how many.
CRM_INTERNAL int crmd_parabola_crossings(const crmd_parabola *parabola, double reach, double growth,
                                         double times[CRM_MAX_DEGREE]);

CRM_INTERNAL bool crmd_check_trajectory(crm_call call, const char *name, const crmd_trajectory *trajectory);
