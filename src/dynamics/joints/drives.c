// Each drive clamps its own accumulated impulse. Below, h is the substep, x and v are the position and speed of the
// row, m is its effective mass, and w = 1 / m.
#include "dynamics/joints/drives.h"

#include "base/assert.h"
#include "world/joint_kinds.h"
#include "world/joint_layout.h"
#include "world/joint_records.h"

// A motor is strong if it can change its row's speed by this many m/s or rad/s in a substep, and a spring if it damps
// with this fraction of the row's effective mass.
#define CRMD_STRONG_MOTOR_SPEED 1.0f
#define CRMD_STRONG_SPRING_DAMPING 0.25f

void crmd_load_drives(const crmd_world *world, const crmd_step_context *context, const int joint[CRM_LANES], int type,
                      int row, crmd_drive_x8 *drives) {
    CRM_ASSERT(row >= 0 && row < CRMD_JOINT_ROWS);
    enum { TARGET, FREQUENCY, RATIO, SPRING_FORCE, SPEED, MOTOR_FORCE, LOW, HIGH, FIELDS };
    float fields[FIELDS][CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const crm_drive drive = crmd_row_drive(world, joint[lane], row);
        const bool rests_at_initial_length = crmd_joint_has(type, CRMD_JOINT_SLIDE_IS_LENGTH) && drive.target == 0;
        fields[TARGET][lane] = rests_at_initial_length ? world->joints.frames[joint[lane]].length : drive.target;
        fields[FREQUENCY][lane] = drive.frequency;
        fields[RATIO][lane] = drive.damping_ratio;
        fields[SPRING_FORCE][lane] = drive.spring_force > 0 ? drive.spring_force : CRM_HUGE;
        fields[SPEED][lane] = drive.motor_speed;
        fields[MOTOR_FORCE][lane] = drive.motor_force;
        fields[LOW][lane] = drive.low;
        fields[HIGH][lane] = drive.high;
    }
    const crm_lanes omega = crm_lanes_scale(crm_lanes_load(fields[FREQUENCY]), 2 * CRM_PI);
    drives->target = crm_lanes_load(fields[TARGET]);
    drives->stiffness = crm_lanes_scale(crm_lanes_mul(omega, omega), context->h);
    drives->damping = crm_lanes_scale(crm_lanes_mul(omega, crm_lanes_load(fields[RATIO])), 2 * context->h);
    drives->max_spring_vector = crm_lanes_scale(crm_lanes_load(fields[SPRING_FORCE]), context->h);
    drives->max_spring =
        crmd_joint_has(type, CRMD_JOINT_VECTOR_FORCE_LIMIT) ? crm_lanes_splat(CRM_HUGE) : drives->max_spring_vector;
    drives->max_active_spring =
        crmd_joint_has(type, CRMD_JOINT_VECTOR_FORCE_LIMIT) ? crm_lanes_zero() : drives->max_spring;
    drives->motor_speed = crm_lanes_load(fields[SPEED]);
    drives->max_motor = crm_lanes_scale(crm_lanes_load(fields[MOTOR_FORCE]), context->h);
    drives->low = crm_lanes_load(fields[LOW]);
    drives->high = crm_lanes_load(fields[HIGH]);
    drives->spring_active = drives->motor_active = drives->limit_active = drives->elastic = crm_lanes_zero();
    drives->any_spring = crm_lanes_bits(crm_lanes_positive(omega)) != 0;
    drives->any_motor = crm_lanes_bits(crm_lanes_positive(drives->max_motor)) != 0;
    drives->any_limit = crm_lanes_bits(crm_lanes_less(drives->high, crm_lanes_splat(CRM_HUGE))) != 0;
}

CRM_INLINE crm_lanes crmd_spring_impulse(const crmd_drive_x8 *drives, const crmd_step_context *context, crm_lanes speed,
                                         crm_lanes inverse_mass) {
    const crm_lanes damping = crmd_spring_damping(drives, context, inverse_mass);
    return crm_lanes_div(
        crm_lanes_sub_mul(drives->elastic, damping, crm_lanes_sub_mul(speed, inverse_mass, drives->spring)),
        crm_lanes_offset(crm_lanes_mul(damping, inverse_mass), 1));
}

// A limit is active while it bears a load. A motor or a spring is while it is within its force, if it is strong: an
// iteration sees only the lighter side of its joint, and with a warm start a strong one would then ring.
crm_lanes crmd_activate_drives(crmd_drive_x8 *drives, const crmd_step_context *context, crm_lanes position,
                               crm_lanes effective_mass, float unit) {
    const crm_lanes zero = crm_lanes_zero();
    const crm_lanes low = crm_lanes_less(position, crm_lanes_offset(drives->low, CRMD_AT_LIMIT * unit));
    const crm_lanes high = crm_lanes_less(crm_lanes_offset(drives->high, -CRMD_AT_LIMIT * unit), position);
    crm_lanes rigid = drives->limit_active = crm_lanes_or(crm_lanes_and(low, crm_lanes_positive(drives->limit)),
                                                          crm_lanes_and(high, crm_lanes_less(drives->limit, zero)));
    if (drives->any_motor) {
        const crm_lanes strong =
            crm_lanes_less(crm_lanes_scale(effective_mass, CRMD_STRONG_MOTOR_SPEED * unit), drives->max_motor);
        drives->motor_active = crm_lanes_select(
            rigid, zero, crm_lanes_and(strong, crm_lanes_less(crm_lanes_abs(drives->motor), drives->max_motor)));
        rigid = crm_lanes_or(rigid, drives->motor_active);
    }
    if (!drives->any_spring) return crm_lanes_keep(rigid, effective_mass);
    const crm_lanes damping = crmd_spring_damping(drives, context, crm_lanes_inverse(effective_mass));
    const crm_lanes strong = crm_lanes_less(crm_lanes_scale(effective_mass, CRMD_STRONG_SPRING_DAMPING), damping);
    drives->spring_active = crm_lanes_select(
        rigid, zero, crm_lanes_and(strong, crm_lanes_less(crm_lanes_abs(drives->spring), drives->max_active_spring)));
    const crm_lanes in_series =
        crm_lanes_ratio(crm_lanes_mul(damping, effective_mass), crm_lanes_add(damping, effective_mass));
    return crm_lanes_select(rigid, effective_mass, crm_lanes_keep(drives->spring_active, in_series));
}

