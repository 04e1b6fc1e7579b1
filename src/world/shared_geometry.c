// The count of holders is atomic, and orders every use before the release of the memory.
#include "world/shared_geometry.h"

#include "geometry/convex.h"

crmd_shared_geometry *crmd_allocate_shared(crm_memory *like, float unit) {
    crm_memory memory = {like->allocator, 0, 0, 0};
    crmd_shared_geometry *shared = (crmd_shared_geometry *)crm_allocate_zeroed(&memory, sizeof *shared);
    if (!shared) {
        like->refused = memory.refused;
        return NULL;
    }
    crm_atomic_store(&shared->holders, 1);
    shared->memory = memory;
    shared->unit = unit;
    return shared;
}

void crmd_drop_shared(crmd_shared_geometry *shared) {
    if (!shared || crm_atomic_add(&shared->holders, -1) > 1) return;
    crm_memory memory = shared->memory; // which is in the block that it is about to free
    CRM_RELEASE(&memory, shared->terrain.kinds);
    crmd_release_terrain_parts(&memory, shared->terrain.parts);
    crmd_release_pieces(&memory, &shared->pieces);
    crm_release(&memory, shared, sizeof *shared);
}

crmd_shared_geometry *crmd_shared_of(const crmd_geometry *geometry) {
    union {
        const void *seen;
        crmd_shared_geometry *counted;
    } shared = {geometry->terrain};
    return crmd_unchecked_type(geometry) == CRM_SHARED_GEOMETRY ? shared.counted : NULL;
}
