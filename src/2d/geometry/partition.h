// Splits a simple polygon into convex ones. Both dimensions have these names.
#pragma once

#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/grid_checks.h"

// Takes one convex piece. False is a failure that it has reported.
typedef bool crmd_piece_visitor(const void *context, const crmd_vec *corners, int count);

// Checks a geometry of type CRM_SIMPLE_POLYGON, and visits convex pieces that tile it. Their corners are its points,
// and run counter-clockwise. The time is quadratic in the number of corners at worst.
CRM_INTERNAL bool crmd_partition_polygon(crm_call call, crm_memory *memory, const crmd_geometry *polygon,
                                         crmd_length_range range, crmd_piece_visitor *visit, const void *context);
