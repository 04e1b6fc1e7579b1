// Builds a scene's world, steps it, and records what was asked for on the way.
#include "run.h"

#include "build.h"
#include "forces.h"
#include "picture.h"
#include "progress.h"
#include "replay.h"
#include "saved.h"
#include "system.h"
#include "tables.h"

#include <unistd.h>

static int count_crushes(const crmd_world *world) {
    int count, crushes = 0;
    const crmd_event *events = crmd_world_events(world, &count);
    for (int i = 0; i < count; i++) crushes += events[i].type == CRM_CRUSH;
    return crushes;
}

static bool take_step(run_job *job, crmd_world *world) {
    const float length = (float)(1 / job->options->hz);
    crm_status status = crmd_scene_play(world, job->scene, job->summary.steps / job->options->hz, length);
    if (status == CRM_OK) status = crmd_scene_drive(world, job->scene, job->summary.steps / job->options->hz, length);
    crmd_scene_explode(job->scene, world, job->summary.steps / job->options->hz, length);
    const double start = system_seconds();
    if (status == CRM_OK) status = crmd_world_step(world, length);
    const double seconds = system_seconds() - start;
    if (status != CRM_OK) return scene_fail(job->scene, "step %d: %s", job->summary.steps + 1, crmd_world_error(world));
    summary_add_step(&job->summary, crmd_world_stats(world), seconds);
    job->summary.crushes += count_crushes(world);
    return true;
}

// Records the state after `step` steps, of which there may be none yet.
static void record(run_job *job, crmd_world *world, int step, bool last) {
    FILE *trace = job->streams[OUTPUT_TRACE], *events = job->streams[OUTPUT_EVENTS];
    const double hz = job->options->hz;
    if (trace && step == 0) crmd_write_trace_header(trace);
    if (trace && (last || step % job->options->every == 0)) crmd_write_trace(trace, world, job->scene, step, step / hz);
    if (events && step == 0) crmd_write_events_header(events);
    if (events && step > 0) crmd_write_events(events, world, job->scene, (step - 1) / hz, step / hz);
    if (last && job->streams[OUTPUT_PARTICLES]) crmd_write_particles(job->streams[OUTPUT_PARTICLES], world, job->scene);
    if (job->streams[OUTPUT_PICTURE]) crmd_picture_record(&job->trails, world, job->scene, step, last);
    if (job->streams[OUTPUT_REPLAY]) crmd_replay_record(&job->reel, world, job->scene, step, last);
}

static bool any_stream(const run_job *job, bool (*test)(FILE *stream)) {
    for (int kind = 0; kind < OUTPUT_KINDS; kind++)
        if (job->streams[kind] && test(job->streams[kind])) return true;
    return false;
}

static bool is_terminal(FILE *stream) { return isatty(fileno(stream)); }
static bool is_broken(FILE *stream) { return ferror(stream); }

// Returns whether it got to the end. A broken stream stops it, and is reported when it is closed.
static bool simulate(run_job *job, crmd_world *world, int steps) {
    progress_bar bar = progress_begin(steps, !any_stream(job, is_terminal));
    record(job, world, 0, steps == 0);
    while (job->summary.steps < steps && !*job->stop && !job->scene->error[0] && !any_stream(job, is_broken) &&
           take_step(job, world)) {
        record(job, world, job->summary.steps, job->summary.steps == steps);
        progress_update(&bar, job->summary.steps);
    }
    progress_end(&bar);
    return job->summary.steps == steps;
}

static void simulate_and_draw(run_job *job, crmd_world *world, int steps) {
    bool had_memory = trails_create(&job->trails, job->scene->body_count, steps);
    if (had_memory && simulate(job, world, steps))
        had_memory = crmd_picture_write(&job->trails, world, job->scene, job->streams[OUTPUT_PICTURE]);
    trails_destroy(&job->trails);
    if (!had_memory) scene_fail(job->scene, "out of memory for the picture");
}

bool crmd_run_scene(run_job *job) {
    const run_options *options = job->options;
    crmd_world *world = (job->scene->saved ? crmd_load_saved : crmd_scene_build)(job->scene, options->threads);
    if (!world) return false;
    job->summary = (run_summary){
        .dimensions = CRMD_DIMENSIONS, .threads = options->threads, .hz = options->hz, .simd = crmd_simd_name()};

    const int steps = options->steps >= 0 ? options->steps : job->scene->steps;
    if (job->streams[OUTPUT_PICTURE])
        simulate_and_draw(job, world, steps);
    else
        simulate(job, world, steps);

    if (job->streams[OUTPUT_REPLAY] && job->summary.steps == steps && !job->scene->error[0])
        reel_write_page(&job->reel, job->streams[OUTPUT_REPLAY], job->scene->path, steps, options->hz);
    reel_destroy(&job->reel);
    if (job->streams[OUTPUT_SAVE]) crmd_write_saved(job->streams[OUTPUT_SAVE], world, job->scene);
    job->summary.last = crmd_world_stats(world);
    job->summary.hash = crmd_world_hash(world);
    crmd_world_destroy(world);
    return !job->scene->error[0];
}
