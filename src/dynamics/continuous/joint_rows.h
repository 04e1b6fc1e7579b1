// Solves the joints of an impact: the locked rows all at once, by factoring their matrix, and the limits one by one.
#pragma once

#include "base/scalar.h"
#include "dynamics/continuous/impulse_problem.h"
#include "dynamics/joints/jacobian.h"
#include "math/frame.h"
#include "math/vector.h"

// Added to the diagonal, as a share of it, so that redundant joints can be factored.
#define CRMD_JOINT_ROW_COMPLIANCE 2e-5f

CRM_INLINE float crmd_joint_row_speed(const crmd_impulse_problem *problem, const crmd_joint_row *row) {
    return crmd_jacobian_row_speed(&row->jacobian, &problem->bodies[row->body[0]].velocity,
                                   &problem->bodies[row->body[1]].velocity);
}

CRM_INLINE void crmd_joint_row_apply(crmd_impulse_problem *problem, crmd_joint_row *row, float impulse) {
    row->impulse += impulse;
    CRM_UNROLL for (int side = 0; side < 2; side++) {
        crmd_impact_body *body = &problem->bodies[row->body[side]];
        const float given = side ? impulse : -impulse;
        body->velocity.linear =
            crmd_add_scaled(body->velocity.linear, crmd_mul(row->jacobian.linear, body->inverse_mass.linear), given);
        body->velocity.angular = crmd_spin_add_scaled(body->velocity.angular, row->angular_response[side], given);
    }
}

// Factors as many as there is room for. The rest are iterated.
CRM_INTERNAL void crmd_factor_joint_rows(crmd_impulse_problem *problem, float give);

// One round. Returns the energy of the corrections that it made.
CRM_INTERNAL float crmd_iterate_joint_rows(crmd_impulse_problem *problem);
