// Two boxes, by their fifteen separating axes (Gottschalk, Lin and Manocha, "OBBTree", 1996). The rare pairs that this
// does not settle are left to the general routine.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/vector.h"

// A box in A's frame, indexed by axis.
typedef struct crmd_block {
    crmd_vec center, axes[3];
    float half[3];
} crmd_block;

CRM_INLINE crmd_block crmd_block_make(crmd_vec half, crmd_vec center, const crmd_axes *axes) {
    const crmd_block block = {center, {axes->x, axes->y, axes->z}, {half.x, half.y, half.z}};
    return block;
}

CRM_INLINE int crmd_next_axis(int axis) { return axis == 2 ? 0 : axis + 1; }
CRM_INLINE int crmd_largest_axis(crmd_vec v) { return v.y >= v.x && v.y >= v.z ? 1 : v.x >= v.z ? 0 : 2; }

// A face of a box: its middle, and the ways from there to the middles of two sides, counter-clockwise.
typedef struct crmd_box_face {
    crmd_vec normal, middle, u, v;
} crmd_box_face;

// The face that is turned most towards a direction, which is given in the box's own axes.
CRM_INLINE crmd_box_face crmd_block_box_face(const crmd_block *block, crmd_vec local) {
    const int k = crmd_largest_axis(crmd_abs(local)), i = crmd_next_axis(k), j = crmd_next_axis(i);
    const float sign = crmd_at(local, k) < 0 ? -1.0f : 1.0f;
    const crmd_vec normal = crmd_scale(block->axes[k], sign);
    const crmd_box_face pane = {normal, crmd_add_scaled(block->center, normal, block->half[k]),
                                crmd_scale(block->axes[i], block->half[i]),
                                crmd_scale(block->axes[j], sign * block->half[j])};
    return pane;
}

CRM_INLINE void crmd_box_face_corners(crmd_vec middle, crmd_vec u, crmd_vec v, crmd_vec corners[4]) {
    const crmd_vec ahead = crmd_add(middle, u), behind = crmd_sub(middle, u);
    corners[0] = crmd_add(ahead, v);
    corners[1] = crmd_add(behind, v);
    corners[2] = crmd_sub(behind, v);
    corners[3] = crmd_sub(ahead, v);
}

// Returns whether `out` and `owner` are the answer.
CRM_INTERNAL bool crmd_collide_boxes(crmd_vec half_a, crmd_vec half_b, const crmd_frame *b_in_a,
                                     const crmd_tolerances *tolerances, crmd_manifold *out, crmd_face_owner *owner);
