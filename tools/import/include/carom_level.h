// Reads a Tiled or LDtk level, a PNG mask or a CSV grid, and adds it to a 2D world. See docs/levels.md.
//
// Lengths are the editor's pixels, with y down. Angles are radians, clockwise on the screen.
#pragma once

#include <carom2d.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// A level that has been read, or the reason why it could not be.
typedef struct crm_level crm_level;

// What a part of a level becomes.
typedef enum crm_level_role { CRM_LEVEL_SOLID, CRM_LEVEL_ONE_WAY, CRM_LEVEL_SENSOR, CRM_LEVEL_SKIP } crm_level_role;

// Overrules names and properties for a layer, group, class, object or value, or for "LAYER:VALUE".
typedef struct crm_level_choice {
    const char *name;    // as the editor shows it
    crm_level_role role; // what it is to be
} crm_level_choice;

// All zeros reads the first level from the disk, by its own names and properties.
typedef struct crm_level_options {
    const char *level;               // of an LDtk project: a name, "WORLD/NAME", an iid, or a number from 1
    const crm_level_choice *choices; // as the command's --solid, --one-way, --sensor and --skip
    int choice_count;                // how many there are
    int tile_size;                   // pixels along a cell of a CSV grid; zero means 16
    float units_per_meter;           // px/m; zero means the height of a tile
    const float *gravity;            // metres/s^2 down the screen; null means 9.81
    int threshold; // the least alpha, or brightness if it is opaque, that is solid in a mask; zero means 128
    bool invert;   // swaps a mask's solid and clear pixels
    // Gives a file's bytes in place of the disk, or null if there is no such file. They are copied at once.
    const void *(*read)(void *user, const char *path, size_t *size);
    void *user; // passed to it
    // The Tiled project, or file of exported types, that has the map's custom types. Null means the nearest project
    // in the map's folder or above it, or none if there is a `read`.
    const char *project;
    bool all_cells; // a grid has no headings, even if its first line or column counts up
} crm_level_options;

// Reads a level. Returns null only when memory runs out; otherwise ask crm_level_error. `options` may be null, and is
// not kept.
crm_level *crm_level_open(const char *path, const crm_level_options *options);
// Frees it. Worlds do not need their level to stay open. Null is allowed.
void crm_level_close(crm_level *level);

// "file: place: cause", or null if nothing has failed.
const char *crm_level_error(const crm_level *level);
// Lines that say what was taken as solid and what was skipped.
const char *crm_level_report(const crm_level *level);

// The gravity and length unit that suit the level.
crm2_world_def crm_level_world_def(const crm_level *level);
// Makes a body, with null user data, and a label for each layer, object and entity that was not skipped. Find them with
// crm2_world_find_label. On failure the bodies are taken out again.
bool crm_level_add(crm_level *level, crm2_world *world);

#ifdef __cplusplus
}
#endif
