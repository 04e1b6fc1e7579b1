// Plays one scenario, and calls the checks of each law that is asked for.
#include "checks/checks.h"
#include "checks/copies.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct runner {
    const trial *trial;
    outcome *out;
    scene scene;
    long impacts;
    state states[2]; // before and after the step, in turn
    bool blew_up;    // after which no law of motion is checked
    momentum_monitor momentum;
    energy_monitor energy;
    rest_monitor rest;
    limits_monitor limits;
    sides_monitor sides;
    copies copies;
} runner;

static bool wants(const runner *r, int law) { return r->trial->laws & 1U << law; }

static void save_world(const crmd_world *world, const char *path) {
    const size_t size = crmd_world_save(world, NULL, 0);
    void *bytes = malloc(size);
    crmd_world_save(world, bytes, size);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) perror(path), exit(1);
    free(bytes);
}

// Applies the entries before the next step. Returns whether any could have changed the world.
static bool apply_entries(runner *r) {
    scene *s = &r->scene;
    const failure *expected = r->trial->expected;
    bool edited = false;
    for (const entry *e; (e = scene_apply_next(s));) {
        if (expected && expected->split_entry == s->next_entry - 1) transcript_split(s->transcript);
        if (e->feature->kind != COPY)
            edited = true;
        else if (wants(r, 8))
            take_copy(&r->copies, s, r->out);
    }
    if (expected && expected->split_step == s->step) transcript_split(s->transcript);
    return edited;
}

static void fail_on_statistic(outcome *out, check c, const scene *s, const char *field, const char *message) {
    failure *f = fail(out, c, s, "%s", message);
    end_with(f, "second_part(world);");
    end_with(f, "printf(\"%s: %%d\\n\", crmd_world_stats(world).%s);", field, field);
    end_with(f, "return crmd_world_stats(world).%s > 0;", field);
}

static void check_statistics(runner *r) {
    const crm_stats stats = crmd_world_stats(r->scene.world);
    outcome *out = r->out;
    r->impacts += stats.impacts;
    out->body_steps += stats.awake_bodies;
    out->lost_body_steps += stats.lost_time;
    if (wants(r, 1) && applies(out, CHECK_BLOW_UP) && stats.blow_ups)
        fail_on_statistic(out, CHECK_BLOW_UP, &r->scene, "blow_ups", "a body or rig blew up");
    if (wants(r, LOST_TIME) && applies(out, CHECK_LOST_TIME) && stats.lost_time)
        fail_on_statistic(out, CHECK_LOST_TIME, &r->scene, "lost_time", "a body used up its impacts");
}

// Two bodies that did not meet while they were joined may be inside each other when their joint breaks.
static void note_broken_joints(scene *s) {
    int count;
    const crmd_event *events = crmd_world_events(s->world, &count);
    for (int i = 0; i < count; i++)
        if (events[i].type == CRM_JOINT_BREAK && events[i].body_a.id && events[i].body_b.id) s->traits |= OVERLAP;
}

static void check_motion(runner *r, step_record *step) {
    step->stats = crmd_world_stats(r->scene.world);
    step->fell_asleep = any_fell_asleep(&r->scene, step->before, step->after);
    r->blew_up |= step->stats.blow_ups > 0;
    if (r->blew_up) return;
    note_broken_joints(&r->scene);
    if (wants(r, 2)) check_momentum(&r->momentum, step, r->out);
    if (wants(r, 3)) check_energy(&r->energy, step, r->out);
    if (wants(r, 4)) check_sides(&r->sides, step, r->out);
    if (wants(r, 5)) check_rest(&r->rest, step, r->out);
    if (wants(r, 6)) check_limits(&r->limits, step, r->out);
}

static void play_step(runner *r) {
    enum { LAWS_OF_EACH_STEP = 1 << 2 | 1 << 3 | 1 << 4 | 1 << 5 | 1 << 6 };
    const bool measures = r->trial->laws & LAWS_OF_EACH_STEP;
    scene *s = &r->scene;
    state *before = &r->states[s->step % 2], *after = &r->states[(s->step + 1) % 2];
    r->out->failures[CHECK_VALID_CALLS].step = s->step;
    step_record step = {.scene = s, .before = before, .after = after, .seconds = step_seconds(s->scenario)};
    step.edited = apply_entries(r) || s->step == 0;
    if (s->step == 0 && r->trial->save_path) save_world(s->world, r->trial->save_path);
    if (measures && step.edited) read_state(s, before);
    if (wants(r, 4)) prepare_sides(&r->sides, &step);

    scene_step(s, step_seconds(s->scenario));

    check_statistics(r);
    if (measures) read_state(s, after), check_motion(r, &step);
    if (wants(r, 8)) r->copies.original[s->step - 1] = take_digest(s);
}

void run_trial(const trial *t, outcome *out) {
    runner *r = calloc(1, sizeof *r);
    r->trial = t;
    r->out = out;
    r->copies.original = calloc((size_t)t->plan->steps, sizeof(digest));

    failure *crash = &out->failures[CHECK_VALID_CALLS];
    *crash = (failure){.split_step = -1, .split_entry = -1};
    end_with(crash, "crmd_world_destroy(world);");
    end_with(crash, "return 0;");
    out->running = CHECK_VALID_CALLS;
    out->tried[CHECK_VALID_CALLS] = true;

    scene_start(&r->scene, t->plan, refusal_log(out), t->transcript);
    while (r->scene.step < t->plan->steps && r->impacts < MOST_IMPACTS) play_step(r);
    check_copies(&r->copies, &r->scene, out);
    crmd_world_destroy(r->scene.world);
    if (wants(r, 7)) check_frame_rate(t->plan, t->transcript, out);
    free(r->copies.original);
    free(r);
    out->finished = true;
}
