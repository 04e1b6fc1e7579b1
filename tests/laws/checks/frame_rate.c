// Law 7: the start of a run agrees with the same world at a far finer step. Where they differ, perturbed fine runs tell
// whether chaos had parted them by then.
#include "checks.h"

#include "../process.h"

#include <stdio.h>
#include <stdlib.h>

// Seconds that are compared: less than the time to sleep, which is not a matter of accuracy.
static const double DURATION = 0.8 * SLEEP_TIME;

// Hz: four times the solver's default rate, so that both the step and the substep are finer.
static const double FINE_RATE = 960;

// A difference that a player would see: this share of the way that a body has come, this share of its radius, and the
// slop.
static const double PATH_TOLERANCE = 0.1, RADIUS_TOLERANCE = 0.25;

// A perturbed run starts with velocities that take a free body this share of its tolerance off course. The runs have
// parted once any body of any of them is off by PARTED of its tolerance. A breach is thus four times their spread.
static const double PERTURBATION = 0.1, PARTED = 0.25;

// An outcome that one run in four would have is missed by all of these once in a hundred times.
enum { PERTURBED_RUNS = 16, MAX_STEPS = 64 };

// Where each body is after each coarse step, and before the first.
typedef struct paths {
    int steps, body_count;
    vec3 centers[MAX_STEPS + 1][MAX_BODIES];
} paths;

typedef struct comparison {
    const scenario *plan;
    outcome *out;
    scene scene;
    paths coarse, fine, perturbed;
    double tolerances[MAX_STEPS + 1][MAX_BODIES];
} comparison;

static double resting_tolerance(const scene_body *body) { return RADIUS_TOLERANCE * body->radius + SLOP; }

static void perturb(scene *s, uint64_t seed) {
    for (const scene_body *body = s->bodies; body < s->bodies + s->body_count; body++) {
        if (crmd_body_type(s->world, body->handle) != CRM_DYNAMIC || !crmd_body_is_awake(s->world, body->handle))
            continue;
        rng r = {hash_pair(body->key, seed)};
        const vec3 velocity = from_vec(crmd_body_velocity(s->world, body->handle));
        const double size = PERTURBATION * (PATH_TOLERANCE * length(velocity) + resting_tolerance(body) / DURATION);
        crmd_body_set_velocity(s->world, body->handle, to_vec(add_scaled(velocity, random_direction(&r), size)));
    }
}

// Builds the world, and takes `steps` coarse steps in `parts` parts each. A perturbation of zero is none.
static void play(comparison *c, paths *p, int steps, int parts, uint64_t perturbation) {
    scene *s = &c->scene;
    scene_start(s, c->plan, refusal_log(c->out), NULL);
    while (scene_apply_next(s)) continue;
    if (perturbation) perturb(s, perturbation);
    p->steps = s->traits & (OVERLAP | CHARACTERS) ? 0 : steps;
    p->body_count = s->body_count;
    for (int step = 0, impacts = 0; step <= p->steps; step++) {
        restart_cpu_limit();
        for (int i = 0; i < parts && step > 0; i++) {
            crmd_world_step(s->world, step_seconds(c->plan) / (float)parts);
            impacts += crmd_world_stats(s->world).impacts;
        }
        if (impacts >= MOST_IMPACTS) p->steps = step;
        for (int i = 0; i < s->body_count; i++)
            p->centers[step][i] = from_vec(crmd_body_center(s->world, s->bodies[i].handle));
    }
    crmd_world_destroy(s->world);
}

static void find_tolerances(comparison *c) {
    for (int i = 0; i < c->fine.body_count; i++) {
        c->tolerances[0][i] = resting_tolerance(&c->scene.bodies[i]);
        for (int step = 1; step <= c->fine.steps; step++)
            c->tolerances[step][i] = c->tolerances[step - 1][i] +
                                     PATH_TOLERANCE * distance(c->fine.centers[step][i], c->fine.centers[step - 1][i]);
    }
}

// The first step after which a body is further than that share of its tolerance from the fine run. Zero if none.
static int first_difference(const comparison *c, const paths *p, double share, int *body) {
    for (int step = 1; step <= p->steps && step <= c->fine.steps; step++)
        for (*body = 0; *body < p->body_count; ++*body)
            if (distance(p->centers[step][*body], c->fine.centers[step][*body]) > share * c->tolerances[step][*body])
                return step;
    return 0;
}

// Every other run also has a slightly finer step, which perturbs what a velocity does not reach: the engine's own
// errors.
static bool chaos_parts_them(comparison *c, int steps, int parts) {
    for (int run = 1, body; run <= PERTURBED_RUNS; run++) {
        play(c, &c->perturbed, steps, parts + run % 2, (uint64_t)run);
        if (c->perturbed.steps < steps || first_difference(c, &c->perturbed, PARTED, &body)) return true;
    }
    return false;
}

static void write_fine_run(failure *f, int steps, int parts) {
    *f = (failure){.step = steps - 1, .split_step = 0, .split_entry = -1};
    end_with(f, "crmd_world *fine = crmd_world_create(&def);");
    end_with(f, "first_part(fine);");
    end_with(f, "for (int i = 0; i < %d; i++) crmd_world_step(world, seconds);", steps);
    end_with(f, "for (int i = 0; i < %d * %d; i++) crmd_world_step(fine, seconds / %d);", steps, parts, parts);
}

static void record_breach(const comparison *c, const transcript *names, int steps, int parts, int body) {
    failure *f = &c->out->failures[CHECK_FRAME_RATE];
    const double allowed = c->tolerances[steps][body];
    write_fine_run(f, steps, parts);
    f->found = true;
    snprintf(f->message, sizeof f->message, "a body is %.3g m from where a finer step has it, where %.3g is allowed",
             distance(c->coarse.centers[steps][body], c->fine.centers[steps][body]), allowed);
    const char *name = name_of(names, BODY_HANDLE, c->scene.bodies[body].handle.id);
    end_with(f, "const crmd_vec a = crmd_body_center(world, %s), b = crmd_body_center(fine, %s);", name, name);
    end_with_limit(f, "difference, m", allowed, "hypot(hypot(a.x - b.x, a.y - b.y), %s)", IS_3D ? "a.z - b.z" : "0");
}

void check_frame_rate(const scenario *plan, const transcript *names, outcome *out) {
    const int steps = (int)fmin(plan->steps, DURATION * plan->rate), parts = (int)ceil(FINE_RATE / plan->rate);
    comparison *c = calloc(1, sizeof *c);
    c->plan = plan;
    c->out = out;
    write_fine_run(&out->failures[CHECK_FRAME_RATE], steps, parts); // in case it crashes
    out->running = CHECK_FRAME_RATE;
    play(c, &c->coarse, steps, 1, 0);
    if (c->coarse.steps > 0) {
        out->tried[CHECK_FRAME_RATE] = true;
        play(c, &c->fine, c->coarse.steps, parts, 0);
        find_tolerances(c);
        int body;
        const int step = first_difference(c, &c->coarse, 1, &body);
        if (step && !chaos_parts_them(c, step, parts)) record_breach(c, names, step, parts, body);
    }
    out->running = CHECK_VALID_CALLS;
    free(c);
}
