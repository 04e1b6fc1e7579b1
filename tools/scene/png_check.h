// Checks a PNG file before stb_image gets it, which would unpack all the data there is, however small the image.
#pragma once

#include <stddef.h>
#include <stdint.h>

int64_t png_number(const uint8_t bytes[4]);

// What is wrong with the data of an image of this size, or null. It only counts what it unpacks.
const char *png_data_fault(const uint8_t *file, size_t size, int64_t width, int64_t height);
