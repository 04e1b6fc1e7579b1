// Generates the benchmark's scenes and judges their final states.
#include "workloads.h"

#include "ground.h"

#include <math.h>

#define TAU 6.28318530718f

// Steele, Lea and Flood's SplitMix64.
float uniform(rng *random, float low, float high) {
    uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return low + (high - low) * (float)((bits ^ bits >> 31) >> 40) * 0x1p-24f;
}

static vector uniform_vector(rng *random, float limit) {
    vector v;
    v.x = uniform(random, -limit, limit);
    v.y = uniform(random, -limit, limit);
    v.z = uniform(random, -limit, limit);
    return v;
}

static vector cube(float side) { return (vector){side, side, side}; }

static vector with_axis(vector v, int axis, float value) {
    *(axis == 0 ? &v.x : axis == 1 ? &v.y : &v.z) = value;
    return v;
}

static scene_body *add(scene *s, body_kind kind, vector position, scene_shape shape) {
    scene_body *body = scene_add_body(s, kind, position);
    scene_add_shape(s, shape);
    return body;
}

// Its top is y = 0.
static void add_floor(scene *s, float width) {
    add(s, BODY_STATIC, (vector){0, -0.5f, 0}, box_shape((vector){width, 1, width}));
}

static void add_bin(scene *s, float half_width, float height) {
    const float outside = 2 * half_width + 2;
    s->half_width = half_width;
    add_floor(s, outside);
    for (int axis = 0; axis < s->dimensions; axis += 2)
        for (int side = -1; side <= 1; side += 2)
            add(s, BODY_STATIC, with_axis((vector){0, height / 2, 0}, axis, (float)side * (half_width + 0.5f)),
                box_shape(with_axis((vector){outside, height, outside}, axis, 1)));
}

// Gives the newest body the walls of a closed cube, made of the same stuff as the box `wall`.
static void add_walls(scene *s, float half_width, float thickness, scene_shape wall) {
    s->closed = true;
    s->half_width = half_width;
    for (int axis = 0; axis < s->dimensions; axis++)
        for (int side = -1; side <= 1; side += 2) {
            wall.size = with_axis(cube(2 * (half_width + thickness)), axis, thickness);
            wall.offset = with_axis(cube(0), axis, (float)side * (half_width + thickness / 2));
            scene_add_shape(s, wall);
        }
}

static void add_pyramid(scene *s, int rows, vector base) {
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < rows - row; i++) {
            const vector at = {base.x + (float)i + (float)(row - rows) / 2, base.y + (float)row + 0.5f, base.z};
            add(s, BODY_DYNAMIC, at, box_shape(cube(1)));
        }
}

// Corners on a circle, roughly evenly spaced, or anywhere on a sphere.
static scene_shape rock_shape(int dimensions, rng *random, float radius) {
    scene_shape rock = empty_hull_shape();
    rock.point_count = dimensions == 2 ? 6 : 12;
    for (int i = 0; i < rock.point_count; i++) {
        const float turns = dimensions == 2 ? ((float)i + uniform(random, -0.3f, 0.3f)) / 6 : uniform(random, 0, 1);
        const float z = dimensions == 2 ? 0 : uniform(random, -1, 1), ring = radius * sqrtf(1 - z * z);
        rock.points[i] = (vector){ring * cosf(TAU * turns), ring * sinf(TAU * turns), radius * z};
    }
    return rock;
}

static scene_shape mixed_shape(int dimensions, rng *random, int index) {
    switch (index % 4) {
    case 0: return ball_shape(0.3f);
    case 1: return box_shape(cube(0.55f));
    case 2: return capsule_shape((vector){0.18f, 0, 0}, 0.18f);
    default: return rock_shape(dimensions, random, 0.35f);
    }
}

// Slightly jittered places, `side` to a row, filled from the bottom up.
static vector cell_position(const scene *s, rng *random, int index, int side, float pitch, float bottom) {
    const int per_layer = s->dimensions == 2 ? side : side * side;
    const int layer = index / per_layer, column = index % side, row = index % per_layer / side;
    const float middle = (float)(side - 1) / 2;
    const vector jitter = uniform_vector(random, 0.02f);
    return (vector){((float)column - middle) * pitch + jitter.x, bottom + (float)layer * pitch,
                    ((float)row - middle) * pitch + jitter.z};
}

