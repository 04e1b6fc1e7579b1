// Finds what a wheel stands on, and what stands in its way, in each substep.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/vehicles/work.h"

// As a fraction of the radius: the height of an edge over the ground that a tyre swallows. It is well over rounding.
#define CRMD_TIRE_TOLERANCE 0.001f

// From a wheel's hub, axis and axle, `elapsed` seconds into the step: sets its ground, obstacle, cosine and reach.
// `travel` is how far the hub is about to move in the substep of length h. `wheel` is the work of wheel `index`, or a
// copy of it.
CRM_INTERNAL void crmd_collide_wheel(const crmd_world *world, const crmd_vehicle_work *work, int index,
                                     crmd_wheel_work *wheel, float elapsed, float h, crmd_vec travel);
