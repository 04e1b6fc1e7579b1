// Cylinders and cones exist only in 3D. This is the one function of theirs that shared code names.
#pragma once

#include "base/assert.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"

CRM_INLINE float crmd_revolved_fraction_below(const crmd_convex *c, crmd_vec up, float level, crmd_vec *center) {
    (void)c;
    (void)up;
    (void)level;
    (void)center;
    CRM_ASSERT(false);
    return 0;
}