static void add_filled_bin(scene *s, rng *random, int count, int side, float height) {
    add_bin(s, (float)side * 0.4f + 0.5f, height);
    for (int i = 0; i < count; i++) {
        const vector at = cell_position(s, random, i, side, 0.8f, 0.5f);
        add(s, BODY_DYNAMIC, at, mixed_shape(s->dimensions, random, i + i / side));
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
                add(s, BODY_STATIC, (vector){0, shelf - 0.25f, 0}, box_shape((vector){200, 0.5f, 0}));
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
        add(s, BODY_DYNAMIC, at, mixed_shape(s->dimensions, random, i));
    }
}

static void build_tumbler(scene *s, rng *random) {
    const bool flat = s->dimensions == 2;
    const int side = flat ? 45 : 13, count = side * side * (flat ? 1 : side);
    s->steps = 400;
    scene_add_body(s, BODY_KINEMATIC, cube(0))->spin = 0.45f;
    add_walls(s, flat ? 10 : 4, 1, box_shape(cube(0)));
    for (int i = 0; i < count; i++)
        add(s, BODY_DYNAMIC, cell_position(s, random, i, side, 0.4f, -0.2f * (float)side), box_shape(cube(0.3f)));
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
            add(s, held ? BODY_STATIC : BODY_DYNAMIC, (vector){x, y, 0}, knot);
            if (j) scene_add_joint(s, (scene_joint){.a = index - 1, .b = index, .anchor = {x, y + 0.5f, 0}});
            if (i && !(held && s->bodies[index - SIDE].kind == BODY_STATIC))
                scene_add_joint(s, (scene_joint){.a = index - SIDE, .b = index, .anchor = {x - 0.5f, y, 0}});
        }
}

// A capsule from (x0, y0), where it is joined to its parent, to (x1, y1).
typedef struct doll_bone {
    int parent;
    float x0, y0, x1, y1, radius, mass;
    bool hinge;
} doll_bone;

static const doll_bone doll_bones[] = {
    {-1, 0, 0.95f, 0, 1.15f, 0.13f, 12, false},          // hips
    {0, 0, 1.15f, 0, 1.45f, 0.14f, 22, false},           // chest
    {1, 0, 1.55f, 0, 1.7f, 0.1f, 5, false},              // head
    {0, -0.1f, 0.95f, -0.1f, 0.5f, 0.07f, 8, false},     // left thigh
    {3, -0.1f, 0.5f, -0.1f, 0.05f, 0.05f, 4, true},      // shin
    {1, -0.2f, 1.45f, -0.5f, 1.45f, 0.045f, 2, false},   // arm
    {5, -0.5f, 1.45f, -0.85f, 1.45f, 0.04f, 1.5f, true}, // forearm
    {0, 0.1f, 0.95f, 0.1f, 0.5f, 0.07f, 8, false},       // and the same on the right
    {7, 0.1f, 0.5f, 0.1f, 0.05f, 0.05f, 4, true},
    {1, 0.2f, 1.45f, 0.5f, 1.45f, 0.045f, 2, false},
    {9, 0.5f, 1.45f, 0.85f, 1.45f, 0.04f, 1.5f, true},
};

static float capsule_volume(int dimensions, float half_length, float radius) {
    const float disc = TAU / 2 * radius * radius;
    return dimensions == 2 ? disc + 4 * half_length * radius : disc * (2 * half_length + radius * 4 / 3);
}

