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

static int line_of(const scene_node *node) {
    enum { LONGEST = 32 };
    text_json_step path[LONGEST];
    int first = LONGEST;
    for (const scene_node *step = node; step->parent; step = step->parent) {
        if (!first) return 0;
        path[--first] = (text_json_step){step->key, step->index};
    }
    return text_json_line(node->scene->text, path + first, LONGEST - first);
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
    const int number = node.parent && node.scene->text ? line_of(&node) : 0;
    if (number) snprintf(line, sizeof line, "line %d, ", number);
    return scene_fail(node.scene, "%s%s: %s", line, node.parent ? place.text : "top level", cause.text);
}

// Whether the node is there and `fits`. One that is there and does not is refused.
static bool expect(scene_node node, bool fits, const char *wanted) {
    if (!node.json || fits) return fits;
    switch (value_type_of(node.json)) {
    case VALUE_OBJECT: return scene_refuse(node, "must be %s, not an object", wanted);
    case VALUE_ARRAY: return scene_refuse(node, "must be %s, not an array of %zu", wanted, value_length(node.json));
    case VALUE_STRING: return scene_refuse(node, "must be %s, not \"%.60s\"", wanted, value_string(node.json));
    case VALUE_TRUE: return scene_refuse(node, "must be %s, not true", wanted);
    case VALUE_FALSE: return scene_refuse(node, "must be %s, not false", wanted);
    case VALUE_NULL: return scene_refuse(node, "must be %s, not null", wanted);
    default: return scene_refuse(node, "must be %s, not %.12g", wanted, value_number(node.json));
    }
}

scene_node scene_root(scene_file *scene) { return (scene_node){.scene = scene, .json = scene->json}; }

scene_object scene_as_object(scene_node node) {
    if (!expect(node, value_type_of(node.json) == VALUE_OBJECT, "an object")) node.json = NULL;
    return (scene_object){.node = node};
}

static scene_node member(const scene_object *object, const char *key) {
    return (scene_node){object->node.scene, value_member(object->node.json, key), &object->node, key, 0};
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
    const scene_value *json = object->node.json;
    for (size_t i = 0; i < value_key_count(json); i++) {
        const char *key = value_key(json, i);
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
    return expect(array, value_type_of(array.json) == VALUE_ARRAY, "an array") ? (int)value_length(array.json) : 0;
}

scene_node scene_item(const scene_node *array, int index) {
    return (scene_node){array->scene, value_item(array->json, (size_t)index), array, NULL, index};
}

scene_node scene_entry(const scene_node *object, size_t index) {
    return (scene_node){object->scene, value_under_key(object->json, index), object, value_key(object->json, index), 0};
}

bool scene_bool(scene_node node, bool fallback) {
    const value_type type = value_type_of(node.json);
    return expect(node, type == VALUE_TRUE || type == VALUE_FALSE, "true or false") ? type == VALUE_TRUE : fallback;
}

float scene_float(scene_node node, float fallback, scene_range range) {
    if (!expect(node, value_type_of(node.json) == VALUE_NUMBER, "a number")) return fallback;
    const double exact = value_number(node.json);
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
    const double value = value_number(node.json);
    if (value_type_of(node.json) == VALUE_NUMBER && value == floor(value) && value >= (double)low &&
        value <= (double)high)
        return (int64_t)value;
    char wanted[80];
    snprintf(wanted, sizeof wanted, "a whole number from %" PRId64 " to %" PRId64, low, high);
    expect(node, false, wanted);
    return fallback;
}

const char *scene_string(scene_node node, const char *fallback) {
    return expect(node, value_type_of(node.json) == VALUE_STRING, "a string") ? value_string(node.json) : fallback;
}

int scene_choice(scene_node node, int fallback, const char *const *names) {
    if (!node.json) return fallback;
    int count = 0;
    while (names[count]) count++;
    const int found = value_type_of(node.json) == VALUE_STRING ? find(value_string(node.json), names, count) : -1;
    if (found >= 0) return found;
    char wanted[sizeof(phrase) + 8];
    snprintf(wanted, sizeof wanted, "one of %s", join(names, count).text);
    expect(node, false, wanted);
    return fallback;
}

void scene_floats(scene_node node, float *values, int count) {
    if (!node.json) return;
    if (value_length(node.json) != (size_t)count) {
        char wanted[40];
        snprintf(wanted, sizeof wanted, "an array of %d numbers", count);
        expect(node, false, wanted);
        return;
    }
    for (int i = 0; i < count; i++) values[i] = scene_float(scene_item(&node, i), 0, SCENE_ANY);
}
