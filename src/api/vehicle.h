// What the public functions of vehicles share with their drawing.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/vehicles/records.h"
#include "math/frame.h"

// A wheel's frame in its chassis's, as it is steered and has rolled.
CRM_INTERNAL crmd_frame crmd_wheel_local_frame(const crmd_vehicle *vehicle, const crmd_wheel *wheel);
