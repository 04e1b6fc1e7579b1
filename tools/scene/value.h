// A scene's JSON, parsed into RapidJSON's values, as C reads it. A null, or a value of another type, reads as nothing.
#pragma once

#include "text.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct scene_value scene_value;

typedef enum value_type {
    VALUE_ABSENT,
    VALUE_NULL,
    VALUE_FALSE,
    VALUE_TRUE,
    VALUE_OBJECT,
    VALUE_ARRAY,
    VALUE_STRING,
    VALUE_NUMBER
} value_type;

// Gives the top value, which with all that is in it is one block from malloc. A key may not be repeated.
scene_value *value_parse(const char *text, text_error *error);

value_type value_type_of(const scene_value *value);
double value_number(const scene_value *value);
const char *value_string(const scene_value *value);

size_t value_length(const scene_value *array);
const scene_value *value_item(const scene_value *array, size_t index);

// Keys are in the order of the text.
size_t value_key_count(const scene_value *object);
const char *value_key(const scene_value *object, size_t index);
const scene_value *value_under_key(const scene_value *object, size_t index);
const scene_value *value_member(const scene_value *object, const char *key);

#ifdef __cplusplus
}
#endif
