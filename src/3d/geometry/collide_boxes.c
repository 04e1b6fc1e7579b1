// The separating axis test on fifteen axes: three faces of each box, and nine pairs of edges (Gottschalk, Lin and
// Manocha, "OBBTree", 1996). With B's centre at t, and axes a_i and b_i, the separation along a unit axis n is
//     |t . n| - sum half_a[i] |a_i . n| - sum half_b[i] |b_i . n|
#include "geometry/collide_boxes.h"

#include "geometry/clip.h"
#include "geometry/polytope.h"

// The best of the fifteen axes sees at least 1 / sqrt(3) of the distance between the cores. That is still half of the
// distance between rounded surfaces once the separation is this many convex radii.
#define CRMD_DISTANT_RADII 4.0f

CRM_INLINE crmd_vec crmd_obb_local(const crmd_obb *box, crmd_vec direction) {
    return crmd_make(crmd_dot(box->axes[0], direction), crmd_dot(box->axes[1], direction),
                     crmd_dot(box->axes[2], direction));
}

static void crmd_obb_outline(const crmd_obb *box, crmd_vec local, crmd_outline *outline) {
    const crmd_box_face face = crmd_obb_support_face(box, local);
    outline->count = 4;
    outline->normal = face.normal;
    outline->offset = crmd_dot(face.normal, face.middle);
    crmd_box_face_corners(face.middle, face.u, face.v, outline->corners);
}

// Clips the incident face of `other` to the reference face of `own`, which has the normal `outward` and is on axis k.
// The work is done in that face's own axes, where its sides are bounds on x and y. Returns the minimum distance, or
// CRM_HUGE.
static float crmd_clip_box_faces(const crmd_obb *own, const crmd_obb *other, int k, crmd_vec outward, bool own_is_b,
                                 const crmd_tolerances *tolerances, crmd_manifold *out) {
    const int i = crmd_next_axis(k), j = crmd_next_axis(i);
    const crmd_axes axes = {own->axes[i], own->axes[j], outward};
    const float sides[2] = {own->half[i], own->half[j]};
    const crmd_box_face face = crmd_obb_support_face(other, crmd_neg(crmd_obb_local(other, outward)));
    const crmd_vec middle = crmd_axes_apply_inverse(&axes, crmd_sub(face.middle, own->center));
    const crmd_vec u = crmd_axes_apply_inverse(&axes, face.u), v = crmd_axes_apply_inverse(&axes, face.v);
    const crmd_vec extent = crmd_add(crmd_abs(u), crmd_abs(v));

    crmd_clip_points points;
    crmd_vec spare[CRMD_MAX_CLIP_POINTS], *polygon = points.at;
    int count = 4;
    crmd_box_face_corners(middle, u, v, polygon);
    CRM_UNROLL for (int side = 0; side < 4; side++) {
        const int axis = side / 2;
        const float sign = side % 2 ? -1.0f : 1.0f;
        if (sign * crmd_at(middle, axis) + crmd_at(extent, axis) <= sides[axis] + tolerances->tolerance) continue;
        for (int n = 0; n < count; n++) points.distance[n] = sign * crmd_at(polygon[n], axis) - sides[axis];
        crmd_vec *next = polygon == spare ? points.at : spare;
        count = crmd_clip_side(polygon, points.distance, count, tolerances->tolerance, next);
        polygon = next;
    }
    float min_distance = CRM_HUGE;
    for (int n = 0; n < count; n++) {
        points.at[n] = polygon[n];
        points.distance[n] = polygon[n].z - own->half[k];
        min_distance = crm_min(min_distance, points.distance[n]);
    }
    points.count = count;
    crmd_clip_points_reduce(&points, crmd_unit(2), tolerances);
    for (int n = 0; n < points.count; n++) {
        const crmd_vec at = crmd_make(points.at[n].x, points.at[n].y, own_is_b ? own->half[k] : points.at[n].z);
        crmd_manifold_add(out, crmd_add(own->center, crmd_axes_apply(&axes, at)), points.distance[n], tolerances);
    }
    return min_distance;
}

