// Asserts that the solver is about to be given exactly what is awake, in an order that threads and lanes can share.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

#ifdef CAROM_ASSERTIONS
// Islands are kept from step to step, so this also checks that every change has asked for new ones.
CRM_INTERNAL void crmd_validate_islands(const crmd_world *world);
#endif
