// Sweeps points against shapes. Each sweep covers all that the point did in the substep, the pull of its sticks
// included, and is made in the shape's own moving frame.
#pragma once

#include "base/scalar.h"
#include "collision/pairs.h"
#include "features/rigs/records.h"
#include "world/records.h"

CRM_INLINE bool crmd_rig_should_collide(const crmd_rig_record *rig, const crmd_shape_record *shape) {
    return !shape->sensor && crmd_filters_collide(rig->filter, shape->filter);
}

// Lets points and dynamic bodies push each other, and then stops points at static and kinematic shapes.
CRM_INTERNAL void crmd_collide_points(const crmd_rig_substep *substep);
