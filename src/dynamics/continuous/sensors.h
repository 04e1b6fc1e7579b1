// Follows a shape into and out of a sensor along its path, so that no speed lets it skip one.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Sends a sensor pair's events up to `until`; neither body has changed its path since it was last swept. False when
// memory runs out.
CRM_INTERNAL bool crmd_sweep_sensor(crmd_world *world, int index, double until);

// The same for each sensor pair of a body whose path is about to change.
CRM_INTERNAL bool crmd_sweep_sensors_of(crmd_world *world, int body, double until);
