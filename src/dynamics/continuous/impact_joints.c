// A joint's rows are consecutive in the problem. Springs have no time to act in an impact.
#include "dynamics/continuous/impact_joints.h"

#include "base/assert.h"
#include "base/memory.h"
#include "dynamics/continuous/impulse_solver.h"
#include "dynamics/continuous/joint_rows.h"
#include "dynamics/joints/breaking.h"
#include "dynamics/joints/jacobian.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_layout.h"
#include "world/joint_records.h"
#include "world/records.h"
#include "world/tuning.h"

enum { CRMD_UNDO_ITERATIONS = 64 };

// The force, and the torque on b about its anchor, of a unit force on a row.
static crmd_velocity crmd_row_wrench(const crmd_world *world, const crmd_impulse_problem *problem,
                                     const crmd_joint_row *row) {
    const crmd_vec arm =
        crmd_rotate(problem->bodies[row->body[1]].frame.rot, world->joints.frames[row->joint].frame[1].position);
    const crmd_velocity wrench = {row->jacobian.linear,
                                  crmd_spin_sub(row->jacobian.angular[1], crmd_cross(arm, row->jacobian.linear))};
    return wrench;
}

// The part of a joint's load that is along a row of any length: its least squares fit.
static float crmd_row_load(const crmd_world *world, const crmd_joint_row *row) {
    const crmd_joint_reaction *reaction = &world->joints.forces[row->joint].reaction;
    const crmd_jacobian_row *jacobian = &row->jacobian;
    if (crmd_row_slides(world->joints.edge[row->joint].layout, row->index))
        return crmd_dot(jacobian->linear, reaction->load_force) *
               crm_inverse_or_zero(crmd_length_squared(jacobian->linear));
    return crmd_spin_dot(jacobian->angular[1], reaction->load_torque) *
           crm_inverse_or_zero(crmd_spin_dot(jacobian->angular[1], jacobian->angular[1]));
}

// A motor has had its turn to accelerate the row, in the solver. In an impact it only resists being driven further from
// its speed, with the part of its force that the joint's load leaves it.
static void crmd_bound_row_by_motor(const crmd_world *world, const crm_drive *drive, crmd_joint_row *row) {
    const crmd_joint_forces *forces = &world->joints.forces[row->joint];
    const crmd_jacobian_row *jacobian = &row->jacobian;
    float load = crmd_length_squared(jacobian->linear) > 0
                     ? crmd_dot(jacobian->linear, forces->reaction.load_force)
                     : crmd_spin_dot(jacobian->angular[1], forces->reaction.load_torque);
    if (crmd_joint_is_detailed(world->joints.edge[row->joint].layout.type)) load = crmd_row_load(world, row);
    const float used = load - forces->row[row->index].spring;
    row->max_impulse = CRMD_IMPACT_DURATION * crm_clamp(drive->motor_force - used, 0, drive->motor_force);
    row->min_impulse = -CRMD_IMPACT_DURATION * crm_clamp(drive->motor_force + used, 0, drive->motor_force);
    row->min_speed = crm_min(row->initial_speed, drive->motor_speed);
    row->max_speed = crm_max(row->initial_speed, drive->motor_speed);
}

CRM_INLINE float crmd_limit_tolerance(const crmd_world *world, const crmd_joint_row *row) {
    return CRMD_AT_LIMIT * (crmd_length_squared(row->jacobian.linear) > 0 ? world->unit : 1);
}

static void crmd_bound_row_by_drive(const crmd_world *world, const crm_drive *drive, crmd_joint_row *row) {
    row->low = drive->low;
    row->high = drive->high;
    row->min_speed = -CRM_HUGE;
    row->max_speed = CRM_HUGE;
    if (drive->motor_force > 0) crmd_bound_row_by_motor(world, drive, row);
    const float tolerance = crmd_limit_tolerance(world, row);
    // A motor that is driving the row away from a limit holds it before the limit does.
    const bool at_low = row->jacobian.position < drive->low + tolerance &&
                        row->min_speed <= tolerance / CRMD_IMPACT_DURATION,
               at_high = row->jacobian.position > drive->high - tolerance &&
                         row->max_speed >= -tolerance / CRMD_IMPACT_DURATION;
    if (at_low) row->max_impulse = CRM_HUGE;
    if (at_high) row->min_impulse = -CRM_HUGE;
    if (at_low || at_high) {
        row->min_speed = at_low ? 0 : crm_min(row->min_speed, 0);
        row->max_speed = at_high ? 0 : crm_max(row->max_speed, 0);
    } else if (drive->motor_force > 0) {
        row->driven_speed = crm_clamp(0, row->min_speed, row->max_speed);
        row->initial_speed -= row->driven_speed;
        row->min_speed -= row->driven_speed;
        row->max_speed -= row->driven_speed;
    }
}

CRM_INLINE crm_drive crmd_joint_row_drive(const crmd_world *world, const crmd_joint_row *row) {
    return crmd_row_drive(world, row->joint, row->index);
}

