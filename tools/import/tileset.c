// Reads tilesets, and places the collision shapes of a tile.
#include "tileset.h"

#include "custom_types.h"
#include "document.h"
#include "template.h"
#include "traits.h"

static const uint32_t flip_x = 1u << 31, flip_y = 1u << 30, flip_diagonal = 1u << 29, all_flags = 0xfu << 28;

const char *import_tiled_class(crm_level *level, const json_t *node) {
    const char *name = import_text(level, node, "class");
    return name[0] ? name : import_text(level, node, "type");
}

double import_tiled_angle(crm_level *level, const json_t *object) {
    return import_real(level, object, "rotation", 0) * M_PI / 180;
}

static double read_coordinate(crm_level *level, const char **text, const char *ends) {
    json_error_t error;
    const size_t length = strcspn(*text, ends);
    json_t *parsed = json_loadb(*text, length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &error);
    const double number = json_is_number(parsed) ? json_number_value(parsed) : INFINITY;
    json_decref(parsed);
    if (fabs(number) > IMPORT_MAX_PIXELS)
        import_fail(level, "points must be pairs such as \"0,0 16,8\", but has \"%.20s\"", *text);
    *text += length + ((*text)[length] != '\0');
    return number;
}

static void read_points(crm_level *level, const json_t *object, const char *key, import_outline *outline) {
    IMPORT_LIST(import_point) points = {0};
    const char *text = json_string_value(json_object_get(object, key));
    const json_t *list = text ? NULL : import_objects(level, object, key);
    import_spend(level, IMPORT_BYTES, text ? (int64_t)strlen(text) : 0);
    for (size_t i = 0; text ? *(text += strspn(text, " ")) != '\0' : i < json_array_size(list); i++) {
        import_spend(level, IMPORT_POINTS, 1);
        import_point *point = IMPORT_PUSH(level, points);
        point->x = text ? read_coordinate(level, &text, ",") : import_real(level, json_array_get(list, i), "x", 0);
        point->y = text ? read_coordinate(level, &text, " ") : import_real(level, json_array_get(list, i), "y", 0);
    }
    outline->points = points.at;
    outline->point_count = points.count;
}

import_outline import_tiled_outline(crm_level *level, const json_t *object) {
    import_outline outline = {.figure = IMPORT_RECTANGLE};
    outline.size = (import_point){import_real(level, object, "width", 0), import_real(level, object, "height", 0)};
    if (json_is_true(json_object_get(object, "ellipse"))) outline.figure = IMPORT_ELLIPSE;
    if (json_is_true(json_object_get(object, "capsule"))) outline.figure = IMPORT_CAPSULE;
    if (json_is_true(json_object_get(object, "point")) || json_object_get(object, "text"))
        outline.figure = IMPORT_POINT;
    if (json_object_get(object, "polygon")) outline.figure = IMPORT_POLYGON;
    if (json_object_get(object, "polyline")) outline.figure = IMPORT_POLYLINE;
    if (outline.figure >= IMPORT_POLYGON)
        read_points(level, object, outline.figure == IMPORT_POLYGON ? "polygon" : "polyline", &outline);
    return outline;
}

void import_judge_tile(crm_level *level, import_traits *traits, const json_t *tile) {
    const char *class_name = import_tiled_class(level, tile);
    import_apply_name(level, traits, class_name, true);
    import_apply_properties(level, traits, import_tiled_properties(level, "tile", class_name, &tile, 1));
}

static const json_t *drawn_in(crm_level *level, const json_t *tile) {
    return import_objects(level, json_object_get(tile, "objectgroup"), "objects");
}

// A point only marks a place, such as that of a light. Before Tiled 1.1 it was a rectangle with no size.
static bool is_marker(crm_level *level, const json_t *object) {
    if (json_object_get(object, "polygon") || json_object_get(object, "polyline")) return false;
    const import_outline outline = import_tiled_outline(level, object);
    return outline.figure == IMPORT_POINT || (outline.size.x == 0 && outline.size.y == 0);
}

static bool has_shapes(crm_level *level, const tiled_tileset *set, const json_t *tile) {
    const json_t *objects = drawn_in(level, tile);
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const tiled_lineage line = import_trace_templates(level, set->file, json_array_get(objects, i));
        if (!is_marker(level, import_merge_templates(level, &line))) return true;
    }
    return false;
}

