// Reads tile maps, which are rows of characters, and the lists of materials that other terrain has.
#include "shape.h"

enum { MAX_MATERIALS = 255, MAX_TILES = 65534, MAX_SIDE = 1 << 16, MAX_CELLS = 1 << 28, ASCII = 128 };

const crm_material *crmd_scene_materials(crmd_scraps *scraps, scene_object *shape, const crm_material *material,
                                         int *count) {
    const scene_node list = scene_get(shape, "materials");
    *count = scene_count(list);
    if (*count > MAX_MATERIALS) scene_refuse(list, "has %d items, over the limit of %d", *count, MAX_MATERIALS);
    crm_material *materials = crmd_scene_scrap(scraps, list, MAX_MATERIALS, sizeof *materials);
    for (int i = 0; materials && i < *count && i < MAX_MATERIALS; i++) {
        scene_object item = scene_as_object(scene_item(&list, i));
        materials[i] = crmd_scene_material(&item, material);
        scene_finish(&item);
    }
    return materials;
}

const uint8_t *crmd_scene_part_materials(crmd_scraps *scraps, scene_object *shape, int parts, int materials) {
    const scene_node list = scene_get(shape, "part_materials");
    if (!list.json) return NULL;
    const int count = scene_count(list);
    if (count != parts) scene_refuse(list, "has %d items, but there are %d parts", count, parts);
    uint8_t *indices = crmd_scene_scrap(scraps, list, (size_t)count, 1);
    for (int i = 0; indices && i < count; i++)
        indices[i] = (uint8_t)scene_integer(scene_item(&list, i), 0, 0, materials ? materials - 1 : 0);
    return indices;
}

// Of the UTF-8 sequence that a string starts with. The JSON parser has checked it.
static size_t character_bytes(const char *text) {
    size_t bytes = 1;
    while ((text[bytes] & 0xC0) == 0x80) bytes++;
    return bytes;
}

// Which kind of tile each character stands for.
typedef struct legend {
    int ascii[ASCII]; // -1 for none
    scene_names others;
} legend;

static void read_tile(crmd_scraps *scraps, scene_node node, const crm_material *fallback, crmd_tile *tile,
                      crm_material *material) {
    scene_object object = scene_as_object(node);
    const scene_node type = scene_get(&object, "type");
    tile->geometry = crmd_scene_convex(scraps, &object, crmd_scene_type(type));
    if (!crmd_scene_is_convex(tile->geometry.type)) scene_refuse(type, "a tile must be convex");
    tile->position = crmd_scene_vec(scene_get(&object, "position"));
    tile->rotation = crmd_scene_rotation(&object);
    tile->one_way = crmd_scene_vec(scene_get(&object, "one_way"));
    tile->sensor = scene_bool(scene_get(&object, "sensor"), false);
    tile->decorative = scene_bool(scene_get(&object, "decorative"), false);
    *material = crmd_scene_material(&object, fallback);
    tile->material = material;
    scene_finish(&object);
}

// The kinds are in the order of the file, and then comes a plain block.
static void read_legend(crmd_scraps *scraps, scene_node node, const crm_material *material, crmd_tile_map_def *def,
                        legend *key) {
    const scene_object object = scene_as_object(node);
    const size_t count = value_key_count(object.node.json);
    if (count > MAX_TILES && !scene_refuse(node, "has %zu kinds, over the limit of %d", count, MAX_TILES)) return;
    crmd_tile *tiles = crmd_scene_scrap(scraps, node, count + 1, sizeof *tiles);
    crm_material *materials = crmd_scene_scrap(scraps, node, count, sizeof *materials);
    if (!tiles || !materials) return;
    def->tiles = tiles;
    def->tile_count = (int)count + 1;
    for (int i = 0; i < ASCII; i++) key->ascii[i] = i == ' ' || i == '.' ? 0 : i == '#' ? def->tile_count : -1;
    for (int index = 0; index < (int)count; index++) {
        const scene_node item = scene_entry(&object.node, (size_t)index);
        const char *name = item.key;
        if (!name[0] || name[character_bytes(name)]) scene_refuse(item, "the name of a tile must be one character");
        read_tile(scraps, item, material, &tiles[index], &materials[index]);
        if ((unsigned char)name[0] < ASCII)
            key->ascii[(unsigned char)name[0]] = index + 1;
        else if (!scene_names_add(&key->others, name, index))
            scene_refuse(item, "out of memory");
    }
}

