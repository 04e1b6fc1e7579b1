// Implements brakes.h.
#include "dynamics/brakes.h"

#include "math/frame.h"
#include "world/tuning.h"

// m/s^2 that press a body to a floor that is not drawn.
#define CRMD_FLOOR_GRAVITY 9.81f

// Of a solid ball's slip over the floor: the share that friction takes from its velocity, and not from its roll.
#define CRMD_SLIP_SHARE (2 / 7.0f)

// Two axles disturb each other's grip, less with each round.
enum { CRMD_AXLE_ROUNDS = 4 };

CRM_INLINE crmd_spin crmd_floor_axis(void) { return crmd_spin_unit(CRMD_SPIN_AXES / 2); }

// A body's motion in the floor, while friction works on it.
typedef struct crmd_skid {
    crmd_vec velocity;
    float turn;     // rad/s
    float agility;  // its mass over its moment of inertia, or zero if it cannot turn
    float pressure; // m/s: the floor's impulse over the body's mass
} crmd_skid;

// Friction spread over a face shares one limit between sliding and turning, so the two stop together, as a puck's do.
// This is the ellipsoid that approximates the limit surface of Goyal, Ruina and Papadopoulos.
static void crmd_skid_flat(crmd_skid *skid, const crmd_floor *floor) {
    const float turning = skid->agility > 0 ? skid->turn * skid->turn / skid->agility : 0;
    const float left =
        crmd_share_left(crm_sqrt(crmd_length_squared(skid->velocity) + turning), floor->friction * skid->pressure);
    skid->velocity = crmd_scale(skid->velocity, left);
    if (skid->agility > 0) skid->turn *= left;
}

// Sliding takes away the slip and leaves the speed at which the ball will roll; only rolling resistance takes that.
static void crmd_skid_ball(crmd_skid *skid, const crmd_floor *floor, float radius, crmd_vec *roll) {
    crmd_vec slip = crmd_sub(skid->velocity, *roll), rolling = crmd_add_scaled(skid->velocity, slip, -CRMD_SLIP_SHARE);
    const float slipping = crmd_length(slip), grip = floor->friction * skid->pressure / CRMD_SLIP_SHARE;
    const float resistance = floor->rolling_resistance * skid->pressure * crmd_share_left(grip, slipping);
    slip = crmd_scale(slip, crmd_share_left(slipping, grip));
    rolling = crmd_scale(rolling, crmd_share_left(crmd_length(rolling), resistance));
    skid->velocity = crmd_add_scaled(rolling, slip, CRMD_SLIP_SHARE);
    *roll = crmd_sub(skid->velocity, slip);
    skid->turn *= crmd_share_left(crm_abs(skid->turn), floor->spin_friction * skid->pressure * radius * skid->agility);
}

// The bicycle model: each axle bears half the weight, and stops its own sideways slip as far as its grip goes.
static void crmd_skid_tires(crmd_skid *skid, const crmd_floor *floor, crmd_rot rot) {
    const crmd_spin axis = crmd_floor_axis();
    const crmd_vec forward = crmd_direction(crmd_along_floor(crmd_rotate(rot, crmd_unit(0))), crmd_unit(0));
    const crmd_vec left = crmd_spin_cross(axis, forward);
    const crm_sincos steering = crm_sin_cos(floor->steering);
    const crmd_vec sides[2] = {crmd_add_scaled(crmd_scale(left, steering.cos), forward, -steering.sin), left};
    const float levers[2] = {0.5f * floor->wheelbase * steering.cos, -0.5f * floor->wheelbase};
    const int axles = floor->wheelbase > 0 ? 2 : 1;
    const float grip = floor->friction * skid->pressure / (float)axles;
    const float resistance = floor->rolling_resistance * skid->pressure;

    const float ahead = crmd_dot(skid->velocity, forward);
    skid->velocity = crmd_add_scaled(skid->velocity, forward, -crm_clamp(ahead, -resistance, resistance));
    float given[2] = {0, 0};
    for (int i = 0; i < (axles > 1 ? 2 * CRMD_AXLE_ROUNDS : 1); i++) {
        const float lever = levers[i % 2], slip = crmd_dot(skid->velocity, sides[i % 2]) + skid->turn * lever;
        const float total = crm_clamp(given[i % 2] - slip / (1 + skid->agility * lever * lever), -grip, grip);
        skid->velocity = crmd_add_scaled(skid->velocity, sides[i % 2], total - given[i % 2]);
        skid->turn += skid->agility * lever * (total - given[i % 2]);
        given[i % 2] = total;
    }
}

