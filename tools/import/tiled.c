// Reads a Tiled map: its groups, its tile, object and image layers, and the templates of its objects.
#include "custom_types.h"
#include "document.h"
#include "formats.h"
#include "grid.h"
#include "object.h"
#include "template.h"
#include "tileset.h"
#include "traits.h"

typedef struct tiled_layer {
    json_t *json;
    const char *name;
    import_point offset; // with those of its groups
    import_traits traits;
} tiled_layer;

typedef struct tiled_map {
    tiled_tilesets sets;
    IMPORT_LIST(tiled_layer) layers;
} tiled_map;

static void at_layer(crm_level *level, const tiled_layer *layer) {
    import_at(level, level->path, layer->json, "layer \"%.100s\"", layer->name);
}

// Before Tiled 0.15 an image layer had a position in pixels, and a tile layer could have one in cells.
static import_point own_offset(crm_level *level, const json_t *layer) {
    const char *type = import_text(level, layer, "type");
    const bool has_offset = json_object_get(layer, "offsetx") || json_object_get(layer, "offsety");
    import_point unit = {0, 0};
    if (strcmp(type, "imagelayer") == 0 && !has_offset) unit = (import_point){1, 1};
    if (strcmp(type, "tilelayer") == 0) unit = level->tile;
    return (import_point){import_real(level, layer, "offsetx", 0) + unit.x * import_real(level, layer, "x", 0),
                          import_real(level, layer, "offsety", 0) + unit.y * import_real(level, layer, "y", 0)};
}

static void list_layers(crm_level *level, tiled_map *map, const tiled_layer *group) {
    json_t *layers = import_objects(level, group->json, "layers"), *json;
    for (size_t i = 0; (json = json_array_get(layers, i)); i++) {
        import_spend(level, IMPORT_LAYERS, 1);
        tiled_layer layer = {json, import_text(level, json, "name"), group->offset, group->traits};
        layer.name = import_copy(level, layer.name, IMPORT_MAX_NAME);
        at_layer(level, &layer);
        const import_point offset = own_offset(level, json);
        layer.offset = (import_point){layer.offset.x + offset.x, layer.offset.y + offset.y};
        const char *class_name = import_text(level, json, "class");
        import_apply_name(level, &layer.traits, class_name, false);
        import_apply_name(level, &layer.traits, layer.name, false);
        import_apply_properties(level, &layer.traits,
                                import_tiled_properties(level, "layer", class_name, (const json_t *[]){json}, 1));
        import_apply_choice(level, &layer.traits, NULL, class_name);
        import_apply_choice(level, &layer.traits, NULL, layer.name);
        if (strcmp(import_text(level, json, "type"), "group") == 0) {
            list_layers(level, map, &layer);
        } else {
            import_note_layer(level, &layer.traits);
            *IMPORT_PUSH(level, map->layers) = layer;
        }
    }
}

static void describe_tile(crm_level *level, const import_grid *grid, uint32_t gid, import_tile *described) {
    const tiled_tile tile = import_find_tile(level, grid->user, gid);
    import_traits traits = grid->traits;
    if (traits.verdict == IMPORT_LIKELY && tile.set->states_collision) traits.verdict = IMPORT_UNDECIDED;
    import_judge_tile(level, &traits, tile.json);
    char digits[16];
    snprintf(digits, sizeof digits, "%lu", (unsigned long)(gid ^ tile.flips));
    import_apply_choice(level, &traits, grid->name, digits);
    import_apply_choice(level, &traits, grid->name, tile.class_name);
    traits.type = CRM_STATIC;

    import_point box = tile.set->fits_grid ? grid->cell : tile.size;
    if (import_tile_is_turned(&tile)) box = (import_point){box.y, box.x};
    const import_point stretch = tile.set->fits_grid
                                     ? (import_point){grid->cell.x / tile.size.x, grid->cell.y / tile.size.y}
                                     : (import_point){1, 1};
    described->name = tile.class_name;
    described->shift = (import_point){tile.set->offset.x * stretch.x, tile.set->offset.y * stretch.y};
    import_add_tile(level, &described->pieces, &tile, box, import_shift(0, grid->cell.y - box.y), traits);
}

// In cells.
typedef struct area {
    int64_t x, y, columns, rows;
} area;

static area read_area(crm_level *level, const tiled_layer *layer, const json_t *part) {
    area read = {0, 0, 0, 0};
    if (part != layer->json) {
        import_at(level, level->path, part, "layer \"%.100s\", chunk", layer->name);
        read.x = import_whole(level, part, "x", 0, -IMPORT_MAX_PIXELS, IMPORT_MAX_PIXELS);
        read.y = import_whole(level, part, "y", 0, -IMPORT_MAX_PIXELS, IMPORT_MAX_PIXELS);
        import_at(level, level->path, part, "layer \"%.100s\", chunk at %d, %d", layer->name, (int)read.x, (int)read.y);
    }
    read.columns = import_whole(level, part, "width", -1, 0, INT32_MAX);
    read.rows = import_whole(level, part, "height", -1, 0, INT32_MAX);
    return read;
}

