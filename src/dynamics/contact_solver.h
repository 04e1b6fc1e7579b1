// The contact solver's kernel. It solves a batch of eight contacts that share no dynamic body, one in each SIMD lane.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/tuning.h"
#include "world/world.h"

// Eight of each of the records in world/records.h, member for member, as CRM_GATHER fills them.
typedef struct crmd_velocity_x8 {
    crmd_vec_x8 linear;
    crmd_spin_x8 angular;
} crmd_velocity_x8;

CRM_INLINE crmd_velocity_x8 crmd_velocity_x8_sum(const crmd_velocity_x8 *a, const crmd_velocity_x8 *b) {
    const crmd_velocity_x8 sum = {crmd_vec_x8_add(a->linear, b->linear), crmd_spin_x8_add(a->angular, b->angular)};
    return sum;
}

CRM_INLINE crmd_velocity_x8 crmd_velocity_x8_difference(const crmd_velocity_x8 *a, const crmd_velocity_x8 *b) {
    const crmd_velocity_x8 difference = {crmd_vec_x8_sub(a->linear, b->linear),
                                         crmd_spin_x8_sub(a->angular, b->angular)};
    return difference;
}

// The indices that gather or scatter a local array of eight.
CRM_MAYBE_UNUSED static const int crmd_lanes_in_order[CRM_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};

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
    crm_lanes radius[2], friction, static_friction, rolling_resistance, spin_friction, count, touching_distance;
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

// A soft constraint: a damped spring, in the form that the solver uses in one substep.
typedef struct crmd_softness {
    float bias_rate;  // 1/s: the bias speed for each unit of position error
    float mass_scale; // the fraction of the rigid impulse that is applied
} crmd_softness;

// Implicit Euler for a spring of `frequency` Hz over a substep of h seconds (Erin Catto, "Soft Constraints", GDC 2011):
//
//   bias_rate  = omega / (2 damping_ratio + h omega)
//   mass_scale = a / (1 + a),  a = h omega (2 damping_ratio + h omega)
//
// Box2D's impulse scale is 1 - mass_scale.
CRM_INLINE crmd_softness crmd_softness_make(float frequency, float damping_ratio, float h) {
    const float omega = 2 * CRM_PI * frequency, denominator = 2 * damping_ratio + h * omega,
                a = h * omega * denominator;
    const crmd_softness softness = {omega / denominator, a / (1 + a)};
    return softness;
}

// The kinds of contact that differ in softness. "Fixed" means static or kinematic.
enum {
    CRMD_SOFTNESS_DYNAMIC,       // two dynamic bodies
    CRMD_SOFTNESS_FIXED,         // a dynamic body against a fixed one
    CRMD_SOFTNESS_FIXED_JOINTED, // the same, where the dynamic body has joints
    CRMD_SOFTNESS_KINDS
};

// What is the same for every substep of a step.
typedef struct crmd_step_context {
    int substeps;
    float h, inv_h; // the length of a substep, and its inverse
    crmd_softness contact_softness[CRMD_SOFTNESS_KINDS];
    float driven_mass_scale;                     // the most for a contact that joints drive hard into a fixed body
    crmd_softness limit_softness, loop_softness; // of joint limits, and of joints in loops
    float unit;                                  // the world's length of a metre
    float max_push_out_speed;                    // overlap is removed no faster
    float breakaway_speed;                       // the slip speed at which static friction becomes kinetic
} crmd_step_context;

// The non-penetration constraint of one manifold point.
typedef struct crmd_contact_point_x8 {
    crmd_spin_x8 arm_cross_normal[2]; // r x n for each side: the angular part of the Jacobian
    crmd_spin_x8 angular_response[2]; // I^-1 (r x n): the change of angular velocity for a unit impulse
    crm_lanes effective_mass;         // zero in a lane whose contact has fewer points
    crm_lanes separation;             // now; negative in overlap
    crm_lanes impulse;                // accumulated
    crm_lanes base_separation;        // at the start of the step
    crm_lanes twist_arm;              // the distance from the centre of friction
} crmd_contact_point_x8;

