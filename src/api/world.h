// What the public functions on a whole world share with the loader.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"

// False, with the reason reported, if a field is out of range.
CRM_INTERNAL bool crmd_check_world_def(crm_call call, const crmd_world_def *def);
