// Plays one dimension's scenes. Each is saved part of the way through, so that another build can continue it.
#include "crowd.h"
#include "machines.h"
#include "mixed_scene_play.h"
#include "no_world.h"
#include "road.h"
#include "run.h"
#include "top_down.h"
#include "yard.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct scene {
    const char *name;
    void (*build)(game *g);
    void (*play)(game *g, int step); // the game's turn before a step
    int gravity;                     // in hundredths
    float units_per_meter;
    int saved_at, steps;
    uint32_t event_types; // that it must give before it is saved
} scene;

// The names are the keys of golden.txt.
static const scene scenes[] = {
    {"fair", build_mixed_scene, play_mixed_scene, -981, 1, 90, 120, (2u << CRM_TEAR) - 1},
    {"crowd", build_crowd, play_crowd, -981, 1, 5, 7, 1u << CRM_IMPACT},
    {"table", build_top_down, play_top_down, 0, PIXELS_PER_METER, 40, 60, 1u << CRM_IMPACT},
    {"sums", NULL, play_no_world, 0, 1, 84, 90, 0},
    {"road", build_road, play_road, -981, 1, 55, 100, 0},
    {"machines", build_machines, play_machines, -981, 1, 25, 60, 0},
    {"yard", build_yard, play_yard, -981, 1, 26, 80, 1u << CRM_GIVE_WAY | 1u << CRM_STOP},
};

static bool complain(const scene *which, const char *cause) {
    fprintf(stderr, "%s in %dD: %s\n", which->name, CRMD_DIMENSIONS, cause);
    return false;
}

// The random numbers and the digest start afresh, so that a part depends only on the world that it is given.
static bool play(game *g, const scene *which, int from, int to, bool each_step) {
    g->digest = 0;
    for (int step = from; step < to; step++) {
        g->rng = (uint64_t)step;
        which->play(g, step);
        crmd_world_step(g->world, 1.0f / 60);
        note_step(g);
        if (each_step)
            printf("step %d, world %016" PRIx64 ", digest %016" PRIx64 "\n", step, crmd_world_hash(g->world),
                   g->digest);
    }
    printf("%s-%dd %s %016" PRIx64 "\n", which->name, CRMD_DIMENSIONS, from ? "after" : "before", g->digest);
    if (crmd_world_error(g->world)[0]) return complain(which, crmd_world_error(g->world));
    return !g->fault || complain(which, g->fault);
}

static bool save(const crmd_world *world, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    const size_t size = crmd_world_save(world, NULL, 0);
    void *bytes = malloc(size);
    const bool written = bytes && crmd_world_save(world, bytes, size) && fwrite(bytes, size, 1, file) == 1;
    free(bytes);
    return fclose(file) == 0 && written;
}

static crmd_world *load(const char *path, const crmd_world_def *def) {
    enum { MAX_BYTES = 1 << 24 };
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    void *bytes = malloc(MAX_BYTES);
    crmd_world *world = bytes ? crmd_world_load(bytes, fread(bytes, 1, MAX_BYTES, file), def) : NULL;
    free(bytes);
    fclose(file);
    return world;
}

static void print_refusal(void *user, const char *message) { fprintf((FILE *)user, "%s\n", message); }

static bool run_scene(game *g, const scene *which, const run_options *options) {
    const crmd_world_def def = {.gravity = at(0, which->gravity, 0),
                                .units_per_meter = which->units_per_meter,
                                .threads = options->threads,
                                .log = {print_refusal, stderr},
                                .tag = 7};
    char name[32], path[1024];
    snprintf(name, sizeof name, "%s-%dd", which->name, CRMD_DIMENSIONS);
    if (options->only && strcmp(options->only, name) != 0) return true;
    snprintf(path, sizeof path, "%s/%s.carom", options->folder, name);
    g->world = crmd_world_create(&def);
    if (!g->world) return false;
    if (which->build) which->build(g);
    if (options->resume) {
        crmd_world_destroy(g->world);
        g->world = load(path, &def);
        if (!g->world) return complain(which, "cannot be loaded");
    } else {
        if (!play(g, which, 0, which->saved_at, options->only)) return false;
        if (which->event_types & ~g->event_types) return complain(which, "no longer gives every event that it should");
        if (!save(g->world, path)) return complain(which, "cannot be saved");
    }
    return play(g, which, which->saved_at, which->steps, options->only);
}

bool crmd_run_scenes(const run_options *options) {
    bool passed = true;
    for (int i = 0; i < COUNT(scenes) && passed; i++) {
        static game g;
        memset(&g, 0, sizeof g);
        passed = run_scene(&g, &scenes[i], options);
        crmd_world_destroy(g.world);
    }
    return passed;
}
