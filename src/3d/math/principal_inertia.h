// How a body turns between impulses. 2d/rotor.h has the same names.
//
// The energy of a free body is split into a sphere's and two turns about principal axes, each of which has an exact
// solution (Dullweber, Leimkuhler and McLachlan, 1997). That keeps the angular momentum at any spin, and is exact for a
// symmetric top.
#pragma once

#include "base/lanes.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/types.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// What a body's inertia and locks mean for its turning.
typedef struct crmd_principal_inertia {
    CRM_QUADS crmd_rot principal; // from the principal axes, in order of their moments, to the body's
    crmd_vec inverse_moments;
    float wobbles; // 1 or 0
} crmd_principal_inertia;

// Moments closer than this share count as equal: a cube's differ by rounding.
#define CRMD_EQUAL_MOMENTS 1e-5f

// No moment counts as less than this share of the largest, or rounding in a needle's tensor would swamp the others.
#define CRMD_LEAST_MOMENT 1e-5f

CRM_INLINE crmd_spin crmd_spin_unlocked(crmd_spin w, uint32_t locks) {
    return crmd_make((locks & CRM_LOCK_TURN_X) ? 0 : w.x, (locks & CRM_LOCK_TURN_Y) ? 0 : w.y,
                     (locks & CRM_LOCK_TURN_Z) ? 0 : w.z);
}

// Jacobi's method, with the rotation kept as a quaternion. Returns the moments, smallest first.
CRM_SHARED crmd_vec crmd_principal_moments(crmd_inertia inertia, crmd_rot *principal) {
    *principal = crmd_rot_identity();
    crmd_inertia m = inertia;
    for (int turn = 0; turn < 24; turn++) {
        const crmd_vec joint_edge = crmd_make(m.yz, m.xz, m.xy), size = crmd_abs(joint_edge);
        const crmd_vec difference = crmd_make(m.yy - m.zz, m.zz - m.xx, m.xx - m.yy);
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        float angle;
        if (crmd_at(size, axis) > 1e-7f * crm_abs(m.xx + m.yy + m.zz)) {
            const float d = crmd_at(difference, axis);
            angle =
                0.5f * crm_atan2(d < 0 ? -2 * crmd_at(joint_edge, axis) : 2 * crmd_at(joint_edge, axis), crm_abs(d));
        } else {
            break;
        }
        *principal = crmd_rot_normalize(crmd_rot_mul(*principal, crmd_rot_exp(crmd_scale(crmd_unit(axis), angle))));
        m = crmd_inertia_rotate(crmd_rot_inverse(*principal), inertia);
    }
    float moments[3] = {m.xx, m.yy, m.zz};
    for (int i = 0; i < 3; i++) {
        const int low = i % 2;
        if (moments[low] <= moments[low + 1]) continue;
        const float swapped = moments[low];
        moments[low] = moments[low + 1];
        moments[low + 1] = swapped;
        const crmd_rot quarter = crmd_rot_exp(crmd_scale(crmd_unit(low == 0 ? 2 : 0), CRM_PI / 2));
        *principal = crmd_rot_normalize(crmd_rot_mul(*principal, quarter));
    }
    return crmd_make(moments[0], moments[1], moments[2]);
}

// Whether an inertia is zero, or one that a body can have.
CRM_SHARED bool crmd_inertia_is_valid(crmd_inertia inertia) {
    crmd_rot principal;
    const crmd_vec moments = crmd_principal_moments(inertia, &principal);
    return moments.x > CRM_TINY || (moments.x == 0 && moments.z == 0);
}

CRM_SHARED crmd_principal_inertia crmd_principal_inertia_make(crmd_inertia inertia, uint32_t locks) {
    crmd_principal_inertia principal;
    CRM_CLEAR(principal);
    crmd_vec moments = crmd_principal_moments(inertia, &principal.principal);
    if (!(moments.z > CRM_TINY) || (locks & CRM_LOCK_ROTATION) == CRM_LOCK_ROTATION) return principal;
    moments = crmd_max(moments, crmd_splat(CRMD_LEAST_MOMENT * moments.z));
    principal.inverse_moments = crmd_make(1 / moments.x, 1 / moments.y, 1 / moments.z);
    principal.wobbles = moments.x < (1 - CRMD_EQUAL_MOMENTS) * moments.z && !(locks & CRM_LOCK_ROTATION) ? 1.0f : 0;
    return principal;
}

CRM_INLINE void crmd_scale_inverse_inertia(crmd_principal_inertia *inertia, float factor) {
    inertia->inverse_moments = crmd_scale(inertia->inverse_moments, factor);
}

// Whether its angular velocity changes as it turns.
CRM_INLINE bool crmd_inertia_is_anisotropic(const crmd_principal_inertia *inertia) { return inertia->wobbles > 0; }

