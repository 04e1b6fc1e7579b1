// Moves particles through a step, eight at a time, by velocity Verlet: half a step's change of velocity (a half kick),
// the change of position, and another half kick from the forces where they end up.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "features/particles/records.h"
#include "world/world.h"

// A run is a range of consecutive particles. One of this length stays in the L1 cache between its passes.
enum { CRMD_PARTICLE_RUN = 256, CRMD_PARTICLE_RUN_BLOCKS = CRMD_PARTICLE_RUN / CRM_LANES };

typedef struct crmd_particle_run {
    const crmd_world *world;
    const crmd_particle_set *set;
    int first, count;
    float seconds;        // for which the first is to move
    float birth_interval; // s by which each next one moves less; zero but for those born in this step
} crmd_particle_run;

// A parallel task whose context is a run of any length. Its items are that run's parts of CRMD_PARTICLE_RUN particles.
CRM_INTERNAL void crmd_advance_particles_task(void *context, int begin, int end, int worker);
