// Resolves a point's contact with a shape, as a position correction with Coulomb friction.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/rigs/records.h"
#include "math/vector.h"

// A point that has hit a shape, in the world's axes.
typedef struct crmd_point_hit {
    crmd_vec normal, slip, arm;
    float depth, friction;
} crmd_point_hit;

// The static or kinematic shape that last stopped a point.
typedef struct crmd_point_support {
    crmd_vec normal;
    float friction;
} crmd_point_support;

// A contact with a dynamic body, which is pushed back. `support` may be null.
CRM_INTERNAL void crmd_solve_point_contact(const crmd_rig_substep *substep, crmd_point_delta *delta, int body,
                                           const crmd_point_hit *hit, const crmd_point_support *support);

// A contact with a shape that does not give way.
CRM_INTERNAL void crmd_stop_point(crmd_point_delta *delta, const crmd_point_hit *hit);
