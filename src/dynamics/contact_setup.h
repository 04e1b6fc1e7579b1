// Fills a batch from its contacts at the start of a step, and hands the results back at the end.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "world/world.h"

// The batch already names its pairs and their bodies.
CRM_INTERNAL void crmd_prepare_contacts(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch);

// Keeps the forces for the next step, wears the manifolds, and flags the pairs that something has happened to.
CRM_INTERNAL void crmd_store_contacts(crmd_world *world, const crmd_step_context *context,
                                      const crmd_contact_batch *batch);
