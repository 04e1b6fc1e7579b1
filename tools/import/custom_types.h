// Tiled's properties, with the defaults that its project's custom types give them.
#pragma once

#include "model.h"

// The properties of a map, layer, tile or object as an object of values by name, or null if there are none. They start
// as the members of its class, and each of `nodes` overrides those before. `use` is "map", "layer", "tile" or "object".
json_t *import_tiled_properties(crm_level *level, const char *use, const char *class_name, const json_t *const *nodes,
                                int count);
// Reads the file that the options name, or else the nearest project in the map's folder or above it.
void import_read_custom_types(crm_level *level);
