// Eight vectors, or eight angular vectors (crmd_spin), at once. An _x8 type has a crm_lanes for each float of its
// scalar type, in the same order.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/types.h"
#include "math/vector.h"

#include <string.h>

typedef struct crmd_vec_x8 {
    crm_lanes at[CRMD_DIMENSIONS];
} crmd_vec_x8;

typedef struct crmd_spin_x8 {
    crm_lanes at[CRMD_SPIN_AXES];
} crmd_spin_x8;

CRM_INLINE crm_lanes crmd_mask_of_bits(unsigned bits) {
    float flags[CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++) flags[lane] = (float)(bits >> lane & 1);
    return crm_lanes_positive(crm_lanes_load(flags));
}

// Copies the lanes in a mask between two structs of lanes.
CRM_INLINE void crmd_copy_lanes(crm_lanes mask, void *to, const void *from, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(crm_lanes)) {
        crm_lanes kept, given;
        memcpy(&kept, (char *)to + at, sizeof kept);
        memcpy(&given, (const char *)from + at, sizeof given);
        kept = crm_lanes_select(mask, given, kept);
        memcpy((char *)to + at, &kept, sizeof kept);
    }
}

CRM_INLINE crmd_vec_x8 crmd_vec_x8_zero(void) {
    crmd_vec_x8 a;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) a.at[i] = crm_lanes_zero();
    return a;
}
CRM_INLINE crmd_vec_x8 crmd_vec_x8_add(crmd_vec_x8 a, crmd_vec_x8 b) {
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) a.at[i] = crm_lanes_add(a.at[i], b.at[i]);
    return a;
}
CRM_INLINE crmd_vec_x8 crmd_vec_x8_sub(crmd_vec_x8 a, crmd_vec_x8 b) {
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) a.at[i] = crm_lanes_sub(a.at[i], b.at[i]);
    return a;
}
CRM_INLINE crmd_vec_x8 crmd_vec_x8_scale(crmd_vec_x8 a, crm_lanes s) {
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) a.at[i] = crm_lanes_mul(a.at[i], s);
    return a;
}
CRM_INLINE crmd_vec_x8 crmd_vec_x8_add_scaled(crmd_vec_x8 a, crmd_vec_x8 b, crm_lanes s) {
    return crmd_vec_x8_add(a, crmd_vec_x8_scale(b, s));
}
CRM_INLINE crmd_vec_x8 crmd_vec_x8_sub_scaled(crmd_vec_x8 a, crmd_vec_x8 b, crm_lanes s) {
    return crmd_vec_x8_sub(a, crmd_vec_x8_scale(b, s));
}
CRM_INLINE crmd_vec_x8 crmd_vec_x8_select(crm_lanes mask, crmd_vec_x8 a, crmd_vec_x8 b) {
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) a.at[i] = crm_lanes_select(mask, a.at[i], b.at[i]);
    return a;
}
CRM_INLINE crm_lanes crmd_vec_x8_dot(crmd_vec_x8 a, crmd_vec_x8 b) {
    crm_lanes sum = crm_lanes_mul(a.at[0], b.at[0]);
    CRM_UNROLL for (int i = 1; i < CRMD_DIMENSIONS; i++) sum = crm_lanes_add_mul(sum, a.at[i], b.at[i]);
    return sum;
}
CRM_INLINE crm_lanes crmd_vec_x8_length(crmd_vec_x8 a) { return crm_lanes_sqrt(crmd_vec_x8_dot(a, a)); }
CRM_INLINE crmd_vec_x8 crmd_vec_x8_mul(crmd_vec_x8 a, crmd_vec_x8 b) {
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) a.at[i] = crm_lanes_mul(a.at[i], b.at[i]);
    return a;
}
CRM_INLINE crmd_vec_x8 crmd_vec_x8_splat(crmd_vec v) {
    crmd_vec_x8 a;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) a.at[i] = crm_lanes_splat(crmd_at(v, i));
    return a;
}

