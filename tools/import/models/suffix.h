// The suffixes by which Godot's importer knows what a node is for.
#pragma once

#include "../model.h"

typedef enum node_suffix {
    SUFFIX_NONE,
    SUFFIX_TRIANGLES, // -col, -colonly
    SUFFIX_CONVEX,    // -convcol, -convcolonly
    SUFFIX_RIGID,
    SUFFIX_NOT_SOLID, // -navmesh, -occonly
    SUFFIX_SKIPPED    // -noimp
} node_suffix;

// Also gives the name without it.
node_suffix suffix_of(const char *name, char bare[IMPORT_MAX_NAME + 1]);
