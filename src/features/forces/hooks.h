// How effects and regions join the step, copying, saving and hashing.
#pragma once

#include "base/scalar.h"
#include "world/feature.h"

// Fills in those hooks of a zeroed crmd_feature that effects and regions need.
CRM_INTERNAL void crmd_force_hooks(crmd_feature *hooks);
