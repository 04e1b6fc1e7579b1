// Implements stall.h.
//
// It keeps its velocity for the next step, and until then rides with the kinematic body that it last hit, or stands
// still. Whatever runs into it stalls too, since an impulse from a body that is not really moving would be false.
#include "dynamics/continuous/stall.h"

#include "base/memory.h"
#include "collision/contact_events.h"
#include "collision/world_manifold.h"
#include "dynamics/continuous/schedule.h"
#include "dynamics/continuous/sensors.h"
#include "dynamics/continuous/trajectories.h"
#include "geometry/manifold.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"

bool crmd_stall(crmd_world *world, int body, int carrier, double time) {
    if (!crmd_watch_sensors_of(world, body, time)) return false;
    crmd_body_trajectory *trajectory = crmd_begin_trajectory(world, body, time);
    if (!trajectory) return false;
    const crmd_frame frame = crmd_path_frame(&trajectory->path, time);
    if (!trajectory->stalled) {
        trajectory->stalled_velocity = crmd_velocity_at_time(world, body, &trajectory->path, frame, time);
        trajectory->stalled_velocity.angular =
            crmd_spin_rotate(crmd_rot_inverse(frame.rot), trajectory->stalled_velocity.angular);
        trajectory->stalled = true;
        trajectory->impacts = 0;
        world->stats.lost_time++;
    }
    trajectory->impacts++;
    trajectory->carrier = carrier;
    const crmd_path still = {time, frame, crmd_zero(), crmd_zero(), crmd_zero(), crmd_spin_zero()};
    trajectory->path = still;
    CRM_CLEAR(trajectory->bias);
    if (carrier) {
        crmd_path ride;
        crmd_body_path(world, carrier, &ride);
        trajectory->path.pivot.position = crmd_path_frame(&ride, time).position;
        trajectory->path.center = crmd_frame_local(trajectory->path.pivot, frame.position);
        trajectory->path.velocity = ride.velocity;
        trajectory->path.rate = ride.rate;
    }
    // Bodies on one carrier cannot meet it, or each other.
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        if (world->pairs.pair[edge / 2].toi_pair) crmd_toi_pair_of(world, edge / 2)->order = 0;
    if (!crmd_find_trajectory_pairs(world, body)) return false;
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const int other = crmd_edge_other(world, edge);
        const bool together =
            other == carrier || (crmd_is_stalled(world, other) && crmd_trajectory_of(world, other)->carrier == carrier);
        if (!together && !(world->pairs.flags[edge / 2] & CRMD_PAIR_SENSOR) &&
            !crmd_reschedule_pair(world, edge / 2, time))
            return false;
    }
    return true;
}

bool crmd_ignore_pair(crmd_world *world, int index, double time) {
    crmd_toi_pair *toi = crmd_acquire_toi_pair(world, index);
    if (!toi) return false;
    toi->ignored = true;
    toi->order = 0;
    if (!crmd_body_is(world, world->pairs.bodies[index].body[0], CRMD_IS_KINEMATIC)) return true;
    const crmd_pair *pair = &world->pairs.pair[index];
    crmd_world_manifold manifold;
    crmd_axis_cache cache = pair->cache;
    for (int side = 0; side < 2; side++)
        manifold.body[side] = crmd_frame_at(world, world->pairs.bodies[index].body[side], time);
    crmd_collide_pair(world, pair, pair->slop, &cache, &manifold);
    return !manifold.count || crmd_report_crush(world, index, &manifold, (float)time);
}

bool crmd_resolve_stalled_impact(crmd_world *world, int index, double time) {
    const int a = world->pairs.bodies[index].body[0], b = world->pairs.bodies[index].body[1];
    if (world->pairs.flags[index] & CRMD_PAIR_FIXED) {
        // What is static always has its way; a kinematic body only while the stalled one has not been stopped by that.
        const crmd_body_trajectory *trajectory = crmd_trajectory_of(world, b);
        if (!crmd_body_is(world, a, CRMD_IS_KINEMATIC)) {
            if (!trajectory->carrier) return true;
            crmd_trajectory_of(world, b)->impacts = CRMD_MAX_RIDES;
            return crmd_stall(world, b, 0, time);
        }
        return trajectory->impacts < CRMD_MAX_RIDES ? crmd_stall(world, b, a, time)
                                                    : crmd_ignore_pair(world, index, time);
    }
    const bool a_leads =
        crmd_is_stalled(world, a) && (!crmd_is_stalled(world, b) || crmd_trajectory_of(world, a)->carrier);
    const int leader = a_leads ? a : b, follower = a_leads ? b : a;
    if (crmd_is_stalled(world, follower) && crmd_trajectory_of(world, follower)->impacts >= CRMD_MAX_RIDES)
        return crmd_ignore_pair(world, index, time);
    return crmd_stall(world, follower, crmd_trajectory_of(world, leader)->carrier, time);
}
