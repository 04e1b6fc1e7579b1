// A fat AABB has a margin and reaches ahead along the body's motion, so that it is seldom replaced. Each body keeps its
// clearance inside its AABBs, and its shapes are not looked at until it has used that up.
#include "collision/proxies.h"

#include "collision/parts.h"
#include "geometry/convex_kinds.h"
#include "geometry/tree.h"
#include "world/tuning.h"

// An insertion degrades a tree as much as this many moves, so a tree that was filled leaf by leaf is soon rebuilt.
enum { CRMD_MOVES_PER_INSERTION = 8 };

CRM_INLINE float crmd_aabb_margin(const crmd_world *world, const crmd_shape_record *shape) {
    return crm_min(CRMD_AABB_MARGIN * world->unit, CRMD_AABB_MARGIN_PER_SIZE * (shape->max_extent + shape->radius));
}

// The speculative AABB of a shape whose body has a rotation, from that body's centre.
CRM_INLINE crmd_bounds crmd_aabb_from_center(const crmd_world *world, const crmd_shape_record *shape, crmd_rot rot) {
    const crmd_frame frame = crmd_frame_mul(crmd_frame_make(crmd_zero(), rot), crmd_shape_local_frame(world, shape));
    return crmd_bounds_grow(crmd_shape_aabb(world, shape, frame),
                            0.5f * CRMD_SPECULATIVE_SLOPS * CRMD_SLOP * world->unit);
}

crmd_bounds crmd_speculative_aabb(const crmd_world *world, const crmd_shape_record *shape) {
    const crmd_dframe *body = &world->bodies.transform[shape->body];
    return crmd_aabb_in_trees(world, body->position, crmd_aabb_from_center(world, shape, body->rot));
}

crmd_bounds crmd_fat_aabb(const crmd_world *world, const crmd_shape_record *shape) {
    const crmd_bounds aabb = crmd_speculative_aabb(world, shape);
    return crmd_body_is_static(world, shape->body) ? aabb : crmd_bounds_grow(aabb, crmd_aabb_margin(world, shape));
}

// Extends the AABB of one shape of a compound over a rotation. Its centre swings along an arc, which stays within
// angle |swing| / 2 of its tangent, and it turns about that centre.
CRM_INLINE crmd_bounds crmd_swung_aabb(const crmd_world *world, const crmd_shape_record *shape, crmd_bounds start,
                                       const crmd_motion_bound *bound) {
    const crmd_vec swing =
        crmd_spin_cross(bound->turn, crmd_rotate(bound->from.rot, crmd_shape_local_frame(world, shape).position));
    return crmd_bounds_grow(crmd_bounds_sweep(start, swing),
                            bound->angle * (shape->max_extent + 0.5f * crmd_length(swing)));
}

