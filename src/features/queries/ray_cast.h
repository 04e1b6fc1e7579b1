// Casts a ray through a world.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/queries/hits.h"
#include "features/queries/sub_shapes.h"
#include "geometry/ray.h"
#include "world/world.h"

// The state of a ray cast, or of a search for the closest point to the ray's origin.
typedef struct crmd_ray_scan {
    crmd_scan scan;
    crmd_ray ray;
    crmd_ray_mode mode;
    crmd_hit_list list;
} crmd_ray_scan;

CRM_INLINE bool crmd_scan_skips_inside(const crmd_scan *scan) { return scan->filter && scan->filter->skip_inside; }

// Checks the arguments of the public `function`, and returns the number of hits. The best `capacity` are put in `hits`.
CRM_INTERNAL int crmd_cast_ray(const crmd_world *world, const char *function, crmd_vec origin, crmd_vec translation,
                               const crmd_query_filter *filter, crmd_ray_mode mode, crmd_hit *hits, int capacity);

// The same from a point of the world, with no checks. The hits' points are measured from `hit_base`.
CRM_INTERNAL int crmd_cast_ray_from(const crmd_world *world, crmd_dvec start, crmd_vec translation, crmd_dvec hit_base,
                                    const crmd_query_filter *filter, crmd_ray_mode mode, crmd_hit *hits, int capacity);
