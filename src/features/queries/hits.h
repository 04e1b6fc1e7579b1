// Makes the hits of a query, and keeps the nearest of them in order.
#pragma once

#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "features/queries/sub_shapes.h"
#include "math/frame.h"
#include "world/world.h"

// Everything but what was hit.
CRM_INLINE crmd_hit crmd_hit_make(crmd_vec point, crmd_vec normal, float distance, float length, bool inside) {
    const crmd_hit hit = {{0}, {0}, 0, point, normal, distance, length > 0 ? distance / length : 0, inside};
    return hit;
}

CRM_INLINE crmd_hit crmd_no_hit(void) { return crmd_hit_make(crmd_zero(), crmd_zero(), 0, 0, false); }

// Keeps the best hits of a search in the caller's array, as a heap with the worst on top until they are sorted.
typedef struct crmd_hit_list {
    crmd_hit *hits;
    int capacity, total;
    float sign; // of the distance by which they are ranked: -1 puts the deepest first
} crmd_hit_list;

// Ties go by shape and part, so that the order does not depend on the broad phase's trees.
CRM_INLINE bool crmd_hit_is_better(const crmd_hit_list *list, const crmd_hit *hit, const crmd_hit *other) {
    if (hit->distance != other->distance) return list->sign * hit->distance < list->sign * other->distance;
    const uint64_t shape = hit->shape.id % CRM_MAX_SLOTS, other_shape = other->shape.id % CRM_MAX_SLOTS;
    return shape != other_shape ? shape < other_shape : hit->part < other->part;
}

// Fills in what was hit, and measures the point from the hit_base in place of the base.
CRM_INLINE void crmd_finish_hit(const crmd_scan *scan, const crmd_sub_shape *sub_shape, crmd_hit *hit) {
    const crmd_world *world = scan->world;
    hit->point = crmd_offset_from(scan->hit_base, crmd_point_at(scan->base, hit->point));
    hit->shape = crmd_shape_handle(world, sub_shape->shape);
    hit->body = crmd_body_handle(world, sub_shape->record->body);
    hit->part = sub_shape->part;
}

// Counts a hit, and keeps it if it is among the best.
CRM_INTERNAL void crmd_hit_list_add(crmd_hit_list *list, const crmd_scan *scan, const crmd_sub_shape *sub_shape,
                                    crmd_hit hit);

// Puts the best first, and returns the total, which may be more than were kept.
CRM_INTERNAL int crmd_hit_list_sort(crmd_hit_list *list);

// Which hits a ray cast wants.
typedef enum crmd_ray_mode { CRMD_FIRST_HIT, CRMD_ANY_HIT, CRMD_ALL_HITS } crmd_ray_mode;
