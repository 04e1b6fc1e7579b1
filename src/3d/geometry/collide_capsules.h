// The contact manifold of a capsule with a capsule or a box, in closed form. A capsule's core is the segment from -half
// to half in its own frame.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/vector.h"

// The part of v that is perpendicular to a direction, which need not be of unit length.
CRM_INLINE crmd_vec crmd_perpendicular_part(crmd_vec v, crmd_vec direction) {
    return crmd_add_scaled(v, direction, -crmd_dot(v, direction) / crmd_length_squared(direction));
}

// Some unit vector perpendicular to a direction.
CRM_INLINE crmd_vec crmd_any_perpendicular(crmd_vec direction) {
    crmd_vec tangents[2];
    crmd_tangents(crmd_direction(direction, crmd_unit(0)), tangents);
    return tangents[0];
}

// For a point that is `offset` from some point of a line. The second projection removes what rounding left along it.
CRM_INLINE crmd_nearest crmd_nearest_to_line(crmd_vec direction, crmd_vec offset) {
    const crmd_vec rough = crmd_perpendicular_part(offset, direction),
                   across = crmd_perpendicular_part(rough, direction);
    if (crmd_length_squared(across) <= crmd_length_squared(rough) / 2 + CRM_TINY)
        return crmd_nearest_make(crmd_any_perpendicular(direction), 0, false);
    return crmd_nearest_to_corner(across, crmd_unit(1));
}

CRM_INTERNAL void crmd_collide_capsules(crmd_vec half_a, crmd_vec local_half_b, const crmd_frame *b_in_a,
                                        const crmd_tolerances *tolerances, crmd_manifold *out);

// False if the capsule's segment enters the box's core, and then `out` and `owner` mean nothing.
CRM_INTERNAL bool crmd_collide_box_capsule(crmd_vec half, crmd_vec local_half_b, const crmd_frame *b_in_a,
                                           const crmd_tolerances *tolerances, crmd_manifold *out,
                                           crmd_face_owner *owner);
