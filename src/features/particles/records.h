// What a world stores about each set of particles. Each coordinate is an array of its own, which SIMD loads read
// directly.
#pragma once

#include "base/lanes.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "math/vector.h"
#include "world/world.h"

#include <string.h>

// In one set.
enum { CRMD_MAX_PARTICLES = 1 << 24 };

// A set's columns: one for each axis of position, then of velocity, then the seconds that are left to live, then each
// axis of the base point that the position is measured from. That catches up when a particle has gone far from it.
enum {
    CRMD_PARTICLE_VELOCITY = CRMD_DIMENSIONS,
    CRMD_PARTICLE_LIFE = 2 * CRMD_DIMENSIONS,
    CRMD_PARTICLE_BASE,
    CRMD_PARTICLE_COLUMNS = CRMD_PARTICLE_BASE + CRMD_PARTICLE_VELOCITY
};

typedef struct crmd_particle_set {
    crmd_particles_def def;   // with its defaults filled in, and its density in the world's unit
    crmd_dvec emitter_origin; // what the position of an emitter with no body is measured from
    float *columns;           // one block; null if the slot is free
    int stride;               // floats from one column to the next
    int count;
    bool has_lifetimes;    // some particle has had a lifetime
    float emit_remainder;  // the fraction of a particle that the emitter has yet to emit
    uint64_t random_state; // of the emitter's generator
} crmd_particle_set;

struct crmd_particle_sets {
    crm_slots slots;
    CRM_ARRAY(crmd_particle_set) all; // by slot
};

// A SIMD load may read past the last particle. An odd number of cache lines also keeps the columns out of each other's
// cache sets.
CRM_INLINE int crmd_particle_set_stride(int capacity) { return ((capacity + CRM_LANES) / 32 + 1) * 32 + 16; }

// Bytes in a set's block.
CRM_INLINE size_t crmd_particle_set_size(int stride) { return (size_t)stride * CRMD_PARTICLE_COLUMNS * sizeof(float); }

CRM_INLINE float *crmd_particle_column(const crmd_particle_set *set, int column) {
    return set->columns + (size_t)column * (size_t)set->stride;
}

// A particle's position from its base if `first_column` is zero, or else its velocity or that base.
CRM_INLINE crmd_vec crmd_particle_get(const crmd_particle_set *set, int first_column, int index) {
    float parts[CRMD_DIMENSIONS];
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) parts[axis] =
        crmd_particle_column(set, first_column + axis)[index];
    crmd_vec v;
    memcpy(&v, parts, sizeof v);
    return v;
}

CRM_INLINE void crmd_particle_put(const crmd_particle_set *set, int first_column, int index, crmd_vec v) {
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        crmd_particle_column(set, first_column + axis)[index] = crmd_at(v, axis);
}

// Gets and sets where a particle is in the world.
CRM_INLINE crmd_dvec crmd_particle_point(const crmd_particle_set *set, int index) {
    return crmd_point_at(crmd_dvec_of(crmd_particle_get(set, CRMD_PARTICLE_BASE, index)),
                         crmd_particle_get(set, 0, index));
}
CRM_INLINE void crmd_place_particle(const crmd_particle_set *set, int index, crmd_dvec point) {
    crmd_particle_put(set, CRMD_PARTICLE_BASE, index, crmd_dvec_round(point));
    crmd_particle_put(set, 0, index, crmd_dvec_residual(point));
}

CRM_INLINE void crmd_particle_copy(const crmd_particle_set *set, int to, int from) {
    for (int column = 0; column < CRMD_PARTICLE_COLUMNS; column++)
        crmd_particle_column(set, column)[to] = crmd_particle_column(set, column)[from];
}

// The set after `index` that exists, or zero.
CRM_INTERNAL int crmd_next_particle_set(const crmd_world *world, int index);

// In all sets, up to INT32_MAX.
CRM_INTERNAL int crmd_count_particles(const crmd_world *world);

// Leaves the world as one that has never had particles.
CRM_INTERNAL void crmd_release_particle_sets(crmd_world *world);

// Each of these is false, with the reason reported, if a field is out of range.
CRM_INTERNAL bool crmd_check_emitter(const crmd_world *world, crm_call call, const crmd_emitter *emitter);
CRM_INTERNAL bool crmd_check_particles_def(const crmd_world *world, crm_call call, const crmd_particles_def *def);

// Makes room for one more set. False when memory runs out.
CRM_INTERNAL bool crmd_reserve_particle_set(crmd_world *world);
