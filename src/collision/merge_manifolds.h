// Merges the manifolds of a shape against many parts of one terrain into a few: one for each normal and material.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/near_parts.h"
#include "collision/smooth_facets.h"
#include "collision/world_manifold.h"
#include "world/records.h"
#include "world/world.h"

enum {
    CRMD_MAX_MANIFOLDS = 8,                       // of one shape against one terrain
    CRMD_MAX_MERGED_POINTS = 8 * CRMD_MAX_POINTS, // that one of them holds before they are reduced
};

typedef struct crmd_merged_point {
    crmd_vec arm[2]; // as in crmd_world_manifold
    float separation;
} crmd_merged_point;

typedef struct crmd_merged_manifold {
    crmd_world_manifold manifold;  // has the normal of the nearest part, and no points until crmd_finish_merging
    const crmd_shape_record *kind; // of that part
    int part;
    bool swept;       // some part's manifold is from the moment when it will be hit
    float min_cosine; // between its normal and that of a point that may join it
    int point_count;
    crmd_merged_point points[CRMD_MAX_MERGED_POINTS];
} crmd_merged_manifold;

typedef struct crmd_manifold_set {
    const crmd_world *world;
    const crmd_pair *pair; // whose side 0 is the terrain
    crmd_dframe body[2];
    crmd_vec base;  // of its manifolds
    float max_sine; // of the angle between normals that are merged, if friction allows
    float dropped;  // the least separation of a point for which there was no room, or CRM_HUGE
    int count;
    crmd_merged_manifold at[CRMD_MAX_MANIFOLDS];
} crmd_manifold_set;

// `body` has the frames of the pair's bodies. With a `max_sine` of zero, only coplanar manifolds are merged.
CRM_INLINE void crmd_begin_merging(crmd_manifold_set *set, const crmd_world *world, const crmd_pair *pair,
                                   const crmd_dframe body[2], float max_sine) {
    set->world = world;
    set->pair = pair;
    set->body[0] = body[0];
    set->body[1] = body[1];
    set->base =
        crmd_manifold_base(world, world->shapes.record[pair->shape[0]].body, world->shapes.record[pair->shape[1]].body);
    set->max_sine = max_sine;
    set->dropped = CRM_HUGE;
    set->count = 0;
}

// Adds the points of a part's manifold, which has some. Returns the manifold that they went into, or null.
CRM_INTERNAL crmd_merged_manifold *crmd_merge_manifold(crmd_manifold_set *set, int part,
                                                       const crmd_world_manifold *manifold);

// Adds the points that crmd_collide_smooth_facets found, but for those in the lanes that it `left`.
CRM_INTERNAL void crmd_merge_facet_points(crmd_manifold_set *set, const crmd_near_search *search,
                                          const crmd_facet_points *points, unsigned left);

// Reduces the points of each manifold. Where too few would be left to hold the shape up, as on uneven ground, and
// `may_split` allows it, the others make a second manifold with the same normal.
CRM_INTERNAL void crmd_finish_merging(crmd_manifold_set *set, bool may_split);
