// Lengths, rigid transforms and AABBs, written once over either dimension's vectors.
#pragma once

#include "base/scalar.h"
#include "carom/types.h"
#include "math/vector.h"

#include <string.h>

CRM_INLINE crmd_vec crmd_zero(void) { return crmd_splat(0); }
CRM_INLINE crmd_vec crmd_add_scaled(crmd_vec a, crmd_vec b, float s) { return crmd_add(a, crmd_scale(b, s)); }
CRM_INLINE crmd_vec crmd_lerp(crmd_vec a, crmd_vec b, float t) { return crmd_add_scaled(a, crmd_sub(b, a), t); }
CRM_INLINE float crmd_length_squared(crmd_vec v) { return crmd_dot(v, v); }
CRM_INLINE float crmd_length(crmd_vec v) { return crm_sqrt(crmd_dot(v, v)); }
CRM_INLINE float crmd_distance(crmd_vec a, crmd_vec b) { return crmd_length(crmd_sub(b, a)); }

// The unit vector along v, or `fallback` when v is too short to have a direction.
CRM_INLINE crmd_vec crmd_direction(crmd_vec v, crmd_vec fallback) {
    const float squared = crmd_dot(v, v);
    return squared > CRM_TINY ? crmd_scale(v, 1 / crm_sqrt(squared)) : fallback;
}

CRM_INLINE crmd_spin crmd_spin_add_scaled(crmd_spin a, crmd_spin b, float s) {
    return crmd_spin_add(a, crmd_spin_scale(b, s));
}

CRM_INLINE crmd_vec crmd_unrotate(crmd_rot q, crmd_vec v) { return crmd_rotate(crmd_rot_inverse(q), v); }

// Applies a further rotation, given as an angle in world axes.
CRM_INLINE crmd_rot crmd_rot_turn(crmd_rot q, crmd_spin angle) {
    return crmd_rot_normalize(crmd_rot_mul(crmd_rot_exp(angle), q));
}

// The smallest angle, in world axes, that turns one rotation into another.
CRM_INLINE crmd_spin crmd_rot_angle_to(crmd_rot from, crmd_rot to) {
    return crmd_rot_log(crmd_rot_mul(to, crmd_rot_inverse(from)));
}

CRM_INLINE bool crmd_rot_is_identity(crmd_rot rot) {
    const crmd_rot identity = crmd_rot_identity();
    float given[sizeof rot / sizeof(float)], expected[sizeof rot / sizeof(float)];
    memcpy(given, &rot, sizeof rot);
    memcpy(expected, &identity, sizeof rot);
    bool same = true;
    CRM_UNROLL for (int i = 0; i < (int)(sizeof rot / sizeof(float)); i++) same &= given[i] == expected[i];
    return same;
}

// A rotation followed by a translation.
typedef struct crmd_frame {
    crmd_rot rot;
    crmd_vec position;
} crmd_frame;

CRM_INLINE crmd_frame crmd_frame_make(crmd_vec position, crmd_rot rot) {
    const crmd_frame frame = {rot, position};
    return frame;
}
CRM_INLINE crmd_frame crmd_frame_identity(void) { return crmd_frame_make(crmd_zero(), crmd_rot_identity()); }
CRM_INLINE crmd_vec crmd_frame_point(crmd_frame frame, crmd_vec local) {
    return crmd_add(frame.position, crmd_rotate(frame.rot, local));
}
CRM_INLINE crmd_vec crmd_frame_local(crmd_frame frame, crmd_vec point) {
    return crmd_unrotate(frame.rot, crmd_sub(point, frame.position));
}
CRM_INLINE crmd_frame crmd_frame_mul(crmd_frame parent, crmd_frame child) {
    return crmd_frame_make(crmd_frame_point(parent, child.position), crmd_rot_mul(parent.rot, child.rot));
}

// Frame b as seen from frame a.
CRM_INLINE crmd_frame crmd_frame_between(crmd_frame a, crmd_frame b) {
    return crmd_frame_make(crmd_frame_local(a, b.position), crmd_rot_mul(crmd_rot_inverse(a.rot), b.rot));
}
CRM_INLINE crmd_frame crmd_frame_inverse(crmd_frame frame) {
    return crmd_frame_make(crmd_unrotate(frame.rot, crmd_neg(frame.position)), crmd_rot_inverse(frame.rot));
}

// From and to the public API's type.
CRM_INLINE crmd_frame crmd_frame_import(crmd_pose pose) {
    return crmd_frame_make(pose.position, crmd_rot_import(pose.rotation));
}
CRM_INLINE crmd_pose crmd_frame_export(crmd_frame frame) {
    const crmd_pose pose = {frame.position, crmd_rot_export(frame.rot)};
    return pose;
}

CRM_INLINE crmd_bounds crmd_bounds_make(crmd_vec min, crmd_vec max) {
    const crmd_bounds bounds = {min, max};
    return bounds;
}

// Overlaps nothing, and leaves whatever it is joined with unchanged. Its ends are past CRM_HUGE, so that it does not
// overlap even the unbounded AABB of a tilted plane.
CRM_INLINE crmd_bounds crmd_bounds_empty(void) {
    return crmd_bounds_make(crmd_splat(1.5f * CRM_HUGE), crmd_splat(-1.5f * CRM_HUGE));
}
CRM_INLINE crmd_bounds crmd_bounds_join(crmd_bounds a, crmd_bounds b) {
    return crmd_bounds_make(crmd_min(a.min, b.min), crmd_max(a.max, b.max));
}
CRM_INLINE crmd_bounds crmd_bounds_grow(crmd_bounds bounds, float margin) {
    return crmd_bounds_make(crmd_sub(bounds.min, crmd_splat(margin)), crmd_add(bounds.max, crmd_splat(margin)));
}

// Everything that an AABB covers while it moves by `translation`.
CRM_INLINE crmd_bounds crmd_bounds_sweep(crmd_bounds bounds, crmd_vec translation) {
    return crmd_bounds_make(crmd_add(bounds.min, crmd_min(translation, crmd_zero())),
                            crmd_add(bounds.max, crmd_max(translation, crmd_zero())));
}
CRM_INLINE bool crmd_bounds_overlap(crmd_bounds a, crmd_bounds b) {
    return crmd_largest(crmd_max(crmd_sub(a.min, b.max), crmd_sub(b.min, a.max))) <= 0;
}

// How far `inner` could move along any axis and stay in `outer`; negative when it is not inside.
CRM_INLINE float crmd_bounds_clearance(crmd_bounds outer, crmd_bounds inner) {
    return crmd_smallest(crmd_min(crmd_sub(inner.min, outer.min), crmd_sub(outer.max, inner.max)));
}

// The AABB of a transformed AABB (Arvo, "Transforming Axis-Aligned Bounding Boxes", Graphics Gems, 1990).
CRM_INLINE crmd_bounds crmd_bounds_transform(crmd_frame frame, crmd_bounds bounds) {
    crmd_bounds result = crmd_bounds_make(frame.position, frame.position);
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const crmd_vec along = crmd_rotate(frame.rot, crmd_unit(axis));
        const crmd_vec a = crmd_scale(along, crmd_at(bounds.min, axis)),
                       b = crmd_scale(along, crmd_at(bounds.max, axis));
        result = crmd_bounds_make(crmd_add(result.min, crmd_min(a, b)), crmd_add(result.max, crmd_max(a, b)));
    }
    return result;
}

// A body's degrees of freedom.
enum { CRMD_DOFS = (int)CRMD_DIMENSIONS + CRMD_SPIN_AXES };
