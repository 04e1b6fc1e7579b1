// A search for the parts of terrain that a box touches, standing still or on its way along a path.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "math/vector.h"

#include <float.h>
#include <string.h>

typedef struct crmd_probe crmd_probe;
struct crmd_probe {
    crmd_bounds box; // at the start; a point for a ray
    crmd_vec path;
    float limit; // the share of the path that is searched. A visit may lower it; below zero ends the search
    void (*visit)(crmd_probe *probe, int part);
    void *context;
};

CRM_INLINE bool crmd_probe_moves(const crmd_probe *probe) { return crmd_largest(crmd_abs(probe->path)) > 0; }

// The share of its path at which a probe first touches a box, or CRM_HUGE.
CRM_INLINE float crmd_probe_entry(const crmd_probe *probe, crmd_bounds bounds) {
    const crmd_vec ahead = crmd_sub(bounds.min, probe->box.max), beyond = crmd_sub(bounds.max, probe->box.min);
    float entry = 0, exit = CRM_HUGE;
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float run = crmd_at(probe->path, axis), low = crmd_at(ahead, axis), high = crmd_at(beyond, axis);
        if (crm_abs(run) <= CRM_TINY) {
            if (low > 0 || high < 0) return CRM_HUGE;
            continue;
        }
        entry = crm_max(entry, (run > 0 ? low : high) / run);
        exit = crm_min(exit, (run > 0 ? high : low) / run);
    }
    // Rounding must not let a ray slip between two flat boxes that share an edge.
    return entry <= exit * (1 + 16 * FLT_EPSILON) ? entry * (1 - 8 * FLT_EPSILON) : CRM_HUGE;
}

CRM_INLINE void crmd_probe_offer(crmd_probe *probe, int part, crmd_bounds bounds) {
    if (crmd_probe_entry(probe, bounds) <= probe->limit) probe->visit(probe, part);
}

CRM_INLINE bool crmd_rot_is_identity(crmd_rot rot) {
    const crmd_rot identity = crmd_rot_identity();
    float given[sizeof rot / sizeof(float)], plain[sizeof rot / sizeof(float)];
    memcpy(given, &rot, sizeof rot);
    memcpy(plain, &identity, sizeof rot);
    bool same = true;
    CRM_UNROLL for (int i = 0; i < (int)(sizeof rot / sizeof(float)); i++) same &= given[i] == plain[i];
    return same;
}

// The box around a turned and moved one.
CRM_INLINE crmd_bounds crmd_bounds_place(crmd_frame frame, crmd_bounds bounds) {
    crmd_bounds placed = crmd_bounds_make(frame.position, frame.position);
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const crmd_vec along = crmd_rotate(frame.rot, crmd_unit(axis));
        const crmd_vec a = crmd_scale(along, crmd_at(bounds.min, axis)),
                       b = crmd_scale(along, crmd_at(bounds.max, axis));
        placed = crmd_bounds_make(crmd_add(placed.min, crmd_min(a, b)), crmd_add(placed.max, crmd_max(a, b)));
    }
    return placed;
}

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

CRM_INLINE crmd_vec crmd_lattice_corner(const crmd_lattice *lattice, const int at[3]) {
    return crmd_add(lattice->origin, crmd_mul(crmd_vec_of_ints(at), lattice->size));
}

CRM_INLINE crmd_bounds crmd_lattice_bounds(const crmd_lattice *lattice) {
    return crmd_bounds_make(lattice->origin, crmd_lattice_corner(lattice, lattice->count));
}

// Of a cell: how far a part may stick out of its own, and more than rounding can misplace a point in any grid.
#define CRMD_CELL_OVERHANG 0.04f

// A walk over the cells that a probe may touch: a slab at a time across the axis that it travels most along.
typedef struct crmd_slabs {
    const crmd_lattice *lattice;
    const crmd_probe *probe;
    int axis, next, left, step;
    int low[3], high[3]; // the cells of the slab, both ends included
    int at[3];
} crmd_slabs;

CRM_INTERNAL bool crmd_next_slab(crmd_slabs *slabs);

// Goes to the first cell. False if there is none.
CRM_INTERNAL bool crmd_first_cell(crmd_slabs *slabs, const crmd_lattice *lattice, const crmd_probe *probe);

// Counts `at` up through a block of cells. False, with `at` back at the first, after the last.
CRM_INLINE bool crmd_next_in_block(int at[3], const int low[3], const int high[3]) {
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        if (++at[axis] <= high[axis]) return true;
        at[axis] = low[axis];
    }
    return false;
}

CRM_INLINE bool crmd_next_cell(crmd_slabs *slabs) {
    return slabs->probe->limit >= 0 &&
           (crmd_next_in_block(slabs->at, slabs->low, slabs->high) || crmd_next_slab(slabs));
}
