// Where each body is at any time in the step. Until its first impact, it is on a path fitted to what the solver did
// with it. From then on it has a trajectory with its own start time, so an impact costs the same in a world of any
// size.
#pragma once

#include "base/heap.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/table.h"
#include "carom/carom.h"
#include "collision/world_manifold.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "world/records.h"
#include "world/world.h"

// A heavy body may have thousands of pairs, of which only the few fixed ones take part in its impacts with light ones.
enum { CRMD_LISTED_FIXED_PAIRS = 6 };

// The state of a body that has had an impact in this step.
typedef struct crmd_body_trajectory {
    crmd_path path;
    int body;
    int impacts;      // counted against its budget; the count and the budget start again when it is frozen
    int slow_impacts; // counted to detect inelastic collapse
    int cluster_parent, cluster_others; // in a union-find forest of bodies that have hit each other (crowds.h)
    bool bounced, hit_inelastically;    // off another dynamic body, or into one
    bool hit_crowd;                     // it has bounced off a body of a crowd
    int followed_body;                  // the kinematic body that it last hit, or zero
    uint32_t sequence;                  // of its live joint projection in the queue, or zero
    bool frozen;                        // it is out of budget, and moves only with followed_body (freeze.h)
    crmd_velocity bias;            // the part of its path's velocity that only keeps its joints closed (projection.h)
    crmd_velocity frozen_velocity; // what a frozen body starts the next step with; the angular part is in body axes
    float drift;                   // how far its path has changed since all its pairs were last swept (restart.h)
    int fixed_pairs[CRMD_LISTED_FIXED_PAIRS], fixed_pair_count; // the count goes on past the end of the list
    int listed_edge; // those are the fixed pairs in its body's list from this edge on
} crmd_body_trajectory;

// The history of a pair in this step's continuous collision.
typedef struct crmd_toi_pair {
    double hit_time;    // of its latest impact
    double sensor_time; // up to which a sensor pair has been swept
    int pair;
    uint32_t sequence; // of its live entry in the queue, or zero
    int hits;
    float first_separation; // at its first hit
    int misses;             // times of impact at which it turned out not to touch
    int simultaneous_hits;  // hits in a row at nearly the same instant
    bool just_resolved;     // its next sweep does not count touching and closing at its start as a hit
    bool ignores_closing;   // the same for every sweep, for the rest of the step
    bool core_sweep;        // its queued time is from a core sweep (sweep.h)
    bool ignored;           // it is swept no more in this step: side 1 is trapped, so side 0 passes through
} crmd_toi_pair;

// The working memory of continuous collision. It is empty between steps.
struct crmd_impacts {
    CRM_ARRAY(crmd_body_trajectory) trajectories; // item zero of this and the next is not used
    CRM_ARRAY(crmd_toi_pair) toi_pairs;
    CRM_ARRAY(uint8_t) scratch; // for a crmd_impact_island, which is too large for some stacks
    crm_heap queue;    // by time; an entry's index is a pair for an impact, or minus a body for a joint projection
    uint32_t sequence; // the number of the latest entry
    uint32_t wave_end; // the entries up to this number were queued before the present wave of impacts began
    double wave_time;  // at which it began
};

CRM_INTERNAL void crmd_release_impacts(crm_memory *memory, crmd_impacts *impacts);

CRM_INLINE crmd_body_trajectory *crmd_trajectory_of(const crmd_world *world, int body) {
    return world->bodies.trajectory[body] ? &world->impacts->trajectories.at[world->bodies.trajectory[body]] : NULL;
}

CRM_INLINE bool crmd_is_frozen(const crmd_world *world, int body) {
    return world->bodies.trajectory[body] && crmd_trajectory_of(world, body)->frozen;
}

CRM_INLINE crmd_toi_pair *crmd_toi_pair_of(const crmd_world *world, int pair) {
    return world->pairs.pair[pair].toi_pair ? &world->impacts->toi_pairs.at[world->pairs.pair[pair].toi_pair] : NULL;
}

// Hits in a step after which a jointed body stops bouncing off one shape. This allows a true bounce or two.
enum { CRMD_MAX_JOINTED_HITS = 3 };

// Whether a pair has hit that often, and has a body that is jointed to a dynamic one. The joint drives such a body back
// into the shape after every bounce.
CRM_INTERNAL bool crmd_jointed_pair_keeps_hitting(const crmd_world *world, int pair);

// A pair's record, created if need be, which invalidates pointers to the others. Null when memory runs out.
CRM_INTERNAL crmd_toi_pair *crmd_acquire_toi_pair(crmd_world *world, int pair);

// Returns `mean`, a body's mean acceleration over the step, if it is at most about twice its free acceleration. More
// than that means that the solver gave it an impact, and the result is zero.
CRM_INTERNAL crmd_vec crmd_steady_acceleration(const crmd_world *world, int body, crmd_vec mean);

// The acceleration of the parabola fitted to a body's step. Where the solver stopped the body short, a parabola would
// overshoot, so the result is zero: a straight line does not go past the contact that stopped it.
CRM_INTERNAL crmd_vec crmd_fitted_acceleration(const crmd_world *world, int body);

// A body's current path: that of its trajectory if it has one, or else the fitted one.
CRM_INTERNAL void crmd_body_path(const crmd_world *world, int body, crmd_path *path);

CRM_INLINE crmd_dframe crmd_frame_at(const crmd_world *world, int body, double time) {
    crmd_path path;
    crmd_body_path(world, body, &path);
    return crmd_path_frame(&path, time);
}

// Prefetches all that a sweep reads of a body. In a large world each of these is a cache miss.
CRM_INLINE void crmd_prefetch_swept_shape(const crmd_world *world, int body, int shape) {
    const crmd_body_table *bodies = &world->bodies;
    const void *const lines[] = {&bodies->trajectory[body],
                                 &bodies->start_transform[body],
                                 &bodies->delta[body],
                                 &bodies->velocity[body],
                                 &bodies->start_velocity[body],
                                 &bodies->sweep[body].flags,
                                 &bodies->load[body],
                                 &bodies->inverse_mass[body],
                                 &bodies->local_center[body],
                                 &world->shapes.record[shape],
                                 &world->shapes.record[shape].max_extent};
    for (int i = 0; i < CRM_COUNT(lines); i++) CRM_PREFETCH(lines[i]);
}

CRM_INLINE void crmd_pair_swept_shapes(const crmd_world *world, int pair, crmd_swept_shape shapes[2]) {
    for (int side = 0; side < 2; side++) {
        crmd_body_path(world, world->pairs.bodies[pair].body[side], &shapes[side].path);
        crmd_set_swept_shape(world, &world->pairs.pair[pair], side, &shapes[side]);
    }
}

// A body's physical velocity at a time when its path has it at `frame`. Before its first impact that is derived from
// its velocity at the end of the step, which has every impulse of the solver and none of its position correction.
CRM_INTERNAL crmd_velocity crmd_velocity_at_time(const crmd_world *world, int body, const crmd_path *path,
                                                 crmd_dframe frame, double time);

// A dynamic body's trajectory. If it has none, it is woken and given one that continues its motion from `time`, which
// invalidates pointers to the others. Null when memory runs out.
CRM_INTERNAL crmd_body_trajectory *crmd_begin_trajectory(crmd_world *world, int body, double time);

// Puts a body where its trajectory is at the end of the step.
CRM_INTERNAL void crmd_finish_trajectory(crmd_world *world, const crmd_body_trajectory *trajectory);
