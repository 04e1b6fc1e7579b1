// Builds a vehicle from its definition, with every default fitted to its chassis.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "features/vehicles/records.h"

// Checks the definition, and fills in a vehicle that has yet to move. Changes nothing in the world.
CRM_INTERNAL bool crmd_build_vehicle(const crmd_world *world, crm_call call, int chassis, const crmd_vehicle_def *def,
                                     crmd_vehicle *vehicle, crmd_wheel wheels[CRM_MAX_WHEELS]);
