// Eight facets of terrain at once, one in each SIMD lane.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/parts.h"
#include "geometry/facet.h"
#include "geometry/facet_mesh.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/terrain.h"
#include "world/world.h"

// Eight of crmd_facet_data, member for member.
typedef struct crmd_facet_data_x8 {
    crmd_vec_x8 corners[CRMD_DIMENSIONS], normal;
    crm_lanes edge_rises[CRMD_DIMENSIONS];
} crmd_facet_data_x8;

typedef struct crmd_facet_batch {
    crmd_facet_data_x8 facets; // in the terrain's axes, from the centre of the shape that is near them
    crm_lanes facing;          // 1 where that centre is in front, and -1 where it is behind
    int index[CRM_LANES];      // spare lanes repeat the first
    int count;
} crmd_facet_batch;

CRM_INLINE bool crmd_has_stored_facets(const crmd_terrain *terrain) {
    return !terrain->scaled && terrain->has_stored_rises;
}

// Loads the facets that a batch lists, measured from center + residual. Their rises come only where those are stored.
CRM_INLINE void crmd_load_facet_batch(const crmd_terrain *terrain, crmd_vec center, crmd_vec residual,
                                      crmd_facet_batch *batch) {
    for (int lane = batch->count; lane < CRM_LANES; lane++) batch->index[lane] = batch->index[0];
    if (crmd_has_stored_facets(terrain)) {
        CRM_GATHER(batch->facets, terrain->parts->mesh.facets.at, batch->index);
    } else {
        crmd_facet_data facets[CRM_LANES];
        int lanes[CRM_LANES] = {0};
        for (int lane = 0; lane < batch->count; lane++) {
            CRM_CLEAR(facets[lane]);
            facets[lane].facet = crmd_terrain_facet(terrain, batch->index[lane]);
            facets[lane].normal = crmd_direction(crmd_facet_area(&facets[lane].facet), crmd_unit(1));
            lanes[lane] = lane;
        }
        CRM_GATHER(batch->facets, facets, lanes);
    }
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) batch->facets.corners[i] = crmd_vec_x8_sub(
        crmd_vec_x8_sub(batch->facets.corners[i], crmd_vec_x8_splat(center)), crmd_vec_x8_splat(residual));
    batch->facing =
        crm_lanes_select(crm_lanes_positive(crmd_vec_x8_dot(batch->facets.normal, batch->facets.corners[0])),
                         crm_lanes_splat(-1), crm_lanes_splat(1));
}

// Completes the facets in some lanes with their rises.
CRM_INLINE void crmd_load_edge_rises(const crmd_world *world, const crmd_terrain *terrain, unsigned lanes,
                                     crmd_facet_batch *batch) {
    if (crmd_has_stored_facets(terrain)) return;
    float rises[CRMD_DIMENSIONS][CRM_LANES] = {{0}};
    for (; lanes; lanes &= lanes - 1) {
        const int lane = crm_lowest_bit(lanes);
        crmd_part part;
        part.index = batch->index[lane];
        part.facet = crmd_terrain_facet(terrain, part.index);
        part.normal = crmd_vec_x8_lane(&batch->facets.normal, lane);
        for (int i = 0; i < CRMD_DIMENSIONS; i++) rises[i][lane] = crmd_facet_edge_rise(world, terrain, &part, i);
    }
    for (int i = 0; i < CRMD_DIMENSIONS; i++) batch->facets.edge_rises[i] = crm_lanes_load(rises[i]);
}
