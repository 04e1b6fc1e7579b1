// Traces the outline of a pixel mask in one chunk, as segments.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "geometry/field.h"

enum {
    CRMD_SMOOTHING_RADIUS = 12,                     // pixel edges averaged on either side
    CRMD_CONTOUR_MARGIN = CRMD_SMOOTHING_RADIUS + 5 // those, and the ones that it takes to find the corners among them
};

// Appends a chunk's segments to the mask's, and says where in *traced. False when memory runs out.
CRM_INTERNAL bool crmd_trace_chunk(crm_memory *memory, crmd_field *mask, int column, int row, crmd_chunk *traced);
