// Follows an object's templates, and puts together what they say.
#include "template.h"

#include "custom_types.h"
#include "document.h"

tiled_lineage import_trace_templates(crm_level *level, const char *holder, json_t *object) {
    tiled_lineage line = {.objects = {object}, .files = {holder}, .count = 1};
    for (const char *name; (name = import_text(level, line.objects[line.count - 1], "template"))[0]; line.count++) {
        const char *file = import_path_from(level, line.files[line.count - 1], name);
        for (int i = 1; i < line.count; i++)
            if (strcmp(file, line.files[i]) == 0) import_fail(level, "the template \"%.600s\" refers to itself", file);
        if (line.count > IMPORT_MAX_TEMPLATES)
            import_fail(level, "templates are nested over the limit of %d", IMPORT_MAX_TEMPLATES);
        line.files[line.count] = file;
        line.templates[line.count] = import_document(level, file, "template");
        json_t *parent = line.objects[line.count] = json_object_get(line.templates[line.count], "object");
        import_at(level, file, parent, "template");
        if (!json_is_object(parent)) import_fail(level, "it has no object");
    }
    return line;
}

json_t *import_merge_templates(crm_level *level, const tiled_lineage *line) {
    static const char *const keys[] = {"name",    "type",    "class", "width", "height",  "rotation", "gid",
                                       "ellipse", "capsule", "point", "text",  "polygon", "polyline"};
    enum { FIRST_FIGURE = 7, KEYS = sizeof keys / sizeof *keys };
    if (line->count == 1) return line->objects[0];
    json_t *merged = level->gathered;
    json_object_clear(merged);
    for (int i = line->count - 1; i >= 0; i--)
        for (int k = 0; k < KEYS; k++) {
            json_t *value = json_object_get(line->objects[i], keys[k]);
            for (int other = FIRST_FIGURE; value && k >= FIRST_FIGURE && other < KEYS; other++)
                json_object_del(merged, keys[other]);
            if (value) import_set(level, merged, strcmp(keys[k], "class") ? keys[k] : "type", json_incref(value));
        }
    return merged;
}

json_t *import_object_properties(crm_level *level, const tiled_lineage *line, const char *class_name,
                                 const json_t *tile) {
    const json_t *nodes[IMPORT_MAX_TEMPLATES + 2] = {tile};
    for (int i = 0; i < line->count; i++) nodes[line->count - i] = line->objects[i];
    return import_tiled_properties(level, "object", class_name, nodes, line->count + 1);
}
