// The scenes that are timed, each with a measure of whether an engine got it right.
#pragma once

#include "engine.h"
#include "props.h"
#include "quality.h"

typedef struct workload {
    const char *name;
    void (*build)(scene *s, rng *random); // `s` is empty but for its dimensions and Earth's gravity
    const char *quality_name;
    double (*quality)(const scene *s, const outcome *end);
    bool core;    // one of the five that the headline ratio covers
    bool resting; // nothing in it is fast, so the impact pass should cost next to nothing
    // The game's own code, which runs before each timed step and is not timed. May be null.
    void (*play)(const scene *s, const engine *runner, void *simulation, int step);
} workload;

// Each stresses one part of an engine.
enum { WORKLOADS = 9 };
extern const workload workloads[WORKLOADS];

// Scenes from different kinds of game.
enum { GAMES = 8 };
extern const workload games[GAMES];

// More of those. Never profile or tune on them: they show whether a gain on the others carries over.
enum { HELD_OUT_GAMES = 4 };
extern const workload held_out_games[HELD_OUT_GAMES];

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
