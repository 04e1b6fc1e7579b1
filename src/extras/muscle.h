// Sets a joint's springs by a strength in N m, which unlike their frequency does not depend on the two bodies.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// The joint exists, and is a hinge or a ball joint. `strength` is the maximum torque of its springs.
CRM_INTERNAL void crmd_set_joint_strength(crmd_world *world, crmd_joint joint, float strength);
