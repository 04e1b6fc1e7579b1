// The scenes that are timed, each with a measure of whether an engine got it right.
#pragma once

#include "scene.h"

#include <stdint.h>

// Seeded random numbers that are the same on every machine.
typedef struct rng {
    uint64_t state;
} rng;

float uniform(rng *random, float low, float high);

typedef struct workload {
    const char *name;
    void (*build)(scene *s, rng *random); // `s` is empty but for its dimensions and Earth's gravity
    const char *quality_name;
    double (*quality)(const scene *s, const vector *final_positions);
    bool core;    // one of the five that the headline ratio covers
    bool resting; // nothing in it is fast, so the impact pass should cost next to nothing
} workload;

extern const workload workloads[];
extern const int workload_count;

// Elastic, frictionless balls in closed rooms: the same density and speed at three sizes, smallest first.
enum { GAS_SIZES = 3 };
extern const workload gases[GAS_SIZES];

// The same at two sizes, a factor of ten apart.
extern const workload piles[2], stacks[2];

// A few bodies alone, and beside a great many that sleep or are static.
extern const workload bystanders[2];

// Ten thousand bodies and one step.
extern const workload creation;

scene workload_scene(const workload *work, int dimensions, uint64_t seed);

// How many bodies ended outside the scene's bin or room; zero when it has neither.
int bodies_that_left(const scene *s, const vector *final_positions);
