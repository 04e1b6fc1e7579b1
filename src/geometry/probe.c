// Implements probe.h.
#include "geometry/probe.h"

#include "base/memory.h"

// The cells under a box, as far as the lattice has any. False if it has none.
CRM_INLINE bool crmd_lattice_span(const crmd_lattice *lattice, crmd_bounds box, int low[3], int high[3]) {
    low[2] = high[2] = 0;
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float origin = crmd_at(lattice->origin, axis), size = crmd_at(lattice->size, axis);
        const float from = (crmd_at(box.min, axis) - origin) / size - CRMD_CELL_OVERHANG;
        const float to = (crmd_at(box.max, axis) - origin) / size + CRMD_CELL_OVERHANG;
        if (!(to >= 0 && from < (float)lattice->count[axis])) return false;
        low[axis] = (int)crm_max(from, 0);
        high[axis] = (int)crm_min(to, (float)(lattice->count[axis] - 1));
    }
    return true;
}

bool crmd_next_slab(crmd_slabs *slabs) {
    const crmd_probe *probe = slabs->probe;
    const int axis = slabs->axis;
    const float size = crmd_at(slabs->lattice->size, axis), run = crmd_at(probe->path, axis);
    while (slabs->left-- > 0) {
        const int layer = slabs->next;
        slabs->next += slabs->step;
        const float start = crmd_at(slabs->lattice->origin, axis) + ((float)layer - CRMD_CELL_OVERHANG) * size;
        const float a = (start - crmd_at(probe->box.max, axis)) / run;
        const float b = (start + (1 + 2 * CRMD_CELL_OVERHANG) * size - crmd_at(probe->box.min, axis)) / run;
        const float entry = crm_max(crm_min(a, b), 0), exit = crm_min(crm_max(a, b), probe->limit);
        if (entry > probe->limit) return false;
        const crmd_vec from = crmd_scale(probe->path, entry), to = crmd_scale(probe->path, crm_max(exit, entry));
        const crmd_bounds box = crmd_bounds_make(crmd_add(probe->box.min, crmd_min(from, to)),
                                                 crmd_add(probe->box.max, crmd_max(from, to)));
        if (!crmd_lattice_span(slabs->lattice, box, slabs->low, slabs->high)) continue;
        slabs->low[axis] = slabs->high[axis] = layer;
        memcpy(slabs->at, slabs->low, sizeof slabs->at);
        return true;
    }
    return false;
}

bool crmd_first_cell(crmd_slabs *slabs, const crmd_lattice *lattice, const crmd_probe *probe) {
    CRM_CLEAR(*slabs);
    slabs->lattice = lattice;
    slabs->probe = probe;
    const crmd_bounds swept = crmd_bounds_sweep(probe->box, crmd_scale(probe->path, probe->limit));
    if (probe->limit < 0 || !crmd_lattice_span(lattice, swept, slabs->low, slabs->high)) return false;
    memcpy(slabs->at, slabs->low, sizeof slabs->at);
    float most = 0;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float cells = crm_abs(crmd_at(probe->path, axis)) * probe->limit / crmd_at(lattice->size, axis);
        if (cells > most && lattice->count[axis] > 1) most = cells, slabs->axis = axis;
    }
    if (most < 1) return true;
    slabs->step = crmd_at(probe->path, slabs->axis) > 0 ? 1 : -1;
    slabs->next = (slabs->step > 0 ? slabs->low : slabs->high)[slabs->axis];
    slabs->left = slabs->high[slabs->axis] - slabs->low[slabs->axis] + 1;
    return crmd_next_slab(slabs);
}
