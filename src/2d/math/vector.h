// Vectors, rotations and inertia in 2D. The 3D file of this name has the same functions. A crmd_spin is an angular
// vector: an angle, angular velocity or torque, which here is one float.
#pragma once

#include "base/scalar.h"
#include "carom/types.h"

enum {
    CRMD_SPIN_AXES = 1, // floats in a crmd_spin
    CRMD_MAX_POINTS = 2 // in a manifold
};

CRM_INLINE crmd_vec crmd_make(float x, float y) {
    const crmd_vec v = {x, y};
    return v;
}
CRM_INLINE crmd_vec crmd_splat(float s) { return crmd_make(s, s); }
CRM_INLINE crmd_vec crmd_unit(int axis) { return crmd_make(axis == 0 ? 1.0f : 0, axis == 1 ? 1.0f : 0); }
CRM_INLINE float crmd_at(crmd_vec v, int axis) { return axis == 0 ? v.x : v.y; }
CRM_INLINE crmd_vec crmd_add(crmd_vec a, crmd_vec b) { return crmd_make(a.x + b.x, a.y + b.y); }
CRM_INLINE crmd_vec crmd_sub(crmd_vec a, crmd_vec b) { return crmd_make(a.x - b.x, a.y - b.y); }
CRM_INLINE crmd_vec crmd_mul(crmd_vec a, crmd_vec b) { return crmd_make(a.x * b.x, a.y * b.y); }
CRM_INLINE crmd_vec crmd_scale(crmd_vec v, float s) { return crmd_make(v.x * s, v.y * s); }
CRM_INLINE crmd_vec crmd_neg(crmd_vec v) { return crmd_make(-v.x, -v.y); }
CRM_INLINE crmd_vec crmd_abs(crmd_vec v) { return crmd_make(crm_abs(v.x), crm_abs(v.y)); }
CRM_INLINE crmd_vec crmd_min(crmd_vec a, crmd_vec b) { return crmd_make(crm_min(a.x, b.x), crm_min(a.y, b.y)); }
CRM_INLINE crmd_vec crmd_max(crmd_vec a, crmd_vec b) { return crmd_make(crm_max(a.x, b.x), crm_max(a.y, b.y)); }
CRM_INLINE float crmd_smallest(crmd_vec v) { return crm_min(v.x, v.y); }
CRM_INLINE float crmd_largest(crmd_vec v) { return crm_max(v.x, v.y); }
CRM_INLINE float crmd_dot(crmd_vec a, crmd_vec b) { return a.x * b.x + a.y * b.y; }
CRM_INLINE crmd_spin crmd_cross(crmd_vec a, crmd_vec b) { return a.x * b.y - a.y * b.x; }

// w x arm: the velocity that an angular velocity gives the point at `arm`.
CRM_INLINE crmd_vec crmd_spin_cross(crmd_spin w, crmd_vec arm) { return crmd_make(-w * arm.y, w * arm.x); }

// Completes a unit normal to an orthonormal basis.
CRM_INLINE void crmd_tangents(crmd_vec normal, crmd_vec tangents[1]) { tangents[0] = crmd_make(normal.y, -normal.x); }

CRM_INLINE crmd_spin crmd_spin_zero(void) { return 0; }
CRM_INLINE crmd_spin crmd_spin_unit(int axis) { return axis == 0 ? 1.0f : 0; }
CRM_INLINE crmd_spin crmd_spin_z(float s) { return s; }
CRM_INLINE crmd_spin crmd_spin_add(crmd_spin a, crmd_spin b) { return a + b; }
CRM_INLINE crmd_spin crmd_spin_sub(crmd_spin a, crmd_spin b) { return a - b; }
CRM_INLINE crmd_spin crmd_spin_scale(crmd_spin w, float s) { return w * s; }
CRM_INLINE float crmd_spin_dot(crmd_spin a, crmd_spin b) { return a * b; }
CRM_INLINE float crmd_spin_length(crmd_spin w) { return crm_abs(w); }

// A rotation as the engine holds it: its cosine and sine.
typedef struct crmd_rot {
    float c, s;
} crmd_rot;

CRM_INLINE crmd_rot crmd_rot_make(float c, float s) {
    const crmd_rot q = {c, s};
    return q;
}
CRM_INLINE crmd_rot crmd_rot_identity(void) { return crmd_rot_make(1, 0); }
CRM_INLINE crmd_rot crmd_rot_inverse(crmd_rot q) { return crmd_rot_make(q.c, -q.s); }
CRM_INLINE crmd_rot crmd_rot_mul(crmd_rot a, crmd_rot b) {
    return crmd_rot_make(a.c * b.c - a.s * b.s, a.s * b.c + a.c * b.s);
}
CRM_INLINE crmd_rot crmd_rot_normalize(crmd_rot q) {
    const float scale = 1 / crm_sqrt(q.c * q.c + q.s * q.s);
    return crmd_rot_make(q.c * scale, q.s * scale);
}
CRM_INLINE crmd_vec crmd_rotate(crmd_rot q, crmd_vec v) {
    return crmd_make(q.c * v.x - q.s * v.y, q.s * v.x + q.c * v.y);
}

// A rotation's matrix, for rotating many vectors. In 2D the cosine and sine are that already.
typedef crmd_rot crmd_axes;
CRM_INLINE crmd_axes crmd_rot_axes(crmd_rot q) { return q; }
CRM_INLINE crmd_vec crmd_axes_apply(const crmd_axes *m, crmd_vec v) { return crmd_rotate(*m, v); }
CRM_INLINE crmd_vec crmd_axes_apply_inverse(const crmd_axes *m, crmd_vec v) {
    return crmd_rotate(crmd_rot_inverse(*m), v);
}

CRM_INLINE crmd_spin crmd_spin_rotate(crmd_rot q, crmd_spin w) {
    (void)q;
    return w;
}

// The rotation by an angle of any size, and the smallest angle that gives a rotation.
CRM_INLINE crmd_rot crmd_rot_exp(crmd_spin angle) {
    const crm_sincos turn = crm_sin_cos(angle);
    return crmd_rot_make(turn.cos, turn.sin);
}
CRM_INLINE crmd_spin crmd_rot_log(crmd_rot q) { return crm_atan2(q.s, q.c); }

// From and to the public API's type.
CRM_INLINE crmd_rot crmd_rot_import(crmd_rotation rotation) { return crmd_rot_normalize(crmd_rot_exp(rotation)); }
CRM_INLINE crmd_rotation crmd_rot_export(crmd_rot q) { return crmd_rot_log(q); }

CRM_INLINE crmd_inertia crmd_inertia_uniform(float moment) { return moment; }
CRM_INLINE crmd_inertia crmd_inertia_add(crmd_inertia a, crmd_inertia b) { return a + b; }
CRM_INLINE crmd_inertia crmd_inertia_scale(crmd_inertia inertia, float s) { return inertia * s; }
CRM_INLINE crmd_spin crmd_inertia_apply(crmd_inertia inertia, crmd_spin w) { return inertia * w; }
CRM_INLINE crmd_inertia crmd_inertia_outer(crmd_spin w) { return w * w; }
CRM_INLINE crmd_inertia crmd_inertia_invert(crmd_inertia inertia) { return crm_inverse_or_zero(inertia); }
CRM_INLINE crmd_inertia crmd_inertia_rotate(crmd_rot q, crmd_inertia inertia) {
    (void)q;
    return inertia;
}

// Of a unit mass at `offset`: the parallel axis theorem's term.
CRM_INLINE crmd_inertia crmd_inertia_of_point(crmd_vec offset) { return crmd_dot(offset, offset); }
