// Implements drives.h.
#include "dynamics/joints/drives.h"

#include "world/joint_records.h"

void crmd_load_drives(const crmd_world *world, const crmd_step_context *context, const int joint[CRM_LANES], int type,
                      int row, crmd_drive_x8 *drives) {
    enum { TARGET, FREQUENCY, RATIO, SPRING_FORCE, SPEED, MOTOR_FORCE, LOW, HIGH, FIELDS };
    float fields[FIELDS][CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const crm_drive drive = crmd_row_drive(&world->joints.setting[joint[lane]], type, row);
        const bool natural = type == CRM_DISTANCE_JOINT && drive.target == 0;
        fields[TARGET][lane] = natural ? world->joints.frames[joint[lane]].length : drive.target;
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
    drives->max_grab = crm_lanes_scale(crm_lanes_load(fields[SPRING_FORCE]), context->h);
    drives->max_spring = type == CRM_GRAB_JOINT ? crm_lanes_splat(CRM_HUGE) : drives->max_grab;
    drives->speed = crm_lanes_load(fields[SPEED]);
    drives->max_motor = crm_lanes_scale(crm_lanes_load(fields[MOTOR_FORCE]), context->h);
    drives->low = crm_lanes_load(fields[LOW]);
    drives->high = crm_lanes_load(fields[HIGH]);
    drives->springs = crm_lanes_bits(crm_lanes_positive(omega)) != 0;
    drives->motors = crm_lanes_bits(crm_lanes_positive(drives->max_motor)) != 0;
    drives->limits = crm_lanes_bits(crm_lanes_less(drives->high, crm_lanes_splat(CRM_HUGE))) != 0;
}

// The impulse that a spring wants. One that is slow against the substep is taken explicitly, which keeps its energy,
// and a stiff one implicitly, which is stable.
CRM_INLINE crm_lanes crmd_spring_impulse(const crmd_drive_x8 *drives, const crmd_step_context *context,
                                         crm_lanes position, crm_lanes speed, crm_lanes give) {
    const crm_lanes ahead = crm_lanes_scale(drives->stiffness, context->h), haste = crm_lanes_mul(ahead, give);
    const crm_lanes damping =
        crm_lanes_add_mul(drives->damping, ahead, crm_lanes_div(haste, crm_lanes_offset(haste, 1)));
    const crm_lanes pull = crm_lanes_mul(drives->stiffness, crm_lanes_sub(drives->target, position));
    return crm_lanes_div(crm_lanes_sub_mul(pull, damping, crm_lanes_sub_mul(speed, give, drives->spring)),
                         crm_lanes_offset(crm_lanes_mul(damping, give), 1));
}

// A row may close the gap to its limit in a substep, and no more. `soft` also pushes it back from past the limit.
CRM_INLINE crm_lanes crmd_limit_impulse(const crmd_drive_x8 *drives, const crmd_step_context *context,
                                        crm_lanes position, crm_lanes speed, crm_lanes mass, bool soft) {
    const crm_lanes zero = crm_lanes_zero(), below = crm_lanes_sub(drives->low, position),
                    above = crm_lanes_sub(position, drives->high), past = crm_lanes_max(below, above);
    const crm_lanes inside = crm_lanes_less(past, zero);
    const crm_lanes back = crm_lanes_scale(crm_lanes_max(past, zero), soft ? context->limit_softness.bias_rate : 0);
    const crm_lanes slowest =
        crm_lanes_select(crm_lanes_less(below, zero), crm_lanes_scale(below, context->inv_h), back);
    const crm_lanes fastest =
        crm_lanes_neg(crm_lanes_select(crm_lanes_less(above, zero), crm_lanes_scale(above, context->inv_h), back));
    const crm_lanes least = crm_lanes_add_mul(drives->limit, mass, crm_lanes_sub(slowest, speed));
    const crm_lanes most = crm_lanes_add_mul(drives->limit, mass, crm_lanes_sub(fastest, speed));
    const crm_lanes impulse = crm_lanes_clamp(zero, least, most);
    const float firmness = soft ? context->limit_softness.mass_scale : 1, held = soft ? 1 - CRMD_TREE_COMPLIANCE : 1;
    return crm_lanes_select(inside, impulse,
                            crm_lanes_mul(impulse, crm_lanes_select(drives->limit_active, crm_lanes_splat(held),
                                                                    crm_lanes_splat(firmness))));
}

crm_lanes crmd_solve_drives(crmd_drive_x8 *drives, const crmd_step_context *context, crm_lanes position,
                            crm_lanes speed, crm_lanes mass, bool soft) {
    const crm_lanes give = crm_lanes_inverse(mass);
    crm_lanes added = crm_lanes_zero();
    if (drives->springs && soft) {
        const crm_lanes spring =
            crm_lanes_within(crmd_spring_impulse(drives, context, position, speed, give), drives->max_spring);
        added = crm_lanes_sub(spring, drives->spring);
        drives->spring = spring;
    }
    if (drives->motors) {
        const crm_lanes lack =
            crm_lanes_sub(crmd_motor_speed(drives, context, position), crm_lanes_add_mul(speed, give, added));
        const crm_lanes motor = crm_lanes_within(crm_lanes_add_mul(drives->motor, mass, lack), drives->max_motor);
        added = crm_lanes_add(added, crm_lanes_sub(motor, drives->motor));
        drives->motor = motor;
    }
    if (drives->limits) {
        const crm_lanes limit =
            crmd_limit_impulse(drives, context, position, crm_lanes_add_mul(speed, give, added), mass, soft);
        added = crm_lanes_add(added, crm_lanes_sub(limit, drives->limit));
        drives->limit = limit;
    }
    return added;
}
