// Per-body bookkeeping after the solver, and the rule for when an island may sleep.
#include "dynamics/finish.h"

#include "base/memory.h"
#include "dynamics/islands.h"
#include "dynamics/joints/joint_graph.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/sleep.h"
#include "world/tuning.h"

// In steps. A target this near counts as reached, or rounding could leave a tiny remainder for another step.
#define CRMD_ARRIVAL_STEPS 1.001f

static void crmd_finish_kinematic(crmd_world *world, int body) {
    crmd_body_record *record = &world->bodies.record[body];
    const bool arrived = record->target_time > 0 && record->target_time < (double)(CRMD_ARRIVAL_STEPS * world->seconds);
    record->target_time = arrived || record->target_time <= 0 ? 0 : record->target_time - (double)world->seconds;
    if (!crmd_velocity_is_zero(&world->bodies.velocity[body])) crmd_wake_jointed_bodies(world, body);
    if (arrived) {
        CRM_CLEAR(world->bodies.velocity[body]);
        crmd_invalidate_pairs(world, body);
    } else if (crmd_velocity_is_zero(&world->bodies.velocity[body])) {
        crmd_sleep_body(world, body);
    }
}

void crmd_finish_bodies(crmd_world *world) {
    crmd_body_table *bodies = &world->bodies;
    for (int i = 0; i < bodies->stepped_count; i++) {
        const int body = bodies->stepped[i];
        const uint32_t flags = bodies->sweep[body].flags;
        if (flags & CRMD_IS_KINEMATIC) crmd_finish_kinematic(world, body);
        if (!(flags & CRMD_HAS_APPLIED_FORCE) || world->later_seconds > 0) continue;
        bodies->sweep[body].flags &= ~(uint32_t)CRMD_HAS_APPLIED_FORCE;
        bodies->load[body].force = bodies->record[body].constant_force;
        bodies->load[body].torque = crmd_spin_zero();
    }
}

// m/s^2. A ball on a slope of a twentieth of a degree gains speed a little faster than this.
#define CRMD_MIN_STEADY_ACCELERATION 0.005f

// Whether a slow body's acceleration in this step is about what its mean has been since it became slow. It is then only
// passing through rest, as a ball does at the top of its roll, or has yet to get there. Jitter has no such trend.
static bool crmd_accelerates_steadily(const crmd_world *world, int body) {
    const crmd_body_sweep *sweep = &world->bodies.sweep[body];
    const crmd_vec velocity = world->bodies.velocity[body].linear;
    const crmd_vec mean = crmd_scale(crmd_sub(velocity, world->bodies.rest_velocity[body]), 1 / sweep->sleep_time);
    const crmd_vec now = crmd_scale(crmd_sub(velocity, world->bodies.start_velocity[body].linear), 1 / world->seconds);
    // From half of the mean to three times it, which allows for something that has begun to topple.
    return crmd_length(mean) > CRMD_MIN_STEADY_ACCELERATION * world->unit &&
           crmd_distance(now, crmd_scale(mean, 1.75f)) < 1.25f * crmd_length(mean);
}

// An island must be supported by a static or kinematic body, or else be all but motionless: a body that drifts slowly
// through space keeps going. A running motor or a moving surface keeps it awake.
static bool crmd_island_may_sleep(crmd_world *world, const int *island_bodies, int count, int coupling_flags) {
    const crmd_body_table *bodies = &world->bodies;
    if (coupling_flags & CRMD_COUPLING_RESTLESS) return false;
    for (int i = 0; i < count; i++)
        if (bodies->sweep[island_bodies[i]].sleep_time < CRMD_SLEEP_TIME) return false;
    for (int i = 0; i < count; i++)
        if (crmd_accelerates_steadily(world, island_bodies[i])) return false;
    bool supported = coupling_flags & CRMD_COUPLING_SUPPORTS, motionless = !(coupling_flags & CRMD_COUPLING_DRIFTS);
    bool driven = false;
    for (int i = 0; i < count && !driven; i++) {
        const crmd_body_sweep *sweep = &bodies->sweep[island_bodies[i]];
        const crmd_velocity *velocity = &bodies->velocity[island_bodies[i]];
        motionless &= crmd_length(velocity->linear) +
                          crmd_spin_length(velocity->angular) * (sweep->max_extent + sweep->convex_radius) <
                      CRMD_FREE_SLEEP_SPEED * world->unit;
        supported |= crmd_has_ground_joint(world, island_bodies[i]);
        driven |= crmd_motor_is_running(world, island_bodies[i]);
        for (int edge = bodies->record[island_bodies[i]].first_edge;
             edge && bodies->record[island_bodies[i]].fixed_constraints; edge = crmd_next_edge(world, edge)) {
            const unsigned flags = world->pairs.flags[edge / 2];
            if (!world->pairs.point_count[edge / 2]) continue;
            const bool loaded = crmd_contact_of(world, edge / 2)->forces.total_normal_impulse > 0;
            supported |= (flags & CRMD_PAIR_FIXED) && loaded;
            driven |= (flags & CRMD_PAIR_MOVING_SURFACE) != 0;
        }
    }
    // Restarting one timer spares a driven island this search on every step.
    if (driven) bodies->sweep[island_bodies[0]].sleep_time = 0;
    return !driven && (supported || motionless);
}

void crmd_sleep_islands(crmd_world *world) {
    const crmd_solver *solver = world->solver;
    for (int i = 0; !world->never_sleep && i < solver->islands.count; i++) {
        const int *island_bodies = solver->bodies.at + solver->islands.at[i].first_body,
                  count = solver->islands.at[i].body_count;
        if (!crmd_island_may_sleep(world, island_bodies, count, solver->islands.at[i].coupling_flags)) continue;
        for (int j = 0; j < count; j++) crmd_sleep_body(world, island_bodies[j]);
    }
}
