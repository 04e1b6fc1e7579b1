// While terrain stands still, a part is new exactly when the other shape's AABB overlaps it now and did not before.
// Otherwise the existing pairs are listed and searched.
#include "collision/part_pairs.h"

#include "base/memory.h"
#include "base/sort.h"
#include "collision/terrain_pairs.h"
#include "geometry/probe.h"
#include "geometry/tree_build.h"
#include "math/vector.h"
#include "world/tuning.h"

crmd_bounds crmd_aabb_in_terrain(const crmd_world *world, const crmd_shape_record *terrain, crmd_bounds aabb) {
    const crmd_body_table *bodies = &world->bodies;
    const int body = terrain->body;
    const bool awake = crmd_body_is(world, body, CRMD_IS_AWAKE);
    const crmd_dframe frame = (awake ? bodies->start_transform : bodies->transform)[body];
    float margin = 0.5f * CRMD_SPECULATIVE_SLOPS * CRMD_SLOP * world->unit;
    aabb = crmd_aabb_from_trees(world, frame.position, aabb);
    if (awake) {
        aabb = crmd_bounds_sweep(aabb, crmd_neg(bodies->sweep[body].predicted_delta));
        const crmd_vec far_corner = crmd_max(crmd_abs(aabb.min), crmd_abs(aabb.max));
        margin +=
            crm_min(crmd_spin_length(bodies->velocity[body].angular) * world->seconds, 2) * crmd_length(far_corner);
    }
    // Most terrain is not rotated.
    if (crmd_rot_is_identity(frame.rot) && crmd_rot_is_identity(terrain->local.rot)) {
        const crmd_vec origin = terrain->local.position;
        return crmd_bounds_grow(crmd_bounds_make(crmd_sub(aabb.min, origin), crmd_sub(aabb.max, origin)), margin);
    }
    const crmd_frame placed = crmd_frame_mul(crmd_frame_make(crmd_zero(), frame.rot), terrain->local);
    return crmd_bounds_grow(crmd_probe_make(placed, aabb, crmd_zero(), NULL, NULL).aabb, margin);
}

typedef struct crmd_part_search {
    crmd_world *world;
    const crmd_terrain *terrain;
    int terrain_shape, shape;
    crmd_bounds previous_aabb; // the parts that this overlaps have their pairs
    int known;                 // and so do this many, which are sorted in world->sort_buffer
} crmd_part_search;

static bool crmd_part_is_known(const crmd_part_search *search, int part) {
    const crm_sort_item *known = search->world->sort_buffer.at;
    int low = 0, high = search->known;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (known[middle].key < (uint32_t)part)
            low = middle + 1;
        else
            high = middle;
    }
    return (low < search->known && known[low].key == (uint32_t)part) ||
           crmd_bounds_overlap(search->previous_aabb, crmd_part_aabb(search->terrain, part));
}

// Ends the search when memory runs out.
static void crmd_pair_with_part(crmd_probe *probe, int part) {
    const crmd_part_search *search = (const crmd_part_search *)probe->context;
    crmd_world *world = search->world;
    const int kind = crmd_part_kind(search->terrain, part);
    const crmd_shape_record *record = &search->terrain->kinds.at[kind].shape,
                            *shape = &world->shapes.record[search->shape];
    if ((crmd_is_plain_solid(record) && crmd_is_plain_solid(shape)) || crmd_part_is_known(search, part) ||
        !crmd_shapes_should_collide(world, record, shape))
        return;
    if (crmd_reserve_pairs(world, 1))
        crmd_create_pair(world, search->terrain_shape, search->shape, part, kind);
    else
        probe->limit = -1;
}

