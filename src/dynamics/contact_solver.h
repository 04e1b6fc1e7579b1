// Eight contacts that share no dynamic body, solved at once.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/world.h"

typedef struct crmd_velocity_x8 {
    crmd_vec_x8 linear;
    crmd_spin_x8 angular;
} crmd_velocity_x8;

typedef struct crmd_transform_x8 {
    crmd_rot_x8 rot;
    crmd_vec_x8 position;
} crmd_transform_x8;

typedef struct crmd_inverse_mass_x8 {
    crmd_vec_x8 linear;
    crmd_inertia_x8 angular;
} crmd_inverse_mass_x8;

typedef struct crmd_contact_surface_x8 {
    crmd_vec_x8 normal;
    crm_lanes radius[2], friction, static_friction, rolling, spinning, count, touching_distance;
    crmd_vec_x8 surface_velocity;
} crmd_contact_surface_x8;

typedef struct crmd_contact_forces_x8 {
    crmd_vec_x8 friction;
    crmd_spin_x8 torque;
    crm_lanes normal[CRMD_MAX_POINTS], total_normal_impulse;
} crmd_contact_forces_x8;

typedef struct crmd_manifold_cache_x8 {
    crm_lanes recycle_distance, max_extent, slop, core_separation;
} crmd_manifold_cache_x8;

// A damped spring as a constraint sees it in one substep.
typedef struct crmd_softness {
    float bias_rate;  // 1/s: the speed wanted for each unit of error
    float mass_scale; // the share of the rigid impulse that it gives
} crmd_softness;

CRM_INLINE crmd_softness crmd_softness_make(float frequency, float damping_ratio, float seconds) {
    const float omega = 2 * CRM_PI * frequency, lag = 2 * damping_ratio + seconds * omega,
                strength = seconds * omega * lag;
    const crmd_softness spring = {omega / lag, strength / (1 + strength)};
    return spring;
}

// What is the same for every substep of a step.
typedef struct crmd_step_context {
    int substeps;
    float h, inv_h;                    // of a substep, and its inverse
    crmd_softness contact_softness[3]; // between dynamic bodies, anchored, and anchored with joints
    crmd_softness limit_softness, loop_softness;
    float max_push_out_speed, breakaway_speed;
} crmd_step_context;

typedef struct crmd_contact_point_x8 {
    crmd_spin_x8 arm_cross_normal[2]; // arm times normal
    crmd_spin_x8 angular_response[2]; // the spin that a unit impulse gives
    crm_lanes effective_mass, separation, impulse;
    crm_lanes base_separation, twist_arm; // from the centre of friction
} crmd_contact_point_x8;

// Impulses are those of one substep, on side 1. A batch of fewer than eight repeats its last contact.
typedef struct crmd_contact_batch {
    int body[2][CRM_LANES], pair[CRM_LANES], contact[CRM_LANES];
    int points;
    bool fixed; // side 0 cannot be pushed
    bool rolls, twists;
    crmd_vec_x8 normal, inverse_mass[2];
    crm_lanes touching_distance;     // the separation under which a point touches
    crm_lanes bias_rate, mass_scale; // of its spring
    crm_lanes linear_inverse_mass;   // closing speed lost to a unit impulse, turning aside

    crmd_inertia_x8 inverse_inertia[2];
    crmd_vec_x8 arm[2], surface_velocity, tangent_impulse;
    crm_lanes friction, static_friction, tangent_mass, total_normal_impulse;
    crm_lanes twist_impulse, twist_mass, spin_friction;
    crmd_contact_point_x8 point[CRMD_MAX_POINTS];
    crmd_spin_x8 rolling_impulse;
    crm_lanes rolling_mass, rolling_resistance;
    crm_lanes no_slip_rolling_mass; // with the mass that must then move too
} crmd_contact_batch;

// Gives side 1 an impulse at the centre of friction and a torque, and side 0 the opposite.
CRM_INLINE void crmd_apply_friction(const crmd_contact_batch *batch, crmd_velocity_x8 v[2], crmd_vec_x8 impulse,
                                    crmd_spin_x8 torque) {
    v[0].linear = crmd_vec_x8_sub(v[0].linear, crmd_vec_x8_mul(impulse, batch->inverse_mass[0]));
    v[1].linear = crmd_vec_x8_add(v[1].linear, crmd_vec_x8_mul(impulse, batch->inverse_mass[1]));
    v[0].angular = crmd_spin_x8_sub(
        v[0].angular, crmd_inertia_x8_apply(batch->inverse_inertia[0],
                                            crmd_spin_x8_add(crmd_vec_x8_cross(batch->arm[0], impulse), torque)));
    v[1].angular = crmd_spin_x8_add(
        v[1].angular, crmd_inertia_x8_apply(batch->inverse_inertia[1],
                                            crmd_spin_x8_add(crmd_vec_x8_cross(batch->arm[1], impulse), torque)));
}

CRM_INLINE void crmd_apply_normal_impulse(const crmd_contact_batch *batch, crmd_velocity_x8 v[2], crm_lanes push) {
    const crmd_vec_x8 impulse = crmd_vec_x8_scale(batch->normal, push);
    v[0].linear = crmd_vec_x8_sub(v[0].linear, crmd_vec_x8_mul(impulse, batch->inverse_mass[0]));
    v[1].linear = crmd_vec_x8_add(v[1].linear, crmd_vec_x8_mul(impulse, batch->inverse_mass[1]));
}

CRM_INLINE void crmd_gather_velocities(const crmd_world *world, const crmd_contact_batch *batch,
                                       crmd_velocity_x8 v[2]) {
    CRM_GATHER(v[0], world->bodies.velocity, batch->body[0]);
    CRM_GATHER(v[1], world->bodies.velocity, batch->body[1]);
}

CRM_INLINE void crmd_scatter_velocities(crmd_world *world, const crmd_contact_batch *batch,
                                        const crmd_velocity_x8 v[2]) {
    if (!batch->fixed) CRM_SCATTER(v[0], world->bodies.velocity, batch->body[0]);
    CRM_SCATTER(v[1], world->bodies.velocity, batch->body[1]);
}

// What cannot be pushed is in no island, and nothing keeps its shift; but its velocity is constant.
CRM_INLINE void crmd_gather_deltas(const crmd_world *world, const crmd_contact_batch *batch, float elapsed,
                                   crmd_velocity_x8 shift[2]) {
    CRM_GATHER(shift[0], batch->fixed ? world->bodies.velocity : world->bodies.delta, batch->body[0]);
    CRM_GATHER(shift[1], world->bodies.delta, batch->body[1]);
    if (!batch->fixed) return;
    shift[0].linear = crmd_vec_x8_scale(shift[0].linear, crm_lanes_splat(elapsed));
    shift[0].angular = crmd_spin_x8_scale(shift[0].angular, crm_lanes_splat(elapsed));
}

// The factor that brings an impulse of this size within its limit.
CRM_INLINE crm_lanes crmd_lanes_limit(crm_lanes size, crm_lanes limit) {
    return crm_lanes_min(crm_lanes_div(limit, crm_lanes_max(size, crm_lanes_splat(1e-20f))), crm_lanes_splat(1));
}

// Before the bodies move. Friction between dynamic bodies waits, or it would lock in the lean of a settling stack.
CRM_INTERNAL void crmd_solve_contacts(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch);

// After they have moved, `elapsed` into the step.
CRM_INTERNAL void crmd_relax_contacts(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch,
                                      float elapsed);
