// Casts the same random rays through the workloads' scenes, held still, on each engine.
#include "rays.h"

#include "memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RAYS = 100000 };

// Of a ray's length: engines whose mean hit differs by more have not done the same work.
#define AGREEMENT 0.002

typedef struct ray {
    vector origin, translation;
} ray;

typedef struct target {
    const char *workload;
    bool fixed; // every body is made static
} target;

static const target targets[] = {
    {"pile", true}, {"pile", false}, {"pyramids", false}, {"ragdolls", false}, {"terrain", false}};

static double now_ns(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

// From anywhere among the bodies, in any direction.
static void aim(ray *rays, const scene *s, float length, rng *random) {
    vector low = s->bodies[0].position, high = low;
    for (int i = 1; i < s->body_count; i++) {
        const vector at = s->bodies[i].position;
        low = (vector){fminf(low.x, at.x), fminf(low.y, at.y), fminf(low.z, at.z)};
        high = (vector){fmaxf(high.x, at.x), fmaxf(high.y, at.y), fmaxf(high.z, at.z)};
    }
    const float deep = s->dimensions == 3;
    for (int i = 0; i < RAYS; i++) {
        rays[i].origin.x = uniform(random, low.x - 1, high.x + 1);
        rays[i].origin.y = uniform(random, low.y + 1, high.y + 1);
        rays[i].origin.z = deep * uniform(random, low.z - 1, high.z + 1);
        const float angle = uniform(random, 0, 6.2831853f), z = deep * uniform(random, -1, 1);
        const float across = length * sqrtf(1 - z * z);
        rays[i].translation = (vector){across * cosf(angle), across * sinf(angle), length * z};
    }
}

// The engines take turns, and each is given its quickest pass: noise only ever adds time.
static bool compare(const char *name, float length, const ray *rays, const engine *const *engines, void *const *worlds,
                    int engine_count, int repeats) {
    double quickest[MAX_ENGINES], fractions[MAX_ENGINES] = {0};
    int hits = 0;
    for (int i = 0; i < MAX_ENGINES; i++) quickest[i] = INFINITY;
    for (int pass = 0; pass < repeats * engine_count; pass++) {
        const int which = pass % engine_count;
        const double start = now_ns();
        double sum = 0;
        hits = 0;
        for (int i = 0; i < RAYS; i++) {
            const float fraction = engines[which]->cast_ray(worlds[which], rays[i].origin, rays[i].translation);
            sum += fraction;
            hits += fraction < 1;
        }
        quickest[which] = fmin(quickest[which], (now_ns() - start) / RAYS);
        fractions[which] = sum / RAYS;
    }
    bool agree = true;
    printf("%-14s %4.0f m %5.0f%%", name, (double)length, 100.0 * hits / RAYS);
    for (int i = 0; i < engine_count; i++) printf(" %9.0f", quickest[i]);
    for (int i = 1; i < engine_count; i++) {
        const bool same = fabs(fractions[i] - fractions[0]) <= AGREEMENT;
        printf(" %8.2fx%s", quickest[i] / quickest[0], same ? "" : " (different hits)");
        agree &= same;
    }
    putchar('\n');
    return agree;
}

static bool run_target(const workload *work, bool fixed, int dimensions, const engine *const *engines, int engine_count,
                       settings how) {
    scene s = workload_scene(work, dimensions, how.seed);
    s.gravity = 0;
    for (int i = 0; i < s.body_count; i++) {
        s.bodies[i].velocity = (vector){0};
        if (fixed) s.bodies[i].kind = BODY_STATIC;
    }
    // A step lets each engine tidy its trees.
    void *worlds[MAX_ENGINES] = {0};
    for (int i = 0; i < engine_count; i++) engines[i]->step(worlds[i] = engines[i]->create(&s, 1));
    char name[32];
    snprintf(name, sizeof name, "%s%s", work->name, fixed ? ", static" : "");
    ray *rays = memory_or_exit(malloc(RAYS * sizeof *rays));
    rng random = {how.seed};
    bool agree = true;
    for (int length = 2; length <= 50; length *= 25) {
        aim(rays, &s, (float)length, &random);
        agree &= compare(name, (float)length, rays, engines, worlds, engine_count, how.repeats);
    }
    free(rays);
    for (int i = 0; i < engine_count; i++) engines[i]->destroy(worlds[i]);
    scene_release(&s);
    return agree;
}

bool run_rays(int dimensions, const engine *const *engines, int engine_count, settings how) {
    if (!engine_count) return true;
    printf("\nFirst hit of a ray in %dD, in ns\n%-14s %6s %6s", dimensions, "scene", "length", "hit");
    for (int i = 0; i < engine_count; i++) printf(" %9s", engines[i]->name);
    puts(engine_count > 1 ? "  speed-up" : "");
    bool agree = true;
    for (size_t row = 0; row < sizeof targets / sizeof *targets; row++)
        for (int i = 0; i < WORKLOADS; i++)
            if (strcmp(workloads[i].name, targets[row].workload) == 0)
                agree &= run_target(&workloads[i], targets[row].fixed, dimensions, engines, engine_count, how);
    return agree;
}
