// Generates the scenes that each stress one part of an engine.
#include "workloads.h"

#include "ground.h"

#include <math.h>

static void add_pyramid(scene *s, int rows, vector base) {
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < rows - row; i++) {
            const vector at = {base.x + (float)i + (float)(row - rows) / 2, base.y + (float)row + 0.5f, base.z};
            add_solid(s, BODY_DYNAMIC, at, box_shape(cube(1)));
        }
}

static void add_filled_bin(scene *s, rng *random, int count, int side, float height) {
    add_bin(s, (float)side * 0.4f + 0.5f, height);
    for (int i = 0; i < count; i++) {
        const vector at = cell_position(s, random, i, side, 0.8f, 0.5f);
        add_solid(s, BODY_DYNAMIC, at, mixed_shape(s->dimensions, random, i + i / side));
    }
}

static void build_pyramid(scene *s, rng *random) {
    (void)random;
    s->never_sleep = true;
    s->steps = 200;
    add_floor(s, 240);
    add_pyramid(s, 100, cube(0));
}

static void build_pyramids(scene *s, rng *random) {
    (void)random;
    s->never_sleep = true;
    s->steps = 100;
    add_floor(s, 400);
    for (int i = 0; i < 14; i++)
        for (int j = 0; j < 14; j++) {
            const float x = (float)(12 * i - 78), shelf = (float)(12 * j);
            if (s->dimensions == 2 && i == 0 && j > 0)
                add_solid(s, BODY_STATIC, (vector){0, shelf - 0.25f, 0}, box_shape((vector){200, 0.5f, 0}));
            add_pyramid(s, 10, s->dimensions == 2 ? (vector){x, shelf, 0} : (vector){x, 0, (float)(4 * j - 26)});
        }
}

static void build_pile(scene *s, rng *random) {
    s->steps = 300;
    add_filled_bin(s, random, 4000, s->dimensions == 2 ? 100 : 16, 40);
}

// What most games hold: the cost of a step that has little to do.
static void build_small(scene *s, rng *random) {
    s->never_sleep = true;
    s->steps = 3000;
    add_filled_bin(s, random, 150, s->dimensions == 2 ? 15 : 6, 12);
}

static void build_terrain(scene *s, rng *random) {
    s->steps = 300;
    scene_add_ground(s);
    for (int i = 0; i < 2000; i++) {
        const vector at = cell_position(s, random, i, s->dimensions == 2 ? 330 : 32, 1.2f, 2.5f);
        add_solid(s, BODY_DYNAMIC, at, mixed_shape(s->dimensions, random, i));
    }
}

static void build_tumbler(scene *s, rng *random) {
    const bool flat = s->dimensions == 2;
    const int side = flat ? 45 : 13, count = side * side * (flat ? 1 : side);
    s->steps = 400;
    scene_add_body(s, BODY_KINEMATIC, cube(0))->spin = 0.45f;
    add_walls(s, flat ? 10 : 4, 1, box_shape(cube(0)));
    for (int i = 0; i < count; i++)
        add_solid(s, BODY_DYNAMIC, cell_position(s, random, i, side, 0.4f, -0.2f * (float)side), box_shape(cube(0.3f)));
}

// It hangs from the middle of its top row in 2D, and from all of that row in 3D.
static void build_net(scene *s, rng *random) {
    (void)random;
    enum { SIDE = 100 };
    s->never_sleep = true;
    s->steps = 150;
    scene_shape knot = ball_shape(0.4f);
    knot.group = -1;
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) {
            const bool held = j == 0 && (s->dimensions == 3 || (i >= 46 && i <= 53));
            const int index = s->body_count;
            const float x = (float)i, y = (float)-j;
            add_solid(s, held ? BODY_STATIC : BODY_DYNAMIC, (vector){x, y, 0}, knot);
            if (j) scene_add_joint(s, (scene_joint){.a = index - 1, .b = index, .anchor = {x, y + 0.5f, 0}});
            if (i && !(held && s->bodies[index - SIDE].kind == BODY_STATIC))
                scene_add_joint(s, (scene_joint){.a = index - SIDE, .b = index, .anchor = {x - 0.5f, y, 0}});
        }
}

static void build_ragdolls(scene *s, rng *random) {
    const int side = s->dimensions == 2 ? 50 : 7;
    s->steps = 300;
    add_bin(s, (float)side * 1.1f + 1, 30);
    for (int i = 0; i < 300; i++) {
        const vector feet = cell_position(s, random, i, side, 2.2f, 0.5f);
        add_doll(s, feet, uniform_vector(random, 2), -1 - i);
    }
}

static void build_smash(scene *s, rng *random) {
    (void)random;
    const bool flat = s->dimensions == 2;
    s->gravity = 0;
    s->steps = 200;
    for (int x = 0; x < (flat ? 80 : 16); x++)
        for (int y = 0; y < (flat ? 60 : 16); y++)
            for (int z = 0; z < (flat ? 1 : 16); z++) {
                const vector at = {0.4f * (float)x, 0.4f * (float)y, 0.4f * (float)z};
                add_solid(s, BODY_DYNAMIC, at, box_shape(cube(0.4f)))->asleep = true;
            }
    scene_shape ram = box_shape(cube(flat ? 8 : 3));
    ram.density = 8000;
    const float middle = flat ? 11.8f : 3;
    add_solid(s, BODY_DYNAMIC, (vector){-15, middle, middle}, ram)->velocity.x = 40;
}

