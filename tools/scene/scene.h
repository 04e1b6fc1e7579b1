// A scene file in memory: its JSON, its bodies' names, and the first thing found wrong with it.
#pragma once

#include "names.h"
#include "value.h"

#include <stdbool.h>
#include <stdint.h>

// MinGW has its own printf, which knows C99's formats, and takes the plain name for Microsoft's.
#ifdef __MINGW32__
#define SCENE_PRINTS(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define SCENE_PRINTS(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

enum {
    SCENE_MAX_MEBIBYTES = 128, // over a million plain bodies
    SCENE_MAX_PARTICLES = 1 << 24,
    SCENE_MAX_STEPS = INT32_MAX
};

// The key, and in a saved world the name of the label, by which a 2D world says that y is down the screen.
#define SCENE_Y_DOWN "y_down"

// An engine body's user data points at one of these.
typedef struct scene_body {
    const char *name;
    uint64_t id; // of its handle
    bool is_static, is_character;
} scene_body;

typedef struct scene_file {
    const char *path;
    scene_value *json;
    char *text; // that the JSON was parsed from, if it was
    int dimensions;
    float unit;     // its units in a metre, once it has been built
    bool is_level;  // it was imported, so its picture shows all of it
    bool is_y_down; // it says that it is in screen coordinates
    int steps;      // how long to run when nobody says otherwise
    scene_body *bodies;
    int body_count;
    scene_names index_by_name;
    uint64_t *rig_ids; // of their handles
    int rig_count;
    void *players; // the characters and their inputs, as character.c keeps them
    int player_count;
    void *driver_inputs; // as vehicle.c keeps them
    int driver_input_count;
    uint64_t *particle_ids;
    void *materials, *regions, *explosions; // see material.c and forces.c
    int particle_set_count, region_count, explosion_count, exploded;
    scene_names material_by_name;
    void *world;    // while it is being built. Things that are added to a game's own world leave its origin alone
    void *geometry; // likewise: see pieces.c
    scene_names geometry_by_name;
    unsigned char *saved; // the file, if it is a saved world and no scene
    size_t saved_size;
    char engine_message[256];              // the latest one that the engine logged
    void (*overhear)(const char *message); // is told of each too, unless it is null
    char error[1024];                      // "place: cause", or empty
    const scene_value *lacks_needed_key;   // the object that `error` is about, if that is its cause
} scene_file;

// Parses a file and reads its dimensions; see build.h for the rest. On failure `error` says why.
bool scene_open(scene_file *scene, const char *path);
// The last part of that, for a scene that is all zeros but for its path.
bool scene_parse(scene_file *scene, const unsigned char *bytes, size_t size);
bool scene_is_saved_world(const unsigned char *bytes, size_t size);
// Call it whether or not opening worked, and after destroying the world that was built from it.
void scene_close(scene_file *scene);

static inline float scene_unit(const scene_file *scene) { return scene->unit; }

typedef struct scene_bytes {
    unsigned char *at; // from malloc
    size_t count;
} scene_bytes;

// Records a failure that has no place in the file, unless there already is one. Returns false.
bool scene_fail(scene_file *scene, const char *format, ...) SCENE_PRINTS(2);
