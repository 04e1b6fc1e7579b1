// Geometry of many convex pieces, and geometry that is made once for many shapes.
#pragma once

#include "carom/types.h"

// One convex piece of a compound.
typedef struct crmd_piece {
    crmd_geometry geometry;       // any convex but a plane
    crmd_vec position;            // m, in the compound's frame
    crmd_rotation rotation;       // about that position
    const crm_material *material; // null means the shape's
} crmd_piece;

// The geometry of up to 65,536 pieces, each of which becomes a shape of the body. It points to `pieces`, which must
// last until the shapes are made.
CRM_API crmd_geometry crmd_compound(const crmd_piece *pieces, int count);

// Geometry that is built and stored once, for any number of shapes, worlds and threads. It never changes.
typedef struct crmd_shared_geometry crmd_shared_geometry;

// What shared geometry is made from. Only the geometry is needed.
typedef struct crmd_shared_geometry_def {
    crmd_geometry geometry;  // any but a plane, a tile map or a mask
    float units_per_meter;   // ratio: that of the worlds that will use it. Zero means 1
    crm_allocator allocator; // must last as long as any shape or snapshot uses it, and may be called from their threads
    crm_log log;             // is told why it could not be made
} crmd_shared_geometry_def;

// Builds it. Returns null on failure.
CRM_API crmd_shared_geometry *crmd_shared_geometry_create(const crmd_shared_geometry_def *def);
// Gives up the game's hold on it. It is freed once no shape or snapshot uses it either. Null is allowed.
CRM_API void crmd_shared_geometry_release(crmd_shared_geometry *shared);
// The memory that it holds, in bytes, which no world or snapshot counts as its own.
CRM_API size_t crmd_shared_geometry_size(const crmd_shared_geometry *shared);
// The geometry of a shape that uses it. The game must still hold it when the shape is made.
CRM_API crmd_geometry crmd_shared(const crmd_shared_geometry *shared);