static area enclose(area a, area b) {
    const int64_t x = a.x < b.x ? a.x : b.x, y = a.y < b.y ? a.y : b.y;
    const int64_t right = a.x + a.columns > b.x + b.columns ? a.x + a.columns : b.x + b.columns;
    return (area){x, y, right - x, (a.y + a.rows > b.y + b.rows ? a.y + a.rows : b.y + b.rows) - y};
}

static void read_tile_layer(crm_level *level, const tiled_map *map, const tiled_layer *layer, bool infinite) {
    json_t *parts = import_objects(level, layer->json, "chunks");
    if (!parts && !infinite) parts = import_own(level, json_pack("[O]", layer->json));
    const char *encoding = import_text(level, layer->json, "encoding");
    const char *compression = import_text(level, layer->json, "compression");
    area whole = {0, 0, 0, 0};
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const area part = read_area(level, layer, json_array_get(parts, i));
        whole = i ? enclose(whole, part) : part;
    }
    at_layer(level, layer);
    import_grid grid = {.name = layer->name, .cell = level->tile, .columns = whole.columns, .rows = whole.rows};
    grid.origin = (import_point){layer->offset.x + (double)whole.x * grid.cell.x,
                                 layer->offset.y + (double)whole.y * grid.cell.y};
    grid.traits = layer->traits;
    grid.describe = describe_tile;
    grid.user = &map->sets;
    import_grid_begin(level, &grid);
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *json = json_array_get(parts, i);
        const area part = read_area(level, layer, json);
        const uint32_t *cells =
            import_decode_cells(level, json_object_get(json, "data"), encoding, compression, part.columns, part.rows);
        import_grid_put(level, &grid, cells, (int)(part.x - whole.x), (int)(part.y - whole.y), (int)part.columns,
                        (int)part.rows);
    }
    import_grid_end(level, &grid);
}

// A template's gid counts in its own tileset.
static const tiled_tilesets *tilesets_for(crm_level *level, const tiled_map *map, const tiled_lineage *line,
                                          tiled_tilesets *own) {
    int owner = 0;
    while (owner < line->count && !json_object_get(line->objects[owner], "gid")) owner++;
    if (owner == 0 || owner == line->count) return &map->sets;
    json_t *entry = json_object_get(line->templates[owner], "tileset");
    if (entry) import_add_tileset(level, own, line->files[owner], entry);
    return own;
}

static void shape_tile_object(crm_level *level, import_object *object, const tiled_tile *tile) {
    if (object->size.x == 0) object->size.x = tile->size.x;
    if (object->size.y == 0) object->size.y = tile->size.y;
    const import_point size = object->size, anchor = tile->set->anchor, offset = tile->set->offset;
    object->corner =
        (import_point){size.x * (offset.x / tile->size.x - anchor.x), size.y * (offset.y / tile->size.y - anchor.y)};
    import_add_tile(level, &object->pieces, tile, size, import_shift(object->corner.x, object->corner.y),
                    object->traits);
}

static void read_object(crm_level *level, const tiled_map *map, const tiled_layer *layer, json_t *instance) {
    const int id = (int)import_whole(level, instance, "id", 0, 0, INT32_MAX);
    import_at(level, level->path, instance, "layer \"%.100s\", object %d", layer->name, id);
    const tiled_lineage line = import_trace_templates(level, level->path, instance);
    tiled_tilesets own = {0};
    const tiled_tilesets *sets = tilesets_for(level, map, &line, &own);
    import_at(level, level->path, instance, "layer \"%.100s\", object %d", layer->name, id);
    const json_t *json = import_merge_templates(level, &line);

    char stand_in[IMPORT_MAX_NAME + 16];
    snprintf(stand_in, sizeof stand_in, "%s:%d", layer->name, id);
    const import_outline outline = import_tiled_outline(level, json);
    import_object object = {.name = import_text(level, json, "name"), .class_name = import_tiled_class(level, json)};
    object.stand_in = stand_in;
    object.position = (import_point){layer->offset.x + import_real(level, instance, "x", 0),
                                     layer->offset.y + import_real(level, instance, "y", 0)};
    object.size = outline.size;
    object.angle = import_tiled_angle(level, json);
    object.layer = layer->name;
    object.traits = layer->traits;

    const uint32_t gid = (uint32_t)import_whole(level, json, "gid", 0, 0, UINT32_MAX);
    const tiled_tile tile = gid ? import_find_tile(level, sets, gid) : (tiled_tile){.class_name = ""};
    if (!object.class_name[0]) object.class_name = tile.class_name;
    // A layer called "ground" also holds the pictures that adorn the ground.
    if (gid && object.traits.verdict == IMPORT_LIKELY) object.traits.verdict = IMPORT_UNDECIDED;
    const json_t *inherited = layer->traits.verdict == IMPORT_NEVER ? NULL : tile.json;
    object.properties = import_object_properties(level, &line, object.class_name, inherited);
    object.gid = gid ^ tile.flips;
    import_judge_object(level, &object);
    if (gid)
        shape_tile_object(level, &object, &tile);
    else
        import_add_outline(level, &object.pieces, &outline, import_shift(0, 0), &object.traits);
    import_add_object(level, &object);
}

