// Saves and loads characters. One function does both, as the archive says.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "carom/carom.h"

// A record for each. False on failure, which the archive reports.
CRM_INTERNAL bool crmd_serialize_characters(crm_archive *archive, crmd_world *world);
