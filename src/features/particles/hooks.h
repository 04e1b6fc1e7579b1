// How particles join the step, copying, saving and hashing.
#pragma once

#include "base/scalar.h"
#include "world/feature.h"

// Fills in those hooks of a zeroed crmd_feature that particles need.
CRM_INTERNAL void crmd_particle_hooks(crmd_feature *hooks);
