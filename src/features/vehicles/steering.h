// Turns the driver's steering into the angles of wheels, the speeds of tracks, and the lean of a motorcycle.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/vehicles/work.h"

// At the start of a substep: moves the steering towards the controls, and sets each wheel's angle. The chassis takes
// the change in the angular momentum of those that spin.
CRM_INTERNAL void crmd_steer_wheels(crmd_vehicle_work *work, crmd_velocity *chassis, float h);

// Once the wheels have their rows: sets up and warm starts the row between two tracks, or that which holds a
// motorcycle up. Does nothing for other vehicles.
CRM_INTERNAL void crmd_prepare_steering_row(const crmd_world *world, crmd_vehicle_work *work, crmd_velocity *chassis,
                                            float h);

// One iteration of that row.
CRM_INTERNAL void crmd_solve_steering_row(crmd_vehicle_work *work, crmd_velocity *chassis);
