// Saves and loads the latest step's events, and those that are pending.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "world/world.h"

CRM_INTERNAL bool crmd_serialize_events(crm_archive *archive, crmd_world *world);
