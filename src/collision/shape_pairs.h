// Breaks the pairs of a shape that is being removed, at a cost that does not grow with the rest of its body's pairs.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Whether the latest shape to be removed was this body's, with no step or copy into the world since.
CRM_INLINE bool crmd_is_losing_shapes(const crmd_world *world, int body) { return world->pairs.stripped_body == body; }

// As crmd_break_pairs does for one shape, between steps. False, with nothing changed, when memory runs out.
CRM_INTERNAL bool crmd_break_shape_pairs(crmd_world *world, int shape);
