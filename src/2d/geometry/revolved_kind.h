// Cylinders and cones exist only in 3D, so their rows in the table of geometry/convex_kinds.h are empty.
#pragma once

#define CRMD_DECLARE_REVOLVED_OPS
#define CRMD_REVOLVED_KIND(type) CRMD_NOT_CONVEX(type)
