// Turns a convex shape into lines and triangles in space. Both dimensions have these names.
#pragma once

#include "api/pen.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"

// Any shape but a plane, in the pen's frame.
CRM_INTERNAL void crmd_outline_convex(const crmd_pen *pen, const crmd_convex *convex);

// The part of the plane dot(normal, point) = offset that is in the view.
CRM_INTERNAL void crmd_outline_plane(const crmd_pen *pen, crmd_vec normal, float offset, crmd_bounds view);
