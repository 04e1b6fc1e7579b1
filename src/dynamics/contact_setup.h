// Prepares a batch of contact constraints at the start of a step, and stores its results at the end.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "world/world.h"

// Computes Jacobians and effective masses, and warm-starts the bodies. The caller has set the batch's `body`, `pair`,
// `contact` and `fixed`.
CRM_INTERNAL void crmd_prepare_contacts(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch);

// Stores the forces for the next warm start, charges the step's motion against each manifold's recycle distance, and
// flags the pairs that need an event or a new manifold.
CRM_INTERNAL void crmd_store_contacts(crmd_world *world, const crmd_step_context *context,
                                      const crmd_contact_batch *batch);