// Extends the AABB `start`, which is from the body's centre, over a motion. Rotation is bounded both by its arc and by
// the sphere that the shape stays in.
static crmd_bounds crmd_swept_aabb(const crmd_world *world, const crmd_shape_record *shape, crmd_bounds start,
                                   const crmd_motion_bound *bound) {
    if (bound->angle > 0) {
        if (crmd_is_unbounded(shape->type)) return crmd_bounds_make(crmd_splat(-CRM_HUGE), crmd_splat(CRM_HUGE));
        const float max_extent = crmd_length(crmd_shape_local_frame(world, shape).position) + shape->max_extent;
        const crmd_bounds sphere =
            crmd_bounds_grow(crmd_bounds_make(crmd_zero(), crmd_zero()),
                             max_extent + shape->radius + 0.5f * CRMD_SPECULATIVE_SLOPS * CRMD_SLOP * world->unit);
        start = shape->next | shape->previous ? crmd_swung_aabb(world, shape, start, bound)
                                              : crmd_bounds_grow(start, bound->angle * max_extent);
        start = crmd_bounds_make(crmd_max(start.min, sphere.min), crmd_min(start.max, sphere.max));
    }
    return crmd_bounds_grow(crmd_bounds_sweep(crmd_bounds_sweep(start, bound->delta), bound->sagitta), bound->margin);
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

static bool crmd_trees_are_empty(const crmd_shape_table *shapes) {
    int leaves = 0;
    for (int which = 0; which < CRMD_TREES; which++) leaves += shapes->trees[which].leaves;
    return !leaves;
}

void crmd_create_proxy(crmd_world *world, int shape) {
    crmd_shape_table *shapes = &world->shapes;
    const crmd_shape_record *record = &shapes->record[shape];
    // Terrain may yet be edited inside the previous AABB, so that does not tell which parts the shape has pairs with.
    if (shapes->proxy[shape] && shapes->terrain_slots.used) shapes->record[shape].may_have_pairs = true;
    if (!shapes->proxy[shape]) shapes->leaf[shape].previous_aabb = crmd_bounds_empty();
    crmd_destroy_proxy(world, shape);
    const bool moves = crmd_body_is(world, record->body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC);
    const crmd_dvec position = world->bodies.transform[record->body].position;
    if (crmd_trees_are_empty(shapes) && !crmd_is_in_tree_range(world, shapes->tree_base, position))
        shapes->tree_base = position;
    shapes->leaf[shape].aabb = crmd_fat_aabb(world, record);
    shapes->tree[shape] = (uint8_t)crmd_tree_for(record->type, moves);
    crmd_tree *tree = &shapes->trees[shapes->tree[shape]];
    crmd_tree_insert(tree, shapes->proxy, shape, shapes->leaf[shape].aabb);
    tree->moves_since_build = crm_min_int(tree->moves_since_build + CRMD_MOVES_PER_INSERTION, CRMD_MAX_TREE_MOVES);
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

bool crmd_update_fat_aabbs(crmd_world *world, int body, const crmd_motion_bound *bound) {
    crmd_body_sweep *sweep = &world->bodies.sweep[body];
    const float distance = crmd_largest(crmd_abs(bound->delta)) + sweep->predicted_arc;
    float clearance = CRM_HUGE, slack = CRM_HUGE;
    bool changed = false;
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        const crmd_shape_record *record = &world->shapes.record[shape];
        const crmd_bounds start = crmd_aabb_from_center(world, record, bound->from.rot),
                          needed = crmd_aabb_in_trees(world, bound->from.position,
                                                      crmd_swept_aabb(world, record, start, bound));
        const float margin = crmd_aabb_margin(world, record);
        crmd_bounds *aabb = &world->shapes.leaf[shape].aabb;
        if (crmd_bounds_clearance(*aabb, needed) < 0 ||
            crmd_bounds_clearance(crmd_bounds_grow(needed, 3 * margin + 2 * distance), *aabb) < 0) {
            // It extends a step further ahead too, unless that is more than the shape's size and would make many pairs.
            const bool extends = crmd_largest(crmd_abs(bound->delta)) < record->max_extent + record->radius;
            *aabb = crmd_bounds_sweep(crmd_bounds_grow(needed, margin), extends ? bound->delta : crmd_zero());
            changed = true;
        }
        // The parts of moving terrain meet new shapes although its AABB stays the same.
        changed |= record->terrain != 0;
        if (distance > margin || record->terrain)
            clearance = 0;
        else
            clearance = crm_min(clearance,
                                crmd_bounds_clearance(*aabb, crmd_aabb_in_trees(world, bound->from.position, start)));
        slack = crm_min(slack, crmd_bounds_clearance(*aabb, needed));
    }
    sweep->aabb_clearance = clearance;
    sweep->aabb_slack = slack;
    return changed;
}

bool crmd_enlarge_fat_aabbs(crmd_world *world, int body, const crmd_motion_bound *bound) {
    bool changed = false;
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        const crmd_shape_record *record = &world->shapes.record[shape];
        const crmd_bounds start = crmd_aabb_from_center(world, record, bound->from.rot),
                          needed = crmd_aabb_in_trees(world, bound->from.position,
                                                      crmd_swept_aabb(world, record, start, bound));
        crmd_bounds *aabb = &world->shapes.leaf[shape].aabb;
        if (crmd_bounds_clearance(*aabb, needed) >= -CRMD_SLOP * world->unit) continue;
        *aabb = crmd_bounds_join(*aabb, crmd_bounds_grow(needed, 0.5f * crmd_aabb_margin(world, record)));
        changed = true;
    }
    world->bodies.sweep[body].aabb_clearance = 0;
    return changed;
}

void crmd_buffer_moves(crmd_world *world, int body) {
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next)
        if (crmd_leaf_changed(&world->shapes.leaf[shape])) crmd_buffer_move(world, shape);
}

void crmd_query_shapes(const crmd_world *world, crmd_bounds aabb, void (*visit)(void *context, int shape),
                       void *context) {
    for (int which = 0; which < CRMD_TREES; which++)
        crmd_tree_query(&world->shapes.trees[which], world->shapes.trees[which].root, aabb, visit, context);
}

void crmd_create_proxies(crmd_world *world, int body) {
    if (crmd_body_is(world, body, CRMD_IS_DISABLED)) return;
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next)
        crmd_create_proxy(world, shape);
}
