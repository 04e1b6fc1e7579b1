// Works out each body's pull for a step: what its effects and the regions that it is in do to it.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "world/records.h"
#include "world/world.h"

CRM_INLINE crmd_bounds crmd_body_surround(const crmd_world *world, int body, crmd_vec center) {
    const crmd_body_sweep *sweep = &world->bodies.sweep[body];
    return crmd_bounds_grow(crmd_bounds_make(center, center), sweep->max_extent + sweep->convex_radius);
}

CRM_INLINE uint32_t crmd_body_layers(const crmd_world *world, int body) {
    const int shape = world->bodies.record[body].first_shape;
    return shape ? world->shapes.record[shape].filter.layers : 1;
}

CRM_INTERNAL void crmd_compute_field_force(const crmd_world *world, int body);

// A sleeping body keeps its last pull, for the step in which something wakes it.
CRM_INTERNAL void crmd_compute_field_forces(crmd_world *world);

CRM_INTERNAL void crmd_finish_forces(crmd_world *world);
