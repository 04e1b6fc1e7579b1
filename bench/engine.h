// What the benchmark needs from a physics engine in one dimension.
#pragma once

#include "scene.h"

#include <carom2d.h> // for crm_stats, which has no dimension

typedef struct engine {
    const char *name;
    void *(*create)(const scene *s, int threads);
    void (*step)(void *simulation);
    vector (*point)(void *simulation, int body, vector local); // in the world; z is zero in 2D
    vector (*velocity)(void *simulation, int body);            // likewise
    void (*set_velocity)(void *simulation, int body, vector velocity);
    void (*destroy)(void *simulation);
    // The fraction of the first hit, or 1. A shape that the ray starts in is passed through. May be null.
    float (*cast_ray)(void *simulation, vector origin, vector translation);

    // Carom only; null for the peers.
    crm_stats (*stats)(void *simulation);
    double (*kinetic_energy)(void *simulation);
    const char *(*simd_name)(void);

    // Sets the controls of a car. Null for an engine that has no vehicles.
    void (*drive)(void *simulation, int body, float throttle, float steering);
} engine;

extern const engine crm2_bench_engine, crm3_bench_engine;

// Linked in only when the peer is installed.
extern const engine box2d_engine, box3d_engine, jolt_engine;
