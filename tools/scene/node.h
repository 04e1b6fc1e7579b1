// Typed access to a scene's JSON, in which every value knows its place for the sake of messages.
//
// The first failure is kept in the scene and later reads carry on harmlessly, so a reader is a plain list of keys with
// one check at its end. A value that is absent or wrong reads as the fallback.
#pragma once

#include "scene.h"

typedef struct scene_node {
    scene_file *scene;
    const scene_value *json; // null when absent
    const struct scene_node *parent;
    const char *key; // in its parent; null for an item of an array
    int index;
} scene_node;

enum { SCENE_MAX_KEYS = 48 };

// Remembers which keys were asked for: those are the known ones.
typedef struct scene_object {
    scene_node node;
    const char *known[SCENE_MAX_KEYS];
    int known_count;
} scene_object;

typedef enum scene_range { SCENE_ANY, SCENE_NOT_NEGATIVE, SCENE_POSITIVE, SCENE_FRACTION } scene_range;

// Records a failure at a node, unless there already is one. Returns false.
bool scene_refuse(scene_node node, const char *format, ...) SCENE_PRINTS(2);

scene_node scene_root(scene_file *scene);

scene_object scene_as_object(scene_node node);
scene_node scene_get(scene_object *object, const char *key);
// The same, but absence is a failure.
scene_node scene_need(scene_object *object, const char *key);
// Refuses any key that was not asked for. Returns whether the scene is still free of errors.
bool scene_finish(const scene_object *object);

// The length of an array; zero if absent.
int scene_count(scene_node array);
scene_node scene_item(const scene_node *array, int index);
// What is under an object's key, by that key's place in the file, where the scene chooses the keys.
scene_node scene_entry(const scene_node *object, size_t index);

bool scene_bool(scene_node node, bool fallback);
float scene_float(scene_node node, float fallback, scene_range range);
int64_t scene_integer(scene_node node, int64_t fallback, int64_t low, int64_t high);
const char *scene_string(scene_node node, const char *fallback);
// Which of `names` a string is. The list ends with a null.
int scene_choice(scene_node node, int fallback, const char *const *names);
// Reads an array of exactly `count` numbers. If it is absent, `values` stay as they are.
void scene_floats(scene_node node, float *values, int count);
