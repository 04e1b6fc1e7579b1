// Brakes, and friction against a floor that is not drawn. The solver and the impact pass both apply them.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/vector.h"
#include "world/effects.h"
#include "world/records.h"
#include "world/world.h"

CRM_INLINE bool crmd_effects_have_brakes(const crmd_effects *effects) {
    return effects->floor.footing != CRM_NO_FLOOR || effects->brake > 0 || effects->brake_torque > 0;
}

// What is left of a size, as a share of it, when up to `most` is taken away.
CRM_INLINE float crmd_share_left(float size, float most) { return size > most ? 1 - most / size : 0; }

// The part of a vector that lies in the floor, and the axis of a turn in it.
CRM_INLINE crmd_vec crmd_along_floor(crmd_vec v) {
    return crmd_mul(v, CRMD_DIMENSIONS > 2 ? crmd_sub(crmd_splat(1), crmd_unit(1)) : crmd_splat(1));
}

// Takes from a body's motion what its brakes and floor would in some time. Neither ever turns it back.
CRM_INTERNAL void crmd_apply_brakes(const crmd_world *world, int body, crmd_rot rot, float seconds,
                                    crmd_velocity *motion, crmd_vec *roll);

CRM_INTERNAL crmd_rolling *crmd_rolling_of(const crmd_world *world, int body);

// The acceleration, from an impact to the end of the step, of a body that leaves it with `motion` and touches nothing.
CRM_INTERNAL crmd_vec crmd_coasting_acceleration(const crmd_world *world, int body, crmd_rot rot, crmd_velocity motion,
                                                 double time);
