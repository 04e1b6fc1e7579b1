// A hash table with linear probing, which is never more than half full.
#include "names.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct scene_name {
    char *text; // null in an empty slot
    int index;
} scene_name;

// The slot that has the name, or else the empty one where it goes. The hash is FNV-1a.
static scene_name *slot_for(const scene_names *names, const char *name) {
    uint32_t hash = 2166136261u;
    for (const char *letter = name; *letter; letter++) hash = (hash ^ (unsigned char)*letter) * 16777619u;
    for (;; hash++) {
        scene_name *slot = &names->slots[hash & (names->capacity - 1)];
        if (!slot->text || strcmp(slot->text, name) == 0) return slot;
    }
}

int scene_names_find(const scene_names *names, const char *name) {
    const scene_name *slot = names->count ? slot_for(names, name) : NULL;
    return slot && slot->text ? slot->index : -1;
}

const char *scene_names_add(scene_names *names, const char *name, int index) {
    if (2 * names->count >= names->capacity) {
        scene_names larger = {NULL, names->count, names->capacity ? 2 * names->capacity : 16};
        larger.slots = calloc(larger.capacity, sizeof *larger.slots);
        if (!larger.slots) return NULL;
        for (size_t i = 0; i < names->capacity; i++)
            if (names->slots[i].text) *slot_for(&larger, names->slots[i].text) = names->slots[i];
        free(names->slots);
        *names = larger;
    }
    scene_name *slot = slot_for(names, name);
    *slot = (scene_name){strdup(name), index};
    names->count += slot->text != NULL;
    return slot->text;
}

void scene_names_clear(scene_names *names) {
    for (size_t i = 0; i < names->capacity; i++) free(names->slots[i].text);
    free(names->slots);
    *names = (scene_names){0};
}
