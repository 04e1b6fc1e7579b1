// Coulomb friction as an impulse for each substep, with a model for each crm_footing (what a body stands on):
// a flat face, a ball, and tyres.
#include "dynamics/brakes.h"

#include "math/frame.h"
#include "world/tuning.h"

// Of a solid ball's slip over the floor: the fraction that friction removes from its velocity, I / (I + m r^2). The
// rest goes into its spin.
#define CRMD_SLIP_FRACTION (2 / 7.0f)

// Gauss-Seidel iterations over the two axles.
enum { CRMD_AXLE_ITERATIONS = 4 };

CRM_INLINE crmd_spin crmd_floor_axis(void) { return crmd_spin_unit(CRMD_SPIN_AXES / 2); }

// A body's motion in the plane of the floor, while friction works on it.
typedef struct crmd_floor_motion {
    crmd_vec velocity;
    float yaw_rate;          // rad/s about the floor's normal
    float mass_over_inertia; // its mass over its moment of inertia, or zero if it cannot turn
    float normal_impulse;    // m/s: the floor's normal impulse over the body's mass
} crmd_floor_motion;

// Friction spread over a face shares one limit between sliding and turning, so the two stop together, as a puck's do.
// This is the ellipsoid that approximates the limit surface of Goyal, Ruina and Papadopoulos.
static void crmd_apply_face_friction(crmd_floor_motion *motion, const crmd_floor *floor) {
    const float turning =
        motion->mass_over_inertia > 0 ? motion->yaw_rate * motion->yaw_rate / motion->mass_over_inertia : 0;
    const float fraction = crmd_remaining_fraction(crm_sqrt(crmd_length_squared(motion->velocity) + turning),
                                                   floor->friction * motion->normal_impulse);
    motion->velocity = crmd_scale(motion->velocity, fraction);
    if (motion->mass_over_inertia > 0) motion->yaw_rate *= fraction;
}

// Sliding friction removes the slip, and leaves the velocity at which the ball will roll. Only rolling resistance
// reduces that.
static void crmd_apply_ball_friction(crmd_floor_motion *motion, const crmd_floor *floor, float radius, crmd_vec *roll) {
    crmd_vec slip = crmd_sub(motion->velocity, *roll),
             rolling = crmd_add_scaled(motion->velocity, slip, -CRMD_SLIP_FRACTION);
    const float slipping = crmd_length(slip), limit = floor->friction * motion->normal_impulse / CRMD_SLIP_FRACTION;
    const float resistance =
        floor->rolling_resistance * motion->normal_impulse * crmd_remaining_fraction(limit, slipping);
    slip = crmd_scale(slip, crmd_remaining_fraction(slipping, limit));
    rolling = crmd_scale(rolling, crmd_remaining_fraction(crmd_length(rolling), resistance));
    motion->velocity = crmd_add_scaled(rolling, slip, CRMD_SLIP_FRACTION);
    *roll = crmd_sub(motion->velocity, slip);
    motion->yaw_rate *= crmd_remaining_fraction(
        crm_abs(motion->yaw_rate), floor->spin_friction * motion->normal_impulse * radius * motion->mass_over_inertia);
}

// The bicycle model: each axle bears half the weight, and stops its own sideways slip as far as friction allows.
static void crmd_apply_tire_friction(crmd_floor_motion *motion, const crmd_floor *floor, crmd_rot rot) {
    const crmd_spin axis = crmd_floor_axis();
    const crmd_vec forward = crmd_direction(crmd_along_floor(crmd_rotate(rot, crmd_unit(0))), crmd_unit(0));
    const crmd_vec left = crmd_spin_cross(axis, forward);
    const crm_sincos steering = crm_sin_cos(floor->steering);
    const crmd_vec sides[2] = {crmd_add_scaled(crmd_scale(left, steering.cos), forward, -steering.sin), left};
    const float levers[2] = {0.5f * floor->wheelbase * steering.cos, -0.5f * floor->wheelbase};
    const int axles = floor->wheelbase > 0 ? 2 : 1;
    const float limit = floor->friction * motion->normal_impulse / (float)axles;
    const float resistance = floor->rolling_resistance * motion->normal_impulse;

    const float ahead = crmd_dot(motion->velocity, forward);
    motion->velocity = crmd_add_scaled(motion->velocity, forward, -crm_clamp(ahead, -resistance, resistance));
    float impulses[2] = {0, 0};
    for (int i = 0; i < (axles > 1 ? 2 * CRMD_AXLE_ITERATIONS : 1); i++) {
        const float lever = levers[i % 2], slip = crmd_dot(motion->velocity, sides[i % 2]) + motion->yaw_rate * lever;
        const float total =
            crm_clamp(impulses[i % 2] - slip / (1 + motion->mass_over_inertia * lever * lever), -limit, limit);
        motion->velocity = crmd_add_scaled(motion->velocity, sides[i % 2], total - impulses[i % 2]);
        motion->yaw_rate += motion->mass_over_inertia * lever * (total - impulses[i % 2]);
        impulses[i % 2] = total;
    }
}