// The inverse inertia in world axes, with no response about a locked one.
CRM_SHARED crmd_inertia crmd_world_inverse_inertia(const crmd_principal_inertia *inertia, crmd_rot rot,
                                                   uint32_t locks) {
    crmd_inertia m = crmd_inertia_rotate(crmd_rot_mul(rot, inertia->principal),
                                         crmd_inertia_make(inertia->inverse_moments, 0, 0, 0));
    if (!(locks & CRM_LOCK_ROTATION)) return m;
    // A lock answers any torque with the one that cancels it about its axis: the Schur complement.
    for (int axis = 0; axis < 3; axis++) {
        const crmd_spin column = crmd_inertia_apply(m, crmd_unit(axis));
        if (!(locks & (uint32_t)CRM_LOCK_TURN_X << axis) || !(crmd_at(column, axis) > CRM_TINY)) continue;
        const crmd_spin root = crmd_scale(column, 1 / crm_sqrt(crmd_at(column, axis)));
        m = crmd_inertia_add(m, crmd_inertia_scale(crmd_inertia_outer(root), -1));
    }
    const crmd_vec loose = crmd_spin_unlocked(crmd_splat(1), locks);
    return crmd_inertia_make(crmd_mul(crmd_make(m.xx, m.yy, m.zz), loose), m.xy * loose.x * loose.y,
                             m.xz * loose.x * loose.z, m.yz * loose.y * loose.z);
}

typedef struct crmd_principal_inertia_x8 {
    crmd_rot_x8 principal;
    crmd_vec_x8 inverse_moments;
    crm_lanes wobbles;
} crmd_principal_inertia_x8;

// Eight bodies in the course of a step.
typedef struct crmd_orientation_x8 {
    crmd_rot_x8 rot;
    crmd_principal_inertia_x8 rotor;
} crmd_orientation_x8;

CRM_INLINE void crmd_orientation_x8_begin(crmd_orientation_x8 *orientation, crmd_rot_x8 start,
                                          const crmd_principal_inertia *rotors, const int index[CRM_LANES]) {
    orientation->rot = start;
    CRM_GATHER(orientation->rotor, rotors, index);
}

// Turns the body about one principal axis, and the momentum, which is given in those axes, the other way.
CRM_INLINE void crmd_turn_about(int axis, crm_lanes angle, crmd_rot_x8 *turn, crmd_vec_x8 *momentum) {
    crm_lanes s, c;
    crm_lanes_sin_cos(crm_lanes_scale(angle, 0.5f), &s, &c);
    const int j = (axis + 1) % 3, k = (axis + 2) % 3;
    const crmd_rot_x8 q = *turn;
    turn->v.at[axis] = crm_lanes_add_mul(crm_lanes_mul(q.v.at[axis], c), q.w, s);
    turn->v.at[j] = crm_lanes_add_mul(crm_lanes_mul(q.v.at[j], c), q.v.at[k], s);
    turn->v.at[k] = crm_lanes_sub_mul(crm_lanes_mul(q.v.at[k], c), q.v.at[j], s);
    turn->w = crm_lanes_sub_mul(crm_lanes_mul(q.w, c), q.v.at[axis], s);
    const crm_lanes twice = crm_lanes_add(s, s), sine = crm_lanes_mul(twice, c);
    const crm_lanes cosine = crm_lanes_sub_mul(crm_lanes_splat(1), twice, s), along_j = momentum->at[j];
    momentum->at[j] = crm_lanes_add_mul(crm_lanes_mul(along_j, cosine), momentum->at[k], sine);
    momentum->at[k] = crm_lanes_sub_mul(crm_lanes_mul(momentum->at[k], cosine), along_j, sine);
}

// A body with three different moments turns at most this many radians in a round of the splitting, within a limit.
#define CRMD_WOBBLE_ANGLE 0.1f
enum { CRMD_MAX_WOBBLES = 64 };

