// The benchmark's command line: chooses workloads and engines, and has them measured and reported.
#define _POSIX_C_SOURCE 200809L
#include "accuracy.h"
#include "cars.h"
#include "chart.h"
#include "cloth.h"
#include "grids.h"
#include "memory.h"
#include "particles.h"
#include "rays.h"
#include "report.h"
#include "scaling.h"
#include "snapshots.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { EXIT_USAGE = 2, MAX_THREADS = 64 };

// By dimension: Carom, then each peer that was installed at build time.
static const engine *const engines[4][MAX_ENGINES] = {
    [2][0] = &crm2_bench_engine, [3][0] = &crm3_bench_engine,
#ifdef BENCH_HAS_BOX2D
    [2][1] = &box2d_engine,
#endif
#ifdef BENCH_HAS_BOX3D
    [3][1] = &box3d_engine,
#endif
#ifdef BENCH_HAS_JOLT
    [3][2] = &jolt_engine,
#endif
};

// What has a table of its own: one for each dimension, but for the last, whose table covers both.
typedef enum extra { GAS, CLOTH, PARTICLES, GRIDS, SNAPSHOTS, RAYS, CARS, SCALING, ACCURACY, EXTRAS } extra;
static const char *const extra_names[EXTRAS] = {"gas",  "cloth", "particles", "grids",   "snapshots",
                                                "rays", "cars",  "scaling",   "accuracy"};

// Workloads that share a table and a geometric mean.
typedef struct suite {
    const char *name;
    const workload *members;
    int count;
    bool by_default;
} suite;

enum { SUITES = 3 };
static const suite suites[SUITES] = {{"stress", workloads, WORKLOADS, true},
                                     {"games", games, GAMES, true},
                                     {"held-out", held_out_games, HELD_OUT_GAMES, false}};

typedef struct options {
    settings how;
    uint32_t extras;          // a bit for each that is chosen
    uint32_t members[SUITES]; // likewise
    int dimensions;           // zero means both
    const char *engine;       // null means all
    const char *chart;        // a path, or null
    bool stages;
} options;

static void print_usage(FILE *out) {
    fputs("usage: carom_bench [SUITE|WORKLOAD|MEASURE...] [OPTION...]\n"
          "With no name, it runs everything but held-out.\n",
          out);
    for (const suite *group = suites; group < suites + SUITES; group++) {
        fprintf(out, "suite %s:", group->name);
        for (int i = 0; i < group->count; i++) fprintf(out, " %s", group->members[i].name);
        fputc('\n', out);
    }
    fputs("measures:", out);
    for (int i = 0; i < EXTRAS; i++) fprintf(out, " %s", extra_names[i]);
    fputs("\n"
          "  --dimensions 2|3  only one of them\n"
          "  --threads N       for every engine (default 1)\n"
          "  --repeats N       runs to take the median of (default 3)\n"
          "  --engine NAME     only carom, box2d, box3d or jolt, in this process, for a profiler\n"
          "  --seed N          of the scenes' random numbers (default 1)\n"
          "  --chart FILE.svg  draw the times of the first suite that runs\n"
          "  --stages          also Carom's time in each stage, and its counts\n",
          out);
}

static _Noreturn void refuse(const char *what, const char *argument) {
    fprintf(stderr, "carom_bench: %s %s\n", what, argument);
    print_usage(stderr);
    exit(EXIT_USAGE);
}

static int parse_number(const char *option, const char *text, int low, int high) {
    char *end;
    const long number = strtol(text, &end, 10);
    if (end != text && !*end && number >= low && number <= high) return (int)number;
    fprintf(stderr, "carom_bench: %s takes a number from %d to %d, not %s\n", option, low, high, text);
    exit(EXIT_USAGE);
}

static void choose(options *asked, const char *name) {
    bool known = false;
    for (int i = 0; i < EXTRAS; i++) {
        if (strcmp(name, extra_names[i]) != 0) continue;
        asked->extras |= 1u << i;
        known = true;
    }
    for (int i = 0; i < SUITES; i++)
        for (int j = 0; j < suites[i].count; j++) {
            if (strcmp(name, suites[i].name) != 0 && strcmp(name, suites[i].members[j].name) != 0) continue;
            asked->members[i] |= 1u << j;
            known = true;
        }
    if (!known) refuse("no workload is named", name);
}

static void choose_defaults(options *asked) {
    asked->extras = UINT32_MAX;
    for (int i = 0; i < SUITES; i++) asked->members[i] = suites[i].by_default ? UINT32_MAX : 0;
}

static void parse_valued_option(options *asked, const char *name, const char *value) {
    if (!value) refuse("no value follows", name);
    if (strcmp(name, "--dimensions") == 0)
        asked->dimensions = parse_number(name, value, 2, 3);
    else if (strcmp(name, "--threads") == 0)
        asked->how.threads = parse_number(name, value, 1, MAX_THREADS);
    else if (strcmp(name, "--repeats") == 0)
        asked->how.repeats = parse_number(name, value, 1, MAX_REPEATS);
    else if (strcmp(name, "--seed") == 0)
        asked->how.seed = (uint64_t)parse_number(name, value, 0, INT_MAX);
    else if (strcmp(name, "--engine") == 0)
        asked->engine = value;
    else if (strcmp(name, "--chart") == 0)
        asked->chart = value;
    else
        refuse("unknown option", name);
}

