// The pictures that a scene's masks are made from.
#pragma once

#include "node.h"

enum { SCENE_MAX_IMAGE_SIDE = 1 << 14 };

typedef struct scene_image {
    uint8_t *pixels; // from malloc: grey and alpha, from the top row down
    int width, height;
} scene_image;

// Refuses `source` unless a mask can be of this size.
static inline bool scene_image_fits(scene_node source, int64_t width, int64_t height) {
    if (width < 1 || height < 1) return scene_refuse(source, "has no pixels");
    return (width <= SCENE_MAX_IMAGE_SIDE && height <= SCENE_MAX_IMAGE_SIDE) ||
           scene_refuse(source, "is %lld by %lld pixels, over the limit of %d each way", (long long)width,
                        (long long)height, SCENE_MAX_IMAGE_SIDE);
}

// Gives 2 channels, grey and alpha, or 4, in memory from malloc; or else null, and what is damaged. The caller has
// checked the file's header, and that its size is within the limit.
uint8_t *scene_decode_png(const uint8_t *file, size_t size, int channels, const char **fault);

// Reads the PNG file that a node names, or refuses the node.
bool scene_image_read(scene_image *image, scene_node name);
