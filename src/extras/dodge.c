// Solves for the constant speeds along a line at which a runner is hit. While the hazard is within reach of the line it
// covers an interval of it. With s(t) its position along the line and d(t) its distance from it, a speed u is hit if
//     (s - w) / t <= u <= (s + w) / t  for some t > 0,  w = sqrt(reach^2 - d^2)
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "extras/relative_motion.h"
#include "extras/verdict.h"
#include "math/frame.h"
#include "math/roots.h"
#include "math/vector.h"

#include <math.h>

// Each bound on u has at most four extrema in a window of time, so this many samples separate them. The iterations of
// a ternary search then refine each.
enum { CRMD_DODGE_SAMPLES = 64, CRMD_DODGE_ITERATIONS = 60 };

// The hazard's motion from the runner's start, split into its parts along the line and across it.
typedef struct crmd_crossing {
    double along[3];
    crmd_parabola across;
    double reach;
} crmd_crossing;

static crmd_crossing crmd_crossing_make(const crmd_parabola *parabola, crmd_vec direction, double reach) {
    crmd_crossing crossing = {{0, 0, 0}, *parabola, reach};
    double line[CRMD_DIMENSIONS];
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) line[axis] = crmd_at(direction, axis);
    const double length = crm_sqrt_double(crmd_double_dot(line, line));
    for (int i = 0; i < 3; i++) {
        double *part = crossing.across.of[i];
        crossing.along[i] = crmd_double_dot(part, line) / length;
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) part[axis] -= crossing.along[i] * line[axis] / length;
        // Rounding alone must not take a hazard off the line that it follows.
        if (crm_sqrt_double(crmd_double_dot(part, part)) <= 2 * parabola->error[i]) CRM_CLEAR(crossing.across.of[i]);
    }
    return crossing;
}

// w: half the interval of the line that the hazard covers.
static double crmd_crossing_width(const crmd_crossing *crossing, double t) {
    double offset[CRMD_DIMENSIONS];
    const double off = crmd_parabola_at(&crossing->across, t, offset);
    return off < crossing->reach ? crm_sqrt_double((crossing->reach - off) * (crossing->reach + off)) : 0;
}

// The speed that reaches the far end (side 1) or the near end (side -1) of that interval at a time, times the side.
static double crmd_crossing_speed(const crmd_crossing *crossing, double side, double t) {
    const double lead = side * crossing->along[0] + crmd_crossing_width(crossing, t);
    const double gained = side * (crossing->along[1] + t * crossing->along[2]);
    if (t > 0) return lead / t + gained;
    return lead > 0 ? HUGE_VAL : -HUGE_VAL;
}

CRM_INLINE double crmd_double_max(double a, double b) { return a > b ? a : b; }

// The maximum of that speed for a hazard that keeps its distance from the line, in closed form.
static double crmd_max_parallel_speed(const crmd_crossing *crossing, double side) {
    const double lead = side * crossing->along[0] + crmd_crossing_width(crossing, 0), gain = side * crossing->along[2];
    return lead > 0 || gain > 0 ? HUGE_VAL : side * crossing->along[1] - 2 * crm_sqrt_double(lead * gain);
}

// Its maximum between two times, by ternary search around each sample that stands above its neighbours.
static double crmd_max_crossing_speed(const crmd_crossing *crossing, double side, double from, double to) {
    double times[CRMD_DODGE_SAMPLES + 1], speeds[CRMD_DODGE_SAMPLES + 1], max = -HUGE_VAL;
    for (int i = 0; i <= CRMD_DODGE_SAMPLES; i++) {
        // Closer at the ends, where the width changes fastest.
        const double x = i / (double)CRMD_DODGE_SAMPLES;
        times[i] = from + (to - from) * x * x * (3 - 2 * x);
        speeds[i] = crmd_crossing_speed(crossing, side, times[i]);
        max = crmd_double_max(max, speeds[i]);
    }
    for (int i = 0; to > from && i <= CRMD_DODGE_SAMPLES; i++) {
        const int before = crm_max_int(i - 1, 0), after = crm_min_int(i + 1, CRMD_DODGE_SAMPLES);
        if (speeds[i] < speeds[before] || speeds[i] < speeds[after]) continue;
        double low = times[before], high = times[after];
        for (int iteration = 0; iteration < CRMD_DODGE_ITERATIONS; iteration++) {
            const double third = (high - low) / 3, first = crmd_crossing_speed(crossing, side, low + third);
            const double second = crmd_crossing_speed(crossing, side, high - third);
            max = crmd_double_max(max, crmd_double_max(first, second));
            if (first < second)
                low += third;
            else
                high -= third;
        }
    }
    return max;
}

