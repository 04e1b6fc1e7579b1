// Which shapes a vehicle's wheels may meet. Wheels have no pairs, so this is asked afresh in each step.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/vehicles/records.h"
#include "math/dframe.h"
#include "world/records.h"

// A visit to the shapes that a vehicle's wheels may meet.
typedef struct crmd_wheel_search {
    const crmd_world *world;
    int chassis, wheel_count;
    crm_filter filter;
    crmd_dvec origin;                   // the chassis's centre of mass
    crmd_bounds bounds[CRM_MAX_WHEELS]; // of each wheel over the length of its suspension, from the origin
    crmd_bounds all;
} crmd_wheel_search;

// The bounds hold all that the wheels sweep in `seconds`.
CRM_INTERNAL void crmd_begin_wheel_search(crmd_wheel_search *search, const crmd_world *world,
                                          const crmd_vehicle *vehicle, float seconds);

// Whether the wheels collide with a shape at all.
CRM_INTERNAL bool crmd_wheels_meet(const crmd_wheel_search *search, int index);

// A bit for each wheel that a shape comes near in the step.
CRM_INTERNAL uint32_t crmd_wheels_near(const crmd_wheel_search *search, const crmd_shape_record *shape,
                                       crmd_frame frame);
