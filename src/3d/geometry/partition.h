// Splits a simple polygon into convex ones. Both dimensions have these names, but in 3D there is no such geometry.
#pragma once

#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex.h"
#include "geometry/grid_checks.h"

// Takes one convex piece. False is a failure that it has reported.
typedef bool crmd_piece_visitor(const void *context, const crmd_vec *corners, int count);

CRM_INLINE bool crmd_partition_polygon(crm_call call, crm_memory *memory, const crmd_geometry *polygon,
                                       crmd_length_range range, crmd_piece_visitor *visit, const void *context) {
    (void)memory;
    (void)range;
    (void)visit;
    (void)context;
    return crmd_refuse_type(call, crmd_unchecked_type(polygon));
}
