// Where each body is at any time in the step. Until an impact it is on a path fitted to what the solver did with it;
// from then on it has a flight of its own, with its own clock, so an impact costs the same in a world of any size.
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

typedef struct crmd_body_trajectory {
    crmd_path path;
    int body;
    int impacts;        // charged against its budget
    int slow_impacts;   // see heaps.h
    int carrier;        // the kinematic body that it last hit, or zero
    uint32_t order;     // of the entry in the queue that ends its chord, if it has joints
    bool stalled;       // it is out of budget, and moves only with its carrier
    crmd_velocity bias; // the part of its path's velocity that only keeps its joints closed, and is not its own
    crmd_velocity stalled_velocity; // the velocity that a stalled body will go on with; its spin is in its own axes
} crmd_body_trajectory;

// What has passed between a pair in this step.
typedef struct crmd_toi_pair {
    double time; // of its latest impact; for a sensor, how far it has been watched
    int pair;
    uint32_t order; // of its live entry in the queue, or zero
    int hits, pauses;
    int streak;         // hits in a row at all but the same instant
    bool just_resolved; // it has just been dealt with, so its next sweep must not stop at once
    bool stuck;         // nor must any, for the rest of the step
    bool core_sweep;    // its sweep stops at the deep floor, and not at the surface
    bool ignored;       // side 0 passes through side 1, which has nowhere to go
} crmd_toi_pair;

struct crmd_impacts {
    CRM_ARRAY(crmd_body_trajectory) trajectories; // the first of each is not used
    CRM_ARRAY(crmd_toi_pair) toi_pairs;
    CRM_ARRAY(uint8_t) scratch; // for a cluster, which is too large for some stacks
    crm_heap queue;
    uint32_t order;
};

CRM_INTERNAL void crmd_release_impacts(crm_memory *memory, crmd_impacts *impacts);

CRM_INLINE crmd_body_trajectory *crmd_trajectory_of(const crmd_world *world, int body) {
    return world->bodies.trajectory[body] ? &world->impacts->trajectories.at[world->bodies.trajectory[body]] : NULL;
}

CRM_INLINE bool crmd_is_stalled(const crmd_world *world, int body) {
    return world->bodies.trajectory[body] && crmd_trajectory_of(world, body)->stalled;
}

CRM_INLINE crmd_toi_pair *crmd_toi_pair_of(const crmd_world *world, int pair) {
    return world->pairs.pair[pair].toi_pair ? &world->impacts->toi_pairs.at[world->pairs.pair[pair].toi_pair] : NULL;
}

// Hits in a step after which a limb stops bouncing off one shape. A true bounce or two come first.
enum { CRMD_RATTLE = 3 };

// Whether a pair keeps hitting because one side is a limb, which the body that it is joined to throws straight back.
CRM_INTERNAL bool crmd_pair_rattles(const crmd_world *world, int pair);

// A pair's duel, begun if need be. Null when memory runs out.
CRM_INTERNAL crmd_toi_pair *crmd_acquire_toi_pair(crmd_world *world, int pair);

// A body's mean acceleration over the step if that is about what its forces give, and zero if it took a blow.
CRM_INTERNAL crmd_vec crmd_steady_acceleration(const crmd_world *world, int body, crmd_vec mean);

// The acceleration of the parabola through a body's step. Where the solver stopped it short, the parabola would
// overshoot; the chord, which has none, stays on the right side of every contact.
CRM_INTERNAL crmd_vec crmd_fitted_acceleration(const crmd_world *world, int body);

CRM_INTERNAL void crmd_body_path(const crmd_world *world, int body, crmd_path *path);

CRM_INLINE crmd_frame crmd_frame_at(const crmd_world *world, int body, double time) {
    crmd_path path;
    crmd_body_path(world, body, &path);
    return crmd_path_frame(&path, time);
}

// Asks for all that a sweep will read of a body at once. In a large world each of these is a miss.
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

// The velocity that a body really has at a time when its path has it at `frame`. Before its first impact that comes
// from its velocity at the end of the step, which holds all that the solver exchanged, and none of its push-out.
CRM_INTERNAL crmd_velocity crmd_velocity_at_time(const crmd_world *world, int body, const crmd_path *path,
                                                 crmd_frame frame, double time);

// Gives a dynamic body a flight that starts at `time` and goes on as it was. Null when memory runs out.
CRM_INTERNAL crmd_body_trajectory *crmd_begin_trajectory(crmd_world *world, int body, double time);

// Puts a body where its flight ends.
CRM_INTERNAL void crmd_finish_trajectory(crmd_world *world, const crmd_body_trajectory *trajectory);
