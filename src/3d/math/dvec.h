// Vectors of doubles in 3D, for positions in the world and for the few sums that cancel too much for floats.
#pragma once

#include "base/scalar.h"
#include "carom/types.h"
#include "math/vector.h"

CRM_INLINE crmd_dvec crmd_dvec_make(double x, double y, double z) {
    const crmd_dvec v = {x, y, z};
    return v;
}
CRM_INLINE crmd_dvec crmd_dvec_of(crmd_vec v) { return crmd_dvec_make(v.x, v.y, v.z); }
CRM_INLINE crmd_vec crmd_dvec_round(crmd_dvec v) { return crmd_make((float)v.x, (float)v.y, (float)v.z); }
CRM_INLINE crmd_dvec crmd_dvec_add(crmd_dvec a, crmd_dvec b) { return crmd_dvec_make(a.x + b.x, a.y + b.y, a.z + b.z); }
CRM_INLINE crmd_dvec crmd_dvec_sub(crmd_dvec a, crmd_dvec b) { return crmd_dvec_make(a.x - b.x, a.y - b.y, a.z - b.z); }
CRM_INLINE crmd_dvec crmd_dvec_mul(crmd_dvec a, crmd_dvec b) { return crmd_dvec_make(a.x * b.x, a.y * b.y, a.z * b.z); }
CRM_INLINE crmd_dvec crmd_dvec_scale(crmd_dvec v, double s) { return crmd_dvec_make(v.x * s, v.y * s, v.z * s); }
CRM_INLINE crmd_dvec crmd_dvec_abs(crmd_dvec v) { return crmd_dvec_make(fabs(v.x), fabs(v.y), fabs(v.z)); }
CRM_INLINE double crmd_dvec_dot(crmd_dvec a, crmd_dvec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
CRM_INLINE double crmd_dvec_length(crmd_dvec v) { return crm_sqrt_double(crmd_dvec_dot(v, v)); }
CRM_INLINE crmd_dvec crmd_dvec_cross(crmd_dvec a, crmd_dvec b) {
    return crmd_dvec_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
CRM_INLINE crmd_dvec crmd_dvec_between(crmd_vec from, crmd_vec to) {
    return crmd_dvec_sub(crmd_dvec_of(to), crmd_dvec_of(from));
}

// The floats of a rotation are not quite of unit length. One step of Newton's method divides by the square of that.
CRM_INLINE crmd_dvec crmd_dvec_rotate(crmd_rot q, crmd_dvec v) {
    const crmd_dvec axis = crmd_dvec_of(q.v);
    const double w = q.w;
    const crmd_dvec t = crmd_dvec_scale(crmd_dvec_cross(axis, v), 4 - 2 * (crmd_dvec_dot(axis, axis) + w * w));
    return crmd_dvec_add(v, crmd_dvec_add(crmd_dvec_scale(t, w), crmd_dvec_cross(axis, t)));
}

// The unit vector along v, or zero.
CRM_INLINE crmd_dvec crmd_dvec_direction(crmd_dvec v) {
    const double length = crmd_dvec_length(v);
    return length > 0 ? crmd_dvec_make(v.x / length, v.y / length, v.z / length) : v;
}
