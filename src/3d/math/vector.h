// Vectors, rotations and inertia in 3D. The 2D file of this name has the same functions. A crmd_spin is an angular
// vector: a rotation vector, angular velocity or torque.
#pragma once

#include "base/scalar.h"
#include "carom/types.h"

#if defined(__TINYC__) && __TINYC__ < 928 && defined(__x86_64__) && !defined(_WIN32)
#error "tcc 0.9.27 overwrites a local variable when a function returns three floats: Carom in 3D needs tcc 0.9.28"
#endif

enum {
    CRMD_SPIN_AXES = 3, // floats in a crmd_spin
    CRMD_MAX_POINTS = 4 // in a manifold
};

CRM_INLINE crmd_vec crmd_make(float x, float y, float z) {
    const crmd_vec v = {x, y, z};
    return v;
}
CRM_INLINE crmd_vec crmd_splat(float s) { return crmd_make(s, s, s); }
CRM_INLINE crmd_vec crmd_unit(int axis) {
    return crmd_make(axis == 0 ? 1.0f : 0, axis == 1 ? 1.0f : 0, axis == 2 ? 1.0f : 0);
}
CRM_INLINE float crmd_at(crmd_vec v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }
CRM_INLINE crmd_vec crmd_add(crmd_vec a, crmd_vec b) { return crmd_make(a.x + b.x, a.y + b.y, a.z + b.z); }
CRM_INLINE crmd_vec crmd_sub(crmd_vec a, crmd_vec b) { return crmd_make(a.x - b.x, a.y - b.y, a.z - b.z); }
CRM_INLINE crmd_vec crmd_mul(crmd_vec a, crmd_vec b) { return crmd_make(a.x * b.x, a.y * b.y, a.z * b.z); }
CRM_INLINE crmd_vec crmd_scale(crmd_vec v, float s) { return crmd_make(v.x * s, v.y * s, v.z * s); }
CRM_INLINE crmd_vec crmd_neg(crmd_vec v) { return crmd_make(-v.x, -v.y, -v.z); }
CRM_INLINE crmd_vec crmd_abs(crmd_vec v) { return crmd_make(crm_abs(v.x), crm_abs(v.y), crm_abs(v.z)); }
CRM_INLINE crmd_vec crmd_min(crmd_vec a, crmd_vec b) {
    return crmd_make(crm_min(a.x, b.x), crm_min(a.y, b.y), crm_min(a.z, b.z));
}
CRM_INLINE crmd_vec crmd_max(crmd_vec a, crmd_vec b) {
    return crmd_make(crm_max(a.x, b.x), crm_max(a.y, b.y), crm_max(a.z, b.z));
}
CRM_INLINE float crmd_smallest(crmd_vec v) { return crm_min(crm_min(v.x, v.y), v.z); }
CRM_INLINE float crmd_largest(crmd_vec v) { return crm_max(crm_max(v.x, v.y), v.z); }
CRM_INLINE float crmd_dot(crmd_vec a, crmd_vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
CRM_INLINE crmd_spin crmd_cross(crmd_vec a, crmd_vec b) {
    return crmd_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// w x arm: the velocity that an angular velocity gives the point at `arm`.
CRM_INLINE crmd_vec crmd_spin_cross(crmd_spin w, crmd_vec arm) { return crmd_cross(w, arm); }

// Completes a unit normal to a right-handed orthonormal basis (Duff et al., "Building an Orthonormal Basis,
// Revisited", 2017).
CRM_INLINE void crmd_tangents(crmd_vec normal, crmd_vec tangents[2]) {
    const float sign = normal.z < 0 ? -1.0f : 1.0f, a = -1 / (sign + normal.z), b = normal.x * normal.y * a;
    tangents[0] = crmd_make(1 + sign * normal.x * normal.x * a, sign * b, -sign * normal.x);
    tangents[1] = crmd_make(b, sign + normal.y * normal.y * a, -normal.y);
}

CRM_INLINE crmd_spin crmd_spin_zero(void) { return crmd_splat(0); }
CRM_INLINE crmd_spin crmd_spin_unit(int axis) { return crmd_unit(axis); }
CRM_INLINE crmd_spin crmd_spin_z(float s) { return crmd_make(0, 0, s); }
CRM_INLINE crmd_spin crmd_spin_add(crmd_spin a, crmd_spin b) { return crmd_add(a, b); }
CRM_INLINE crmd_spin crmd_spin_sub(crmd_spin a, crmd_spin b) { return crmd_sub(a, b); }
CRM_INLINE crmd_spin crmd_spin_scale(crmd_spin w, float s) { return crmd_scale(w, s); }
CRM_INLINE float crmd_spin_dot(crmd_spin a, crmd_spin b) { return crmd_dot(a, b); }
CRM_INLINE float crmd_spin_length(crmd_spin w) { return crm_sqrt(crmd_dot(w, w)); }

// A rotation as the engine holds it: a unit quaternion.
typedef struct crmd_rot {
    crmd_vec v;
    float w;
} crmd_rot;

CRM_INLINE crmd_rot crmd_rot_make(crmd_vec v, float w) {
    const crmd_rot q = {v, w};
    return q;
}
CRM_INLINE crmd_rot crmd_rot_identity(void) { return crmd_rot_make(crmd_splat(0), 1); }
CRM_INLINE crmd_rot crmd_rot_inverse(crmd_rot q) { return crmd_rot_make(crmd_neg(q.v), q.w); }
CRM_INLINE crmd_rot crmd_rot_mul(crmd_rot a, crmd_rot b) {
    return crmd_rot_make(crmd_add(crmd_add(crmd_scale(b.v, a.w), crmd_scale(a.v, b.w)), crmd_cross(a.v, b.v)),
                         a.w * b.w - crmd_dot(a.v, b.v));
}
CRM_INLINE crmd_rot crmd_rot_normalize(crmd_rot q) {
    const float scale = 1 / crm_sqrt(crmd_dot(q.v, q.v) + q.w * q.w);
    return crmd_rot_make(crmd_scale(q.v, scale), q.w * scale);
}
CRM_INLINE crmd_vec crmd_rotate(crmd_rot q, crmd_vec v) {
    const crmd_vec t = crmd_scale(crmd_cross(q.v, v), 2);
    return crmd_add(crmd_add(v, crmd_scale(t, q.w)), crmd_cross(q.v, t));
}
CRM_INLINE crmd_spin crmd_spin_rotate(crmd_rot q, crmd_spin w) { return crmd_rotate(q, w); }

// The rotation by a rotation vector of any size, and the smallest such vector that gives a rotation.
CRM_INLINE crmd_rot crmd_rot_exp(crmd_spin angle) {
    const float size = crmd_spin_length(angle);
    const crm_sincos half = crm_sin_cos(0.5f * size);
    return crmd_rot_make(crmd_scale(angle, half.sin / crm_max(size, CRM_TINY)), half.cos);
}
CRM_INLINE crmd_spin crmd_rot_log(crmd_rot q) {
    const float sine = crmd_spin_length(q.v), angle = 2 * crm_atan2(sine, crm_abs(q.w));
    return crmd_scale(q.v, (q.w < 0 ? -angle : angle) / crm_max(sine, CRM_TINY));
}

// From and to the public API's type, in which a quaternion has any length and zero means no rotation.
CRM_INLINE crmd_rot crmd_rot_import(crmd_rotation rotation) {
    const crmd_vec v = crmd_make(rotation.x, rotation.y, rotation.z);
    const float size = crm_max(crmd_largest(crmd_abs(v)), crm_abs(rotation.w));
    if (size < CRM_TINY) return crmd_rot_identity();
    return crmd_rot_normalize(crmd_rot_make(crmd_scale(v, 1 / size), rotation.w / size));
}
CRM_INLINE crmd_rotation crmd_rot_export(crmd_rot q) {
    const crmd_rotation rotation = {q.v.x, q.v.y, q.v.z, q.w};
    return rotation;
}

// A rotation's matrix, by columns: cheaper than the quaternion from the third vector on.
typedef struct crmd_axes {
    crmd_vec x, y, z;
} crmd_axes;

CRM_INLINE crmd_axes crmd_rot_axes(crmd_rot q) {
    const crmd_vec d = crmd_scale(q.v, 2), square = crmd_mul(d, q.v), w = crmd_scale(d, q.w);
    const float xy = d.x * q.v.y, xz = d.x * q.v.z, yz = d.y * q.v.z;
    const crmd_axes axes = {crmd_make(1 - square.y - square.z, xy + w.z, xz - w.y),
                            crmd_make(xy - w.z, 1 - square.x - square.z, yz + w.x),
                            crmd_make(xz + w.y, yz - w.x, 1 - square.x - square.y)};
    return axes;
}
CRM_INLINE crmd_vec crmd_axes_apply(const crmd_axes *m, crmd_vec v) {
    return crmd_add(crmd_add(crmd_scale(m->x, v.x), crmd_scale(m->y, v.y)), crmd_scale(m->z, v.z));
}
CRM_INLINE crmd_vec crmd_axes_apply_inverse(const crmd_axes *m, crmd_vec v) {
    return crmd_make(crmd_dot(m->x, v), crmd_dot(m->y, v), crmd_dot(m->z, v));
}

CRM_INLINE crmd_inertia crmd_inertia_make(crmd_vec diagonal, float xy, float xz, float yz) {
    const crmd_inertia inertia = {diagonal.x, diagonal.y, diagonal.z, xy, xz, yz};
    return inertia;
}
CRM_INLINE crmd_inertia crmd_inertia_uniform(float moment) { return crmd_inertia_make(crmd_splat(moment), 0, 0, 0); }
CRM_INLINE crmd_inertia crmd_inertia_add(crmd_inertia a, crmd_inertia b) {
    return crmd_inertia_make(crmd_make(a.xx + b.xx, a.yy + b.yy, a.zz + b.zz), a.xy + b.xy, a.xz + b.xz, a.yz + b.yz);
}
CRM_INLINE crmd_inertia crmd_inertia_scale(crmd_inertia m, float s) {
    return crmd_inertia_make(crmd_make(m.xx * s, m.yy * s, m.zz * s), m.xy * s, m.xz * s, m.yz * s);
}
CRM_INLINE crmd_spin crmd_inertia_apply(crmd_inertia m, crmd_spin w) {
    return crmd_make(m.xx * w.x + m.xy * w.y + m.xz * w.z, m.xy * w.x + m.yy * w.y + m.yz * w.z,
                     m.xz * w.x + m.yz * w.y + m.zz * w.z);
}

// w w^T
CRM_INLINE crmd_inertia crmd_inertia_outer(crmd_spin w) {
    return crmd_inertia_make(crmd_mul(w, w), w.x * w.y, w.x * w.z, w.y * w.z);
}

// The inverse of a positive definite tensor, or zero. Scaled first, as the determinant could leave a float's range.
CRM_INLINE crmd_inertia crmd_inertia_invert(crmd_inertia inertia) {
    const float scale = crm_inverse_or_zero(inertia.xx + inertia.yy + inertia.zz);
    const crmd_inertia m = crmd_inertia_scale(inertia, scale);
    const crmd_inertia cofactors =
        crmd_inertia_make(crmd_make(m.yy * m.zz - m.yz * m.yz, m.xx * m.zz - m.xz * m.xz, m.xx * m.yy - m.xy * m.xy),
                          m.xz * m.yz - m.xy * m.zz, m.xy * m.yz - m.xz * m.yy, m.xy * m.xz - m.xx * m.yz);
    const float determinant = m.xx * cofactors.xx + m.xy * cofactors.xy + m.xz * cofactors.xz;
    return crmd_inertia_scale(cofactors, determinant > CRM_TINY ? scale / determinant : 0);
}

// R I R^T, where R is the matrix of q.
CRM_INLINE crmd_inertia crmd_inertia_rotate(crmd_rot q, crmd_inertia inertia) {
    const crmd_axes rows = crmd_rot_axes(crmd_rot_inverse(q));
    const crmd_vec x = crmd_inertia_apply(inertia, rows.x), y = crmd_inertia_apply(inertia, rows.y),
                   z = crmd_inertia_apply(inertia, rows.z);
    return crmd_inertia_make(crmd_make(crmd_dot(rows.x, x), crmd_dot(rows.y, y), crmd_dot(rows.z, z)),
                             crmd_dot(rows.x, y), crmd_dot(rows.x, z), crmd_dot(rows.y, z));
}

// Of a unit mass at `offset`: the parallel axis theorem's term.
CRM_INLINE crmd_inertia crmd_inertia_of_point(crmd_vec offset) {
    const crmd_vec square = crmd_mul(offset, offset);
    return crmd_inertia_make(crmd_make(square.y + square.z, square.x + square.z, square.x + square.y),
                             -offset.x * offset.y, -offset.x * offset.z, -offset.y * offset.z);
}
