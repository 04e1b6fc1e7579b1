// A scene grows sideways with its count, so that each small body has the same depth and load at any size.
#include "scaled_scene.h"

#include "../rng.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const layout_names[LAYOUTS] = {"a layer",      "a heap", "rain", "overlapping",
                                                  "at one point", "chains", "hung", "a compound"};
static const char *const carrier_names[CARRIERS] = {"the floor alone", "a deck", "a lid", "a kinematic deck",
                                                    "a plough"};
static const char *const shape_names[] = {"balls", "boxes", "capsules"};

scaled_scene random_scaled_scene(uint64_t seed) {
    static const double steps[] = {1.0 / 60, 1.0 / 60, 1.0 / 60, 1.0 / 30, 1.0 / 144, 0.25};
    static const double restitutions[] = {0, 0, 0.3, 0.8};
    rng r = {seed};
    scaled_scene s = {.seed = seed};
    s.layout = (layout)below(&r, LAYOUTS);
    s.carrier = (carrier)below(&r, CARRIERS);
    s.shape = below(&r, 3);
    s.size = log_uniform(&r, 0.1, 1);
    s.mass_ratio = log_uniform(&r, 0.1, 30);
    s.speed = log_uniform(&r, 1, 15);
    s.restitution = restitutions[below(&r, 4)];
    s.friction = uniform(&r, 0, 0.8);
    s.step = steps[below(&r, 6)];
    if (s.layout == HUNG) s.carrier = LID;
    return s;
}

void print_scaled_scene(const scaled_scene *s) {
    printf("seed %llu: %.2f m %s, %s, with %s (%.1f times their mass, %.0f m/s), restitution %.1f, %.0f Hz",
           (unsigned long long)s->seed, s->size, shape_names[s->shape], layout_names[s->layout],
           carrier_names[s->carrier], s->mass_ratio, s->speed, s->restitution, 1 / s->step);
}

// Where the small bodies are: rows and columns of cells, some layers deep, from the height `base` up.
typedef struct grid {
    int columns, rows, layers;
    double pitch, base;
} grid;

static grid grid_for(const scaled_scene *s, int count) {
    const bool deep = s->layout == HEAP || s->layout == RAIN || s->layout == OVERLAPPING;
    grid g = {.layers = deep ? 5 : 1, .pitch = 1.05 * s->size};
    if (s->layout == RAIN || s->layout == HUNG) g.pitch = 1.6 * s->size;
    if (s->layout == OVERLAPPING) g.pitch = 0.7 * s->size;
    g.rows = IS_3D ? (int)sqrt((double)count / g.layers) : 1;
    g.columns = count / (g.layers * g.rows);
    g.base = (s->carrier == DECK || s->carrier == KINEMATIC_DECK ? 3 : 0) * s->size;
    if (s->layout == RAIN || s->layout == CHAINS || s->layout == HUNG || s->layout == COMPOUND) g.base += 1;
    return g;
}

static vec3 cell_center(const scaled_scene *s, const grid *g, int index, rng *r) {
    const int column = index % g->columns, row = index / g->columns % g->rows, layer = index / (g->columns * g->rows);
    const vec3 cell = xyz(column - (g->columns - 1) / 2.0, layer, row - (g->rows - 1) / 2.0);
    const vec3 jitter = scale(random_in_ball(r), s->layout == RAIN ? 0.25 * s->size : 0.02 * s->size);
    const vec3 lowest = xy(0, g->base + 0.52 * s->size);
    return s->layout == AT_ONE_POINT ? lowest : add(add_scaled(lowest, cell, g->pitch), jitter);
}

static crmd_geometry small_geometry(const scaled_scene *s) {
    const float radius = (float)s->size / 2;
    if (s->shape == 0) return crmd_ball(radius);
    if (s->shape == 1) return box(xyz(s->size, s->size, s->size));
    return crmd_capsule(to_vec(xy(-radius / 2, 0)), to_vec(xy(radius / 2, 0)), radius / 2);
}

