// Implements impulse_solver.h.
#include "dynamics/continuous/impulse_solver.h"

#include "dynamics/continuous/joint_rows.h"
#include "math/frame.h"
#include "world/records.h"

// Of the first round's residual, which is an energy: enough for a rebound, whose energy must last, for a dead stop, and
// with joints, which take longer.
#define CRMD_CONVERGED 1e-13f
#define CRMD_CONVERGED_DEAD 1e-8f
#define CRMD_CONVERGED_JOINTED 1e-5f

CRM_INLINE void crmd_impact_point_apply(crmd_impulse_problem *problem, crmd_impact_point *row, crmd_vec impulse) {
    row->impulse = crmd_add(row->impulse, impulse);
    for (int side = 0; side < 2; side++) {
        crmd_impact_body *body = &problem->bodies[row->body[side]];
        const crmd_vec given = side ? impulse : crmd_neg(impulse);
        body->velocity.linear = crmd_add(body->velocity.linear, crmd_mul(given, body->inverse_mass.linear));
        body->velocity.angular = crmd_spin_add(
            body->velocity.angular, crmd_inertia_apply(body->inverse_mass.angular, crmd_cross(row->arm[side], given)));
    }
}

// The velocity along `along` that a unit impulse along `push` gives.
static float crmd_impact_point_inverse_mass(const crmd_impulse_problem *problem, const crmd_impact_point *row,
                                            crmd_vec push, crmd_vec along) {
    float give = 0;
    for (int side = 0; side < 2; side++) {
        const crmd_inverse_mass *inverse_mass = &problem->bodies[row->body[side]].inverse_mass;
        const crmd_spin turn = crmd_inertia_apply(inverse_mass->angular, crmd_cross(row->arm[side], push));
        give += crmd_dot(crmd_mul(push, inverse_mass->linear), along) +
                crmd_spin_dot(turn, crmd_cross(row->arm[side], along));
    }
    return give;
}

void crmd_impact_point_prepare(const crmd_impulse_problem *problem, crmd_impact_point *row) {
    row->initial_velocity = crmd_impact_point_velocity(problem, row);
    row->impulse = crmd_zero();
    const float give = crmd_impact_point_inverse_mass(problem, row, row->normal, row->normal);
    row->effective_mass = give > CRM_TINY ? 1 / give : 0;
    row->tangent_mass = 0;
    if (row->friction == 0) return;
    crmd_vec tangents[CRMD_DIMENSIONS - 1];
    crmd_tangents(row->normal, tangents);
    float most = 0;
    for (int i = 0; i < CRMD_DIMENSIONS - 1; i++)
        most = crm_max(most, crmd_impact_point_inverse_mass(problem, row, tangents[i], tangents[i]));
    if (CRMD_DIMENSIONS > 2)
        most += crm_abs(crmd_impact_point_inverse_mass(problem, row, tangents[0], tangents[CRMD_DIMENSIONS - 2]));
    row->tangent_mass = most > CRM_TINY ? 1 / most : 0;
}

// Moves impulse between two points of a manifold until they part alike. Points that are close together, against the
// size of their bodies, would take thousands of rounds to share a load by pushing one at a time.
static void crmd_balance_points(crmd_impulse_problem *problem, crmd_impact_point *row, crmd_impact_point *sibling,
                                bool rebounds) {
    const crmd_vec normal = row->normal;
    float give = 0, lead = rebounds ? row->target_speed - sibling->target_speed : 0;
    for (int side = 0; side < 2; side++) {
        const crmd_impact_body *body = &problem->bodies[row->body[side]];
        const crmd_spin lever = crmd_cross(crmd_sub(row->arm[side], sibling->arm[side]), normal);
        give += crmd_spin_dot(lever, crmd_inertia_apply(body->inverse_mass.angular, lever));
        lead -= crmd_spin_dot(lever, body->velocity.angular) * (side ? 1.0f : -1.0f);
    }
    if (give < CRM_TINY) return;
    const float moved = crm_clamp(lead / give, -crm_max(crmd_dot(row->impulse, normal), 0),
                                  crm_max(crmd_dot(sibling->impulse, normal), 0));
    crmd_impact_point_apply(problem, row, crmd_scale(normal, moved));
    crmd_impact_point_apply(problem, sibling, crmd_scale(normal, -moved));
    row->change = crmd_add_scaled(row->change, normal, moved);
    sibling->change = crmd_add_scaled(sibling->change, normal, -moved);
}

