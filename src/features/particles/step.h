// Takes each set of particles through a step: the living move, the dead go, and the emitter adds more.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/particles/records.h"
#include "world/world.h"

// Runs that are worth a thread's while, and particles that are worth waking one for.
enum { CRMD_RUN_GRAIN = 8, CRMD_PARALLEL_PARTICLES = 20000 };

// Adds a particle, for which there is room. `body` is the emitter's or zero, and `ago` the share of the latest step
// that has passed since the birth.
CRM_INTERNAL void crmd_bear_particle(const crmd_world *world, crmd_particle_set *set, const crmd_emitter *emitter,
                                     int body, float ago);

// It comes after all that can fail, and before any body falls asleep.
CRM_INTERNAL void crmd_step_particles(crmd_world *world);

CRM_INTERNAL void crmd_blast_particles(const crmd_world *world, const crmd_explosion *explosion);

CRM_INTERNAL uint64_t crmd_hash_particles(const crmd_world *world, uint64_t hash);
