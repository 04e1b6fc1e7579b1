// The public functions on where a body is, how it moves and what pushes it.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

CRM_INTERNAL crmd_pose crmd_pose_of(const crmd_world *world, int body);

CRM_INTERNAL bool crmd_check_pose(const crmd_world *world, crm_call call, crmd_pose pose);
