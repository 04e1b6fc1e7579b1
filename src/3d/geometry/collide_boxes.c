// Implements collide_boxes.h.
#include "geometry/collide_boxes.h"

#include "geometry/clip.h"
#include "geometry/polytope.h"

// The best of the fifteen axes sees at least 1 / sqrt(3) of the distance between the cores. That is still half of the
// distance between rounded surfaces once the gap is this many radii.
#define CRMD_FAIR_RADII 4.0f

CRM_INLINE crmd_vec crmd_block_local(const crmd_block *block, crmd_vec direction) {
    return crmd_make(crmd_dot(block->axes[0], direction), crmd_dot(block->axes[1], direction),
                     crmd_dot(block->axes[2], direction));
}

static void crmd_block_outline(const crmd_block *block, crmd_vec local, crmd_outline *outline) {
    const crmd_box_face pane = crmd_block_box_face(block, local);
    outline->count = 4;
    outline->normal = pane.normal;
    outline->offset = crmd_dot(pane.normal, pane.middle);
    crmd_box_face_corners(pane.middle, pane.u, pane.v, outline->corners);
}

// Clips the facing face of `other` to the face of `own` that has the normal `outward`, on axis k. The work is done in
// that face's own axes, where its sides are bounds on x and y. Returns the least distance, or CRM_HUGE.
static float crmd_clip_blocks(const crmd_block *own, const crmd_block *other, int k, crmd_vec outward, bool own_is_b,
                              const crmd_tolerances *tolerances, crmd_manifold *out) {
    const int i = crmd_next_axis(k), j = crmd_next_axis(i);
    const crmd_axes axes = {own->axes[i], own->axes[j], outward};
    const float sides[2] = {own->half[i], own->half[j]};
    const crmd_box_face pane = crmd_block_box_face(other, crmd_neg(crmd_block_local(other, outward)));
    const crmd_vec middle = crmd_axes_undo(&axes, crmd_sub(pane.middle, own->center));
    const crmd_vec u = crmd_axes_undo(&axes, pane.u), v = crmd_axes_undo(&axes, pane.v);
    const crmd_vec extent = crmd_add(crmd_abs(u), crmd_abs(v));

    crmd_clip_points spots;
    crmd_vec spare[CRMD_MAX_CLIP_POINTS], *polygon = spots.at;
    int count = 4;
    crmd_box_face_corners(middle, u, v, polygon);
    CRM_UNROLL for (int side = 0; side < 4; side++) {
        const int axis = side / 2;
        const float sign = side % 2 ? -1.0f : 1.0f;
        if (sign * crmd_at(middle, axis) + crmd_at(extent, axis) <= sides[axis] + tolerances->tolerance) continue;
        for (int n = 0; n < count; n++) spots.distance[n] = sign * crmd_at(polygon[n], axis) - sides[axis];
        crmd_vec *next = polygon == spare ? spots.at : spare;
        count = crmd_clip_side(polygon, spots.distance, count, tolerances->tolerance, next);
        polygon = next;
    }
    float least = CRM_HUGE;
    for (int n = 0; n < count; n++) {
        spots.at[n] = polygon[n];
        spots.distance[n] = polygon[n].z - own->half[k];
        least = crm_min(least, spots.distance[n]);
    }
    spots.count = count;
    crmd_clip_points_thin(&spots, crmd_unit(2), tolerances);
    for (int n = 0; n < spots.count; n++) {
        const crmd_vec at = crmd_make(spots.at[n].x, spots.at[n].y, own_is_b ? own->half[k] : spots.at[n].z);
        crmd_manifold_add(out, crmd_add(own->center, crmd_axes_apply(&axes, at)), spots.distance[n], tolerances);
    }
    return least;
}

