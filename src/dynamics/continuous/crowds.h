// Finds dense crowds of bouncy bodies, and hands their bounces to the contact solver (dynamics/restitution.h).
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impact_island.h"
#include "world/world.h"

// After the narrow phase: makes a crowd of each large body and the many that it is about to bounce off, and updates
// their contacts. False when memory runs out.
CRM_INTERNAL bool crmd_find_crowds_around_large_bodies(crmd_world *world);

// Notes a resolved impact, whose bodies have their trajectories.
CRM_INTERNAL void crmd_count_crowd_impact(crmd_world *world, const crmd_impact_island *island);

// At the end of continuous collision: adds to a crowd the bodies whose impacts call for it.
CRM_INTERNAL void crmd_find_crowds_of_impacts(crmd_world *world);

// After the step: adds the bodies of large bouncy piles, and releases those that nothing has pressed for a while.
CRM_INTERNAL void crmd_update_crowds(crmd_world *world);
