// What the two files that read LDtk share.
#pragma once

#include "grid.h"

// The item of an array that has this number under `key`, or null.
json_t *import_ldtk_find(crm_level *level, const json_t *array, const char *key, double number);
import_point import_ldtk_pair(crm_level *level, const json_t *node, const char *key);

// Reads a layer's tiles, whether placed by hand or by rules, into a grid that has its heading. Those of an IntGrid are
// left out unless a tag makes one collide.
void import_read_ldtk_tiles(crm_level *level, const json_t *definitions, const json_t *layer, import_grid grid);
