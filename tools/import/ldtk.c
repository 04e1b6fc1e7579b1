// Reads one level of an LDtk project: its IntGrids, tile layers and entities.
#include "ldtk.h"

#include "document.h"
#include "formats.h"
#include "object.h"
#include "system.h"
#include "traits.h"

#include <strings.h>

typedef struct search {
    const char *wanted;
    json_t *found, *names;
    int count;
} search;

static void search_world(crm_level *level, search *look, const json_t *world, const char *world_name) {
    json_t *levels = import_objects(level, world, "levels"), *json;
    for (size_t i = 0; (json = json_array_get(levels, i)); i++) {
        const char *name = import_text(level, json, "identifier");
        char full[2 * IMPORT_MAX_NAME + 2], number[16];
        snprintf(full, sizeof full, "%.255s%s%.255s", world_name, world_name[0] ? "/" : "", name);
        snprintf(number, sizeof number, "%d", ++look->count);
        import_set(level, look->names, full, json_null());
        const char *const spellings[] = {name, full, number, import_text(level, json, "iid")};
        for (int k = 0; k < 4 && !look->found; k++)
            if (!look->wanted || strcasecmp(look->wanted, spellings[k]) == 0) look->found = json;
    }
}

static json_t *choose_level(crm_level *level, json_t *project) {
    search look = {.wanted = level->options.level, .names = import_own(level, json_object())};
    search_world(level, &look, project, "");
    const json_t *worlds = import_objects(level, project, "worlds"), *world;
    for (size_t i = 0; (world = json_array_get(worlds, i)); i++)
        search_world(level, &look, world, import_text(level, world, "identifier"));
    if (!look.count) import_fail(level, "it has no levels");
    const char *names = import_list_keys(level, look.names);
    if (!look.found) import_fail(level, "it has no level \"%.100s\"; its levels are %s", look.wanted, names);
    if (look.count > 1)
        import_say(level, "Level \"%.100s\". --level picks from %s", import_text(level, look.found, "identifier"),
                   names);
    return look.found;
}

json_t *import_ldtk_find(crm_level *level, const json_t *array, const char *key, double number) {
    import_spend(level, IMPORT_PROPERTIES, (int64_t)json_array_size(array));
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *item = json_array_get(array, i);
        const json_t *value = json_object_get(item, key);
        if (json_is_number(value) && json_number_value(value) == number) return item;
    }
    return NULL;
}

static void describe_value(crm_level *level, const import_grid *grid, uint32_t number, import_tile *tile) {
    const json_t *definition = grid->user;
    const json_t *value = import_ldtk_find(level, json_object_get(definition, "intGridValues"), "value", number);
    const json_t *group = import_ldtk_find(level, json_object_get(definition, "intGridValuesGroups"), "uid",
                                           import_real(level, value, "groupUid", 0));
    import_traits traits = grid->traits;
    import_apply_name(level, &traits, import_text(level, group, "identifier"), false);
    import_apply_choice(level, &traits, grid->name, import_text(level, group, "identifier"));
    import_describe_block(level, grid, traits, import_text(level, value, "identifier"), number, tile);
}

import_point import_ldtk_pair(crm_level *level, const json_t *node, const char *key) {
    const json_t *pair = json_object_get(node, key), *x = json_array_get(pair, 0), *y = json_array_get(pair, 1);
    const import_point point = {json_number_value(x), json_number_value(y)};
    if (!json_is_number(x) || !json_is_number(y) || fmax(fabs(point.x), fabs(point.y)) > IMPORT_MAX_PIXELS)
        import_fail(level, "%s must be two numbers from %d to %d", key, -IMPORT_MAX_PIXELS, IMPORT_MAX_PIXELS);
    return point;
}

static void read_entities(crm_level *level, const char *file, const import_grid *layer, const json_t *entities) {
    const json_t *json;
    for (size_t i = 0; (json = json_array_get(entities, i)); i++) {
        import_at(level, file, NULL, "layer \"%.100s\", entity %zu", layer->name, i + 1);
        import_object object = {.name = import_text(level, json, "__identifier"), .stand_in = layer->name};
        object.class_name = object.name;
        const import_point place = import_ldtk_pair(level, json, "px"),
                           pivot = import_ldtk_pair(level, json, "__pivot");
        object.position = (import_point){layer->origin.x + place.x, layer->origin.y + place.y};
        object.size = (import_point){import_real(level, json, "width", 0), import_real(level, json, "height", 0)};
        object.corner = (import_point){-pivot.x * object.size.x, -pivot.y * object.size.y};
        object.layer = layer->name;
        object.traits = layer->traits;
        const json_t *tags = json_object_get(json, "__tags");
        for (size_t k = 0; json_is_string(json_array_get(tags, k)); k++) {
            import_apply_name(level, &object.traits, json_string_value(json_array_get(tags, k)), true);
            import_apply_choice(level, &object.traits, layer->name, json_string_value(json_array_get(tags, k)));
        }
        object.properties = json_object_get(json, "fieldInstances");
        import_judge_object(level, &object);
        import_add_outline(level, &object.pieces, &(import_outline){.figure = IMPORT_RECTANGLE, .size = object.size},
                           import_shift(object.corner.x, object.corner.y), &object.traits);
        import_add_object(level, &object);
    }
    import_end_layer(level, layer->name, "entities");
}

