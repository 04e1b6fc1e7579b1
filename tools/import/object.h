// Turns a Tiled object or an LDtk entity into a body or a named point.
#pragma once

#include "model.h"

typedef struct import_object {
    const char *name, *class_name, *stand_in; // the last names it if nothing else does
    import_point position, corner, size;      // as in import_thing
    double angle;
    const char *layer;
    uint32_t gid; // of a Tiled object that is a tile, without its flips
    json_t *properties;
    import_traits traits;
    import_pieces pieces; // about its anchor
} import_object;

// Adds what its names, its properties and the user's choices say to the traits that it has from its layer.
void import_judge_object(crm_level *level, import_object *object);
// The text of its label.
const char *import_describe(crm_level *level, const import_object *object);
// Counts it too.
void import_add_object(crm_level *level, const import_object *object);
