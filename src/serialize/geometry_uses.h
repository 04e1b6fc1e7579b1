// The section of a saved world that says which shapes are scaled, and which share a hull or terrain. What they share is
// stored once, with the first of them.
#pragma once

#include "base/archive.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

typedef struct crmd_geometry_use {
    int shape;
    int source;     // the first shape with the same shared geometry, which may be this one; zero if it is not shared
    crmd_vec scale; // of terrain
} crmd_geometry_use;

// In the order of their shapes. A shape that is neither scaled nor shared has none.
typedef struct crmd_geometry_uses {
    crm_memory memory; // their own, since saving must not write to the world
    CRM_ARRAY(crmd_geometry_use) list;
} crmd_geometry_uses;

// Finds and saves the uses of a world, or loads them. The caller releases the list, also after a failure.
CRM_INTERNAL bool crmd_serialize_uses(crm_archive *archive, const crmd_world *world, crmd_geometry_uses *uses);
