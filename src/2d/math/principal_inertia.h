// Inverse inertia and torque-free rotation in 2D, where angular velocity is constant. The 3D file of this name has the
// same functions, which is why some here ignore their arguments.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/types.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"

// A body's inverse inertia about its principal axes. It is zero if all rotation is locked.
typedef struct crmd_principal_inertia {
    float inverse_moment;
} crmd_principal_inertia;

// Zeroes the components about locked axes.
CRM_INLINE crmd_spin crmd_spin_unlocked(crmd_spin w, uint32_t locks) { return (locks & CRM_LOCK_TURN_Z) ? 0 : w; }

// Whether an inertia is zero, or one that a body can have.
CRM_INLINE bool crmd_inertia_is_valid(crmd_inertia inertia) { return inertia == 0 || inertia > CRM_TINY; }

CRM_SHARED crmd_principal_inertia crmd_principal_inertia_make(crmd_inertia inertia, uint32_t locks) {
    const crmd_principal_inertia principal = {crmd_spin_unlocked(crmd_inertia_invert(inertia), locks)};
    return principal;
}

// Whether the angular velocity changes in torque-free rotation.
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

// The orientations of eight bodies during a step.
typedef struct crmd_orientation_x8 {
    crmd_rot_x8 start;
    crmd_spin_x8 angle;
} crmd_orientation_x8;

CRM_INLINE void crmd_orientation_x8_begin(crmd_orientation_x8 *orientation, crmd_rot_x8 start,
                                          const crmd_principal_inertia *inertias, const int index[CRM_LANES]) {
    (void)inertias;
    (void)index;
    orientation->start = start;
    orientation->angle = crmd_spin_x8_zero();
}

// Integrates torque-free rotation over a time h, and returns the angular velocity after that.
CRM_INLINE crmd_spin_x8 crmd_orientation_x8_advance(crmd_orientation_x8 *orientation, crmd_spin_x8 w, crm_lanes h) {
    orientation->angle = crmd_spin_x8_add_scaled(orientation->angle, w, h);
    return w;
}

CRM_INLINE crmd_rot_x8 crmd_orientation_x8_rotation(const crmd_orientation_x8 *orientation) {
    return crmd_rot_x8_normalize(crmd_rot_x8_mul(crmd_rot_x8_exp(orientation->angle), orientation->start));
}

// Updates an inverse inertia in world axes for the rotation `rot`. It ignores locks.
CRM_INLINE void crmd_orientation_x8_inverse_inertia(const crmd_orientation_x8 *orientation, crmd_rot_x8 rot,
                                                    crmd_inertia_x8 *inverse_inertia) {
    (void)orientation;
    (void)rot;
    (void)inverse_inertia;
}

// The inverse inertia at `rot`, with every moment raised to at least `min_moment`. `start` is the inverse inertia with
// which the bodies began the step.
CRM_INLINE crmd_inertia_x8 crmd_orientation_x8_stiffened_inverse_inertia(const crmd_orientation_x8 *orientation,
                                                                         crmd_rot_x8 rot, crmd_inertia_x8 start,
                                                                         crm_lanes min_moment) {
    (void)orientation;
    (void)rot;
    start.moment =
        crm_lanes_div(start.moment, crm_lanes_max(crm_lanes_mul(start.moment, min_moment), crm_lanes_splat(1)));
    return start;
}

// The angular velocity that has the same kinetic energy once that minimum has changed from `before` to `after`.
CRM_INLINE crmd_spin_x8 crmd_orientation_x8_rescale_spin(const crmd_orientation_x8 *orientation, crmd_rot_x8 rot,
                                                         crmd_inertia_x8 start, crmd_spin_x8 w, crm_lanes before,
                                                         crm_lanes after) {
    (void)orientation;
    (void)rot;
    return crmd_spin_x8_scale(w, crmd_spin_rescale_factor(start.moment, before, after));
}
