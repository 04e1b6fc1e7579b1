// A pixel mask: its bits, and the segments of its outline, kept for each square chunk. A part is a segment, numbered
// chunk * CRMD_CHUNK_PARTS + its place in the chunk. The 3D file of this name has the same functions, for a height
// field.
#pragma once

#include "base/assert.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/crease.h"
#include "geometry/probe.h"
#include "math/vector.h"

enum {
    CRMD_CHUNK = 32,         // pixels along a side, so that a row of a chunk is one word
    CRMD_CHUNK_PARTS = 4096, // more than the pixel edges in one
    CRMD_SUBPIXELS = 256     // fixed-point units to a pixel
};

// A segment of the outline, in subpixels from its chunk's corner, with the solid on the left.
typedef struct crmd_mask_segment {
    int16_t x[2], y[2];
} crmd_mask_segment;

typedef struct crmd_chunk {
    int first, count; // of its segments
} crmd_chunk;

typedef struct crmd_field {
    crmd_lattice lattice; // of chunks
    int width, height;
    float pixel_size;
    CRM_ARRAY(uint32_t) bits; // a word for each chunk along a row, with the first pixel lowest
    CRM_ARRAY(crmd_chunk) chunks;
    CRM_ARRAY(crmd_mask_segment) segments;
    int unused_segments; // left behind by edits, until the array is compacted
} crmd_field;

CRM_INTERNAL void crmd_release_field(crm_memory *memory, crmd_field *field);

// The pixels of row y in a column of chunks; clear outside the mask.
CRM_INLINE uint32_t crmd_mask_word(const crmd_field *mask, int column, int y) {
    const bool inside = column >= 0 && column < mask->lattice.count[0] && y >= 0 && y < mask->height;
    return inside ? mask->bits.at[column + y * mask->lattice.count[0]] : 0;
}

CRM_INLINE bool crmd_mask_has(const crmd_field *mask, int x, int y) {
    return x >= 0 && (crmd_mask_word(mask, x / CRMD_CHUNK, y) >> x % CRMD_CHUNK & 1);
}

// The index of a part's material. A mask has only one.
CRM_INLINE int crmd_field_kind(const crmd_field *mask, int part) {
    (void)mask;
    (void)part;
    return 0;
}

// An end that two chunks share comes out the same from both.
CRM_INLINE crmd_facet crmd_mask_segment_facet(const crmd_field *mask, const int chunk[3], crmd_mask_segment segment) {
    const int side = CRMD_CHUNK * CRMD_SUBPIXELS;
    crmd_facet facet;
    CRM_UNROLL for (int i = 0; i < 2; i++) facet.corners[i] =
        crmd_scale(crmd_make((float)(chunk[0] * side + segment.x[i]), (float)(chunk[1] * side + segment.y[i])),
                   mask->pixel_size / (float)CRMD_SUBPIXELS);
    return facet;
}

CRM_INLINE crmd_facet crmd_field_facet(const crmd_field *mask, int part) {
    int at[3];
    crmd_lattice_cell(&mask->lattice, part / CRMD_CHUNK_PARTS, at);
    const crmd_chunk chunk = mask->chunks.at[part / CRMD_CHUNK_PARTS];
    CRM_ASSERT(part % CRMD_CHUNK_PARTS < chunk.count);
    return crmd_mask_segment_facet(mask, at, mask->segments.at[chunk.first + part % CRMD_CHUNK_PARTS]);
}

// Visits each segment whose AABB the probe touches.
CRM_INTERNAL void crmd_field_probe(const crmd_field *mask, crmd_probe *probe);

// Adds the segments that continue from a crease to it. A mask is never scaled.
CRM_INTERNAL void crmd_field_crease(const crmd_field *mask, crmd_vec scale, int part, crmd_crease *crease);

// Whether a point is inside the outline. That deviates less than a pixel from the bits, so this goes along the row to a
// pixel that is like all those around it, and counts the crossings on the way.
CRM_INTERNAL bool crmd_field_contains(const crmd_field *mask, crmd_vec point);

// Continues a hash with the mask's contents.
CRM_INTERNAL uint64_t crmd_fingerprint_field(uint64_t hash, const crmd_field *mask);
