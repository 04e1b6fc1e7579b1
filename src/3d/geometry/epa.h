// The signed distance between two convex cores that are known only by their support points, such as curved ones.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/manifold.h"
#include "math/dvec.h"

// A point of the Minkowski difference B - A, and the point of B that gives it.
typedef struct crmd_difference_point {
    crmd_dvec at;
    crmd_vec on_b;
} crmd_difference_point;

// The point of the difference that is lowest along a unit normal from A to B. The difference must have a volume.
typedef crmd_difference_point crmd_difference_support(const void *pair, crmd_vec normal);

// A unit normal from A to B, the separation of the cores along it, and where on B that is.
typedef struct crmd_witness {
    crmd_vec normal;
    float separation;
    crmd_vec on_b;
} crmd_witness;

// Searches from the unit normal `guess` for the one of greatest separation. Beyond the speculative distance it stops
// early, with at least about half of the distance.
CRM_INTERNAL crmd_witness crmd_signed_distance(crmd_difference_support *support, const void *pair, crmd_vec guess,
                                               const crmd_tolerances *tolerances);