// The edge along an axis that is farthest in a direction, which is given in the box's own axes.
CRM_INLINE crmd_vec crmd_obb_support_edge(const crmd_obb *box, int k, crmd_vec local, crmd_vec *span) {
    crmd_vec start = box->center;
    CRM_UNROLL for (int i = 0; i < 3; i++) {
        start = crmd_add_scaled(start, box->axes[i], i == k || crmd_at(local, i) < 0 ? -box->half[i] : box->half[i]);
    }
    *span = crmd_scale(box->axes[k], 2 * box->half[k]);
    return start;
}

// The points of boxes whose best axis is across an edge of each. Returns the minimum distance, or CRM_HUGE.
static float crmd_collide_box_edges(const crmd_obb *a, int axis_a, const crmd_obb *b, int axis_b, crmd_vec in_b,
                                    const crmd_tolerances *tolerances, crmd_manifold *out) {
    const crmd_vec normal = out->normal;
    const float flat_a = crmd_largest(crmd_abs(normal)), flat_b = crmd_largest(crmd_abs(in_b));
    if (crm_max(flat_a, flat_b) > CRMD_FLAT_COSINE) {
        crmd_outline of_a, of_b;
        crmd_clip_points points;
        crmd_obb_outline(a, normal, &of_a);
        crmd_obb_outline(b, in_b, &of_b);
        const bool on_b = flat_b > flat_a;
        const float min_distance = crmd_clip_outlines(on_b ? &of_b : &of_a, on_b ? &of_a : &of_b, on_b, normal,
                                                      tolerances->tolerance, &points);
        crmd_clip_points_finish(&points, tolerances, out);
        return min_distance;
    }
    crmd_vec span_a, span_b, across;
    float fraction_a, fraction_b;
    const crmd_vec start_a = crmd_obb_support_edge(a, axis_a, normal, &span_a);
    const crmd_vec start_b = crmd_obb_support_edge(b, axis_b, in_b, &span_b);
    const crmd_vec on_b =
        crmd_closest_points_of_edges(start_a, span_a, start_b, span_b, &across, &fraction_a, &fraction_b);
    if (crm_min(fraction_a, fraction_b) <= 0 || crm_max(fraction_a, fraction_b) >= 1) return CRM_HUGE;
    crmd_manifold_add(out, on_b, out->separation + tolerances->radius, tolerances);
    return out->separation + tolerances->radius;
}

// Which of the nine axes a_i x b_j, numbered 3 i + j, has the best separation above `min_separation`; or -1. The axes
// are not normalised: separations are compared as signed squares, which needs no roots. Each is lowered by what
// rounding could have added, which rules out parallel edges since their axis has no length to divide that by.
CRM_INLINE int crmd_best_box_edges(const crmd_obb *a, const crmd_obb *b, const crmd_axes *abs_axes,
                                   float min_separation) {
    const crmd_vec abs_axis[3] = {abs_axes->x, abs_axes->y, abs_axes->z}, t = b->center;
    const float rounding = CRMD_ROUNDING_ERROR * (b->half[0] + b->half[1] + b->half[2] + crmd_largest(crmd_abs(t)));
    float best = min_separation * crm_abs(min_separation);
    int found = -1;
    CRM_UNROLL for (int pair = 0; pair < 9; pair++) {
        const int i = pair / 3, i1 = (i + 1) % 3, i2 = (i + 2) % 3, j = pair % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
        const float p = crmd_at(b->axes[j], i1), q = crmd_at(b->axes[j], i2);
        const float separation = crm_abs(crmd_at(t, i2) * p - crmd_at(t, i1) * q) -
                                 a->half[i1] * crmd_at(abs_axis[j], i2) - a->half[i2] * crmd_at(abs_axis[j], i1) -
                                 b->half[j1] * crmd_at(abs_axis[j2], i) - b->half[j2] * crmd_at(abs_axis[j1], i) -
                                 rounding;
        const float squared = p * p + q * q + CRM_TINY;
        if (separation * crm_abs(separation) <= best * squared) continue;
        best = separation * crm_abs(separation) / squared;
        found = pair;
    }
    return found;
}

