// Inverse inertia and torque-free rotation in 3D. The 2D file of this name has the same functions.
//
// With angular momentum L in principal axes and moments Ix <= Iy <= Iz, the kinetic energy is split as
//     |L|^2 / (2 Iy)  +  (1 / Ix - 1 / Iy) Lx^2 / 2  +  (1 / Iz - 1 / Iy) Lz^2 / 2
// The motion under each term is a steady rotation, about L or about one principal axis, and is solved exactly
// (Dullweber, Leimkuhler and McLachlan, 1997). That keeps the angular momentum at any speed, and is exact for a
// symmetric top.
#pragma once

#include "base/lanes.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/types.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// A body's inverse inertia about its principal axes. It is zero if all rotation is locked.
typedef struct crmd_principal_inertia {
    CRM_QUADS crmd_rot principal; // from the principal axes, in order of their moments, to the body's
    crmd_vec inverse_moments;
    float anisotropic; // 1 if the moments differ and no axis is locked, else 0; a float so that it can be gathered
} crmd_principal_inertia;

// Moments closer than this fraction count as equal: a cube's differ by rounding.
#define CRMD_MOMENT_TOLERANCE 1e-5f

// No moment counts as less than this fraction of the largest, or rounding in a needle's tensor would swamp the others.
#define CRMD_MIN_MOMENT_FRACTION 1e-5f

// Zeroes the components about locked axes.
CRM_INLINE crmd_spin crmd_spin_unlocked(crmd_spin w, uint32_t locks) {
    return crmd_make((locks & CRM_LOCK_TURN_X) ? 0 : w.x, (locks & CRM_LOCK_TURN_Y) ? 0 : w.y,
                     (locks & CRM_LOCK_TURN_Z) ? 0 : w.z);
}

// Jacobi's method stops at off-diagonal terms below this fraction of the trace, which is a float's precision.
#define CRMD_JACOBI_TOLERANCE 1e-7f

// It converges quadratically, so this only bounds the work.
enum { CRMD_MAX_JACOBI_ROTATIONS = 24 };

// Diagonalises a tensor by Jacobi's method, with the rotation kept as a quaternion. Each iteration zeroes the largest
// off-diagonal term m_jk by a rotation about the third axis, with tan(2 angle) = 2 m_jk / (m_jj - m_kk). Returns the
// moments, smallest first.
CRM_SHARED crmd_vec crmd_principal_moments(crmd_inertia inertia, crmd_rot *principal) {
    *principal = crmd_rot_identity();
    crmd_inertia m = inertia;
    for (int iteration = 0; iteration < CRMD_MAX_JACOBI_ROTATIONS; iteration++) {
        const crmd_vec off_diagonal = crmd_make(m.yz, m.xz, m.xy), size = crmd_abs(off_diagonal);
        const crmd_vec difference = crmd_make(m.yy - m.zz, m.zz - m.xx, m.xx - m.yy);
        int axis = size.y >= size.z ? 1 : 2;
        if (size.x >= size.y && size.x >= size.z) axis = 0;
        if (!(crmd_at(size, axis) > CRMD_JACOBI_TOLERANCE * crm_abs(m.xx + m.yy + m.zz))) break;
        const float d = crmd_at(difference, axis), term = crmd_at(off_diagonal, axis);
        const float angle = 0.5f * crm_atan2(d < 0 ? -2 * term : 2 * term, crm_abs(d));
        *principal = crmd_rot_normalize(crmd_rot_mul(*principal, crmd_rot_exp(crmd_scale(crmd_unit(axis), angle))));
        m = crmd_inertia_rotate(crmd_rot_inverse(*principal), inertia);
    }
    // A bubble sort. Each swap is a quarter turn about the third axis, which keeps the axes right-handed.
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
    crmd_principal_inertia result;
    CRM_CLEAR(result);
    crmd_vec moments = crmd_principal_moments(inertia, &result.principal);
    if (!(moments.z > CRM_TINY) || (locks & CRM_LOCK_ROTATION) == CRM_LOCK_ROTATION) return result;
    moments = crmd_max(moments, crmd_splat(CRMD_MIN_MOMENT_FRACTION * moments.z));
    result.inverse_moments = crmd_make(1 / moments.x, 1 / moments.y, 1 / moments.z);
    const bool moments_differ = moments.x < (1 - CRMD_MOMENT_TOLERANCE) * moments.z;
    result.anisotropic = moments_differ && !(locks & CRM_LOCK_ROTATION) ? 1.0f : 0;
    return result;
}

// Whether the angular velocity changes in torque-free rotation.
CRM_INLINE bool crmd_inertia_is_anisotropic(const crmd_principal_inertia *inertia) { return inertia->anisotropic > 0; }

