// An edit reserves all its memory before it changes anything that can be seen.
#include "api/surface_edit.h"

#include "base/copier.h"
#include "base/sort.h"
#include "collision/terrain_edit.h"
#include "geometry/scale.h"
#include "serialize/copy.h"
#include "world/checks.h"

// Added to the index of a material, to keep its term of the hash apart from those of floats.
enum { CRMD_MATERIAL_TERMS = 1 << 30 };

crmd_terrain_motion crmd_begin_surface_edit(crmd_world *world, int shape, crmd_bounds stored, int first, int last) {
    const crmd_vec scale = crmd_terrain_of(world, &world->shapes.record[shape])->scale;
    crmd_terrain_motion motion;
    CRM_CLEAR(motion);
    motion.edit = crmd_begin_edit(world, shape, crmd_bounds_scale(stored, scale), first, last);
    return motion;
}

bool crmd_reserve_surface_edit(crmd_terrain_motion *motion) {
    crmd_world *world = motion->edit.world;
    const crmd_shape_record *shape = &world->shapes.record[motion->edit.shape];
    return crmd_reserve_edit(motion->edit) && (!motion->facet_before || crmd_reserve_carry(motion)) &&
           crmd_unshare_terrain(&world->memory, crmd_terrain_of(world, shape));
}

crm_status crmd_end_surface_edit(crm_call call, crmd_terrain_motion *motion, bool changed) {
    crmd_world *world = motion->edit.world;
    if (changed) {
        crmd_finish_edit(motion->edit);
        crmd_refit_terrain(world, motion->edit.shape);
        if (motion->facet_before) crmd_carry_along(motion);
    }
    crmd_release_carry(motion);
    return changed || crmd_out_of_memory(world, call) ? CRM_OK : crmd_failure(world);
}

bool crmd_check_material_index(crm_call call, const crmd_terrain *terrain, const uint8_t *materials, int i) {
    return materials[i] < terrain->kinds.count ||
           crm_fail(call, CRM_BAD_ARGUMENT, "materials[%d] is %d, but there are %d materials", i, materials[i],
                    terrain->kinds.count);
}

void crmd_store_number(crmd_terrain_parts *parts, int index, float *stored, float value) {
    parts->edit_hash += crmd_cell_hash(index, crm_float_bits(value)) - crmd_cell_hash(index, crm_float_bits(*stored));
    *stored = value;
}

void crmd_store_material(crmd_terrain_parts *parts, uint8_t *materials, int index, uint8_t value) {
    const int term = CRMD_MATERIAL_TERMS + index;
    parts->edit_hash += crmd_cell_hash(term, value) - crmd_cell_hash(term, materials[index]);
    materials[index] = value;
}

void crmd_mark_parts_rebuilt(crmd_terrain_parts *parts, const void *change, size_t size) {
    parts->build_hash = crm_fingerprint(parts->build_hash, change, size);
}