// The edge along an axis that is farthest in a direction, which is given in the box's own axes.
CRM_INLINE crmd_vec crmd_block_edge(const crmd_block *block, int k, crmd_vec local, crmd_vec *span) {
    crmd_vec start = block->center;
    CRM_UNROLL for (int i = 0; i < 3; i++) {
        start =
            crmd_add_scaled(start, block->axes[i], i == k || crmd_at(local, i) < 0 ? -block->half[i] : block->half[i]);
    }
    *span = crmd_scale(block->axes[k], 2 * block->half[k]);
    return start;
}

// The points of boxes whose best axis is across an edge of each. Returns the least distance, or CRM_HUGE.
static float crmd_cross_blocks(const crmd_block *a, int axis_a, const crmd_block *b, int axis_b, crmd_vec in_b,
                               const crmd_tolerances *tolerances, crmd_manifold *out) {
    const crmd_vec normal = out->normal;
    const float flat_a = crmd_largest(crmd_abs(normal)), flat_b = crmd_largest(crmd_abs(in_b));
    if (crm_max(flat_a, flat_b) > CRMD_FLAT_COSINE) {
        crmd_outline of_a, of_b;
        crmd_clip_points spots;
        crmd_block_outline(a, normal, &of_a);
        crmd_block_outline(b, in_b, &of_b);
        const bool on_b = flat_b > flat_a;
        const float least =
            crmd_clip_outlines(on_b ? &of_b : &of_a, on_b ? &of_a : &of_b, on_b, normal, tolerances->tolerance, &spots);
        crmd_clip_points_finish(&spots, tolerances, out);
        return least;
    }
    crmd_vec span_a, span_b, across;
    float share_a, share_b;
    const crmd_vec start_a = crmd_block_edge(a, axis_a, normal, &span_a);
    const crmd_vec start_b = crmd_block_edge(b, axis_b, in_b, &span_b);
    const crmd_vec on_b = crmd_nearest_of_edges(start_a, span_a, start_b, span_b, &across, &share_a, &share_b);
    if (crm_min(share_a, share_b) <= 0 || crm_max(share_a, share_b) >= 1) return CRM_HUGE;
    crmd_manifold_add(out, on_b, out->separation + tolerances->radius, tolerances);
    return out->separation + tolerances->radius;
}

// Which of the nine pairs of edge directions, 3 i + j, has the best gap above `floor_gap`; or -1. Gaps are compared as
// signed squares, which needs no roots. Each is lowered by what rounding could have added, which rules out parallel
// edges since their axis has no length to divide that by.
CRM_INLINE int crmd_best_crossing(const crmd_block *a, const crmd_block *b, const crmd_axes *sizes, float floor_gap) {
    const crmd_vec size[3] = {sizes->x, sizes->y, sizes->z}, t = b->center;
    const float rounding = CRMD_ROUNDING * (b->half[0] + b->half[1] + b->half[2] + crmd_largest(crmd_abs(t)));
    float best = floor_gap * crm_abs(floor_gap);
    int found = -1;
    CRM_UNROLL for (int pair = 0; pair < 9; pair++) {
        const int i = pair / 3, i1 = (i + 1) % 3, i2 = (i + 2) % 3, j = pair % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
        const float p = crmd_at(b->axes[j], i1), q = crmd_at(b->axes[j], i2);
        const float gap = crm_abs(crmd_at(t, i2) * p - crmd_at(t, i1) * q) - a->half[i1] * crmd_at(size[j], i2) -
                          a->half[i2] * crmd_at(size[j], i1) - b->half[j1] * crmd_at(size[j2], i) -
                          b->half[j2] * crmd_at(size[j1], i) - rounding;
        const float squared = p * p + q * q + CRM_TINY;
        if (gap * crm_abs(gap) <= best * squared) continue;
        best = gap * crm_abs(gap) / squared;
        found = pair;
    }
    return found;
}

