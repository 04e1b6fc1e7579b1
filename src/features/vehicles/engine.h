// The engine and its gearbox: from the driver's pedals and the speed of the wheels to a torque on the drive shaft.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/vehicles/records.h"

// What the drivetrain is asked for in a substep. Torques and speeds are those of the wheels.
typedef struct crmd_drive_demand {
    float direction; // of the gear: 1, -1, or 0 in neutral
    float torque;    // in that direction; not negative
    float max_spin;  // at which the fuel is cut
    float drag;      // N m of engine braking
    float brake;     // share of the brakes' torque
} crmd_drive_demand;

// The radius of the driven wheels as the engine feels it: force = torque / radius.
CRM_INTERNAL float crmd_driven_radius(const crmd_wheel *wheels, int count);

// Advances the engine and the gearbox by h. `spin` is the mean of the driven wheels, and `rolling_spin` what that would
// be if they did not slip; the gear is kept while they are not `grounded`.
CRM_INTERNAL crmd_drive_demand crmd_run_engine(const crmd_vehicle *vehicle, crmd_vehicle_motion *motion, float spin,
                                               float rolling_spin, bool grounded, float h);
