// Adds shapes to bodies and removes them, for the public functions on both.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/records.h"
#include "world/world.h"

// Does all that can fail in making a shape from a checked definition, so that crmd_attach_shape cannot.
// `moves` is whether its body is dynamic or kinematic.
CRM_INTERNAL bool crmd_prepare_shape(crmd_world *world, crm_call call, const crmd_shape_def *def, bool moves,
                                     crmd_shape_record *shape);

// Adds a prepared shape to a body, with its mass and its proxy, and returns its index.
CRM_INTERNAL int crmd_attach_shape(crmd_world *world, int body, const crmd_shape_record *prepared);

// Removes a shape that has no pairs left, and frees it. The body's mass is the caller's to update.
CRM_INTERNAL void crmd_detach_shape(crmd_world *world, int shape);
