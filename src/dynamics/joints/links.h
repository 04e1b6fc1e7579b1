// The bodies' side of the joint solver. A link is a dynamic body that has a joint.
//
// In a pass over the joints, the velocities in the body table are only working values. Joints add up their impulses on
// each link, and at the end of the pass the link applies the sum to the velocity that it had before.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "base/table.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "dynamics/integrate.h"
#include "dynamics/joints/articulated_inertia.h"
#include "math/rotation_x8.h"
#include "world/records.h"
#include "world/world.h"

// The total impulse of a body's joints in one substep, which warm starts the next.
typedef struct crmd_warm_impulse {
    CRM_QUADS crmd_vec linear;
    crmd_spin angular;
    float tension; // the sum of each joint's linear impulse times the length of its arm
} crmd_warm_impulse;

typedef struct crmd_warm_impulse_x8 {
    crmd_velocity_x8 impulse;
    crm_lanes tension;
} crmd_warm_impulse_x8;

// Scratch memory of the solver, by body.
typedef struct crmd_link_table {
    crm_table table;
    crmd_transform *transform;                     // its rotation now, and its displacement since the start of the step
    crmd_articulated_inverse_inertia *articulated; // with the joints that have been eliminated so far
    crmd_velocity *impulse;                        // the sum of its joints' impulses in the current pass
    crmd_warm_impulse *warm_impulse;
} crmd_link_table;

// The joint solver's data for the bodies of one crmd_body_batch.
typedef struct crmd_link_batch {
    bool any_jointed;                      // some lane has a joint; if none has, the rest is unset
    crm_lanes jointed, has_contacts;       // masks
    crmd_inverse_mass_x8 inverse_mass;     // as joints see it: at the current rotation, and with min_inertia
    crmd_inertia_x8 start_inverse_inertia; // the body's own, at the start of the step
    crm_lanes min_inertia;                 // the floor on its principal moments, for geometric stiffness
    crm_lanes next_min_inertia;            // the floor once positions have been integrated
    crm_lanes contact_min_inertia;         // the floor that contacts see, which is that at the start of the step
    crmd_spin_x8 contact_spin;             // what they have added to the angular velocity in this substep, as last seen
    crmd_velocity_x8 saved_velocity;       // from before the current pass
} crmd_link_batch;

// At the start of a step, after the bodies are prepared. Until crmd_store_links, the body table has the inverse inertia
// with min_inertia, so that contacts see it too. The other functions are only for a batch in which this finds a joint.
CRM_INTERNAL void crmd_prepare_links(crmd_world *world, const crmd_link_table *links, const crmd_body_batch *bodies,
                                     crmd_link_batch *batch);

// After velocities are integrated: applies the joints' impulses of the previous substep, and chooses next_min_inertia.
//
// Contacts keep the inertia that a body began the step with. If a joint sees another, their changes of spin must be
// rescaled, and they converge more slowly. So the inertia of one with contacts changes only in the `last` substep,
// unless it would otherwise be unstable.
CRM_INTERNAL void crmd_warm_start_links(crmd_world *world, const crmd_link_table *links,
                                        const crmd_step_context *context, crmd_body_batch *bodies,
                                        crmd_link_batch *batch, bool last);

// Writes the bodies' transforms to the link table, and resets their articulated inverse inertia to that of free bodies.
CRM_INTERNAL void crmd_update_link_inertia(const crmd_link_table *links, const crmd_body_batch *bodies,
                                           crmd_link_batch *batch);

// Rescales the spin from contacts where that is needed, saves the velocities, and zeroes the sums of impulses.
CRM_INTERNAL void crmd_begin_joint_pass(crmd_world *world, const crmd_link_table *links, crmd_body_batch *bodies,
                                        crmd_link_batch *batch);

// Sets v = saved_velocity + M^-1 impulse.
CRM_INTERNAL void crmd_end_joint_pass(crmd_world *world, const crmd_link_table *links, crmd_body_batch *bodies,
                                      const crmd_link_batch *batch);

// After a pass that has taken the bias out of the velocities again: moves the bodies as that bias would have in h.
CRM_INTERNAL void crmd_move_links_by_bias(const crmd_world *world, crmd_body_batch *bodies,
                                          const crmd_link_batch *batch, float h);

// After positions are integrated: updates the transforms and inertias that joints see. The angular velocity is rescaled
// to keep its energy. More inertia at the same angular velocity would add energy, and a shaking chain would gain it.
CRM_INTERNAL void crmd_apply_geometric_stiffness(crmd_world *world, const crmd_link_table *links,
                                                 crmd_body_batch *bodies, crmd_link_batch *batch);

// At the end of a step, before the bodies are stored: gives them back their own inverse inertia.
CRM_INTERNAL void crmd_store_links(crmd_world *world, const crmd_body_batch *bodies, const crmd_link_batch *batch);