static bool crmd_list_known_parts(crmd_part_search *search) {
    crmd_world *world = search->world;
    const crmd_body_record *record = &world->bodies.record[world->shapes.record[search->shape].body];
    if (!CRM_RESERVE(&world->memory, world->sort_buffer, 2 * record->pair_count)) return false;
    for (int edge = record->first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const crmd_pair *pair = &world->pairs.pair[edge / 2];
        if (pair->shape[edge % 2] == search->shape && pair->shape[1 - edge % 2] == search->terrain_shape &&
            world->pairs.role[edge / 2] == CRMD_PLAIN_PAIR)
            world->sort_buffer.at[search->known++].key = (uint32_t)pair->part;
    }
    if (search->known) crm_sort(world->sort_buffer.at, world->sort_buffer.at + search->known, search->known);
    return true;
}

static bool crmd_pair_with_parts(crmd_world *world, int terrain_shape, int shape, bool may_exist) {
    const crmd_shape_table *shapes = &world->shapes;
    const crmd_shape_record *terrain = &shapes->record[terrain_shape];
    const crmd_leaf *leaf = &shapes->leaf[shape];
    crmd_part_search search = {world, crmd_terrain_of(world, terrain), terrain_shape, shape, crmd_bounds_empty(), 0};
    bool may_have_pairs =
        may_exist || shapes->moved[terrain_shape] || crmd_body_is(world, terrain->body, CRMD_IS_KINEMATIC);
    if (!may_have_pairs && crmd_bounds_overlap(leaf->previous_aabb, shapes->leaf[terrain_shape].aabb)) {
        search.previous_aabb = crmd_aabb_in_terrain(world, terrain, leaf->previous_aabb);
    } else if (!may_have_pairs && leaf->previous_aabb.min.x <= leaf->previous_aabb.max.x) {
        // An AABB is larger in the frame of rotated terrain, so pairs can outlast the overlap in the world's axes.
        may_have_pairs =
            crmd_bounds_overlap(crmd_aabb_in_terrain(world, terrain, leaf->previous_aabb), search.terrain->bounds);
    }
    if (may_have_pairs && !crmd_list_known_parts(&search)) return false;
    crmd_probe probe = {crmd_aabb_in_terrain(world, terrain, leaf->aabb), crmd_zero(), 1, crmd_pair_with_part, &search};
    crmd_probe_parts(world, terrain, &probe);
    return probe.limit >= 0;
}

// Only tiles can differ from their terrain in being sensors or one-way.
CRM_INLINE bool crmd_may_have_part_pairs(const crmd_shape_record *terrain, const crmd_shape_record *shape) {
    return terrain->type == CRM_TILE_MAP || !crmd_is_plain_solid(terrain) || !crmd_is_plain_solid(shape);
}

// Whether the two had a terrain pair, if they need one, when pairs were last found.
CRM_INLINE bool crmd_overlapped_before(const crmd_world *world, int terrain, int shape) {
    const crmd_shape_table *shapes = &world->shapes;
    return !world->pairs.after_failed_step && !shapes->moved[terrain] &&
           crmd_bounds_overlap(shapes->leaf[shape].previous_aabb, shapes->leaf[terrain].aabb);
}

bool crmd_may_lack_terrain_pairs(const crmd_world *world, int a, int b) {
    const int terrain = world->shapes.record[a].terrain ? a : b, shape = a + b - terrain;
    return crmd_may_have_part_pairs(&world->shapes.record[terrain], &world->shapes.record[shape]) ||
           !crmd_overlapped_before(world, terrain, shape);
}

bool crmd_pair_with_terrain(crmd_world *world, int a, int b, bool may_exist) {
    const int terrain = world->shapes.record[a].terrain ? a : b, shape = a + b - terrain;
    const crmd_shape_record *records = world->shapes.record;
    if (crmd_needs_terrain_pair(world, &records[terrain], &records[shape]) &&
        !crmd_overlapped_before(world, terrain, shape) && !crmd_find_pair(world, terrain, shape, CRMD_TERRAIN_PAIR)) {
        if (!crmd_reserve_pairs(world, 1)) return false;
        crmd_create_pair(world, terrain, shape, CRMD_NO_PART, 0);
    }
    return !crmd_may_have_part_pairs(&records[terrain], &records[shape]) ||
           crmd_pair_with_parts(world, terrain, shape, may_exist);
}