bool crmd_collide_boxes(crmd_vec half_a, crmd_vec half_b, const crmd_frame *b_in_a, const crmd_tolerances *tolerances,
                        crmd_manifold *out, crmd_face_owner *owner) {
    const crmd_axes identity = {crmd_unit(0), crmd_unit(1), crmd_unit(2)}, axes = crmd_rot_axes(b_in_a->rot);
    const crmd_axes abs_axes = {crmd_abs(axes.x), crmd_abs(axes.y), crmd_abs(axes.z)};
    const crmd_vec t = b_in_a->position, t_in_b = crmd_axes_apply_inverse(&axes, t);
    const crmd_obb a = crmd_obb_make(half_a, crmd_zero(), &identity), b = crmd_obb_make(half_b, t, &axes);
    const crmd_vec separations_a = crmd_sub(crmd_sub(crmd_abs(t), half_a), crmd_axes_apply(&abs_axes, half_b));
    const crmd_vec separations_b =
        crmd_sub(crmd_sub(crmd_abs(t_in_b), half_b), crmd_axes_apply_inverse(&abs_axes, half_a));

    const bool of_b = crmd_largest(separations_b) > crmd_largest(separations_a) + tolerances->tolerance;
    const int k = crmd_largest_axis(of_b ? separations_b : separations_a);
    float separation = crmd_largest(of_b ? separations_b : separations_a);
    crmd_vec normal = of_b ? b.axes[k] : a.axes[k], in_b = crmd_zero();
    if (crmd_at(of_b ? t_in_b : t, k) < 0) normal = crmd_neg(normal);
    *owner = of_b ? CRMD_FACE_OF_B : CRMD_FACE_OF_A;

    // No edges can do better if the other box's support point is over the face, and no nearer to any other face.
    const crmd_vec support_direction = of_b ? normal : crmd_axes_apply_inverse(&axes, crmd_neg(normal));
    const crmd_vec own_corner = crmd_box_support(of_b ? half_a : half_b, support_direction);
    const crmd_vec corner = of_b ? crmd_axes_apply_inverse(&axes, crmd_sub(own_corner, t))
                                 : crmd_add(t, crmd_axes_apply(&axes, own_corner));
    const crmd_vec heights = crmd_sub(crmd_abs(corner), of_b ? half_b : half_a);
    const float sideways =
        crm_max(crmd_at(heights, crmd_next_axis(k)), crmd_at(heights, crmd_next_axis(crmd_next_axis(k))));
    const bool face_is_best =
        sideways <= crm_min(separation, 0) && crmd_at(heights, k) <= separation + tolerances->tolerance;
    // That corner is then the only point if its neighbours are out of range and none of its edges lies flat.
    const bool one_point =
        face_is_best &&
        (separation > tolerances->speculative_distance ||
         2 * crmd_smallest(crmd_mul(own_corner, support_direction)) > tolerances->speculative_distance - separation) &&
        crmd_smallest(crmd_mul(support_direction, support_direction)) > CRMD_FLAT_SINE_SQUARED;
    if (one_point) {
        crmd_manifold_begin(out, normal, separation, tolerances);
        crmd_manifold_add(out, of_b ? crmd_add_scaled(own_corner, normal, separation) : corner, separation, tolerances);
        return true;
    }

    const int pair = face_is_best ? -1 : crmd_best_box_edges(&a, &b, &abs_axes, separation + tolerances->tolerance);
    if (pair >= 0) {
        crmd_vec across = crmd_direction(crmd_cross(a.axes[pair / 3], b.axes[pair % 3]), normal);
        if (crmd_dot(across, t) < 0) across = crmd_neg(across);
        in_b = crmd_axes_apply_inverse(&axes, crmd_neg(across));
        const float measured =
            crmd_dot(across, t) - crmd_dot(crmd_abs(across), half_a) - crmd_dot(crmd_abs(in_b), half_b);
        if (measured > separation) {
            separation = measured;
            normal = across;
            *owner = CRMD_NO_FACE;
        }
    }
    crmd_manifold_begin(out, normal, separation, tolerances);
    if (separation > tolerances->speculative_distance && separation > CRMD_DISTANT_RADII * tolerances->radius)
        return true;

    float min_distance;
    if (*owner == CRMD_NO_FACE)
        min_distance = crmd_collide_box_edges(&a, pair / 3, &b, pair % 3, in_b, tolerances, out);
    else if (of_b)
        min_distance = crmd_clip_box_faces(&b, &a, k, crmd_neg(normal), true, tolerances, out);
    else
        min_distance = crmd_clip_box_faces(&a, &b, k, normal, false, tolerances, out);

    // A point at the axis's own separation confirms it. Sharp boxes that do not touch yet need no confirmation.
    return min_distance <= separation + tolerances->tolerance ||
           (tolerances->radius == 0 && separation > tolerances->touching_distance);
}