static options parse_options(char **arguments) {
    options asked = {.how = {.threads = 1, .repeats = 3, .seed = 1}};
    bool named = false;
    for (; *arguments; arguments++) {
        const char *word = *arguments;
        if (strcmp(word, "--help") == 0) {
            print_usage(stdout);
            exit(EXIT_SUCCESS);
        }
        named |= word[0] != '-';
        if (word[0] != '-')
            choose(&asked, word);
        else if (strcmp(word, "--stages") == 0)
            asked.stages = true;
        else
            parse_valued_option(&asked, word, *++arguments);
    }
    if (!named) choose_defaults(&asked);
    asked.how.in_process = asked.engine != NULL;
    return asked;
}

// The engines that the options ask for in one dimension, which may be none.
static comparison line_up(const options *asked, int dimensions) {
    comparison row = {.dimensions = dimensions};
    if (asked->dimensions && asked->dimensions != dimensions) return row;
    for (int i = 0; i < MAX_ENGINES; i++) {
        const engine *candidate = engines[dimensions][i];
        if (candidate && (!asked->engine || strcasecmp(asked->engine, candidate->name) == 0))
            row.engines[row.engine_count++] = candidate;
    }
    return row;
}

static bool run_row(comparison *row, const workload *work, settings how) {
    row->work = work;
    measure(work, row->dimensions, row->engines, row->engine_count, how, row->results);
    bool finished = true;
    for (int i = 0; i < row->engine_count; i++) finished &= row->results[i].finished;
    return finished;
}

static bool run_suite(const options *asked, const suite *group, uint32_t chosen, const char *chart) {
    comparison *rows = memory_or_exit(calloc(2 * (size_t)group->count, sizeof *rows));
    int count = 0;
    bool finished = true;
    for (int dimensions = 2; dimensions <= 3; dimensions++)
        for (int i = 0; i < group->count; i++) {
            rows[count] = line_up(asked, dimensions);
            if (!(chosen >> i & 1) || rows[count].engine_count == 0) continue;
            if (count == 0) report_heading();
            finished &= run_row(&rows[count], &group->members[i], asked->how);
            report_row(&rows[count++]);
        }
    if (count)
        puts("left: bodies outside their bin or drum, or under the ground, at the end. lost: body-steps that ran out "
             "of impact budget.");
    report_mean_ratios(rows, count);
    report_impact_shares(rows, count);
    if (asked->stages) report_stages(rows, count);
    if (chart && !write_chart(chart, rows, count, asked->how.threads)) {
        perror(chart);
        finished = false;
    }
    free(rows);
    return finished;
}

// Only Carom runs the gas: in the peers it soon comes to rest.
static bool run_gas(const options *asked, comparison alone) {
    comparison sizes[GAS_SIZES];
    alone.engine_count = 1;
    bool finished = true;
    for (int i = 0; i < GAS_SIZES; i++) {
        sizes[i] = alone;
        finished &= run_row(&sizes[i], &gases[i], asked->how);
    }
    report_gas(sizes);
    if (asked->stages) report_stages(sizes, GAS_SIZES);
    return finished;
}

static bool run_extra(const options *asked, extra which, int dimensions) {
    comparison row = line_up(asked, dimensions);
    const settings how = asked->how;
    if (which == RAYS) {
        while (row.engine_count && !row.engines[row.engine_count - 1]->cast_ray) row.engine_count--;
        return run_rays(dimensions, row.engines, row.engine_count, how);
    }
    if (which == CARS) return dimensions == 2 || run_cars(row, how);
    if (row.engines[0] != engines[dimensions][0]) return true;
    switch (which) {
    case GAS: return run_gas(asked, row);
    case CLOTH: return dimensions == 2 || run_cloth(how.repeats);
    case PARTICLES: return (dimensions == 2 ? crm2_run_particles : crm3_run_particles)(how.threads, how.repeats);
    case GRIDS: return dimensions == 3 || run_grids(how.repeats);
    case SNAPSHOTS: return dimensions == 3 || run_snapshots(how.repeats);
    default: return run_scaling(row, how);
    }
}

int main(int argc, char **argv) {
    const options asked = parse_options(argv + (argc > 0));
    if (line_up(&asked, 2).engine_count + line_up(&asked, 3).engine_count == 0)
        refuse("in these dimensions, no installed engine is named", asked.engine);

    printf("Carom %s (%s), threads: %d, median of %d, seed %d\n", CAROM_VERSION, crm2_bench_engine.simd_name(),
           asked.how.threads, asked.how.repeats, (int)asked.how.seed);
    if (!engines[2][1]) puts("Box2D was not installed when this was built.");
    if (!engines[3][1]) puts("Box3D was not installed when this was built.");
    if (!engines[3][2]) puts("Jolt was not installed when this was built.");

    bool finished = true;
    const char *chart = asked.chart;
    for (int i = 0; i < SUITES; i++) {
        if (!asked.members[i]) continue;
        finished &= run_suite(&asked, &suites[i], asked.members[i], chart);
        chart = NULL;
    }
    for (extra which = GAS; which < ACCURACY; which++)
        for (int dimensions = 2; dimensions <= 3 && (asked.extras >> which & 1); dimensions++)
            finished &= run_extra(&asked, which, dimensions);
    if (asked.extras >> ACCURACY & 1) run_accuracy((comparison[2]){line_up(&asked, 2), line_up(&asked, 3)}, asked.how);
    return finished ? EXIT_SUCCESS : EXIT_FAILURE;
}
