// Checks the definitions and controls of vehicles, whether they come from a game or from a file.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"

// All of a definition but its array of wheels.
CRM_INTERNAL bool crmd_check_vehicle_def(const crmd_world *world, crm_call call, const crmd_vehicle_def *def);

CRM_INTERNAL bool crmd_check_wheel_def(const crmd_world *world, crm_call call, const crmd_wheel_def *def);

// `engine` has its defaults filled in.
CRM_INTERNAL bool crmd_check_vehicle_controls(crm_call call, const crm_engine *engine,
                                              const crm_vehicle_controls *controls);

CRM_INTERNAL bool crmd_check_wheel_controls(crm_call call, const crm_wheel_controls *controls);

// How many forward gears an engine has.
CRM_INLINE int crmd_gear_count(const crm_engine *engine) {
    int count = 0;
    while (count < CRM_MAX_GEARS && engine->gears[count] > 0) count++;
    return count;
}
