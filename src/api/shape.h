// The public functions on shapes.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/records.h"
#include "world/world.h"

// Does all that can fail in making a shape from a checked definition, so that crmd_attach_shape cannot.
CRM_INTERNAL bool crmd_prepare_shape(crmd_world *world, crm_call call, const crmd_shape_def *def, bool moves,
                                     crmd_shape_record *shape);

CRM_INTERNAL int crmd_attach_shape(crmd_world *world, int body, const crmd_shape_record *prepared);

// The shape has no pairs left.
CRM_INTERNAL void crmd_detach_shape(crmd_world *world, int shape);
