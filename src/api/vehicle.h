// What the public functions of vehicles share with their drawing.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/vehicles/records.h"
#include "math/frame.h"

// The vehicle that a handle names, or null with a message. The world may be null.
CRM_INTERNAL crmd_vehicle *crmd_find_vehicle(const crmd_world *world, const char *function, crmd_body chassis);

// A wheel's frame in its chassis's, as it is steered and has rolled.
CRM_INTERNAL crmd_frame crmd_wheel_local_frame(const crmd_vehicle *vehicle, const crmd_wheel *wheel);
