// A trajectory is all but straight, while a jointed body swings in an arc. So the rest of the step is cut into
// intervals, and for each one a bias velocity is found that brings the bodies to where the joints are closed at its
// end. The bias moves them but is no part of their velocity, or a whip would gain energy from it.
#include "dynamics/continuous/projection.h"

#include "dynamics/continuous/impact_joints.h"
#include "dynamics/continuous/impulse_solver.h"
#include "dynamics/continuous/joint_rows.h"
#include "dynamics/joints/jacobian.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_records.h"
#include "world/records.h"
#include "world/tuning.h"

// Radians that a jointed body turns in one interval, and the maximum number of intervals in a step.
#define CRMD_PROJECTION_ANGLE 0.3f
#define CRMD_MAX_PROJECTIONS 32.0f

// An interval loses about the square of its angle of the energy. So a problem with fewer rows than this, which costs
// less, has that many times as many intervals.
#define CRMD_PROJECTION_ROWS ((float)(12 * CRMD_DOFS))

// In slops: how much of an existing linear error one interval may correct.
#define CRMD_MAX_PROJECTION_SLOPS 40.0f

// In slops, and in radians: an error at the end of an interval that is left to the joint solver.
#define CRMD_PROJECTION_TOLERANCE_SLOPS 0.5f
#define CRMD_PROJECTION_TOLERANCE_ANGLE 0.02f

// In substeps. Over a shorter interval, the bias would be so large that its rounding showed in the velocity.
#define CRMD_MIN_PROJECTION_SUBSTEPS 0.002f

enum { CRMD_NEWTON_STEPS = 4, CRMD_ITERATIONS_PER_NEWTON_STEP = 3 };

// The length of the next interval, which divides the `remaining` seconds of the step evenly.
static float crmd_projection_interval(const crmd_world *world, const crmd_impulse_problem *problem, float remaining) {
    float fastest = 0;
    for (int i = 0; i < problem->joint_row_count; i++) {
        const crmd_joint_row *row = &problem->joint_rows[i];
        // A body whose anchor is at its centre of mass, such as a wheel, can spin without opening the joint.
        for (int side = 0; side < 2; side++)
            if (crmd_length(world->joints.frames[row->joint].frame[side].position) > CRMD_SLOP * world->unit)
                fastest = crm_max(fastest, crmd_spin_length(problem->bodies[row->body[side]].velocity.angular));
    }
    const float refinement = crm_max(CRMD_PROJECTION_ROWS / (float)problem->joint_row_count, 1);
    const float intervals =
        refinement * remaining * crm_min(fastest / CRMD_PROJECTION_ANGLE, CRMD_MAX_PROJECTIONS / world->seconds);
    return remaining / crm_max(crm_round(intervals + 0.4f), 1);
}

static crmd_dframe crmd_predict_impact_body(const crmd_impact_body *body, float seconds) {
    const crmd_vec mean = crmd_add_scaled(body->velocity.linear, body->acceleration, 0.5f * seconds);
    return crmd_dframe_make(crmd_point_at(body->frame.position, crmd_scale(mean, seconds)),
                            crmd_rot_turn(body->frame.rot, crmd_spin_scale(body->velocity.angular, seconds)));
}

// Bounds each row's speed so that, to first order, its position after `seconds` is the one allowed:
//
//   min_speed = speed + (low - predicted position) / seconds,  and max_speed likewise with high
//
// Returns the largest predicted error, in units of the tolerance.
static float crmd_set_projection_targets(const crmd_world *world, crmd_impulse_problem *problem, float seconds) {
    float max_error = 0;
    crmd_dframe predicted_frames[CRMD_MAX_IMPACT_BODIES];
    crmd_jacobian_row rows[CRMD_JOINT_ROWS];
    for (int i = 0; i < problem->body_count; i++)
        predicted_frames[i] = crmd_predict_impact_body(&problem->bodies[i], seconds);
    for (int i = 0; i < problem->joint_row_count; i++) {
        crmd_joint_row *row = &problem->joint_rows[i];
        const crmd_row_layout layout = world->joints.edge[row->joint].layout;
        if (i == 0 || row->joint != row[-1].joint)
            crmd_compute_jacobian(world, row->joint, layout, predicted_frames[row->body[0]],
                                  predicted_frames[row->body[1]], rows);
        float max_correction = 0;
        if (row->locked)
            max_correction = crmd_row_is_angular(layout, row->index)
                                 ? CRMD_JOINT_CORRECTION
                                 : CRMD_MAX_PROJECTION_SLOPS * CRMD_SLOP * world->unit;
        const float speed = crmd_joint_row_speed(problem, row), predicted = rows[row->index].position;
        const float uncorrected =
            row->jacobian.position - crm_clamp(row->jacobian.position, -max_correction, max_correction);
        const float low = row->locked ? uncorrected : crm_min(row->low, uncorrected);
        const float high = row->locked ? uncorrected : crm_max(row->high, uncorrected);
        row->min_speed = speed + (low - predicted) / seconds;
        row->max_speed = speed + (high - predicted) / seconds;
        const float error = seconds * crm_max(row->min_speed - speed, speed - row->max_speed);
        const float tolerance = crmd_length_squared(row->jacobian.linear) > 0
                                    ? CRMD_PROJECTION_TOLERANCE_SLOPS * CRMD_SLOP * world->unit
                                    : CRMD_PROJECTION_TOLERANCE_ANGLE;
        max_error = crm_max(max_error, error / tolerance);
    }
    return max_error;
}

// Newton's method with a fixed Jacobian. It may diverge on a taut chain, so the bodies get the velocities that did
// best.
static void crmd_solve_projection(const crmd_world *world, crmd_impulse_problem *problem, float seconds) {
    crmd_velocity best[CRMD_MAX_IMPACT_BODIES];
    float min_error = CRM_HUGE;
    for (int iteration = 0;; iteration++) {
        const float error = crmd_set_projection_targets(world, problem, seconds);
        if (error <= 1) return;
        if (error < min_error || iteration == 0) {
            min_error = error;
            for (int i = 0; i < problem->body_count; i++) best[i] = problem->bodies[i].velocity;
        }
        if (iteration == CRMD_NEWTON_STEPS) break;
        crmd_iterate_impulses(problem, true, CRMD_ITERATIONS_PER_NEWTON_STEP);
    }
    for (int i = 0; i < problem->body_count; i++) problem->bodies[i].velocity = best[i];
}

float crmd_bias_for_joints(crmd_world *world, crmd_impulse_problem *problem, float remaining) {
    const float seconds = crmd_projection_interval(world, problem, remaining);
    crmd_commit_joint_impulses(world, problem);
    // Restitution that was scaled back to keep the energy must not return.
    for (int i = 0; i < problem->point_count; i++) {
        crmd_impact_point *point = &problem->points[i];
        point->target_speed =
            crm_clamp(crmd_dot(crmd_impact_point_velocity(problem, point), point->normal), 0, point->target_speed);
    }
    if (seconds * world->substep_rate > CRMD_MIN_PROJECTION_SUBSTEPS) crmd_solve_projection(world, problem, seconds);
    return seconds;
}
