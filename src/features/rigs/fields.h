// What regions do to a rig's points, beyond the world's gravity. Having no volume, they get no buoyancy.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/rigs/records.h"
#include "world/world.h"

// Changes the points' velocities as the regions would in some time.
CRM_INTERNAL void crmd_apply_fields_to_rig(const crmd_world *world, crmd_rig_record *rig, float seconds);
