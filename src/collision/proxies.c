// Implements proxies.h.
#include "collision/proxies.h"

#include "collision/parts.h"
#include "geometry/tree.h"
#include "world/tuning.h"

crmd_bounds crmd_speculative_aabb(const crmd_world *world, const crmd_shape_record *shape, crmd_frame body_frame) {
    const crmd_bounds box =
        crmd_shape_aabb(world, shape, crmd_frame_mul(body_frame, crmd_shape_local_frame(world, shape)));
    return crmd_bounds_grow(box, 0.5f * CRMD_SPECULATIVE_SLOPS * CRMD_SLOP * world->unit);
}

static crmd_bounds crmd_swept_aabb(const crmd_world *world, const crmd_shape_record *shape, crmd_bounds resting,
                                   const crmd_motion_bound *travel) {
    if (travel->angle > 0) {
        if (shape->type == CRM_PLANE) return crmd_bounds_make(crmd_splat(-CRM_HUGE), crmd_splat(CRM_HUGE));
        const float reach = crmd_length(crmd_shape_local_frame(world, shape).position) + shape->max_extent;
        const crmd_bounds sphere =
            crmd_bounds_grow(crmd_bounds_make(travel->from.position, travel->from.position),
                             reach + shape->radius + 0.5f * CRMD_SPECULATIVE_SLOPS * CRMD_SLOP * world->unit);
        resting = crmd_bounds_grow(resting, travel->angle * reach);
        resting = crmd_bounds_make(crmd_max(resting.min, sphere.min), crmd_min(resting.max, sphere.max));
    }
    return crmd_bounds_grow(crmd_bounds_sweep(crmd_bounds_sweep(resting, travel->delta), travel->sagitta),
                            travel->margin);
}

CRM_INLINE float crmd_aabb_margin(const crmd_world *world, const crmd_shape_record *shape) {
    return crm_min(CRMD_AABB_MARGIN * world->unit, CRMD_AABB_MARGIN_PER_SIZE * (shape->max_extent + shape->radius));
}

bool crmd_reserve_proxies(crmd_world *world, int shape_count, bool moves, bool planes) {
    crmd_tree *trees = world->shapes.trees;
    return crmd_tree_reserve(&world->memory, &trees[crmd_tree_for(CRM_BOX, moves)], shape_count) &&
           (!planes || crmd_tree_reserve(&world->memory, &trees[CRMD_PLANE_TREE], shape_count));
}

void crmd_destroy_proxy(crmd_world *world, int shape) {
    crmd_shape_table *shapes = &world->shapes;
    if (shapes->proxy[shape]) crmd_tree_remove(&shapes->trees[shapes->tree[shape]], shapes->proxy, shape);
}

void crmd_create_proxy(crmd_world *world, int shape) {
    crmd_shape_table *shapes = &world->shapes;
    const crmd_shape_record *record = &shapes->record[shape];
    // Terrain may yet be edited where the box was, so that says nothing of which parts it has met.
    if (shapes->proxy[shape] && shapes->terrain_slots.used) shapes->record[shape].may_have_pairs = true;
    if (!shapes->proxy[shape]) shapes->leaf[shape].previous_aabb = crmd_bounds_empty();
    crmd_destroy_proxy(world, shape);
    const bool moves = crmd_body_is(world, record->body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC);
    const crmd_bounds box = crmd_speculative_aabb(world, record, world->bodies.transform[record->body].frame);
    shapes->leaf[shape].aabb = moves ? crmd_bounds_grow(box, crmd_aabb_margin(world, record)) : box;
    shapes->tree[shape] = (uint8_t)crmd_tree_for(record->type, moves);
    crmd_tree *tree = &shapes->trees[shapes->tree[shape]];
    crmd_tree_insert(tree, shapes->proxy, shape, shapes->leaf[shape].aabb);
    tree->moves_since_build += 8;
    world->bodies.sweep[record->body].aabb_clearance = 0;
    world->bodies.sweep[record->body].flags |= CRMD_WAS_TELEPORTED;
    crmd_buffer_move(world, shape);
}

void crmd_touch_proxy(crmd_world *world, int shape) {
    if (!world->shapes.proxy[shape]) return;
    world->shapes.leaf[shape].previous_aabb = crmd_bounds_empty();
    world->shapes.record[shape].may_have_pairs = true;
    crmd_buffer_move(world, shape);
}

bool crmd_update_fat_aabbs(crmd_world *world, int body, const crmd_motion_bound *travel) {
    crmd_body_sweep *sweep = &world->bodies.sweep[body];
    const float distance = crmd_largest(crmd_abs(travel->delta)) + sweep->predicted_arc;
    float room = CRM_HUGE, spare = CRM_HUGE;
    bool changed = false;
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        const crmd_shape_record *record = &world->shapes.record[shape];
        const crmd_bounds resting = crmd_speculative_aabb(world, record, travel->from),
                          needed = crmd_swept_aabb(world, record, resting, travel);
        const float slack = crmd_aabb_margin(world, record);
        crmd_bounds *box = &world->shapes.leaf[shape].aabb;
        if (crmd_bounds_clearance(*box, needed) < 0 ||
            crmd_bounds_clearance(crmd_bounds_grow(needed, 3 * slack + 2 * distance), *box) < 0) {
            // It reaches a step further ahead too, but by no more than the shape's size, or it would meet too many.
            const crmd_vec limit = crmd_splat(record->max_extent + record->radius);
            *box = crmd_bounds_sweep(crmd_bounds_grow(needed, slack),
                                     crmd_min(crmd_max(travel->delta, crmd_neg(limit)), limit));
            changed = true;
        }
        // The parts of moving terrain meet new shapes although its box stays the same.
        changed |= record->terrain != 0;
        room = crm_min(room, distance > slack || record->terrain ? 0 : crmd_bounds_clearance(*box, resting));
        spare = crm_min(spare, crmd_bounds_clearance(*box, needed));
    }
    sweep->aabb_clearance = room;
    sweep->aabb_slack = spare;
    return changed;
}

bool crmd_enlarge_fat_aabbs(crmd_world *world, int body, const crmd_motion_bound *travel) {
    bool changed = false;
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        const crmd_shape_record *record = &world->shapes.record[shape];
        const crmd_bounds needed =
            crmd_swept_aabb(world, record, crmd_speculative_aabb(world, record, travel->from), travel);
        crmd_bounds *box = &world->shapes.leaf[shape].aabb;
        if (crmd_bounds_clearance(*box, needed) >= -CRMD_SLOP * world->unit) continue;
        *box = crmd_bounds_join(*box, crmd_bounds_grow(needed, 0.5f * crmd_aabb_margin(world, record)));
        changed = true;
    }
    world->bodies.sweep[body].aabb_clearance = 0;
    return changed;
}

void crmd_buffer_moves(crmd_world *world, int body) {
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next)
        if (crmd_leaf_changed(&world->shapes.leaf[shape])) crmd_buffer_move(world, shape);
}

void crmd_query_shapes(const crmd_world *world, crmd_bounds box, void (*visit)(void *context, int shape),
                       void *context) {
    for (int which = 0; which < CRMD_TREES; which++)
        crmd_tree_query(&world->shapes.trees[which], world->shapes.trees[which].root, box, visit, context);
}
