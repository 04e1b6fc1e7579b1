// Gets typed values out of a glTF file's JSON.
#include "asset.h"

#include "../document.h"

#include <float.h>

json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

int gltf_index(crm_level *level, const json_t *object, const char *key, const json_t *array) {
    if (!json_object_get(object, key)) return -1;
    if (!json_array_size(array)) import_fail(level, "it has a \"%s\", but the file has none to choose from", key);
    return (int)import_whole(level, object, key, -1, 0, (int64_t)json_array_size(array) - 1);
}

json_t *gltf_item(crm_level *level, const json_t *object, const char *key, const json_t *array) {
    const int index = gltf_index(level, object, key, array);
    json_t *item = index < 0 ? NULL : json_array_get(array, (size_t)index);
    if (item && !json_is_object(item)) import_fail(level, "its %s must be an object", key);
    return item;
}

int gltf_listed_index(crm_level *level, const json_t *list, size_t at, size_t count) {
    const json_t *item = json_array_get(list, at);
    if (!json_is_integer(item) || json_integer_value(item) < 0 || (size_t)json_integer_value(item) >= count)
        import_fail(level, "item %zu of a list of indices must be a whole number below %zu", at + 1, count);
    return (int)json_integer_value(item);
}

double gltf_number(crm_level *level, const json_t *object, const char *key, double fallback, double least) {
    const json_t *value = json_object_get(object, key);
    if (!value) return fallback;
    if (!json_is_number(value) || fabs(json_number_value(value)) > FLT_MAX)
        import_fail(level, "%s must be a number that fits a 32-bit float", key);
    if (json_number_value(value) < least)
        import_fail(level, "%s must be at least %g, not %g", key, least, json_number_value(value));
    return json_number_value(value);
}

bool gltf_numbers(crm_level *level, const json_t *object, const char *key, double *values, int count) {
    const json_t *array = json_object_get(object, key);
    for (int i = 0; array && i < count; i++) {
        const json_t *item = json_array_get(array, (size_t)i);
        values[i] = json_number_value(item);
        if (json_array_size(array) != (size_t)count || !json_is_number(item) || fabs(values[i]) > FLT_MAX)
            import_fail(level, "%s must be an array of %d numbers", key, count);
    }
    return array != NULL;
}

vec3 gltf_vec(crm_level *level, const json_t *object, const char *key, vec3 fallback) {
    double v[3];
    return gltf_numbers(level, object, key, v, 3) ? (vec3){v[0], v[1], v[2]} : fallback;
}
