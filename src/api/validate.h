// The validator: asserts that all of a world is consistent. Each step calls it before and after.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

#ifdef CAROM_ASSERTIONS
CRM_INTERNAL void crmd_validate_world(const crmd_world *world);
#endif
