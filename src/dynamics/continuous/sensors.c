// An entry is a time of impact. An exit is bracketed by sampling the separation, and then found by bisection.
#include "dynamics/continuous/sensors.h"

#include "base/assert.h"
#include "collision/world_manifold.h"
#include "dynamics/continuous/trajectories.h"
#include "geometry/collide.h"
#include "geometry/manifold.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/events.h"
#include "world/records.h"
#include "world/tuning.h"

enum {
    CRMD_MAX_CROSSINGS = 32, // searches along one stretch of path
    CRMD_EXIT_SAMPLES = 4,   // a shape that leaves and comes back between two of these is taken to have stayed
    CRMD_EXIT_BISECTIONS = 20
};

static float crmd_swept_separation(const crmd_swept_shape shapes[2], crmd_pair *pair, double time) {
    const crmd_dvec base = shapes[1].path.pivot.position;
    const crmd_frame between = crmd_frame_between(crmd_swept_shape_at(&shapes[0], time, base).shape,
                                                  crmd_swept_shape_at(&shapes[1], time, base).shape);
    crmd_manifold manifold;
    crmd_collide(&shapes[0].convex, &shapes[1].convex, between, pair->slop, pair->slop, &pair->cache, &manifold);
    return manifold.separation;
}

// When a pair that overlaps by `depth` at `from` has separated, or a time past `to`.
static double crmd_find_exit(const crmd_swept_shape shapes[2], crmd_pair *pair, double from, double to, float depth) {
    const float span = (float)(to - from), exit_separation = CRMD_TOUCHING_SLOPS * pair->slop;
    float travel = crmd_distance(crmd_swept_shape_at(&shapes[0], from, crmd_dvec_zero()).velocity,
                                 crmd_swept_shape_at(&shapes[1], from, crmd_dvec_zero()).velocity) *
                   span;
    travel += crmd_distance(shapes[0].path.acceleration, shapes[1].path.acceleration) * span * span;
    for (int side = 0; side < 2; side++)
        travel += crmd_spin_length(shapes[side].path.rate) * span * shapes[side].max_extent;
    if (travel < depth + exit_separation) return to + 1;

    double inside = from, outside = to + 1;
    for (int i = 1; i <= CRMD_EXIT_SAMPLES && outside > to; i++) {
        const double time = i < CRMD_EXIT_SAMPLES ? from + (to - from) * i / (int)CRMD_EXIT_SAMPLES : to;
        if (crmd_swept_separation(shapes, pair, time) > exit_separation)
            outside = time;
        else
            inside = time;
    }
    for (int i = 0; i < CRMD_EXIT_BISECTIONS && outside <= to; i++) {
        const double time = 0.5 * (inside + outside);
        if (crmd_swept_separation(shapes, pair, time) > exit_separation)
            outside = time;
        else
            inside = time;
    }
    return outside;
}

bool crmd_sweep_sensor(crmd_world *world, int index, double until) {
    CRM_ASSERT(world->pairs.flags[index] & CRMD_PAIR_SENSOR);
    crmd_toi_pair *toi = crmd_acquire_toi_pair(world, index);
    if (!toi) return false;
    crmd_pair *pair = &world->pairs.pair[index];
    crmd_swept_shape shapes[2];
    crmd_pair_swept_shapes(world, index, shapes);
    double time = toi->sensor_time;
    toi->sensor_time = until;
    for (int crossing = 0; crossing < CRMD_MAX_CROSSINGS && time <= until; crossing++) {
        if (crossing == CRMD_MAX_CROSSINGS - 1) time = until;
        // It enters at half the separation at which it leaves, so that one lying just against the sensor does not
        // flicker.
        const float separation = crmd_swept_separation(shapes, pair, time);
        const bool inside = separation <= ((world->pairs.flags[index] & CRMD_PAIR_TOUCHING) ? 1 : 0.5f) *
                                              CRMD_TOUCHING_SLOPS * pair->slop;
        if (!crmd_set_touching(world, index, inside, (float)time)) return false;
        if (time == 0) pair->separation = separation;
        crmd_toi_query query = crmd_toi_query_make(world, pair, time, until);
        time = inside ? crmd_find_exit(shapes, pair, time, until, -separation)
                      : crmd_time_of_impact(&shapes[0], &shapes[1], &query);
    }
    return true;
}

bool crmd_sweep_sensors_of(crmd_world *world, int body, double until) {
    if (!world->pairs.sensors) return true;
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        if ((world->pairs.flags[edge / 2] & CRMD_PAIR_SENSOR) && !crmd_sweep_sensor(world, edge / 2, until))
            return false;
    return true;
}
