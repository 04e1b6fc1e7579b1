// Finds the closest points of the cores, and adds a second point where the segment lies along an edge or a face.
#include "geometry/collide_capsules.h"

#include "geometry/clip.h"
#include "geometry/collide_boxes.h"
#include "geometry/polytope.h"

#include <math.h>

// The squared sine of the angle below which the part of one line that is perpendicular to another is mostly rounding.
#define CRMD_PARALLEL_SINE_SQUARED 1e-6f

// Makes the vector between two closest points exactly perpendicular to each segment whose interior holds one of them: a
// long segment magnifies any tilt.
CRM_INLINE crmd_vec crmd_orthogonalize_to_segments(crmd_vec across, crmd_vec first, bool in_first, crmd_vec second,
                                                   bool in_second) {
    const float squared = crmd_length_squared(second);
    if (in_first) across = crmd_perpendicular_part(across, first);
    if (in_first && in_second) second = crmd_perpendicular_part(second, first);
    return in_second && crmd_length_squared(second) > CRMD_PARALLEL_SINE_SQUARED * squared
               ? crmd_perpendicular_part(across, second)
               : across;
}

// Adds the closest point, or the two ends of the interval where the edges lie along each other.
CRM_INLINE void crmd_add_edge_points(crmd_vec start_a, crmd_vec span_a, crmd_vec start_b, crmd_vec span_b,
                                     crmd_vec on_b, float separation, const crmd_tolerances *tolerances,
                                     crmd_manifold *out) {
    crmd_clip_points points;
    const float min_distance = crmd_overlap_edges(start_a, span_a, start_b, span_b, out->normal, tolerances, &points);
    if (points.count == 0) {
        crmd_manifold_add(out, on_b, separation, tolerances);
        return;
    }
    if (min_distance > separation + tolerances->tolerance) crmd_clip_points_add(&points, on_b, separation);
    crmd_clip_points_finish(&points, tolerances, out);
}

void crmd_collide_capsules(crmd_vec half_a, crmd_vec local_half_b, const crmd_frame *b_in_a,
                           const crmd_tolerances *tolerances, crmd_manifold *out) {
    const crmd_vec center = b_in_a->position, half_b = crmd_rotate(b_in_a->rot, local_half_b);
    const crmd_vec start_a = crmd_neg(half_a), span_a = crmd_scale(half_a, 2);
    const crmd_vec start_b = crmd_sub(center, half_b), span_b = crmd_scale(half_b, 2);
    crmd_vec across;
    float fraction_a, fraction_b;
    const crmd_vec on_b =
        crmd_closest_points_of_edges(start_a, span_a, start_b, span_b, &across, &fraction_a, &fraction_b);
    const bool inside_a = fraction_a > 0 && fraction_a < 1;
    const bool inside_b = fraction_b > 0 && fraction_b < 1;
    across = crmd_orthogonalize_to_segments(across, half_a, inside_a, half_b, inside_b);
    const float distance = crmd_length(across);
    crmd_vec normal;
    if (distance > tolerances->tolerance) {
        normal = crmd_scale(across, 1 / distance);
    } else {
        // The segments intersect, so the axis of minimum penetration is perpendicular to both.
        normal = crmd_nearest_to_line(half_a, crmd_cross(half_a, crmd_direction(half_b, half_b))).normal;
        if (crmd_dot(normal, center) < 0) normal = crmd_neg(normal);
    }
    const float separation =
        crmd_dot(normal, center) - crm_abs(crmd_dot(normal, half_a)) - crm_abs(crmd_dot(normal, half_b));
    crmd_manifold_begin(out, normal, separation, tolerances);
    if (separation <= tolerances->speculative_distance)
        crmd_add_edge_points(start_a, span_a, start_b, span_b, on_b, separation, tolerances, out);
}

// The vector to a point from the closest point of a box.
CRM_INLINE crmd_vec crmd_outside_box(crmd_vec half, crmd_vec point) {
    return crmd_sub(point, crmd_max(crmd_min(point, half), crmd_neg(half)));
}

// The fraction t of a segment at which it is closest to a box: the zero of
//     slope(t) = span . crmd_outside_box(start + t span)
// which is the derivative of half the squared distance. It rises with t, and is linear between the places where the
// segment crosses the plane of a face.
CRM_INLINE float crmd_closest_fraction_to_box(crmd_vec half, crmd_vec start, crmd_vec span) {
    float low = 0, low_slope = crmd_dot(span, crmd_outside_box(half, start));
    if (low_slope >= 0) return 0;
    float high = 1, high_slope = crmd_dot(span, crmd_outside_box(half, crmd_add(start, span)));
    if (high_slope <= 0) return 1;
    CRM_UNROLL for (int face = 0; face < 6; face++) {
        const float delta = crmd_at(span, face / 2), level = crmd_at(half, face / 2);
        if (crm_abs(delta) < CRM_TINY) continue;
        const float fraction = ((face % 2 ? level : -level) - crmd_at(start, face / 2)) / delta;
        if (fraction <= low || fraction >= high) continue;
        const float slope = crmd_dot(span, crmd_outside_box(half, crmd_add_scaled(start, span, fraction)));
        if (slope < 0) {
            low = fraction;
            low_slope = slope;
        } else {
            high = fraction;
            high_slope = slope;
        }
    }
    return low + (high - low) * low_slope / (low_slope - high_slope);
}

