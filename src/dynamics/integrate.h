// Moves eight dynamic bodies through the substeps.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "math/principal_inertia.h"
#include "world/world.h"

// A batch of fewer than eight repeats its last body.
typedef struct crmd_body_batch {
    int body[CRM_LANES];
    unsigned braking;               // a bit for each body with a brake or a floor
    float h;                        // of a substep
    crmd_velocity_x8 velocity_gain; // of velocity in a substep
    crm_lanes linear_decay, angular_decay;
    crmd_velocity_x8 free_velocity; // the velocity that this substep would give if no constraint pushed
    crmd_velocity_x8 verlet_term;   // from that to the mean velocity over the substep
    crmd_velocity_x8 delta;
    crmd_orientation_x8 orientation;
} crmd_body_batch;

// (1 - exp(-x)) / x, from the series of exp(x): close for small x, and between 0 and 1 / x for any.
CRM_INLINE crm_lanes crmd_damped_share(crm_lanes x) {
    x = crm_lanes_min(x, crm_lanes_splat(1e6f));
    const crm_lanes rest = crm_lanes_offset(crm_lanes_mul(x, crm_lanes_offset(crm_lanes_scale(x, 1 / 6.0f), 0.5f)), 1);
    return crm_lanes_div(rest, crm_lanes_offset(crm_lanes_mul(x, rest), 1));
}

// The batch already names its bodies.
CRM_INTERNAL void crmd_prepare_bodies(crmd_world *world, const crmd_step_context *context, crmd_body_batch *batch);

// Applies forces for a substep, and with them whatever constraints gave each body in the last one. That warm-starts
// every contact without visiting any. In the first substep the contacts' own warm start has just given it.
CRM_INTERNAL void crmd_integrate_velocities(crmd_world *world, crmd_body_batch *batch, bool first);

// Moves the bodies for a substep. One that nothing pushed moves at its mean velocity, which is velocity Verlet and
// exact under a constant force. The same term on a constrained body would feed it energy.
CRM_INTERNAL void crmd_integrate_positions(crmd_world *world, const crmd_step_context *context, crmd_body_batch *batch);

CRM_INTERNAL void crmd_store_bodies(crmd_world *world, const crmd_body_batch *batch);
