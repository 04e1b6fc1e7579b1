// Gives a loaded world the names and lists that a scene would have, and saves a scene's world with its names.
#include "saved.h"

#include "math/frame.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_STEPS = 600, FILE_HEAD = 24, SECTION_HEAD = 12, UNIT_IN_WORLD = 4 + sizeof(crmd_vec) };

static void note_message(void *user, const char *message) {
    scene_file *scene = user;
    const char *cause = strstr(message, ": ");
    snprintf(scene->engine_message, sizeof scene->engine_message, "%s", cause ? cause + 2 : message);
}

static uint32_t word_at(const unsigned char *b) {
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

// The records of the first section with this name, in a file that the engine has accepted. See docs/save-format.md.
static const unsigned char *find_section(const scene_file *scene, const char *name, uint32_t *count) {
    for (size_t at = FILE_HEAD; at + SECTION_HEAD < scene->saved_size;) {
        const unsigned char *head = scene->saved + at;
        *count = word_at(head + 4);
        if (memcmp(head, name, 4) == 0) return head + SECTION_HEAD;
        at += SECTION_HEAD + (size_t)*count * word_at(head + 8);
    }
    *count = 0;
    return scene->saved;
}

// The engine lists only its bodies, so the handles of rigs and particles come from the file's slots.
static uint64_t *list_handles(const scene_file *scene, const char *section, int *found) {
    uint32_t count;
    const uint64_t tag = word_at(find_section(scene, "WRLD", &count));
    const unsigned char *slots = find_section(scene, section, &count);
    uint64_t *ids = calloc((size_t)count + 1, sizeof *ids);
    for (size_t i = 1; ids && i < count; i++) {
        const uint64_t generation = word_at(slots + 8 * i);
        if (generation % 2) ids[(*found)++] = tag << 44 | generation << 24 | i;
    }
    return ids;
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
    uint32_t count;
    const uint32_t bits = word_at(find_section(scene, "WRLD", &count) + UNIT_IN_WORLD);
    float unit;
    memcpy(&unit, &bits, sizeof unit);
    scene->unit = unit;
    scene->steps = DEFAULT_STEPS;
    scene->rig_ids = list_handles(scene, "RIDS", &scene->rig_count);
    scene->particle_ids = list_handles(scene, "PIDS", &scene->particle_set_count);
    scene->body_count = crmd_world_bodies(world, NULL, 0);
    scene->bodies = calloc((size_t)scene->body_count + 1, sizeof *scene->bodies);
    crmd_placement *moves = calloc((size_t)scene->body_count + 1, sizeof *moves);
    if (moves) crmd_world_bodies(world, moves, scene->body_count);
    const bool named =
        moves && scene->rig_ids && scene->particle_ids && scene->bodies && name_bodies(scene, world, moves);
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
    const size_t size = labelled ? crmd_world_save(world, NULL, 0) : 0;
    void *bytes = size ? malloc(size) : NULL;
    if (bytes)
        fwrite(bytes, 1, crmd_world_save(world, bytes, size), stream);
    else
        scene_fail(scene, "cannot save it: %s", size ? "out of memory" : crmd_world_error(world));
    free(bytes);
}
