// Builds and runs the trials of accuracy. They read only positions and velocities, so every engine is judged alike.
#include "trials.h"

#include "memory.h"

#include <math.h>
#include <stdlib.h>

enum { SHOTS = 200 };

// A scene that an engine is running.
typedef struct run {
    scene *s;
    const engine *runner;
    void *simulation;
} run;

static run start(const trial_setup *setup, scene *s) {
    return (run){s, setup->runner, setup->runner->create(s, setup->how.threads)};
}

static void advance(run r, int steps) {
    for (int i = 0; i < steps; i++) r.runner->step(r.simulation);
}

static vector position_of(run r, int body) { return r.runner->point(r.simulation, body, cube(0)); }
static vector velocity_of(run r, int body) { return r.runner->velocity(r.simulation, body); }

static void finish(run r) {
    r.runner->destroy(r.simulation);
    scene_release(r.s);
}

// An error that is not a number counts as endless.
static double worse(double worst, double error) { return isnan(error) ? INFINITY : fmax(worst, error); }

static scene_shape frictionless(scene_shape shape) {
    shape.friction = 0;
    return shape;
}

// Balls and boxes of 50 g and 10 cm fly at 10 to 1,000 m/s, each at a target of its own, for 0.2 s.
static double shots_through(const trial_setup *setup, bool oncoming) {
    scene s = {.dimensions = setup->dimensions, .never_sleep = true};
    rng random = {setup->how.seed};
    const scene_shape target = oncoming ? with_mass(&s, box_shape((vector){0.1f, 0.3f, 0.3f}), 0.05f)
                                        : with_mass(&s, box_shape((vector){0.02f, 2, 2}), 2);
    for (int i = 0; i < SHOTS; i++) {
        const float x = -uniform(&random, 0.3f, 0.9f), y = 3 * ((float)i - SHOTS / 2.0f);
        const float speed = powf(10, uniform(&random, 1, 3));
        const scene_shape shot = with_mass(&s, i % 2 ? box_shape(cube(0.1f)) : ball_shape(0.05f), 0.05f);
        scene_body *body = add_solid(&s, BODY_DYNAMIC, (vector){x, y, 0}, frictionless(shot));
        body->velocity.x = speed;
        body->upright = true;
        body->bullet = setup->bullets;
        body = add_solid(&s, BODY_DYNAMIC, (vector){oncoming ? 0.5f : 0, y, 0}, frictionless(target));
        body->velocity.x = oncoming ? -speed : 0;
        body->upright = oncoming;
    }
    const run r = start(setup, &s);
    advance(r, STEPS_PER_SECOND / 5);
    int through = 0;
    for (int i = 0; i < SHOTS; i++) through += !(position_of(r, 2 * i).x <= position_of(r, 2 * i + 1).x);
    finish(r);
    return through;
}

static double loose_plate(const trial_setup *setup) { return shots_through(setup, false); }
static double head_on(const trial_setup *setup) { return shots_through(setup, true); }

// The most bounces between x = -0.5 and 0.5 that could take a ball from (x0, v0) to (x1, v1) in one step. With n > 0
// bounces, its path is the way to the first wall, n - 1 crossings, and the way from the last wall.
static int most_bounces(float x0, float v0, float x1, float v1) {
    const float slack = 0.01f; // m, for rounding and for the depth of a contact
    const float first = 0.5f - copysignf(1, v0) * x0, last = 0.5f + copysignf(1, v1) * x1;
    const int most = 1 + (int)floorf(fabsf(v0) * STEP_SECONDS + slack - first - last);
    const int reversed = (v0 < 0) != (v1 < 0);
    return most < 1 ? reversed : most - (most + reversed) % 2;
}