// The body's turn about its own axes, over and above a sphere's. `ease` is the middle moment over each.
CRM_INLINE crmd_rot_x8 crmd_wobble(crmd_vec_x8 *momentum, crmd_vec_x8 ease, crm_lanes angle, crm_lanes seconds) {
    const crm_lanes one = crm_lanes_splat(1), excess_x = crm_lanes_sub(ease.at[0], one),
                    excess_z = crm_lanes_sub(ease.at[2], one);
    const crm_lanes lopsided =
        crm_lanes_less(crm_lanes_splat(CRMD_EQUAL_MOMENTS), crm_lanes_min(excess_x, crm_lanes_neg(excess_z)));
    const crm_lanes wanted = crm_lanes_scale(crm_lanes_keep(lopsided, angle), 1 / CRMD_WOBBLE_ANGLE);
    crm_lanes rounds = crm_lanes_max(crm_lanes_round(crm_lanes_min(wanted, crm_lanes_splat(CRMD_MAX_WOBBLES))), one);
    seconds = crm_lanes_div(seconds, rounds);
    crmd_rot_x8 turn = crmd_rot_x8_make(crmd_vec_x8_zero(), one);
    do {
        const crm_lanes rate_x = crm_lanes_mul(excess_x, seconds),
                        rate_z = crm_lanes_mul(excess_z, crm_lanes_scale(seconds, 0.5f));
        crmd_turn_about(2, crm_lanes_mul(rate_z, momentum->at[2]), &turn, momentum);
        crmd_turn_about(0, crm_lanes_mul(rate_x, momentum->at[0]), &turn, momentum);
        crmd_turn_about(2, crm_lanes_mul(rate_z, momentum->at[2]), &turn, momentum);
        rounds = crm_lanes_sub(rounds, one);
        seconds = crm_lanes_keep(crm_lanes_positive(rounds), seconds);
    } while (crm_lanes_bits(crm_lanes_positive(rounds)));
    return turn;
}

// Turns freely for `seconds`, and returns the angular velocity after that.
CRM_INLINE crmd_spin_x8 crmd_orientation_x8_advance(crmd_orientation_x8 *orientation, crmd_spin_x8 w,
                                                    crm_lanes seconds) {
    const crmd_principal_inertia_x8 *inertia = &orientation->rotor;
    const crm_lanes wobbles =
        crm_lanes_both(crm_lanes_positive(inertia->wobbles), crm_lanes_positive(crmd_spin_x8_dot(w, w)));
    if (!crm_lanes_bits(wobbles)) {
        orientation->rot = crmd_rot_x8_mul(crmd_rot_x8_exp(crmd_spin_x8_scale(w, seconds)), orientation->rot);
        return w;
    }

    // Momentum is in units of the middle moment, so that it has the size of a spin.
    const crmd_rot_x8 axes = crmd_rot_x8_normalize(crmd_rot_x8_mul(orientation->rot, inertia->principal));
    const crmd_vec_x8 local = crmd_vec_x8_rotate(crmd_rot_x8_inverse(axes), crmd_spin_x8_vector(w));
    const crm_lanes middle = crm_lanes_inverse(inertia->inverse_moments.at[1]);
    const crmd_vec_x8 ease = crmd_vec_x8_make(crm_lanes_mul(inertia->inverse_moments.at[0], middle), crm_lanes_splat(1),
                                              crm_lanes_mul(inertia->inverse_moments.at[2], middle));
    crmd_vec_x8 momentum = crmd_vec_x8_make(crm_lanes_ratio(local.at[0], ease.at[0]), local.at[1],
                                            crm_lanes_ratio(local.at[2], ease.at[2]));
    const crm_lanes energy = crmd_vec_x8_dot(local, momentum);
    const crmd_spin_x8 as_sphere =
        crmd_spin_x8_select(wobbles, crmd_spin_x8_about(crmd_vec_x8_rotate(axes, momentum)), w);

    const crmd_rot_x8 turn =
        crmd_wobble(&momentum, ease, crm_lanes_keep(wobbles, crm_lanes_mul(crmd_spin_x8_length(w), seconds)), seconds);
    const crmd_rot_x8 own =
        crmd_rot_x8_mul(orientation->rot, crmd_rot_x8_make(crmd_vec_x8_rotate(inertia->principal, turn.v), turn.w));
    const crmd_rot_x8 turned = crmd_rot_x8_make(crmd_vec_x8_select(wobbles, own.v, orientation->rot.v),
                                                crm_lanes_select(wobbles, own.w, orientation->rot.w));
    orientation->rot = crmd_rot_x8_mul(crmd_rot_x8_exp(crmd_spin_x8_scale(as_sphere, seconds)), turned);

    // The splitting's error in energy is bounded but grows with the spin, so it is taken out.
    const crmd_vec_x8 after = crmd_vec_x8_mul(momentum, ease);
    const crm_lanes scale = crm_lanes_sqrt(crm_lanes_ratio(energy, crmd_vec_x8_dot(after, momentum)));
    const crmd_rot_x8 axes_after = crmd_rot_x8_normalize(crmd_rot_x8_mul(orientation->rot, inertia->principal));
    return crmd_spin_x8_select(wobbles,
                               crmd_spin_x8_about(crmd_vec_x8_rotate(axes_after, crmd_vec_x8_scale(after, scale))), w);
}

CRM_INLINE crmd_rot_x8 crmd_orientation_x8_rotation(const crmd_orientation_x8 *orientation) {
    return crmd_rot_x8_normalize(orientation->rot);
}

