// Places a convex shape in floats for a test near a base point. The centre of a plane or a vast box may be so far from
// there that floats would lose the surface.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "math/dframe.h"

// A frame of the same plane, whose position is the point nearest to the base.
CRM_INLINE crmd_frame crmd_plane_near(crmd_vec local_normal, crmd_dframe frame, crmd_dvec base) {
    const crmd_dvec normal = crmd_dvec_rotate(frame.rot, crmd_dvec_of(local_normal));
    const double height = crmd_dvec_dot(normal, crmd_dvec_sub(frame.position, base));
    return crmd_frame_make(crmd_dvec_round(crmd_dvec_scale(normal, height)), frame.rot);
}

// Cuts a box down to the part around the base. The new faces are `reach` farther from that than the nearest true one.
CRM_INTERNAL crmd_frame crmd_box_near(crmd_vec *half, crmd_dframe frame, crmd_dvec base, float reach);

// Returns the frame of a convex from the base. It may change the convex, but not within `reach` of the base.
CRM_INLINE crmd_frame crmd_place_near(crmd_convex *convex, crmd_dframe frame, crmd_dvec base, float reach) {
    if (convex->type == CRM_PLANE) return crmd_plane_near(convex->half, frame, base);
    if (convex->type == CRM_BOX && crmd_largest(convex->half) > reach)
        return crmd_box_near(&convex->half, frame, base, reach);
    return crmd_frame_from(base, frame);
}
