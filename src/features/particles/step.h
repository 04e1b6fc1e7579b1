// Takes each set of particles through a step: they move, those whose life is over are removed, and the emitter adds
// more.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/particles/records.h"
#include "world/world.h"

// Particles that are worth waking a thread for.
enum { CRMD_PARALLEL_PARTICLES = 20000 };

// Adds a particle, for which there is room. `body` is the emitter's or zero, and `ago` the fraction of the latest step
// that has passed since the birth.
CRM_INTERNAL void crmd_emit_particle(const crmd_world *world, crmd_particle_set *set, const crmd_emitter *emitter,
                                     crmd_dvec origin, int body, float ago);

// It comes after all that can fail, and before any body falls asleep.
CRM_INTERNAL void crmd_step_particles(crmd_world *world);

// Gives particles an explosion's speed, which falls linearly to zero at its radius.
CRM_INTERNAL void crmd_apply_explosion_to_particles(const crmd_world *world, const crmd_explosion *explosion);

CRM_INTERNAL uint64_t crmd_hash_particles(const crmd_world *world, uint64_t hash);
