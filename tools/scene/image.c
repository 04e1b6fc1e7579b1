// Reads a PNG file from the scene's folder.
#include "image.h"

#include "png_check.h"
#include "system.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

// A copy of our own, since a game may have set the library's global flags, such as the one that flips every image.
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#pragma GCC diagnostic ignored "-Wunused-function" // it declares some that those leave out
#include <stb_image.h>

enum { PNG_HEADER = 24 };

uint8_t *scene_decode_png(const uint8_t *file, size_t size, int channels, const char **fault) {
    *fault = png_data_fault(file, size, png_number(file + 16), png_number(file + 20));
    if (*fault) return NULL;
    int width, height, stored;
    uint8_t *pixels = stbi_load_from_memory(file, (int)size, &width, &height, &stored, channels);
    const char *reason = stbi_failure_reason();
    if (!pixels) *fault = reason && *reason ? reason : "cut short";
    return pixels;
}

// The size is checked from the header, before any of a huge image is read.
static bool read_png(scene_image *image, scene_node name, FILE *file, size_t size) {
    uint8_t header[PNG_HEADER];
    if (size < PNG_HEADER || fread(header, sizeof header, 1, file) != 1 ||
        memcmp(header, "\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16) != 0)
        return scene_refuse(name, "\"%.200s\" is not a PNG file", scene_string(name, ""));
    const int64_t width = png_number(header + 16), height = png_number(header + 20);
    if (!scene_image_fits(name, width, height)) return false;
    uint8_t *bytes = malloc(size);
    if (!bytes) return scene_refuse(name, "out of memory");
    memcpy(bytes, header, PNG_HEADER);
    size = PNG_HEADER + fread(bytes + PNG_HEADER, 1, size - PNG_HEADER, file);
    const char *fault;
    *image = (scene_image){scene_decode_png(bytes, size, STBI_grey_alpha, &fault), (int)width, (int)height};
    free(bytes);
    return image->pixels || scene_refuse(name, "\"%.200s\" is a damaged PNG file (%s)", scene_string(name, ""), fault);
}

bool scene_image_read(scene_image *image, scene_node name) {
    const char *text = scene_string(name, ""), *scene = name.scene->path;
    if (name.scene->error[0]) return false;
    char path[SYSTEM_MAX_PATH];
    const int folder = system_is_absolute(text) ? 0 : (int)(system_file_name(scene) - scene);
    const bool fits = snprintf(path, sizeof path, "%.*s%s", folder, scene, text) < (int)sizeof path;
    int64_t size = 0;
    errno = ENAMETOOLONG;
    const bool exists = fits && system_file_size(path, &size);
    // Opening a pipe could wait for ever.
    if (size < 0) return scene_refuse(name, "\"%.200s\" is not a file", path);
    if (size > INT_MAX) return scene_refuse(name, "\"%.200s\" is over the limit of 2 GiB", path);
    FILE *file = exists ? system_open(path, "rb") : NULL;
    if (!file) return scene_refuse(name, "cannot read \"%.200s\": %s", path, strerror(errno));
    const bool read = read_png(image, name, file, (size_t)size);
    fclose(file);
    return read;
}
