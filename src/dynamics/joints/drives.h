// The drives of one joint row that is not locked (not an equality constraint): its spring, motor and limit, for eight
// joints at once.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "world/tuning.h"
#include "world/world.h"

// Impulses are those of one substep, of length h.
typedef struct crmd_drive_x8 {
    bool any_spring, any_motor, any_limit; // in any lane
    crm_lanes spring, motor, limit;        // accumulated impulses
    crm_lanes target;                      // the spring's rest position
    crm_lanes stiffness, damping;          // times h: the impulse for each unit of error, and of speed
    crm_lanes max_spring;                  // the spring's maximum impulse on this row
    crm_lanes max_spring_vector;           // and on all rows together, for CRMD_JOINT_VECTOR_FORCE_LIMIT
    crm_lanes max_active_spring;           // under which it may be active
    crm_lanes motor_speed, max_motor;
    crm_lanes low, high; // the limits, or -CRM_HUGE and CRM_HUGE
    crm_lanes elastic;   // the part of the spring's impulse that comes from its position

    // Masks, of which at most one is set in a lane: the drive that is solved with the tree, as a locked row is.
    crm_lanes spring_active, motor_active, limit_active;
} crmd_drive_x8;

// Reads the drives of one row from the joints' settings, but not the impulses. Stiffness and damping are those for a
// unit mass, and the caller scales them.
CRM_INTERNAL void crmd_load_drives(const crmd_world *world, const crmd_step_context *context,
                                   const int joint[CRM_LANES], int type, int row, crmd_drive_x8 *drives);

// The factor h c + h^2 k theta in the accumulated impulse P of a spring with stiffness k and damping c, on a row with
// position x, speed v and inverse effective mass w. With v' as the speed after it,
//
//     P = h k (target - x - theta h v') - h c v',    v' = v + w (P - P_old)
//     theta = s / (1 + s),                           s = h^2 k w
//
// A spring that is slow against the substep has theta near 0 and is explicit, which keeps its energy. A stiff one has
// theta near 1 and is implicit, which is stable.
CRM_INLINE crm_lanes crmd_spring_damping(const crmd_drive_x8 *drives, const crmd_step_context *context,
                                         crm_lanes inverse_mass) {
    const crm_lanes hhk = crm_lanes_scale(drives->stiffness, context->h), s = crm_lanes_mul(hhk, inverse_mass);
    return crm_lanes_add_mul(drives->damping, hhk, crm_lanes_div(s, crm_lanes_offset(s, 1)));
}

// h k (target - x).
CRM_INLINE crm_lanes crmd_elastic_impulse(const crmd_drive_x8 *drives, crm_lanes position) {
    return crm_lanes_mul(drives->stiffness, crm_lanes_sub(drives->target, position));
}

// The motor's speed, reduced so that the substep ends within the limits. A motor then never pushes against a limit.
CRM_INLINE crm_lanes crmd_motor_target_speed(const crmd_drive_x8 *drives, const crmd_step_context *context,
                                             crm_lanes position) {
    const crm_lanes zero = crm_lanes_zero();
    return crm_lanes_clamp(drives->motor_speed,
                           crm_lanes_scale(crm_lanes_min(crm_lanes_sub(drives->low, position), zero), context->inv_h),
                           crm_lanes_scale(crm_lanes_max(crm_lanes_sub(drives->high, position), zero), context->inv_h));
}

// A bit for each lane whose motor is neither stalled nor slowed to half its speed by a limit.
CRM_INLINE unsigned crmd_running_motors(const crmd_drive_x8 *drives, const crmd_step_context *context,
                                        crm_lanes position) {
    const crm_lanes target_speed = crm_lanes_abs(crmd_motor_target_speed(drives, context, position));
    return crm_lanes_bits(
        crm_lanes_and(crm_lanes_less(crm_lanes_scale(crm_lanes_abs(drives->motor_speed), 0.5f), target_speed),
                      crm_lanes_less(crm_lanes_abs(drives->motor), drives->max_motor)));
}

// Chooses the active drives of a row in a tree, from their latest impulses. Returns the effective mass with which the
// row then resists the rest of the tree, which is zero where none is active. `unit` is a metre, or for an angle 1.
CRM_INTERNAL crm_lanes crmd_activate_drives(crmd_drive_x8 *drives, const crmd_step_context *context, crm_lanes position,
                                            crm_lanes effective_mass, float unit);

// Adds the rest of the tree's correction to the impulse of the active drive.
CRM_INLINE void crmd_correct_active_drive(crmd_drive_x8 *drives, crm_lanes impulse) {
    drives->spring = crm_lanes_add(drives->spring, crm_lanes_keep(drives->spring_active, impulse));
    drives->motor = crm_lanes_add(drives->motor, crm_lanes_keep(drives->motor_active, impulse));
    drives->limit = crm_lanes_add(drives->limit, crm_lanes_keep(drives->limit_active, impulse));
}

// One sequential-impulse iteration of the spring, the motor and the limit, in that order, on a row with this position
// and speed. Returns the change in their total impulse. A spring that is not active acts only in the pass with
// `use_bias`.
CRM_INTERNAL crm_lanes crmd_solve_drives(crmd_drive_x8 *drives, const crmd_step_context *context, crm_lanes position,
                                         crm_lanes speed, crm_lanes effective_mass, bool use_bias);
