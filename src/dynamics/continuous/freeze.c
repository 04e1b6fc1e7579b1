// A frozen body keeps its velocity for the next step. Until then it moves with the kinematic body that it last hit, or
// stands still. Whatever runs into it is frozen too: an impulse from a body that is not really moving would be false.
#include "dynamics/continuous/freeze.h"

#include "base/assert.h"
#include "base/memory.h"
#include "collision/contact_events.h"
#include "collision/world_manifold.h"
#include "dynamics/continuous/impact_island.h"
#include "dynamics/continuous/schedule.h"
#include "dynamics/continuous/sensors.h"
#include "dynamics/continuous/trajectories.h"
#include "geometry/manifold.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"

enum {
    CRMD_IMPACT_BUDGET_PER_PAIR = 8, // added to the budget, for a body that ploughs through many others
    CRMD_FROZEN_IMPACT_BUDGET = 4    // the new budget of a frozen body; each impact changes what it follows
};

// Of a pair's core depth: a body that impacts cannot keep shallower than this in a static or kinematic shape is frozen.
#define CRMD_FREEZE_DEPTH_FRACTION 0.8f

CRM_INLINE int crmd_impact_budget(const crmd_world *world, int body) {
    return CRMD_IMPACT_BUDGET + CRMD_IMPACT_BUDGET_PER_PAIR * world->bodies.record[body].pair_count;
}

bool crmd_freeze_body(crmd_world *world, int body, int followed_body, double time) {
    CRM_ASSERT(!followed_body || crmd_body_is(world, followed_body, CRMD_IS_KINEMATIC));
    if (!crmd_sweep_sensors_of(world, body, time)) return false;
    crmd_body_trajectory *trajectory = crmd_begin_trajectory(world, body, time);
    if (!trajectory) return false;
    const crmd_dframe frame = crmd_path_frame(&trajectory->path, time);
    if (!trajectory->frozen) {
        trajectory->frozen_velocity = crmd_velocity_at_time(world, body, &trajectory->path, frame, time);
        trajectory->frozen_velocity.angular =
            crmd_spin_rotate(crmd_rot_inverse(frame.rot), trajectory->frozen_velocity.angular);
        trajectory->frozen = true;
        trajectory->impacts = 0;
        world->stats.lost_time++;
    }
    trajectory->impacts++;
    trajectory->followed_body = followed_body;
    const crmd_path still = {time, frame, crmd_zero(), crmd_zero(), crmd_zero(), crmd_spin_zero()};
    trajectory->path = still;
    CRM_CLEAR(trajectory->bias);
    if (followed_body) {
        crmd_path followed_path;
        crmd_body_path(world, followed_body, &followed_path);
        trajectory->path.pivot.position = crmd_path_frame(&followed_path, time).position;
        trajectory->path.center = crmd_dframe_local(trajectory->path.pivot, frame.position);
        trajectory->path.velocity = followed_path.velocity;
        trajectory->path.rate = followed_path.rate;
    }
    // A frozen body cannot hit the body that it follows, or another that follows the same one.
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        if (world->pairs.pair[edge / 2].toi_pair) crmd_toi_pair_of(world, edge / 2)->sequence = 0;
    if (!crmd_find_trajectory_pairs(world, body)) return false;
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const int other = crmd_edge_other(world, edge);
        const bool together =
            other == followed_body ||
            (crmd_is_frozen(world, other) && crmd_trajectory_of(world, other)->followed_body == followed_body);
        if (!together && crmd_pair_has_impacts(world, edge / 2) && !crmd_reschedule_pair(world, edge / 2, time))
            return false;
    }
    return true;
}

bool crmd_ignore_pair(crmd_world *world, int index, double time) {
    crmd_toi_pair *toi = crmd_acquire_toi_pair(world, index);
    if (!toi) return false;
    toi->ignored = true;
    toi->sequence = 0;
    if (!crmd_body_is(world, world->pairs.bodies[index].body[0], CRMD_IS_KINEMATIC)) return true;
    const crmd_pair *pair = &world->pairs.pair[index];
    crmd_world_manifold manifold;
    crmd_axis_cache cache = pair->cache;
    for (int side = 0; side < 2; side++)
        manifold.body[side] = crmd_frame_at(world, world->pairs.bodies[index].body[side], time);
    crmd_collide_pair(world, pair, pair->slop, &cache, &manifold);
    return !manifold.count || crmd_report_crush(world, index, &manifold, (float)time);
}

