// The public functions on a whole world.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"

CRM_INTERNAL bool crmd_check_world_def(crm_call call, const crmd_world_def *def);
