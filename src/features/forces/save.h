// Saves and loads effects and regions. One function does both, as the archive says.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "carom/carom.h"

// Every body's effects, then the regions. False on failure, which the archive reports.
CRM_INTERNAL bool crmd_serialize_forces(crm_archive *archive, crmd_world *world);
