// Finds the bodies that a rig is tied to, or whose shapes are near its points.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/rigs/records.h"
#include "world/world.h"

// Called for each such shape or tie, with the handle of the shape or of the tied body.
typedef void crmd_rig_neighbor_visitor(void *context, int body, uint64_t handle);

// A shape is near if the rig collides with it, and its fat AABB is within `reach` of touching a point.
CRM_INTERNAL void crmd_visit_rig_neighbors(const crmd_world *world, const crmd_rig_record *rig, float reach,
                                           crmd_rig_neighbor_visitor *visit, void *context);
