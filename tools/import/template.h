// Tiled's object templates.
#pragma once

#include "model.h"

enum { IMPORT_MAX_TEMPLATES = 8 };

// An object, and then the templates behind it.
typedef struct tiled_lineage {
    json_t *objects[IMPORT_MAX_TEMPLATES + 1], *templates[IMPORT_MAX_TEMPLATES + 1];
    const char *files[IMPORT_MAX_TEMPLATES + 1];
    int count;
} tiled_lineage;

// `holder` is the file that has the object. The place of failures is left at the last template.
tiled_lineage import_trace_templates(crm_level *level, const char *holder, json_t *object);
// An instance has only what it overrides. This gives all of it but its position and its properties, which lasts
// until the next object is merged or described.
json_t *import_merge_templates(crm_level *level, const tiled_lineage *line);
// Those of its class, overridden by those of its tile, which may be null, then its templates' and its own.
json_t *import_object_properties(crm_level *level, const tiled_lineage *line, const char *class_name,
                                 const json_t *tile);