// The state of contacts that turn with their bodies.
typedef struct crmd_contact_turning {
    crm_lanes mask; // of the lanes that do
    crmd_spin_x8 spin;
    crmd_vec_x8 start_normal, conveyor_velocity;
    crmd_vec_x8 surface_rate;   // the acceleration of a kinematic surface under what moves over it
    crm_lanes separation;       // at the centre of friction, which has been added to side 0's arm
    crm_lanes closing_speed;    // that the turn adds along the normal, by the middle of the substep
    crmd_velocity_x8 excess[2]; // that the next warm start will give each side, by repeating the last one
    float elapsed;              // the time that the Jacobians are of
} crmd_contact_turning;

// Impulses are those of one substep, on side 1; side 0 gets the opposite. Friction acts once for the whole manifold, at
// its centre of friction. A batch of fewer than eight repeats its last contact.
typedef struct crmd_contact_batch {
    int body[2][CRM_LANES], pair[CRM_LANES], contact[CRM_LANES];
    int points;                      // the largest point count of any lane
    bool fixed;                      // side 0 is static or kinematic in every lane
    bool rolls, twists;              // some lane has rolling resistance; some lane has friction about the normal
    bool bounces;                    // some lane has restitution: see dynamics/restitution.h
    uint8_t turns;                   // a bit for each lane whose contact turns in the step: see dynamics/turning.h
    uint8_t follows[2];              // a bit for each lane whose side rolls far in the step: see dynamics/rolling.h
    uint8_t on_curve[2];             // and for those of them that do not touch with a flat cap
    crmd_vec_x8 normal;              // from side 0 to side 1
    crmd_vec_x8 inverse_mass[2];     // by axis, since an axis may be locked
    crm_lanes touching_distance;     // the separation under which a point touches
    crm_lanes bias_rate, mass_scale; // see crmd_softness
    crm_lanes linear_inverse_mass;   // n . (M0^-1 + M1^-1) n

    crmd_inertia_x8 inverse_inertia[2];
    crmd_vec_x8 arm[2];           // from each centre of mass to the centre of friction
    crmd_vec_x8 surface_velocity; // of conveyors: added to side 1's velocity for friction
    crmd_vec_x8 tangent_impulse;
    crm_lanes friction, static_friction, tangent_mass;
    crm_lanes total_normal_impulse;      // over all points and all substeps so far
    crm_lanes twist_impulse, twist_mass; // about the normal
    crm_lanes spin_friction;             // a length: the twist torque that each unit of normal force adds to the limit
    crmd_contact_point_x8 point[CRMD_MAX_POINTS];
    crmd_spin_x8 rolling_impulse;
    crm_lanes rolling_mass;
    crm_lanes rolling_resistance;   // a length: the maximum rolling torque for each unit of normal force
    crm_lanes no_slip_rolling_mass; // about the point of contact, for a body that rolls without slipping
    crm_lanes rim_speed;            // at which rolling around a rim closes the contact; only set if it `follows`
    crm_lanes restitution, restitution_threshold; // only set if it `bounces`
    crmd_contact_turning turning;                 // only set if it `turns`
} crmd_contact_batch;

CRM_INLINE bool crmd_batch_follows(const crmd_contact_batch *batch) {
    return (batch->follows[0] | batch->follows[1]) != 0;
}

CRM_INLINE crm_lanes crmd_linear_inverse_mass(const crmd_contact_batch *batch, crmd_vec_x8 normal) {
    return crmd_vec_x8_dot(normal,
                           crmd_vec_x8_mul(normal, crmd_vec_x8_add(batch->inverse_mass[0], batch->inverse_mass[1])));
}