// Adds a range to at most one other, keeping them in order and apart. Returns how many there are then.
static int crmd_add_range(crm_interval ranges[2], int count, crm_interval range) {
    if (count && range.low <= ranges[0].high && range.high >= ranges[0].low) {
        ranges[0].low = -crmd_double_max(-ranges[0].low, -range.low);
        ranges[0].high = crmd_double_max(ranges[0].high, range.high);
        return 1;
    }
    const bool first = !count || range.low < ranges[0].low;
    if (count) ranges[1] = first ? ranges[0] : range;
    if (first) ranges[0] = range;
    return count + 1;
}

// Goes through the windows of time in which the hazard is within reach of the line.
static int crmd_crossing_ranges(const crmd_crossing *crossing, crm_interval speeds[2]) {
    double edges[CRM_MAX_DEGREE + 1] = {0}, offset[CRMD_DIMENSIONS];
    const int last = crmd_parabola_crossings(&crossing->across, crossing->reach, 0, edges + 1);
    int count = 0;
    for (int open = 0, close = 0; open <= last && count < 2; open = ++close) {
        while (close < last &&
               crmd_parabola_at(&crossing->across, (edges[close] + edges[close + 1]) / 2, offset) < crossing->reach)
            close++;
        if (edges[close] == 0) continue;
        const crm_interval range = {-crmd_max_crossing_speed(crossing, -1, edges[open], edges[close]),
                                    crmd_max_crossing_speed(crossing, 1, edges[open], edges[close])};
        count = crmd_add_range(speeds, count, range);
    }
    return count;
}

crm_verdict crmd_solve_dodge(crmd_vec from, crmd_vec direction, crmd_trajectory hazard, float reach,
                             crm_interval speeds[2]) {
    CRMD_BEGIN_PROBLEM();
    if (!CRM_CHECK_FINITE(call, "from", from) || !CRM_CHECK_FINITE(call, "direction", direction) ||
        !(crmd_length_squared(direction) > CRM_TINY || crm_fail(call, CRM_BAD_ARGUMENT, "direction is zero")) ||
        !crmd_check_trajectory(call, "hazard", &hazard) || !crm_check_not_negative(call, "reach", reach) ||
        !crm_check_not_null(call, "speeds", speeds))
        return crmd_verdict_refused(call);
    const crmd_trajectory start = {from, crmd_zero(), crmd_zero(), hazard.time};
    const crmd_parabola parabola = crmd_parabola_between(&start, &hazard, hazard.time);
    const crmd_crossing crossing = crmd_crossing_make(&parabola, direction, reach);
    double offset[CRMD_DIMENSIONS];
    int count = 1;
    if (crmd_parabola_at(&parabola, 0, offset) <= reach) {
        speeds[0].low = -HUGE_VAL;
        speeds[0].high = HUGE_VAL;
    } else if (!crmd_parabola_is_constant(&crossing.across)) {
        count = crmd_crossing_ranges(&crossing, speeds);
    } else if (crmd_parabola_at(&crossing.across, 0, offset) <= reach) {
        speeds[0].low = 0 - crmd_max_parallel_speed(&crossing, -1);
        speeds[0].high = crmd_max_parallel_speed(&crossing, 1);
    } else {
        count = 0;
    }
    return crmd_verdict_make(count, "|p + v t + a t^2 / 2 - d u t| <= reach for some t",
                             "the hazard never comes within reach of the line");
}
