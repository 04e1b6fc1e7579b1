// A level's or a model's JSON as Jansson's values, which the importers also make from XML and change.
#pragma once

#include "../scene/value.h"

#include <jansson.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct text_json_rules {
    int max_depth;
    long long max_values; // zero for any number
    // Under these keys an array of numbers becomes one string with commas, since a value for each would take 40 bytes.
    // The list ends with a null.
    const char *const *packed_keys;
    bool keeps_integers; // or else every number is a real
} text_json_rules;

// Of a repeated key, the last counts. `values`, which may be null, gets how many there are.
json_t *text_parse_json(const char *text, const text_json_rules *rules, long long *values, text_error *error);

// A copy for the scene reader, as one block from malloc. Null when memory runs out.
scene_value *json_tree_values(json_t *json);

#ifdef __cplusplus
}
#endif