// An elastic ball has 1 m of play between two walls, for 0.5 s.
static double corridor(const trial_setup *setup) {
    const float speed = 103, from = -0.25f;
    scene s = {.dimensions = setup->dimensions};
    scene_body *ball = add_solid(&s, BODY_DYNAMIC, (vector){from, 0, 0}, elastic(ball_shape(0.1f)));
    ball->velocity.x = speed;
    ball->bullet = setup->bullets;
    for (int side = -1; side <= 1; side += 2)
        add_solid(&s, BODY_STATIC, (vector){0.605f * (float)side, 0, 0}, elastic(box_shape((vector){0.01f, 4, 4})));
    const run r = start(setup, &s);
    int bounces = 0;
    for (int i = 0; i < STEPS_PER_SECOND / 2; i++) {
        const float x = position_of(r, 0).x, v = velocity_of(r, 0).x;
        advance(r, 1);
        if (!(fabsf(position_of(r, 0).x) < 0.605f)) break;
        bounces += most_bounces(x, v, position_of(r, 0).x, velocity_of(r, 0).x);
    }
    finish(r);
    return fabsf(floorf(from + speed / 2 + 0.5f) - (float)bounces);
}

// One pool ball hits a row of four, and only the last should move on.
static double cradle_error(const trial_setup *setup, float speed, float gap) {
    enum { BALLS = 5 };
    const float radius = 0.028575f;
    scene s = {.dimensions = setup->dimensions};
    add_solid(&s, BODY_DYNAMIC, (vector){-0.2f, 0, 0}, elastic(ball_shape(radius)))->velocity.x = speed;
    for (int i = 1; i < BALLS; i++)
        add_solid(&s, BODY_DYNAMIC, (vector){(float)i * (2 * radius + gap), 0, 0}, elastic(ball_shape(radius)));
    const run r = start(setup, &s);
    advance(r, 2 * STEPS_PER_SECOND);
    double worst = 0;
    for (int i = 0; i < BALLS; i++) worst = worse(worst, fabsf(velocity_of(r, i).x / speed - (float)(i == BALLS - 1)));
    finish(r);
    return 100 * worst;
}

// The worst of a slow and a fast shot, at balls that touch and at balls 0.1 mm apart.
static double cradle(const trial_setup *setup) {
    double worst = 0;
    for (int i = 0; i < 4; i++) worst = worse(worst, cradle_error(setup, i / 2 ? 7.5f : 0.3f, i % 2 ? 1e-4f : 0));
    return worst;
}

// About 200 balls in a room 4 m wide. The energy of one that escapes is lost.
static double gas(const trial_setup *setup) {
    const bool flat = setup->dimensions == 2;
    const int side = flat ? 14 : 6, count = side * side * (flat ? 1 : side);
    const float half_width = 2, pitch = 2 * half_width / (float)side;
    scene s = {.dimensions = setup->dimensions, .never_sleep = true};
    rng random = {setup->how.seed};
    scene_add_body(&s, BODY_STATIC, cube(0));
    add_walls(&s, half_width, 0.02f, elastic(box_shape(cube(0))));
    for (int i = 0; i < count; i++) {
        const vector at = cell_position(&s, &random, i, side, pitch, pitch / 2 - half_width);
        scene_body *ball = add_solid(&s, BODY_DYNAMIC, at, elastic(ball_shape(flat ? 0.06f : 0.2f)));
        ball->velocity = uniform_vector(&random, 10);
    }
    const run r = start(setup, &s);
    advance(r, 20 * STEPS_PER_SECOND);
    vector *velocities = memory_or_exit(calloc((size_t)s.body_count, sizeof *velocities));
    for (int i = 0; i < s.body_count; i++) {
        const vector at = position_of(r, i);
        if (fmaxf(fmaxf(fabsf(at.x), fabsf(at.y)), fabsf(at.z)) <= half_width) velocities[i] = velocity_of(r, i);
    }
    const double kept = percent_energy_kept(&s, &(outcome){.velocities = velocities});
    free(velocities);
    finish(r);
    return fabs(100 - kept);
}

static double parabola(const trial_setup *setup) {
    const vector v = {5, 10, 0};
    scene s = {.dimensions = setup->dimensions, .gravity = EARTH_GRAVITY};
    add_solid(&s, BODY_DYNAMIC, cube(0), ball_shape(0.1f))->velocity = v;
    const run r = start(setup, &s);
    advance(r, 2 * STEPS_PER_SECOND);
    const double off = distance_between(position_of(r, 0), (vector){2 * v.x, 2 * v.y + 2 * s.gravity, 0});
    finish(r);
    return 1e3 * off;
}