// Before Tiled 1.2, JSON has the tiles by their ids, and their properties apart.
static json_t *list_tiles(crm_level *level, const json_t *tileset) {
    json_t *by_id = json_object_get(tileset, "tiles"), *properties = json_object_get(tileset, "tileproperties"), *item;
    if (!json_is_object(by_id) && !json_object_size(properties)) return import_objects(level, tileset, "tiles");
    if (!json_is_object(by_id)) by_id = import_own(level, json_object());
    const char *id;
    json_object_foreach(properties, id, item) {
        if (!json_is_object(json_object_get(by_id, id))) import_set(level, by_id, id, json_object());
        import_set(level, json_object_get(by_id, id), "properties", json_incref(item));
    }
    json_t *tiles = import_own(level, json_array());
    json_object_foreach(by_id, id, item) {
        if (!json_is_object(item)) import_fail(level, "tile %.20s must be an object", id);
        import_set(level, item, "id", json_string_nocheck(id));
        import_append(level, tiles, json_incref(item));
    }
    return tiles;
}

// Kept in the tileset, since every use of a template opens it again.
static json_t *index_tiles(crm_level *level, const tiled_tileset *set) {
    json_t *index = json_object_get(set->json, "@tiles"), *tile;
    if (json_is_object(index)) return index;
    import_set(level, set->json, "@tiles", index = json_object());
    const json_t *tiles = list_tiles(level, set->json);
    for (size_t i = 0; (tile = json_array_get(tiles, i)); i++) {
        import_at(level, set->file, tile, "tileset");
        char id[16];
        snprintf(id, sizeof id, "%d", (int)import_whole(level, tile, "id", -1, 0, ~all_flags));
        import_set(level, index, id, json_incref(tile));
        import_at(level, set->file, tile, "tile %s", id);
        import_traits own = import_plain_traits();
        level->is_quiet = true;
        import_judge_tile(level, &own, tile);
        level->is_quiet = false;
        const bool is_shaped = has_shapes(level, set, tile);
        import_set(level, tile, "@shaped", json_boolean(is_shaped));
        if (is_shaped || import_states_solid(level, &own)) import_set(level, index, "states collision", json_true());
    }
    return index;
}

static import_point read_anchor(crm_level *level, const json_t *json) {
    static const char *const names[] = {"topleft", "top",        "topright", "left",       "center",
                                        "right",   "bottomleft", "bottom",   "bottomright"};
    const char *name = import_text(level, json, "objectalignment");
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (strcmp(name, names[3 * row + column]) == 0) return (import_point){column / 2.0, row / 2.0};
    return (import_point){0, 1};
}

void import_add_tileset(crm_level *level, tiled_tilesets *sets, const char *file, json_t *entry) {
    import_at(level, file, entry, "tileset %d", sets->count + 1);
    tiled_tileset set = {.file = file, .json = entry};
    const int64_t least = sets->count ? (int64_t)sets->at[sets->count - 1].first_gid : 1;
    set.first_gid = (uint32_t)import_whole(level, entry, "firstgid", 0, least, ~all_flags);
    const char *source = import_text(level, entry, "source");
    if (source[0]) {
        set.file = import_path_from(level, file, source);
        set.json = import_document(level, set.file, "tileset");
        import_at(level, set.file, set.json, "tileset");
        const char *type = import_text(level, set.json, "type");
        if (type[0] && strcmp(type, "tileset") != 0) import_fail(level, "the file is a \"%.60s\", not a tileset", type);
    }
    set.tile_size.x = (double)import_whole(level, set.json, "tilewidth", -1, 0, IMPORT_MAX_SIDE);
    set.tile_size.y = (double)import_whole(level, set.json, "tileheight", -1, 0, IMPORT_MAX_SIDE);
    const json_t *offset = json_object_get(set.json, "tileoffset");
    set.offset = (import_point){import_real(level, offset, "x", 0), import_real(level, offset, "y", 0)};
    set.anchor = read_anchor(level, set.json);
    set.fits_grid = strcmp(import_text(level, set.json, "tilerendersize"), "grid") == 0;
    set.keeps_aspect = strcmp(import_text(level, set.json, "fillmode"), "preserve-aspect-fit") == 0;
    set.tiles = index_tiles(level, &set);
    set.states_collision = json_object_get(set.tiles, "states collision");
    *IMPORT_PUSH(level, *sets) = set;
}

