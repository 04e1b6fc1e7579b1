// The contact manifold of two boxes. The rare pairs that this does not decide are left to the routine for general
// hulls.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/vector.h"

// An oriented box in A's frame.
typedef struct crmd_obb {
    crmd_vec center, axes[3];
    float half[3];
} crmd_obb;

CRM_INLINE crmd_obb crmd_obb_make(crmd_vec half, crmd_vec center, const crmd_axes *axes) {
    const crmd_obb box = {center, {axes->x, axes->y, axes->z}, {half.x, half.y, half.z}};
    return box;
}

CRM_INLINE int crmd_next_axis(int axis) { return axis == 2 ? 0 : axis + 1; }

// Ties go to y, and then to x.
CRM_INLINE int crmd_largest_axis(crmd_vec v) {
    if (v.y >= v.x && v.y >= v.z) return 1;
    return v.x >= v.z ? 0 : 2;
}

// A face of a box: its middle, and the vectors from there to the middles of two sides, counter-clockwise.
typedef struct crmd_box_face {
    crmd_vec normal, middle, u, v;
} crmd_box_face;

// The face whose normal is closest to a direction, which is given in the box's own axes.
CRM_INLINE crmd_box_face crmd_obb_support_face(const crmd_obb *box, crmd_vec local) {
    const int k = crmd_largest_axis(crmd_abs(local)), i = crmd_next_axis(k), j = crmd_next_axis(i);
    const float sign = crmd_at(local, k) < 0 ? -1.0f : 1.0f;
    const crmd_vec normal = crmd_scale(box->axes[k], sign);
    const crmd_box_face face = {normal, crmd_add_scaled(box->center, normal, box->half[k]),
                                crmd_scale(box->axes[i], box->half[i]), crmd_scale(box->axes[j], sign * box->half[j])};
    return face;
}

CRM_INLINE void crmd_box_face_corners(crmd_vec middle, crmd_vec u, crmd_vec v, crmd_vec corners[4]) {
    const crmd_vec ahead = crmd_add(middle, u), behind = crmd_sub(middle, u);
    corners[0] = crmd_add(ahead, v);
    corners[1] = crmd_add(behind, v);
    corners[2] = crmd_sub(behind, v);
    corners[3] = crmd_sub(ahead, v);
}

// False if the pair is left undecided, and then `out` and `owner` mean nothing.
CRM_INTERNAL bool crmd_collide_boxes(crmd_vec half_a, crmd_vec half_b, const crmd_frame *b_in_a,
                                     const crmd_tolerances *tolerances, crmd_manifold *out, crmd_face_owner *owner);