// Eleven capsules, 1.8 m tall with arms spread. Its limbs do not hit each other.
static void add_doll(scene *s, vector feet, vector velocity, int group) {
    const int first = s->body_count;
    for (size_t i = 0; i < sizeof doll_bones / sizeof *doll_bones; i++) {
        const doll_bone *bone = &doll_bones[i];
        const vector half = {(bone->x1 - bone->x0) / 2, (bone->y1 - bone->y0) / 2, 0};
        const vector head = {feet.x + bone->x0, feet.y + bone->y0, feet.z};
        const float reach = hypotf(half.x, half.y);
        scene_shape shape = capsule_shape(half, bone->radius);
        shape.density = bone->mass / capsule_volume(s->dimensions, reach, bone->radius);
        shape.group = group;
        add(s, BODY_DYNAMIC, (vector){head.x + half.x, head.y + half.y, head.z}, shape)->velocity = velocity;
        if (bone->parent < 0) continue;
        const bool hinge = bone->hinge || s->dimensions == 2;
        scene_add_joint(s, (scene_joint){first + bone->parent,
                                         s->body_count - 1,
                                         head,
                                         hinge,
                                         hinge ? 1 : 0.4f,
                                         hinge ? 0 : 1,
                                         {half.x / reach, half.y / reach, 0}});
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
                add(s, BODY_DYNAMIC, at, box_shape(cube(0.4f)))->asleep = true;
            }
    scene_shape ram = box_shape(cube(flat ? 8 : 3));
    ram.density = 8000;
    const float middle = flat ? 11.8f : 3;
    add(s, BODY_DYNAMIC, (vector){-15, middle, middle}, ram)->velocity.x = 40;
}

static scene_shape elastic(scene_shape shape) {
    shape.friction = 0;
    shape.restitution = 1;
    return shape;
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
        add(s, BODY_DYNAMIC, at, elastic(ball_shape(flat ? 0.06f : 0.2f)))->velocity = uniform_vector(random, 10);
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
        add(s, i < SLEEPING ? BODY_DYNAMIC : BODY_STATIC, at, box_shape(cube(0.5f)))->asleep = i < SLEEPING;
    }
}

static void build_creation(scene *s, rng *random) {
    s->steps = 1;
    add_filled_bin(s, random, 10000, s->dimensions == 2 ? 100 : 22, 100);
}

static double last_body_height(const scene *s, const vector *positions) { return positions[s->body_count - 1].y; }
static double last_body_x(const scene *s, const vector *positions) { return positions[s->body_count - 1].x; }

static double lowest_height(const scene *s, const vector *positions) {
    double lowest = INFINITY;
    for (int i = 0; i < s->body_count; i++) lowest = isnan(positions[i].y) ? -INFINITY : fmin(lowest, positions[i].y);
    return lowest;
}

static double mean_height(const scene *s, const vector *positions) {
    double sum = 0, count = 0;
    for (int i = 0; i < s->body_count; i++) {
        if (s->bodies[i].kind != BODY_DYNAMIC) continue;
        sum += positions[i].y;
        count++;
    }
    return sum / count;
}

// Written so that a position that is not a number counts as outside.
static bool within(vector at, float half_width) { return fabsf(at.x) <= half_width && fabsf(at.z) <= half_width; }

// Counts from the middle of the walls and floor, since a rock's origin can lie outside the rock.
static int left_bin(const scene *s, const vector *positions) {
    int left = 0;
    for (int i = 0; i < s->body_count; i++)
        left += s->bodies[i].kind == BODY_DYNAMIC &&
                !(within(positions[i], s->half_width + 0.5f) && positions[i].y >= -0.5f);
    return left;
}

// The room is the first body, and may have turned.
static int left_room(const scene *s, const vector *positions) {
    const float angle = s->bodies[0].spin * STEP_SECONDS * (float)(s->warm_up + s->steps);
    const float cosine = cosf(angle), sine = sinf(angle);
    int left = 0;
    for (int i = 1; i < s->body_count; i++) {
        const vector at = positions[i], local = {cosine * at.x + sine * at.y, cosine * at.y - sine * at.x, at.z};
        left += !(within(local, s->half_width) && fabsf(local.y) <= s->half_width);
    }
    return left;
}

const workload workloads[] = {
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
const int workload_count = sizeof workloads / sizeof *workloads;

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

int bodies_that_left(const scene *s, const vector *final_positions) {
    if (s->ground_vertices) return bodies_under_ground(s, final_positions);
    if (s->half_width == 0) return 0;
    return s->closed ? left_room(s, final_positions) : left_bin(s, final_positions);
}

scene workload_scene(const workload *work, int dimensions, uint64_t seed) {
    scene s = {.dimensions = dimensions, .gravity = -9.81f};
    work->build(&s, &(rng){seed});
    return s;
}
