// Chooses the bodies that each rig is solved with in a step: the dynamic ones that it is tied to, or could reach.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Wakes the rigs that have been disturbed, lists those that are awake, and couples them to their bodies, which it
// wakes. False when memory runs out.
CRM_INTERNAL bool crmd_join_rigs(crmd_world *world);

// Once the bodies and points are where the step leaves them: keeps what the next needs of the bodies near each rig.
CRM_INTERNAL void crmd_store_body_proxies(crmd_world *world);
