// Questions about one convex shape: its corners, bounds and sizes. Hull building and mass properties come with it.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "math/frame.h"

CRM_INLINE bool crmd_convex_is_rod(const crmd_convex *c) { return c->type == CRM_CAPSULE || c->type == CRM_SEGMENT; }

// The corners of the core, in `buffer` or in a hull's own array. They run counter-clockwise in 2D.
CRM_INTERNAL const crmd_vec *crmd_convex_corners(const crmd_convex *c, crmd_vec buffer[8], int *count);

// The point of the core that is farthest in a direction; the origin for a plane.
CRM_INTERNAL crmd_vec crmd_convex_support(const crmd_convex *c, crmd_vec direction);

CRM_INTERNAL crmd_bounds crmd_convex_bounds(const crmd_convex *c, crmd_frame frame);

// The distance from the origin to the farthest point of the core; zero for a plane.
CRM_INTERNAL float crmd_convex_max_extent(const crmd_convex *c);

// The radius of the largest ball about the origin that fits in the shape.
CRM_INTERNAL float crmd_convex_thickness(const crmd_convex *c);

CRM_INTERNAL void crmd_polytope_release(crm_memory *memory, crmd_polytope *polytope);
