// The articulated inverse inertia W of a body: the symmetric matrix, 3 x 3 or 6 x 6, that takes an impulse on it to its
// change in velocity while some of its joints hold. It is the inverse of Featherstone's articulated-body inertia. A
// crmd_velocity_x8 serves here for any vector with a linear and an angular part, impulses included.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "math/frame.h"
#include "math/rotation_x8.h"
#include "math/vector_x8.h"

enum { CRMD_ARTICULATED_FLOATS = CRMD_DOFS * (CRMD_DOFS + 1) / 2 };

// The lower triangle, row by row.
typedef struct crmd_articulated_inverse_inertia {
    CRM_QUADS float at[CRMD_ARTICULATED_FLOATS];
} crmd_articulated_inverse_inertia;

typedef struct crmd_articulated_inverse_inertia_x8 {
    crm_lanes at[CRMD_ARTICULATED_FLOATS];
} crmd_articulated_inverse_inertia_x8;

CRM_INLINE int crmd_articulated_index(int row, int column) {
    return row < column ? column * (column + 1) / 2 + row : row * (row + 1) / 2 + column;
}

// One component: the linear ones come first.
CRM_INLINE crm_lanes *crmd_velocity_x8_dof(crmd_velocity_x8 *v, int dof) {
    return dof < CRMD_DIMENSIONS ? &v->linear.at[dof] : &v->angular.at[dof - CRMD_DIMENSIONS];
}

CRM_INLINE crmd_velocity_x8 crmd_velocity_x8_zero(void) {
    const crmd_velocity_x8 v = {crmd_vec_x8_zero(), crmd_spin_x8_zero()};
    return v;
}
CRM_INLINE crmd_velocity_x8 crmd_velocity_x8_add(crmd_velocity_x8 a, crmd_velocity_x8 b) {
    const crmd_velocity_x8 v = {crmd_vec_x8_add(a.linear, b.linear), crmd_spin_x8_add(a.angular, b.angular)};
    return v;
}
CRM_INLINE crmd_velocity_x8 crmd_velocity_x8_add_scaled(crmd_velocity_x8 a, crmd_velocity_x8 b, crm_lanes s) {
    const crmd_velocity_x8 v = {crmd_vec_x8_add_scaled(a.linear, b.linear, s),
                                crmd_spin_x8_add_scaled(a.angular, b.angular, s)};
    return v;
}
CRM_INLINE crm_lanes crmd_velocity_x8_dot(crmd_velocity_x8 a, crmd_velocity_x8 b) {
    return crm_lanes_add(crmd_vec_x8_dot(a.linear, b.linear), crmd_spin_x8_dot(a.angular, b.angular));
}

// W = M^-1, for bodies that no joint holds yet.
CRM_INLINE void crmd_articulated_x8_make(const crmd_inverse_mass_x8 *inverse_mass,
                                         crmd_articulated_inverse_inertia_x8 *m) {
    CRM_UNROLL for (int row = 0; row < CRMD_DOFS; row++) {
        CRM_UNROLL for (int column = 0; column <= row; column++) {
            crm_lanes *cell = &m->at[crmd_articulated_index(row, column)];
            if (column >= CRMD_DIMENSIONS)
                *cell = crmd_inertia_x8_at(&inverse_mass->angular, row - CRMD_DIMENSIONS, column - CRMD_DIMENSIONS);
            else
                *cell = row == column ? inverse_mass->linear.at[column] : crm_lanes_zero();
        }
    }
}

// W impulse.
CRM_INLINE crmd_velocity_x8 crmd_articulated_x8_apply(const crmd_articulated_inverse_inertia_x8 *m,
                                                      crmd_velocity_x8 impulse) {
    crmd_velocity_x8 v;
    CRM_UNROLL for (int row = 0; row < CRMD_DOFS; row++) {
        crm_lanes sum = crm_lanes_mul(m->at[crmd_articulated_index(row, 0)], impulse.linear.at[0]);
        CRM_UNROLL for (int column = 1; column < CRMD_DOFS; column++) sum =
            crm_lanes_add_mul(sum, m->at[crmd_articulated_index(row, column)], *crmd_velocity_x8_dof(&impulse, column));
        *crmd_velocity_x8_dof(&v, row) = sum;
    }
    return v;
}

// Makes one more constraint row hold. With `response` as the body's change in velocity for a unit impulse on that row,
// this is the Schur complement:
//
//     W -= effective_mass response response^T
CRM_INLINE void crmd_articulated_x8_eliminate(crmd_articulated_inverse_inertia_x8 *m, crmd_velocity_x8 response,
                                              crm_lanes effective_mass) {
    CRM_UNROLL for (int row = 0; row < CRMD_DOFS; row++) {
        const crm_lanes scaled = crm_lanes_mul(*crmd_velocity_x8_dof(&response, row), effective_mass);
        CRM_UNROLL for (int column = 0; column <= row; column++) {
            crm_lanes *cell = &m->at[crmd_articulated_index(row, column)];
            *cell = crm_lanes_sub_mul(*cell, scaled, *crmd_velocity_x8_dof(&response, column));
        }
    }
}
