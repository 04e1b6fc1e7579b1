// An L D L^T factorisation of K = J M^-1 J^T in skyline storage. The rows come in the order of a breadth-first search
// over the bodies, which keeps the entries of K near its diagonal.
#include "dynamics/continuous/joint_rows.h"

#include "carom/carom.h"

// A row with less than this fraction of the inverse mass that it would have along its bodies' freest axes is along axes
// that they have locked, and takes no impulse.
#define CRMD_MIN_ROW_FREEDOM 1e-7f

void crmd_joint_row_prepare(const crmd_impulse_problem *problem, crmd_joint_row *row) {
    float diagonal = 0, freest = 0;
    for (int side = 0; side < 2; side++) {
        const crmd_inverse_mass *inverse_mass = &problem->bodies[row->body[side]].inverse_mass;
        row->angular_response[side] = crmd_inertia_apply(inverse_mass->angular, row->jacobian.angular[side]);
        const crmd_vec linear = crmd_jacobian_row_linear(&row->jacobian, side);
        diagonal += crmd_dot(linear, crmd_mul(linear, inverse_mass->linear)) +
                    crmd_spin_dot(row->angular_response[side], row->jacobian.angular[side]);
        freest += crmd_length_squared(linear) * crmd_largest(inverse_mass->linear);
        for (int axis = 0; axis < CRMD_SPIN_AXES; axis++) {
            const crmd_spin unit = crmd_spin_unit(axis);
            freest += crmd_spin_dot(row->jacobian.angular[side], row->jacobian.angular[side]) *
                      crmd_spin_dot(unit, crmd_inertia_apply(inverse_mass->angular, unit));
        }
    }
    row->effective_mass = diagonal > CRMD_MIN_ROW_FREEDOM * freest + CRM_TINY ? 1 / diagonal : 0;
    row->initial_speed = crmd_joint_row_speed(problem, row);
    row->min_impulse = -CRM_HUGE;
    row->max_impulse = CRM_HUGE;
}

// An entry of K: the speed that a unit impulse on row `from` gives row `to`.
static float crmd_joint_row_coupling(const crmd_impulse_problem *problem, const crmd_joint_row *from,
                                     const crmd_joint_row *to) {
    float sum = 0;
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2; j++) {
            if (from->body[i] != to->body[j]) continue;
            const crmd_vec linear_response = crmd_mul(crmd_jacobian_row_linear(&from->jacobian, i),
                                                      problem->bodies[from->body[i]].inverse_mass.linear);
            const float speed = crmd_dot(linear_response, crmd_jacobian_row_linear(&to->jacobian, j)) +
                                crmd_spin_dot(from->angular_response[i], to->jacobian.angular[j]);
            sum += i == j ? speed : -speed;
        }
    }
    return sum;
}

