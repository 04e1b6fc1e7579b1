// Sets a joint's springs by a strength in N m, which unlike their frequency does not depend on the two bodies.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// The joint is a hinge or a ball joint.
CRM_INTERNAL void crmd_tense_joint(crmd_world *world, crmd_joint joint, float strength);
