// The command line of the law tests: plays many worlds, shrinks some of the failures, and prints the table.
#include "process.h"
#include "shrink.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] = "Tests the laws of physics on random worlds; see docs/laws.md.\n"
                            "\n"
                            "  --worlds N       how many to play (500)\n"
                            "  --seed N         the seed of the first (1)\n"
                            "  --laws LIST      the laws to check, such as 1,8; `time` is lost time (all)\n"
                            "  --without LIST   traits and features to leave out, such as joints,rigs\n"
                            "  --jobs N         how many to play at once (one for each processor)\n"
                            "  --shrink N       how many failures of each kind to shrink and write as C (1)\n"
                            "  --trials N       the most smaller worlds to try for each; 0 writes it whole (400)\n"
                            "  --output FOLDER  where those go (law-failures)\n"
                            "  --cpu-limit N    seconds after which a step has hung (10)\n"
                            "  --save FILE      save the first world, as it is before its first step\n"
                            "  --verbose        print every failure\n"
                            "  --features       list the names that --without takes\n";

enum { MAX_JOBS = 256, MAX_KEPT = 1024 };

typedef struct options {
    long worlds, seed, jobs, shrink, trials;
    unsigned laws;
    exclusions without;
    const char *output, *save_path;
    bool verbose;
} options;

typedef struct kept_failure {
    uint64_t seed;
    check check;
    failure failure;
} kept_failure;

typedef struct results {
    long tried[CHECKS], failed[CHECKS], body_steps, lost_body_steps;
    int kept_count;
    kept_failure kept[MAX_KEPT]; // those that will be shrunk
} results;

static void refuse(const char *what, const char *value) {
    fprintf(stderr, "%s: %s\n\n%s", what, value, usage);
    exit(2);
}

static long read_number(const char *value, long least, long most) {
    char *end;
    const long number = strtol(value, &end, 10);
    if (end == value || *end || number < least || number > most) refuse("Not a number in range", value);
    return number;
}

static unsigned read_laws(char *list) {
    unsigned laws = 0;
    for (const char *name = strtok(list, ","); name; name = strtok(NULL, ","))
        laws |= 1U << (strcmp(name, "time") == 0 ? LOST_TIME : read_number(name, 1, LAST_LAW));
    return laws;
}

static void read_exclusions(exclusions *without, char *list) {
    for (const char *name = strtok(list, ","); name; name = strtok(NULL, ","))
        if (!exclude(without, name)) refuse("No such trait or feature", name);
}

static bool read_option(options *o, const char *name, char *value) {
    const long most = 1000000000;
    if (strcmp(name, "--worlds") == 0) return o->worlds = read_number(value, 1, most), true;
    if (strcmp(name, "--seed") == 0) return o->seed = read_number(value, 0, most), true;
    if (strcmp(name, "--jobs") == 0) return o->jobs = read_number(value, 1, MAX_JOBS), true;
    if (strcmp(name, "--shrink") == 0) return o->shrink = read_number(value, 0, MAX_KEPT), true;
    if (strcmp(name, "--trials") == 0) return o->trials = read_number(value, 0, most), true;
    if (strcmp(name, "--cpu-limit") == 0) return cpu_limit = (int)read_number(value, 1, 100000), true;
    if (strcmp(name, "--laws") == 0) return o->laws = read_laws(value), true;
    if (strcmp(name, "--without") == 0) return read_exclusions(&o->without, value), true;
    if (strcmp(name, "--output") == 0) return o->output = value, true;
    if (strcmp(name, "--save") == 0) return o->save_path = value, true;
    return false;
}

static options read_options(int argc, char **argv) {
    options o = {
        .worlds = 500, .seed = 1, .shrink = 1, .trials = 400, .laws = (2U << LAST_LAW) - 1, .output = "law-failures"};
    o.jobs = (long)fmax(1, fmin(MAX_JOBS, (double)sysconf(_SC_NPROCESSORS_ONLN)));
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0) fputs(usage, stdout), exit(0);
        if (strcmp(argv[i], "--features") == 0) print_feature_names(), exit(0);
        if (strcmp(argv[i], "--verbose") == 0)
            o.verbose = true;
        else if (i + 1 < argc && read_option(&o, argv[i], argv[i + 1]))
            i++;
        else
            refuse("No such option, or it lacks its value", argv[i]);
    }
    return o;
}

