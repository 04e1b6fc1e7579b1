// Saves and loads particles. One function does both, as the archive says.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "carom/carom.h"

// The slots, then each set and its columns. False on failure, which the archive reports.
CRM_INTERNAL bool crmd_serialize_particle_sets(crm_archive *archive, crmd_world *world);