CRM_INLINE crmd_spin_x8 crmd_spin_x8_zero(void) {
    crmd_spin_x8 a;
    CRM_UNROLL for (int i = 0; i < CRMD_SPIN_AXES; i++) a.at[i] = crm_lanes_zero();
    return a;
}
CRM_INLINE crmd_spin_x8 crmd_spin_x8_splat(crmd_spin w) {
    float parts[CRMD_SPIN_AXES];
    memcpy(parts, &w, sizeof parts);
    crmd_spin_x8 a;
    CRM_UNROLL for (int i = 0; i < CRMD_SPIN_AXES; i++) a.at[i] = crm_lanes_splat(parts[i]);
    return a;
}
CRM_INLINE crmd_spin_x8 crmd_spin_x8_add(crmd_spin_x8 a, crmd_spin_x8 b) {
    CRM_UNROLL for (int i = 0; i < CRMD_SPIN_AXES; i++) a.at[i] = crm_lanes_add(a.at[i], b.at[i]);
    return a;
}
CRM_INLINE crmd_spin_x8 crmd_spin_x8_sub(crmd_spin_x8 a, crmd_spin_x8 b) {
    CRM_UNROLL for (int i = 0; i < CRMD_SPIN_AXES; i++) a.at[i] = crm_lanes_sub(a.at[i], b.at[i]);
    return a;
}
CRM_INLINE crmd_spin_x8 crmd_spin_x8_scale(crmd_spin_x8 a, crm_lanes s) {
    CRM_UNROLL for (int i = 0; i < CRMD_SPIN_AXES; i++) a.at[i] = crm_lanes_mul(a.at[i], s);
    return a;
}
CRM_INLINE crmd_spin_x8 crmd_spin_x8_add_scaled(crmd_spin_x8 a, crmd_spin_x8 b, crm_lanes s) {
    return crmd_spin_x8_add(a, crmd_spin_x8_scale(b, s));
}
CRM_INLINE crmd_spin_x8 crmd_spin_x8_sub_scaled(crmd_spin_x8 a, crmd_spin_x8 b, crm_lanes s) {
    return crmd_spin_x8_sub(a, crmd_spin_x8_scale(b, s));
}
CRM_INLINE crmd_spin_x8 crmd_spin_x8_select(crm_lanes mask, crmd_spin_x8 a, crmd_spin_x8 b) {
    CRM_UNROLL for (int i = 0; i < CRMD_SPIN_AXES; i++) a.at[i] = crm_lanes_select(mask, a.at[i], b.at[i]);
    return a;
}
CRM_INLINE crm_lanes crmd_spin_x8_dot(crmd_spin_x8 a, crmd_spin_x8 b) {
    crm_lanes sum = crm_lanes_mul(a.at[0], b.at[0]);
    CRM_UNROLL for (int i = 1; i < CRMD_SPIN_AXES; i++) sum = crm_lanes_add_mul(sum, a.at[i], b.at[i]);
    return sum;
}
CRM_INLINE crm_lanes crmd_spin_x8_length(crmd_spin_x8 a) { return crm_lanes_sqrt(crmd_spin_x8_dot(a, a)); }

// The most that one change of inertia may speed a body up, so that a sudden drop in it gives back next to nothing.
#define CRMD_MAX_SPIN_RESCALE 1.02f

// The factor on an angular velocity that keeps I w^2 / 2 when the lower bound on a moment I changes:
//     sqrt(max(I, before) / max(I, after)),  I = 1 / inverse_moment
CRM_INLINE crm_lanes crmd_spin_rescale_factor(crm_lanes inverse_moment, crm_lanes before, crm_lanes after) {
    const crm_lanes one = crm_lanes_splat(1);
    const crm_lanes ratio = crm_lanes_div(crm_lanes_max(crm_lanes_mul(inverse_moment, before), one),
                                          crm_lanes_max(crm_lanes_mul(inverse_moment, after), one));
    return crm_lanes_min(crm_lanes_sqrt(ratio), crm_lanes_splat(CRMD_MAX_SPIN_RESCALE));
}

CRM_INLINE crmd_vec crmd_vec_x8_lane(const crmd_vec_x8 *v_x8, int lane) {
    float parts[CRMD_DIMENSIONS];
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        memcpy(&parts[axis], (const char *)&v_x8->at[axis] + (size_t)lane * sizeof(float), sizeof(float));
    crmd_vec v;
    memcpy(&v, parts, sizeof v);
    return v;
}

CRM_INLINE crmd_spin crmd_spin_x8_lane(const crmd_spin_x8 *w_x8, int lane) {
    float parts[CRMD_SPIN_AXES];
    CRM_UNROLL for (int axis = 0; axis < CRMD_SPIN_AXES; axis++)
        memcpy(&parts[axis], (const char *)&w_x8->at[axis] + (size_t)lane * sizeof(float), sizeof(float));
    crmd_spin w;
    memcpy(&w, parts, sizeof w);
    return w;
}

CRM_INLINE void crmd_vec_x8_set_lane(crmd_vec_x8 *v_x8, int lane, crmd_vec v) {
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float part = crmd_at(v, axis);
        memcpy((char *)&v_x8->at[axis] + (size_t)lane * sizeof part, &part, sizeof part);
    }
}
