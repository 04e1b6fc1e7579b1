// Iterates over the cells of a grid that an AABB cast may touch, in the order in which it reaches their slabs.
#include "geometry/probe.h"

#include "base/memory.h"

// The cells under an AABB, as far as the lattice has any. False if it has none.
CRM_INLINE bool crmd_lattice_range(const crmd_lattice *lattice, crmd_bounds aabb, int low[3], int high[3]) {
    low[2] = high[2] = 0;
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float origin = crmd_at(lattice->origin, axis), size = crmd_at(lattice->size, axis);
        const float from = (crmd_at(aabb.min, axis) - origin) / size - CRMD_CELL_OVERHANG;
        const float to = (crmd_at(aabb.max, axis) - origin) / size + CRMD_CELL_OVERHANG;
        if (!(to >= 0 && from < (float)lattice->count[axis])) return false;
        low[axis] = (int)crm_max(from, 0);
        high[axis] = (int)crm_min(to, (float)(lattice->count[axis] - 1));
    }
    return true;
}

bool crmd_next_slab(crmd_cell_iterator *iterator) {
    const crmd_probe *probe = iterator->probe;
    const int axis = iterator->axis;
    const float size = crmd_at(iterator->lattice->size, axis), delta = crmd_at(probe->path, axis);
    while (iterator->left-- > 0) {
        const int layer = iterator->next;
        iterator->next += iterator->step;
        const float start = crmd_at(iterator->lattice->origin, axis) + ((float)layer - CRMD_CELL_OVERHANG) * size;
        const float a = (start - crmd_at(probe->aabb.max, axis)) / delta;
        const float b = (start + (1 + 2 * CRMD_CELL_OVERHANG) * size - crmd_at(probe->aabb.min, axis)) / delta;
        const float entry = crm_max(crm_min(a, b), 0), exit = crm_min(crm_max(a, b), probe->limit);
        if (entry > probe->limit) return false;
        const crmd_vec from = crmd_scale(probe->path, entry), to = crmd_scale(probe->path, crm_max(exit, entry));
        const crmd_bounds box = crmd_bounds_make(crmd_add(probe->aabb.min, crmd_min(from, to)),
                                                 crmd_add(probe->aabb.max, crmd_max(from, to)));
        if (!crmd_lattice_range(iterator->lattice, box, iterator->low, iterator->high)) continue;
        iterator->low[axis] = iterator->high[axis] = layer;
        memcpy(iterator->at, iterator->low, sizeof iterator->at);
        return true;
    }
    return false;
}

bool crmd_first_cell(crmd_cell_iterator *iterator, const crmd_lattice *lattice, const crmd_probe *probe) {
    CRM_CLEAR(*iterator);
    iterator->lattice = lattice;
    iterator->probe = probe;
    const crmd_bounds swept = crmd_bounds_sweep(probe->aabb, crmd_scale(probe->path, probe->limit));
    if (probe->limit < 0 || !crmd_lattice_range(lattice, swept, iterator->low, iterator->high)) return false;
    memcpy(iterator->at, iterator->low, sizeof iterator->at);
    float max_cells = 0;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float cells = crm_abs(crmd_at(probe->path, axis)) * probe->limit / crmd_at(lattice->size, axis);
        if (cells > max_cells && lattice->count[axis] > 1) {
            max_cells = cells;
            iterator->axis = axis;
        }
    }
    if (max_cells < 1) return true; // a short cast is one block of cells
    iterator->step = crmd_at(probe->path, iterator->axis) > 0 ? 1 : -1;
    iterator->next = (iterator->step > 0 ? iterator->low : iterator->high)[iterator->axis];
    iterator->left = iterator->high[iterator->axis] - iterator->low[iterator->axis] + 1;
    return crmd_next_slab(iterator);
}