// A tile of a collection has an image of its own, of which it may use only a part.
static double tile_extent(crm_level *level, const json_t *tile, const char *part, const char *image, double usual) {
    double extent = import_real(level, tile, part, 0);
    if (extent < 1) extent = import_real(level, tile, image, 0);
    return extent < 1 ? fmax(usual, 1) : extent;
}

tiled_tile import_find_tile(crm_level *level, const tiled_tilesets *sets, uint32_t gid) {
    const uint32_t number = gid & ~all_flags;
    int low = 0;
    for (int high = sets->count; low < high;) {
        const int middle = (low + high) / 2;
        if (sets->at[middle].first_gid <= number)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low) import_fail(level, "tile %lu is in no tileset", (unsigned long)number);
    tiled_tile tile = {.set = &sets->at[low - 1], .flips = gid & all_flags};
    char id[16];
    snprintf(id, sizeof id, "%lu", (unsigned long)(number - tile.set->first_gid));
    tile.json = json_object_get(tile.set->tiles, id);
    tile.class_name = import_tiled_class(level, tile.json);
    tile.size.x = tile_extent(level, tile.json, "width", "imagewidth", tile.set->tile_size.x);
    tile.size.y = tile_extent(level, tile.json, "height", "imageheight", tile.set->tile_size.y);
    return tile;
}

bool import_tile_is_turned(const tiled_tile *tile) { return tile->flips & flip_diagonal; }

// From the pixels of the image to the box. The diagonal flip comes first.
static import_frame fit_image(const tiled_tile *tile, import_point box) {
    import_frame frame = import_shift(-tile->size.x / 2, -tile->size.y / 2);
    import_point size = tile->size;
    if (import_tile_is_turned(tile)) {
        frame = import_compose((import_frame){{0, 1}, {1, 0}, {0, 0}}, frame);
        size = (import_point){size.y, size.x};
    }
    import_point scale = {box.x / size.x, box.y / size.y};
    if (tile->set->keeps_aspect) scale.x = scale.y = fmin(scale.x, scale.y);
    if (tile->flips & flip_x) scale.x = -scale.x;
    if (tile->flips & flip_y) scale.y = -scale.y;
    return import_compose(import_shift(box.x / 2, box.y / 2), import_compose(import_stretch(scale.x, scale.y), frame));
}

void import_add_tile(crm_level *level, import_pieces *pieces, const tiled_tile *tile, import_point box,
                     import_frame frame, import_traits traits) {
    frame = import_compose(frame, fit_image(tile, box));
    if (!json_is_true(json_object_get(tile->json, "@shaped"))) {
        import_add_outline(level, pieces, &(import_outline){.figure = IMPORT_RECTANGLE, .size = tile->size}, frame,
                           &traits);
        return;
    }
    if (traits.verdict == IMPORT_NEVER) return;
    traits.verdict = IMPORT_COLLIDES;
    const char *file = level->file;
    char place[sizeof level->place];
    memcpy(place, level->place, sizeof place);
    const int id = (int)import_real(level, tile->json, "id", 0);
    import_at(level, tile->set->file, tile->json, "tile %d", id);
    const json_t *shapes = drawn_in(level, tile->json), *group = json_object_get(tile->json, "objectgroup");
    import_apply_properties(level, &traits, import_tiled_properties(level, "layer", "", &group, 1));
    json_t *instance;
    for (size_t i = 0; (instance = json_array_get(shapes, i)); i++) {
        import_spend(level, IMPORT_OBJECTS, 1);
        const tiled_lineage line = import_trace_templates(level, tile->set->file, instance);
        import_at(level, tile->set->file, instance, "tile %d, shape %zu", id, i + 1);
        const json_t *shape = import_merge_templates(level, &line);
        import_traits own = traits;
        import_apply_name(level, &own, import_tiled_class(level, shape), true);
        import_apply_name(level, &own, import_text(level, shape, "name"), true);
        import_apply_properties(level, &own,
                                import_object_properties(level, &line, import_tiled_class(level, shape), NULL));
        import_apply_choice(level, &own, NULL, import_tiled_class(level, shape));
        import_frame pose = import_turn(import_tiled_angle(level, shape));
        pose.origin = (import_point){import_real(level, instance, "x", 0), import_real(level, instance, "y", 0)};
        const import_outline outline = import_tiled_outline(level, shape);
        import_add_outline(level, pieces, &outline, import_compose(frame, pose), &own);
    }
    import_at(level, file, NULL, "%s", place);
}
