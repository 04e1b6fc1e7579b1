// Before the solver: wakes the vehicles that have been disturbed, finds what each wheel may meet in the step, and puts
// the dynamic bodies among that in its vehicle's island.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/vehicles/records.h"
#include "world/feature.h"

// False when memory runs out.
CRM_INTERNAL bool crmd_join_vehicles(crmd_step_progress *step);

// A hash, which is never zero, of all that holds up or could disturb a sleeping vehicle's wheels.
CRM_INTERNAL uint64_t crmd_vehicle_surroundings(const crmd_world *world, const crmd_vehicle *vehicle);

// Wakes the vehicles that have a wheel in an AABB.
CRM_INTERNAL void crmd_wake_vehicles_within(crmd_world *world, crmd_bounds bounds);

CRM_INTERNAL void crmd_release_vehicle_step(crm_memory *memory, crmd_vehicle_step *step);
