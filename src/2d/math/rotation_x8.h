// Eight-wide cross products, rotations and inertia in 2D. The 3D file of this name has the same functions.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "math/vector_x8.h"

typedef struct crmd_rot_x8 {
    crm_lanes c, s;
} crmd_rot_x8;

typedef struct crmd_inertia_x8 {
    crm_lanes moment;
} crmd_inertia_x8;

CRM_INLINE crmd_vec_x8 crmd_vec_x8_make(crm_lanes x, crm_lanes y) {
    const crmd_vec_x8 v = {{x, y}};
    return v;
}
CRM_INLINE crmd_spin_x8 crmd_spin_x8_make(crm_lanes z) {
    const crmd_spin_x8 w = {{z}};
    return w;
}
CRM_INLINE crmd_spin_x8 crmd_vec_x8_cross(crmd_vec_x8 a, crmd_vec_x8 b) {
    return crmd_spin_x8_make(crm_lanes_sub_mul(crm_lanes_mul(a.at[0], b.at[1]), a.at[1], b.at[0]));
}
CRM_INLINE crmd_vec_x8 crmd_spin_x8_cross(crmd_spin_x8 w, crmd_vec_x8 arm) {
    return crmd_vec_x8_make(crm_lanes_neg(crm_lanes_mul(w.at[0], arm.at[1])), crm_lanes_mul(w.at[0], arm.at[0]));
}
CRM_INLINE void crmd_vec_x8_tangents(crmd_vec_x8 normal, crmd_vec_x8 tangents[1]) {
    tangents[0] = crmd_vec_x8_make(normal.at[1], crm_lanes_neg(normal.at[0]));
}

// The unit angular vector about a normal. There is none in 2D.
CRM_INLINE crmd_spin_x8 crmd_spin_x8_about(crmd_vec_x8 normal) {
    (void)normal;
    return crmd_spin_x8_zero();
}

CRM_INLINE crmd_vec_x8 crmd_vec_x8_rotate(crmd_rot_x8 q, crmd_vec_x8 v) {
    return crmd_vec_x8_make(crm_lanes_sub_mul(crm_lanes_mul(q.c, v.at[0]), q.s, v.at[1]),
                            crm_lanes_add_mul(crm_lanes_mul(q.s, v.at[0]), q.c, v.at[1]));
}
CRM_INLINE crmd_rot_x8 crmd_rot_x8_inverse(crmd_rot_x8 q) {
    const crmd_rot_x8 inverse = {q.c, crm_lanes_neg(q.s)};
    return inverse;
}
CRM_INLINE crmd_rot_x8 crmd_rot_x8_mul(crmd_rot_x8 a, crmd_rot_x8 b) {
    const crmd_vec_x8 turned = crmd_vec_x8_rotate(a, crmd_vec_x8_make(b.c, b.s));
    const crmd_rot_x8 q = {turned.at[0], turned.at[1]};
    return q;
}
CRM_INLINE crmd_rot_x8 crmd_rot_x8_exp(crmd_spin_x8 angle) {
    crmd_rot_x8 q;
    crm_lanes_sin_cos(angle.at[0], &q.s, &q.c);
    return q;
}
CRM_INLINE crmd_rot_x8 crmd_rot_x8_normalize(crmd_rot_x8 q) {
    const crm_lanes scale = crm_lanes_div(crm_lanes_splat(1), crmd_vec_x8_length(crmd_vec_x8_make(q.c, q.s)));
    q.c = crm_lanes_mul(q.c, scale);
    q.s = crm_lanes_mul(q.s, scale);
    return q;
}

CRM_INLINE crmd_spin_x8 crmd_inertia_x8_apply(crmd_inertia_x8 inertia, crmd_spin_x8 w) {
    return crmd_spin_x8_scale(w, inertia.moment);
}

CRM_INLINE crm_lanes crmd_inertia_x8_at(const crmd_inertia_x8 *inertia, int row, int column) {
    (void)row;
    (void)column;
    return inertia->moment;
}

// No less than the largest principal value.
CRM_INLINE crm_lanes crmd_inertia_x8_bound(crmd_inertia_x8 inertia) { return inertia.moment; }