// Gives a row no impulse, and the bounds for its bodies' present velocities.
static void crmd_reset_joint_row(const crmd_world *world, const crmd_impulse_problem *problem, crmd_joint_row *row) {
    row->impulse = row->driven_speed = 0;
    crmd_joint_row_prepare(problem, row);
    if (row->locked) return;
    const crm_drive drive = crmd_joint_row_drive(world, row);
    crmd_bound_row_by_drive(world, &drive, row);
}

void crmd_add_joint_rows(const crmd_world *world, crmd_impulse_problem *problem, int joint, int a, int b) {
    const crmd_row_layout layout = world->joints.edge[joint].layout;
    crmd_jacobian_row rows[CRMD_JOINT_ROWS];
    crmd_compute_jacobian(world, joint, layout, problem->bodies[a].frame, problem->bodies[b].frame, rows);
    for (int i = 0; i < layout.rows; i++) {
        if (i >= layout.locked) {
            const crm_drive drive = crmd_row_drive(world, joint, i);
            if (drive.high >= CRM_HUGE && drive.motor_force == 0) continue;
        }
        CRM_ASSERT(problem->joint_row_count < CRMD_MAX_IMPACT_JOINT_ROWS);
        crmd_joint_row *row = &problem->joint_rows[problem->joint_row_count++];
        CRM_CLEAR(*row);
        row->jacobian = rows[i];
        row->joint = joint;
        row->index = i;
        row->locked = i < layout.locked;
        row->body[0] = a;
        row->body[1] = b;
        crmd_reset_joint_row(world, problem, row);
    }
}

// The speed that a row had before its limit stopped it later in the step, or else zero. It is known only for a joint to
// something static or kinematic, on a body that is still on the solver's path.
static float crmd_speed_before_limit(const crmd_world *world, const crmd_joint_row *row, float remaining) {
    const crmd_body_table *bodies = &world->bodies;
    const crmd_joint_edge *joint_edge = &world->joints.edge[row->joint];
    const int a = joint_edge->body[0], b = joint_edge->body[1];
    if (row->locked || row->high >= CRM_HUGE || joint_edge->dynamic_sides == CRMD_BOTH_DYNAMIC ||
        bodies->trajectory[a] || bodies->trajectory[b] || !(remaining > 0))
        return 0;
    crmd_jacobian_row at_end[CRMD_JOINT_ROWS];
    crmd_compute_jacobian(world, row->joint, joint_edge->layout, bodies->transform[a], bodies->transform[b], at_end);
    const float end = at_end[row->index].position, travel = end - row->jacobian.position;
    const float tolerance = crmd_limit_tolerance(world, row),
                start_speed =
                    crmd_jacobian_row_speed(&row->jacobian, &bodies->start_velocity[a], &bodies->start_velocity[b]);
    if (travel > tolerance && end > row->high - tolerance) return crm_max(start_speed, travel / remaining);
    if (travel < -tolerance && end < row->low + tolerance) return crm_min(start_speed, travel / remaining);
    return 0;
}

bool crmd_joint_reached_limit(const crmd_world *world, int joint) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const crmd_dframe *start = world->bodies.start_transform;
    crmd_jacobian_row rows[CRMD_JOINT_ROWS];
    crmd_compute_jacobian(world, joint, joint_edge->layout, start[joint_edge->body[0]], start[joint_edge->body[1]],
                          rows);
    crmd_joint_row row;
    CRM_CLEAR(row);
    row.joint = joint;
    for (row.index = joint_edge->layout.locked; row.index < joint_edge->layout.rows; row.index++) {
        const crm_drive drive = crmd_joint_row_drive(world, &row);
        row.jacobian = rows[row.index];
        row.low = drive.low;
        row.high = drive.high;
        if (crmd_speed_before_limit(world, &row, world->seconds) != 0) return true;
    }
    return false;
}

// Solves the joints alone, and starts their rows afresh from the result.
static void crmd_apply_joint_rows(const crmd_world *world, crmd_impulse_problem *problem) {
    crmd_factor_joint_rows(problem, CRMD_JOINT_ROW_COMPLIANCE);
    crmd_iterate_impulses(problem, false, CRMD_UNDO_ITERATIONS);
    for (int i = 0; i < problem->joint_row_count; i++) crmd_reset_joint_row(world, problem, &problem->joint_rows[i]);
}

// First each such row gets the speed that it surely had, and then whatever more its motor can give it.
void crmd_undo_limit_stops(const crmd_world *world, crmd_impulse_problem *problem, float remaining) {
    bool stopped[CRMD_MAX_IMPACT_JOINT_ROWS], any = false;
    for (int i = 0; i < problem->joint_row_count; i++) {
        crmd_joint_row *row = &problem->joint_rows[i];
        const float speed = crmd_speed_before_limit(world, row, remaining);
        any |= stopped[i] = speed != 0;
        if (!stopped[i]) continue;
        row->min_speed = row->max_speed = speed - row->driven_speed;
        row->min_impulse = -CRM_HUGE;
        row->max_impulse = CRM_HUGE;
    }
    if (!any) return;
    crmd_apply_joint_rows(world, problem);
    for (int i = 0; i < problem->joint_row_count; i++) {
        crmd_joint_row *row = &problem->joint_rows[i];
        if (!stopped[i]) continue;
        const crm_drive drive = crmd_joint_row_drive(world, row);
        if (drive.motor_force == 0 || drive.motor_speed * (row->initial_speed + row->driven_speed) <= 0) continue;
        row->min_speed = row->max_speed = drive.motor_speed - row->driven_speed;
        row->max_impulse = CRMD_IMPACT_DURATION * drive.motor_force;
        row->min_impulse = -row->max_impulse;
    }
    crmd_apply_joint_rows(world, problem);
}

