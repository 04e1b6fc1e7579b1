// Writes a level as tables for carom2d.h, with the function that adds them to a world. It compiles as C and as C++.
#include "traits.h"
#include "writers.h"

static const char types[] = "#include \"carom2d.h\"\n"
                            "\n"
                            "#include <stdlib.h>\n"
                            "#include <string.h>\n"
                            "\n"
                            "typedef struct $_shape {\n"
                            "    crm_geometry_type type;\n"
                            "    crm2_vec position, size; // a box's size, or a cell's\n"
                            "    float radius;\n"
                            "    int first, count; // of its points, or of a tile map's kinds\n"
                            "    int material;\n"
                            "    bool sensor, one_way, loop;\n"
                            "    int columns, rows;\n"
                            "    const void *cells;\n"
                            "} $_shape;\n"
                            "\n"
                            "typedef struct $_body {\n"
                            "    const char *name, *text;\n"
                            "    crm_body_type type;\n"
                            "    crm2_vec position, size;\n"
                            "    float angle;\n"
                            "    uint32_t locks;\n"
                            "    int shape_count;\n"
                            "} $_body;\n";

static const char functions[] =
    "\n"
    "static inline crm2_shape_def $_shape_def(const $_shape *shape) {\n"
    "    crm2_shape_def def;\n"
    "    memset(&def, 0, sizeof def);\n"
    "    def.geometry.type = shape->type;\n"
    "    def.geometry.radius = shape->radius;\n"
    "    if (shape->type == CRM_BOX) def.geometry.size = shape->size;\n"
    "    if (shape->type == CRM_HULL) def.geometry = crm2_hull($_points + shape->first, shape->count, 0);\n"
    "    if (shape->type == CRM_CAPSULE || shape->type == CRM_SEGMENT) {\n"
    "        const crm2_vec *ends = $_points + shape->first;\n"
    "        def.geometry.a = ends[0];\n"
    "        def.geometry.b = ends[1];\n"
    "    }\n"
    "    def.position = shape->position;\n"
    "    def.material = $_materials + shape->material;\n"
    "    def.sensor = shape->sensor;\n"
    "    def.one_way.y = shape->one_way ? -1.0f : 0.0f;\n"
    "    return def;\n"
    "}\n"
    "\n"
    "static inline bool $_add_shape(crm2_world *world, crm2_body body, const $_shape *shape) {\n"
    "    crm2_shape_def def = $_shape_def(shape);\n"
    "    const crm2_chain_def chain = {shape->type == CRM_CHAIN ? $_points + shape->first : NULL, shape->count,\n"
    "                                  shape->loop, false, NULL, 0, NULL};\n"
    "    const crm2_mask_def mask = {shape->columns, shape->rows, 1, (const uint8_t *)shape->cells, true, 0, 0};\n"
    "    if (shape->type == CRM_CHAIN) def.geometry = crm2_chain(&chain);\n"
    "    if (shape->type == CRM_MASK) def.geometry = crm2_mask(&mask);\n"
    "    if (shape->type != CRM_TILE_MAP) return crm2_shape_create(world, body, &def).id != 0;\n"
    "\n"
    "    crm2_tile *tiles = (crm2_tile *)calloc((size_t)shape->count, sizeof *tiles);\n"
    "    for (int i = 0; tiles && i < shape->count; i++) {\n"
    "        const crm2_shape_def kind = $_shape_def($_kinds + shape->first + i);\n"
    "        const crm2_tile tile = {kind.geometry, kind.position, 0, kind.material, kind.one_way, kind.sensor, "
    "false};\n"
    "        tiles[i] = tile;\n"
    "    }\n"
    "    const crm2_tile_map_def map = {{shape->columns, shape->rows}, shape->size, (const uint16_t *)shape->cells,\n"
    "                                   tiles, shape->count};\n"
    "    def.geometry = crm2_tile_map(&map);\n"
    "    const bool added = crm2_shape_create(world, body, &def).id != 0;\n"
    "    free(tiles);\n"
    "    return added;\n"
    "}\n";

