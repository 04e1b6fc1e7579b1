// A query for the parts of terrain (facets or tiles) that an AABB overlaps, or touches as it is cast along a path.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/lattice.h"
#include "math/frame.h"
#include "math/vector.h"

#include <float.h>

typedef struct crmd_probe crmd_probe;
struct crmd_probe {
    crmd_bounds aabb; // at the start; a point for a ray
    crmd_vec path;
    float limit; // the fraction of the path that is searched. A visit may lower it; below zero ends the search
    void (*visit)(crmd_probe *probe, int part);
    void *context;
};

CRM_INLINE bool crmd_probe_moves(const crmd_probe *probe) { return crmd_largest(crmd_abs(probe->path)) > 0; }

// The relative error allowed in the slab test, so that rounding cannot let a ray slip between two flat AABBs that share
// an edge.
#define CRMD_SLAB_TOLERANCE (16 * FLT_EPSILON)

// The fraction of its path at which a probe first touches an AABB, rounded down, or CRM_HUGE: the slab test.
CRM_INLINE float crmd_probe_entry(const crmd_probe *probe, crmd_bounds bounds) {
    const crmd_vec ahead = crmd_sub(bounds.min, probe->aabb.max), beyond = crmd_sub(bounds.max, probe->aabb.min);
    float entry = 0, exit = CRM_HUGE;
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float delta = crmd_at(probe->path, axis), low = crmd_at(ahead, axis), high = crmd_at(beyond, axis);
        if (crm_abs(delta) <= CRM_TINY) {
            if (low > 0 || high < 0) return CRM_HUGE;
            continue;
        }
        entry = crm_max(entry, (delta > 0 ? low : high) / delta);
        exit = crm_min(exit, (delta > 0 ? high : low) / delta);
    }
    return entry <= exit * (1 + CRMD_SLAB_TOLERANCE) ? entry * (1 - CRMD_SLAB_TOLERANCE / 2) : CRM_HUGE;
}

// Visits a part if the probe reaches its AABB.
CRM_INLINE void crmd_probe_test_part(crmd_probe *probe, int part, crmd_bounds bounds) {
    if (crmd_probe_entry(probe, bounds) <= probe->limit) probe->visit(probe, part);
}

// As a fraction of a cell: how far a part may stick out of its own, and more than rounding can misplace a point in any
// grid.
#define CRMD_CELL_OVERHANG 0.04f

// Iterates over the cells that a probe may touch: a slab at a time, across the axis along which it crosses most cells.
typedef struct crmd_cell_iterator {
    const crmd_lattice *lattice;
    const crmd_probe *probe;
    int axis, step;      // the slabs are across this axis, and are taken in this direction: 1 or -1
    int next, left;      // the next slab, and how many remain
    int low[3], high[3]; // the cells of the slab, both ends included
    int at[3];           // the current cell
} crmd_cell_iterator;

// Goes to the first cell of the next slab. False if there is none within the probe's limit.
CRM_INTERNAL bool crmd_next_slab(crmd_cell_iterator *iterator);

// Goes to the first cell. False if there is none.
CRM_INTERNAL bool crmd_first_cell(crmd_cell_iterator *iterator, const crmd_lattice *lattice, const crmd_probe *probe);

// False after the last.
CRM_INLINE bool crmd_next_cell(crmd_cell_iterator *iterator) {
    return iterator->probe->limit >= 0 &&
           (crmd_next_in_block(iterator->at, iterator->low, iterator->high) || crmd_next_slab(iterator));
}
