// Asserts that a world's tables agree with each other between steps: whatever is counted, linked or cached must be what
// a recomputation gives. It allocates nothing and changes nothing.
#pragma once

#include "base/assert.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

#ifdef CAROM_ASSERTIONS
#define CRMD_ASSERT_FINITE(value) CRM_ASSERT(crmd_floats_are_finite(&(value), sizeof(value)))

CRM_INTERNAL bool crmd_floats_are_finite(const void *floats, size_t size);

CRM_INTERNAL void crmd_validate_tables(const crmd_world *world);
#endif
