// The area, centre and inertia of a convex shape. A rounded one is cut into its core, a rectangle on each edge and a
// sector at each corner (Steiner's decomposition), which is exact.
#pragma once

#include "base/scalar.h"
#include "geometry/convex_types.h"

// All zeros for a plane or a segment.
CRM_INTERNAL crmd_mass_properties crmd_convex_mass_properties(const crmd_convex *c);
