// Output files that appear whole or not at all: each is written beside its destination and renamed at the end.
#pragma once

#include "system.h"

#include <stdbool.h>
#include <stdio.h>

// All zeros is an output that nobody asked for, on which every call succeeds.
typedef struct output_file {
    FILE *stream;
    const char *path;
    char destination[SYSTEM_MAX_PATH]; // the path with its links resolved
    char draft[SYSTEM_MAX_PATH];       // empty for a device or pipe, which is written directly
} output_file;

// Those that return false have said why on standard error.
bool output_open(output_file *output, const char *path);
// Finishes writing, without yet replacing anything.
bool output_close(output_file *output);
bool output_publish(output_file *output);
// Removes what was not published.
void output_discard(output_file *output);

// Whether two paths name one ordinary file, present or to come.
bool output_would_replace(const char *path, const char *other);
