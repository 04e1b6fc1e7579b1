// Tells when a body has blown up: it is farther or faster than floats can follow, or it has a NaN.
#pragma once

#include "base/atomic.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/tuning.h"
#include "world/world.h"

// Each of these is false for NaN.
CRM_INLINE bool crmd_point_is_in_range(const crmd_world *world, crmd_dvec point) {
    const double limit = (double)(CRMD_BLOW_UP_DISTANCE * world->unit);
    return crmd_dvec_dot(point, point) < limit * limit;
}

CRM_INLINE bool crmd_speed_is_in_range(const crmd_world *world, crmd_vec velocity) {
    const float limit = CRMD_BLOW_UP_SPEED * world->unit;
    return crmd_length_squared(velocity) < limit * limit;
}

CRM_INLINE bool crmd_velocity_is_in_range(const crmd_world *world, const crmd_velocity *velocity) {
    return crmd_speed_is_in_range(world, velocity->linear) &&
           crmd_spin_dot(velocity->angular, velocity->angular) < CRMD_BLOW_UP_SPEED * CRMD_BLOW_UP_SPEED;
}

// Has the step look for bodies that have blown up. Any thread may call it.
CRM_INLINE void crmd_flag_divergence(crmd_world *world) { crm_atomic_store(&world->diverged, 1); }

// Puts a velocity out of range, so that the step disables its body.
CRM_INLINE void crmd_mark_diverged(crmd_world *world, crmd_velocity *velocity) {
    velocity->linear = crmd_splat(CRM_HUGE);
    crmd_flag_divergence(world);
}

// A report of a body or rig that has blown up at `point`.
CRM_INTERNAL crmd_pending_event crmd_blow_up_event(crmd_dvec point);
