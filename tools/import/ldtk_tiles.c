// Reads the tiles of an LDtk layer, which collide by the layer's name and by the enum tags in their tileset.
#include "document.h"
#include "ldtk.h"
#include "traits.h"

typedef struct tile_layer {
    json_t *tags;          // an array of names for each tile's id
    bool states_collision; // some tiles are tagged as solid, so the others are not meant to be
    bool is_automatic;
    bool is_of_int_grid; // so that a number in a flag is a value's and not a tile's
    json_t *roles;       // of the tiles that have been met, by id
} tile_layer;

typedef struct id_text {
    char digits[16];
} id_text;

static id_text spell_id(uint32_t id) {
    id_text text;
    snprintf(text.digits, sizeof text.digits, "%lu", (unsigned long)id);
    return text;
}

// Kept in the tileset, since layers share it.
static json_t *index_tags(crm_level *level, json_t *tileset) {
    json_t *index = json_object_get(tileset, "@tags"), *tag;
    if (!tileset || json_is_object(index)) return index;
    import_set(level, tileset, "@tags", index = json_object());
    const json_t *tags = import_objects(level, tileset, "enumTags");
    for (size_t i = 0; (tag = json_array_get(tags, i)); i++) {
        const char *name = import_text(level, tag, "enumValueId");
        const json_t *ids = json_object_get(tag, "tileIds");
        if (!name[0] || !json_array_size(ids)) continue;
        import_traits own = import_plain_traits();
        import_apply_name(level, &own, name, false);
        if (import_states_solid(level, &own)) import_set(level, index, "states collision", json_true());
        for (size_t k = 0; k < json_array_size(ids); k++) {
            const double id = json_number_value(json_array_get(ids, k));
            if (!(id >= 0 && id < INT32_MAX)) import_fail(level, "the tag \"%.60s\" has the tile id %.12g", name, id);
            const id_text key = spell_id((uint32_t)id);
            if (!json_object_get(index, key.digits)) import_set(level, index, key.digits, json_array());
            import_append(level, json_object_get(index, key.digits), json_incref(json_object_get(tag, "enumValueId")));
        }
    }
    return index;
}

// Also gives the tag that made it what it is, or "".
static import_traits judge_tile(crm_level *level, const import_grid *grid, uint32_t id, const char **name) {
    const tile_layer *layer = grid->user;
    import_traits traits = grid->traits;
    if (traits.verdict == IMPORT_LIKELY && layer->states_collision) traits.verdict = IMPORT_UNDECIDED;
    const json_t *tags = json_object_get(layer->tags, spell_id(id).digits);
    *name = "";
    for (size_t i = 0; i < json_array_size(tags); i++) {
        const import_traits before = traits;
        import_apply_name(level, &traits, json_string_value(json_array_get(tags, i)), false);
        const bool changes_role = traits.sensor != before.sensor || traits.one_way != before.one_way;
        if (changes_role || !(*name)[0]) *name = json_string_value(json_array_get(tags, i));
    }
    // Rules draw what an IntGrid holds, so where that is the collision its look adds no solids.
    const bool is_only_look = traits.verdict == IMPORT_LIKELY || (level->has_collision_layer && !traits.sensor);
    if (layer->is_automatic && !traits.choice && is_only_look) traits.verdict = IMPORT_UNDECIDED;
    if (!layer->is_of_int_grid) import_apply_choice(level, &traits, grid->name, spell_id(id).digits);
    for (size_t i = 0; i < json_array_size(tags); i++)
        import_apply_choice(level, &traits, grid->name, json_string_value(json_array_get(tags, i)));
    return traits;
}

static void describe_tile(crm_level *level, const import_grid *grid, uint32_t value, import_tile *tile) {
    const import_traits traits = judge_tile(level, grid, value - 1, &tile->name);
    const import_outline block = {.figure = IMPORT_RECTANGLE, .size = grid->cell};
    import_add_outline(level, &tile->pieces, &block, import_shift(0, 0), &traits);
}

static crm_level_role role_of(crm_level *level, const import_grid *grid, uint32_t id) {
    json_t *roles = ((const tile_layer *)grid->user)->roles;
    const id_text key = spell_id(id);
    if (!json_object_get(roles, key.digits)) {
        const char *name;
        const import_traits traits = judge_tile(level, grid, id, &name);
        import_set(level, roles, key.digits, json_integer(import_role(level, &traits)));
    }
    return (crm_level_role)json_integer_value(json_object_get(roles, key.digits));
}

static uint32_t id_of(crm_level *level, const json_t *tile) {
    return (uint32_t)import_whole(level, tile, "t", 0, 0, INT32_MAX - 1);
}

// Tiles can be stacked. A cell keeps a sensor, and the most solid of the others.
static void put_tiles(crm_level *level, import_grid *grid, const json_t *tiles, bool sensors) {
    const size_t count = (size_t)(grid->columns * grid->rows);
    uint32_t *cells = memset(import_scratch(level, 0, 4 * count), 0, 4 * count);
    const json_t *tile;
    for (size_t i = 0; (tile = json_array_get(tiles, i)); i++) {
        const import_point place = import_ldtk_pair(level, tile, "px");
        const int64_t x = (int64_t)floor(place.x / grid->cell.x + 0.5),
                      y = (int64_t)floor(place.y / grid->cell.y + 0.5);
        const crm_level_role role = role_of(level, grid, id_of(level, tile));
        if (x < 0 || y < 0 || x >= grid->columns || y >= grid->rows || (role == CRM_LEVEL_SENSOR) != sensors) continue;
        uint32_t *cell = &cells[y * grid->columns + x];
        if (!*cell || role <= role_of(level, grid, *cell - 1)) *cell = id_of(level, tile) + 1;
    }
    import_grid_put(level, grid, cells, 0, 0, (int)grid->columns, (int)grid->rows);
}

void import_read_ldtk_tiles(crm_level *level, const json_t *definitions, const json_t *json, import_grid grid) {
    const char *type = import_text(level, json, "__type");
    tile_layer layer = {.is_automatic = strcmp(type, "Tiles") != 0, .roles = import_own(level, json_object())};
    layer.is_of_int_grid = strcmp(type, "IntGrid") == 0;
    const double uid = import_real(level, json, "overrideTilesetUid", import_real(level, json, "__tilesetDefUid", -1));
    layer.tags = index_tags(level, import_ldtk_find(level, json_object_get(definitions, "tilesets"), "uid", uid));
    layer.states_collision = json_object_get(layer.tags, "states collision");
    const json_t *tiles = import_objects(level, json, layer.is_automatic ? "autoLayerTiles" : "gridTiles");
    grid.describe = describe_tile;
    grid.user = &layer;
    import_settle_layer(&grid.traits);
    if (layer.is_of_int_grid) {
        const bool is_skipped = grid.traits.choice && grid.traits.choice->role == CRM_LEVEL_SKIP;
        if (is_skipped || !json_object_size(layer.tags)) return;
        grid.traits = import_plain_traits();
        bool collides = false;
        for (size_t i = 0; i < json_array_size(tiles) && !collides; i++)
            collides = role_of(level, &grid, id_of(level, json_array_get(tiles, i))) != CRM_LEVEL_SKIP;
        if (!collides) return;
    }
    import_grid_begin(level, &grid);
    import_spend(level, IMPORT_CELLS_READ, grid.columns * grid.rows);
    put_tiles(level, &grid, tiles, false);
    put_tiles(level, &grid, tiles, true);
    import_grid_end(level, &grid);
}
