// Brakes (a force or torque of limited size against a body's motion), and friction against the implied floor of a
// top-down game. The solver and continuous collision both apply them.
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

// The fraction of `size` that remains when up to `loss` is taken away.
CRM_INLINE float crmd_remaining_fraction(float size, float loss) { return size > loss ? 1 - loss / size : 0; }

// The part of a vector that lies in the floor.
CRM_INLINE crmd_vec crmd_along_floor(crmd_vec v) {
    return crmd_mul(v, CRMD_DIMENSIONS > 2 ? crmd_sub(crmd_splat(1), crmd_unit(1)) : crmd_splat(1));
}

// Takes from a velocity what the body's brakes and floor would in `seconds`, and never reverses it. `roll` is the
// velocity at which a ball's spin would carry it over the floor.
CRM_INTERNAL void crmd_apply_brakes(const crmd_world *world, int body, crmd_rot rot, float seconds,
                                    crmd_velocity *velocity, crmd_vec *roll);

// A ball's rolling state within this step, which the first call in the step initialises.
CRM_INTERNAL crmd_rolling *crmd_rolling_of(const crmd_world *world, int body);

// The acceleration, from an impact to the end of the step, of a body that leaves it with `velocity` and touches
// nothing.
CRM_INTERNAL crmd_vec crmd_coasting_acceleration(const crmd_world *world, int body, crmd_rot rot,
                                                 crmd_velocity velocity, double time);