// Brings an inverse inertia in world axes up to date with a rotation, locks aside.
CRM_INLINE void crmd_orientation_x8_inverse_inertia(const crmd_orientation_x8 *orientation, crmd_rot_x8 rot,
                                                    crmd_inertia_x8 *inverse_mass) {
    // The middle value in every direction, and the other two's excess over it along their axes.
    const crmd_rot_x8 axes = crmd_rot_x8_mul(rot, orientation->rotor.principal);
    const crm_lanes zero = crm_lanes_zero(), one = crm_lanes_splat(1),
                    middle = orientation->rotor.inverse_moments.at[1];
    crmd_inertia_x8 m = {middle, middle, middle, zero, zero, zero};
    CRM_UNROLL for (int axis = 0; axis < 3; axis += 2) {
        const crmd_vec_x8 u = crmd_vec_x8_rotate(axes, crmd_vec_x8_make(axis ? zero : one, zero, axis ? one : zero));
        const crmd_vec_x8 v = crmd_vec_x8_scale(u, crm_lanes_sub(orientation->rotor.inverse_moments.at[axis], middle));
        m.xx = crm_lanes_add_mul(m.xx, u.at[0], v.at[0]);
        m.yy = crm_lanes_add_mul(m.yy, u.at[1], v.at[1]);
        m.zz = crm_lanes_add_mul(m.zz, u.at[2], v.at[2]);
        m.xy = crm_lanes_add_mul(m.xy, u.at[0], v.at[1]);
        m.xz = crm_lanes_add_mul(m.xz, u.at[0], v.at[2]);
        m.yz = crm_lanes_add_mul(m.yz, u.at[1], v.at[2]);
    }
    *inverse_mass = m;
}

// The inverse inertia at `rot` of bodies that began the step with `start`, were no moment less than `least`.
CRM_SHARED crmd_inertia_x8 crmd_orientation_x8_stiffened_inverse_inertia(const crmd_orientation_x8 *orientation,
                                                                         crmd_rot_x8 rot, crmd_inertia_x8 start,
                                                                         crm_lanes least) {
    const crm_lanes one = crm_lanes_splat(1), wobbles = crm_lanes_positive(orientation->rotor.wobbles);
    crmd_inertia_x8 m = start;
    if (crm_lanes_bits(wobbles)) {
        crmd_orientation_x8 steadied = *orientation;
        for (int axis = 0; axis < 3; axis++) {
            crm_lanes *ease = &steadied.rotor.inverse_moments.at[axis];
            *ease = crm_lanes_div(*ease, crm_lanes_max(crm_lanes_mul(*ease, least), one));
        }
        crmd_orientation_x8_inverse_inertia(&steadied, rot, &m);
    }
    // The others are alike about every axis, or have locks that only `start` knows of.
    const crm_lanes share = crm_lanes_div(one, crm_lanes_max(crm_lanes_mul(crmd_inertia_x8_bound(start), least), one));
    m.xx = crm_lanes_select(wobbles, m.xx, crm_lanes_mul(start.xx, share));
    m.yy = crm_lanes_select(wobbles, m.yy, crm_lanes_mul(start.yy, share));
    m.zz = crm_lanes_select(wobbles, m.zz, crm_lanes_mul(start.zz, share));
    m.xy = crm_lanes_select(wobbles, m.xy, crm_lanes_mul(start.xy, share));
    m.xz = crm_lanes_select(wobbles, m.xz, crm_lanes_mul(start.xz, share));
    m.yz = crm_lanes_select(wobbles, m.yz, crm_lanes_mul(start.yz, share));
    return m;
}

// The spin that has the same energy after that least moment has changed.
CRM_SHARED crmd_spin_x8 crmd_orientation_x8_rescale_spin(const crmd_orientation_x8 *orientation, crmd_rot_x8 rot,
                                                         crmd_inertia_x8 start, crmd_spin_x8 w, crm_lanes before,
                                                         crm_lanes after) {
    const crmd_rot_x8 axes = crmd_rot_x8_mul(rot, orientation->rotor.principal);
    crmd_vec_x8 lost = crmd_vec_x8_rotate(crmd_rot_x8_inverse(axes), crmd_spin_x8_vector(w));
    for (int axis = 0; axis < 3; axis++)
        lost.at[axis] =
            crm_lanes_sub_mul(lost.at[axis], lost.at[axis],
                              crmd_lanes_slowing(orientation->rotor.inverse_moments.at[axis], before, after));
    return crmd_spin_x8_select(crm_lanes_positive(orientation->rotor.wobbles),
                               crmd_spin_x8_sub(w, crmd_spin_x8_about(crmd_vec_x8_rotate(axes, lost))),
                               crmd_spin_x8_scale(w, crmd_lanes_slowing(crmd_inertia_x8_bound(start), before, after)));
}