// One Gauss-Seidel round. Returns the energy of the corrections that it made.
static float crmd_gauss_seidel_iteration(crmd_impulse_problem *problem, bool rebounds) {
    float residual = 0;
    for (int i = 0; i < problem->point_count; i++) {
        crmd_impact_point *row = &problem->points[i];
        if (!row->active || row->effective_mass == 0) continue;
        const float held = crmd_dot(row->impulse, row->normal);
        float push =
            crm_max(held + row->effective_mass * ((rebounds ? row->target_speed : 0) -
                                                  crmd_dot(crmd_impact_point_velocity(problem, row), row->normal)),
                    0);
        row->change = crmd_scale(row->normal, push - held);
        crmd_impact_point_apply(problem, row, row->change);
        for (int back = 1; back <= row->siblings; back++) crmd_balance_points(problem, row, row - back, rebounds);
        push = crm_max(crmd_dot(row->impulse, row->normal), 0);
        if (row->tangent_mass > 0) {
            const crmd_vec slide = crmd_add_scaled(row->impulse, row->normal, -push),
                           velocity = crmd_impact_point_velocity(problem, row);
            const crmd_vec slip = crmd_add_scaled(velocity, row->normal, -crmd_dot(velocity, row->normal));
            crmd_vec wanted = crmd_add_scaled(slide, slip, -row->tangent_mass);
            const float size = crmd_length(wanted), limit = row->friction * push;
            if (size > limit) wanted = crmd_scale(wanted, limit / size);
            crmd_impact_point_apply(problem, row, crmd_sub(wanted, slide));
            row->change = crmd_add(row->change, crmd_sub(wanted, slide));
        }
        residual += crmd_length_squared(row->change) / row->effective_mass;
    }
    return problem->joint_row_count ? residual + crmd_iterate_joint_rows(problem) : residual;
}

void crmd_iterate_impulses(crmd_impulse_problem *problem, bool rebounds, int rounds) {
    float first = 0, previous = 0, enough = CRMD_CONVERGED_DEAD;
    for (int i = 0; i < problem->point_count; i++)
        if (problem->points[i].target_speed > 0) enough = CRMD_CONVERGED;
    if (problem->joint_row_count) enough = CRMD_CONVERGED_JOINTED;
    for (int round = 0; round < rounds; round++) {
        const float residual = crmd_gauss_seidel_iteration(problem, rebounds);
        first = crm_max(first, residual);
        const bool exact =
            problem->point_count == 1 && problem->points[0].tangent_mass == 0 && !problem->joint_row_count;
        if (exact || residual <= enough * first || round == rounds - 1) return;
        const float momentum = residual < previous ? residual / previous : 0;
        previous = residual;
        for (int i = 0; i < problem->point_count; i++) {
            crmd_impact_point *row = &problem->points[i];
            if (!row->active || row->effective_mass == 0) continue;
            const crmd_vec step = momentum > 0 ? crmd_scale(row->search_direction, momentum) : crmd_zero();
            crmd_impact_point_apply(problem, row, step);
            row->search_direction = crmd_add(step, row->change);
        }
        for (int i = 0; i < problem->joint_row_count; i++) {
            crmd_joint_row *joint_row = &problem->joint_rows[i];
            const float step = momentum > 0 ? joint_row->search_direction * momentum : 0;
            if (step != 0) crmd_joint_row_apply(problem, joint_row, step);
            joint_row->search_direction = step + joint_row->change;
        }
    }
}

