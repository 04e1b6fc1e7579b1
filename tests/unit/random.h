// Seeded random numbers, vectors and rotations for tests, in either dimension.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "math/vector.h"

typedef struct random_source {
    uint64_t state;
} random_source;

// SplitMix64 (Steele, Lea and Flood, 2014).
CRM_INLINE uint64_t random_bits(random_source *source) {
    uint64_t z = source->state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

// From zero up to, but not including, `count`.
CRM_INLINE int random_int(random_source *source, int count) { return (int)(random_bits(source) % (uint64_t)count); }

CRM_INLINE float random_float(random_source *source, float low, float high) {
    return low + (high - low) * ((float)(random_bits(source) >> 40) / 16777216.0f);
}

// Each coordinate is between `low` and `high`.
CRM_MAYBE_UNUSED static crmd_vec random_vec(random_source *source, float low, float high) {
    crmd_vec v = crmd_zero();
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        v = crmd_add_scaled(v, crmd_unit(axis), random_float(source, low, high));
    return v;
}

CRM_MAYBE_UNUSED static crmd_vec random_direction(random_source *source) {
    for (;;) {
        const crmd_vec v = random_vec(source, -1, 1);
        if (crmd_length(v) > 0.1f && crmd_length(v) <= 1) return crmd_direction(v, v);
    }
}

// Each component is between -size and size.
CRM_MAYBE_UNUSED static crmd_spin random_spin(random_source *source, float size) {
    crmd_spin w = crmd_spin_zero();
    for (int axis = 0; axis < CRMD_SPIN_AXES; axis++)
        w = crmd_spin_add_scaled(w, crmd_spin_unit(axis), random_float(source, -size, size));
    return w;
}

CRM_MAYBE_UNUSED static crmd_rot random_rot(random_source *source) {
    const crmd_rot first = crmd_rot_exp(random_spin(source, CRM_PI));
    return crmd_rot_turn(first, random_spin(source, CRM_PI));
}