// The balls fill 14% of the room in 2D and 11% in 3D, and each is hit about every other step.
static void build_gas(scene *s, rng *random, int count, int steps) {
    const bool flat = s->dimensions == 2;
    const float across = flat ? sqrtf((float)count) : cbrtf((float)count), width = across * 4 / (flat ? 14 : 6);
    const int side = (int)ceilf(across - 1e-3f);
    const float pitch = width / (float)side, first = (pitch - width) / 2;
    s->gravity = 0;
    s->never_sleep = true;
    s->steps = steps;
    s->warm_up = 5; // long enough to forget the lattice, in which nothing is about to collide
    scene_add_body(s, BODY_STATIC, cube(0));
    add_walls(s, width / 2, 0.02f, elastic(box_shape(cube(0))));
    for (int i = 0; i < count; i++) {
        const int x = i % side, y = i / side % side, z = i / side / side;
        const vector at = {first + pitch * (float)x, first + pitch * (float)y, first + pitch * (float)z};
        add_solid(s, BODY_DYNAMIC, at, elastic(ball_shape(flat ? 0.06f : 0.2f)))->velocity = uniform_vector(random, 10);
    }
}

static void build_small_gas(scene *s, rng *random) { build_gas(s, random, 1000, 500); }
static void build_medium_gas(scene *s, rng *random) { build_gas(s, random, 10000, 50); }
static void build_large_gas(scene *s, rng *random) { build_gas(s, random, 100000, 10); }

// Both piles are equally deep.
static void build_wide_pile(scene *s, rng *random, int times) {
    s->steps = 150;
    add_filled_bin(s, random, 4000 * times, s->dimensions == 2 ? 100 * times : (int)roundf(16 * sqrtf((float)times)),
                   40);
}

static void build_stacks(scene *s, int count) {
    s->never_sleep = true;
    s->steps = 40;
    add_floor(s, 12 * (float)count + 12);
    for (int i = 0; i < count; i++) add_pyramid(s, 10, (vector){(float)(12 * i - 6 * count + 6), 0, 0});
}

static void build_small_pile(scene *s, rng *random) { build_wide_pile(s, random, 1); }
static void build_large_pile(scene *s, rng *random) { build_wide_pile(s, random, 10); }
static void build_few_stacks(scene *s, rng *random) { (void)random, build_stacks(s, 70); }
static void build_many_stacks(scene *s, rng *random) { (void)random, build_stacks(s, 700); }

// The 150 keep falling while they are timed, and the bystanders are under them.
static void build_no_bystanders(scene *s, rng *random) {
    add_filled_bin(s, random, 150, s->dimensions == 2 ? 15 : 6, 12);
    s->warm_up = 5;
    s->steps = 100;
}

static void build_bystanders(scene *s, rng *random) {
    enum { SLEEPING = 100000, STATIC = 1000000 };
    build_no_bystanders(s, random);
    s->half_width = 0;
    for (int i = 0; i < SLEEPING + STATIC; i++) {
        vector at = cell_position(s, random, i, s->dimensions == 2 ? 1000 : 100, 1, 5);
        at.y = -at.y;
        add_solid(s, i < SLEEPING ? BODY_DYNAMIC : BODY_STATIC, at, box_shape(cube(0.5f)))->asleep = i < SLEEPING;
    }
}

static void build_creation(scene *s, rng *random) {
    s->steps = 1;
    add_filled_bin(s, random, 10000, s->dimensions == 2 ? 100 : 22, 100);
}

const workload workloads[WORKLOADS] = {
    {"pyramid", build_pyramid, "top box height", last_body_height, .core = true, .resting = true},
    {"pyramids", build_pyramids, "top box height", last_body_height, .core = true, .resting = true},
    {"pile", build_pile, "mean height", mean_height, .core = true},
    {"small", build_small, "mean height", mean_height, .core = true, .resting = true},
    {"tumbler", build_tumbler, "mean height", mean_height, .core = true},
    {"net", build_net, "lowest body", lowest_height, .core = false},
    {"ragdolls", build_ragdolls, "mean height", mean_height, .core = false},
    {"smash", build_smash, "ram's final x", last_body_x, .core = false},
    {"terrain", build_terrain, "mean height", mean_height, .core = false},
};

const workload gases[GAS_SIZES] = {
    {"gas", build_small_gas, "mean height", mean_height, .core = false},
    {"gas", build_medium_gas, "mean height", mean_height, .core = false},
    {"gas", build_large_gas, "mean height", mean_height, .core = false},
};

const workload piles[2] = {{"pile", build_small_pile, "mean height", mean_height, .core = false},
                           {"pile", build_large_pile, "mean height", mean_height, .core = false}};
const workload stacks[2] = {{"pyramids", build_few_stacks, "mean height", mean_height, .core = false},
                            {"pyramids", build_many_stacks, "mean height", mean_height, .core = false}};
const workload bystanders[2] = {{"alone", build_no_bystanders, "mean height", mean_height, .core = false},
                                {"bystanders", build_bystanders, "mean height", mean_height, .core = false}};
const workload creation = {"creation", build_creation, "mean height", mean_height, .core = false};

scene workload_scene(const workload *work, int dimensions, uint64_t seed) {
    scene s = {.dimensions = dimensions, .gravity = EARTH_GRAVITY};
    work->build(&s, &(rng){seed});
    return s;
}
