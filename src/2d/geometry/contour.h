// Traces the outline of a mask in one chunk. Pixel edges alone would give only multiples of 45 degrees, so their
// midpoints are averaged along the outline. That keeps a line one pixel wide, which blurring the image would lose. The
// arithmetic is in integers and looks only a fixed way along, so two chunks agree on the points that they share.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "geometry/field.h"

enum {
    CRMD_WINDOW = 12,                                    // pixel edges averaged on either side
    CRMD_CONTOUR_LEAD = CRMD_WINDOW + 5,                 // and those that it takes to find the corners among them
    CRMD_MAX_CRACKS = 2 * CRMD_CHUNK * (CRMD_CHUNK + 1), // the pixel edges of a chunk
    CRMD_MOST_ASIDE = 140,                               // subpixels that averaging may move a point across the outline
    CRMD_MOST_SHIFT = 190,                               // and along either axis
    CRMD_STRAIGHT = 16                                   // subpixels within which points are merged into one segment
};

// Appends a chunk's strokes to the mask's, and says where in *traced. False when memory runs out.
CRM_INTERNAL bool crmd_trace_chunk(crm_memory *memory, crmd_field *mask, int column, int row, crmd_chunk *traced);