// One effective mass for all tangent directions, since with a mass for each the impulse would not oppose the slip. It
// is no more than the smallest, by Gershgorin's bound on the eigenvalues of K = J M^-1 J^T for the two tangents:
//
//   tangent_mass = 1 / (max(K00, K11) + |K01|)
CRM_INLINE crm_lanes crmd_tangent_mass(const crmd_contact_batch *batch) {
    crmd_vec_x8 tangents[CRMD_DIMENSIONS - 1];
    crmd_vec_x8_tangents(batch->normal, tangents);
    const crmd_vec_x8 inverse_mass = crmd_vec_x8_add(batch->inverse_mass[0], batch->inverse_mass[1]);
    crmd_spin_x8 angular_response[2] = {crmd_spin_x8_zero(), crmd_spin_x8_zero()};
    crm_lanes max_diagonal = crm_lanes_zero(), off_diagonal = crm_lanes_zero();
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS - 1; i++) {
        const crmd_vec_x8 linear_response = crmd_vec_x8_mul(tangents[i], inverse_mass);
        crm_lanes diagonal = crmd_vec_x8_dot(tangents[i], linear_response);
        off_diagonal = i > 0 ? crmd_vec_x8_dot(tangents[0], linear_response) : off_diagonal;
        CRM_UNROLL for (int side = 0; side < 2; side++) {
            const crmd_spin_x8 arm_cross_tangent = crmd_vec_x8_cross(batch->arm[side], tangents[i]);
            if (i > 0)
                off_diagonal = crm_lanes_add(off_diagonal, crmd_spin_x8_dot(arm_cross_tangent, angular_response[side]));
            angular_response[side] = crmd_inertia_x8_apply(batch->inverse_inertia[side], arm_cross_tangent);
            diagonal = crm_lanes_add(diagonal, crmd_spin_x8_dot(arm_cross_tangent, angular_response[side]));
        }
        max_diagonal = crm_lanes_max(max_diagonal, diagonal);
    }
    return crm_lanes_inverse(crm_lanes_add(max_diagonal, crm_lanes_abs(off_diagonal)));
}

// The centre of friction is the mean of the points, with a weight that falls from one at the deepest point to zero at
// one speculative distance above it.
CRM_INLINE crm_lanes crmd_friction_weight(const crmd_world *world, const crmd_contact_point_x8 *point,
                                          crm_lanes min_separation) {
    const crm_lanes falloff = crm_lanes_scale(crm_lanes_sub(point->separation, min_separation),
                                              -1 / (CRMD_SPECULATIVE_SLOPS * CRMD_SLOP * world->unit));
    return crm_lanes_max(crm_lanes_offset(falloff, 1), crm_lanes_zero());
}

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

// The velocity of side 1's surface over side 0's, at the centre of friction.
CRM_INLINE crmd_vec_x8 crmd_contact_slip(const crmd_contact_batch *batch, const crmd_velocity_x8 v[2]) {
    const crmd_vec_x8 at_a = crmd_vec_x8_add(v[0].linear, crmd_spin_x8_cross(v[0].angular, batch->arm[0]));
    const crmd_vec_x8 at_b = crmd_vec_x8_add(crmd_vec_x8_add(v[1].linear, batch->surface_velocity),
                                             crmd_spin_x8_cross(v[1].angular, batch->arm[1]));
    const crmd_vec_x8 slip = crmd_vec_x8_sub(at_b, at_a);
    return crmd_vec_x8_sub_scaled(slip, batch->normal, crmd_vec_x8_dot(slip, batch->normal));
}

// Applies the linear part of a normal impulse. The caller applies the angular part, point by point.
CRM_INLINE void crmd_apply_normal_impulse(const crmd_contact_batch *batch, crmd_velocity_x8 v[2], crm_lanes magnitude) {
    const crmd_vec_x8 impulse = crmd_vec_x8_scale(batch->normal, magnitude);
    v[0].linear = crmd_vec_x8_sub(v[0].linear, crmd_vec_x8_mul(impulse, batch->inverse_mass[0]));
    v[1].linear = crmd_vec_x8_add(v[1].linear, crmd_vec_x8_mul(impulse, batch->inverse_mass[1]));
}

