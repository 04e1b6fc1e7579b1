// Adds shapes to bodies and removes them, for the public functions on both.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/pieces.h"
#include "world/records.h"
#include "world/world.h"

// One shape, or one for each of some pieces.
typedef struct crmd_prepared_shape {
    crmd_shape_record record;     // or what the pieces have in common, with the frame of their geometry
    crmd_shape_setting setting;   // likewise
    crmd_pieces pieces;           // that were built for this use
    crmd_shared_geometry *shared; // whose pieces are used instead
} crmd_prepared_shape;

// Does all that can fail in making shapes from a checked definition, so that crmd_attach_prepared cannot.
// `moves` is whether their body is dynamic or kinematic.
CRM_INTERNAL bool crmd_prepare_shape(crmd_world *world, crm_call call, const crmd_shape_def *def, bool moves,
                                     crmd_prepared_shape *prepared);

// Adds what was prepared to a body, and returns the index of the first shape.
CRM_INTERNAL int crmd_attach_prepared(crmd_world *world, int body, crmd_prepared_shape *prepared);

// Adds one shape, for which there is room, to a body, with its mass and its proxy. Returns its index.
CRM_INTERNAL int crmd_attach_shape(crmd_world *world, int body, const crmd_shape_record *prepared,
                                   const crmd_shape_setting *setting);

// Removes a shape that has no pairs left, and frees it. The body's mass is the caller's to update.
CRM_INTERNAL void crmd_detach_shape(crmd_world *world, int shape);
