// Opens a scene file: reads its bytes, which are a scene or a saved world.
#include "scene.h"
#include "system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef scene_bytes bytes;

// Does not ask for the size first, since a pipe has none.
static bool read_stream(scene_file *scene, FILE *stream, bytes *text) {
    const size_t limit = (size_t)SCENE_MAX_MEBIBYTES << 20;
    for (size_t capacity = 1 << 16;; capacity = capacity * 2 < limit ? capacity * 2 : limit + 1) {
        unsigned char *larger = realloc(text->at, capacity);
        if (!larger) return scene_fail(scene, "out of memory");
        text->at = larger;
        text->count += fread(text->at + text->count, 1, capacity - text->count, stream);
        if (ferror(stream)) return scene_fail(scene, "cannot read it: %s", strerror(errno));
        if (text->count > limit) return scene_fail(scene, "it is over the limit of %d MiB", SCENE_MAX_MEBIBYTES);
        if (text->count < capacity) return true;
    }
}

bool scene_open(scene_file *scene, const char *path) {
    *scene = (scene_file){.path = path};
    FILE *stream = system_open(path, "rb");
    if (!stream) return scene_fail(scene, "cannot open it: %s", strerror(errno));
    bytes text = {0};
    const bool read = read_stream(scene, stream, &text);
    fclose(stream);
    if (read && scene_is_saved_world(text.at, text.count)) {
        scene->saved = text.at;
        scene->saved_size = text.count;
        scene->dimensions = text.count > 12 && text.at[12] == 3 ? 3 : 2;
        return true;
    }
    const bool parsed = read && scene_parse(scene, text.at, text.count);
    free(text.at);
    return parsed;
}
