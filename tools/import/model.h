// The one description of a level that every format is read into and every output is written from.
//
// Whatever fails calls import_fail, which leaves by longjmp. So all memory belongs to the level from the moment it is
// made, and no function checks another's result.
#pragma once

#include "include/carom_level.h"
#include "json_tree.h"
#include "scene.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A fuzzer gets further with limits that it can reach in milliseconds.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { IMPORT_LIMIT_SHIFT = 10 };
#else
enum { IMPORT_LIMIT_SHIFT = 0 };
#endif

enum {
    IMPORT_MAX_NESTING = 128,
    IMPORT_MAX_VALUES = 1 << 24,                      // other than cells
    IMPORT_MAX_SIDE = 1 << 16,                        // cells: the engine's limit
    IMPORT_MAX_CELLS = 1 << 26 >> IMPORT_LIMIT_SHIFT, // of one layer or mask
    IMPORT_MAX_NAME = 255,                            // bytes that are kept of one
    IMPORT_MAX_PIXELS = 1 << 24                       // beyond this a float cannot count pixels
};

// What a whole level may use only so much of.
typedef enum import_resource {
    IMPORT_BYTES,
    IMPORT_VALUES,
    IMPORT_LAYERS,
    IMPORT_CELLS_READ,
    IMPORT_CELLS_KEPT,
    IMPORT_OBJECTS,
    IMPORT_SHAPES,
    IMPORT_POINTS,
    IMPORT_PROPERTIES,
    IMPORT_STEPS,
    IMPORT_VERTICES,
    IMPORT_TRIANGLES,
    IMPORT_MESH_BYTES,
    IMPORT_RESOURCES
} import_resource;

#define IMPORT_LIST(type)                                                                                              \
    struct {                                                                                                           \
        type *at; /* NOLINT(bugprone-macro-parentheses) */                                                             \
        int count;                                                                                                     \
    }
// A new zeroed item at the end of a list.
#define IMPORT_PUSH(level, list)                                                                                       \
    ((list).at = import_room(level, (list).at, (list).count, sizeof *(list).at), &(list).at[(list).count++])

typedef struct import_point {
    double x, y;
} import_point;

// How sure it is that something collides. What is only likely does unless another layer is plainly the collision.
typedef enum import_verdict { IMPORT_UNDECIDED, IMPORT_LIKELY, IMPORT_COLLIDES, IMPORT_NEVER } import_verdict;

typedef enum import_number { IMPORT_FRICTION, IMPORT_DENSITY, IMPORT_RESTITUTION, IMPORT_NUMBERS } import_number;

// What something is made of and how it collides. An object's traits start as a copy of its layer's.
typedef struct import_traits {
    import_verdict verdict;
    const crm_level_choice *choice; // the innermost that applies
    bool sensor, one_way, fixed_rotation;
    crm_body_type type;
    int material;                   // in crm_presets
    double numbers[IMPORT_NUMBERS]; // negative where the material's own hold
} import_traits;

// A convex shape or a chain. A box's points are its least and greatest corners; a ball's, its centre.
typedef struct import_piece {
    crm_geometry_type type; // CRM_NO_GEOMETRY for a tile that fills its cell
    import_point *points;
    int point_count;
    double radius;
    bool loop;
    import_point offset; // added to the points
    import_traits traits;
} import_piece;

typedef IMPORT_LIST(import_piece) import_pieces;

// A tile map or a mask. A cell holds one convex piece, so a layer of concave or overhanging tiles has several.
typedef struct import_sheet {
    import_point offset, cell;
    int columns, rows;
    uint16_t *cells;     // 0 for empty, k for kinds.at[k - 1]
    import_pieces kinds; // about the centre of a cell
    bool is_mask;        // it has one kind, and cells of a pixel
} import_sheet;

// A layer, object or entity. It becomes a body and a label; the body of a spawn point is static and has no shapes.
typedef struct import_thing {
    const char *name, *unique_name; // the second "Mob" is "Mob#2" in a scene
    const char *text;               // lines of "key=value": its class and properties
    import_point position;          // of its anchor, as the editor shows it
    import_point corner, size;      // of its rectangle, from the anchor and before it is turned
    double angle;
    bool is_named; // by the user
    import_traits traits;
    import_pieces pieces;
    IMPORT_LIST(import_sheet *) sheets;
} import_thing;

// What became of a cell or an object: a crm_level_role, or one of these.
enum { IMPORT_MOVING = CRM_LEVEL_SKIP + 1, IMPORT_MARK, IMPORT_OUTCOMES };

