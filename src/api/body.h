// What the public functions on bodies share.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Gives each shape of an enabled body a broad-phase proxy where it now is, in place of any that it has.
CRM_INTERNAL void crmd_create_proxies(crmd_world *world, int body);