static void read_object_layer(crm_level *level, const tiled_map *map, const tiled_layer *layer) {
    const json_t *objects = import_objects(level, layer->json, "objects");
    for (size_t i = 0; i < json_array_size(objects); i++) read_object(level, map, layer, json_array_get(objects, i));
    import_end_layer(level, layer->name, "objects");
}

static int32_t read_transparent_color(crm_level *level, const json_t *layer) {
    const char *text = import_text(level, layer, "transparentcolor"), *digits = text + (text[0] == '#');
    if (!text[0]) return IMPORT_NO_COLOR;
    const size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[length] || (length != 6 && length != 8))
        import_fail(level, "the transparent color must be like #ff00ff, not \"%.60s\"", text);
    return (int32_t)strtol(digits + length - 6, NULL, 16);
}

static void read_image_layer(crm_level *level, const tiled_layer *layer) {
    const char *image = import_text(level, layer->json, "image");
    const bool is_embedded = json_object_get(layer->json, "@embedded");
    if (layer->traits.verdict != IMPORT_COLLIDES || import_role(level, &layer->traits) == CRM_LEVEL_SKIP ||
        !(image[0] || is_embedded)) {
        import_tally(level, CRM_LEVEL_SKIP, "", image[0] || is_embedded);
        import_end_layer(level, layer->name, "image");
        return;
    }
    if (!image[0]) import_fail(level, "its image is embedded; save it as a PNG file");
    import_mask mask = {layer->name, layer->offset, layer->traits, read_transparent_color(level, layer->json), 0, 0};
    import_to_bool(json_object_get(layer->json, "repeatx"), &mask.repeats_x);
    import_to_bool(json_object_get(layer->json, "repeaty"), &mask.repeats_y);
    if ((mask.repeats_x && level->size.x <= 0) || (mask.repeats_y && level->size.y <= 0))
        import_fail(level, "its image repeats without end, since the map is infinite");
    import_read_file(level, import_path_from(level, level->path, image), "mask");
    import_read_mask(level, &mask);
}

void import_read_tiled(crm_level *level, json_t *json) {
    import_at(level, level->path, json, "map");
    const char *orientation = import_text(level, json, "orientation");
    if (orientation[0] && strcmp(orientation, "orthogonal") != 0)
        import_fail(level, "the orientation \"%.60s\" is not supported; only orthogonal maps are", orientation);
    level->tile.x = (double)import_whole(level, json, "tilewidth", 0, 1, IMPORT_MAX_SIDE);
    level->tile.y = (double)import_whole(level, json, "tileheight", 0, 1, IMPORT_MAX_SIDE);
    bool infinite;
    import_to_bool(json_object_get(json, "infinite"), &infinite);
    if (!infinite)
        level->size = (import_point){level->tile.x * import_real(level, json, "width", 0),
                                     level->tile.y * import_real(level, json, "height", 0)};
    // Of a map's own properties, only those of its material pass to its layers.
    import_traits own = import_plain_traits();
    if (level->options.project) import_read_custom_types(level);
    import_apply_properties(
        level, &own,
        import_tiled_properties(level, "map", import_text(level, json, "class"), (const json_t *[]){json}, 1));
    tiled_layer root = {json, "", {0, 0}, import_plain_traits()};
    root.traits.material = own.material;
    memcpy(root.traits.numbers, own.numbers, sizeof own.numbers);

    tiled_map map = {0};
    const json_t *sets = import_objects(level, json, "tilesets");
    list_layers(level, &map, &root);
    for (size_t i = 0; i < json_array_size(sets); i++)
        import_add_tileset(level, &map.sets, level->path, json_array_get(sets, i));
    for (int i = 0; i < map.layers.count; i++) {
        const tiled_layer *layer = &map.layers.at[i];
        at_layer(level, layer);
        const char *type = import_text(level, layer->json, "type");
        if (strcmp(type, "tilelayer") == 0) read_tile_layer(level, &map, layer, infinite);
        if (strcmp(type, "objectgroup") == 0) read_object_layer(level, &map, layer);
        if (strcmp(type, "imagelayer") == 0) read_image_layer(level, layer);
    }
}
