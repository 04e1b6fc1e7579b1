// A polytope's corners or planes, packed eight at a time for SIMD, and the search for its support point.
#pragma once

#include "base/assert.h"
#include "base/lanes.h"
#include "base/quad.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/vector.h"

// Eight vectors. Lanes past the end of a list repeat its first item, so they never win a search.
typedef struct crmd_packed_vec {
    float along[CRMD_DIMENSIONS][CRM_LANES];
    float offset[CRM_LANES]; // of a plane along its normal; zero for a corner
} crmd_packed_vec;

// No list is longer than 256 items.
enum { CRMD_MAX_PACKED_VECS = 32 };

CRM_INLINE int crmd_packed_vec_count(int items) { return (int)((unsigned)(items + CRM_LANES - 1) / CRM_LANES); }

// Sets one item of a list.
CRM_INLINE void crmd_packed_vecs_set(crmd_packed_vec *packs, int index, crmd_vec v, float offset) {
    crmd_packed_vec *pack = &packs[index / CRM_LANES];
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        pack->along[axis][index % CRM_LANES] = crmd_at(v, axis);
    }
    pack->offset[index % CRM_LANES] = offset;
}

CRM_INLINE crm_lanes crmd_packed_vec_dots(const crmd_packed_vec *pack, crmd_vec v) {
    crm_lanes sum = crm_lanes_scale(crm_lanes_load(pack->along[0]), v.x);
    CRM_UNROLL for (int axis = 1; axis < CRMD_DIMENSIONS; axis++) {
        sum = crm_lanes_add(sum, crm_lanes_scale(crm_lanes_load(pack->along[axis]), crmd_at(v, axis)));
    }
    return sum;
}

// v . vector - offset: the signed distance of a point from each plane, or the extent of each corner along a direction.
CRM_INLINE crm_lanes crmd_packed_vec_heights(const crmd_packed_vec *pack, crmd_vec v) {
    return crm_lanes_sub(crmd_packed_vec_dots(pack, v), crm_lanes_load(pack->offset));
}

// The largest lane, in every lane.
CRM_INLINE crm_lanes crmd_broadcast_max(crm_lanes lanes) {
    crm_quad top = crm_quad_max(crm_lanes_low(lanes), crm_lanes_high(lanes));
    top = crm_quad_max(crm_quad_zip_low(top, top), crm_quad_zip_high(top, top));
    top = crm_quad_max(crm_quad_zip_low(top, top), crm_quad_zip_high(top, top));
    return crm_lanes_join(top, top);
}

// The index of the first maximum of `heights`. `top` is their maximum so far in each lane.
CRM_INLINE int crmd_find_max_index(const float *heights, crm_lanes top) {
    top = crmd_broadcast_max(top);
    for (int at = 0;; at += CRM_LANES) {
        const unsigned is_max = crm_lanes_bits(crm_lanes_less(crm_lanes_load(heights + at), top)) ^ 0xFFu;
        if (is_max) return at + crm_lowest_bit(is_max);
    }
}

// The support point: the corner that is farthest along v. Of planes, the one that the point v is farthest above.
CRM_INLINE int crmd_packed_vecs_highest(const crmd_packed_vec *packs, int items, crmd_vec v, float *height) {
    CRM_ASSERT(items > 0 && items <= (int)CRMD_MAX_PACKED_VECS * CRM_LANES);
    float heights[(int)CRMD_MAX_PACKED_VECS * CRM_LANES];
    crm_lanes top = crmd_packed_vec_heights(packs, v);
    crm_lanes_store(heights, top);
    for (int at = CRM_LANES; at < items; at += CRM_LANES) {
        const crm_lanes next = crmd_packed_vec_heights(++packs, v);
        crm_lanes_store(heights + at, next);
        top = crm_lanes_max(top, next);
    }
    const int index = crmd_find_max_index(heights, top);
    *height = heights[index];
    return index;
}

// The min and max of a list of corners along each row of a rotation matrix.
CRM_INLINE void crmd_packed_vecs_span(const crmd_packed_vec *packs, int items, const crmd_vec rows[CRMD_DIMENSIONS],
                                      float low[CRMD_DIMENSIONS], float high[CRMD_DIMENSIONS]) {
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        crm_lanes min = crmd_packed_vec_dots(packs, rows[axis]), max = min;
        for (int i = 1; i * CRM_LANES < items; i++) {
            const crm_lanes heights = crmd_packed_vec_dots(&packs[i], rows[axis]);
            min = crm_lanes_min(min, heights);
            max = crm_lanes_max(max, heights);
        }
        float lanes[CRM_LANES];
        crm_lanes_store(lanes, crmd_broadcast_max(crm_lanes_neg(min)));
        low[axis] = -lanes[0];
        crm_lanes_store(lanes, crmd_broadcast_max(max));
        high[axis] = lanes[0];
    }
}
