// Keeps each shape's box around everything that the shape covers in the step, and in its tree.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/tree_build.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/world.h"

// How a body moves over some time: its centre along a parabola, its axes through an angle.
typedef struct crmd_motion_bound {
    crmd_frame from;
    crmd_vec delta;
    crmd_vec sagitta; // of the parabola from its chord, halfway
    float angle;
    float margin; // how far the centre may be from that parabola
} crmd_motion_bound;

CRM_INLINE crmd_motion_bound crmd_motion_bound_make(crmd_frame from, crmd_vec shift, crmd_vec acceleration,
                                                    float seconds, float angle) {
    const crmd_motion_bound travel = {from, shift, crmd_scale(acceleration, -0.125f * seconds * seconds), angle, 0};
    return travel;
}

// The shape's box where it is at the start, with its half of the contact margin.
CRM_INTERNAL crmd_bounds crmd_speculative_aabb(const crmd_world *world, const crmd_shape_record *shape,
                                               crmd_frame body_frame);

CRM_INLINE void crmd_buffer_move(crmd_world *world, int shape) {
    crmd_shape_table *shapes = &world->shapes;
    if (!shapes->moved[shape]) shapes->move_buffer[shapes->move_count++] = shape;
    shapes->moved[shape] = true;
}

CRM_INLINE int crmd_tree_for(crm_geometry_type type, bool moves) {
    return type == CRM_PLANE ? CRMD_PLANE_TREE : moves ? CRMD_MOVING_TREE : CRMD_STATIC_TREE;
}

// Makes sure that all of a body's shapes, and one more, can be seated as those of a body that moves or does not.
CRM_INTERNAL bool crmd_reserve_proxies(crmd_world *world, int shape_count, bool moves, bool planes);

CRM_INTERNAL void crmd_destroy_proxy(crmd_world *world, int shape);

// Puts a shape's box where the shape now is, between steps. The next step finds its pairs.
CRM_INTERNAL void crmd_create_proxy(crmd_world *world, int shape);

// Has the next step offer a seated shape all its neighbours again, after a change in what it may meet.
CRM_INTERNAL void crmd_touch_proxy(crmd_world *world, int shape);

// Before a step: renews the boxes that would not hold the body's travel, or that are far too large for it. Touches
// only this body's own records, and returns whether any box changed.
CRM_INTERNAL bool crmd_update_fat_aabbs(crmd_world *world, int body, const crmd_motion_bound *travel);

// During a step: grows the boxes that do not hold the body's travel. Touches only this body's own records, and returns
// whether any box changed.
CRM_INTERNAL bool crmd_enlarge_fat_aabbs(crmd_world *world, int body, const crmd_motion_bound *travel);

CRM_INLINE bool crmd_leaf_changed(const crmd_leaf *leaf) {
    return crmd_bounds_clearance(leaf->aabb, leaf->previous_aabb) < 0 ||
           crmd_bounds_clearance(leaf->previous_aabb, leaf->aabb) < 0;
}

// Queues the boxes of a body that either of the two functions above has changed.
CRM_INTERNAL void crmd_buffer_moves(crmd_world *world, int body);

// Calls `visit` with each shape whose box overlaps `box`; those that can move come first.
CRM_INTERNAL void crmd_query_shapes(const crmd_world *world, crmd_bounds box, void (*visit)(void *context, int shape),
                                    void *context);
