// Saves and loads rigs. One function does both, as the archive says.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "carom/carom.h"

// The slots, then each rig's points, sticks, bends and ties. False on failure, which the archive reports.
CRM_INTERNAL bool crmd_serialize_rigs(crm_archive *archive, crmd_world *world);

// What else the rigs need to go on with the same bits.
CRM_INTERNAL bool crmd_serialize_rig_caches(crm_archive *archive, crmd_world *world);
