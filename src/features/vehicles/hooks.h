// How vehicles join the step, copying, saving and hashing.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/feature.h"

CRM_INTERNAL void crmd_vehicle_hooks(crmd_feature *hooks);
