// Implements joint_rows.h.
//
// Bonds come in the order of a breadth-first walk, which keeps the matrix near its diagonal.
#include "dynamics/continuous/joint_rows.h"

#include "carom/carom.h"

// The speed that a unit impulse on one bond gives another.
static float crmd_joint_row_coupling(const crmd_impulse_problem *problem, const crmd_joint_row *pushed,
                                     const crmd_joint_row *felt) {
    float sum = 0;
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2; j++) {
            if (pushed->body[i] != felt->body[j]) continue;
            const crmd_vec moved =
                crmd_mul(pushed->jacobian.linear, problem->bodies[pushed->body[i]].inverse_mass.linear);
            const float speed = crmd_dot(moved, felt->jacobian.linear) +
                                crmd_spin_dot(pushed->angular_response[i], felt->jacobian.angular[j]);
            sum += i == j ? speed : -speed;
        }
    }
    return sum;
}

void crmd_factor_joint_rows(crmd_impulse_problem *problem, float give) {
    int earliest[CRMD_MAX_IMPACT_BODIES], used = 0; // the first row of each member
    for (int i = 0; i < problem->body_count; i++) earliest[i] = CRMD_MAX_IMPACT_JOINT_ROWS;
    problem->factored = 0;
    for (int at = 0; at < problem->joint_row_count; at++) {
        crmd_joint_row *row = &problem->joint_rows[at];
        if (!row->locked || row->effective_mass == 0) continue;
        const int i = problem->factored;
        int first = i;
        for (int side = 0; side < 2; side++) {
            int *own = &earliest[row->body[side]];
            if (problem->bodies[row->body[side]].dynamic) first = crm_min_int(first, *own = crm_min_int(*own, i));
        }
        if (used + i - first >= CRMD_MAX_FACTORS) return;
        float *factors = problem->factors, scaled[CRMD_MAX_IMPACT_JOINT_ROWS], diagonal = 1 / row->effective_mass;
        const int start = used - first;
        for (int j = first; j < i; j++) {
            float sum = crmd_joint_row_coupling(problem, &problem->joint_rows[problem->factored_row[j]], row);
            for (int k = crm_max_int(first, problem->first[j]); k < j; k++)
                sum -= scaled[k] * factors[problem->start[j] + k];
            scaled[j] = sum;
            factors[start + j] = sum * factors[problem->start[j] + j];
            diagonal -= sum * factors[start + j];
        }
        factors[start + i] = 1 / (crm_max(diagonal, 0) + give / row->effective_mass);
        problem->factored_row[i] = at;
        problem->first[i] = first;
        problem->start[i] = start;
        row->factored = true;
        problem->factored++;
        used += i - first + 1;
    }
}

static float crmd_solve_factored(crmd_impulse_problem *problem) {
    const float *factors = problem->factors;
    float change[CRMD_MAX_IMPACT_JOINT_ROWS], residual = 0;
    for (int i = 0; i < problem->factored; i++) {
        const crmd_joint_row *row = &problem->joint_rows[problem->factored_row[i]];
        float lack = 0.5f * (row->min_speed + row->max_speed) - crmd_joint_row_speed(problem, row);
        for (int j = problem->first[i]; j < i; j++) lack -= factors[problem->start[i] + j] * change[j];
        change[i] = lack;
    }
    for (int i = 0; i < problem->factored; i++) {
        residual += change[i] * change[i] * factors[problem->start[i] + i];
        change[i] *= factors[problem->start[i] + i];
    }
    for (int i = problem->factored - 1; i >= 0; i--) {
        crmd_joint_row *row = &problem->joint_rows[problem->factored_row[i]];
        crmd_joint_row_apply(problem, row, row->change = change[i]);
        for (int j = problem->first[i]; j < i; j++) change[j] -= factors[problem->start[i] + j] * row->change;
    }
    return residual;
}

float crmd_iterate_joint_rows(crmd_impulse_problem *problem) {
    float residual = 0;
    for (int i = 0; i < problem->joint_row_count; i++) {
        crmd_joint_row *row = &problem->joint_rows[i];
        if (row->factored) continue;
        const float speed = crmd_joint_row_speed(problem, row);
        row->change = crm_clamp(-row->impulse, row->effective_mass * (row->min_speed - speed),
                                row->effective_mass * (row->max_speed - speed));
        if (row->change == 0) continue;
        crmd_joint_row_apply(problem, row, row->change);
        residual += row->change * row->change / row->effective_mass;
    }
    return residual + crmd_solve_factored(problem);
}
