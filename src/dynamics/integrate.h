// Integrates the velocities and positions of dynamic bodies through the substeps, eight bodies at a time.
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
    unsigned braking;                      // a bit for each lane whose body has a brake or top-down floor friction
    float h;                               // the length of a substep
    crmd_velocity_x8 velocity_gain;        // what external forces add in a substep
    crm_lanes linear_decay, angular_decay; // the fraction of velocity that damping removes in a substep
    crmd_velocity_x8 free_velocity;        // the velocity at the end of this substep, without its constraint impulses
    crmd_velocity_x8 verlet_term;          // the mean velocity over the substep, minus free_velocity
    crmd_velocity_x8 delta;                // the displacement since the start of the step
    crmd_orientation_x8 orientation;
} crmd_body_batch;

// (1 - exp(-x)) / x, from the series of exp(x): accurate for small x, and between 0 and 1 / x up to x = 1e6.
CRM_INLINE crm_lanes crmd_damping_factor(crm_lanes x) {
    x = crm_lanes_min(x, crm_lanes_splat(1e6f));
    const crm_lanes series =
        crm_lanes_offset(crm_lanes_mul(x, crm_lanes_offset(crm_lanes_scale(x, 1 / 6.0f), 0.5f)), 1);
    return crm_lanes_div(series, crm_lanes_offset(crm_lanes_mul(x, series), 1));
}

// Computes what external forces and damping do in a substep. The caller has set the batch's `body`.
CRM_INTERNAL void crmd_prepare_bodies(crmd_world *world, const crmd_step_context *context, crmd_body_batch *batch);

// Applies external forces for a substep, and again the velocity change that constraints gave each body in the last one.
// That warm-starts every contact without visiting any. If they are `warm_started`, the contacts have just applied it
// themselves, as they have in the `first` substep.
CRM_INTERNAL void crmd_integrate_velocities(crmd_world *world, crmd_body_batch *batch, bool first, bool warm_started);

// Moves the bodies for a substep, and writes their displacements to the body table.
CRM_INTERNAL void crmd_integrate_positions(crmd_world *world, const crmd_step_context *context, crmd_body_batch *batch);

// Writes the final transforms and inverse inertias to the body table, and flags the world if a body may have diverged.
CRM_INTERNAL void crmd_store_bodies(crmd_world *world, const crmd_body_batch *batch);
