// Isolates roots by recursion on the derivative, and refines each by bisection.
#include "math/roots.h"

#include "base/assert.h"
#include "carom/common.h"

#include <math.h>
#include <string.h>

// Stands for infinity: larger than any answer, while its fourth power times any coefficient is still finite.
#define CRM_ROOT_BOUND 1e60

static double crm_polynomial_at(const crm_polynomial *p, double x) {
    double sum = 0;
    for (int i = CRM_MAX_DEGREE; i >= 0; i--) sum = sum * x + p->of[i];
    return sum;
}

// Where a function crosses zero between 0 <= low < high, at which its signs differ. Bisecting the bit patterns of the
// ends, which are ordered as the numbers are, reaches the last digit in 63 iterations from any range.
static double crm_bisect(crm_real_function *function, const void *context, double low, double high) {
    const bool rises = function(context, low) < 0;
    uint64_t from, to;
    memcpy(&from, &low, sizeof from);
    memcpy(&to, &high, sizeof to);
    while (to - from > 1) {
        const uint64_t middle = from + (to - from) / 2;
        double x;
        memcpy(&x, &middle, sizeof x);
        const double value = function(context, x);
        if (value == 0) return x;
        if ((value < 0) == rises)
            from = middle;
        else
            to = middle;
    }
    memcpy(&high, &to, sizeof high);
    return high;
}

int crm_find_zeros(crm_real_function *function, crm_real_function *error_bound, const void *context,
                   const double *critical, int critical_count, double *zeros) {
    CRM_ASSERT(critical_count >= 0 && critical_count < CRM_MAX_DEGREE);
    int count = 0;
    double previous_x = 0, previous_value = 0;
    for (int i = -1; i <= critical_count; i++) {
        double x = 0;
        if (i >= 0) x = i < critical_count ? critical[i] : CRM_ROOT_BOUND;
        if (i >= 0 && x == previous_x) continue;
        double value = function(context, x);
        if (i < critical_count && fabs(value) <= (error_bound ? error_bound(context, x) : 0)) {
            value = 0;
            zeros[count++] = x;
        } else if ((previous_value < 0 && value > 0) || (previous_value > 0 && value < 0)) {
            zeros[count++] = crm_bisect(function, context, previous_x, x);
        }
        previous_x = x;
        previous_value = value;
    }
    return count;
}

static double crm_polynomial_function(const void *context, double x) {
    return crm_polynomial_at((const crm_polynomial *)context, x);
}

int crm_polynomial_critical_points(const crm_polynomial *p, double critical[CRM_MAX_DEGREE]) {
    crm_polynomial derivative = {{0}};
    bool nonlinear = false;
    for (int i = 1; i <= CRM_MAX_DEGREE; i++) {
        derivative.of[i - 1] = i * p->of[i];
        nonlinear |= i > 1 && p->of[i] != 0;
    }
    if (!nonlinear) return 0;
    double inflections[CRM_MAX_DEGREE];
    const int count = crm_polynomial_critical_points(&derivative, inflections);
    return crm_find_zeros(crm_polynomial_function, NULL, &derivative, inflections, count, critical);
}
