// Sensors are brought up to date along the old paths before any path changes, and pairs are swept only after all have.
#include "dynamics/continuous/restart.h"

#include "base/assert.h"
#include "base/heap.h"
#include "collision/approach.h"
#include "dynamics/continuous/freeze.h"
#include "dynamics/continuous/impulse_problem.h"
#include "dynamics/continuous/projection.h"
#include "dynamics/continuous/schedule.h"
#include "dynamics/continuous/sensors.h"
#include "dynamics/continuous/trajectories.h"
#include "geometry/time_of_impact.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/divergence.h"
#include "world/joint_records.h"
#include "world/records.h"
#include "world/tuning.h"
#include "world/work.h"

bool crmd_queue_projection(crmd_world *world, int body, double time) {
    CRM_ASSERT(body > 0);
    const crm_heap_entry entry = {time, ++world->impacts->sequence, -body};
    if (world->bodies.trajectory[body]) crmd_trajectory_of(world, body)->sequence = entry.order;
    return crm_heap_push(&world->memory, &world->impacts->queue, entry);
}

bool crmd_impact_is_in_range(const crmd_world *world, const crmd_impulse_problem *problem) {
    bool in_range = true;
    for (int i = 0; i < problem->body_count; i++)
        in_range &= crmd_velocity_is_in_range(world, &problem->bodies[i].velocity);
    return in_range;
}

bool crmd_abandon_impact_island(crmd_world *world, const crmd_impact_island *island) {
    const crmd_impulse_problem *problem = &island->problem;
    float max_speed = -1;
    int fastest = 0;
    for (int i = 0; i < problem->joint_row_count; i++) {
        crmd_joint_reaction *reaction = &world->joints.forces[problem->joint_rows[i].joint].reaction;
        reaction->force = reaction->load_force = crmd_zero();
        reaction->torque = reaction->load_torque = crmd_spin_zero();
    }
    for (int i = 0; i < problem->body_count; i++) {
        const crmd_impact_body *body = &problem->bodies[i];
        if (!body->dynamic) continue;
        if (!crmd_freeze_body(world, body->body, 0, island->time)) return false;
        const float speed = crm_min(
            crmd_length(body->velocity.linear) / world->unit + crmd_spin_length(body->velocity.angular), CRM_HUGE);
        fastest = speed > max_speed ? body->body : fastest;
        max_speed = crm_max(max_speed, speed);
    }
    if (fastest) crmd_mark_diverged(world, &crmd_trajectory_of(world, fastest)->frozen_velocity);
    return true;
}

// In slops. A body with many pairs has them swept again only once its path has changed by this much. A light body that
// hits it changes that far less, so the sweeps follow the momentum that it is given, and not the number of its impacts.
#define CRMD_MAX_DRIFT_SLOPS 0.1f

// How far apart two paths take any point of a body, from the start of the new one to the end of the step.
static float crmd_path_change(const crmd_world *world, int body, const crmd_path *path) {
    crmd_path old;
    crmd_body_path(world, body, &old);
    const float remaining = (float)((double)world->seconds - path->start);
    const crmd_vec velocity = crmd_add_scaled(old.velocity, old.acceleration, (float)(path->start - old.start));
    const float speed = crmd_distance(velocity, path->velocity) +
                        0.5f * remaining * crmd_distance(old.acceleration, path->acceleration) +
                        crmd_spin_length(crmd_spin_sub(old.rate, path->rate)) * world->bodies.sweep[body].max_extent;
    return crmd_length(crmd_offset_from(crmd_path_frame(&old, path->start).position, path->pivot.position)) +
           speed * remaining;
}

// Sweeps the pairs of the bodies whose paths have changed, and those of the island's contacts that have no such body.
static bool crmd_reschedule_island(crmd_world *world, const crmd_impact_island *island) {
    const crmd_impulse_problem *problem = &island->problem;
    int changed[CRMD_MAX_IMPACT_BODIES], count = 0;
    bool is_changed[CRMD_MAX_IMPACT_BODIES];
    for (int i = 0; i < problem->body_count; i++) {
        crmd_body_trajectory *trajectory =
            problem->bodies[i].dynamic ? crmd_trajectory_of(world, problem->bodies[i].body) : NULL;
        is_changed[i] = trajectory && !(trajectory->drift < CRMD_MAX_DRIFT_SLOPS * CRMD_SLOP * world->unit);
        if (!is_changed[i]) continue;
        trajectory->drift = 0;
        changed[count++] = problem->bodies[i].body;
    }
    for (int i = 0; i < count; i++)
        if (!crmd_find_trajectory_pairs(world, changed[i])) return false;
    for (int i = 0; i < count; i++)
        if (!crmd_reschedule_body(world, changed[i], island->time, changed, i)) return false;
    for (const crmd_impact_contact *contact = island->contacts; contact < island->contacts + island->contact_count;
         contact++)
        if (!is_changed[contact->body[0]] && !is_changed[contact->body[1]] &&
            !crmd_reschedule_pair(world, contact->pair, island->time))
            return false;
    return true;
}

bool crmd_start_trajectories(crmd_world *world, crmd_impact_island *island) {
    crmd_impulse_problem *problem = &island->problem;
    const float remaining = (float)((double)world->seconds - island->time);
    crmd_velocity unbiased[CRMD_MAX_IMPACT_BODIES];
    for (int i = 0; i < problem->body_count; i++) unbiased[i] = problem->bodies[i].velocity;
    const float interval = problem->joint_row_count ? crmd_bias_for_joints(world, problem, remaining) : remaining;
    if (problem->joint_row_count && !crmd_impact_is_in_range(world, problem))
        return crmd_abandon_impact_island(world, island);
    for (int i = 0; i < problem->body_count; i++)
        if (problem->bodies[i].dynamic && !crmd_sweep_sensors_of(world, problem->bodies[i].body, island->time))
            return false;
    for (int i = 0; i < problem->body_count; i++) {
        const crmd_impact_body *body = &problem->bodies[i];
        if (!body->dynamic) continue;
        const crmd_path path = {island->time,          body->frame,        crmd_zero(),
                                body->velocity.linear, body->acceleration, body->velocity.angular};
        const bool may_wait = crmd_has_many_pairs(world, body->body) && world->bodies.trajectory[body->body];
        const float change = may_wait ? crmd_path_change(world, body->body, &path) : CRM_HUGE;
        crmd_body_trajectory *trajectory = crmd_begin_trajectory(world, body->body, island->time);
        if (!trajectory) return false;
        trajectory->drift += change;
        trajectory->path = path;
        trajectory->bias.linear = crmd_sub(body->velocity.linear, unbiased[i].linear);
        trajectory->bias.angular = crmd_spin_sub(body->velocity.angular, unbiased[i].angular);
        trajectory->sequence = 0;
        const bool projected = world->bodies.record[body->body].joint_count &&
                               (!island->joints_left_out || !crmd_has_many_joints(world, body->body));
        if (interval < remaining && projected &&
            !crmd_queue_projection(world, body->body, island->time + (double)interval))
            return false;
    }
    const int constraints = problem->point_count + problem->joint_row_count;
    crmd_count_work(world, CRMD_WORK_OF_ITERATION, (int64_t)constraints * problem->iterations);
    return crmd_reschedule_island(world, island);
}
