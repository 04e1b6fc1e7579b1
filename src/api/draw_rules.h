// Draws what contact rules (carom/contacts.h) add to a picture of the world.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"

// The colour of a shape that gives way.
CRM_MAYBE_UNUSED static const crm_color crmd_brittle_color = {205, 120, 90, 255};

// With the shapes, an arrow along each surface_velocity. With the joints, a line between bodies that ignore each other.
// A `view` that is not null leaves out what is outside it.
CRM_INTERNAL void crmd_draw_rules(const crmd_world *world, const crmd_draw *draw, uint32_t show,
                                  const crmd_bounds *view);
