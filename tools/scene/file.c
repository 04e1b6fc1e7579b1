// Opens a scene file: reads its bytes and parses the JSON.
#include "node.h"
#include "system.h"
#include "text.h"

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

static bool parse(scene_file *scene, bytes file) {
    static const text_json_rules rules = {.max_depth = 2048};
    text_error error;
    scene->text = text_decode(file.at, file.count, &error);
    if (scene->text && !scene->text[0]) return scene_fail(scene, "it is empty");
    if (scene->text) scene->json = text_parse_json(scene->text, &rules, NULL, &error);
    scene->line_of = line_of;
    return scene->json || scene_fail(scene, "%s", error.cause);
}

bool scene_open(scene_file *scene, const char *path) {
    *scene = (scene_file){.path = path};
    FILE *stream = system_open(path, "rb");
    if (!stream) return scene_fail(scene, "cannot open it: %s", strerror(errno));
    bytes text = {0};
    const bool read = read_stream(scene, stream, &text);
    fclose(stream);
    if (read && text.count >= 6 && memcmp(text.at, "\211CAROM", 6) == 0) {
        scene->saved = text.at;
        scene->saved_size = text.count;
        scene->dimensions = text.count > 12 && text.at[12] == 3 ? 3 : 2;
        return true;
    }
    const bool parsed = read && parse(scene, text);
    free(text.at);
    return parsed && scene_read_header(scene);
}
