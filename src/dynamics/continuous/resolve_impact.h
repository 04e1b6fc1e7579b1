// Handles the two kinds of event in the impact queue: an impact, and a projection of joints.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impact_island.h"
#include "world/world.h"

// Resolves a pair at its time of impact. `island` is working memory. False when memory runs out.
CRM_INTERNAL bool crmd_resolve_impact(crmd_world *world, crmd_impact_island *island, int pair, double time);

// Corrects the paths of a jointed body and its impact island, so that their joints are closed at the end of the next
// interval (projection.h). False when memory runs out.
CRM_INTERNAL bool crmd_project_joints(crmd_world *world, crmd_impact_island *island, int body, double time);
