// How much of a convex shape is in a region, and where the centre of that part is.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "math/frame.h"
#include "world/effects.h"

// Returns the fraction of the shape's volume that is in the region, and gives its centre in the shape's frame. A box
// region is a slab along each axis, whose fractions multiply; that is exact wherever only one of them cuts the shape. A
// ball region is taken as a slab that faces the shape.
CRM_INTERNAL float crmd_immerse(const crmd_convex *convex, const crmd_mass_properties *properties, crmd_dframe frame,
                                const crmd_region_record *region, crmd_vec *center);
