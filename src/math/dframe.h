// Positions and frames in the world, which are in doubles. Whatever computes with them first takes their offsets from
// a base point nearby, in floats, and so is as precise everywhere as at zero.
#pragma once

#include "base/scalar.h"
#include "carom/types.h"
#include "math/dvec.h"
#include "math/frame.h"
#include "math/vector.h"

#include <float.h>

CRM_INLINE crmd_dvec crmd_dvec_zero(void) { return crmd_dvec_of(crmd_zero()); }

// The point that is `offset` from a base, and the offset of a point from one.
CRM_INLINE crmd_dvec crmd_point_at(crmd_dvec base, crmd_vec offset) {
    return crmd_dvec_add(base, crmd_dvec_of(offset));
}
CRM_INLINE crmd_vec crmd_offset_from(crmd_dvec base, crmd_dvec point) {
    return crmd_dvec_round(crmd_dvec_sub(point, base));
}

// What rounding a vector to floats leaves out.
CRM_INLINE crmd_vec crmd_dvec_residual(crmd_dvec v) { return crmd_offset_from(crmd_dvec_of(crmd_dvec_round(v)), v); }

CRM_INLINE crmd_dvec crmd_dvec_lerp(crmd_dvec a, crmd_dvec b, float t) {
    return crmd_dvec_add(a, crmd_dvec_scale(crmd_dvec_sub(b, a), (double)t));
}

CRM_INLINE crmd_dvec crmd_dvec_unrotate(crmd_rot q, crmd_dvec v) { return crmd_dvec_rotate(crmd_rot_inverse(q), v); }

typedef struct crmd_dframe {
    crmd_rot rot;
    crmd_dvec position;
} crmd_dframe;

CRM_INLINE crmd_dframe crmd_dframe_make(crmd_dvec position, crmd_rot rot) {
    const crmd_dframe frame = {rot, position};
    return frame;
}
CRM_INLINE crmd_dframe crmd_dframe_identity(void) { return crmd_dframe_make(crmd_dvec_zero(), crmd_rot_identity()); }

// The same two for a frame, whose base has the world's axes.
CRM_INLINE crmd_dframe crmd_dframe_at(crmd_dvec base, crmd_frame frame) {
    return crmd_dframe_make(crmd_point_at(base, frame.position), frame.rot);
}
CRM_INLINE crmd_frame crmd_frame_from(crmd_dvec base, crmd_dframe frame) {
    return crmd_frame_make(crmd_offset_from(base, frame.position), frame.rot);
}

CRM_INLINE crmd_dframe crmd_dframe_moved(crmd_dframe frame, crmd_vec offset) {
    return crmd_dframe_make(crmd_point_at(frame.position, offset), frame.rot);
}

// As their namesakes in frame.h.
CRM_INLINE crmd_dvec crmd_dframe_point(crmd_dframe frame, crmd_vec local) {
    return crmd_dvec_add(frame.position, crmd_dvec_rotate(frame.rot, crmd_dvec_of(local)));
}
CRM_INLINE crmd_vec crmd_dframe_local(crmd_dframe frame, crmd_dvec point) {
    return crmd_dvec_round(crmd_dvec_unrotate(frame.rot, crmd_dvec_sub(point, frame.position)));
}
CRM_INLINE crmd_dframe crmd_dframe_mul(crmd_dframe parent, crmd_frame child) {
    return crmd_dframe_make(crmd_dframe_point(parent, child.position), crmd_rot_mul(parent.rot, child.rot));
}
CRM_INLINE crmd_frame crmd_dframe_between(crmd_dframe a, crmd_dframe b) {
    return crmd_frame_make(crmd_dframe_local(a, b.position), crmd_rot_mul(crmd_rot_inverse(a.rot), b.rot));
}

// An AABB that is measured from the base `from`, measured from the base `to`. It is rounded outwards.
CRM_INLINE crmd_bounds crmd_bounds_rebase(crmd_bounds bounds, crmd_dvec from, crmd_dvec to) {
    const crmd_vec shift = crmd_offset_from(to, from), error = crmd_scale(crmd_abs(shift), FLT_EPSILON);
    const crmd_vec min = crmd_sub(bounds.min, crmd_add_scaled(error, crmd_abs(bounds.min), 2 * FLT_EPSILON)),
                   max = crmd_add(bounds.max, crmd_add_scaled(error, crmd_abs(bounds.max), 2 * FLT_EPSILON));
    return crmd_bounds_make(crmd_add(min, shift), crmd_add(max, shift));
}
