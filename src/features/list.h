// The one list of the engine's features.
#pragma once

#include "base/scalar.h"
#include "world/feature.h"

// Fills in the hooks of every feature, for a new world or snapshot.
CRM_INTERNAL void crmd_list_features(crmd_features *features);
