// The volume, centre and inertia of a convex shape. A rounded one is cut into its core, a slab on each face, a wedge of
// a cylinder on each edge and a sector of a ball at each corner (Steiner's decomposition), which is exact.
#pragma once

#include "base/scalar.h"
#include "geometry/convex_types.h"

// All zeros for a plane.
CRM_INTERNAL crmd_mass_properties crmd_convex_mass_properties(const crmd_convex *c);
