// Reads the terrain that is particular to a 2D scene: chains, and masks from a PNG file or rows of characters.
#include "../shape.h"
#include "image.h"

#include <stdlib.h>

const char *const crmd_scene_shape_types[] = {"ball",  "box",  "capsule", "hull",     "plane",  "segment", "tile_map",
                                              "chain", "mask", "polygon", "compound", "shared", NULL};
const crm_geometry_type crmd_scene_geometry_types[] = {
    CRM_BALL,     CRM_BOX,   CRM_CAPSULE, CRM_HULL,           CRM_PLANE,    CRM_SEGMENT,
    CRM_TILE_MAP, CRM_CHAIN, CRM_MASK,    CRM_SIMPLE_POLYGON, CRM_COMPOUND, CRM_SHARED_GEOMETRY};

static const crmd_chain_def *read_chain(crmd_scraps *scraps, scene_object *shape, const crm_material *material) {
    crmd_chain_def *def = crmd_scene_scrap(scraps, shape->node, 1, sizeof *def);
    if (!def) return NULL;
    def->points = crmd_scene_points(scraps, scene_need(shape, "points"), "chain", 2, &def->point_count);
    def->loop = scene_bool(scene_get(shape, "loop"), false);
    def->one_sided = scene_bool(scene_get(shape, "one_sided"), false);
    def->materials = crmd_scene_materials(scraps, shape, material, &def->material_count);
    def->part_materials = crmd_scene_part_materials(scraps, shape, def->point_count - !def->loop, def->material_count);
    return def;
}

// A mask on its way from the rows of a picture into bits.
typedef struct mask_reader {
    crmd_scraps *scraps;
    crmd_mask_def *def;
    uint8_t *bits;
    bool y_down, invert;
} mask_reader;

static bool size_mask(mask_reader *mask, scene_node source, int64_t width, int64_t height) {
    if (!scene_image_fits(source, width, height)) return false;
    mask->def->width = (int)width;
    mask->def->height = (int)height;
    mask->def->packed = true;
    mask->def->pixels = mask->bits = crmd_scene_scrap(mask->scraps, source, (size_t)height, (size_t)(width + 7) / 8);
    return mask->bits != NULL;
}

static void put_pixel(const mask_reader *mask, int x, int row, bool set) {
    const int y = mask->y_down ? row : mask->def->height - 1 - row;
    if (set != mask->invert) mask->bits[y * ((mask->def->width + 7) / 8) + x / 8] |= (uint8_t)(0x80 >> x % 8);
}

static void read_mask_rows(mask_reader *mask, scene_node rows) {
    const int height = scene_count(rows);
    size_t width = 0;
    for (int row = 0; row < height; row++) {
        const char *text = scene_string(scene_item(&rows, row), "");
        const size_t length = strspn(text, "#. ");
        if (text[length])
            scene_refuse(scene_item(&rows, row), "character %zu is not \"#\", \".\" or a space", length + 1);
        if (length > width) width = length;
    }
    if (rows.scene->error[0] || !size_mask(mask, rows, (int64_t)width, height)) return;
    for (int row = 0; row < height; row++) {
        const char *text = scene_string(scene_item(&rows, row), "");
        for (int x = 0; x < (int)width; x++) put_pixel(mask, x, row, *text && *text++ == '#');
    }
}

static void read_mask_image(mask_reader *mask, scene_node name, int threshold) {
    scene_image image;
    if (!scene_image_read(&image, name)) return;
    if (size_mask(mask, name, image.width, image.height)) {
        const size_t count = (size_t)image.width * (size_t)image.height;
        bool transparent = false;
        for (size_t i = 0; i < count && !transparent; i++) transparent = image.pixels[2 * i + 1] < UINT8_MAX;
        const uint8_t *value = image.pixels + transparent;
        for (int row = 0; row < image.height; row++)
            for (int x = 0; x < image.width; x++, value += 2) put_pixel(mask, x, row, *value >= threshold);
    }
    free(image.pixels);
}

static const crmd_mask_def *read_mask(crmd_scraps *scraps, scene_object *shape) {
    mask_reader mask = {.scraps = scraps, .def = crmd_scene_scrap(scraps, shape->node, 1, sizeof *mask.def)};
    if (!mask.def) return NULL;
    mask.def->pixel_size = scene_float(scene_get(shape, "pixel_size"), 1, SCENE_POSITIVE);
    mask.y_down = scene_bool(scene_get(shape, "y_down"), false);
    mask.invert = scene_bool(scene_get(shape, "invert"), false);
    const int threshold = (int)scene_integer(scene_get(shape, "threshold"), 128, 1, UINT8_MAX);
    const scene_node rows = scene_get(shape, "rows"),
                     image = rows.json ? scene_get(shape, "image") : scene_need(shape, "image");
    if (rows.json && image.json)
        scene_refuse(rows, "a mask has an image or rows, not both");
    else if (rows.json)
        read_mask_rows(&mask, rows);
    else
        read_mask_image(&mask, image, threshold);
    return mask.def;
}

const void *crmd_scene_ground(crmd_scraps *scraps, scene_object *shape, crm_geometry_type type,
                              const crm_material *material) {
    if (type == CRM_CHAIN) return read_chain(scraps, shape, material);
    return read_mask(scraps, shape);
}
