// Implements roots.h.
#include "math/roots.h"

#include "carom/common.h"

#include <math.h>
#include <string.h>

// Later than any answer, and its fourth power times any coefficient is still finite.
#define CRM_NEVER 1e60

static double crm_polynomial_at(const crm_polynomial *p, double x) {
    double sum = 0;
    for (int i = CRM_MAX_DEGREE; i >= 0; i--) sum = sum * x + p->of[i];
    return sum;
}

// Where a curve crosses zero between 0 <= low < high, at which its signs differ. Halving the bits of the ends, which
// are ordered as the numbers are, reaches the last digit in 63 rounds from any range.
static double crm_bisect(crm_curve *curve, const void *context, double low, double high) {
    const bool rises = curve(context, low) < 0;
    uint64_t from, to;
    memcpy(&from, &low, sizeof from);
    memcpy(&to, &high, sizeof to);
    while (to - from > 1) {
        const uint64_t middle = from + (to - from) / 2;
        double x;
        memcpy(&x, &middle, sizeof x);
        const double value = curve(context, x);
        if (value == 0) return x;
        if ((value < 0) == rises)
            from = middle;
        else
            to = middle;
    }
    memcpy(&high, &to, sizeof high);
    return high;
}

int crm_find_zeros(crm_curve *curve, crm_curve *doubt, const void *context, const double *turns, int turn_count,
                   double *zeros) {
    int count = 0;
    double before = 0, was = 0;
    for (int i = -1; i <= turn_count; i++) {
        const double x = i < 0 ? 0 : i < turn_count ? turns[i] : CRM_NEVER;
        if (i >= 0 && x == before) continue;
        double value = curve(context, x);
        if (i < turn_count && fabs(value) <= (doubt ? doubt(context, x) : 0)) {
            value = 0;
            zeros[count++] = x;
        } else if ((was < 0 && value > 0) || (was > 0 && value < 0)) {
            zeros[count++] = crm_bisect(curve, context, before, x);
        }
        before = x;
        was = value;
    }
    return count;
}

static double crm_polynomial_curve(const void *context, double x) {
    return crm_polynomial_at((const crm_polynomial *)context, x);
}

int crm_polynomial_turns(const crm_polynomial *p, double turns[CRM_MAX_DEGREE]) {
    crm_polynomial slope = {{0}};
    bool curved = false;
    for (int i = 1; i <= CRM_MAX_DEGREE; i++) {
        slope.of[i - 1] = i * p->of[i];
        curved |= i > 1 && p->of[i] != 0;
    }
    if (!curved) return 0;
    double bends[CRM_MAX_DEGREE];
    const int count = crm_polynomial_turns(&slope, bends);
    return crm_find_zeros(crm_polynomial_curve, NULL, &slope, bends, count, turns);
}