static const char add_function[] =
    "\n"
    "// Makes the bodies, and a label for each: see crm2_world_find_label. On failure crm2_world_error says why.\n"
    "static inline bool $_add(crm2_world *world) {\n"
    "    const $_shape *shape = $_shapes;\n"
    "    for (size_t i = 0; i < sizeof $_bodies / sizeof *$_bodies; i++) {\n"
    "        const $_body *body = $_bodies + i;\n"
    "        crm2_body_def def;\n"
    "        memset(&def, 0, sizeof def);\n"
    "        def.type = body->type;\n"
    "        def.position = body->position;\n"
    "        def.rotation = body->angle;\n"
    "        def.locks = body->locks;\n"
    "        const crm2_body made = crm2_body_create(world, &def);\n"
    "        const crm2_label label = {body->name, body->text, made.id, {body->position, body->angle}, body->size};\n"
    "        if (!made.id || crm2_world_add_label(world, &label) != CRM_OK) return false;\n"
    "        for (int k = 0; k < body->shape_count; k++)\n"
    "            if (!$_add_shape(world, made, shape++)) return false;\n"
    "    }\n";

static const char y_down_label[] =
    "    // Its gravity does not show which way up to draw it.\n"
    "    const crm2_label y_down = {\"" SCENE_Y_DOWN "\", \"\", 0, {{0, 0}, 0}, {0, 0}};\n"
    "    if (crm2_world_add_label(world, &y_down) != CRM_OK) return false;\n";

typedef struct writer {
    crm_level *level;
    FILE *stream;
    const char *name;
    int points, kinds, sheets; // how many have been numbered
    json_t *materials;         // the index of each, by its text
} writer;

static void put_pair(const writer *out, import_point point) {
    fprintf(out->stream, "{%s, %s}, ", import_spell_float(point.x).text, import_spell_float(point.y).text);
}

static int material_index(const writer *out, const import_traits *traits) {
    const crm_material material = import_material(traits);
    const import_literal spelt = import_spell_material(&material);
    const char *text = spelt.text;
    if (!json_object_get(out->materials, text))
        import_set(out->level, out->materials, text, json_integer((json_int_t)json_object_size(out->materials)));
    return (int)json_integer_value(json_object_get(out->materials, text));
}

static int listed_points(const import_piece *piece) {
    return piece->type == CRM_BOX || piece->type == CRM_BALL || piece->type == CRM_NO_GEOMETRY ? 0 : piece->point_count;
}

static void put_points(writer *out, const import_pieces *pieces) {
    for (int k = 0; k < pieces->count; k++)
        for (int i = 0; i < listed_points(&pieces->at[k]); i++) {
            if (i % 6 == 0) fputs("\n    ", out->stream);
            put_pair(out, pieces->at[k].points[i]);
        }
}

static const char *truth(bool flag) { return flag ? "true" : "false"; }

static void put_pieces(writer *out, const import_pieces *pieces) {
    static const char *const names[] = {[CRM_NO_GEOMETRY] = "NO_GEOMETRY",
                                        [CRM_BALL] = "BALL",
                                        [CRM_BOX] = "BOX",
                                        [CRM_CAPSULE] = "CAPSULE",
                                        [CRM_HULL] = "HULL",
                                        [CRM_SEGMENT] = "SEGMENT",
                                        [CRM_CHAIN] = "CHAIN"};
    for (int i = 0; i < pieces->count; i++) {
        const import_piece *piece = &pieces->at[i];
        fprintf(out->stream, "\n    {CRM_%s, ", names[piece->type]);
        put_pair(out, import_piece_position(piece));
        put_pair(out, piece->type == CRM_BOX ? import_box_size(piece) : (import_point){0, 0});
        fprintf(out->stream, "%s, %d, %d, %d, %s, %s, %s, 0, 0, NULL},", import_spell_float(piece->radius).text,
                out->points, listed_points(piece), material_index(out, &piece->traits), truth(piece->traits.sensor),
                truth(piece->traits.one_way), truth(piece->loop));
        out->points += listed_points(piece);
    }
}

static void put_cells(writer *out, const import_sheet *sheet) {
    fprintf(out->stream, "\nstatic const uint%d_t %s_cells_%d[] = {", sheet->is_mask ? 8 : 16, out->name,
            out->sheets++);
    import_put_cells(out->stream, sheet);
    fputs("\n};\n", out->stream);
}

