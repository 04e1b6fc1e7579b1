// Implements collide_capsules.h.
#include "geometry/collide_capsules.h"

#include "geometry/clip.h"
#include "geometry/collide_boxes.h"
#include "geometry/polytope.h"

#include <math.h>

// The squared sine of the angle below which the part of one line that is across another is mostly rounding.
#define CRMD_PARALLEL_SQUARED 1e-6f

// Squares the way between nearest points to the lines whose middles they are in: a long rod magnifies any tilt.
CRM_INLINE crmd_vec crmd_square_to_lines(crmd_vec across, crmd_vec first, bool in_first, crmd_vec second,
                                         bool in_second) {
    const float squared = crmd_length_squared(second);
    if (in_first) across = crmd_without(across, first);
    if (in_first && in_second) second = crmd_without(second, first);
    return in_second && crmd_length_squared(second) > CRMD_PARALLEL_SQUARED * squared ? crmd_without(across, second)
                                                                                      : across;
}

// Adds the nearest point, or the two ends of the stretch where the edges lie along each other.
CRM_INLINE void crmd_touch_edges(crmd_vec start_a, crmd_vec span_a, crmd_vec start_b, crmd_vec span_b, crmd_vec on_b,
                                 float gap, const crmd_tolerances *tolerances, crmd_manifold *out) {
    crmd_clip_points spots;
    const float least = crmd_overlap_edges(start_a, span_a, start_b, span_b, out->normal, tolerances, &spots);
    if (spots.count == 0) {
        crmd_manifold_add(out, on_b, gap, tolerances);
        return;
    }
    if (least > gap + tolerances->tolerance) crmd_clip_points_add(&spots, on_b, gap);
    crmd_clip_points_finish(&spots, tolerances, out);
}

void crmd_collide_rods(crmd_vec half_a, crmd_vec own_half_b, const crmd_frame *b_in_a,
                       const crmd_tolerances *tolerances, crmd_manifold *out) {
    const crmd_vec center = b_in_a->position, half_b = crmd_rotate(b_in_a->rot, own_half_b);
    const crmd_vec start_a = crmd_neg(half_a), span_a = crmd_scale(half_a, 2);
    const crmd_vec start_b = crmd_sub(center, half_b), span_b = crmd_scale(half_b, 2);
    crmd_vec across;
    float share_a, share_b;
    const crmd_vec on_b = crmd_nearest_of_edges(start_a, span_a, start_b, span_b, &across, &share_a, &share_b);
    across = crmd_square_to_lines(across, half_a, share_a > 0 && share_a<1, half_b, share_b> 0 && share_b < 1);
    const float distance = crmd_length(across);
    crmd_vec normal;
    if (distance > tolerances->tolerance) {
        normal = crmd_scale(across, 1 / distance);
    } else {
        // The axes meet, and part soonest across both.
        normal = crmd_nearest_to_line(half_a, crmd_cross(half_a, crmd_direction(half_b, half_b))).normal;
        if (crmd_dot(normal, center) < 0) normal = crmd_neg(normal);
    }
    const float gap = crmd_dot(normal, center) - crm_abs(crmd_dot(normal, half_a)) - crm_abs(crmd_dot(normal, half_b));
    crmd_manifold_begin(out, normal, gap, tolerances);
    if (gap <= tolerances->limit) crmd_touch_edges(start_a, span_a, start_b, span_b, on_b, gap, tolerances, out);
}

CRM_INLINE crmd_vec crmd_outside_box(crmd_vec half, crmd_vec point) {
    return crmd_sub(point, crmd_max(crmd_min(point, half), crmd_neg(half)));
}

// The share of a segment at which it is nearest to a box. The slope of the squared distance rises along the segment,
// in a straight line between the places where it crosses the plane of a face.
CRM_INLINE float crmd_nearest_share(crmd_vec half, crmd_vec start, crmd_vec span) {
    float low = 0, low_slope = crmd_dot(span, crmd_outside_box(half, start));
    if (low_slope >= 0) return 0;
    float high = 1, high_slope = crmd_dot(span, crmd_outside_box(half, crmd_add(start, span)));
    if (high_slope <= 0) return 1;
    CRM_UNROLL for (int face = 0; face < 6; face++) {
        const float run = crmd_at(span, face / 2), level = crmd_at(half, face / 2);
        if (crm_abs(run) < CRM_TINY) continue;
        const float share = ((face % 2 ? level : -level) - crmd_at(start, face / 2)) / run;
        if (share <= low || share >= high) continue;
        const float slope = crmd_dot(span, crmd_outside_box(half, crmd_add_scaled(start, span, share)));
        if (slope < 0)
            low = share, low_slope = slope;
        else
            high = share, high_slope = slope;
    }
    return low + (high - low) * low_slope / (low_slope - high_slope);
}

