// Finds the real roots of a polynomial of low degree. It is monotonic between the roots of its derivative, so bisection
// there cannot miss one, and loses none of the digits that the closed forms do.
#pragma once

#include "base/scalar.h"

enum { CRM_MAX_DEGREE = 4 };

typedef struct crm_polynomial {
    double of[CRM_MAX_DEGREE + 1]; // the coefficient of each power
} crm_polynomial;

typedef double crm_real_function(const void *context, double x);

// Writes the zeros at x >= 0 of a function that is monotonic between its `critical` points, in order, and returns how
// many: at most critical_count + 1. At 0 or at a critical point, a value within `error_bound` of zero counts as a zero.
// `error_bound` may be null.
CRM_INTERNAL int crm_find_zeros(crm_real_function *function, crm_real_function *error_bound, const void *context,
                                const double *critical, int critical_count, double *zeros);

// Writes the zeros at x >= 0 of a polynomial's derivative, in order, and returns how many.
CRM_INTERNAL int crm_polynomial_critical_points(const crm_polynomial *p, double critical[CRM_MAX_DEGREE]);
