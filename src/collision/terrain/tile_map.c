// The operations of a tile map that the step uses: finding tiles, and which of their faces, edges and corners their
// neighbours cover.
#include "collision/terrain_kinds.h"
#include "collision/tiles.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "geometry/crease.h"
#include "geometry/nearest.h"
#include "geometry/polytope.h"
#include "geometry/probe.h"

bool crmd_tile_terrain_has_part(const crmd_terrain *map, int index) {
    const int *count = map->parts->lattice.count;
    return index < count[0] * count[1] * count[2] && !map->kinds.at[crmd_cell_kind(map, index)].no_collision;
}

void crmd_tile_terrain_load(const crmd_world *world, const crmd_terrain *map, int index, crmd_part *part) {
    crmd_begin_part(part, index, &map->kinds.at[crmd_cell_kind(map, index)].shape, map->one_sided);
    part->convex = crmd_shape_convex(world, part->shape);
    int at[3];
    crmd_lattice_cell(&map->parts->lattice, index, at);
    const crmd_frame local = part->shape->local;
    part->frame = crmd_frame_make(crmd_add(crmd_cell_center(map, at), local.position), local.rot);
    part->one_way = crmd_rotate(local.rot, part->one_way);
}

crmd_bounds crmd_tile_terrain_aabb(const crmd_terrain *map, int index) {
    int at[3];
    crmd_lattice_cell(&map->parts->lattice, index, at);
    return crmd_tile_aabb(map, &map->kinds.at[crmd_cell_kind(map, index)], at);
}

void crmd_tile_terrain_probe(const crmd_terrain *map, crmd_probe *probe) {
    crmd_cell_iterator slabs;
    for (bool more = crmd_first_cell(&slabs, &map->parts->lattice, probe); more; more = crmd_next_cell(&slabs)) {
        const int index = crmd_lattice_index(&map->parts->lattice, slabs.at);
        const crmd_part_kind_record *kind = &map->kinds.at[crmd_cell_kind(map, index)];
        if (!kind->no_collision) crmd_probe_test_part(probe, index, crmd_tile_aabb(map, kind, slabs.at));
    }
}

// The corners of a tile that reach farthest along a normal, from the centre of its cell. Returns how many.
static int crmd_tile_feature(const crmd_world *world, const crmd_shape_record *shape, crmd_vec normal,
                             crmd_vec feature[CRMD_MAX_CORNERS]) {
    const crmd_convex convex = crmd_shape_convex(world, shape);
    const crmd_vec local = crmd_unrotate(shape->local.rot, normal), support = crmd_convex_support(&convex, local);
    crmd_vec buffer[8];
    int count = 0, kept = 0;
    const crmd_vec *corners = crmd_convex_corners(&convex, buffer, &count);
    for (int i = 0; i < count; i++) {
        const crmd_vec span = crmd_sub(support, corners[i]);
        const float drop = crmd_dot(span, local);
        if (drop * drop <= CRMD_COPLANAR_SINE * CRMD_COPLANAR_SINE * crmd_length_squared(span))
            feature[kept++] = crmd_add_scaled(crmd_frame_point(shape->local, corners[i]), normal, shape->radius);
    }
    // A cylinder or cone has no corners on its side or its rims.
    if (!kept) feature[kept++] = crmd_add_scaled(crmd_frame_point(shape->local, support), normal, shape->radius);
    return kept;
}

// Adds a neighbour, `offset` away, to a crease if it contains all the corners of a feature.
static void crmd_add_tile_neighbor(const crmd_world *world, const crmd_shape_record *shape, crmd_vec offset,
                                   const crmd_vec *feature, int count, float fit, crmd_crease *crease) {
    const crmd_convex convex = crmd_shape_convex(world, shape);
    const crmd_frame frame = crmd_frame_make(crmd_add(shape->local.position, offset), shape->local.rot);
    for (int i = 0; i < count; i++)
        if (crmd_convex_nearest(&convex, crmd_frame_local(frame, feature[i])).distance > shape->radius + fit) return;
    for (int i = 0; i < 2; i++) {
        const crmd_vec direction = i ? crease->face : crease->normal;
        const crmd_vec support =
            crmd_frame_point(frame, crmd_convex_support(&convex, crmd_unrotate(frame.rot, direction)));
        float rise = CRM_HUGE;
        for (int k = 0; k < count; k++) rise = crm_min(rise, crmd_dot(crmd_sub(support, feature[k]), direction));
        const float sine = (rise + shape->radius - 0.25f * fit) / (shape->max_extent + shape->radius);
        if (i)
            crease->rise_along_face = crm_max(crease->rise_along_face, sine);
        else
            crease->rise_along_normal = crm_max(crease->rise_along_normal, sine);
    }
}

void crmd_tile_terrain_crease(const crmd_world *world, const crmd_terrain *map, int index, crmd_crease *crease) {
    int at[3], low[3] = {0, 0, 0}, high[3] = {0, 0, 0};
    crmd_lattice_cell(&map->parts->lattice, index, at);
    const crmd_part_kind_record *own = &map->kinds.at[crmd_cell_kind(map, index)];

    // Between tiles that fill their cells, only the neighbours along the normal's components matter.
    bool all_full = own->fills_cell;
    int axes = 0;
    for (int axis = 0; all_full && axis < CRMD_DIMENSIONS; axis++) {
        const float component = crmd_at(crease->normal, axis);
        if (crm_abs(component) <= CRMD_TILE_NORMAL_ERROR) continue;
        int beside[3] = {at[0], at[1], at[2]};
        beside[axis] += component > 0 ? 1 : -1;
        const bool is_slight = crm_abs(component) <= CRMD_COPLANAR_SINE;
        axes += !is_slight;
        const crmd_part_kind_record *neighbor = crmd_tile_at(map, beside);
        if (!crmd_tile_joins(own, neighbor, crmd_scale(crmd_unit(axis), component)) ||
            (is_slight && !neighbor->fills_cell))
            continue;
        all_full = neighbor->fills_cell;
        if (!all_full) break;
        crease->rise_along_normal = crm_abs(component);
        crease->rise_along_face = 0;
        return;
    }
    if (all_full && axes == 1) return;

    crmd_vec feature[CRMD_MAX_CORNERS];
    const int count = crmd_tile_feature(world, &own->shape, crease->normal, feature);
    const float fit = CRMD_TILE_FIT * crmd_smallest(map->parts->lattice.size);
    crmd_bounds around = crmd_bounds_empty();
    for (int i = 0; i < count; i++) around = crmd_bounds_join(around, crmd_bounds_make(feature[i], feature[i]));
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float side = 0.5f * crmd_at(map->parts->lattice.size, axis) - fit;
        low[axis] = crmd_at(around.max, axis) < -side ? -1 : 0;
        high[axis] = crmd_at(around.min, axis) > side ? 1 : 0;
    }
    int step[3] = {low[0], low[1], low[2]};
    do {
        const int beside[3] = {at[0] + step[0], at[1] + step[1], at[2] + step[2]};
        const crmd_part_kind_record *neighbor = crmd_tile_at(map, beside);
        const crmd_vec offset = crmd_mul(crmd_vec_of_ints(step), map->parts->lattice.size);
        if ((step[0] || step[1] || step[2]) && crmd_tile_joins(own, neighbor, offset))
            crmd_add_tile_neighbor(world, &neighbor->shape, offset, feature, count, fit, crease);
    } while (crmd_next_in_block(step, low, high));
}
