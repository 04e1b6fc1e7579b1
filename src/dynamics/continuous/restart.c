// Sensors are brought up to date along the old paths before any path changes, and pairs are swept only after all have.
#include "dynamics/continuous/restart.h"

#include "base/assert.h"
#include "base/heap.h"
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

bool crmd_start_trajectories(crmd_world *world, crmd_impact_island *island) {
    crmd_impulse_problem *problem = &island->problem;
    const float remaining = (float)((double)world->seconds - island->time);
    crmd_velocity unbiased[CRMD_MAX_IMPACT_BODIES];
    for (int i = 0; i < problem->body_count; i++) unbiased[i] = problem->bodies[i].velocity;
    const float interval = problem->joint_row_count ? crmd_bias_for_joints(world, problem, remaining) : remaining;
    if (problem->joint_row_count && !crmd_impact_is_in_range(world, problem))
        return crmd_abandon_impact_island(world, island);
    int dynamic_bodies[CRMD_MAX_IMPACT_BODIES], count = 0;
    for (int i = 0; i < problem->body_count; i++) {
        if (!problem->bodies[i].dynamic) continue;
        dynamic_bodies[count++] = problem->bodies[i].body;
        if (!crmd_sweep_sensors_of(world, problem->bodies[i].body, island->time)) return false;
    }
    for (int i = 0; i < problem->body_count; i++) {
        const crmd_impact_body *body = &problem->bodies[i];
        if (!body->dynamic) continue;
        crmd_body_trajectory *trajectory = crmd_begin_trajectory(world, body->body, island->time);
        if (!trajectory) return false;
        const crmd_path path = {island->time,          body->frame,        crmd_zero(),
                                body->velocity.linear, body->acceleration, body->velocity.angular};
        trajectory->path = path;
        trajectory->bias.linear = crmd_sub(body->velocity.linear, unbiased[i].linear);
        trajectory->bias.angular = crmd_spin_sub(body->velocity.angular, unbiased[i].angular);
        trajectory->sequence = 0;
        if (interval < remaining && world->bodies.record[body->body].joint_count &&
            !crmd_queue_projection(world, body->body, island->time + (double)interval))
            return false;
    }
    for (int i = 0; i < count; i++)
        if (!crmd_find_trajectory_pairs(world, dynamic_bodies[i])) return false;
    for (int i = 0; i < count; i++)
        if (!crmd_reschedule_body(world, dynamic_bodies[i], island->time, dynamic_bodies, i)) return false;
    return true;
}
