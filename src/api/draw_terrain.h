// Draws terrain and one-way shapes. Only what is in the view is looked at.
#pragma once

#include "api/pen.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "world/records.h"
#include "world/world.h"

CRM_MAYBE_UNUSED static const crm_color crmd_sensor_color = {100, 235, 140, 96};

// A one-way shape is faint, with an arrow to its solid side.
CRM_INTERNAL void crmd_outline_part(const crmd_pen *given, const crmd_convex *convex, crmd_vec one_way);

// `view` is an AABB in the world, and the pen has the shape's frame.
CRM_INTERNAL void crmd_draw_terrain(const crmd_world *world, const crmd_shape_record *shape, const crmd_pen *pen,
                                    crmd_bounds view);
