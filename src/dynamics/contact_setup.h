// Prepares a batch of contact constraints at the start of a step, and stores its results at the end.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "world/world.h"

// Of a point's distance from a centre of mass: a lever arm under this may be rounding.
#define CRMD_MIN_LEVER 1e-3f

// Computes Jacobians and effective masses, and warm-starts the bodies. The caller has set the batch's `body`, `pair`,
// `contact` and `fixed`.
CRM_INTERNAL void crmd_prepare_contacts(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch);

// Computes the points' arms, Jacobians and base separations again, with the anchors turned by the given rotations.
CRM_INTERNAL void crmd_prepare_points_again(const crmd_world *world, crmd_contact_batch *batch,
                                            const crmd_rot_x8 rot[2]);

// Stores the forces for the next warm start, takes the step's motion off each manifold's recycle distance, and
// flags the pairs that need an event or a new manifold.
CRM_INTERNAL void crmd_store_contacts(crmd_world *world, const crmd_step_context *context,
                                      const crmd_contact_batch *batch);

// Applies a batch's accumulated impulses to its bodies.
CRM_INTERNAL void crmd_warm_start_contacts(crmd_world *world, const crmd_contact_batch *batch);
