// Before the solver: wakes the vehicles that have been disturbed, finds what each wheel may meet in the step, and puts
// the dynamic bodies among that in its vehicle's island.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/vehicles/records.h"
#include "world/feature.h"

// False when memory runs out.
CRM_INTERNAL bool crmd_join_vehicles(crmd_step_progress *step);

CRM_INTERNAL void crmd_release_vehicle_step(crm_memory *memory, crmd_vehicle_step *step);
