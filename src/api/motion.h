// What the public functions that take or give a pose share.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// The pose of a body's origin, or all zeros for body zero.
CRM_INTERNAL crmd_pose crmd_pose_of(const crmd_world *world, int body);

CRM_INTERNAL bool crmd_check_pose(const crmd_world *world, crm_call call, crmd_pose pose);
