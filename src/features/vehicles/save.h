// Saves and loads the vehicles of a world.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "carom/carom.h"

// Their sections are left out of a world that has none.
CRM_INTERNAL bool crmd_serialize_vehicles(crm_archive *archive, crmd_world *world);
