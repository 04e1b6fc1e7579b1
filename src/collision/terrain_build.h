// Checks the definition of terrain and builds its record.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/facet_mesh_build.h"
#include "geometry/grid_checks.h"
#include "geometry/probe.h"
#include "math/frame.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/tuning.h"
#include "world/world.h"

#include <string.h>

enum { CRMD_MAX_MATERIALS = 255, CRMD_MAX_TILES = 65535, CRMD_MAX_MAP_SIDE = 1 << 16, CRMD_MAX_CELLS = 1 << 28 };

CRM_INLINE crmd_length_range crmd_allowed_lengths(const crmd_world *world) {
    const crmd_length_range range = {1e-6f * world->unit, CRMD_MAX_LENGTH * world->unit};
    return range;
}

CRM_INTERNAL bool crmd_check_facet_mesh(const crmd_world *world, crm_call call, const crmd_facet_mesh_source *source);

CRM_INLINE void crmd_cell_ints(crmd_cell cell, int ints[3], int third) {
    ints[2] = third;
    memcpy(ints, &cell, sizeof cell);
}

CRM_INLINE void crmd_set_cell_kind(crmd_terrain *map, int index, int kind) {
    const size_t width = map->kinds.count > 256 ? 2 : 1;
    map->cells.at[width * (size_t)index + width - 1] = (uint8_t)(kind >> 8);
    map->cells.at[width * (size_t)index] = (uint8_t)kind;
}

CRM_INTERNAL bool crmd_read_lattice(const crmd_world *world, crm_call call, const crmd_tile_map_def *def,
                                    crmd_lattice *lattice);

CRM_INTERNAL uint64_t crmd_fingerprint_terrain(const crmd_terrain *terrain);

// Index zero is allowed.
CRM_INTERNAL void crmd_discard_terrain(crmd_world *world, int index);

// Fills in the form of a solid whose geometry is terrain. The rest of it is already there.
CRM_INTERNAL bool crmd_build_terrain(crmd_world *world, crm_call call, const crmd_geometry *geometry, crmd_frame frame,
                                     crmd_shape_record *shape);

// Passes a shape's body, filter and material on to its kinds, if it is terrain.
CRM_INTERNAL void crmd_update_kinds(crmd_world *world, const crmd_shape_record *shape);

CRM_INTERNAL bool crmd_has_terrain(const crmd_world *world, int body);
