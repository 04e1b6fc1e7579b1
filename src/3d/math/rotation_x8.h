// Eight-wide cross products, quaternions and inertia tensors in 3D. The 2D file of this name has the same functions.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "math/vector_x8.h"

typedef struct crmd_rot_x8 {
    crmd_vec_x8 v;
    crm_lanes w;
} crmd_rot_x8;

typedef struct crmd_inertia_x8 {
    crm_lanes xx, yy, zz, xy, xz, yz;
} crmd_inertia_x8;

CRM_INLINE crmd_vec_x8 crmd_vec_x8_make(crm_lanes x, crm_lanes y, crm_lanes z) {
    const crmd_vec_x8 v = {{x, y, z}};
    return v;
}

// The unit angular vector about a normal. In 3D this converts any vector to an angular one.
CRM_INLINE crmd_spin_x8 crmd_spin_x8_about(crmd_vec_x8 normal) {
    const crmd_spin_x8 w = {{normal.at[0], normal.at[1], normal.at[2]}};
    return w;
}
CRM_INLINE crmd_vec_x8 crmd_spin_x8_vector(crmd_spin_x8 w) { return crmd_vec_x8_make(w.at[0], w.at[1], w.at[2]); }

// The cross product, as a vector.
CRM_INLINE crmd_vec_x8 crmd_vec_x8_product(crmd_vec_x8 a, crmd_vec_x8 b) {
    return crmd_vec_x8_make(crm_lanes_sub_mul(crm_lanes_mul(a.at[1], b.at[2]), a.at[2], b.at[1]),
                            crm_lanes_sub_mul(crm_lanes_mul(a.at[2], b.at[0]), a.at[0], b.at[2]),
                            crm_lanes_sub_mul(crm_lanes_mul(a.at[0], b.at[1]), a.at[1], b.at[0]));
}
CRM_INLINE crmd_spin_x8 crmd_vec_x8_cross(crmd_vec_x8 a, crmd_vec_x8 b) {
    return crmd_spin_x8_about(crmd_vec_x8_product(a, b));
}
CRM_INLINE crmd_vec_x8 crmd_spin_x8_cross(crmd_spin_x8 w, crmd_vec_x8 arm) {
    return crmd_vec_x8_product(crmd_spin_x8_vector(w), arm);
}

// The same basis as crmd_tangents.
CRM_INLINE void crmd_vec_x8_tangents(crmd_vec_x8 normal, crmd_vec_x8 tangents[2]) {
    const crm_lanes x = normal.at[0], y = normal.at[1], z = normal.at[2], one = crm_lanes_splat(1);
    const crm_lanes sign = crm_lanes_select(crm_lanes_less(z, crm_lanes_zero()), crm_lanes_splat(-1), one);
    const crm_lanes a = crm_lanes_div(crm_lanes_splat(-1), crm_lanes_add(sign, z)), ya = crm_lanes_mul(y, a);
    const crm_lanes b = crm_lanes_mul(x, ya), signed_x = crm_lanes_mul(sign, x);
    tangents[0] = crmd_vec_x8_make(crm_lanes_add_mul(one, signed_x, crm_lanes_mul(x, a)), crm_lanes_mul(sign, b),
                                   crm_lanes_neg(signed_x));
    tangents[1] = crmd_vec_x8_make(b, crm_lanes_add_mul(sign, y, ya), crm_lanes_neg(y));
}

CRM_INLINE crmd_rot_x8 crmd_rot_x8_make(crmd_vec_x8 v, crm_lanes w) {
    const crmd_rot_x8 q = {v, w};
    return q;
}
CRM_INLINE crmd_rot_x8 crmd_rot_x8_inverse(crmd_rot_x8 q) { return crmd_rot_x8_make(q.v, crm_lanes_neg(q.w)); }
CRM_INLINE crmd_vec_x8 crmd_vec_x8_rotate(crmd_rot_x8 q, crmd_vec_x8 v) {
    const crmd_vec_x8 t = crmd_vec_x8_product(crmd_vec_x8_add(q.v, q.v), v);
    return crmd_vec_x8_add(crmd_vec_x8_add_scaled(v, t, q.w), crmd_vec_x8_product(q.v, t));
}
CRM_INLINE crmd_rot_x8 crmd_rot_x8_mul(crmd_rot_x8 a, crmd_rot_x8 b) {
    return crmd_rot_x8_make(
        crmd_vec_x8_add(crmd_vec_x8_add_scaled(crmd_vec_x8_scale(b.v, a.w), a.v, b.w), crmd_vec_x8_product(a.v, b.v)),
        crm_lanes_sub(crm_lanes_mul(a.w, b.w), crmd_vec_x8_dot(a.v, b.v)));
}
CRM_INLINE crmd_rot_x8 crmd_rot_x8_exp(crmd_spin_x8 angle) {
    const crm_lanes size = crmd_spin_x8_length(angle);
    crm_lanes sine, cosine;
    crm_lanes_sin_cos(crm_lanes_scale(size, 0.5f), &sine, &cosine);
    return crmd_rot_x8_make(crmd_vec_x8_scale(crmd_spin_x8_vector(angle), crm_lanes_ratio(sine, size)), cosine);
}
CRM_INLINE crmd_rot_x8 crmd_rot_x8_normalize(crmd_rot_x8 q) {
    const crm_lanes squared = crm_lanes_add_mul(crmd_vec_x8_dot(q.v, q.v), q.w, q.w);
    const crm_lanes scale = crm_lanes_div(crm_lanes_splat(1), crm_lanes_sqrt(squared));
    return crmd_rot_x8_make(crmd_vec_x8_scale(q.v, scale), crm_lanes_mul(q.w, scale));
}

CRM_INLINE crmd_spin_x8 crmd_inertia_x8_apply(crmd_inertia_x8 m, crmd_spin_x8 w) {
    const crmd_vec_x8 v = crmd_spin_x8_vector(w);
    return crmd_spin_x8_about(crmd_vec_x8_make(crmd_vec_x8_dot(crmd_vec_x8_make(m.xx, m.xy, m.xz), v),
                                               crmd_vec_x8_dot(crmd_vec_x8_make(m.xy, m.yy, m.yz), v),
                                               crmd_vec_x8_dot(crmd_vec_x8_make(m.xz, m.yz, m.zz), v)));
}

CRM_INLINE crm_lanes crmd_inertia_x8_at(const crmd_inertia_x8 *m, int row, int column) {
    if (row == column) {
        if (row == 0) return m->xx;
        return row == 1 ? m->yy : m->zz;
    }
    if (row + column == 1) return m->xy;
    return row + column == 2 ? m->xz : m->yz;
}

// No less than the largest principal value: Gershgorin's bound.
CRM_INLINE crm_lanes crmd_inertia_x8_bound(crmd_inertia_x8 m) {
    const crm_lanes xy = crm_lanes_abs(m.xy), xz = crm_lanes_abs(m.xz), yz = crm_lanes_abs(m.yz);
    return crm_lanes_max(
        crm_lanes_max(crm_lanes_add(m.xx, crm_lanes_add(xy, xz)), crm_lanes_add(m.yy, crm_lanes_add(xy, yz))),
        crm_lanes_add(m.zz, crm_lanes_add(xz, yz)));
}
