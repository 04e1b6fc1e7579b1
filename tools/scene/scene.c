// What holds for a scene wherever its bytes came from: its header, its first failure and its end.
#include "scene.h"

#include "node.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool scene_fail(scene_file *scene, const char *format, ...) {
    if (scene->error[0]) return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(scene->error, sizeof scene->error, format, arguments);
    va_end(arguments);
    return false;
}

bool scene_is_saved_world(const unsigned char *bytes, size_t size) {
    return size >= 6 && memcmp(bytes, "\211CAROM", 6) == 0;
}

bool scene_parse(scene_file *scene, const unsigned char *bytes, size_t size) {
    text_error error;
    scene->text = text_decode(bytes, size, &error);
    if (scene->text && !scene->text[0]) return scene_fail(scene, "it is empty");
    if (scene->text) scene->json = value_parse(scene->text, &error);
    if (!scene->json) return scene_fail(scene, "%s", error.cause);
    scene_object root = scene_as_object(scene_root(scene));
    const scene_node format = scene_need(&root, "format");
    if (scene_integer(format, 1, 1, INT32_MAX) != 1) scene_refuse(format, "this version reads only format 1");
    scene->dimensions = (int)scene_integer(scene_need(&root, "dimensions"), 2, 2, 3);
    return !scene->error[0];
}

void scene_close(scene_file *scene) {
    free(scene->json);
    scene_names_clear(&scene->index_by_name);
    free(scene->text);
    free(scene->saved);
    free(scene->bodies);
    free(scene->rig_ids);
    free(scene->players);
    free(scene->driver_inputs);
    free(scene->particle_ids);
    free(scene->materials);
    free(scene->regions);
    free(scene->explosions);
    scene_names_clear(&scene->material_by_name);
}
