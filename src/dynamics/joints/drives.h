// The spring, motor and limit of one row, for eight joints.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "world/tuning.h"
#include "world/world.h"

// Impulses are those of one substep.
typedef struct crmd_drive_x8 {
    bool springs, motors, limits; // in any lane
    crm_lanes spring, motor, limit;
    crm_lanes target, stiffness, damping, max_spring; // the impulse for each unit of error, and of speed
    crm_lanes max_grab;                               // of a grab, whose limit is on all its rows together
    crm_lanes speed, max_motor;
    crm_lanes low, high;
    crm_lanes limit_active; // a mask: the limit is solved with the tree, as if the row were locked
} crmd_drive_x8;

// Leaves the springs as those of a unit mass.
CRM_INTERNAL void crmd_load_drives(const crmd_world *world, const crmd_step_context *context,
                                   const int joint[CRM_LANES], int type, int row, crmd_drive_x8 *drives);

// A motor aims no further than the limits, and so never leans on them.
CRM_INLINE crm_lanes crmd_motor_speed(const crmd_drive_x8 *drives, const crmd_step_context *context,
                                      crm_lanes position) {
    const crm_lanes zero = crm_lanes_zero();
    return crm_lanes_clamp(drives->speed,
                           crm_lanes_scale(crm_lanes_min(crm_lanes_sub(drives->low, position), zero), context->inv_h),
                           crm_lanes_scale(crm_lanes_max(crm_lanes_sub(drives->high, position), zero), context->inv_h));
}

// The lanes whose motors are neither stalled nor at a limit.
CRM_INLINE unsigned crmd_motors_run(const crmd_drive_x8 *drives, const crmd_step_context *context, crm_lanes position) {
    const crm_lanes aimed = crm_lanes_abs(crmd_motor_speed(drives, context, position));
    return crm_lanes_bits(crm_lanes_both(crm_lanes_less(crm_lanes_scale(crm_lanes_abs(drives->speed), 0.5f), aimed),
                                         crm_lanes_less(crm_lanes_abs(drives->motor), drives->max_motor)));
}

// The lanes that are at a limit and lean on it.
CRM_INLINE crm_lanes crmd_active_limits(const crmd_drive_x8 *drives, crm_lanes position) {
    const crm_lanes low = crm_lanes_less(position, crm_lanes_offset(drives->low, CRMD_AT_LIMIT));
    const crm_lanes high = crm_lanes_less(crm_lanes_offset(drives->high, -CRMD_AT_LIMIT), position);
    return crm_lanes_either(crm_lanes_both(low, crm_lanes_positive(drives->limit)),
                            crm_lanes_both(high, crm_lanes_less(drives->limit, crm_lanes_zero())));
}

// One round on a row of this mass. Returns the impulse that it adds. Springs act only in the `soft` round.
CRM_INTERNAL crm_lanes crmd_solve_drives(crmd_drive_x8 *drives, const crmd_step_context *context, crm_lanes position,
                                         crm_lanes speed, crm_lanes mass, bool soft);
