// A path is a parabola for the centre of mass and a constant angular velocity. The fitted path goes through the body's
// poses at both ends of the step.
#include "dynamics/continuous/trajectories.h"

#include "base/assert.h"
#include "dynamics/mass.h"
#include "math/principal_inertia.h"
#include "math/vector.h"
#include "world/divergence.h"
#include "world/sleep.h"
#include "world/tuning.h"

void crmd_release_impacts(crm_memory *memory, crmd_impacts *impacts) {
    if (!impacts) return;
    CRM_RELEASE(memory, impacts->trajectories);
    CRM_RELEASE(memory, impacts->toi_pairs);
    CRM_RELEASE(memory, impacts->scratch);
    CRM_RELEASE(memory, impacts->queue);
    crm_release(memory, impacts, sizeof *impacts);
}

bool crmd_jointed_pair_keeps_hitting(const crmd_world *world, int pair) {
    const crmd_toi_pair *toi = crmd_toi_pair_of(world, pair);
    if (!toi || toi->hits < CRMD_MAX_JOINTED_HITS) return false;
    for (int side = 0; side < 2; side++) {
        const int body = world->pairs.bodies[pair].body[side];
        if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC)) continue;
        for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge))
            if (crmd_body_is(world, crmd_joint_other(world, edge), CRMD_IS_DYNAMIC)) return true;
    }
    return false;
}

crmd_toi_pair *crmd_acquire_toi_pair(crmd_world *world, int pair) {
    crmd_impacts *impacts = world->impacts;
    if (!world->pairs.pair[pair].toi_pair) {
        const int index = crm_max_int(impacts->toi_pairs.count, 1);
        if (!CRM_RESERVE(&world->memory, impacts->toi_pairs, index + 1)) return NULL;
        impacts->toi_pairs.count = index + 1;
        CRM_CLEAR(impacts->toi_pairs.at[index]);
        impacts->toi_pairs.at[index].pair = pair;
        world->pairs.pair[pair].toi_pair = index;
    }
    return crmd_toi_pair_of(world, pair);
}

crmd_vec crmd_steady_acceleration(const crmd_world *world, int body, crmd_vec mean) {
    const float excess = crmd_length(mean) - 2 * crmd_length(crmd_free_acceleration(world, body));
    return excess * world->seconds * world->seconds < CRMD_SLOP * world->unit ? mean : crmd_zero();
}

crmd_vec crmd_fitted_acceleration(const crmd_world *world, int body) {
    const crmd_body_table *bodies = &world->bodies;
    if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC)) return crmd_zero();
    const crmd_vec velocity = bodies->velocity[body].linear, free_acceleration = crmd_free_acceleration(world, body);
    const crmd_vec mean = crmd_scale(crmd_sub(velocity, bodies->start_velocity[body].linear), 1 / world->seconds);
    const float size = crmd_length(free_acceleration),
                rounding = 1e-6f * (size + crmd_length(velocity) / world->seconds);
    if (crmd_distance(mean, free_acceleration) <= rounding) return free_acceleration;
    // A body that swings on its joints changes direction but not speed, and has not been stopped.
    const float gained = crmd_length(velocity) - crmd_length(bodies->start_velocity[body].linear);
    if (bodies->record[body].joint_count && crm_abs(gained) < 0.25f * crmd_length(mean) * world->seconds) return mean;
    return crmd_steady_acceleration(world, body, mean);
}

void crmd_body_path(const crmd_world *world, int body, crmd_path *path) {
    const crmd_body_table *bodies = &world->bodies;
    if (bodies->trajectory[body]) {
        *path = crmd_trajectory_of(world, body)->path;
        return;
    }
    path->start = 0;
    path->pivot = bodies->start_transform[body];
    path->center = crmd_zero();
    path->acceleration =
        crmd_velocity_is_zero(&bodies->delta[body]) ? crmd_zero() : crmd_fitted_acceleration(world, body);
    path->velocity = crmd_add_scaled(crmd_scale(bodies->delta[body].linear, 1 / world->seconds), path->acceleration,
                                     -0.5f * world->seconds);
    path->rate = crmd_spin_scale(bodies->delta[body].angular, 1 / world->seconds);
}

// Radians within which a turn at a constant rate is close to a free body's.
#define CRMD_CONSTANT_SPIN_ANGLE 1.0f

