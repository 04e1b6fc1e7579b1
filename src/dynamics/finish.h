// The end of a step: forces lapse, kinematic bodies arrive, and islands that have come to rest fall asleep.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

CRM_INTERNAL void crmd_finish_bodies(crmd_world *world);

CRM_INTERNAL void crmd_sleep_islands(crmd_world *world);
