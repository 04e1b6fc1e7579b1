// Finds the parts of terrain that a convex shape is near, or may reach as it moves. Most are ruled out eight at a time
// by a separating axis, and the rest are visited nearest first.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/facet_batch.h"
#include "geometry/convex_types.h"
#include "geometry/crease.h"
#include "geometry/time_of_impact.h"
#include "geometry/wireframe.h"
#include "math/frame.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/records.h"
#include "world/world.h"

// Eight axes through the shape's centre. Each is a unit vector that points towards the terrain.
typedef struct crmd_separating_axes {
    crmd_vec_x8 direction;
    crm_lanes extent;   // of the shape along it, at the start
    crm_lanes approach; // a bound on how far that advances over the whole motion, and in proportion over a part of it
} crmd_separating_axes;

// A part that the first tests have not ruled out.
typedef struct crmd_near_part {
    crmd_facet facet; // from the shape's centre, if the part is one
    float distance;   // a lower bound, at the start
    float entry;      // the fraction of the motion before which it surely does not come within the target
    int index;
} crmd_near_part;

enum { CRMD_NEAR_PARTS = 64 }; // that are put in order at a time

typedef struct crmd_near_search crmd_near_search;
struct crmd_near_search {
    // What is sought, which the caller sets. A part is visited if it may be within `margin` at the start, or may come
    // within `target` in the fraction `limit` of the motion. But the shape only slides along a part if it starts no
    // further than `sliding_depth` past it on some axis, and approaches by less than `sliding_approach` on that.
    float margin, target, sliding_depth, sliding_approach;
    float look_ahead; // how much further off parts are looked at, only to raise `distance`
    float limit;      // a visit may lower it
    void (*visit)(crmd_near_search *search, int part);
    // If not null, and the shape has a wireframe, this comes first for facets, eight at a time. It returns those of the
    // lanes that still need a visit.
    unsigned (*visit_batch)(crmd_near_search *search, crmd_facet_batch *batch, unsigned lanes);
    void *context;

    float distance; // out: a lower bound, at the start, for the parts that were not visited

    // The rest is the search's own. Vectors are in the terrain's axes.
    const crmd_world *world;
    const crmd_terrain *terrain;
    const crmd_shape_record *terrain_shape;
    int shape;
    crmd_convex convex;
    crmd_wireframe core;
    bool has_wireframe;
    crmd_frame frame;                  // of the shape, in the terrain's frame
    crmd_vec residual;                 // what rounding has left out of that position
    crmd_axes axes;                    // its rotation there
    crmd_vec columns[CRMD_DIMENSIONS]; // and each of its own axes
    crmd_frame world_frame[2]; // of the terrain and the shape in the world's axes, each from the pivot of its path
    crmd_vec delta, fall;      // of the shape's centre against the terrain, from velocity and from acceleration
    crmd_spin turn;            // likewise
    crmd_spin local_turn;      // and in the shape's own axes
    float small_arc;           // one that is not worth following
    float arc;                 // the farthest that the turn carries a point of the core
    float curvature;           // how far any point may stray from that motion
    float rounding;            // in its position
    crmd_vec core_half;        // the half extents of a box around its core, in its own axes
    crmd_vec edge; // the unit direction of its edge that lies along the terrain, or zero until that is needed
    crmd_separating_axes known_axes;
    int known_axis_count; // of which the latest eight are kept
    bool axes_are_measured;
    crmd_facet_batch batch;
    crmd_near_part near[CRMD_NEAR_PARTS];
    int near_count;
};

// Starts a search for a pair whose side 0 is terrain. Its bodies follow their paths for `seconds` from `time`.
CRM_INTERNAL void crmd_begin_near_search(crmd_near_search *search, const crmd_world *world, const crmd_pair *pair,
                                         const crmd_path paths[2], double time, float seconds);

// Has the search try one more axis on the parts that it has yet to visit. The normal of one part, from the terrain to
// the shape and in the world's axes, often rules out its neighbours.
CRM_INTERNAL void crmd_add_separating_axis(crmd_near_search *search, crmd_vec normal);

// Calls search->visit with the parts that are sought, sensors and one-way parts among them.
CRM_INTERNAL void crmd_visit_near_parts(crmd_near_search *search);

// Eight vectors in the shape's own axes.
CRM_INLINE crmd_vec_x8 crmd_into_shape_x8(const crmd_near_search *search, crmd_vec_x8 v) {
    crmd_vec_x8 local;
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) local.at[axis] =
        crmd_vec_x8_dot(v, crmd_vec_x8_splat(search->columns[axis]));
    return local;
}

// A bound on how far any point of the shape moves against the terrain.
CRM_INLINE float crmd_near_search_travel(const crmd_near_search *search) {
    return crmd_length(search->delta) + crmd_length(search->fall) + search->arc + search->curvature;
}
