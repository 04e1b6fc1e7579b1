// How a sleeping vehicle learns of a change around its wheels, which have no pairs to wake it.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/vehicles/records.h"

// A hash, which is never zero, of all that holds up or could disturb a sleeping vehicle's wheels.
CRM_INTERNAL uint64_t crmd_vehicle_surroundings(const crmd_world *world, const crmd_vehicle *vehicle);

// Wakes the vehicles that have a wheel in an AABB.
CRM_INTERNAL void crmd_wake_vehicles_within(crmd_world *world, crmd_bounds bounds);

// Whether a sleeping vehicle should wake.
CRM_INTERNAL bool crmd_vehicle_is_disturbed(const crmd_world *world, crmd_vehicle *vehicle);