// How much of a level is solid, and how much of that only because of a name such as "Ground". Areas are in pixels.
typedef struct import_coverage {
    double solid, guessed;
    double most_guessed; // under one name
    const char *name;    // that one
    bool has_tiles;
    import_point least, most; // around every tile
} import_coverage;

struct crm_level {
    crm_level_options options;
    const char *path;
    int max_mebibytes;       // of one file
    import_point size, tile; // pixels, of the whole level and of a cell
    double units_per_meter, gravity;
    IMPORT_LIST(import_thing *) things;
    json_t *scene;
    scene_value *scene_values; // the same, for the scene reader

    bool is_read, has_collision_layer;
    bool is_quiet; // while it looks at tiles that the level may not use
    bool *choice_used;
    json_t *owned;     // an array of all the JSON there is
    json_t *documents; // by path; null for a file that is not JSON or XML
    json_t *names;     // the index of each thing
    json_t *repeats;   // how often each name was wanted
    json_t *layers;    // their names, as keys
    json_t *warnings;  // as keys
    json_t *classes;   // the custom types of a Tiled project, by name; null until one is wanted
    json_t *gathered;  // the properties of one object
    import_coverage coverage;
    int64_t tallies[IMPORT_OUTCOMES];
    json_t *tallied_names[IMPORT_OUTCOMES];
    IMPORT_LIST(char) report;

    int64_t used[IMPORT_RESOURCES];
    void *blocks;
    scene_bytes text, scratch[2]; // the latest file, and room for decoding
    const char *file;             // and the place in it, that a failure would be about
    char place[400];
    char error[2048];
    jmp_buf escape;
};

// model.c

_Noreturn void import_fail(crm_level *level, const char *format, ...) SCENE_PRINTS(2);
// Says where later failures are. `node` gives the line, if it came from XML.
void import_at(crm_level *level, const char *file, const json_t *node, const char *format, ...) SCENE_PRINTS(4);
void import_spend(crm_level *level, import_resource resource, int64_t amount);

void *import_allocate(crm_level *level, size_t count, size_t size);
void *import_room(crm_level *level, void *items, int count, size_t size);
// Memory that is not cleared, and lasts until the slot is asked for again.
void *import_scratch(crm_level *level, int slot, size_t size);
// A copy that is cut short between characters if need be.
const char *import_copy(crm_level *level, const char *text, size_t most);
// Hands a new reference to the level. Null means that memory ran out, here and in the next two.
json_t *import_own(crm_level *level, json_t *json);
void import_set(crm_level *level, json_t *object, const char *key, json_t *value);
void import_append(crm_level *level, json_t *array, json_t *value);
void import_release(crm_level *level);

// Rounds off the noise of arithmetic, so that every output spells the same number.
double import_tidy(double pixels);
// A name that is not yet among level->names: the second "Mob" is "Mob#2".
const char *import_unique_name(crm_level *level, const char *stem);
import_thing *import_add_thing(crm_level *level, const char *name, import_point position);
// Where a shape goes in its body: a box and a ball have no points of their own in the engine.
import_point import_piece_position(const import_piece *piece);
import_point import_box_size(const import_piece *box);

// level.c

// The first thing to do with a level that is all zeros.
void import_prepare(crm_level *level, const char *path);
// Whether it must say that y is down, since its gravity does not show that.
static inline bool import_needs_y_down(const crm_level *level) { return level->gravity <= 0; }
// Refuses options that are out of range. The gravity may be null.
void import_check_units(crm_level *level, float units_per_meter, const float *gravity);
// The file's name without its folder or extension, if a scene can hold that.
const char *import_file_stem(crm_level *level);

// coverage.c

// Notes a rectangle that has tiles, whether or not they collide.
void import_cover_tiles(crm_level *level, import_point least, import_point most);
// Notes pieces that are in so many cells, or are an object's. `name` is what a flag would choose them by.
void import_cover_cells(crm_level *level, const char *name, const import_traits *traits, double area);
void import_cover_object(crm_level *level, const char *name, const import_thing *thing);
// Refuses a level that a guess has filled: it is most likely a floor that is seen from above.
void import_check_coverage(crm_level *level);

// report.c

// Adds a line to the report.
void import_say(crm_level *level, const char *format, ...) SCENE_PRINTS(2);
// The same, with the place, and only once.
void import_warn(crm_level *level, const char *format, ...) SCENE_PRINTS(2);
// Counts cells or objects of the current layer.
void import_tally(crm_level *level, int outcome, const char *name, int64_t count);
// Reports the counts and clears them.
void import_end_layer(crm_level *level, const char *name, const char *description);
// The keys of an object, quoted, as many as suit a message.
const char *import_list_keys(crm_level *level, json_t *object);
// Control characters in a file must not reach a terminal.
void import_make_printable(char *text);
