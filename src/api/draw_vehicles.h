// Debug drawing of vehicles' wheels.
#pragma once

#include "api/pen.h"
#include "base/scalar.h"
#include "carom/carom.h"

// The wheels of a body, if it is a vehicle. The pen has the frame of its origin.
CRM_INTERNAL void crmd_draw_wheels(const crmd_world *world, int body, const crmd_pen *pen);

// The wheels of every vehicle, and with CRM_DRAW_CONTACTS the force on each: two radii long for its load at rest.
CRM_INTERNAL void crmd_draw_vehicles(const crmd_world *world, const crmd_draw *draw, uint32_t show,
                                     crm_color force_color);