void crmd_apply_brakes(const crmd_world *world, int body, crmd_rot rot, float seconds, crmd_velocity *motion,
                       crmd_vec *roll) {
    const crmd_effects *effects = &world->forces->effects[body];
    const crmd_floor *floor = &effects->floor;
    const crmd_body_record *record = &world->bodies.record[body];
    const crmd_inertia inverse_inertia = world->bodies.inverse_mass[body].angular;
    if (floor->footing != CRM_NO_FLOOR) {
        const crmd_spin axis = crmd_floor_axis();
        crmd_skid skid = {crmd_along_floor(motion->linear), crmd_spin_dot(motion->angular, axis),
                          record->mass.mass * crmd_spin_dot(axis, crmd_inertia_apply(inverse_inertia, axis)),
                          seconds * (floor->gravity > 0 ? floor->gravity : CRMD_FLOOR_GRAVITY * world->unit)};
        motion->linear = crmd_sub(motion->linear, skid.velocity);
        motion->angular = crmd_spin_add_scaled(motion->angular, axis, -skid.turn);
        if (floor->footing == CRM_FLOOR_SLIDING) crmd_skid_flat(&skid, floor);
        if (floor->footing == CRM_FLOOR_ROLLING)
            crmd_skid_ball(&skid, floor, world->bodies.sweep[body].max_extent + world->bodies.sweep[body].convex_radius,
                           roll);
        if (floor->footing == CRM_FLOOR_DRIVING) crmd_skid_tires(&skid, floor, rot);
        motion->linear = crmd_vec_unlocked(crmd_add(motion->linear, skid.velocity), record->locks);
        motion->angular = crmd_spin_add_scaled(motion->angular, axis, skid.turn);
    }
    if (effects->brake > 0)
        motion->linear = crmd_scale(
            motion->linear, crmd_share_left(crmd_length(motion->linear), effects->brake * seconds / record->mass.mass));
    const float squared = crmd_spin_dot(motion->angular, motion->angular);
    if (effects->brake_torque == 0 || squared == 0) return;
    const float ease = crmd_spin_dot(motion->angular, crmd_inertia_apply(inverse_inertia, motion->angular)) / squared;
    motion->angular =
        crmd_spin_scale(motion->angular, crmd_share_left(crm_sqrt(squared), effects->brake_torque * seconds * ease));
}

crmd_rolling *crmd_rolling_of(const crmd_world *world, int body) {
    crmd_rolling *rolling = &world->forces->rolling[body];
    if (rolling->step != world->steps + 1) {
        const crmd_rolling fresh = {world->steps + 1, 0, world->forces->roll[body], world->forces->roll[body]};
        *rolling = fresh;
    }
    return rolling;
}

crmd_vec crmd_coasting_acceleration(const crmd_world *world, int body, crmd_rot rot, crmd_velocity motion,
                                    double time) {
    const crmd_field_force *pull = world->forces ? &world->bodies.field_force[body] : NULL;
    const float left = (float)((double)world->seconds - time);
    const float damping = world->bodies.load[body].linear_damping + (pull ? pull->linear_damping : 0);
    const crmd_vec unhindered = crmd_free_acceleration(world, body), before = motion.linear;
    if (!pull) return crmd_add_scaled(unhindered, before, -damping / (1 + damping * left));

    const crmd_vec driven = crmd_add(unhindered, crmd_vec_unlocked(pull->drive, world->bodies.record[body].locks));
    const crmd_vec acceleration = crmd_scale(crmd_add_scaled(driven, before, -damping), 1 / (1 + damping * left));
    if (!crmd_effects_have_brakes(&world->forces->effects[body]) || left < CRMD_MIN_STEP) return acceleration;
    crmd_rolling *rolling = crmd_rolling_of(world, body);
    rolling->start = rolling->end =
        crmd_lerp(rolling->end, rolling->start, left / crm_max(world->seconds - rolling->since, left));
    rolling->since = (float)time;
    motion.linear = crmd_add_scaled(before, acceleration, left);
    crmd_apply_brakes(world, body, rot, left, &motion, &rolling->end);
    return crmd_scale(crmd_sub(motion.linear, before), 1 / left);
}
