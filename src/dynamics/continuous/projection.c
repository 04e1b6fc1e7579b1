// Implements projection.h.
//
// A flight is straight, while a limb that swings goes round. So the bodies are sent along a chord, to where their
// joints are closed again, and are aimed afresh when they get there. The aim moves them, but is no part of their
// velocity: a whip would gain energy from it.
#include "dynamics/continuous/projection.h"

#include "base/memory.h"
#include "dynamics/continuous/impulse_solver.h"
#include "dynamics/continuous/joint_rows.h"
#include "dynamics/joints/jacobian.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_records.h"
#include "world/records.h"
#include "world/tuning.h"

// Radians that a limb turns along one chord, and the most chords in a step.
#define CRMD_CHORD_ANGLE 0.3f
#define CRMD_MOST_CHORDS 32.0f

// In slops: the most of an existing gap that a chord closes.
#define CRMD_CHORD_CORRECTION 40.0f

// In slops, and in radians: an error at the end of a chord that is left to the solver.
#define CRMD_CHORD_ERROR 0.5f
#define CRMD_CHORD_ERROR_ANGLE 0.02f

enum { CRMD_AIMS = 4, CRMD_ROUNDS_PER_AIM = 3 };

void crmd_add_joint_rows(const crmd_world *world, crmd_impulse_problem *problem, int joint, int a, int b) {
    const crmd_row_layout layout = world->joints.edge[joint].layout;
    crmd_jacobian_row rows[CRMD_JOINT_ROWS];
    crmd_compute_jacobian(world, joint, layout, problem->bodies[a].frame, problem->bodies[b].frame, rows);
    for (int i = 0; i < layout.rows; i++) {
        crmd_joint_row row;
        CRM_CLEAR(row);
        if (i >= layout.locked) {
            const crm_drive drive = crmd_row_drive(&world->joints.setting[joint], layout.type, i);
            if (drive.high >= CRM_HUGE) continue;
            const float reached = CRMD_AT_LIMIT * (crmd_length_squared(rows[i].linear) > 0 ? world->unit : 1);
            row.low = drive.low;
            row.high = drive.high;
            row.min_speed = rows[i].position < drive.low + reached ? 0 : -CRM_HUGE;
            row.max_speed = rows[i].position > drive.high - reached ? 0 : CRM_HUGE;
        }
        row.jacobian = rows[i];
        row.joint = joint;
        row.index = i;
        row.locked = i < layout.locked;
        float give = 0;
        for (int side = 0; side < 2; side++) {
            const crmd_inverse_mass *inverse_mass = &problem->bodies[row.body[side] = side ? b : a].inverse_mass;
            row.angular_response[side] = crmd_inertia_apply(inverse_mass->angular, row.jacobian.angular[side]);
            give += crmd_dot(row.jacobian.linear, crmd_mul(row.jacobian.linear, inverse_mass->linear)) +
                    crmd_spin_dot(row.angular_response[side], row.jacobian.angular[side]);
        }
        row.effective_mass = give > 1e-15f ? 1 / give : 0;
        row.initial_speed = crmd_joint_row_speed(problem, &row);
        problem->joint_rows[problem->joint_row_count++] = row;
    }
}

// How long the next chord lasts, of the `left` seconds of the step.
static float crmd_chord_time(const crmd_world *world, const crmd_impulse_problem *problem, float left) {
    float fastest = 0;
    for (int i = 0; i < problem->joint_row_count; i++) {
        const crmd_joint_row *row = &problem->joint_rows[i];
        // A wheel that turns about its own anchor goes straight.
        for (int side = 0; side < 2; side++)
            if (crmd_length(world->joints.frames[row->joint].frame[side].position) > CRMD_SLOP * world->unit)
                fastest = crm_max(fastest, crmd_spin_length(problem->bodies[row->body[side]].velocity.angular));
    }
    const float chords = left * crm_min(fastest / CRMD_CHORD_ANGLE, CRMD_MOST_CHORDS / world->seconds);
    return left / crm_max(crm_round(chords + 0.4f), 1);
}

static crmd_frame crmd_impact_body_ahead(const crmd_impact_body *body, float seconds) {
    const crmd_vec mean = crmd_add_scaled(body->velocity.linear, body->acceleration, 0.5f * seconds);
    return crmd_frame_make(crmd_add_scaled(body->frame.position, mean, seconds),
                           crmd_rot_turn(body->frame.rot, crmd_spin_scale(body->velocity.angular, seconds)));
}