static import_grid read_heading(crm_level *level, const char *file, const json_t *json) {
    import_grid grid = {.name = import_copy(level, import_text(level, json, "__identifier"), IMPORT_MAX_NAME)};
    import_at(level, file, NULL, "layer \"%.100s\"", grid.name);
    grid.origin.x = import_real(level, json, "__pxTotalOffsetX", 0);
    grid.origin.y = import_real(level, json, "__pxTotalOffsetY", 0);
    grid.cell.x = grid.cell.y = (double)import_whole(level, json, "__gridSize", 0, 1, IMPORT_MAX_SIDE);
    grid.columns = import_whole(level, json, "__cWid", -1, 0, INT32_MAX);
    grid.rows = import_whole(level, json, "__cHei", -1, 0, INT32_MAX);
    grid.traits = import_plain_traits();
    // An auto-layer is only the look of an IntGrid, and often has a name like it.
    if (strcmp(import_text(level, json, "__type"), "AutoLayer") != 0)
        import_apply_name(level, &grid.traits, grid.name, false);
    import_apply_choice(level, &grid.traits, NULL, grid.name);
    return grid;
}

static void read_int_grid(crm_level *level, const json_t *definitions, const json_t *json, import_grid grid) {
    grid.describe = describe_value;
    grid.user = import_ldtk_find(level, json_object_get(definitions, "layers"), "uid",
                                 import_real(level, json, "layerDefUid", -1));
    import_grid_begin(level, &grid);
    const json_t *data = json_object_get(json, "intGridCsv");
    import_grid_put(level, &grid, import_decode_cells(level, data, "csv", "", grid.columns, grid.rows), 0, 0,
                    (int)grid.columns, (int)grid.rows);
    import_grid_end(level, &grid);
}

static void read_layer(crm_level *level, const json_t *project, const char *file, const json_t *json) {
    import_grid grid = read_heading(level, file, json);
    const char *type = import_text(level, json, "__type");
    if (strcmp(type, "Entities") == 0) {
        read_entities(level, file, &grid, import_objects(level, json, "entityInstances"));
        return;
    }
    const int before = level->things.count;
    const json_t *definitions = json_object_get(project, "defs");
    if (strcmp(type, "IntGrid") == 0) read_int_grid(level, definitions, json, grid);
    import_read_ldtk_tiles(level, definitions, json, grid);
    if (level->things.count > before && level->tile.x == 0) level->tile = grid.cell;
}

// Only the project says what a level's values and tiles are. LDtk keeps the levels of "X.ldtk" in the folder "X".
static json_t *project_of_level(crm_level *level) {
    char path[SYSTEM_MAX_PATH + sizeof ".ldtk"];
    if (level->options.level) import_fail(level, "only an LDtk project has levels for --level to pick from");
    if (level->options.read || !system_absolute_path(level->path, path))
        snprintf(path, SYSTEM_MAX_PATH, "%s", level->path);
    const size_t folder = (size_t)(system_file_name(path) - path);
    if (!folder) import_fail(level, "it is one level of a project; open the project's .ldtk file");
    memcpy(path + folder - 1, ".ldtk", sizeof ".ldtk");
    return import_document(level, import_copy(level, path, sizeof path), "level's project");
}

void import_read_ldtk(crm_level *level, json_t *root) {
    const bool is_level = json_object_get(root, "layerInstances");
    json_t *project = is_level ? project_of_level(level) : root;
    const json_t *json = is_level ? root : choose_level(level, project);
    const char *file = level->path;
    import_at(level, file, NULL, "level \"%.100s\"", import_text(level, json, "identifier"));
    if (!import_objects(level, json, "layerInstances")) {
        const char *name = import_text(level, json, "externalRelPath");
        if (!name[0]) import_fail(level, "it has neither layerInstances nor an externalRelPath");
        file = import_path_from(level, file, name);
        json = import_document(level, file, "level");
    }
    level->size = (import_point){import_real(level, json, "pxWid", 0), import_real(level, json, "pxHei", 0)};
    const json_t *layers = import_objects(level, json, "layerInstances");
    if (!layers) import_fail(level, "layerInstances is missing");
    import_point cell = {0, 0};
    for (size_t i = 0; i < json_array_size(layers); i++) {
        import_spend(level, IMPORT_LAYERS, 1);
        const import_grid grid = read_heading(level, file, json_array_get(layers, i));
        import_note_layer(level, &grid.traits);
        cell = grid.cell;
    }
    for (size_t i = 0; i < json_array_size(layers); i++) read_layer(level, project, file, json_array_get(layers, i));
    if (level->tile.x == 0) level->tile = cell;
}