// The angular velocity of a free body that had `spin` at rotation `from`, when it is at `to`. The energy is always
// kept, and over a short turn the direction of the angular momentum too.
static crmd_spin crmd_free_angular_velocity(const crmd_world *world, int body, crmd_spin spin, crmd_rot from,
                                            crmd_rot to, float seconds) {
    if (!crmd_inertia_is_anisotropic(&world->bodies.inertia[body]) || seconds == 0) return spin;
    if (crmd_spin_is_immaterial(world, body)) to = crmd_rot_turn(from, crmd_body_swing(world, body, from, to));
    const crmd_spin local = crmd_spin_rotate(crmd_rot_inverse(from), spin);
    if (crmd_spin_length(spin) * seconds > CRMD_CONSTANT_SPIN_ANGLE) return crmd_spin_rotate(to, local);
    const crmd_spin momentum =
        crmd_spin_rotate(from, crmd_inertia_apply(world->bodies.record[body].mass.inertia, local));
    const crmd_spin result =
        crmd_inertia_apply(crmd_world_inverse_inertia(&world->bodies.inertia[body], to, 0), momentum);
    const float energy = crmd_spin_dot(result, momentum);
    return energy > CRM_TINY ? crmd_spin_scale(result, crm_sqrt(crm_max(crmd_spin_dot(spin, momentum), 0) / energy))
                             : spin;
}

crmd_velocity crmd_velocity_at_time(const crmd_world *world, int body, const crmd_path *path, crmd_dframe frame,
                                    double time) {
    crmd_velocity velocity = world->bodies.velocity[body];
    if (world->bodies.trajectory[body]) {
        const float elapsed = (float)(time - path->start);
        const crmd_velocity *bias = &crmd_trajectory_of(world, body)->bias;
        velocity.linear = crmd_add_scaled(crmd_sub(path->velocity, bias->linear), path->acceleration, elapsed);
        velocity.angular = crmd_free_angular_velocity(world, body, crmd_spin_sub(path->rate, bias->angular),
                                                      path->pivot.rot, frame.rot, elapsed);
    } else if (crmd_body_is(world, body, CRMD_IS_DYNAMIC)) {
        const float remaining = (float)((double)world->seconds - time);
        velocity.linear = crmd_add_scaled(velocity.linear, path->acceleration, -remaining);
        velocity.angular = crmd_free_angular_velocity(world, body, velocity.angular, world->bodies.transform[body].rot,
                                                      frame.rot, remaining);
    }
    return velocity;
}

crmd_body_trajectory *crmd_begin_trajectory(crmd_world *world, int body, double time) {
    CRM_ASSERT(crmd_body_is(world, body, CRMD_IS_DYNAMIC));
    crmd_impacts *impacts = world->impacts;
    if (!world->bodies.trajectory[body]) {
        const int index = crm_max_int(impacts->trajectories.count, 1);
        if (!CRM_RESERVE(&world->memory, impacts->trajectories, index + 1)) return NULL;
        crmd_body_trajectory *trajectory = &impacts->trajectories.at[index];
        CRM_CLEAR(*trajectory);
        trajectory->body = body;
        crmd_body_path(world, body, &trajectory->path);
        trajectory->path.pivot = crmd_path_frame(&trajectory->path, time);
        const crmd_velocity velocity =
            crmd_velocity_at_time(world, body, &trajectory->path, trajectory->path.pivot, time);
        trajectory->path.start = time;
        trajectory->path.velocity = velocity.linear;
        trajectory->path.rate = velocity.angular;
        impacts->trajectories.count = index + 1;
        world->bodies.trajectory[body] = index;
        crmd_wake_body(world, body);
    }
    return crmd_trajectory_of(world, body);
}

void crmd_finish_trajectory(crmd_world *world, const crmd_body_trajectory *trajectory) {
    crmd_body_table *bodies = &world->bodies;
    const int body = trajectory->body;
    const crmd_dframe frame = crmd_path_frame(&trajectory->path, (double)world->seconds);
    crmd_velocity velocity = trajectory->frozen_velocity;
    if (trajectory->frozen) {
        const crmd_spin local = trajectory->frozen_velocity.angular;
        velocity.angular = crmd_spin_unlocked(crmd_spin_rotate(frame.rot, local), bodies->record[body].locks);
    } else {
        const float elapsed = (float)((double)world->seconds - trajectory->path.start);
        velocity = crmd_velocity_at_time(world, body, &trajectory->path, frame, (double)world->seconds);
        velocity.angular = crmd_spin_scale(velocity.angular, 1 / (1 + bodies->load[body].angular_damping * elapsed));
    }
    bodies->transform[body] = frame;
    bodies->velocity[body] = velocity;
    if (!crmd_point_is_in_range(world, frame.position) || !crmd_velocity_is_in_range(world, &velocity))
        crmd_flag_divergence(world);
    bodies->sweep[body].sleep_time = 0;
    crmd_update_inverse_inertia(world, body);
    crmd_invalidate_pairs(world, body);
}
