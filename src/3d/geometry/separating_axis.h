// The separating axis test for two polyhedra that overlap or nearly do, trying as few faces and edges as it can.
#pragma once

#include "base/scalar.h"
#include "geometry/hull_pair.h"

// Writes the axes worth trying, in order: the best with ties going to faces and to A, then the best outright if that
// differs. The cores are at most `distance` apart. Returns how many.
CRM_INTERNAL int crmd_find_separating_axes(const crmd_hull_pair *pair, float distance, float tolerance,
                                           crmd_separating_axis found[2]);
