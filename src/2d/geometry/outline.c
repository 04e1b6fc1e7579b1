// Snaps the points to the grid, drops those that make no corner, and tests each pair of edges.
#include "geometry/outline.h"

#include "geometry/grid_checks.h"
#include "math/vector.h"

#include <stdlib.h>

// The largest coordinate is at this step of the grid, so that no orientation overflows. Rounding to a float moves such
// a coordinate by up to 32 steps, and a point within CRMD_COLLINEAR_STEPS of a line may have been meant to be on it.
enum { CRMD_OUTLINE_STEPS = 1 << 29, CRMD_COLLINEAR_STEPS = 128 };

CRM_INLINE int crmd_steps_between(crmd_outline_corner a, crmd_outline_corner b) {
    return crm_max_int(abs(b.x - a.x), abs(b.y - a.y));
}

// Whether b repeats a neighbour, lies between them, or is the tip of a spike with no width.
static bool crmd_makes_no_corner(crmd_outline_corner a, crmd_outline_corner b, crmd_outline_corner c) {
    const int longest =
        crm_max_int(crmd_steps_between(a, c), crm_max_int(crmd_steps_between(a, b), crmd_steps_between(b, c)));
    return llabs(crmd_orientation(a, b, c)) <= (int64_t)CRMD_COLLINEAR_STEPS * longest;
}

// The outline is a stack, from which a point is popped once the next shows that it makes no corner.
static void crmd_trace_outline(const crmd_vec *points, int count, crmd_outline *outline) {
    float largest = CRM_TINY;
    for (int i = 0; i < count; i++) largest = crm_max(largest, crmd_largest(crmd_abs(points[i])));
    const double steps = (double)CRMD_OUTLINE_STEPS / largest;
    crmd_outline_corner *at = outline->at;
    int first = 0, end = 0;
    for (int i = 0; i < count; i++) {
        const crmd_outline_corner corner = {(int)(points[i].x * steps), (int)(points[i].y * steps), i};
        while (end > 1 && crmd_makes_no_corner(at[end - 2], at[end - 1], corner)) end--;
        at[end++] = corner;
    }
    while (end - first >= 3) {
        if (crmd_makes_no_corner(at[end - 2], at[end - 1], at[first]))
            end--;
        else if (crmd_makes_no_corner(at[end - 1], at[first], at[first + 1]))
            first++;
        else
            break;
    }
    outline->count = end - first;
    memmove(at, at + first, (size_t)outline->count * sizeof *at);
}

// Whether p and q are strictly on one side of the line through a and b.
CRM_INLINE bool crmd_on_one_side(crmd_outline_corner a, crmd_outline_corner b, crmd_outline_corner p,
                                 crmd_outline_corner q) {
    const int64_t first = crmd_orientation(a, b, p), second = crmd_orientation(a, b, q);
    return (first > 0 && second > 0) || (first < 0 && second < 0);
}

CRM_INLINE bool crmd_spans_are_apart(int a, int b, int p, int q) {
    return crm_max_int(a, b) < crm_min_int(p, q) || crm_max_int(p, q) < crm_min_int(a, b);
}

static bool crmd_check_no_crossing(crm_call call, const crmd_outline *outline) {
    const crmd_outline_corner *at = outline->at;
    for (int i = 2; i < outline->count; i++) {
        const crmd_outline_corner p = at[i], q = at[(i + 1) % outline->count];
        for (int k = i + 1 == outline->count; k + 1 < i; k++) {
            const crmd_outline_corner a = at[k], b = at[k + 1];
            if (crmd_spans_are_apart(a.x, b.x, p.x, q.x) || crmd_spans_are_apart(a.y, b.y, p.y, q.y) ||
                crmd_on_one_side(a, b, p, q) || crmd_on_one_side(p, q, a, b))
                continue;
            return crm_fail(call, CRM_BAD_ARGUMENT,
                            "the simple polygon crosses or touches itself: the edge from points[%d] to points[%d] "
                            "meets that from points[%d] to points[%d]",
                            a.source, b.source, p.source, q.source);
        }
    }
    return true;
}

// The leftmost corner is convex, and so turns the way that the outline winds.
static void crmd_wind_counter_clockwise(crmd_outline *outline) {
    crmd_outline_corner *at = outline->at;
    const int count = outline->count;
    int left = 0;
    for (int i = 1; i < count; i++)
        if (at[i].x < at[left].x) left = i;
    if (crmd_orientation(at[(left + count - 1) % count], at[left], at[(left + 1) % count]) > 0) return;
    for (int i = 0; i < count / 2; i++) {
        const crmd_outline_corner swapped = at[i];
        at[i] = at[count - 1 - i];
        at[count - 1 - i] = swapped;
    }
}

bool crmd_build_outline(crm_call call, crm_memory *memory, const crmd_vec *points, int count, crmd_outline *outline) {
    if (!CRM_RESERVE(memory, *outline, count)) return crm_fail_for_memory(call, memory);
    crmd_trace_outline(points, count, outline);
    if (outline->count < 3)
        return crm_fail(call, CRM_BAD_ARGUMENT, "the %d geometry.points enclose no area, so the simple polygon is flat",
                        count);
    if (!crmd_check_count_range(call, "the count of the simple polygon's corners", outline->count, 3,
                                CRMD_MAX_OUTLINE_CORNERS) ||
        !crmd_check_no_crossing(call, outline))
        return false;
    crmd_wind_counter_clockwise(outline);
    return true;
}
