// Lifts a body whose shape has grown out of the static and kinematic shapes that it rests against. The contact solver
// would push it out at up to 3 m/s, and what that leaves of the speed rocks a box and makes a bouncy one hop.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"

// Just before a step, so that it does not matter in which order the game has changed a body.
CRM_INTERNAL void crmd_lift_reshaped_bodies(crmd_world *world);
