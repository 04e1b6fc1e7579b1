// Runs and times a scene, each time in a process of its own so that no run inherits another's heap or threads.
#define _POSIX_C_SOURCE 200809L
#include "measure.h"

#include "memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int compare_doubles(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static int compare_means(const void *a, const void *b) {
    return compare_doubles(&((const measurement *)a)->mean_ms, &((const measurement *)b)->mean_ms);
}

static void add_stages(stage_means *means, crm_stats stats, double weight) {
    means->pairs_ms += weight * stats.pairs_ms;
    means->contacts_ms += weight * stats.contacts_ms;
    means->solve_ms += weight * stats.solve_ms;
    means->impacts_ms += weight * stats.impacts_ms;
    means->finish_ms += weight * stats.finish_ms;
    means->step_ms += weight * stats.step_ms;
    means->awake_bodies += weight * stats.awake_bodies;
    means->pairs += weight * stats.pairs;
    means->contacts += weight * stats.contacts;
    means->islands += weight * stats.islands;
    means->impacts += weight * stats.impacts;
    means->lost_time += weight * stats.lost_time;
}

double joint_gap(const scene *s, const engine *runner, void *simulation, const scene_joint *joint) {
    const vector a = runner->point(simulation, joint->a, scene_local_anchor(s, joint, joint->a)),
                 b = runner->point(simulation, joint->b, scene_local_anchor(s, joint, joint->b));
    return distance_between(a, b);
}

// A gap that is not a number counts as endless.
static double widest_gap(const scene *s, const engine *runner, void *simulation) {
    double widest = 0;
    for (const scene_joint *joint = s->joints; joint < s->joints + s->joint_count; joint++) {
        const double gap = joint_gap(s, runner, simulation, joint);
        widest = isnan(gap) ? INFINITY : fmax(widest, gap);
    }
    return widest;
}

static void time_steps(const workload *work, const scene *s, const engine *runner, void *simulation,
                       measurement *result) {
    double *times = memory_or_exit(calloc((size_t)s->steps, sizeof *times));
    for (int i = 0; i < s->warm_up; i++) runner->step(simulation);
    for (int i = 0; i < s->steps; i++) {
        if (work->play) work->play(s, runner, simulation, i);
        const double start = now_ms();
        runner->step(simulation);
        times[i] = now_ms() - start;
        result->mean_ms += times[i] / s->steps;
        if (runner->stats) add_stages(&result->stages, runner->stats(simulation), 1.0 / s->steps);
        if (s->joint_count) result->widest_gap = fmax(result->widest_gap, widest_gap(s, runner, simulation));
    }
    qsort(times, (size_t)s->steps, sizeof *times, compare_doubles);
    result->percentile_99_ms = times[(99 * s->steps + 99) / 100 - 1];
    free(times);
}

static void judge(const workload *work, const scene *s, const engine *runner, void *simulation, measurement *result) {
    vector *positions = memory_or_exit(calloc((size_t)s->body_count, sizeof *positions));
    vector *velocities = memory_or_exit(calloc((size_t)s->body_count, sizeof *velocities));
    for (int i = 0; i < s->body_count; i++) {
        positions[i] = runner->point(simulation, i, (vector){0});
        velocities[i] = runner->velocity(simulation, i);
        result->dynamic_bodies += s->bodies[i].kind == BODY_DYNAMIC;
    }
    result->quality = work->quality(s, &(outcome){positions, velocities});
    result->bodies_left = bodies_that_left(s, positions);
    free(velocities);
    free(positions);
}

static measurement run_here(const workload *work, const scene *s, const engine *runner, int threads) {
    measurement result = {.finished = true, .steps = s->steps, .joints = s->joint_count};
    counted_take_peak(); // of whatever ran before
    const double start = now_ms();
    void *simulation = runner->create(s, threads);
    result.create_ms = now_ms() - start;
    const double first_energy = runner->kinetic_energy ? runner->kinetic_energy(simulation) : 0;
    time_steps(work, s, runner, simulation, &result);
    if (runner->kinetic_energy && first_energy > 0)
        result.energy_ratio = runner->kinetic_energy(simulation) / first_energy;
    judge(work, s, runner, simulation, &result);
    runner->destroy(simulation);
    result.peak_bytes = counted_take_peak();
    return result;
}

static measurement run_in_child(const workload *work, const scene *s, const engine *runner, int threads) {
    measurement result = {0};
    int ends[2];
    fflush(stdout);
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) {
        perror("carom_bench: cannot start a run");
        exit(EXIT_FAILURE);
    }
    // A measurement is smaller than PIPE_BUF, so it arrives whole or not at all.
    if (child == 0) {
        result = run_here(work, s, runner, threads);
        _exit(write(ends[1], &result, sizeof result) < 0);
    }
    close(ends[1]);
    if (read(ends[0], &result, sizeof result) != (ssize_t)sizeof result) result = (measurement){0};
    close(ends[0]);
    waitpid(child, NULL, 0);
    return result;
}

void measure(const workload *work, int dimensions, const engine *const *engines, int engine_count, settings how,
             measurement *results) {
    measurement runs[MAX_ENGINES][MAX_REPEATS];
    scene s = workload_scene(work, dimensions, how.seed);
    for (int repeat = 0; repeat < how.repeats; repeat++)
        for (int i = 0; i < engine_count; i++)
            runs[i][repeat] = (how.in_process ? run_here : run_in_child)(work, &s, engines[i], how.threads);
    scene_release(&s);

    // A crashed run has no time and so sorts first. One is enough to spoil the result.
    for (int i = 0; i < engine_count; i++) {
        qsort(runs[i], (size_t)how.repeats, sizeof runs[i][0], compare_means);
        results[i] = runs[i][runs[i][0].finished ? how.repeats / 2 : 0];
    }
}
