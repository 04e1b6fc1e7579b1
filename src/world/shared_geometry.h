// Geometry that many shapes and worlds use. It never changes once it is built, so threads may read it freely. Its
// holders are counted: the game, and each terrain or hull of a world or a snapshot that points into it.
#pragma once

#include "base/atomic.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/pieces.h"
#include "world/terrain.h"

// It has either terrain or pieces.
struct crmd_shared_geometry {
    crm_atomic holders;
    crm_memory memory;    // its own, since it may outlive any world
    float unit;           // length units in a metre
    crmd_terrain terrain; // owns its parts, and is what each use starts from
    crmd_pieces pieces;
};

// An empty one with one holder. Null when memory runs out, with the size that was refused noted in `like`, whose
// allocator it takes.
CRM_INTERNAL crmd_shared_geometry *crmd_allocate_shared(crm_memory *like, float unit);

// Counts another holder, and returns its argument. Null is allowed.
CRM_INLINE crmd_shared_geometry *crmd_hold_shared(crmd_shared_geometry *shared) {
    if (shared) crm_atomic_add(&shared->holders, 1);
    return shared;
}

// Counts one holder fewer, and frees it after the last. Null is allowed.
CRM_INTERNAL void crmd_drop_shared(crmd_shared_geometry *shared);

// What a geometry of type CRM_SHARED_GEOMETRY points to, and null for any other. Only its count is ever written.
CRM_INTERNAL crmd_shared_geometry *crmd_shared_of(const crmd_geometry *geometry);