void crmd_apply_brakes(const crmd_world *world, int body, crmd_rot rot, float seconds, crmd_velocity *velocity,
                       crmd_vec *roll) {
    const crmd_effects *effects = &world->forces->effects[body];
    const crmd_floor *floor = &effects->floor;
    const crmd_body_record *record = &world->bodies.record[body];
    const crmd_inertia inverse_inertia = world->bodies.inverse_mass[body].angular;
    if (floor->footing != CRM_NO_FLOOR) {
        const crmd_spin axis = crmd_floor_axis();
        crmd_floor_motion motion = {crmd_along_floor(velocity->linear), crmd_spin_dot(velocity->angular, axis),
                                    record->mass.mass * crmd_spin_dot(axis, crmd_inertia_apply(inverse_inertia, axis)),
                                    seconds * (floor->gravity > 0 ? floor->gravity : CRMD_EARTH_GRAVITY * world->unit)};
        velocity->linear = crmd_sub(velocity->linear, motion.velocity);
        velocity->angular = crmd_spin_add_scaled(velocity->angular, axis, -motion.yaw_rate);
        if (floor->footing == CRM_FLOOR_SLIDING) crmd_apply_face_friction(&motion, floor);
        if (floor->footing == CRM_FLOOR_ROLLING)
            crmd_apply_ball_friction(
                &motion, floor, world->bodies.sweep[body].max_extent + world->bodies.sweep[body].convex_radius, roll);
        if (floor->footing == CRM_FLOOR_DRIVING) crmd_apply_tire_friction(&motion, floor, rot);
        velocity->linear = crmd_vec_unlocked(crmd_add(velocity->linear, motion.velocity), record->locks);
        velocity->angular = crmd_spin_add_scaled(velocity->angular, axis, motion.yaw_rate);
    }
    if (effects->brake > 0)
        velocity->linear =
            crmd_scale(velocity->linear, crmd_remaining_fraction(crmd_length(velocity->linear),
                                                                 effects->brake * seconds / record->mass.mass));
    const float squared = crmd_spin_dot(velocity->angular, velocity->angular);
    if (effects->brake_torque == 0 || squared == 0) return;
    const float inverse_moment =
        crmd_spin_dot(velocity->angular, crmd_inertia_apply(inverse_inertia, velocity->angular)) / squared;
    velocity->angular =
        crmd_spin_scale(velocity->angular,
                        crmd_remaining_fraction(crm_sqrt(squared), effects->brake_torque * seconds * inverse_moment));
}

crmd_rolling *crmd_rolling_of(const crmd_world *world, int body) {
    crmd_rolling *rolling = &world->forces->rolling[body];
    if (rolling->step != world->steps + 1) {
        const crmd_rolling fresh = {world->steps + 1, 0, world->forces->roll[body], world->forces->roll[body]};
        *rolling = fresh;
    }
    return rolling;
}

crmd_vec crmd_coasting_acceleration(const crmd_world *world, int body, crmd_rot rot, crmd_velocity velocity,
                                    double time) {
    const crmd_field_force *field = world->forces ? &world->bodies.field_force[body] : NULL;
    const float remaining = (float)((double)world->seconds - time);
    const float damping = world->bodies.load[body].linear_damping + (field ? field->linear_damping : 0);
    const crmd_vec free_acceleration = crmd_free_acceleration(world, body), before = velocity.linear;
    if (!field) return crmd_add_scaled(free_acceleration, before, -damping / (1 + damping * remaining));

    const crmd_vec driven =
        crmd_add(free_acceleration, crmd_vec_unlocked(field->drive, world->bodies.record[body].locks));
    const crmd_vec acceleration = crmd_scale(crmd_add_scaled(driven, before, -damping), 1 / (1 + damping * remaining));
    if (!crmd_effects_have_brakes(&world->forces->effects[body]) || remaining < CRMD_MIN_STEP) return acceleration;
    crmd_rolling *rolling = crmd_rolling_of(world, body);
    rolling->start = rolling->end =
        crmd_lerp(rolling->end, rolling->start, remaining / crm_max(world->seconds - rolling->since, remaining));
    rolling->since = (float)time;
    velocity.linear = crmd_add_scaled(before, acceleration, remaining);
    crmd_apply_brakes(world, body, rot, remaining, &velocity, &rolling->end);
    return crmd_scale(crmd_sub(velocity.linear, before), 1 / remaining);
}
