// Broad-phase proxies. Each shape has a fat AABB in a tree, which contains all that the shape sweeps in the step.
// These AABBs, and those that they are searched with, are measured from the tree_base.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_kinds.h"
#include "geometry/tree_build.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/tuning.h"
#include "world/world.h"

// How a body moves over some time: its centre along a parabola, its axes through an angle.
typedef struct crmd_motion_bound {
    crmd_dframe from;
    crmd_vec delta;
    crmd_vec sagitta; // the parabola's offset from a straight line, at its middle
    crmd_spin turn;
    float angle;  // the length of that
    float margin; // how far the centre may be from that parabola
} crmd_motion_bound;

CRM_INLINE crmd_motion_bound crmd_motion_bound_make(crmd_dframe from, crmd_vec delta, crmd_vec acceleration,
                                                    float seconds, crmd_spin turn) {
    const crmd_motion_bound bound = {
        from, delta, crmd_scale(acceleration, -0.125f * seconds * seconds), turn, crmd_spin_length(turn), 0};
    return bound;
}

// Whether AABBs that are measured from a base would be tight at a point.
CRM_INLINE bool crmd_is_in_tree_range(const crmd_world *world, crmd_dvec base, crmd_dvec point) {
    return crmd_largest(crmd_abs(crmd_offset_from(base, point))) < CRMD_TREE_RANGE * world->unit;
}

// The AABB of a shape where it is, enlarged by half of the speculative distance.
CRM_INTERNAL crmd_bounds crmd_speculative_aabb(const crmd_world *world, const crmd_shape_record *shape);

// That, with a margin if its body can move.
CRM_INTERNAL crmd_bounds crmd_fat_aabb(const crmd_world *world, const crmd_shape_record *shape);

// Adds a shape to the move buffer, for which the broad phase will look for new pairs.
CRM_INLINE void crmd_buffer_move(crmd_world *world, int shape) {
    crmd_shape_table *shapes = &world->shapes;
    if (!shapes->moved[shape]) shapes->move_buffer[shapes->move_count++] = shape;
    shapes->moved[shape] = true;
}

CRM_INLINE int crmd_tree_for(crm_geometry_type type, bool moves) {
    if (crmd_is_unbounded(type)) return CRMD_PLANE_TREE;
    return moves ? CRMD_MOVING_TREE : CRMD_STATIC_TREE;
}

// Reserves tree nodes for `shape_count` more proxies of a body that `moves` or is static, and that may have `planes`.
// False when memory runs out.
CRM_INTERNAL bool crmd_reserve_proxies(crmd_world *world, int shape_count, bool moves, bool planes);

CRM_INTERNAL void crmd_destroy_proxy(crmd_world *world, int shape);

// Creates a shape's proxy where the shape now is, or moves it there, between steps. The next step finds its pairs.
// Needs crmd_reserve_proxies first.
CRM_INTERNAL void crmd_create_proxy(crmd_world *world, int shape);

// Has the next step test a shape against all its neighbours again, after a change in what it may collide with.
CRM_INTERNAL void crmd_touch_proxy(crmd_world *world, int shape);

// Before a step: replaces the fat AABBs that would not contain the body's motion, or that are far too large for it.
// Writes only this body's own records, and returns whether any AABB changed.
CRM_INTERNAL bool crmd_update_fat_aabbs(crmd_world *world, int body, const crmd_motion_bound *bound);

// During a step: enlarges the fat AABBs that do not contain the body's motion. Writes only this body's own records, and
// returns whether any AABB changed.
CRM_INTERNAL bool crmd_enlarge_fat_aabbs(crmd_world *world, int body, const crmd_motion_bound *bound);

CRM_INLINE bool crmd_leaf_changed(const crmd_leaf *leaf) {
    return crmd_bounds_clearance(leaf->aabb, leaf->previous_aabb) < 0 ||
           crmd_bounds_clearance(leaf->previous_aabb, leaf->aabb) < 0;
}

// Adds to the move buffer those of a body's shapes whose fat AABBs have changed.
CRM_INTERNAL void crmd_buffer_moves(crmd_world *world, int body);

// Calls `visit` with each shape whose fat AABB overlaps `aabb`; those that can move come first.
CRM_INTERNAL void crmd_query_shapes(const crmd_world *world, crmd_bounds aabb, void (*visit)(void *context, int shape),
                                    void *context);

// Gives each shape of an enabled body a broad-phase proxy where it now is, in place of any that it has.
CRM_INTERNAL void crmd_create_proxies(crmd_world *world, int body);