// The inverse inertia in world axes, with no response about a locked one.
CRM_SHARED crmd_inertia crmd_world_inverse_inertia(const crmd_principal_inertia *inertia, crmd_rot rot,
                                                   uint32_t locks) {
    crmd_inertia m = crmd_inertia_rotate(crmd_rot_mul(rot, inertia->principal),
                                         crmd_inertia_make(inertia->inverse_moments, 0, 0, 0));
    if (!(locks & CRM_LOCK_ROTATION)) return m;
    // A lock is a constraint about its axis e, and is eliminated by the Schur complement: m -= (m e)(m e)^T / (e^T m
    // e).
    for (int axis = 0; axis < 3; axis++) {
        const crmd_spin column = crmd_inertia_apply(m, crmd_unit(axis));
        if (!(locks & (uint32_t)CRM_LOCK_TURN_X << axis) || !(crmd_at(column, axis) > CRM_TINY)) continue;
        const crmd_spin root = crmd_scale(column, 1 / crm_sqrt(crmd_at(column, axis)));
        m = crmd_inertia_add(m, crmd_inertia_scale(crmd_inertia_outer(root), -1));
    }
    const crmd_vec unlocked = crmd_spin_unlocked(crmd_splat(1), locks);
    return crmd_inertia_make(crmd_mul(crmd_make(m.xx, m.yy, m.zz), unlocked), m.xy * unlocked.x * unlocked.y,
                             m.xz * unlocked.x * unlocked.z, m.yz * unlocked.y * unlocked.z);
}

typedef struct crmd_principal_inertia_x8 {
    crmd_rot_x8 principal;
    crmd_vec_x8 inverse_moments;
    crm_lanes anisotropic;
} crmd_principal_inertia_x8;

// The orientations of eight bodies during a step.
typedef struct crmd_orientation_x8 {
    crmd_rot_x8 rot;
    crmd_principal_inertia_x8 inertia;
} crmd_orientation_x8;

CRM_INLINE void crmd_orientation_x8_begin(crmd_orientation_x8 *orientation, crmd_rot_x8 start,
                                          const crmd_principal_inertia *inertias, const int index[CRM_LANES]) {
    orientation->rot = start;
    CRM_GATHER(orientation->inertia, inertias, index);
}

