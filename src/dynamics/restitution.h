// The bounces of a dense crowd (dynamics/continuous/crowds.h), eight contacts at a time. Any other bounce is an impact
// in continuous collision.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "dynamics/integrate.h"
#include "world/world.h"

// Sets a prepared batch's restitution, and `bounces` if any lane has some.
CRM_INTERNAL void crmd_prepare_restitution(const crmd_world *world, crmd_contact_batch *batch);

// One iteration over a group's contacts, before a substep.
typedef struct crmd_bounce_pass {
    float seconds; // until bounces are next looked for
    int iteration;
    bool first_substep;
} crmd_bounce_pass;

CRM_INTERNAL void crmd_clear_rebounds(crmd_world *world, const crmd_body_batch *batch);

// Bounces the contacts that are about to close. What that adds to each body's velocity goes into the solver's
// `rebounds`. True if any did bounce.
CRM_INTERNAL bool crmd_apply_restitution(crmd_world *world, crmd_contact_batch *batch, const crmd_bounce_pass *pass);

// Adds the bodies' rebounds to their velocities, and not to what the next substep is warm started with. Clears them.
CRM_INTERNAL void crmd_add_rebounds(crmd_world *world, crmd_body_batch *batch);
