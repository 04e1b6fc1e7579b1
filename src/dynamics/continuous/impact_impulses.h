// Finds and applies the impulses of an impact island, and reports them as events.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impact_island.h"
#include "world/world.h"

// Changes the velocities of the island's bodies. `after_contact_solver` says that the contact solver has already dealt
// with them in this step, so that fewer iterations are needed. False when memory runs out.
CRM_INTERNAL bool crmd_solve_impact_island(crmd_world *world, crmd_impact_island *island, bool after_contact_solver);

// Sends the begin, impact and end events of each contact that took an impulse. False when memory runs out.
CRM_INTERNAL bool crmd_report_impact_island(crmd_world *world, crmd_impact_island *island);
