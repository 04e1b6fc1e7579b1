// What the code for both dimensions needs of the manifold routines in space. They provide crmd_nearest_to_line, and the
// rest is reached through the table in convex_kinds.h.
#pragma once

#include "geometry/collide_capsules.h"
