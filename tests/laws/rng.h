// Seeded random numbers (SplitMix64; Steele, Lea and Flood, 2014).
//
// C leaves the order of a function's arguments, and of an operator's operands, to the compiler. Draw at most once in
// each statement, so that a seed gives the same world with every compiler.
#pragma once

#include "vector.h"

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t hash_pair(uint64_t a, uint64_t b) {
    uint64_t z = a + 0x9e3779b97f4a7c15U * (b + 1);
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

static inline uint64_t random_bits(rng *r) {
    r->state += 0x9e3779b97f4a7c15U;
    return hash_pair(r->state, 0);
}

static inline double uniform(rng *r, double low, double high) {
    return low + (high - low) * (double)(random_bits(r) >> 11) * 0x1p-53;
}
static inline double log_uniform(rng *r, double low, double high) { return exp(uniform(r, log(low), log(high))); }
static inline bool chance(rng *r, double probability) { return uniform(r, 0, 1) < probability; }
static inline int below(rng *r, int count) { return (int)(random_bits(r) % (uint64_t)count); }
static inline double random_sign(rng *r) { return chance(r, 0.5) ? 1 : -1; }

// A point of the unit ball, which is a disc in 2D.
static inline vec3 random_in_ball(rng *r) {
    for (;;) {
        vec3 point = {0};
        point.x = uniform(r, -1, 1);
        point.y = uniform(r, -1, 1);
        if (IS_3D) point.z = uniform(r, -1, 1);
        if (length(point) <= 1) return point;
    }
}

static inline vec3 random_vector(rng *r, double most) { return scale(random_in_ball(r), most); }
static inline vec3 random_direction(rng *r) { return unit(random_in_ball(r)); }
static inline vec3 random_spin(rng *r, double most) {
    return IS_3D ? random_vector(r, most) : xyz(0, 0, uniform(r, -most, most));
}
static inline crmd_rotation random_rotation(rng *r) { return to_rotation(random_spin(r, PI)); }