// An active drive is not clamped, since the rest of the tree takes it for an equality. If it gave way here, the tree
// would hold it at whatever speed it had, and so do work. Past its bounds, it is not active in the next relax pass.
CRM_INLINE crm_lanes crmd_clamp_unless_active(crm_lanes impulse, crm_lanes bound, crm_lanes active) {
    return crm_lanes_select(active, impulse, crm_lanes_clamp_abs(impulse, bound));
}

// The accumulated impulse P of the limits: the one nearest to zero that leaves the speed in a range.
//
//     P = clamp(0, P_old + m (min_speed - v), P_old + m (max_speed - v))
//
// Within the limits the constraint is speculative: the range is (low - x) / h to (high - x) / h. Past one, that end of
// the range is zero, or with `use_bias` the speed of a soft constraint that pushes the row back. An active limit is
// then as stiff as a locked row of a tree.
CRM_INLINE crm_lanes crmd_limit_impulse(const crmd_drive_x8 *drives, const crmd_step_context *context,
                                        crm_lanes position, crm_lanes speed, crm_lanes effective_mass, bool use_bias) {
    const crm_lanes zero = crm_lanes_zero(), below = crm_lanes_sub(drives->low, position),
                    above = crm_lanes_sub(position, drives->high), violation = crm_lanes_max(below, above);
    const crm_lanes inside = crm_lanes_less(violation, zero);
    const crm_lanes bias =
        crm_lanes_scale(crm_lanes_max(violation, zero), use_bias ? context->limit_softness.bias_rate : 0);
    const crm_lanes min_speed =
        crm_lanes_select(crm_lanes_less(below, zero), crm_lanes_scale(below, context->inv_h), bias);
    const crm_lanes max_speed =
        crm_lanes_neg(crm_lanes_select(crm_lanes_less(above, zero), crm_lanes_scale(above, context->inv_h), bias));
    const crm_lanes min_impulse = crm_lanes_add_mul(drives->limit, effective_mass, crm_lanes_sub(min_speed, speed));
    const crm_lanes max_impulse = crm_lanes_add_mul(drives->limit, effective_mass, crm_lanes_sub(max_speed, speed));
    const crm_lanes impulse =
        crm_lanes_select(drives->limit_active, crm_lanes_select(crm_lanes_less(above, below), min_impulse, max_impulse),
                         crm_lanes_clamp(zero, min_impulse, max_impulse));
    const float soft_scale = use_bias ? context->limit_softness.mass_scale : 1;
    const float active_scale = use_bias ? 1 - CRMD_TREE_COMPLIANCE : 1;
    return crm_lanes_select(inside, impulse,
                            crm_lanes_mul(impulse, crm_lanes_select(drives->limit_active, crm_lanes_splat(active_scale),
                                                                    crm_lanes_splat(soft_scale))));
}

crm_lanes crmd_solve_drives(crmd_drive_x8 *drives, const crmd_step_context *context, crm_lanes position,
                            crm_lanes speed, crm_lanes effective_mass, bool use_bias) {
    const crm_lanes inverse_mass = crm_lanes_inverse(effective_mass);
    crm_lanes delta = crm_lanes_zero();
    if (drives->any_spring) {
        if (use_bias) drives->elastic = crmd_elastic_impulse(drives, position);
        const crm_lanes solved = crmd_spring_impulse(drives, context, speed, inverse_mass);
        const crm_lanes spring = crm_lanes_select(
            drives->spring_active, solved, crm_lanes_clamp_abs(use_bias ? solved : drives->spring, drives->max_spring));
        delta = crm_lanes_sub(spring, drives->spring);
        drives->spring = spring;
    }
    if (drives->any_motor) {
        const crm_lanes speed_error = crm_lanes_sub(crmd_motor_target_speed(drives, context, position),
                                                    crm_lanes_add_mul(speed, inverse_mass, delta));
        const crm_lanes motor = crmd_clamp_unless_active(crm_lanes_add_mul(drives->motor, effective_mass, speed_error),
                                                         drives->max_motor, drives->motor_active);
        delta = crm_lanes_add(delta, crm_lanes_sub(motor, drives->motor));
        drives->motor = motor;
    }
    if (drives->any_limit) {
        const crm_lanes limit = crmd_limit_impulse(
            drives, context, position, crm_lanes_add_mul(speed, inverse_mass, delta), effective_mass, use_bias);
        delta = crm_lanes_add(delta, crm_lanes_sub(limit, drives->limit));
        drives->limit = limit;
    }
    return delta;
}
