// What the public functions on terrain share.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

#include <math.h>

CRM_INTERNAL crmd_geometry crmd_terrain_geometry(crm_geometry_type type, const void *def);

// The terrain of a shape, whose index is zero if its handle was bad. Null then, or with a message if the
// shape is of another type.
CRM_INTERNAL crmd_terrain *crmd_terrain_as(const crmd_world *world, const char *function, int shape,
                                           crm_geometry_type type);

// Rounds down. Numbers far outside any grid come out as ones that are still outside it.
CRM_INLINE int crmd_floor_int(float x) { return (int)floorf(crm_clamp(x, -1e9f, 1e9f)); }