// Row by row, with the sums over k from the first column that both rows have:
//
//   scaled[j] = K[i][j] - sum(scaled[k] L[j][k])
//   L[i][j]   = scaled[j] / D[j]
//   D[i]      = max(K[i][i] - sum(scaled[j] L[i][j]), 0) + compliance K[i][i]
static void crmd_factor_locked_rows(crmd_impulse_problem *problem, float compliance) {
    int earliest[CRMD_MAX_IMPACT_BODIES], used = 0; // the first factored row of each body
    for (int i = 0; i < problem->body_count; i++) earliest[i] = CRMD_MAX_IMPACT_JOINT_ROWS;
    problem->factored = 0;
    for (int i = 0; i < problem->joint_row_count; i++) problem->joint_rows[i].factored = false;
    for (int at = 0; at < problem->joint_row_count; at++) {
        crmd_joint_row *row = &problem->joint_rows[at];
        if (!row->locked || row->effective_mass == 0) continue;
        const int i = problem->factored;
        int first = i;
        for (int side = 0; side < 2; side++) {
            const int body = row->body[side];
            if (!problem->bodies[body].dynamic) continue;
            earliest[body] = crm_min_int(earliest[body], i);
            first = crm_min_int(first, earliest[body]);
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
        factors[start + i] = 1 / (crm_max(diagonal, 0) + compliance / row->effective_mass);
        problem->factored_row[i] = at;
        problem->first[i] = first;
        problem->start[i] = start;
        row->factored = true;
        problem->factored++;
        used += i - first + 1;
    }
}

static bool crmd_has_transmission(const crmd_impulse_problem *problem) {
    bool any = false;
    for (int i = 0; i < problem->joint_row_count; i++) any |= problem->joint_rows[i].jacobian.transmits;
    return any;
}

// The effective mass of a row while the factored ones hold. With k as its coupling to them, its inverse is the Schur
// complement K[row][row] - k . K^-1 k.
static float crmd_held_effective_mass(const crmd_impulse_problem *problem, const crmd_joint_row *row) {
    const float own = crmd_joint_row_coupling(problem, row, row);
    float y[CRMD_MAX_IMPACT_JOINT_ROWS], rest = own;
    for (int i = 0; i < problem->factored; i++) {
        y[i] = crmd_joint_row_coupling(problem, &problem->joint_rows[problem->factored_row[i]], row);
        for (int j = problem->first[i]; j < i; j++) y[i] -= problem->factors[problem->start[i] + j] * y[j];
        rest -= y[i] * y[i] * problem->factors[problem->start[i] + i];
    }
    return crm_inverse_or_zero(crm_max(rest, 0) + CRMD_JOINT_ROW_COMPLIANCE * own);
}

// Gears give a light wheel the inertia of a whole machine, and an iteration that saw only the wheel would let its brake
// slip. So with a transmission each iterated row takes the factored ones along, and those are never made soft.
void crmd_factor_joint_rows(crmd_impulse_problem *problem, float compliance) {
    const bool transmits = crmd_has_transmission(problem);
    crmd_factor_locked_rows(problem, transmits ? CRMD_JOINT_ROW_COMPLIANCE : compliance);
    for (int i = 0; i < problem->joint_row_count && transmits; i++) {
        crmd_joint_row *row = &problem->joint_rows[i];
        if (!row->locked && row->effective_mass > 0) row->effective_mass = crmd_held_effective_mass(problem, row);
    }
}

// Solves K change = target speed - J v by forward and back substitution, and applies it. Returns change . K change.
// Unless it is the `first` of an iteration, the rows' changes add to those that they have.
static float crmd_solve_factored(crmd_impulse_problem *problem, bool first) {
    const float *factors = problem->factors;
    float change[CRMD_MAX_IMPACT_JOINT_ROWS], residual = 0;
    for (int i = 0; i < problem->factored; i++) {
        const crmd_joint_row *row = &problem->joint_rows[problem->factored_row[i]];
        float error = 0.5f * (row->min_speed + row->max_speed) - crmd_joint_row_speed(problem, row);
        for (int j = problem->first[i]; j < i; j++) error -= factors[problem->start[i] + j] * change[j];
        change[i] = error;
    }
    for (int i = 0; i < problem->factored; i++) {
        residual += change[i] * change[i] * factors[problem->start[i] + i];
        change[i] *= factors[problem->start[i] + i];
    }
    for (int i = problem->factored - 1; i >= 0; i--) {
        crmd_joint_row *row = &problem->joint_rows[problem->factored_row[i]];
        const float impulse = change[i];
        row->change = first ? impulse : row->change + impulse;
        crmd_joint_row_apply(problem, row, impulse);
        for (int j = problem->first[i]; j < i; j++) change[j] -= factors[problem->start[i] + j] * impulse;
    }
    return residual;
}

// An iterated row takes the smallest accumulated impulse that keeps its speed within bounds:
//
//   change = clamp(-impulse, effective_mass (min_speed - speed), effective_mass (max_speed - speed))
//
// and that is in turn clamped so that the impulse stays within its own.
float crmd_iterate_joint_rows(crmd_impulse_problem *problem) {
    const bool transmits = crmd_has_transmission(problem);
    float residual = transmits ? crmd_solve_factored(problem, true) : 0;
    for (int i = 0; i < problem->joint_row_count; i++) {
        crmd_joint_row *row = &problem->joint_rows[i];
        if (row->factored) continue;
        const float speed = crmd_joint_row_speed(problem, row);
        row->change = crm_clamp(-row->impulse, row->effective_mass * (row->min_speed - speed),
                                row->effective_mass * (row->max_speed - speed));
        row->change = crm_clamp(row->change, row->min_impulse - row->impulse, row->max_impulse - row->impulse);
        if (row->change == 0 || row->effective_mass == 0) continue;
        crmd_joint_row_apply(problem, row, row->change);
        residual += row->change * row->change / row->effective_mass;
        if (transmits && !row->locked) crmd_solve_factored(problem, false);
    }
    return transmits ? residual : residual + crmd_solve_factored(problem, true);
}
