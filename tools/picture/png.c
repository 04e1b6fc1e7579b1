// Encodes PNG files with stb_image_write.
#include "png.h"

#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

static void write_to_stream(void *stream, void *bytes, int size) { fwrite(bytes, 1, (size_t)size, stream); }

bool png_write(FILE *stream, const uint8_t *rgb, size_t width, size_t height) {
    // Stores each byte as its difference from the one a pixel to the left, which suits smooth shading.
    enum { FILTER_SUB = 1, CHANNELS = 3 };
    stbi_write_force_png_filter = FILTER_SUB;
    return stbi_write_png_to_func(write_to_stream, stream, (int)width, (int)height, CHANNELS, rgb, 0) != 0;
}