// The rows of one joint, and what their impulses add up to.
typedef struct crmd_impact_joint {
    int joint, first, end;
    crmd_velocity impulse; // on b, about its anchor
    crmd_velocity load;    // with that
} crmd_impact_joint;

static crmd_impact_joint crmd_impact_joint_at(const crmd_world *world, const crmd_impulse_problem *problem, int first) {
    crmd_impact_joint sum;
    CRM_CLEAR(sum);
    sum.joint = problem->joint_rows[first].joint;
    for (sum.first = sum.end = first; sum.end < problem->joint_row_count; sum.end++) {
        const crmd_joint_row *row = &problem->joint_rows[sum.end];
        if (row->joint != sum.joint) break;
        const crmd_velocity wrench = crmd_row_wrench(world, problem, row);
        sum.impulse.linear = crmd_add_scaled(sum.impulse.linear, wrench.linear, row->impulse);
        sum.impulse.angular = crmd_spin_add_scaled(sum.impulse.angular, wrench.angular, row->impulse);
    }
    const crmd_joint_reaction *reaction = &world->joints.forces[sum.joint].reaction;
    const float rate = world->joints.edge[sum.joint].broken ? 0 : 1 / CRMD_IMPACT_DURATION;
    sum.load.linear = crmd_add_scaled(reaction->load_force, sum.impulse.linear, rate);
    sum.load.angular = crmd_spin_add_scaled(reaction->load_torque, sum.impulse.angular, rate);
    return sum;
}

static float crmd_impact_overload(const crmd_world *world, const crmd_impact_joint *joint) {
    if (world->joints.edge[joint->joint].broken) return 0;
    return crmd_joint_overload(world, joint->joint, joint->load.linear, joint->load.angular);
}

static void crmd_break_impact_joint(crmd_world *world, crmd_impulse_problem *problem, const crmd_impact_joint *joint) {
    crmd_joint_reaction *reaction = &world->joints.forces[joint->joint].reaction;
    const float before = crmd_joint_overload(world, joint->joint, reaction->load_force, reaction->load_torque);
    const float borne =
        before < 1 ? CRMD_BORNE_SHARE * (1 - before) / (crmd_impact_overload(world, joint) - before) : 0;
    for (crmd_joint_row *row = &problem->joint_rows[joint->first]; row < &problem->joint_rows[joint->end]; row++) {
        row->min_impulse = row->max_impulse = borne * row->impulse;
        row->low = -CRM_HUGE;
        row->high = CRM_HUGE;
        row->locked = false;
    }
    reaction->load_force = joint->load.linear;
    reaction->load_torque = joint->load.angular;
    crmd_mark_joint_broken(world, joint->joint);
}

bool crmd_break_impact_joints(crmd_world *world, crmd_impulse_problem *problem, int round) {
    float worst = 1;
    for (int row = 0; row < problem->joint_row_count;) {
        const crmd_impact_joint joint = crmd_impact_joint_at(world, problem, row);
        const float overload = crmd_impact_overload(world, &joint);
        if (overload > worst) worst = crm_min(overload, CRM_HUGE);
        row = joint.end;
    }
    for (int row = 0; row < problem->joint_row_count && worst > 1;) {
        const crmd_impact_joint joint = crmd_impact_joint_at(world, problem, row);
        if (crmd_impact_overload(world, &joint) > crmd_breaking_overload(worst, round))
            crmd_break_impact_joint(world, problem, &joint);
        row = joint.end;
    }
    return worst > 1;
}

void crmd_commit_joint_impulses(crmd_world *world, crmd_impulse_problem *problem) {
    for (int row = 0; row < problem->joint_row_count;) {
        const crmd_impact_joint joint = crmd_impact_joint_at(world, problem, row);
        crmd_joint_reaction *reaction = &world->joints.forces[joint.joint].reaction;
        reaction->force = crmd_add_scaled(reaction->force, joint.impulse.linear, 1 / world->seconds);
        reaction->torque = crmd_spin_add_scaled(reaction->torque, joint.impulse.angular, 1 / world->seconds);
        reaction->load_force = joint.load.linear;
        reaction->load_torque = joint.load.angular;
        row = joint.end;
    }
    for (crmd_joint_row *row = problem->joint_rows; row < problem->joint_rows + problem->joint_row_count; row++) {
        if ((row->impulse > 0 ? row->max_impulse : -row->min_impulse) < CRM_HUGE) row->impulse = 0;
        row->min_impulse = -CRM_HUGE;
        row->max_impulse = CRM_HUGE;
    }
}
