// Shares the engine's torque among the wheels, and adds the brakes: the differentials, and the driver's aids.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/vehicles/work.h"

// Once the tyres are prepared: runs the engine for a substep, and sets each rotor's target and bounds.
CRM_INTERNAL void crmd_prepare_drivetrain(crmd_vehicle_work *work, const crmd_velocity *chassis, float h);