// Keeps the failures with the lowest seeds of each kind, so that the choice does not depend on the jobs.
static void keep_failure(results *r, const options *o, const kept_failure *found) {
    kept_failure *highest = NULL;
    int alike = 0;
    for (kept_failure *k = r->kept; k < r->kept + r->kept_count; k++) {
        if (k->check != found->check || !same_kind_of_failure(k->failure.message, found->failure.message)) continue;
        alike++;
        if (!highest || k->seed > highest->seed) highest = k;
    }
    if (alike < o->shrink && r->kept_count < MAX_KEPT)
        r->kept[r->kept_count++] = *found;
    else if (highest && highest->seed > found->seed)
        *highest = *found;
}

static void add_outcome(results *r, const options *o, uint64_t seed, const outcome *out) {
    r->body_steps += out->body_steps;
    r->lost_body_steps += out->lost_body_steps;
    for (check c = 0; c < CHECKS; c++) {
        const failure *f = &out->failures[c];
        r->tried[c] += out->tried[c];
        if (!f->found) continue;
        r->failed[c]++;
        if (o->verbose)
            printf("seed %llu, step %d, %s: %s\n", (unsigned long long)seed, f->step, check_table[c].name, f->message);
        keep_failure(r, o, &(kept_failure){seed, c, *f});
    }
}

static void play_worlds(results *r, const options *o) {
    static process processes[MAX_JOBS];
    uint64_t seeds[MAX_JOBS];
    for (long started = 0, ended = 0; ended < o->worlds; ended++) {
        for (int job = 0; job < o->jobs && started < o->worlds; job++) {
            if (processes[job].id) continue;
            seeds[job] = (uint64_t)(o->seed + started);
            const scenario plan = generate_scenario(seeds[job], &o->without);
            const trial t = {.plan = &plan, .laws = o->laws, .save_path = started++ == 0 ? o->save_path : NULL};
            process_start(&processes[job], &t);
        }
        const process *p = process_wait(processes, (int)o->jobs);
        add_outcome(r, o, seeds[p - processes], p->out);
    }
}

static int by_check_and_seed(const void *left, const void *right) {
    const kept_failure *a = left, *b = right;
    if (a->check != b->check) return (int)a->check - (int)b->check;
    return (a->seed > b->seed) - (a->seed < b->seed);
}

static void shrink_and_write(kept_failure *k, const options *o) {
    const scenario small = shrink(generate_scenario(k->seed, &o->without), k->check, &k->failure, (int)o->trials);
    char path[1024];
    snprintf(path, sizeof path, "%s/%s_%llu_%dd.c", o->output, check_table[k->check].name, (unsigned long long)k->seed,
             CRMD_DIMENSIONS);
    mkdir(o->output, 0777);
    const bool written = write_reproducer(&small, k->check, &k->failure, path);
    printf("%s%s\n    %s\n    %d steps at %d Hz of:", written ? "" : "Could not write ", path, k->failure.message,
           small.steps, small.rate);
    for (int i = 0; i < small.entry_count; i++) printf(" %s", small.entries[i].feature->name);
    printf("\n");
}

static void print_table(const results *r, const options *o) {
    printf("\n%dD, seeds %ld to %ld\n\n", CRMD_DIMENSIONS, o->seed, o->seed + o->worlds - 1);
    printf("| Law | %-40s | Worlds | Failed |\n|-----|%.42s|--------|--------|\n", "Check",
           "--------------------------------------------------");
    for (check c = 0; c < CHECKS; c++) {
        const int law = check_table[c].law;
        if (!(o->laws & 1U << law) && !r->failed[c]) continue;
        printf("| %-3c | %-40s | %6ld | %6ld |\n", law == LOST_TIME ? ' ' : '0' + law, check_table[c].description,
               r->tried[c], r->failed[c]);
    }
    if (o->laws & 1U << LOST_TIME)
        printf("\nLost time: %ld of %ld body-steps, or %.3g in a million.\n", r->lost_body_steps, r->body_steps,
               1e6 * (double)r->lost_body_steps / fmax(1, (double)r->body_steps));
}

int main(int argc, char **argv) {
    static results r;
    const options o = read_options(argc, argv);
    play_worlds(&r, &o);
    qsort(r.kept, (size_t)r.kept_count, sizeof *r.kept, by_check_and_seed);
    for (int i = 0; i < r.kept_count; i++) shrink_and_write(&r.kept[i], &o);
    print_table(&r, &o);
    for (check c = 0; c < CHECKS; c++)
        if (r.failed[c]) return 1;
    return 0;
}
