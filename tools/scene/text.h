// Text as editors save it, and JSON as people type it: with comments and trailing commas.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct text_error {
    char cause[200]; // with its line
} text_error;

// Turns UTF-8, UTF-16 or UTF-32 into UTF-8 that has no byte order mark and ends in a null. The result is from malloc.
char *text_decode(const unsigned char *bytes, size_t size, text_error *error);

// A member of an object, or an item of an array if the key is null.
typedef struct text_json_step {
    const char *key;
    int index;
} text_json_step;

// The line of the value at the end of a path from the top, or of the last one on the way that exists.
int text_json_line(const char *text, const text_json_step *path, int count);
// Which of some keys comes first at the top level, or -1. The list ends with a null.
int text_json_first_key(const char *text, const char *const *keys);

#ifdef __cplusplus
}
#endif