// A box that cannot turn slides over tiles of 1 m for 10 s.
static double seams(const trial_setup *setup) {
    const float speed = 5;
    scene s = {.dimensions = setup->dimensions, .gravity = EARTH_GRAVITY, .never_sleep = true};
    scene_body *box = add_solid(&s, BODY_DYNAMIC, (vector){1, 0.4f, 0}, frictionless(box_shape(cube(0.8f))));
    box->velocity.x = speed;
    box->upright = true;
    for (int i = 0; i < 80; i++)
        add_solid(&s, BODY_STATIC, (vector){(float)i, -0.5f, 0}, frictionless(box_shape((vector){1, 1, 4})));
    const run r = start(setup, &s);
    advance(r, 10 * STEPS_PER_SECOND);
    const double lost = fabsf(1 - velocity_of(r, 0).x / speed);
    finish(r);
    return 100 * lost;
}

// Twenty links of 0.1 kg carry 50 kg, and swing from the horizontal for 10 s. The stretch is the sum of the joints'
// gaps.
static double heavy_chain(const trial_setup *setup) {
    enum { LINKS = 20 };
    const float pitch = 0.25f, length = pitch * LINKS;
    scene s = {.dimensions = setup->dimensions, .gravity = EARTH_GRAVITY, .never_sleep = true};
    scene_shape hook = ball_shape(0.05f), link = with_mass(&s, capsule_shape((vector){0.11f, 0, 0}, 0.015f), 0.1f);
    scene_shape load = with_mass(&s, ball_shape(0.25f), 50);
    hook.group = link.group = load.group = -1;
    add_solid(&s, BODY_STATIC, cube(0), hook);
    for (int i = 0; i < LINKS; i++) add_solid(&s, BODY_DYNAMIC, (vector){pitch * ((float)i + 0.5f), 0, 0}, link);
    add_solid(&s, BODY_DYNAMIC, (vector){length + load.radius, 0, 0}, load);
    for (int i = 0; i <= LINKS; i++)
        scene_add_joint(&s, (scene_joint){.a = i, .b = i + 1, .anchor.x = pitch * (float)i});
    const run r = start(setup, &s);
    double worst = 0;
    for (int i = 0; i < 10 * STEPS_PER_SECOND; i++) {
        advance(r, 1);
        double stretch = 0;
        for (int j = 0; j < s.joint_count; j++) stretch += joint_gap(&s, r.runner, r.simulation, &s.joints[j]);
        worst = worse(worst, stretch);
    }
    finish(r);
    return 100 * worst / length;
}

// The post is in the way of a forearm, and there is a floor under it.
static double ragdoll_on_post(const trial_setup *setup) {
    scene s = {.dimensions = setup->dimensions, .gravity = EARTH_GRAVITY};
    add_floor(&s, 400);
    add_solid(&s, BODY_STATIC, (vector){0.7f, 3, 0}, box_shape((vector){0.05f, 0.05f, 2}));
    add_doll(&s, (vector){0, 3, 0}, (vector){0, -30, 0}, -1);
    const run r = start(setup, &s);
    double widest = 0;
    for (int i = 0; i < 5 * STEPS_PER_SECOND; i++) {
        advance(r, 1);
        for (int j = 0; j < s.joint_count; j++)
            widest = worse(widest, joint_gap(&s, r.runner, r.simulation, &s.joints[j]));
    }
    finish(r);
    return 1e3 * widest;
}

const trial trials[TRIALS] = {
    {"Fast shots through a loose 2 cm plate, of 200", loose_plate, UNIT_COUNT, true},
    {"Fast bodies through each other, of 200", head_on, UNIT_COUNT, true},
    {"Bounces missed between two walls at 103 m/s, of 51", corridor, UNIT_COUNT, true},
    {"Speed misplaced in Newton's cradle", cradle, UNIT_PERCENT, false},
    {"Energy lost by an elastic gas in 20 s", gas, UNIT_PERCENT, false},
    {"Distance from the true parabola after 2 s", parabola, UNIT_MILLIMETRES, false},
    {"Speed that a frictionless box loses on a row of static boxes", seams, UNIT_PERCENT, false},
    {"Stretch of a chain under 500 times a link's mass", heavy_chain, UNIT_PERCENT, false},
    {"Widest joint gap when a ragdoll hits a post at 30 m/s", ragdoll_on_post, UNIT_MILLIMETRES, false},
};
