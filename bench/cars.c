// A hundred cars drive over hills for ten seconds, each in a gentle bend of its own, on meshes of two sizes.
#include "cars.h"

#include "memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CAR_ROWS = 10 };

// m: the ground is a square that begins this far before the first car, and has room for them all.
#define GROUND_START (-30.0f)
#define GROUND_SIDE 200.0f

static float hill_height(float x, float z) {
    return 0.8f * sinf(0.2f * x) * cosf(0.15f * z) + 0.03f * sinf(1.1f * x + z);
}

static void add_hills(scene *s, float cell) {
    const int cells = (int)(GROUND_SIDE / cell), side = cells + 1;
    s->ground_vertex_count = side * side;
    s->ground_vertices = memory_or_exit(calloc((size_t)s->ground_vertex_count, sizeof(vector)));
    for (int i = 0; i < s->ground_vertex_count; i++) {
        const int column = i / side, row = i % side;
        const float x = GROUND_START + cell * (float)column, z = GROUND_START + cell * (float)row;
        s->ground_vertices[i] = (vector){x, hill_height(x, z), z};
    }
    const int steps[6] = {0, 1, side, 1, side + 1, side};
    s->ground_triangle_count = 2 * cells * cells;
    s->ground_indices = memory_or_exit(calloc((size_t)s->ground_triangle_count, 3 * sizeof(int)));
    for (int i = 0; i < 3 * s->ground_triangle_count; i++) s->ground_indices[i] = i / 6 + i / 6 / cells + steps[i % 6];
}

static void add_cars(scene *s, rng *random, float cell) {
    scene_shape chassis = box_shape((vector){4.2f, 0.6f, 1.8f});
    chassis.density = 1200 / (chassis.size.x * chassis.size.y * chassis.size.z);
    add_hills(s, cell);
    s->warm_up = 30;
    s->steps = 600;
    for (int i = 0; i < CAR_ROWS * CAR_ROWS; i++) {
        const int row = i / CAR_ROWS;
        const float x = 8 * (float)row, z = 13 * (float)(i % CAR_ROWS) + 6 * (float)(row % 2);
        scene_body *body = scene_add_body(s, BODY_DYNAMIC, (vector){x, hill_height(x, z) + 0.9f, z});
        body->car = body->judged = true;
        body->velocity.x = 6;
        body->steering = uniform(random, 0.005f, 0.01f);
        scene_add_shape(s, chassis);
    }
}

static void build_coarse(scene *s, rng *random) { add_cars(s, random, 2); }
static void build_fine(scene *s, rng *random) { add_cars(s, random, 0.5f); }

static void build_coarse_with_rays(scene *s, rng *random) {
    build_coarse(s, random);
    s->ray_wheels = true;
}

static void build_fine_with_rays(scene *s, rng *random) {
    build_fine(s, random);
    s->ray_wheels = true;
}

// Every driver holds 8 m/s, so that each engine's cars cover the same ground.
static void play_cars(const scene *s, const engine *runner, void *simulation, int step) {
    (void)step;
    for (int i = 0; i < s->body_count; i++) {
        const float speed = (float)distance_between(runner->velocity(simulation, i), (vector){0});
        runner->drive(simulation, i, fminf(fmaxf(8.5f - speed, 0), 1), s->bodies[i].steering);
    }
}

bool run_cars(comparison row, settings how) {
    static const workload meshes[2][2] = {{{"2 m", build_coarse, "", mean_travel, .play = play_cars},
                                           {"2 m", build_coarse_with_rays, "", mean_travel, .play = play_cars}},
                                          {{"0.5 m", build_fine, "", mean_travel, .play = play_cars},
                                           {"0.5 m", build_fine_with_rays, "", mean_travel, .play = play_cars}}};
    int count = 0;
    for (int i = 0; i < row.engine_count; i++)
        if (row.engines[i]->drive) row.engines[count++] = row.engines[i];
    if (!count) return true;
    printf("\n%d cars on a mesh in 3D\n%-6s %-6s %-10s %8s %8s %9s\n", CAR_ROWS * CAR_ROWS, "cells", "engine", "wheels",
           "ms/step", "99%", "travel m");
    bool finished = true;
    for (int pass = 0; pass < 4; pass++) {
        const bool rays = pass % 2;
        if (rays && strcmp(row.engines[count - 1]->name, "Jolt") != 0) continue;
        const workload *work = &meshes[pass / 2][rays];
        const int first = rays ? count - 1 : 0;
        measure(work, 3, row.engines + first, count - first, how, row.results + first);
        for (int i = first; i < count; i++) {
            const measurement *result = &row.results[i];
            printf("%-6s %-6s %-10s %8.3f %8.3f %9.1f\n", work->name, row.engines[i]->name, rays ? "rays" : "shapes",
                   result->mean_ms, result->percentile_99_ms, result->quality);
            finished &= result->finished;
        }
    }
    return finished;
}
