// Keeps the contact solver's impulses within each contact's max_impulse. As for a joint (dynamics/joints/breaking.h),
// the load is summed over CRMD_IMPACT_DURATION, so a limit means the same in an impact, at rest and at any frame rate.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "world/world.h"

// Directly after a batch's biased or relax iteration, before any other contact has seen its impulses.
CRM_INTERNAL void crmd_limit_contact_impulses(crmd_world *world, const crmd_step_context *context,
                                              crmd_contact_batch *batch, int substep, bool relaxed);
