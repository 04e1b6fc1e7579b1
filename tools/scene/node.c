// Reads typed values out of JSON, and words the message when one is wrong.
#include "node.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct phrase {
    char text[512];
} phrase;

// Drops what does not fit.
static void append(phrase *words, const char *separator, const char *word) {
    if (words->text[0]) strncat(words->text, separator, sizeof words->text - 1 - strlen(words->text));
    strncat(words->text, word, sizeof words->text - 1 - strlen(words->text));
}

static void append_place(phrase *place, const scene_node *node) {
    if (!node->parent) return;
    append_place(place, node->parent);
    char index[16];
    snprintf(index, sizeof index, "[%d]", node->index);
    append(place, node->key ? "." : "", node->key ? node->key : index);
}

static phrase join(const char *const *words, int count) {
    phrase list = {""};
    for (int i = 0; i < count; i++) append(&list, ", ", words[i]);
    return list;
}

bool scene_refuse(scene_node node, const char *format, ...) {
    if (node.scene->error[0]) return false;
    phrase place = {""}, cause;
    append_place(&place, &node);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    char line[24] = "";
    const int number = node.parent && node.scene->line_of ? node.scene->line_of(&node) : 0;
    if (number) snprintf(line, sizeof line, "line %d, ", number);
    return scene_fail(node.scene, "%s%s: %s", line, node.parent ? place.text : "top level", cause.text);
}

// Whether the node is there and `fits`. One that is there and does not is refused.
static bool expect(scene_node node, bool fits, const char *wanted) {
    if (!node.json || fits) return fits;
    switch (json_typeof(node.json)) {
    case JSON_OBJECT: return scene_refuse(node, "must be %s, not an object", wanted);
    case JSON_ARRAY: return scene_refuse(node, "must be %s, not an array of %zu", wanted, json_array_size(node.json));
    case JSON_STRING: return scene_refuse(node, "must be %s, not \"%.60s\"", wanted, json_string_value(node.json));
    case JSON_TRUE: return scene_refuse(node, "must be %s, not true", wanted);
    case JSON_FALSE: return scene_refuse(node, "must be %s, not false", wanted);
    case JSON_NULL: return scene_refuse(node, "must be %s, not null", wanted);
    default: return scene_refuse(node, "must be %s, not %.12g", wanted, json_number_value(node.json));
    }
}

scene_node scene_root(scene_file *scene) { return (scene_node){.scene = scene, .json = scene->json}; }

scene_object scene_as_object(scene_node node) {
    if (!expect(node, json_is_object(node.json), "an object")) node.json = NULL;
    return (scene_object){.node = node};
}

static scene_node member(const scene_object *object, const char *key) {
    return (scene_node){object->node.scene, json_object_get(object->node.json, key), &object->node, key, 0};
}

scene_node scene_get(scene_object *object, const char *key) {
    if (object->known_count < SCENE_MAX_KEYS) object->known[object->known_count++] = key;
    return member(object, key);
}

scene_node scene_need(scene_object *object, const char *key) {
    const scene_node node = scene_get(object, key);
    if (!node.json && !node.scene->error[0]) {
        scene_refuse(node, "is missing");
        node.scene->lacks_needed_key = object->node.json;
    }
    return node;
}

static int find(const char *word, const char *const *words, int count) {
    for (int i = 0; i < count; i++)
        if (strcmp(word, words[i]) == 0) return i;
    return -1;
}

bool scene_finish(const scene_object *object) {
    scene_file *scene = object->node.scene;
    json_t *json = object->node.json;
    for (void *entry = json_object_iter(json); entry; entry = json_object_iter_next(json, entry)) {
        const char *key = json_object_iter_key(entry);
        if (find(key, object->known, object->known_count) >= 0) continue;
        if (!object->node.parent && strcmp(key, "$schema") == 0) continue; // it is for text editors
        // A misspelt key is also a missing one, and the misspelling is the more useful to hear about.
        if (scene->lacks_needed_key == json) scene->error[0] = '\0';
        return scene_refuse(member(object, key), "unknown key; those known here are %s",
                            join(object->known, object->known_count).text);
    }
    return !scene->error[0];
}

int scene_count(scene_node array) {
    return expect(array, json_is_array(array.json), "an array") ? (int)json_array_size(array.json) : 0;
}

scene_node scene_item(const scene_node *array, int index) {
    return (scene_node){array->scene, json_array_get(array->json, (size_t)index), array, NULL, index};
}

bool scene_bool(scene_node node, bool fallback) {
    return expect(node, json_is_boolean(node.json), "true or false") ? json_is_true(node.json) : fallback;
}

float scene_float(scene_node node, float fallback, scene_range range) {
    if (!expect(node, json_is_number(node.json), "a number")) return fallback;
    const double exact = json_number_value(node.json);
    if (!expect(node, fabs(exact) <= FLT_MAX, "within the range of a 32-bit float")) return fallback;
    const float value = (float)exact;
    bool fits = true;
    if (range == SCENE_NOT_NEGATIVE) fits = expect(node, value >= 0, "zero or more");
    if (range == SCENE_POSITIVE) fits = expect(node, value > 0, exact > 0 ? "positive as a 32-bit float" : "positive");
    if (range == SCENE_FRACTION) fits = expect(node, value >= 0 && value <= 1, "from 0 to 1");
    return fits ? value : fallback;
}

int64_t scene_integer(scene_node node, int64_t fallback, int64_t low, int64_t high) {
    if (!node.json) return fallback;
    const double value = json_number_value(node.json);
    if (json_is_number(node.json) && value == floor(value) && value >= (double)low && value <= (double)high)
        return (int64_t)value;
    char wanted[80];
    snprintf(wanted, sizeof wanted, "a whole number from %" PRId64 " to %" PRId64, low, high);
    expect(node, false, wanted);
    return fallback;
}

const char *scene_string(scene_node node, const char *fallback) {
    return expect(node, json_is_string(node.json), "a string") ? json_string_value(node.json) : fallback;
}

int scene_choice(scene_node node, int fallback, const char *const *names) {
    if (!node.json) return fallback;
    int count = 0;
    while (names[count]) count++;
    const int found = json_is_string(node.json) ? find(json_string_value(node.json), names, count) : -1;
    if (found >= 0) return found;
    char wanted[sizeof(phrase) + 8];
    snprintf(wanted, sizeof wanted, "one of %s", join(names, count).text);
    expect(node, false, wanted);
    return fallback;
}

void scene_floats(scene_node node, float *values, int count) {
    if (!node.json) return;
    if (json_array_size(node.json) != (size_t)count) {
        char wanted[40];
        snprintf(wanted, sizeof wanted, "an array of %d numbers", count);
        expect(node, false, wanted);
        return;
    }
    for (int i = 0; i < count; i++) values[i] = scene_float(scene_item(&node, i), 0, SCENE_ANY);
}
