// How a body turns between impulses. In the plane it keeps its spin; 3d/rotor.h has the same names and more to do.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/types.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// What a body's inertia and locks mean for its turning.
typedef struct crmd_principal_inertia {
    float inverse_moment;
} crmd_principal_inertia;

CRM_INLINE crmd_spin crmd_spin_unlocked(crmd_spin w, uint32_t locks) { return (locks & CRM_LOCK_TURN_Z) ? 0 : w; }

// Whether an inertia is zero, or one that a body can have.
CRM_INLINE bool crmd_inertia_is_valid(crmd_inertia inertia) { return inertia == 0 || inertia > CRM_TINY; }

CRM_SHARED crmd_principal_inertia crmd_principal_inertia_make(crmd_inertia inertia, uint32_t locks) {
    const crmd_principal_inertia principal = {crmd_spin_unlocked(crmd_inertia_invert(inertia), locks)};
    return principal;
}

CRM_INLINE void crmd_scale_inverse_inertia(crmd_principal_inertia *inertia, float factor) {
    inertia->inverse_moment *= factor;
}

// Whether its angular velocity changes as it turns.
CRM_INLINE bool crmd_inertia_is_anisotropic(const crmd_principal_inertia *inertia) {
    (void)inertia;
    return false;
}

// The inverse inertia in world axes, with no response about a locked one.
CRM_INLINE crmd_inertia crmd_world_inverse_inertia(const crmd_principal_inertia *inertia, crmd_rot rot,
                                                   uint32_t locks) {
    (void)rot;
    (void)locks;
    return inertia->inverse_moment;
}

// Eight bodies in the course of a step.
typedef struct crmd_orientation_x8 {
    crmd_rot_x8 start;
    crmd_spin_x8 angle;
} crmd_orientation_x8;

CRM_INLINE void crmd_orientation_x8_begin(crmd_orientation_x8 *orientation, crmd_rot_x8 start,
                                          const crmd_principal_inertia *rotors, const int index[CRM_LANES]) {
    (void)rotors;
    (void)index;
    orientation->start = start;
    orientation->angle = crmd_spin_x8_zero();
}

// Turns freely for `seconds`, and returns the angular velocity after that.
CRM_INLINE crmd_spin_x8 crmd_orientation_x8_advance(crmd_orientation_x8 *orientation, crmd_spin_x8 w,
                                                    crm_lanes seconds) {
    orientation->angle = crmd_spin_x8_add_scaled(orientation->angle, w, seconds);
    return w;
}

CRM_INLINE crmd_rot_x8 crmd_orientation_x8_rotation(const crmd_orientation_x8 *orientation) {
    return crmd_rot_x8_normalize(crmd_rot_x8_mul(crmd_rot_x8_exp(orientation->angle), orientation->start));
}

// Brings an inverse inertia in world axes up to date with a rotation, locks aside.
CRM_INLINE void crmd_orientation_x8_inverse_inertia(const crmd_orientation_x8 *orientation, crmd_rot_x8 rot,
                                                    crmd_inertia_x8 *inverse_mass) {
    (void)orientation;
    (void)rot;
    (void)inverse_mass;
}

// The inverse inertia at `rot` of bodies that began the step with `start`, were no moment less than `least`.
CRM_INLINE crmd_inertia_x8 crmd_orientation_x8_stiffened_inverse_inertia(const crmd_orientation_x8 *orientation,
                                                                         crmd_rot_x8 rot, crmd_inertia_x8 start,
                                                                         crm_lanes least) {
    (void)orientation;
    (void)rot;
    start.moment = crm_lanes_div(start.moment, crm_lanes_max(crm_lanes_mul(start.moment, least), crm_lanes_splat(1)));
    return start;
}

// The spin that has the same energy after that least moment has changed.
CRM_INLINE crmd_spin_x8 crmd_orientation_x8_rescale_spin(const crmd_orientation_x8 *orientation, crmd_rot_x8 rot,
                                                         crmd_inertia_x8 start, crmd_spin_x8 w, crm_lanes before,
                                                         crm_lanes after) {
    (void)orientation;
    (void)rot;
    return crmd_spin_x8_scale(w, crmd_lanes_slowing(start.moment, before, after));
}
