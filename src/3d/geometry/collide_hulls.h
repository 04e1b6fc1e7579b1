// The contact manifold of any two convex polyhedra.
#pragma once

#include "base/scalar.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "math/frame.h"

// A is a hull or a box, and B a hull, a box or a capsule.
CRM_INTERNAL crmd_face_owner crmd_collide_polyhedra(const crmd_convex *a, const crmd_convex *b,
                                                    const crmd_frame *b_in_a, const crmd_tolerances *tolerances,
                                                    crmd_axis_cache *cache, crmd_manifold *out);