static void put_sheet(writer *out, const import_sheet *sheet) {
    const import_traits *first = &sheet->kinds.at->traits, plain = {.numbers = {-1, -1, -1}};
    fprintf(out->stream, "\n    {CRM_%s, ", sheet->is_mask ? "MASK" : "TILE_MAP");
    put_pair(out, sheet->offset);
    put_pair(out, sheet->cell);
    fprintf(out->stream, "0, %d, %d, %d, %s, %s, false, %d, %d, %s_cells_%d},", out->kinds, sheet->kinds.count,
            material_index(out, sheet->is_mask ? first : &plain), truth(first->sensor),
            truth(sheet->is_mask && first->one_way), sheet->columns, sheet->rows, out->name, out->sheets++);
    out->kinds += sheet->kinds.count;
}

static void put_body(const writer *out, const import_thing *thing) {
    static const char *const names[] = {
        [CRM_DYNAMIC] = "DYNAMIC", [CRM_STATIC] = "STATIC", [CRM_KINEMATIC] = "KINEMATIC"};
    fputs("\n    {", out->stream);
    import_put_string(out->stream, thing->name);
    fputs(", ", out->stream);
    import_put_string(out->stream, thing->text);
    fprintf(out->stream, ", CRM_%s, ", names[thing->traits.type]);
    put_pair(out, thing->position);
    put_pair(out, thing->size);
    fprintf(out->stream, "%s, %s, %d},", import_spell_float(thing->angle).text,
            thing->traits.fixed_rotation ? "CRM_LOCK_ROTATION" : "0", thing->sheets.count + thing->pieces.count);
}

static void say(const writer *out, const char *text) { import_put_named(out->stream, text, out->name); }

typedef void piece_printer(writer *out, const import_pieces *pieces);

static void put_kinds(writer *out, piece_printer *print) {
    for (int i = 0; i < out->level->things.count; i++)
        for (int k = 0; k < out->level->things.at[i]->sheets.count; k++)
            print(out, &out->level->things.at[i]->sheets.at[k]->kinds);
}

// C has no empty arrays, so those that could be end with a spare item.
static void put_tables(writer *out) {
    import_thing *const *things = out->level->things.at;
    const int count = out->level->things.count;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < things[i]->sheets.count; k++) put_cells(out, things[i]->sheets.at[k]);
    say(out, "\nstatic const crm2_vec $_points[] = {");
    put_kinds(out, put_points);
    for (int i = 0; i < count; i++) put_points(out, &things[i]->pieces);
    say(out, "\n    {0, 0}, {0, 0},\n};\n\nstatic const $_shape $_kinds[] = {");
    put_kinds(out, put_pieces);
    say(out, "\n    {CRM_NO_GEOMETRY, {0, 0}, {0, 0}, 0, 0, 0, 0, false, false, false, 0, 0, NULL},\n};\n"
             "\n// Those of each body in turn.\nstatic const $_shape $_shapes[] = {");
    out->sheets = 0;
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < things[i]->sheets.count; k++) put_sheet(out, things[i]->sheets.at[k]);
        put_pieces(out, &things[i]->pieces);
    }
    say(out, "\n};\n\nstatic const $_body $_bodies[] = {");
    for (int i = 0; i < count; i++) put_body(out, things[i]);
    say(out, "\n};\n\nstatic const crm_material $_materials[] = {");
    for (void *at = json_object_iter(out->materials); at; at = json_object_iter_next(out->materials, at))
        fprintf(out->stream, "\n    %s,", json_object_iter_key(at));
    say(out, "\n};\n");
}

void import_write_source(crm_level *level, FILE *stream, const char *name) {
    writer out = {level, stream, import_identifier(level, name, false), .materials = import_own(level, json_object())};
    say(&out, "// A level for carom2d.h, written by `carom import`. Lengths are pixels, and y is down.\n//\n"
              "//     crm2_world_def def = $_world_def();\n"
              "//     crm2_world *world = crm2_world_create(&def);\n"
              "//     $_add(world);\n");
    import_put_named(stream, "#ifndef CAROM_LEVEL_$_H\n#define CAROM_LEVEL_$_H\n\n",
                     import_identifier(level, name, true));
    say(&out, types);
    put_tables(&out);
    say(&out, functions);
    say(&out, "\nstatic inline crm2_world_def $_world_def(void) {\n    crm2_world_def def;\n    memset(&def, 0, sizeof "
              "def);\n");
    fprintf(stream, "    def.gravity.y = %s;\n    def.units_per_meter = %s;\n    return def;\n}\n",
            import_spell_float(level->gravity).text, import_spell_float(level->units_per_meter).text);
    say(&out, add_function);
    if (import_needs_y_down(level)) say(&out, y_down_label);
    say(&out, "    return true;\n}\n\n#endif\n");
}