static float crmd_total_work(const crmd_impulse_problem *problem) {
    float work = 0;
    for (int i = 0; i < problem->point_count; i++) work += crmd_impact_point_work(problem, &problem->points[i]);
    for (int i = 0; i < problem->joint_row_count; i++) {
        const crmd_joint_row *row = &problem->joint_rows[i];
        work += 0.5f * row->impulse * (row->initial_speed + crmd_joint_row_speed(problem, row));
    }
    return work;
}

// An impulse for each row and bond.
typedef struct crmd_impulse_solution {
    crmd_vec points[CRMD_MAX_IMPACT_POINTS];
    float joint_rows[CRMD_MAX_IMPACT_JOINT_ROWS];
} crmd_impulse_solution;

// Takes the impulses back, and keeps them in `answer`.
static void crmd_undo_impulses(crmd_impulse_problem *problem, crmd_impulse_solution *solution) {
    for (int i = 0; i < problem->point_count; i++) {
        solution->points[i] = problem->points[i].impulse;
        crmd_impact_point_apply(problem, &problem->points[i], crmd_neg(solution->points[i]));
    }
    for (int i = 0; i < problem->joint_row_count; i++) {
        solution->joint_rows[i] = problem->joint_rows[i].impulse;
        crmd_joint_row_apply(problem, &problem->joint_rows[i], -solution->joint_rows[i]);
    }
}

static void crmd_add_solution(crmd_impulse_problem *problem, const crmd_impulse_solution *solution, float share) {
    for (int i = 0; i < problem->point_count; i++)
        crmd_impact_point_apply(problem, &problem->points[i], crmd_scale(solution->points[i], share));
    for (int i = 0; i < problem->joint_row_count; i++)
        crmd_joint_row_apply(problem, &problem->joint_rows[i], solution->joint_rows[i] * share);
}

// How fast adding some of an answer would raise the energy.
static float crmd_solution_power(const crmd_impulse_problem *problem, const crmd_impulse_solution *solution) {
    float power = 0;
    for (int i = 0; i < problem->point_count; i++)
        power += crmd_dot(solution->points[i], crmd_impact_point_velocity(problem, &problem->points[i]));
    for (int i = 0; i < problem->joint_row_count; i++)
        power += solution->joint_rows[i] * crmd_joint_row_speed(problem, &problem->joint_rows[i]);
    return power;
}

// Goes from the impulses that the rows hold towards `way`, as far as it can without the energy rising above its start.
static void crmd_approach_impulses(crmd_impulse_problem *problem, crmd_impulse_solution *way) {
    const float start = crm_min(crmd_total_work(problem), 0);
    for (int i = 0; i < problem->point_count; i++)
        way->points[i] = crmd_sub(way->points[i], problem->points[i].impulse);
    for (int i = 0; i < problem->joint_row_count; i++) way->joint_rows[i] -= problem->joint_rows[i].impulse;
    // Along the way the energy is start + slope s + curve s^2.
    const float slope = crmd_solution_power(problem, way);
    crmd_add_solution(problem, way, 1);
    const float curve = 0.5f * (crmd_solution_power(problem, way) - slope);
    if (start + slope + curve <= 0 || curve <= 0) return;
    const float share = crm_clamp((crm_sqrt(slope * slope - 4 * curve * start) - slope) / (2 * curve), 0, 1);
    crmd_add_solution(problem, way, share - 1);
}

void crmd_solve_impulses(crmd_impulse_problem *problem, bool powered, int rounds) {
    crmd_iterate_impulses(problem, true, rounds);
    float scale = 0;
    for (int i = 0; i < problem->point_count; i++)
        scale += crm_abs(crmd_dot(problem->points[i].impulse, problem->points[i].initial_velocity));
    if (powered || !problem->point_count || crmd_total_work(problem) <= 1e-6f * scale) return;

    crmd_impulse_solution rebounding, dead;
    crmd_undo_impulses(problem, &rebounding);
    crmd_iterate_impulses(problem, false, rounds);
    crmd_undo_impulses(problem, &dead);
    crmd_approach_impulses(problem, &dead);
    crmd_approach_impulses(problem, &rebounding);
}