bool crmd_collide_boxes(crmd_vec half_a, crmd_vec half_b, const crmd_frame *b_in_a, const crmd_tolerances *tolerances,
                        crmd_manifold *out, crmd_face_owner *owner) {
    const crmd_axes identity = {crmd_unit(0), crmd_unit(1), crmd_unit(2)}, axes = crmd_rot_axes(b_in_a->rot);
    const crmd_axes sizes = {crmd_abs(axes.x), crmd_abs(axes.y), crmd_abs(axes.z)};
    const crmd_vec t = b_in_a->position, t_in_b = crmd_axes_undo(&axes, t);
    const crmd_block a = crmd_block_make(half_a, crmd_zero(), &identity), b = crmd_block_make(half_b, t, &axes);
    const crmd_vec gaps_a = crmd_sub(crmd_sub(crmd_abs(t), half_a), crmd_axes_apply(&sizes, half_b));
    const crmd_vec gaps_b = crmd_sub(crmd_sub(crmd_abs(t_in_b), half_b), crmd_axes_undo(&sizes, half_a));

    const bool of_b = crmd_largest(gaps_b) > crmd_largest(gaps_a) + tolerances->tolerance;
    const int k = crmd_largest_axis(of_b ? gaps_b : gaps_a);
    float gap = crmd_largest(of_b ? gaps_b : gaps_a);
    crmd_vec normal = of_b ? b.axes[k] : a.axes[k], in_b = crmd_zero();
    if (crmd_at(of_b ? t_in_b : t, k) < 0) normal = crmd_neg(normal);
    *owner = of_b ? CRMD_FACE_OF_B : CRMD_FACE_OF_A;

    // No edges can do better if the other box's leading corner is over the face, and no nearer to any other face.
    const crmd_vec lean = of_b ? normal : crmd_axes_undo(&axes, crmd_neg(normal));
    const crmd_vec own_corner = crmd_box_support(of_b ? half_a : half_b, lean);
    const crmd_vec corner =
        of_b ? crmd_axes_undo(&axes, crmd_sub(own_corner, t)) : crmd_add(t, crmd_axes_apply(&axes, own_corner));
    const crmd_vec heights = crmd_sub(crmd_abs(corner), of_b ? half_b : half_a);
    const float sideways =
        crm_max(crmd_at(heights, crmd_next_axis(k)), crmd_at(heights, crmd_next_axis(crmd_next_axis(k))));
    const bool settled = sideways <= crm_min(gap, 0) && crmd_at(heights, k) <= gap + tolerances->tolerance;
    if (settled &&
        (gap > tolerances->limit || 2 * crmd_smallest(crmd_mul(own_corner, lean)) > tolerances->limit - gap) &&
        crmd_smallest(crmd_mul(lean, lean)) > CRMD_FLAT_SINE_SQUARED) {
        crmd_manifold_begin(out, normal, gap, tolerances);
        crmd_manifold_add(out, of_b ? crmd_add_scaled(own_corner, normal, gap) : corner, gap, tolerances);
        return true;
    }

    const int pair = settled ? -1 : crmd_best_crossing(&a, &b, &sizes, gap + tolerances->tolerance);
    if (pair >= 0) {
        crmd_vec across = crmd_direction(crmd_cross(a.axes[pair / 3], b.axes[pair % 3]), normal);
        if (crmd_dot(across, t) < 0) across = crmd_neg(across);
        in_b = crmd_axes_undo(&axes, crmd_neg(across));
        const float measured =
            crmd_dot(across, t) - crmd_dot(crmd_abs(across), half_a) - crmd_dot(crmd_abs(in_b), half_b);
        if (measured > gap) gap = measured, normal = across, *owner = CRMD_NO_FACE;
    }
    crmd_manifold_begin(out, normal, gap, tolerances);
    if (gap > tolerances->limit && gap > CRMD_FAIR_RADII * tolerances->radius) return true;

    const float least = *owner == CRMD_NO_FACE ? crmd_cross_blocks(&a, pair / 3, &b, pair % 3, in_b, tolerances, out)
                        : of_b                 ? crmd_clip_blocks(&b, &a, k, crmd_neg(normal), true, tolerances, out)
                                               : crmd_clip_blocks(&a, &b, k, normal, false, tolerances, out);
    return least <= gap + tolerances->tolerance || (tolerances->radius == 0 && gap > tolerances->touch);
}
