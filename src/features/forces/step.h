// Computes each body's field force for a step: the acceleration, torque and damping that it gets from its effects and
// from the regions that it is in.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "world/records.h"
#include "world/world.h"

// An AABB, measured like a region's, that holds a body at any rotation with its centre of mass near `center`.
CRM_INLINE crmd_bounds crmd_body_sphere_aabb(const crmd_world *world, int body, crmd_dvec center, float margin) {
    const crmd_vec half =
        crmd_splat(world->bodies.sweep[body].max_extent + world->bodies.sweep[body].convex_radius + margin);
    return crmd_bounds_rebase(crmd_bounds_make(crmd_neg(half), half), center, crmd_dvec_zero());
}

// The layers by which regions ignore a body: those of its first shape.
CRM_INLINE uint32_t crmd_body_layers(const crmd_world *world, int body) {
    const int shape = world->bodies.record[body].first_shape;
    return shape ? world->shapes.record[shape].filter.layers : 1;
}

// For one dynamic body, in a world that has a force table.
CRM_INTERNAL void crmd_compute_field_force(const crmd_world *world, int body);

// For all awake dynamic bodies. A sleeping body keeps its last field force, for the step in which something wakes it.
CRM_INTERNAL void crmd_compute_field_forces(crmd_world *world);

// Stores the roll that each rolling ball has at the end of the step.
CRM_INTERNAL void crmd_finish_forces(crmd_world *world);
