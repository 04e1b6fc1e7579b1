// Describes a level as a scene, and prints that with a shape or a row of tiles on each line.
#include "traits.h"
#include "writers.h"

static json_t *number(double value) {
    return value == floor(value) && fabs(value) < 1e15 ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *pair(import_point point) { return json_pack("[oo]", number(point.x), number(point.y)); }

static json_t *add_object(crm_level *level, json_t *parent, const char *key) {
    json_t *object = json_object();
    if (key)
        import_set(level, parent, key, object);
    else
        import_append(level, parent, object);
    return object;
}

static json_t *add_array(crm_level *level, json_t *parent, const char *key) {
    json_t *array = json_array();
    import_set(level, parent, key, array);
    return array;
}

static void put_position(crm_level *level, json_t *json, import_point position) {
    if (position.x != 0 || position.y != 0) import_set(level, json, "position", pair(position));
}

static void put_surface(crm_level *level, json_t *json, const import_traits *traits) {
    if (traits->material) import_set(level, json, "material", json_string(crm_presets[traits->material].name));
    for (int i = 0; i < IMPORT_NUMBERS; i++)
        if (traits->numbers[i] >= 0) import_set(level, json, import_number_keys[i], number(traits->numbers[i]));
    if (traits->sensor) import_set(level, json, "sensor", json_true());
    if (traits->one_way) import_set(level, json, "one_way", pair((import_point){0, -1}));
}

static void put_piece(crm_level *level, json_t *json, const import_piece *piece) {
    static const char *const names[] = {[CRM_BALL] = "ball", [CRM_BOX] = "box",         [CRM_CAPSULE] = "capsule",
                                        [CRM_HULL] = "hull", [CRM_SEGMENT] = "segment", [CRM_CHAIN] = "chain"};
    const crm_geometry_type type = piece->type;
    if (type != CRM_NO_GEOMETRY) import_set(level, json, "type", json_string(names[type]));
    put_position(level, json, import_piece_position(piece));
    if (type == CRM_BOX) import_set(level, json, "size", pair(import_box_size(piece)));
    if (type == CRM_CAPSULE || type == CRM_SEGMENT) {
        import_set(level, json, "a", pair(piece->points[0]));
        import_set(level, json, "b", pair(piece->points[1]));
    }
    if (type == CRM_HULL || type == CRM_CHAIN) {
        json_t *points = add_array(level, json, "points");
        for (int i = 0; i < piece->point_count; i++) import_append(level, points, pair(piece->points[i]));
    }
    if (piece->radius > 0) import_set(level, json, "radius", number(piece->radius));
    if (piece->loop) import_set(level, json, "loop", json_true());
    put_surface(level, json, &piece->traits);
}

// Writes the character that stands for a kind of tile, and returns its end. Past ASCII they come from the last plane
// of Unicode but one, which is for private use and has a character for each kind.
static char *spell_kind(char *at, int kind) {
    static const char ascii[] = ".#=%@+*ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    if (kind < (int)sizeof ascii - 1) {
        *at++ = ascii[kind];
        return at;
    }
    const int code = 0xf0000 + kind - 1;
    *at++ = (char)(0xf0 | code >> 18);
    for (int shift = 12; shift >= 0; shift -= 6) *at++ = (char)(0x80 | (code >> shift & 0x3f));
    return at;
}

static void put_sheet(crm_level *level, json_t *json, const import_sheet *sheet) {
    import_set(level, json, "type", json_string(sheet->is_mask ? "mask" : "tile_map"));
    put_position(level, json, sheet->offset);
    import_set(level, json, "y_down", json_true());
    if (sheet->is_mask) {
        put_surface(level, json, &sheet->kinds.at->traits);
    } else {
        import_set(level, json, "cell_size", pair(sheet->cell));
        if (sheet->kinds.at->traits.sensor) import_set(level, json, "sensor", json_true());
        json_t *tiles = add_object(level, json, "tiles");
        for (int kind = 1; kind <= sheet->kinds.count; kind++) {
            char name[8] = "";
            spell_kind(name, kind);
            put_piece(level, add_object(level, tiles, name), &sheet->kinds.at[kind - 1]);
        }
    }
    json_t *rows = add_array(level, json, "rows");
    char *text = import_scratch(level, 0, 4 * (size_t)sheet->columns);
    for (int y = 0; y < sheet->rows; y++) {
        const uint16_t *cells = sheet->cells + (size_t)y * (size_t)sheet->columns;
        // The first row is whole, to give the width.
        int length = sheet->columns;
        while (y && length && !cells[length - 1]) length--;
        char *end = text;
        for (int x = 0; x < length; x++) end = spell_kind(end, cells[x]);
        import_append(level, rows, json_stringn_nocheck(text, (size_t)(end - text)));
    }
}