static void read_row(scene_node row, const legend *key, uint16_t *cells) {
    int column = 0;
    for (const char *text = scene_string(row, ""); *text; text += character_bytes(text), column++) {
        int kind = (unsigned char)*text < ASCII ? key->ascii[(unsigned char)*text] : -1;
        if (kind < 0) {
            char name[8] = "";
            memcpy(name, text, character_bytes(text));
            kind = scene_names_find(&key->others, name) + 1;
            if (!kind && !scene_refuse(row, "character %d, \"%s\", is not in tiles", column + 1, name)) return;
        }
        cells[column] = (uint16_t)kind;
    }
}

static scene_node slice_of(const scene_node *grid, int z) { return CRMD_DIMENSIONS == 2 ? *grid : scene_item(grid, z); }

static bool measure_grid(const scene_node *grid, int size[3]) {
    size[2] = CRMD_DIMENSIONS == 2 ? 1 : scene_count(*grid);
    for (int z = 0; z < size[2]; z++) {
        const scene_node rows = slice_of(grid, z);
        const int height = scene_count(rows);
        if (z > 0 && height != size[1])
            return scene_refuse(rows, "has %d rows, but the first slice has %d", height, size[1]);
        size[1] = height;
        for (int y = 0; y < height; y++) {
            int width = 0;
            for (const char *text = scene_string(scene_item(&rows, y), ""); *text; text += character_bytes(text))
                width++;
            if (width > size[0]) size[0] = width;
        }
    }
    if (!size[0]) return scene_refuse(*grid, "has no cells");
    if (size[0] > MAX_SIDE || size[1] > MAX_SIDE || size[2] > MAX_SIDE ||
        (int64_t)size[0] * size[1] * size[2] > MAX_CELLS)
        return scene_refuse(*grid, "is over the limit of %d cells along an axis, or %d in all", MAX_SIDE, MAX_CELLS);
    return !grid->scene->error[0];
}

const crmd_tile_map_def *crmd_scene_tile_map(crmd_scraps *scraps, scene_object *shape, const crm_material *material) {
    const scene_node grid = scene_need(shape, CRMD_DIMENSIONS == 2 ? "rows" : "slices");
    const scene_node tiles = scene_get(shape, "tiles"), cell_size = scene_get(shape, "cell_size");
    const bool y_down = scene_bool(scene_get(shape, "y_down"), false);
    crmd_tile_map_def *def = crmd_scene_scrap(scraps, grid, 1, sizeof *def);
    int size[3] = {0, 0, 0};
    if (!def || !measure_grid(&grid, size)) return NULL;
    memcpy(&def->size, size, sizeof def->size);
    def->cell_size = crmd_scene_vec(cell_size);
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) scene_float(scene_item(&cell_size, axis), 1, SCENE_POSITIVE);

    legend key = {0};
    read_legend(scraps, tiles, material, def, &key);
    uint16_t *cells =
        crmd_scene_scrap(scraps, grid, (size_t)size[0] * (size_t)size[1] * (size_t)size[2], sizeof *cells);
    for (int z = 0; z < size[2] && !grid.scene->error[0]; z++) {
        const scene_node rows = slice_of(&grid, z);
        for (int row = 0; row < size[1]; row++)
            read_row(scene_item(&rows, row), &key,
                     cells + (size_t)size[0] * (size_t)((y_down ? row : size[1] - 1 - row) + size[1] * z));
    }
    scene_names_clear(&key.others);
    def->cells = cells;
    return def;
}
