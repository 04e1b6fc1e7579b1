// Reads a PNG file as a mask of solid pixels.
#include "formats.h"
#include "image.h"
#include "png_check.h"
#include "traits.h"

enum { USUAL_THRESHOLD = 128 };

static import_sheet *make_sheet(crm_level *level, int64_t columns, int64_t rows) {
    if (columns > SCENE_MAX_IMAGE_SIDE || rows > SCENE_MAX_IMAGE_SIDE || columns * rows > IMPORT_MAX_CELLS)
        import_fail(level, "%lld x %lld pixels is over the limit of %d each way, or %d in all", (long long)columns,
                    (long long)rows, SCENE_MAX_IMAGE_SIDE, IMPORT_MAX_CELLS);
    import_spend(level, IMPORT_CELLS_KEPT, columns * rows);
    import_sheet *sheet = import_allocate(level, 1, sizeof *sheet);
    *sheet = (import_sheet){.cell = {1, 1}, .columns = (int)columns, .rows = (int)rows, .is_mask = true};
    sheet->cells = import_allocate(level, (size_t)(columns * rows), sizeof *sheet->cells);
    return sheet;
}

// Turns RGBA into grey and alpha, in place. The weights are those of ITU-R BT.601, in 256ths.
static void apply_color_key(uint8_t *pixels, size_t count, int32_t key) {
    for (size_t i = 0; i < count; i++) {
        const int red = pixels[4 * i], green = pixels[4 * i + 1], blue = pixels[4 * i + 2], alpha = pixels[4 * i + 3];
        pixels[2 * i] = (uint8_t)((77 * red + 150 * green + 29 * blue) >> 8);
        pixels[2 * i + 1] = (uint8_t)((red << 16 | green << 8 | blue) == key ? 0 : alpha);
    }
}

static import_sheet *decode(crm_level *level, int32_t transparent) {
    const uint8_t *bytes = level->text.at;
    if (level->text.count < 24 || memcmp(bytes, "\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16) != 0)
        import_fail(level, "it is not a PNG file");
    import_sheet *image = make_sheet(level, png_number(bytes + 16), png_number(bytes + 20));
    const size_t count = (size_t)image->columns * (size_t)image->rows;
    const char *fault;
    uint8_t *pixels = scene_decode_png(bytes, level->text.count, transparent == IMPORT_NO_COLOR ? 2 : 4, &fault);
    if (!pixels) import_fail(level, "it is a damaged PNG file (%s)", fault);
    if (transparent != IMPORT_NO_COLOR) apply_color_key(pixels, count, transparent);
    const int threshold = level->options.threshold ? level->options.threshold : USUAL_THRESHOLD;
    bool has_alpha = transparent != IMPORT_NO_COLOR;
    for (size_t i = 0; i < count && !has_alpha; i++) has_alpha = pixels[2 * i + 1] != UINT8_MAX;
    for (size_t i = 0; i < count; i++)
        image->cells[i] = (pixels[2 * i + has_alpha] >= threshold) != level->options.invert;
    free(pixels);
    return image;
}

// Along one axis: how many pixels there are, and which of the image's is the first.
typedef struct span {
    int64_t length, first;
} span;

// A span that repeats starts at the level's edge, or less than a pixel before it.
static span repeat(bool repeats, int period, double extent, double *position) {
    if (!repeats) return (span){period, 0};
    const int64_t skipped = (int64_t)ceil(*position);
    *position -= (double)skipped;
    return (span){(int64_t)ceil(extent - *position), (-skipped % period + period) % period};
}

static import_sheet *repeat_image(crm_level *level, const import_mask *mask, const import_sheet *image,
                                  import_point *position) {
    const span across = repeat(mask->repeats_x, image->columns, level->size.x, &position->x);
    const span down = repeat(mask->repeats_y, image->rows, level->size.y, &position->y);
    import_sheet *sheet = make_sheet(level, across.length, down.length);
    for (int64_t y = 0; y < down.length; y++) {
        const uint16_t *row = image->cells + (y + down.first) % image->rows * image->columns;
        for (int64_t x = 0; x < across.length; x++)
            sheet->cells[y * across.length + x] = row[(x + across.first) % image->columns];
    }
    return sheet;
}

import_point import_read_mask(crm_level *level, const import_mask *mask) {
    import_point position = mask->position;
    import_sheet *sheet = decode(level, mask->transparent);
    if (mask->repeats_x || mask->repeats_y) sheet = repeat_image(level, mask, sheet, &position);
    const import_point size = {sheet->columns, sheet->rows};
    int64_t solid = 0;
    for (int64_t i = 0; i < (int64_t)sheet->columns * sheet->rows; i++) solid += sheet->cells[i];

    const crm_level_role role = import_role(level, &mask->traits);
    if (solid && role != CRM_LEVEL_SKIP) {
        import_thing *thing = import_add_thing(level, mask->name, position);
        thing->size = size;
        import_piece *kind = IMPORT_PUSH(level, sheet->kinds);
        kind->traits = import_settled(&mask->traits, role);
        *IMPORT_PUSH(level, thing->sheets) = sheet;
    }
    char description[64];
    snprintf(description, sizeof description, "%d x %d pixels", sheet->columns, sheet->rows);
    import_tally(level, (int)role, "", solid);
    import_end_layer(level, mask->name, description);
    return size;
}
