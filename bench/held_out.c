// Generates the scenes from games that are kept out of tuning.
#include "ground.h"
#include "workloads.h"

// Mixed bodies fall into a vat, where two paddles turn against each other, clear of its floor and walls.
static void build_vat(scene *s, rng *random) {
    const bool flat = s->dimensions == 2;
    const int side = flat ? 40 : 10, count = flat ? 1600 : 600;
    const float half_width = 0.4f * (float)side + 0.5f, reach = half_width / 2 - 0.75f;
    s->steps = 360;
    add_bin(s, half_width, 60);
    for (int way = -1; way <= 1; way += 2) {
        const vector hub = {(float)way * (reach + 0.25f), reach + 1, 0};
        const scene_shape paddle = box_shape((vector){2 * reach, 0.3f, 2 * half_width - 2});
        add_solid(s, BODY_KINEMATIC, hub, paddle)->spin = (float)way * 4 / reach;
    }
    for (int i = 0; i < count; i++) {
        const vector at = cell_position(s, random, i, side, 0.8f, reach + 2);
        add_solid(s, BODY_DYNAMIC, at, mixed_shape(s->dimensions, random, i + i / side));
    }
}

// A slab with one to three legs: an L, a U or an E.
static void add_fragment(scene *s, rng *random, vector position, int legs) {
    static const float leg_places[3] = {-0.4f, 0.4f, 0};
    scene_body *body = add_solid(s, BODY_DYNAMIC, position, box_shape((vector){1, 0.2f, 0.5f}));
    body->velocity = uniform_vector(random, 6);
    body->spin = uniform(random, -6, 6);
    for (int i = 0; i < legs; i++) {
        const float length = uniform(random, 0.3f, 0.6f);
        scene_shape leg = box_shape((vector){0.2f, length, 0.3f});
        leg.offset = (vector){leg_places[i], 0.1f + length / 2, 0};
        scene_add_shape(s, leg);
    }
}

static void build_debris(scene *s, rng *random) {
    const bool flat = s->dimensions == 2;
    const int side = flat ? 60 : 8, count = flat ? 900 : 380;
    s->steps = 300;
    add_bin(s, 0.7f * (float)side + 1, 40);
    for (int i = 0; i < count; i++) add_fragment(s, random, cell_position(s, random, i, side, 1.4f, 1), 1 + i % 3);
}

// Cars drop on rolling ground, and drive over it at 5 m/s.
static void build_rally(scene *s, rng *random) {
    const bool flat = s->dimensions == 2;
    const int lanes = flat ? 1 : 12, cars = flat ? 80 : 10;
    s->steps = flat ? 900 : 360;
    scene_add_ground(s);
    for (int lane = 0; lane < lanes; lane++)
        for (int i = 0; i < cars; i++) {
            const float x = (flat ? -240.0f : -42.0f) + 5 * (float)i + uniform(random, -0.5f, 0.5f);
            add_car(s, shifted(lane_origin(s, lane, lanes, 6), x, 1.4f), 5);
        }
}

// The first of each row is tipped over.
static void build_dominoes(scene *s, rng *random) {
    const int lanes = s->dimensions == 2 ? 50 : 16, count = 40;
    s->steps = 420;
    for (int lane = 0; lane < lanes; lane++) {
        const vector origin = lane_origin(s, lane, lanes, 2);
        const float pitch = uniform(random, 0.4f, 0.6f);
        add_solid(s, BODY_STATIC, shifted(origin, 12, -0.25f), box_shape((vector){28, 0.5f, 2}));
        for (int i = 0; i < count; i++) {
            scene_body *domino = add_solid(s, BODY_DYNAMIC, shifted(origin, pitch * (float)i, 0.5f),
                                           box_shape((vector){0.15f, 1, 0.5f}));
            domino->judged = true;
            if (i > 0) continue;
            domino->velocity.x = 1;
            domino->spin = -2;
        }
    }
}

const workload held_out_games[HELD_OUT_GAMES] = {
    {"vat", build_vat, "mean height", mean_height, .play = NULL},
    {"debris", build_debris, "mean height", mean_height, .play = NULL},
    {"rally", build_rally, "cars' travel", mean_travel, .play = NULL},
    {"dominoes", build_dominoes, "fallen %", percent_moved, .play = NULL},
};
