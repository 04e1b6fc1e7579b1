// The rows that hold a wheel off its ground and out of its obstacle: spring, damper, anti-roll bar and bump stop.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "features/vehicles/work.h"

// For a wheel with ground rows, once every wheel's reach is known: fills in the terms of its spring.
CRM_INTERNAL void crmd_prepare_spring(const crmd_vehicle_work *work, int wheel, float h);

// The energy in the springs and bars of a vehicle's wheels, between steps.
CRM_INTERNAL float crmd_suspension_energy(const crmd_wheel *wheels, int count);

// The speed at which a rigid contact must open: it may close its gap and no more, and with `use_bias` it pushes overlap
// out as the contact solver does.
CRM_INLINE float crmd_rigid_contact_speed(const crmd_step_context *context, float gap, bool use_bias) {
    if (gap > 0) return -gap * context->inv_h;
    const float rate = context->contact_softness[CRMD_SOFTNESS_FIXED].bias_rate;
    return use_bias ? crm_min(-gap * rate, context->max_push_out_speed) : 0;
}

// The spring and the bump stop share a row, whose impulse is the greater of what each calls for. With `free` its speed
// without that impulse, and K its inverse mass:
//
//   spring = (spring_speed - free) / (K + spring_softness),  from zero to max_spring_impulse
//   stop   = (rigid contact speed - free) / K
CRM_INLINE void crmd_solve_suspension(crmd_wheel_work *wheel, const crmd_step_context *context, crmd_velocity *chassis,
                                      bool use_bias) {
    crmd_vehicle_row *row = &wheel->normal;
    const float free = crmd_vehicle_row_speed(row, &wheel->on_ground, chassis) - row->inverse_mass * row->impulse;
    float impulse = crm_clamp((wheel->spring_speed - free) / (row->inverse_mass + wheel->spring_softness), 0,
                              wheel->max_spring_impulse);
    const float gap = (wheel->reach + wheel->slack) * wheel->cosine;
    const float needed = crmd_rigid_contact_speed(context, gap, use_bias) - free;
    if (needed > row->inverse_mass * impulse && row->inverse_mass > 0) {
        impulse = needed / row->inverse_mass;
        wheel->bottomed = true;
    }
    crmd_vehicle_row_apply(row, &wheel->on_ground, chassis, impulse);
}

// An obstacle is a rigid contact with no friction, since the wheel would roll along it.
CRM_INLINE void crmd_solve_barrier(crmd_wheel_work *wheel, const crmd_step_context *context, crmd_velocity *chassis,
                                   bool use_bias) {
    crmd_vehicle_row *row = &wheel->barrier;
    const float needed = crmd_rigid_contact_speed(context, wheel->obstacle.gap, use_bias) -
                         crmd_vehicle_row_speed(row, &wheel->on_obstacle, chassis);
    const float impulse = crm_clamp(row->impulse + needed * crm_inverse_or_zero(row->inverse_mass), 0,
                                    context->h * wheel->obstacle.candidate->max_force);
    wheel->bottomed |= impulse > 0;
    crmd_vehicle_row_apply(row, &wheel->on_obstacle, chassis, impulse);
}
