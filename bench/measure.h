// Times engines on a workload.
#pragma once

#include "engine.h"
#include "workloads.h"

enum { MAX_REPEATS = 99, MAX_ENGINES = 3 };

typedef struct settings {
    int threads, repeats;
    uint64_t seed;
    bool in_process; // no child processes, for a profiler's sake
} settings;

// Carom's own statistics, as means per step.
typedef struct stage_means {
    double pairs_ms, contacts_ms, solve_ms, impacts_ms, finish_ms, step_ms;
    double awake_bodies, pairs, contacts, islands, impacts, lost_time;
} stage_means;

typedef struct measurement {
    bool finished; // false, with the rest zero, when a run crashed
    int dynamic_bodies, joints, steps;
    double mean_ms, percentile_99_ms; // inside the step only
    double create_ms;
    size_t peak_bytes; // zero for Jolt, whose tables have the size that its caller guesses
    double quality;
    int bodies_left;
    double widest_gap;   // m between the two anchors of any joint, after any step
    stage_means stages;  // Carom only
    double energy_ratio; // Carom only: kinetic energy at the end over that at the start, if it had any
} measurement;

// Runs the engines in turn, again and again, so that a noisy spell on the machine falls on all of them. Each one's
// result is its run with the median time; of two in the middle, the slower.
void measure(const workload *work, int dimensions, const engine *const *engines, int engine_count, settings how,
             measurement *results);

// The distance in m between a joint's two anchors.
double joint_gap(const scene *s, const engine *runner, void *simulation, const scene_joint *joint);
