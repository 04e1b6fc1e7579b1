// Gives a loaded world the names and lists that a scene would have, and saves a scene's world with its names.
#include "saved.h"

#include "math/frame.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_STEPS = 600 };

static void note_message(void *user, const char *message) {
    scene_file *scene = user;
    const char *cause = strstr(message, ": ");
    snprintf(scene->engine_message, sizeof scene->engine_message, "%s", cause ? cause + 2 : message);
}

// Lists the rigs, sets of particles and regions. Returns false when memory runs out.
static bool list_the_rest(scene_file *scene, const crmd_world *world) {
    const int rig_count = crmd_world_rigs(world, NULL, 0), set_count = crmd_world_particles(world, NULL, 0),
              region_count = crmd_world_regions(world, NULL, 0);
    crmd_rig *rigs = calloc((size_t)rig_count + 1, sizeof *rigs);
    crmd_particles *sets = calloc((size_t)set_count + 1, sizeof *sets);
    crmd_region *regions = calloc((size_t)region_count + 1, sizeof *regions);
    crmd_region_def *defs = scene->regions = calloc((size_t)region_count + 1, sizeof *defs);
    scene->rig_ids = calloc((size_t)rig_count + 1, sizeof *scene->rig_ids);
    scene->particle_ids = calloc((size_t)set_count + 1, sizeof *scene->particle_ids);
    const bool listed = rigs && sets && regions && defs && scene->rig_ids && scene->particle_ids;
    if (listed) {
        scene->rig_count = crmd_world_rigs(world, rigs, rig_count);
        scene->particle_set_count = crmd_world_particles(world, sets, set_count);
        scene->region_count = crmd_world_regions(world, regions, region_count);
        for (int i = 0; i < rig_count; i++) scene->rig_ids[i] = rigs[i].id;
        for (int i = 0; i < set_count; i++) scene->particle_ids[i] = sets[i].id;
        for (int i = 0; i < region_count; i++) defs[i] = crmd_region_read(world, regions[i]);
    }
    free(rigs);
    free(sets);
    free(regions);
    return listed;
}

// A body goes by its first label that has a name, or else by its place.
static bool name_bodies(scene_file *scene, crmd_world *world, const crmd_placement *moves) {
    for (int i = 0; i < scene->body_count; i++) {
        const crmd_body body = moves[i].body;
        scene->bodies[i] = (scene_body){.id = body.id, .is_static = crmd_body_type(world, body) == CRM_STATIC};
        scene->bodies[i].is_character = crmd_length_squared(crmd_character_read(world, body).up) > 0;
        crmd_body_set_user_data(world, body, &scene->bodies[i]);
    }
    for (int i = 0; i < crmd_world_label_count(world); i++) {
        const crmd_label label = crmd_world_label(world, i);
        const crmd_body body = {label.id};
        scene_body *entry = crmd_body_exists(world, body) ? crmd_body_user_data(world, body) : NULL;
        if (entry && !entry->name && label.name[0]) entry->name = label.name;
    }
    for (int i = 0; i < scene->body_count; i++) {
        if (scene->bodies[i].name) continue;
        char place[32];
        snprintf(place, sizeof place, "bodies[%d]", i);
        scene->bodies[i].name = scene_names_add(&scene->index_by_name, place, i);
        if (!scene->bodies[i].name) return false;
    }
    return true;
}

crmd_world *crmd_load_saved(scene_file *scene, int threads) {
    const crmd_world_def def = {.threads = threads, .log = {note_message, scene}};
    crmd_world *world = crmd_world_load(scene->saved, scene->saved_size, &def);
    if (!world) {
        scene_fail(scene, "%s", scene->engine_message);
        return NULL;
    }
    scene->unit = crmd_world_units_per_meter(world);
    scene->steps = DEFAULT_STEPS;
    scene->is_y_down = crmd_world_find_label(world, SCENE_Y_DOWN, 0) >= 0;
    scene->body_count = crmd_world_bodies(world, NULL, 0);
    scene->bodies = calloc((size_t)scene->body_count + 1, sizeof *scene->bodies);
    crmd_placement *moves = calloc((size_t)scene->body_count + 1, sizeof *moves);
    if (moves) crmd_world_bodies(world, moves, scene->body_count);
    const bool named = moves && scene->bodies && list_the_rest(scene, world) && name_bodies(scene, world, moves);
    free(moves);
    if (named) return world;
    scene_fail(scene, "out of memory");
    crmd_world_destroy(world);
    return NULL;
}

void crmd_write_saved(FILE *stream, crmd_world *world, scene_file *scene) {
    bool labelled = true;
    for (int i = 0; labelled && !scene->saved && i < scene->body_count; i++) {
        const crmd_body body = {scene->bodies[i].id};
        const crmd_label label = {.name = scene->bodies[i].name, .id = body.id};
        labelled = crmd_world_add_label(world, &label) == CRM_OK;
    }
    if (labelled && !scene->saved && scene->is_y_down)
        labelled = crmd_world_add_label(world, &(crmd_label){.name = SCENE_Y_DOWN}) == CRM_OK;
    const size_t size = labelled ? crmd_world_save(world, NULL, 0) : 0;
    void *bytes = size ? malloc(size) : NULL;
    if (bytes)
        fwrite(bytes, 1, crmd_world_save(world, bytes, size), stream);
    else
        scene_fail(scene, "cannot save it: %s", size ? "out of memory" : crmd_world_error(world));
    free(bytes);
}
