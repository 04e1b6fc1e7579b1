// Manifolds in space: a point against a hull, anything against a plane, and the choice of routine for other pairs.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/collide_capsules.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "math/frame.h"

// A point that is over a face is over the one that it is highest above. Any other is nearest to an edge or a corner,
// which is found by walking there from that face's border.
CRM_INTERNAL crmd_nearest crmd_nearest_to_hull(const crmd_polytope *hull, crmd_vec point);

// Neither shape is a ball, and A ranks no lower than B.
CRM_INTERNAL crmd_face_owner crmd_collide_cores(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                                const crmd_tolerances *tolerances, crmd_axis_cache *cache,
                                                crmd_manifold *out);
