// The contact of a flat or straight shape that rocks on a curved one, as a crate does on a log.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/world_manifold.h"
#include "world/world.h"

// If a pair that is in contact can rock, moves its manifold's points to where they will bear in this step, and returns
// true. The manifold then holds for this step only.
CRM_INTERNAL bool crmd_lead_rocking_contact(const crmd_world *world, int index, float normal_force,
                                            crmd_world_manifold *manifold);
