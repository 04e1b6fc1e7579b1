// The functions whose arguments are particular to 2D.
#pragma once

#include "carom/types.h"

// A box around the shape's origin, from its full extents.
CRM_API crmd_geometry crmd_box(float width, float height);
// A line with no thickness and no mass, solid from both sides.
CRM_API crmd_geometry crmd_segment(crmd_vec a, crmd_vec b);
// The inside of an outline that does not cross or touch itself, in either winding, with up to 4,096 corners. It is
// split into convex pieces, each of which becomes a shape of the body.
CRM_API crmd_geometry crmd_simple_polygon(const crmd_vec *points, int count);