// Applies all of a batch's accumulated impulses.
CRM_INLINE void crmd_apply_contact_impulses(const crmd_contact_batch *batch, crmd_velocity_x8 v[2]) {
    crmd_spin_x8 applied = crmd_spin_x8_scale(crmd_spin_x8_about(batch->normal), batch->twist_impulse);
    if (batch->rolls) applied = crmd_spin_x8_add(applied, batch->rolling_impulse);
    crm_lanes normal_impulse = crm_lanes_zero();
    for (int i = 0; i < batch->points; i++) {
        const crmd_contact_point_x8 *point = &batch->point[i];
        v[0].angular = crmd_spin_x8_sub_scaled(v[0].angular, point->angular_response[0], point->impulse);
        v[1].angular = crmd_spin_x8_add_scaled(v[1].angular, point->angular_response[1], point->impulse);
        normal_impulse = crm_lanes_add(normal_impulse, point->impulse);
    }
    crmd_apply_normal_impulse(batch, v, normal_impulse);
    crmd_apply_friction(batch, v, batch->tangent_impulse, applied);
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

// Each body's displacement, `elapsed` seconds into the step. The solver does not integrate a static or kinematic body,
// so its displacement comes from its velocity, which is constant.
CRM_INLINE void crmd_gather_deltas(const crmd_world *world, const crmd_contact_batch *batch, float elapsed,
                                   crmd_velocity_x8 delta[2]) {
    CRM_GATHER(delta[0], batch->fixed ? world->bodies.velocity : world->bodies.delta, batch->body[0]);
    CRM_GATHER(delta[1], world->bodies.delta, batch->body[1]);
    if (!batch->fixed) return;
    delta[0].linear = crmd_vec_x8_scale(delta[0].linear, crm_lanes_splat(elapsed));
    delta[0].angular = crmd_spin_x8_scale(delta[0].angular, crm_lanes_splat(elapsed));
}

// A bound on how far those displacements have moved any point within `extent` of side 1's centre, in side 0's frame.
CRM_INLINE crm_lanes crmd_relative_motion(const crmd_contact_batch *batch, const crmd_velocity_x8 delta[2],
                                          crm_lanes extent) {
    const crmd_vec_x8 frame_motion = crmd_vec_x8_add(
        delta[0].linear, crmd_spin_x8_cross(delta[0].angular, crmd_vec_x8_sub(batch->arm[0], batch->arm[1])));
    const crm_lanes angle = crmd_spin_x8_length(crmd_spin_x8_sub(delta[1].angular, delta[0].angular));
    return crm_lanes_add_mul(crmd_vec_x8_length(crmd_vec_x8_sub(delta[1].linear, frame_motion)), angle, extent);
}

// min(limit / size, 1): the factor that clamps a vector of length `size` to `limit`.
CRM_INLINE crm_lanes crmd_clamp_factor(crm_lanes size, crm_lanes limit) {
    return crm_lanes_min(crm_lanes_div(limit, crm_lanes_max(size, crm_lanes_splat(1e-20f))), crm_lanes_splat(1));
}

// The biased iteration, before positions are integrated. It solves friction only against static and kinematic bodies:
// between dynamic ones, friction at this point would lock in the lean of a settling stack.
CRM_INTERNAL void crmd_solve_contacts(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch);

// The relax iteration, after positions are integrated to `elapsed` seconds into the step. It updates the separations,
// removes the velocity that the bias added, and solves friction.
CRM_INTERNAL void crmd_relax_contacts(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch,
                                      float elapsed);

// Takes the substep's impulses out of the step's total again, so that crmd_relax_contacts can be repeated.
CRM_INLINE void crmd_retract_contact_totals(crmd_contact_batch *batch) {
    for (int i = 0; i < batch->points; i++)
        batch->total_normal_impulse = crm_lanes_sub(batch->total_normal_impulse, batch->point[i].impulse);
}
