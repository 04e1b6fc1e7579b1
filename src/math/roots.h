// Finds the real roots of a polynomial of low degree. Between the roots of its derivative it only rises or only falls,
// so bisection there cannot miss one, and loses none of the digits that the closed forms do.
#pragma once

#include "base/scalar.h"

enum { CRM_MAX_DEGREE = 4 };

typedef struct crm_polynomial {
    double of[CRM_MAX_DEGREE + 1]; // the coefficient of each power
} crm_polynomial;

typedef double crm_curve(const void *context, double x);

// The zeros from 0 on of a curve that is monotonic between its `turns`. Where the curve is within `doubt` of zero at 0
// or at a turn, it touches. Writes at most one more than there are turns.
CRM_INTERNAL int crm_find_zeros(crm_curve *curve, crm_curve *doubt, const void *context, const double *turns,
                                int turn_count, double *zeros);

// Where a polynomial turns, from 0 on and in order.
CRM_INTERNAL int crm_polynomial_turns(const crm_polynomial *p, double turns[CRM_MAX_DEGREE]);
