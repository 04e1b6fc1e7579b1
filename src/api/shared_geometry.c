// The public functions on compounds and shared geometry.
#include "world/shared_geometry.h"
#include "api/terrain.h"
#include "api/world.h"
#include "base/memory.h"
#include "base/report.h"
#include "carom/carom.h"
#include "collision/terrain_build.h"
#include "geometry/convex.h"
#include "world/checks.h"
#include "world/pieces.h"
#include "world/terrain.h"
#include "world/world.h"

crmd_geometry crmd_compound(const crmd_piece *pieces, int count) {
    crmd_geometry geometry = crmd_terrain_geometry(CRM_COMPOUND, pieces);
    geometry.point_count = count;
    return geometry;
}

crmd_geometry crmd_shared(const crmd_shared_geometry *shared) {
    return crmd_terrain_geometry(CRM_SHARED_GEOMETRY, shared);
}

// Faceted terrain reads only the memory and the unit of the world that it is built for.
static bool crmd_build_shared_terrain(crm_call call, const crmd_geometry *geometry, crmd_shared_geometry *shared) {
    crmd_world stand_in;
    CRM_CLEAR(stand_in);
    stand_in.memory = shared->memory;
    stand_in.unit = shared->unit;
    const bool built = crmd_build_own_terrain(&stand_in, call, geometry, &shared->terrain);
    shared->memory = stand_in.memory;
    return built;
}

static bool crmd_build_shared(crm_call call, const crmd_geometry *geometry, crmd_shared_geometry *shared) {
    const unsigned type = crmd_unchecked_type(geometry);
    if (type == CRM_PLANE || type == CRM_TILE_MAP || type == CRM_MASK || type == CRM_SHARED_GEOMETRY)
        return crm_fail(call, CRM_BAD_ARGUMENT,
                        "geometry is a plane, a tile map, a mask or already shared, so it cannot be shared");
    if (crmd_geometry_is_terrain(geometry)) return crmd_build_shared_terrain(call, geometry, shared);
    const crmd_piece_builder builder = {call, &shared->memory, crmd_lengths_for_unit(shared->unit), crmd_splat(1),
                                        &shared->pieces};
    return crmd_build_pieces(&builder, geometry);
}

crmd_shared_geometry *crmd_shared_geometry_create(const crmd_shared_geometry_def *def) {
    if (!def) return NULL;
    crm_report report;
    CRM_CLEAR(report);
    report.log = def->log;
    const crm_call call = {&report, __func__};
    crmd_world_def as_of_world;
    CRM_CLEAR(as_of_world);
    as_of_world.units_per_meter = def->units_per_meter;
    as_of_world.allocator = def->allocator;
    if (!crmd_check_world_def(call, &as_of_world)) return NULL;
    crm_memory memory = {def->allocator, 0, 0, 0};
    crmd_shared_geometry *shared = crmd_allocate_shared(&memory, def->units_per_meter > 0 ? def->units_per_meter : 1);
    if (!shared) {
        crm_fail_for_memory(call, &memory);
        return NULL;
    }
    if (crmd_build_shared(call, &def->geometry, shared)) return shared;
    crmd_drop_shared(shared);
    return NULL;
}

void crmd_shared_geometry_release(crmd_shared_geometry *shared) { crmd_drop_shared(shared); }

size_t crmd_shared_geometry_size(const crmd_shared_geometry *shared) { return shared ? shared->memory.bytes : 0; }