static crmd_body add_carrier(crmd_world *world, const scaled_scene *s, const grid *g, const crm_material *material) {
    const double margin = 6 * s->size, width = g->columns * g->pitch + margin, depth = g->rows * g->pitch + margin;
    const double top = g->base + g->layers * g->pitch;
    crmd_body_def def = {.shape = {.geometry = box(xyz(width, s->size, depth)), .material = material},
                         .position = to_vec(xy(0, g->base - s->size / 2)),
                         .velocity = to_vec(xy(0, -s->speed)),
                         .mass = (float)(s->mass_ratio * g->columns * g->rows * g->layers)};
    if (s->carrier == LID) def.position = to_vec(xy(0, top + 2 * s->size));
    if (s->carrier == KINEMATIC_DECK) def.velocity = to_vec(xy(0, s->speed));
    if (s->carrier == PLOUGH) {
        def.shape.geometry = box(xyz(s->size, 2 * top, depth));
        def.position = to_vec(xy(-width / 2, top + 0.01));
        def.velocity = to_vec(xy(s->speed, 0));
    }
    if (s->carrier == KINEMATIC_DECK || s->carrier == PLOUGH) def.type = CRM_KINEMATIC, def.mass = 0;
    return s->carrier == NO_CARRIER ? (crmd_body){0} : crmd_body_create(world, &def);
}

static void join(crmd_world *world, crmd_body a, crmd_body b, vec3 anchor) {
    crmd_joint_create(world,
                      &(crmd_joint_def){.type = CRM_BALL_JOINT, .body_a = a, .body_b = b, .anchor = to_vec(anchor)});
}

// Returns how many it made.
static int add_small_bodies(crmd_world *world, const scaled_scene *s, const grid *g, crmd_body large,
                            const crm_material *material) {
    const int count = g->columns * g->rows * g->layers;
    rng r = {s->seed};
    crmd_body body = s->layout == COMPOUND ? crmd_body_create(world, NULL) : (crmd_body){0};
    for (int i = 0; i < count; i++) {
        const vec3 at = cell_center(s, g, i, &r);
        crmd_shape_def shape = {.geometry = small_geometry(s), .material = material};
        if (s->layout == COMPOUND) {
            shape.position = to_vec(at);
            crmd_shape_create(world, body, &shape);
            continue;
        }
        const crmd_body previous = body;
        body = crmd_body_create(world, &(crmd_body_def){.position = to_vec(at), .shape = shape, .mass = 1});
        if (s->layout == CHAINS && i % g->columns) join(world, previous, body, add(at, xy(-g->pitch / 2, 0)));
        if (s->layout == HUNG) join(world, large, body, add(at, xy(0, s->size)));
    }
    return count;
}

static void exit_on_message(void *user, const char *message) {
    print_scaled_scene(user);
    printf(": %s\n", message);
    exit(EXIT_FAILURE);
}

double most_work_per_body(const scaled_scene *s, int count) {
    scaled_scene named = *s;
    crmd_world *world = crmd_world_create(
        &(crmd_world_def){.gravity = to_vec(xy(0, -9.81)), .log = {.write = exit_on_message, .user = &named}});
    const crm_material material = {.friction = (float)s->friction, .restitution = (float)s->restitution};
    crmd_body_create(world, &(crmd_body_def){.type = CRM_STATIC, .shape.geometry = crmd_plane(to_vec(xy(0, 1)))});
    const grid g = grid_for(s, count);
    const int made = add_small_bodies(world, s, &g, add_carrier(world, s, &g, &material), &material);
    double most = 0;
    for (int i = 0; i < (int)(1.5 / s->step); i++) {
        crmd_world_step(world, (float)s->step);
        most = fmax(most, (double)crmd_world_stats(world).work);
    }
    crmd_world_destroy(world);
    return most / made;
}
