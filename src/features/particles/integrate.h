// Moves a run of particles through a step, eight at a time, by velocity Verlet: half a kick, a drift, and half a kick
// from the forces where they end up.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "features/particles/records.h"
#include "world/world.h"

// Small enough to stay in the first cache between its passes.
enum { CRMD_RUN = 256, CRMD_RUN_BLOCKS = CRMD_RUN / CRM_LANES };

typedef struct crmd_particle_run {
    const crmd_world *world;
    const crmd_particle_set *swarm;
    int first, count;
    float age, younger; // s that the first is to move, and by how much less each next one does
} crmd_particle_run;

// Items are runs of the one that is given, which may be of any length.
CRM_INTERNAL void crmd_advance_task(void *context, int begin, int end, int worker);