// Asks each bond for the speed that would correct where the velocities have it after `seconds`. Returns the worst error
// there, over what is left to the solver.
static float crmd_set_projection_targets(const crmd_world *world, crmd_impulse_problem *problem, float seconds) {
    float worst = 0;
    crmd_frame ahead[CRMD_MAX_IMPACT_BODIES];
    crmd_jacobian_row rows[CRMD_JOINT_ROWS];
    for (int i = 0; i < problem->body_count; i++) ahead[i] = crmd_impact_body_ahead(&problem->bodies[i], seconds);
    for (int i = 0; i < problem->joint_row_count; i++) {
        crmd_joint_row *row = &problem->joint_rows[i];
        const crmd_row_layout layout = world->joints.edge[row->joint].layout;
        if (i == 0 || row->joint != row[-1].joint)
            crmd_compute_jacobian(world, row->joint, layout, ahead[row->body[0]], ahead[row->body[1]], rows);
        const float mending = !row->locked ? 0
                              : crmd_row_is_angular(layout, row->index)
                                  ? CRMD_JOINT_CORRECTION
                                  : CRMD_CHORD_CORRECTION * CRMD_SLOP * world->unit;
        const float speed = crmd_joint_row_speed(problem, row), position = rows[row->index].position;
        const float left = row->jacobian.position - crm_clamp(row->jacobian.position, -mending, mending);
        row->min_speed = speed + ((row->locked ? left : crm_min(row->low, left)) - position) / seconds;
        row->max_speed = speed + ((row->locked ? left : crm_max(row->high, left)) - position) / seconds;
        const float error = seconds * crm_max(row->min_speed - speed, speed - row->max_speed);
        worst = crm_max(worst, error / (crmd_length_squared(row->jacobian.linear) > 0
                                            ? CRMD_CHORD_ERROR * CRMD_SLOP * world->unit
                                            : CRMD_CHORD_ERROR_ANGLE));
    }
    return worst;
}

// Newton's method, which may diverge on a taut chain. The members are left with the velocities that did best.
static void crmd_solve_projection(const crmd_world *world, crmd_impulse_problem *problem, float seconds) {
    crmd_velocity best[CRMD_MAX_IMPACT_BODIES];
    float least = CRM_HUGE;
    for (int round = 0;; round++) {
        const float error = crmd_set_projection_targets(world, problem, seconds);
        if (error <= 1) return;
        if (error < least || round == 0) {
            least = error;
            for (int i = 0; i < problem->body_count; i++) best[i] = problem->bodies[i].velocity;
        }
        if (round == CRMD_AIMS) break;
        crmd_iterate_impulses(problem, true, CRMD_ROUNDS_PER_AIM);
    }
    for (int i = 0; i < problem->body_count; i++) problem->bodies[i].velocity = best[i];
}

// Adds the impulses to the mean forces that the joints report.
static void crmd_add_joint_reactions(crmd_world *world, const crmd_impulse_problem *problem) {
    for (int i = 0; i < problem->joint_row_count; i++) {
        const crmd_joint_row *row = &problem->joint_rows[i];
        crmd_joint_reaction *reaction = &world->joints.forces[row->joint].reaction;
        const crmd_vec arm =
            crmd_rotate(problem->bodies[row->body[1]].frame.rot, world->joints.frames[row->joint].frame[1].position);
        const float force = row->impulse / world->seconds;
        reaction->force = crmd_add_scaled(reaction->force, row->jacobian.linear, force);
        reaction->torque = crmd_spin_add_scaled(
            reaction->torque, crmd_spin_sub(row->jacobian.angular[1], crmd_cross(arm, row->jacobian.linear)), force);
    }
}

float crmd_follow_joints(crmd_world *world, crmd_impulse_problem *problem, float left) {
    const float seconds = crmd_chord_time(world, problem, left);
    crmd_add_joint_reactions(world, problem);
    // A rebound that the energy did not allow must not come back.
    for (int i = 0; i < problem->point_count; i++) {
        crmd_impact_point *row = &problem->points[i];
        row->target_speed =
            crm_clamp(crmd_dot(crmd_impact_point_velocity(problem, row), row->normal), 0, row->target_speed);
    }
    // Over a shorter time, the aim would be so fast that its rounding showed in the velocity.
    if (seconds * world->substep_rate > 0.002f) crmd_solve_projection(world, problem, seconds);
    return seconds;
}
