// Vectors of doubles in 2D, for positions in the world. The 3D file of this name has these functions and more.
#pragma once

#include "base/scalar.h"
#include "carom/types.h"
#include "math/vector.h"

CRM_INLINE crmd_dvec crmd_dvec_make(double x, double y) {
    const crmd_dvec v = {x, y};
    return v;
}
CRM_INLINE crmd_dvec crmd_dvec_of(crmd_vec v) { return crmd_dvec_make(v.x, v.y); }
CRM_INLINE crmd_vec crmd_dvec_round(crmd_dvec v) { return crmd_make((float)v.x, (float)v.y); }
CRM_INLINE crmd_dvec crmd_dvec_add(crmd_dvec a, crmd_dvec b) { return crmd_dvec_make(a.x + b.x, a.y + b.y); }
CRM_INLINE crmd_dvec crmd_dvec_sub(crmd_dvec a, crmd_dvec b) { return crmd_dvec_make(a.x - b.x, a.y - b.y); }
CRM_INLINE crmd_dvec crmd_dvec_scale(crmd_dvec v, double s) { return crmd_dvec_make(v.x * s, v.y * s); }
CRM_INLINE double crmd_dvec_dot(crmd_dvec a, crmd_dvec b) { return a.x * b.x + a.y * b.y; }

// The floats of a rotation are not quite of unit length. One step of Newton's method makes them so.
CRM_INLINE crmd_dvec crmd_dvec_rotate(crmd_rot q, crmd_dvec v) {
    const double c = q.c, s = q.s;
    return crmd_dvec_scale(crmd_dvec_make(c * v.x - s * v.y, s * v.x + c * v.y), 1.5 - 0.5 * (c * c + s * s));
}