// Clips a segment to the face of a box on axis k, looking along a normal. Returns the minimum distance, or CRM_HUGE.
CRM_INLINE float crmd_clip_segment_to_box_face(crmd_vec half, int k, crmd_vec start, crmd_vec span, crmd_vec normal,
                                               float tolerance, crmd_clip_points *points) {
    const float inverse_cosine = 1 / crmd_at(normal, k);
    const float height = crmd_at(start, k) * inverse_cosine - crmd_at(half, k) * crm_abs(inverse_cosine),
                rise = crmd_at(span, k) * inverse_cosine;
    const crmd_vec projected_start = crmd_add_scaled(start, normal, -height),
                   projected_span = crmd_add_scaled(span, normal, -rise);
    float first = 0, last = 1;
    points->count = 0;
    CRM_UNROLL for (int axis = 0; axis < 3; axis++) {
        const float at = crmd_at(projected_start, axis), delta = crmd_at(projected_span, axis),
                    side = crmd_at(half, axis);
        if (axis == k || crm_max(crm_abs(at), crm_abs(at + delta)) <= side + tolerance) continue;
        if (crm_abs(delta) < CRM_TINY) return CRM_HUGE;
        first = crm_max(first, (-copysignf(side, delta) - at) / delta);
        last = crm_min(last, (copysignf(side, delta) - at) / delta);
    }
    if (first > last) return CRM_HUGE;
    crmd_clip_points_add(points, crmd_add_scaled(start, span, first), height + rise * first);
    crmd_clip_points_add(points, crmd_add_scaled(start, span, last), height + rise * last);
    return crm_min(points->distance[0], points->distance[1]);
}

bool crmd_collide_box_capsule(crmd_vec half, crmd_vec local_half_b, const crmd_frame *b_in_a,
                              const crmd_tolerances *tolerances, crmd_manifold *out, crmd_face_owner *owner) {
    const crmd_vec center = b_in_a->position, half_b = crmd_rotate(b_in_a->rot, local_half_b);
    const crmd_vec start = crmd_sub(center, half_b), span = crmd_scale(half_b, 2);
    const float fraction = crmd_closest_fraction_to_box(half, start, span);
    const crmd_vec on_b = crmd_add_scaled(start, span, fraction);
    crmd_vec across = crmd_outside_box(half, on_b);
    float distance = crmd_length(across);
    if (distance <= tolerances->tolerance) return false;

    const int k = crmd_largest_axis(crmd_abs(across)), along = crmd_largest_axis(crmd_neg(crmd_abs(across)));
    const bool on_face = crm_abs(crmd_at(across, k)) == distance;
    crmd_vec normal = crmd_box_support(crmd_unit(k), across);
    if (!on_face) {
        across = crmd_orthogonalize_to_segments(across, crmd_unit(along), crmd_at(across, along) == 0, half_b,
                                                fraction > 0 && fraction < 1);
        normal = crmd_direction(across, normal);
    }
    const float separation =
        crmd_dot(normal, center) - crmd_dot(crmd_abs(normal), half) - crm_abs(crmd_dot(normal, half_b));
    if (separation < distance - tolerances->tolerance) return false;
    *owner = on_face ? CRMD_FACE_OF_A : CRMD_NO_FACE;
    crmd_manifold_begin(out, normal, separation, tolerances);
    if (separation > tolerances->speculative_distance) return true;

    if (crm_abs(crmd_at(normal, k)) > CRMD_FLAT_COSINE) {
        crmd_clip_points points;
        if (crmd_clip_segment_to_box_face(half, k, start, span, normal, tolerances->tolerance, &points) >
            separation + tolerances->tolerance)
            crmd_clip_points_add(&points, on_b, separation);
        crmd_clip_points_finish(&points, tolerances, out);
    } else {
        const crmd_vec corner = crmd_box_support(half, normal);
        const crmd_vec edge = crmd_scale(crmd_mul(corner, crmd_unit(along)), -2);
        crmd_add_edge_points(corner, edge, start, span, on_b, separation, tolerances, out);
    }
    return true;
}