static void put_thing(crm_level *level, json_t *json, const import_thing *thing) {
    static const char *const types[] = {
        [CRM_DYNAMIC] = "dynamic", [CRM_STATIC] = "static", [CRM_KINEMATIC] = "kinematic"};
    import_set(level, json, "name", json_string_nocheck(thing->unique_name));
    import_set(level, json, "type", json_string(types[thing->traits.type]));
    import_set(level, json, "position", pair(thing->position));
    if (thing->angle != 0) import_set(level, json, "angle", number(thing->angle));
    if (thing->traits.fixed_rotation) import_set(level, json, "fixed_rotation", json_true());
    if (!thing->sheets.count && !thing->pieces.count) return;
    json_t *shapes = add_array(level, json, "shapes");
    for (int i = 0; i < thing->sheets.count; i++)
        put_sheet(level, add_object(level, shapes, NULL), thing->sheets.at[i]);
    for (int i = 0; i < thing->pieces.count; i++)
        put_piece(level, add_object(level, shapes, NULL), &thing->pieces.at[i]);
}

void import_make_scene(crm_level *level) {
    json_t *json = level->scene = json_object();
    import_set(level, json, "format", json_integer(1));
    import_set(level, json, "dimensions", json_integer(2));
    import_set(level, json, "units_per_meter", number(level->units_per_meter));
    import_set(level, json, "gravity", pair((import_point){0, level->gravity}));
    if (import_needs_y_down(level)) import_set(level, json, SCENE_Y_DOWN, json_true());
    json_t *bodies = add_array(level, json, "bodies");
    for (int i = 0; i < level->things.count; i++)
        put_thing(level, add_object(level, bodies, NULL), level->things.at[i]);
}

typedef struct printer {
    FILE *stream;
    size_t bytes;
} printer;

static int emit(const char *text, size_t size, void *user) {
    printer *out = user;
    out->bytes += size;
    fwrite(text, 1, size, out->stream);
    return 0;
}

static void emit_text(printer *out, const char *text) { emit(text, strlen(text), out); }

static void print_flat(printer *out, const json_t *json) {
    json_dump_callback(json, emit, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

// The items of a `spread` array or object each start a line.
static void print(printer *out, json_t *json, int depth, bool spread) {
    static const char indent[] = "\n        ";
    if (!spread && !json_is_object(json)) {
        print_flat(out, json);
        return;
    }
    const bool is_array = json_is_array(json);
    emit_text(out, is_array ? "[" : "{");
    void *member = json_object_iter(json);
    for (size_t i = 0; member || i < json_array_size(json); i++, member = json_object_iter_next(json, member)) {
        if (i) emit_text(out, spread ? "," : ", ");
        if (spread) emit(indent, 3 + 2 * (size_t)depth, out);
        const char *key = member ? json_object_iter_key(member) : "";
        if (member) emit_text(out, "\""), emit_text(out, key), emit_text(out, "\": ");
        const bool long_list =
            !strcmp(key, "bodies") || !strcmp(key, "shapes") || !strcmp(key, "tiles") || !strcmp(key, "rows");
        print(out, member ? json_object_iter_value(member) : json_array_get(json, i), depth + spread, long_list);
    }
    emit_text(out, is_array ? "]" : "}");
}

void import_write_scene(crm_level *level, FILE *stream, const char *name) {
    (void)name;
    printer out = {stream, 0};
    print(&out, level->scene, 0, false);
    emit_text(&out, "\n");
    if (out.bytes > (size_t)SCENE_MAX_MEBIBYTES << 20)
        import_fail(level, "its scene would be over the limit of %d MiB; write a saved world instead",
                    SCENE_MAX_MEBIBYTES);
}
