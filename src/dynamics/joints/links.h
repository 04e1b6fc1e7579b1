// The part that bodies take in solving joints.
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

// All that joints gave a body in a substep, which they give again in the next.
typedef struct crmd_warm_impulse {
    CRM_QUADS crmd_vec linear;
    crmd_spin angular;
    float tension; // the sum of each impulse times its arm
} crmd_warm_impulse;

typedef struct crmd_warm_impulse_x8 {
    crmd_velocity_x8 impulse;
    crm_lanes tension;
} crmd_warm_impulse_x8;

// Working memory, by body.
typedef struct crmd_link_table {
    crm_table table;
    crmd_transform *transform; // its rotation now, and how far it has moved in the step
    crmd_articulated_inertia *articulated;
    crmd_velocity *impulse; // impulses of the pass that is under way
    crmd_warm_impulse *warm_impulse;
} crmd_link_table;

// Goes with a batch of bodies.
typedef struct crmd_link_batch {
    bool any;                        // has a joint; if none has, the rest is not used
    crm_lanes jointed, has_contacts; // masks
    crmd_inverse_mass_x8 inverse_mass;
    crmd_inertia_x8 first_inverse_inertia;
    crm_lanes min_inertia, next_min_inertia; // moment that the joints see now, and will after the drift
    crmd_velocity_x8 saved_velocity;         // velocity, while the table holds the joints' working values
} crmd_link_batch;

// After a drift. Inertia that was lent at an unchanged spin would bring energy with it, and a shaking chain would gain.
CRM_INTERNAL void crmd_apply_geometric_stiffness(crmd_world *world, const crmd_link_table *links,
                                                 crmd_body_batch *bodies, crmd_link_batch *batch);

// Before the bodies are stored.
CRM_INTERNAL void crmd_store_links(crmd_world *world, const crmd_body_batch *bodies, const crmd_link_batch *batch);

CRM_INTERNAL void crmd_prepare_links(crmd_world *world, const crmd_link_table *links, const crmd_body_batch *bodies,
                                     crmd_link_batch *batch);

// Before a pass over the joints.
CRM_INTERNAL void crmd_begin_joint_pass(const crmd_world *world, const crmd_link_table *links,
                                        const crmd_body_batch *bodies, crmd_link_batch *batch);

// After it.
CRM_INTERNAL void crmd_end_joint_pass(crmd_world *world, const crmd_link_table *links, crmd_body_batch *bodies,
                                      const crmd_link_batch *batch);

// After a kick: the joints' warm start.
//
// Contacts keep the inertia that a body began the step with. A torque that they balance against a joint's would spin it
// up if the two disagreed, so one that has contacts changes its inertia only at the end, unless it must.
CRM_INTERNAL void crmd_warm_start_links(crmd_world *world, const crmd_link_table *links,
                                        const crmd_step_context *context, crmd_body_batch *bodies,
                                        crmd_link_batch *batch, bool last);
