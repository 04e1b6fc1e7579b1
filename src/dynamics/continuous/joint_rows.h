// Solves the joints of an impact: the locked rows all at once, by factoring their matrix, and the rest one by one.
#pragma once

#include "base/scalar.h"
#include "dynamics/continuous/impulse_problem.h"
#include "dynamics/joints/jacobian.h"
#include "math/frame.h"
#include "math/vector.h"

// Added to the diagonal, as a fraction of it, so that redundant joints can be factored.
#define CRMD_JOINT_ROW_COMPLIANCE 2e-5f

// J v, less the driven speed.
CRM_INLINE float crmd_joint_row_speed(const crmd_impulse_problem *problem, const crmd_joint_row *row) {
    return crmd_jacobian_row_speed(&row->jacobian, &problem->bodies[row->body[0]].velocity,
                                   &problem->bodies[row->body[1]].velocity) -
           row->driven_speed;
}

CRM_INLINE void crmd_joint_row_apply(crmd_impulse_problem *problem, crmd_joint_row *row, float impulse) {
    row->impulse += impulse;
    CRM_UNROLL for (int side = 0; side < 2; side++) {
        crmd_impact_body *body = &problem->bodies[row->body[side]];
        const float signed_impulse = side ? impulse : -impulse;
        body->velocity.linear = crmd_add_scaled(
            body->velocity.linear, crmd_mul(crmd_jacobian_row_linear(&row->jacobian, side), body->inverse_mass.linear),
            signed_impulse);
        body->velocity.angular =
            crmd_spin_add_scaled(body->velocity.angular, row->angular_response[side], signed_impulse);
    }
}

// Computes the effective mass, angular responses and initial speed of a row that has its bodies and Jacobian, and
// leaves its impulse unbounded.
CRM_INTERNAL void crmd_joint_row_prepare(const crmd_impulse_problem *problem, crmd_joint_row *row);

// Factors as many locked rows as there is room for, with the diagonal raised by the fraction `compliance`. The rest are
// iterated.
CRM_INTERNAL void crmd_factor_joint_rows(crmd_impulse_problem *problem, float compliance);

// One Gauss-Seidel iteration over the rows that are not factored, then a direct solve of those that are. Returns the
// residual, which is an energy.
CRM_INTERNAL float crmd_iterate_joint_rows(crmd_impulse_problem *problem);
