// The cells of a tile map, and which neighbouring tiles form one surface.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/probe.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/world.h"

#include <string.h>

// Of a cell's smallest side: tiles that are this near each other join.
#define CRMD_TILE_FIT 0.001f

// A cell's coordinates as three integers. In 2D the last is `third`.
CRM_INLINE void crmd_cell_ints(crmd_cell cell, int ints[3], int third) {
    ints[2] = third;
    memcpy(ints, &cell, sizeof cell);
}

// With two bytes to a cell the low one comes first. With one, the second store overwrites the first.
CRM_INLINE void crmd_set_cell_kind(crmd_terrain *map, int index, int kind) {
    const size_t width = map->kinds.count > 256 ? 2 : 1;
    map->parts->cells.at[width * (size_t)index + width - 1] = (uint8_t)(kind >> 8);
    map->parts->cells.at[width * (size_t)index] = (uint8_t)kind;
}

CRM_INLINE crmd_vec crmd_cell_center(const crmd_terrain *map, const int at[3]) {
    return crmd_mul(crmd_add(crmd_vec_of_ints(at), crmd_splat(0.5f)), map->parts->lattice.size);
}

// The kind of tile in a cell, which is the empty one outside the map.
CRM_INLINE const crmd_part_kind_record *crmd_tile_at(const crmd_terrain *map, const int at[3]) {
    const bool inside = crmd_lattice_has(&map->parts->lattice, at);
    return &map->kinds.at[inside ? crmd_cell_kind(map, crmd_lattice_index(&map->parts->lattice, at)) : 0];
}

// The AABB of a kind of tile in a cell.
CRM_INLINE crmd_bounds crmd_tile_aabb(const crmd_terrain *map, const crmd_part_kind_record *kind, const int at[3]) {
    const crmd_vec center = crmd_cell_center(map, at);
    return crmd_bounds_make(crmd_add(center, kind->bounds.min), crmd_add(center, kind->bounds.max));
}

CRM_INLINE bool crmd_is_one_way(const crmd_shape_record *shape) { return crmd_length_squared(shape->one_way) > 0; }

// Directions within this cosine, about eight degrees, are the same for one-way tiles.
#define CRMD_SAME_WAY_COSINE 0.99f

// Whether a neighbour, `offset` away, stops all that a tile would. A one-way tile joins those beside it, and not the
// one above.
CRM_INLINE bool crmd_tile_joins(const crmd_part_kind_record *own, const crmd_part_kind_record *neighbor,
                                crmd_vec offset) {
    if (neighbor->no_collision || neighbor->shape.sensor) return false;
    if (!crmd_is_one_way(&neighbor->shape)) return true;
    const crmd_vec up = crmd_rotate(neighbor->shape.local.rot, neighbor->shape.one_way);
    return crmd_dot(crmd_rotate(own->shape.local.rot, own->shape.one_way), up) > CRMD_SAME_WAY_COSINE &&
           crmd_dot(offset, up) < CRMD_SAME_WAY_COSINE * crmd_length(offset);
}