bool crmd_resolve_frozen_impact(crmd_world *world, int index, double time) {
    const int a = world->pairs.bodies[index].body[0], b = world->pairs.bodies[index].body[1];
    if (world->pairs.flags[index] & CRMD_PAIR_FIXED) {
        // A static body stops the frozen one, and uses up its budget. A kinematic body takes it along if it has budget
        // left, and otherwise passes through it.
        const crmd_body_trajectory *trajectory = crmd_trajectory_of(world, b);
        if (!crmd_body_is(world, a, CRMD_IS_KINEMATIC)) {
            if (!trajectory->followed_body) return true;
            crmd_trajectory_of(world, b)->impacts = CRMD_FROZEN_IMPACT_BUDGET;
            return crmd_freeze_body(world, b, 0, time);
        }
        return trajectory->impacts < CRMD_FROZEN_IMPACT_BUDGET ? crmd_freeze_body(world, b, a, time)
                                                               : crmd_ignore_pair(world, index, time);
    }
    // One body takes on the motion of the other, which is frozen. If both are frozen, the motion to keep is that
    // of one which follows a kinematic body.
    CRM_ASSERT(crmd_is_frozen(world, a) || crmd_is_frozen(world, b));
    const bool b_copies_a =
        crmd_is_frozen(world, a) && (!crmd_is_frozen(world, b) || crmd_trajectory_of(world, a)->followed_body);
    const int source = b_copies_a ? a : b, target = b_copies_a ? b : a;
    if (crmd_is_frozen(world, target) && crmd_trajectory_of(world, target)->impacts >= CRMD_FROZEN_IMPACT_BUDGET)
        return crmd_ignore_pair(world, index, time);
    return crmd_freeze_body(world, target, crmd_trajectory_of(world, source)->followed_body, time);
}

bool crmd_count_impact(crmd_world *world, int pair, double time) {
    const crmd_pair_bodies bodies = world->pairs.bodies[pair];
    for (int side = 0; side < 2; side++) {
        crmd_body_trajectory *trajectory = crmd_trajectory_of(world, bodies.body[side]);
        if (!trajectory) continue;
        if (side == 1 && (world->pairs.flags[pair] & CRMD_PAIR_FIXED)) {
            const bool follows =
                crmd_body_is(world, bodies.body[0], CRMD_IS_KINEMATIC) && !crmd_toi_pair_of(world, pair)->ignored;
            trajectory->followed_body = follows ? bodies.body[0] : 0;
        }
        const bool over_budget = ++trajectory->impacts >= crmd_impact_budget(world, bodies.body[side]);
        if (over_budget && !crmd_freeze_body(world, bodies.body[side], trajectory->followed_body, time)) return false;
    }
    return true;
}

// Whether the body that is side 1 of a contact touches something static or kinematic on its far side.
static bool crmd_contact_is_opposed(const crmd_impact_island *island, const crmd_impact_contact *contact) {
    for (const crmd_impact_contact *other = island->contacts; other < island->contacts + island->contact_count; other++)
        if (other->point_count && other->body[1] == contact->body[1] && other->body[0] != contact->body[0] &&
            !island->problem.bodies[other->body[0]].dynamic &&
            crmd_dot(other->manifold.normal, contact->manifold.normal) < 0)
            return true;
    return false;
}

bool crmd_freeze_deep_bodies(crmd_world *world, const crmd_impact_island *island) {
    for (int i = 0; i < island->contact_count; i++) {
        const crmd_impact_contact *contact = &island->contacts[i];
        const crmd_pair_bodies bodies = world->pairs.bodies[contact->pair];
        const bool fixed = contact->point_count && (world->pairs.flags[contact->pair] & CRMD_PAIR_FIXED);
        const float max_depth = CRMD_FREEZE_DEPTH_FRACTION * world->pairs.pair[contact->pair].core_depth;
        if (!fixed || contact->manifold.separation > -max_depth || crmd_is_frozen(world, bodies.body[1])) continue;
        const int followed_body = crmd_body_is(world, bodies.body[0], CRMD_IS_KINEMATIC) ? bodies.body[0] : 0;
        // One that was already so deep in a kinematic body was made there or crushed, and need only get no deeper.
        const crmd_toi_pair *toi = crmd_toi_pair_of(world, contact->pair);
        const bool sinking =
            toi && toi->hits &&
            contact->manifold.separation < toi->first_separation - world->pairs.pair[contact->pair].slop;
        if (followed_body && !sinking) continue;
        const bool crushed = followed_body && crmd_contact_is_opposed(island, contact);
        if (crushed ? !crmd_ignore_pair(world, contact->pair, island->time)
                    : !crmd_freeze_body(world, bodies.body[1], followed_body, island->time))
            return false;
    }
    return true;
}
