// Sweeps one particle through a step, and bounces it off what it hits. The bodies have already moved.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "world/records.h"
#include "world/world.h"

#include <float.h>

// Metres that a particle is put clear of a surface. It is stopped again only when half of that is gone, so it slides
// over seams, and rounding cannot take it through.
#define CRMD_PARTICLE_SKIN 0.0002f

CRM_INLINE bool crmd_stops_particles(const crmd_shape_record *shape, const crmd_particles_def *def) {
    return !shape->sensor && crmd_filters_collide(def->filter, shape->filter);
}

// Visits the shapes whose AABBs overlap `box`.
CRM_INTERNAL void crmd_visit_shapes_in(const crmd_world *world, crmd_bounds box, void (*visit)(void *, int),
                                       void *context);

// The skin, with an allowance for rounding at coordinates up to `max_coordinate`.
CRM_INLINE float crmd_particle_skin(const crmd_world *world, float max_coordinate) {
    return CRMD_PARTICLE_SKIN * world->unit + 16 * FLT_EPSILON * max_coordinate;
}

// Takes a particle from where it starts its last `seconds` of the step. `velocity` is its mean over that time had it
// hit nothing, and `half_kick` the velocity that forces add in half of it. Returns false, with nothing changed, if it
// does hit nothing. Otherwise `velocity` becomes the final velocity less `half_kick`, which the caller is still to add.
CRM_INTERNAL bool crmd_bounce_particle(const crmd_world *world, const crmd_particles_def *def, float seconds,
                                       crmd_vec half_kick, crmd_dvec base, crmd_vec *position, crmd_vec *velocity);
