// The table of features.
#include "catalog.h"

#define TABLE_ROW(name, kind, weight, most_parts, traits) {#name, kind, weight, traits, most_parts, name},

// The runner takes the copies, so they have no function.
const feature feature_table[] = {FEATURES(TABLE_ROW){.name = "snapshot", .kind = COPY},
                                 {.name = "clone", .kind = COPY},
                                 {.name = "save", .kind = COPY},
                                 {0}};

_Static_assert(sizeof feature_table / sizeof *feature_table <= MAX_FEATURES, "raise MAX_FEATURES");
