// The work on single bodies around the solver: how far each will go, and how far it went.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Notes where each awake body starts, and makes its boxes hold where it is headed.
CRM_INTERNAL void crmd_predict_sweeps(crmd_world *world);

// Moves the kinematic bodies, notes how far every awake body went, and makes its boxes hold that.
CRM_INTERNAL void crmd_measure_sweeps(crmd_world *world);
