// A uniform grid: the cells of a tile map or a height field, or the chunks of a pixel mask.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "math/vector.h"

#include <string.h>

// Cells of one size from an origin. There are three axes in either dimension; in 2D the last has one cell.
typedef struct crmd_lattice {
    crmd_vec origin, size;
    int count[3];
} crmd_lattice;

CRM_INLINE crmd_vec crmd_vec_of_ints(const int ints[3]) {
    const float floats[3] = {(float)ints[0], (float)ints[1], (float)ints[2]};
    crmd_vec v;
    memcpy(&v, floats, sizeof v);
    return v;
}

CRM_INLINE int crmd_lattice_index(const crmd_lattice *lattice, const int at[3]) {
    return at[0] + lattice->count[0] * (at[1] + lattice->count[1] * at[2]);
}

// The inverse of crmd_lattice_index.
CRM_INLINE void crmd_lattice_cell(const crmd_lattice *lattice, int index, int at[3]) {
    const int row = index / lattice->count[0];
    at[0] = index - row * lattice->count[0];
    at[2] = CRMD_DIMENSIONS > 2 ? row / lattice->count[1] : 0;
    at[1] = row - at[2] * lattice->count[1];
}

CRM_INLINE bool crmd_lattice_has(const crmd_lattice *lattice, const int at[3]) {
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        if (at[axis] < 0 || at[axis] >= lattice->count[axis]) return false;
    return true;
}

// The lowest corner of a cell.
CRM_INLINE crmd_vec crmd_lattice_corner(const crmd_lattice *lattice, const int at[3]) {
    return crmd_add(lattice->origin, crmd_mul(crmd_vec_of_ints(at), lattice->size));
}

CRM_INLINE crmd_bounds crmd_lattice_bounds(const crmd_lattice *lattice) {
    return crmd_bounds_make(lattice->origin, crmd_lattice_corner(lattice, lattice->count));
}

// Counts `at` up through a block of cells. False, with `at` back at the first, after the last.
CRM_INLINE bool crmd_next_in_block(int at[3], const int low[3], const int high[3]) {
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        if (++at[axis] <= high[axis]) return true;
        at[axis] = low[axis];
    }
    return false;
}
