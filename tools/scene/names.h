// The names that a scene gives to its bodies, materials, geometry or tiles, each with its place in their list.
#pragma once

#include <stddef.h>

// All zeros is empty.
typedef struct scene_names {
    struct scene_name *slots;
    size_t count, capacity; // zero or a power of two
} scene_names;

// The place, or -1.
int scene_names_find(const scene_names *names, const char *name);
// Adds a name that is new. Returns a copy that lasts until the names are cleared, or null when memory runs out.
const char *scene_names_add(scene_names *names, const char *name, int index);
void scene_names_clear(scene_names *names);
