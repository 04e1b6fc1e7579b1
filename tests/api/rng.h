// Seeded random numbers that are the same with every compiler.
#pragma once

#include "dimension.h"

// C leaves the order of a call's arguments and of an initialiser's fields open, so draw once in each.
typedef struct rng {
    uint64_t state;
} rng;

// Steele, Lea and Flood's SplitMix64.
static inline double uniform(rng *random, double low, double high) {
    uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return low + (high - low) * (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

// Each factor of ten is as likely as the next.
static inline double log_uniform(rng *random, double low, double high) {
    return exp(uniform(random, log(low), log(high)));
}

static inline int below(rng *random, int count) { return (int)uniform(random, 0, count); }

static inline crmd_vec in_cube(rng *random, double half_side) {
    double parts[3];
    for (int i = 0; i < 3; i++) parts[i] = uniform(random, -half_side, half_side);
    return xyz(parts[0], parts[1], parts[2]);
}

static inline crmd_vec on_sphere(rng *random, double radius) {
    for (;;) {
        const crmd_vec v = in_cube(random, 1);
        const float length = crmd_length(v);
        if (length > 0.1f && length < 1) return crmd_scale(v, (float)radius / length);
    }
}

// About any axis, and no faster than `limit`.
static inline crmd_spin any_spin(rng *random, double limit) {
    const crmd_vec v = on_sphere(random, uniform(random, 0, limit));
    return IS_3D ? spin_xyz(v.x, v.y, crmd_at(v, 2)) : spin_z(copysign(crmd_length(v), v.x));
}

static inline crmd_rotation any_rotation(rng *random) { return turned(any_spin(random, PI)); }