// Rotates the body about one principal axis, and the momentum, which is given in those axes, the other way.
CRM_INLINE void crmd_rotate_about_principal_axis(int axis, crm_lanes angle, crmd_rot_x8 *turn, crmd_vec_x8 *momentum) {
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

// A body with three different moments rotates by about this many radians in one iteration of the splitting, up to a
// limit on the iterations.
#define CRMD_SPLITTING_ANGLE 0.1f
enum { CRMD_MAX_SPLITTING_ITERATIONS = 64 };

// The rotation from the energy's x and z terms, in principal axes, by Strang splitting: half of z, all of x, half of z.
// `ratio` is Iy over each moment and `momentum` is L / Iy, so the rate about axis i is (ratio_i - 1) momentum_i.
// `angle` is |w| h, which sets the number of iterations.
CRM_INLINE crmd_rot_x8 crmd_gyroscopic_rotation(crmd_vec_x8 *momentum, crmd_vec_x8 ratio, crm_lanes angle,
                                                crm_lanes h) {
    const crm_lanes one = crm_lanes_splat(1), excess_x = crm_lanes_sub(ratio.at[0], one),
                    excess_z = crm_lanes_sub(ratio.at[2], one);
    const crm_lanes asymmetric =
        crm_lanes_less(crm_lanes_splat(CRMD_MOMENT_TOLERANCE), crm_lanes_min(excess_x, crm_lanes_neg(excess_z)));
    const crm_lanes wanted = crm_lanes_scale(crm_lanes_keep(asymmetric, angle), 1 / CRMD_SPLITTING_ANGLE);
    crm_lanes iterations =
        crm_lanes_max(crm_lanes_round(crm_lanes_min(wanted, crm_lanes_splat(CRMD_MAX_SPLITTING_ITERATIONS))), one);
    h = crm_lanes_div(h, iterations);
    crmd_rot_x8 turn = crmd_rot_x8_make(crmd_vec_x8_zero(), one);
    do {
        const crm_lanes rate_x = crm_lanes_mul(excess_x, h), rate_z = crm_lanes_mul(excess_z, crm_lanes_scale(h, 0.5f));
        crmd_rotate_about_principal_axis(2, crm_lanes_mul(rate_z, momentum->at[2]), &turn, momentum);
        crmd_rotate_about_principal_axis(0, crm_lanes_mul(rate_x, momentum->at[0]), &turn, momentum);
        crmd_rotate_about_principal_axis(2, crm_lanes_mul(rate_z, momentum->at[2]), &turn, momentum);
        iterations = crm_lanes_sub(iterations, one);
        h = crm_lanes_keep(crm_lanes_positive(iterations), h);
    } while (crm_lanes_bits(crm_lanes_positive(iterations)));
    return turn;
}

// Integrates torque-free rotation over a time h, and returns the angular velocity after that.
CRM_INLINE crmd_spin_x8 crmd_orientation_x8_advance(crmd_orientation_x8 *orientation, crmd_spin_x8 w, crm_lanes h) {
    const crmd_principal_inertia_x8 *inertia = &orientation->inertia;
    const crm_lanes anisotropic =
        crm_lanes_and(crm_lanes_positive(inertia->anisotropic), crm_lanes_positive(crmd_spin_x8_dot(w, w)));
    if (!crm_lanes_bits(anisotropic)) {
        orientation->rot = crmd_rot_x8_mul(crmd_rot_x8_exp(crmd_spin_x8_scale(w, h)), orientation->rot);
        return w;
    }

    // `momentum` is L / Iy, which has the size of an angular velocity.
    const crmd_rot_x8 axes = crmd_rot_x8_normalize(crmd_rot_x8_mul(orientation->rot, inertia->principal));
    const crmd_vec_x8 local = crmd_vec_x8_rotate(crmd_rot_x8_inverse(axes), crmd_spin_x8_vector(w));
    const crm_lanes middle = crm_lanes_inverse(inertia->inverse_moments.at[1]);
    const crmd_vec_x8 ratio =
        crmd_vec_x8_make(crm_lanes_mul(inertia->inverse_moments.at[0], middle), crm_lanes_splat(1),
                         crm_lanes_mul(inertia->inverse_moments.at[2], middle));
    crmd_vec_x8 momentum = crmd_vec_x8_make(crm_lanes_ratio(local.at[0], ratio.at[0]), local.at[1],
                                            crm_lanes_ratio(local.at[2], ratio.at[2]));
    const crm_lanes energy = crmd_vec_x8_dot(local, momentum);
    const crmd_spin_x8 as_sphere =
        crmd_spin_x8_select(anisotropic, crmd_spin_x8_about(crmd_vec_x8_rotate(axes, momentum)), w);

    const crmd_rot_x8 turn = crmd_gyroscopic_rotation(
        &momentum, ratio, crm_lanes_keep(anisotropic, crm_lanes_mul(crmd_spin_x8_length(w), h)), h);
    const crmd_rot_x8 own =
        crmd_rot_x8_mul(orientation->rot, crmd_rot_x8_make(crmd_vec_x8_rotate(inertia->principal, turn.v), turn.w));
    const crmd_rot_x8 turned = crmd_rot_x8_make(crmd_vec_x8_select(anisotropic, own.v, orientation->rot.v),
                                                crm_lanes_select(anisotropic, own.w, orientation->rot.w));
    orientation->rot = crmd_rot_x8_mul(crmd_rot_x8_exp(crmd_spin_x8_scale(as_sphere, h)), turned);

    // The splitting's error in energy is bounded but grows with the speed, so w is rescaled to remove it.
    const crmd_vec_x8 after = crmd_vec_x8_mul(momentum, ratio);
    const crm_lanes scale = crm_lanes_sqrt(crm_lanes_ratio(energy, crmd_vec_x8_dot(after, momentum)));
    const crmd_rot_x8 axes_after = crmd_rot_x8_normalize(crmd_rot_x8_mul(orientation->rot, inertia->principal));
    return crmd_spin_x8_select(anisotropic,
                               crmd_spin_x8_about(crmd_vec_x8_rotate(axes_after, crmd_vec_x8_scale(after, scale))), w);
}

CRM_INLINE crmd_rot_x8 crmd_orientation_x8_rotation(const crmd_orientation_x8 *orientation) {
    return crmd_rot_x8_normalize(orientation->rot);
}

// Updates an inverse inertia in world axes for the rotation `rot`. It ignores locks.
CRM_INLINE void crmd_orientation_x8_inverse_inertia(const crmd_orientation_x8 *orientation, crmd_rot_x8 rot,
                                                    crmd_inertia_x8 *inverse_inertia) {
    // I^-1 = 1 / Iy + (1 / Ix - 1 / Iy) ux ux^T + (1 / Iz - 1 / Iy) uz uz^T, for principal axes u.
    const crmd_rot_x8 axes = crmd_rot_x8_mul(rot, orientation->inertia.principal);
    const crm_lanes zero = crm_lanes_zero(), one = crm_lanes_splat(1),
                    middle = orientation->inertia.inverse_moments.at[1];
    crmd_inertia_x8 m = {middle, middle, middle, zero, zero, zero};
    CRM_UNROLL for (int axis = 0; axis < 3; axis += 2) {
        const crmd_vec_x8 u = crmd_vec_x8_rotate(axes, crmd_vec_x8_make(axis ? zero : one, zero, axis ? one : zero));
        const crmd_vec_x8 v =
            crmd_vec_x8_scale(u, crm_lanes_sub(orientation->inertia.inverse_moments.at[axis], middle));
        m.xx = crm_lanes_add_mul(m.xx, u.at[0], v.at[0]);
        m.yy = crm_lanes_add_mul(m.yy, u.at[1], v.at[1]);
        m.zz = crm_lanes_add_mul(m.zz, u.at[2], v.at[2]);
        m.xy = crm_lanes_add_mul(m.xy, u.at[0], v.at[1]);
        m.xz = crm_lanes_add_mul(m.xz, u.at[0], v.at[2]);
        m.yz = crm_lanes_add_mul(m.yz, u.at[1], v.at[2]);
    }
    *inverse_inertia = m;
}

// The inverse inertia at `rot`, with every moment raised to at least `min_moment`. `start` is the inverse inertia with
// which the bodies began the step.
CRM_SHARED crmd_inertia_x8 crmd_orientation_x8_stiffened_inverse_inertia(const crmd_orientation_x8 *orientation,
                                                                         crmd_rot_x8 rot, crmd_inertia_x8 start,
                                                                         crm_lanes min_moment) {
    const crm_lanes one = crm_lanes_splat(1), anisotropic = crm_lanes_positive(orientation->inertia.anisotropic);
    crmd_inertia_x8 m = start;
    if (crm_lanes_bits(anisotropic)) {
        crmd_orientation_x8 stiffened = *orientation;
        for (int axis = 0; axis < 3; axis++) {
            crm_lanes *inverse_moment = &stiffened.inertia.inverse_moments.at[axis];
            *inverse_moment =
                crm_lanes_div(*inverse_moment, crm_lanes_max(crm_lanes_mul(*inverse_moment, min_moment), one));
        }
        crmd_orientation_x8_inverse_inertia(&stiffened, rot, &m);
    }
    // The others are isotropic, or have locks that only `start` knows of.
    const crm_lanes scale =
        crm_lanes_div(one, crm_lanes_max(crm_lanes_mul(crmd_inertia_x8_bound(start), min_moment), one));
    m.xx = crm_lanes_select(anisotropic, m.xx, crm_lanes_mul(start.xx, scale));
    m.yy = crm_lanes_select(anisotropic, m.yy, crm_lanes_mul(start.yy, scale));
    m.zz = crm_lanes_select(anisotropic, m.zz, crm_lanes_mul(start.zz, scale));
    m.xy = crm_lanes_select(anisotropic, m.xy, crm_lanes_mul(start.xy, scale));
    m.xz = crm_lanes_select(anisotropic, m.xz, crm_lanes_mul(start.xz, scale));
    m.yz = crm_lanes_select(anisotropic, m.yz, crm_lanes_mul(start.yz, scale));
    return m;
}

// The angular velocity that has the same kinetic energy once that minimum has changed from `before` to `after`.
CRM_SHARED crmd_spin_x8 crmd_orientation_x8_rescale_spin(const crmd_orientation_x8 *orientation, crmd_rot_x8 rot,
                                                         crmd_inertia_x8 start, crmd_spin_x8 w, crm_lanes before,
                                                         crm_lanes after) {
    const crmd_rot_x8 axes = crmd_rot_x8_mul(rot, orientation->inertia.principal);
    crmd_vec_x8 lost = crmd_vec_x8_rotate(crmd_rot_x8_inverse(axes), crmd_spin_x8_vector(w));
    for (int axis = 0; axis < 3; axis++)
        lost.at[axis] =
            crm_lanes_sub_mul(lost.at[axis], lost.at[axis],
                              crmd_spin_rescale_factor(orientation->inertia.inverse_moments.at[axis], before, after));
    return crmd_spin_x8_select(
        crm_lanes_positive(orientation->inertia.anisotropic),
        crmd_spin_x8_sub(w, crmd_spin_x8_about(crmd_vec_x8_rotate(axes, lost))),
        crmd_spin_x8_scale(w, crmd_spin_rescale_factor(crmd_inertia_x8_bound(start), before, after)));
}
