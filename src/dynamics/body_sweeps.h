// Each body's motion over a step: predicted before the solver, and measured after it.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Saves each awake body's starting state, predicts its free motion, and updates its fat AABBs to contain that.
CRM_INTERNAL void crmd_predict_sweeps(crmd_world *world);

// Moves the kinematic bodies, records how far every awake body went, and enlarges its fat AABBs to contain that.
CRM_INTERNAL void crmd_measure_sweeps(crmd_world *world);
