// A scan finds the convex sub-shapes of a world that pass a filter and lie in an AABB, along a line or around a point.
// Every query is a scan with a visitor of its own. All their positions are measured from the scan's base.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/parts.h"
#include "geometry/convex.h"
#include "geometry/manifold.h"
#include "geometry/ray.h"
#include "geometry/shape_cast.h"
#include "geometry/tree.h"
#include "geometry/tree_walk.h"
#include "math/dframe.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/world.h"

// In cast tolerances: how deep in a one-way sub-shape a moving shape still counts as on top of it. Sliding can leave it
// one tolerance deep.
#define CRMD_ONE_WAY_DEPTH_TOLERANCES 3

// A convex shape, or one part of terrain, in the world. It lasts only as long as its visit.
typedef struct crmd_sub_shape {
    crmd_placed_convex placed;
    int shape, part;
    const crmd_shape_record *record; // for its body, material and `sensor`
    crmd_vec one_way;                // as in crmd_part
    crmd_vec front;                  // of a one-sided facet, or zero
    const crmd_ray_entry *entry;     // of a ray, when that is known already; then the sub-shape need not be placed
    const crmd_world *world;         // these two are null unless it is a facet that has been loaded
    const crmd_part *facet;
} crmd_sub_shape;

// What a scan covers: a still AABB, a moving one, a ray, or ever more of the space around a point.
typedef enum crmd_scan_form { CRMD_SCAN_BOX, CRMD_SCAN_SWEEP, CRMD_SCAN_RAY, CRMD_SCAN_AROUND } crmd_scan_form;

// The first member of each kind of search, whose visitor casts it back.
typedef struct crmd_scan {
    const crmd_world *world;
    crmd_dvec base;
    crmd_dvec hit_base;              // what the points of finished hits are measured from: usually the origin
    const crmd_query_filter *filter; // may be null
    void (*visit)(struct crmd_scan *scan, const crmd_sub_shape *sub_shape);
    float limit; // nothing farther is wanted; the visitor may lower it, and below zero it ends the search
    crmd_scan_form form;
    crmd_bounds aabb;   // at the start; a point for a ray, or to search around
    crmd_vec direction; // unit, of a sweep or ray
    bool sensors_only;
    bool *buried; // if given, a centre under solid ground only sets this, which spares the search for the surface
} crmd_scan;

CRM_INLINE crmd_scan crmd_scan_make(const crmd_world *world, crmd_dvec base, const crmd_query_filter *filter,
                                    void (*visit)(crmd_scan *, const crmd_sub_shape *), crmd_scan_form form,
                                    crmd_bounds box) {
    const crmd_scan scan = {world, base, world->origin, filter, visit, 0, form, box, crmd_zero(), false, NULL};
    return scan;
}

// Whether a sub-shape is one-sided and has a point behind it.
CRM_INLINE bool crmd_sub_shape_faces_away(const crmd_sub_shape *sub_shape, crmd_vec point) {
    return crmd_dot(sub_shape->front, crmd_sub(point, sub_shape->placed.frame.position)) < 0;
}

CRM_INLINE bool crmd_sub_shape_is_one_way(const crmd_sub_shape *sub_shape) {
    return crmd_length_squared(sub_shape->one_way) > 0;
}

// Whether a sub-shape lets through what meets it along a normal, or starts inside it.
CRM_INLINE bool crmd_sub_shape_lets_through(const crmd_sub_shape *sub_shape, crmd_vec normal, bool inside) {
    return crmd_sub_shape_is_one_way(sub_shape) &&
           (inside || crmd_dot(sub_shape->one_way, normal) < CRMD_ONE_WAY_COSINE);
}

// Scans one shape. `context` is the scan.
CRM_INTERNAL void crmd_scan_leaf(void *context, int shape);

// Planes come first and moving shapes last, since what is large most often cuts the search short.
CRM_INLINE void crmd_scan_world(crmd_scan *scan) {
    const crmd_bounds aabb = crmd_aabb_in_trees(scan->world, scan->base, scan->aabb);
    crmd_tree_walk walk;
    if (scan->form == CRMD_SCAN_AROUND)
        crmd_tree_walk_set_around(&walk, aabb);
    else
        crmd_tree_walk_set_cast(&walk,
                                crmd_bounds_grow(aabb, CRMD_ROUNDING_ERROR * (crmd_magnitude(aabb.min) + scan->limit)),
                                scan->direction);
    walk.limit = &scan->limit;
    walk.visit = crmd_scan_leaf;
    walk.context = scan;
    for (int which = CRMD_TREES - 1; which >= 0; which--) {
        const crmd_tree *tree = &scan->world->shapes.trees[which];
        if (!tree->leaves) continue;
        if (scan->form == CRMD_SCAN_BOX)
            crmd_tree_query(tree, tree->root, aabb, crmd_scan_leaf, scan);
        else
            crmd_tree_walk_nearest(tree, tree->root, &walk);
    }
}

// The scan of a convex shape's AABB.
CRM_INLINE crmd_scan crmd_scan_at(const crmd_world *world, crmd_dvec base, const crmd_query_filter *filter,
                                  void (*visit)(crmd_scan *, const crmd_sub_shape *),
                                  const crmd_placed_convex *moving) {
    return crmd_scan_make(world, base, filter, visit, CRMD_SCAN_BOX, crmd_convex_aabb(&moving->convex, moving->frame));
}

// Makes a scan go along a line.
CRM_INLINE void crmd_scan_set_line(crmd_scan *scan, crmd_scan_form form, const crmd_ray *line) {
    scan->form = form;
    scan->direction = line->direction;
    scan->limit = line->length;
}

// Whether a sub-shape stops a shape that goes along a line, as crmd_cast_convex decides, unless it is one-way or
// one-sided and lets it through. Sets *inside if the shape starts in a sub-shape that it may not be in.
CRM_INTERNAL bool crmd_cast_at_sub_shape(const crmd_placed_convex *moving, const crmd_ray *line,
                                         const crmd_sub_shape *sub_shape, float tolerance, crmd_cast_result *stop,
                                         bool *inside);
