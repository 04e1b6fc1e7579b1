// The readers of each format. They add things to the level, and set its size and that of its tiles.
#pragma once

#include "model.h"

void import_read_tiled(crm_level *level, json_t *map);
void import_read_ldtk(crm_level *level, json_t *root);
// Reads level->text.
void import_read_csv(crm_level *level, const char *name);

enum { IMPORT_NO_COLOR = -1 };

typedef struct import_mask {
    const char *name;
    import_point position;
    import_traits traits;
    int32_t transparent;       // 0xRRGGBB, or IMPORT_NO_COLOR
    bool repeats_x, repeats_y; // across the level
} import_mask;

// Reads level->text, and returns the size of the image.
import_point import_read_mask(crm_level *level, const import_mask *mask);
