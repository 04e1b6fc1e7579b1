// A level's memory, limits and failures, and the things in it.
#include "model.h"

#include <stdarg.h>

void import_fail(crm_level *level, const char *format, ...) {
    const int start = snprintf(level->error, sizeof level->error, "%.600s: %s%s", level->file, level->place,
                               level->place[0] ? ": " : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(level->error + start, sizeof level->error - (size_t)start, format, arguments);
    va_end(arguments);
    import_make_printable(level->error);
    longjmp(level->escape, 1);
}

void import_at(crm_level *level, const char *file, const json_t *node, const char *format, ...) {
    level->file = file;
    const int line = (int)json_integer_value(json_object_get(node, "@line"));
    const int start = line ? snprintf(level->place, sizeof level->place, "line %d, ", line) : 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(level->place + start, sizeof level->place - (size_t)start, format, arguments);
    va_end(arguments);
}

void import_spend(crm_level *level, import_resource resource, int64_t amount) {
    static const struct {
        int64_t most;
        const char *what;
    } limits[IMPORT_RESOURCES] = {
        [IMPORT_BYTES] = {1 << 29, "bytes in all its files"},
        [IMPORT_VALUES] = {IMPORT_MAX_VALUES, "values other than cells"},
        [IMPORT_LAYERS] = {1 << 14, "layers"},
        [IMPORT_CELLS_READ] = {1 << 28, "cells in all its layers"},
        [IMPORT_CELLS_KEPT] = {1 << 28, "cells of collision"},
        [IMPORT_OBJECTS] = {1 << 20, "objects"},
        [IMPORT_SHAPES] = {1 << 18, "nodes, or shapes outside its tile maps"},
        [IMPORT_POINTS] = {1 << 22, "points of shapes"},
        [IMPORT_PROPERTIES] = {1 << 24, "names and properties to look through"},
        [IMPORT_STEPS] = {1 << 30, "steps of work on its shapes"},
        [IMPORT_VERTICES] = {1 << 24, "vertices"},
        [IMPORT_TRIANGLES] = {1 << 23, "triangles"},
        [IMPORT_MESH_BYTES] = {INT64_C(1) << 31, "bytes of meshes, with the copies that are sheared, merged or posed"},
    };
    const int64_t most = limits[resource].most >> IMPORT_LIMIT_SHIFT;
    level->used[resource] += amount;
    if (level->used[resource] > most)
        import_fail(level, "it is over the limit of %lld %s", (long long)most, limits[resource].what);
}

void *import_allocate(crm_level *level, size_t count, size_t size) {
    void **block = calloc(1, count * size + sizeof(max_align_t));
    if (!block) import_fail(level, "out of memory");
    *block = level->blocks;
    level->blocks = (void *)block;
    return (char *)block + sizeof(max_align_t);
}

// A list is full when its count is a power of two.
void *import_room(crm_level *level, void *items, int count, size_t size) {
    if (count & (count - 1)) return items;
    void *larger = import_allocate(level, count ? 2 * (size_t)count : 1, size);
    return count ? memcpy(larger, items, (size_t)count * size) : larger;
}

void *import_scratch(crm_level *level, int slot, size_t size) {
    scene_bytes *scratch = &level->scratch[slot];
    if (size >= scratch->count) {
        free(scratch->at);
        scratch->at = malloc(size + 1);
        scratch->count = scratch->at ? size + 1 : 0;
        if (!scratch->at) import_fail(level, "out of memory");
    }
    return scratch->at;
}

const char *import_copy(crm_level *level, const char *text, size_t most) {
    size_t length = strnlen(text, most);
    while (length && (text[length] & 0xc0) == 0x80) length--;
    return memcpy(import_allocate(level, length + 1, 1), text, length);
}

json_t *import_own(crm_level *level, json_t *json) {
    import_append(level, level->owned, json);
    return json;
}

void import_set(crm_level *level, json_t *object, const char *key, json_t *value) {
    if (json_object_set_new_nocheck(object, key, value) != 0) import_fail(level, "out of memory");
}

void import_append(crm_level *level, json_t *array, json_t *value) {
    if (json_array_append_new(array, value) != 0) import_fail(level, "out of memory");
}

void import_release(crm_level *level) {
    for (void **block = level->blocks; block; block = level->blocks) {
        level->blocks = *block;
        free((void *)block);
    }
    json_decref(level->owned);
    free(level->text.at);
    free(level->scratch[0].at);
    free(level->scratch[1].at);
}

// Adding zero turns a negative zero into a plain one.
double import_tidy(double pixels) { return round(pixels * 1e4) / 1e4 + 0.0; }

const char *import_unique_name(crm_level *level, const char *stem) {
    if (!json_object_get(level->names, stem)) return stem;
    char name[IMPORT_MAX_NAME + 24];
    json_int_t number = json_integer_value(json_object_get(level->repeats, stem));
    do {
        snprintf(name, sizeof name, "%s#%lld", stem, (long long)++number + 1);
    } while (json_object_get(level->names, name));
    import_set(level, level->repeats, stem, json_integer(number));
    return import_copy(level, name, sizeof name);
}

import_thing *import_add_thing(crm_level *level, const char *name, import_point position) {
    import_thing *thing = import_allocate(level, 1, sizeof *thing);
    thing->name = import_copy(level, name[0] ? name : "unnamed", IMPORT_MAX_NAME);
    thing->unique_name = import_unique_name(level, thing->name);
    thing->text = "";
    thing->position = (import_point){import_tidy(position.x), import_tidy(position.y)};
    thing->traits.type = CRM_STATIC;
    import_set(level, level->names, thing->unique_name, json_integer(level->things.count));
    *IMPORT_PUSH(level, level->things) = thing;
    return thing;
}

import_point import_piece_position(const import_piece *piece) {
    import_point middle = {0, 0};
    if (piece->type == CRM_BOX || piece->type == CRM_BALL) {
        const import_point first = piece->points[0], last = piece->points[piece->point_count - 1];
        middle = (import_point){(first.x + last.x) / 2, (first.y + last.y) / 2};
    }
    return (import_point){import_tidy(piece->offset.x + middle.x), import_tidy(piece->offset.y + middle.y)};
}

import_point import_box_size(const import_piece *box) {
    const import_point *corners = box->points;
    return (import_point){import_tidy(corners[1].x - corners[0].x), import_tidy(corners[1].y - corners[0].y)};
}
