// The outline of a simple polygon, on an integer grid where the orientation of any three corners is exact.
#pragma once

#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"

// The checks and the triangulation take quadratic time.
enum { CRMD_MAX_OUTLINE_CORNERS = 4096 };

typedef struct crmd_outline_corner {
    int x, y;   // within 2^29 of zero
    int source; // its index among the game's points
} crmd_outline_corner;

typedef CRM_ARRAY(crmd_outline_corner) crmd_outline;

// Twice the area of a triangle, positive if it runs counter-clockwise.
CRM_INLINE int64_t crmd_orientation(crmd_outline_corner a, crmd_outline_corner b, crmd_outline_corner c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

// Fills an empty outline from finite points, counter-clockwise and without those that repeat or lie in line with their
// neighbours. Fails if it crosses or touches itself. The caller releases it, also after a failure.
CRM_INTERNAL bool crmd_build_outline(crm_call call, crm_memory *memory, const crmd_vec *points, int count,
                                     crmd_outline *outline);