// Finds the ends of the part of a segment that is over the face of a box on axis k, looking along a normal. Returns
// the least distance, or CRM_HUGE.
CRM_INLINE float crmd_clip_rod(crmd_vec half, int k, crmd_vec start, crmd_vec span, crmd_vec normal, float tolerance,
                               crmd_clip_points *spots) {
    const float slant = 1 / crmd_at(normal, k);
    const float height = crmd_at(start, k) * slant - crmd_at(half, k) * crm_abs(slant), rise = crmd_at(span, k) * slant;
    const crmd_vec foot = crmd_add_scaled(start, normal, -height), stride = crmd_add_scaled(span, normal, -rise);
    float first = 0, last = 1;
    spots->count = 0;
    CRM_UNROLL for (int axis = 0; axis < 3; axis++) {
        const float at = crmd_at(foot, axis), run = crmd_at(stride, axis), side = crmd_at(half, axis);
        if (axis == k || crm_max(crm_abs(at), crm_abs(at + run)) <= side + tolerance) continue;
        if (crm_abs(run) < CRM_TINY) return CRM_HUGE;
        first = crm_max(first, (-copysignf(side, run) - at) / run);
        last = crm_min(last, (copysignf(side, run) - at) / run);
    }
    if (first > last) return CRM_HUGE;
    crmd_clip_points_add(spots, crmd_add_scaled(start, span, first), height + rise * first);
    crmd_clip_points_add(spots, crmd_add_scaled(start, span, last), height + rise * last);
    return crm_min(spots->distance[0], spots->distance[1]);
}

bool crmd_collide_box_rod(crmd_vec half, crmd_vec own_half_b, const crmd_frame *b_in_a,
                          const crmd_tolerances *tolerances, crmd_manifold *out, crmd_face_owner *owner) {
    const crmd_vec center = b_in_a->position, half_b = crmd_rotate(b_in_a->rot, own_half_b);
    const crmd_vec start = crmd_sub(center, half_b), span = crmd_scale(half_b, 2);
    const float share = crmd_nearest_share(half, start, span);
    const crmd_vec on_b = crmd_add_scaled(start, span, share);
    crmd_vec across = crmd_outside_box(half, on_b);
    float distance = crmd_length(across);
    if (distance <= tolerances->tolerance) return false;

    const int k = crmd_largest_axis(crmd_abs(across)), along = crmd_largest_axis(crmd_neg(crmd_abs(across)));
    const bool on_face = crm_abs(crmd_at(across, k)) == distance;
    crmd_vec normal = crmd_box_support(crmd_unit(k), across);
    if (!on_face) {
        across =
            crmd_square_to_lines(across, crmd_unit(along), crmd_at(across, along) == 0, half_b, share > 0 && share < 1);
        normal = crmd_direction(across, normal);
    }
    const float gap = crmd_dot(normal, center) - crmd_dot(crmd_abs(normal), half) - crm_abs(crmd_dot(normal, half_b));
    if (gap < distance - tolerances->tolerance) return false;
    *owner = on_face ? CRMD_FACE_OF_A : CRMD_NO_FACE;
    crmd_manifold_begin(out, normal, gap, tolerances);
    if (gap > tolerances->limit) return true;

    if (crm_abs(crmd_at(normal, k)) > CRMD_FLAT_COSINE) {
        crmd_clip_points spots;
        if (crmd_clip_rod(half, k, start, span, normal, tolerances->tolerance, &spots) > gap + tolerances->tolerance)
            crmd_clip_points_add(&spots, on_b, gap);
        crmd_clip_points_finish(&spots, tolerances, out);
    } else {
        const crmd_vec corner = crmd_box_support(half, normal);
        const crmd_vec edge = crmd_scale(crmd_mul(corner, crmd_unit(along)), -2);
        crmd_touch_edges(corner, edge, start, span, on_b, gap, tolerances, out);
    }
    return true;
}
