// Makes one world equal to another, all or nothing: for snapshots, restores and clones.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// False, with `to` as it was, when memory runs out.
CRM_INTERNAL bool crmd_copy_world(crmd_world *to, const crmd_world *from);

// Gives a terrain a copy of its parts if they are shared, so that they can be edited. False when memory runs out.
CRM_INTERNAL bool crmd_unshare_terrain(crm_memory *memory, crmd_terrain *terrain);
