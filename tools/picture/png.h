// PNG files.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Takes rows of 8-bit red, green and blue, from the top. Returns false when memory runs out. An error in writing shows
// on the stream.
bool png_write(FILE *stream, const uint8_t *rgb, size_t width, size_t height);
