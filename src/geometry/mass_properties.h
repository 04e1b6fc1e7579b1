// The volume, centre of mass and inertia of a convex shape. Each dimension has its own mass_properties.c.
#pragma once

#include "base/scalar.h"
#include "geometry/convex_kinds.h"
#include "geometry/convex_types.h"

// At unit density. All zeros for a plane or a segment.
CRM_INLINE crmd_mass_properties crmd_convex_mass_properties(const crmd_convex *c) {
    return crmd_convex_kind(c->type)->mass_properties(c);
}
