// Saves and loads the caches: what it takes, beyond a world's meaning, to go on with the same bits. The
// loader trusts no link in them, and a wrong number there can only make for wrong motion.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Comes after the meaning. False on failure, which the archive reports.
CRM_INTERNAL bool crmd_serialize_caches(crm_archive *archive, crmd_world *world);

// Finishes loading without the caches: the next step finds the pairs and contacts afresh.
CRM_INTERNAL bool crmd_start_cold(crm_archive *archive, crmd_world *world);
