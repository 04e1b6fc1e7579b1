// A pass finds the change in impulse of the active rows from
//
//     (J M^-1 J^T + compliance) delta_impulse = -(J v + bias + compliance impulse)
//
// and without `use_bias` the right side is -J v. For a tree it does so in linear time, by Gaussian elimination from the
// leaves (as in Baraff, "Linear-Time Dynamics using Lagrange Multipliers", 1996). Going inwards, each joint factors its
// own rows and folds them into the articulated inverse inertia W of its bodies, so the next joint sees the whole
// subtree. Going outwards, each corrects its impulses for those that were applied after its own.
//
// Joints in loops come last on the way in, and so see the trees that hang from them. Those of a loop that is too wide
// to factor are solved one after another as stiff soft constraints (block Gauss-Seidel).
#include "dynamics/joints/joint_solver.h"

#include "base/assert.h"
#include "base/memory.h"
#include "dynamics/joints/articulated_inertia.h"
#include "dynamics/joints/lane_jacobians.h"
#include "math/frame.h"
#include "math/rotation_x8.h"
#include "world/joint_kinds.h"
#include "world/tuning.h"

// Speeds up the iteration of loops in the pass without bias. A net shakes itself apart at 1.8.
#define CRMD_LOOP_OVER_RELAXATION 1.5f

// factor[row][j] for each j < row: the impulse that row j adds, in order to hold, for each unit of impulse on `row`.
CRM_INLINE crm_lanes *crmd_row_factors(const crmd_joint_batch *batch, int row) {
    CRM_ASSERT(row >= 0 && row < batch->layout.rows);
    return batch->factors + crmd_factor_count(row);
}

void crmd_update_jacobians(const crmd_world *world, const crmd_link_table *links, crmd_joint_batch *batch,
                           float elapsed) {
    crmd_transform_x8 transform[2];
    for (int side = 0; side < 2; side++) {
        if (batch->dynamic[side]) {
            CRM_GATHER(transform[side], links->transform, batch->body[side]);
            continue;
        }
        // A static or kinematic body is not in the link table, but its velocity is constant over the step.
        CRM_GATHER_MEMBER(transform[side].rot, world->bodies.transform, rot, batch->body[side]);
        crmd_velocity_x8 v;
        CRM_GATHER(v, world->bodies.velocity, batch->body[side]);
        transform[side].position = crmd_vec_x8_scale(v.linear, crm_lanes_splat(elapsed));
        transform[side].rot = crmd_rot_x8_mul(crmd_rot_x8_exp(crmd_spin_x8_scale(v.angular, crm_lanes_splat(elapsed))),
                                              transform[side].rot);
    }
    const crmd_rot_x8 rot[2] = {transform[0].rot, transform[1].rot};
    const crmd_vec_x8 center_offset =
        crmd_vec_x8_add(batch->center_offset, crmd_vec_x8_sub(transform[1].position, transform[0].position));
    crmd_joint_jacobian computed;
    if (crmd_joint_has(batch->layout.type, CRMD_JOINT_TRANSMITS)) {
        crmd_vec_x8 linear_a[CRMD_PULLEY_ROWS];
        crmd_compute_transmissions_x8(world, batch->joint, transform, center_offset, &batch->reaction.angle, &computed,
                                      linear_a);
        for (int i = batch->layout.rows; i < crmd_batch_row_count(batch->layout); i++)
            batch->rows[i].jacobian.linear = linear_a[i - batch->layout.rows];
    } else if (crmd_joint_has(batch->layout.type, CRMD_JOINT_FOLLOWS_PATH)) {
        crmd_compute_path_joints_x8(world, batch->joint, &batch->frames, batch->arm_length, rot, center_offset,
                                    &batch->reaction.angle, &computed);
    } else {
        crmd_compute_jacobian_x8(batch->layout, &batch->frames, batch->arm_length, rot, center_offset,
                                 &batch->reaction.angle, &computed);
    }
    for (int i = 0; i < batch->layout.rows; i++) batch->rows[i].jacobian = computed.row[i];
    batch->arm[0] = computed.arm[0];
    batch->arm[1] = computed.arm[1];
    // A joint that slides pushes on a at b's anchor.
    if (crmd_joint_has(batch->layout.type, CRMD_JOINT_LINE_CONSTRAINT))
        batch->arm_length[0] = crmd_vec_x8_length(crmd_vec_x8_add(center_offset, computed.arm[1]));
}

// One body's part of J^T: the impulse on it from a unit impulse on the row.
CRM_INLINE crmd_velocity_x8 crmd_jacobian_impulse(const crmd_jacobian_row_x8 *jacobian, int side) {
    const crmd_velocity_x8 on_b = {jacobian->linear, jacobian->angular[1]};
    const crmd_velocity_x8 on_a = {crmd_vec_x8_sub(crmd_vec_x8_zero(), jacobian->linear),
                                   crmd_spin_x8_sub(crmd_spin_x8_zero(), jacobian->angular[0])};
    return side ? on_b : on_a;
}

// The rows of a joint with CRMD_JOINT_POINT_CONSTRAINT are mostly zeros, which the factorisation skips. The `linear` of
// each of the first is an axis of the world, and the rest have none. `axis` below is that axis, or one of these.
enum { CRMD_NO_LINEAR_PART = -1, CRMD_ANY_LINEAR_PART = -2 };

// One body's part of W J^T.
CRM_INLINE crmd_velocity_x8 crmd_row_response(const crmd_articulated_inverse_inertia_x8 *articulated,
                                              const crmd_jacobian_row_x8 *jacobian, int side, int axis) {
    if (axis == CRMD_ANY_LINEAR_PART)
        return crmd_articulated_x8_apply(articulated, crmd_jacobian_impulse(jacobian, side));
    const crmd_spin_x8 *angular = &jacobian->angular[side];
    crmd_velocity_x8 v;
    CRM_UNROLL for (int dof = 0; dof < CRMD_DOFS; dof++) {
        crm_lanes sum = crm_lanes_mul(articulated->at[crmd_articulated_index(dof, CRMD_DIMENSIONS)], angular->at[0]);
        if (axis >= 0) sum = crm_lanes_add(articulated->at[crmd_articulated_index(dof, axis)], sum);
        CRM_UNROLL for (int k = 1; k < CRMD_SPIN_AXES; k++) sum =
            crm_lanes_add_mul(sum, articulated->at[crmd_articulated_index(dof, CRMD_DIMENSIONS + k)], angular->at[k]);
        *crmd_velocity_x8_dof(&v, dof) = side ? sum : crm_lanes_neg(sum);
    }
    return v;
}

// J v.
CRM_INLINE crm_lanes crmd_row_speed(const crmd_jacobian_row_x8 *jacobian, const crmd_velocity_x8 v[2], int axis) {
    if (axis == CRMD_ANY_LINEAR_PART) return crmd_jacobian_speed(jacobian, v);
    const crm_lanes angular = crm_lanes_sub(crmd_spin_x8_dot(jacobian->angular[1], v[1].angular),
                                            crmd_spin_x8_dot(jacobian->angular[0], v[0].angular));
    return axis < 0 ? angular : crm_lanes_add(crm_lanes_sub(v[1].linear.at[axis], v[0].linear.at[axis]), angular);
}

// Factors row i, as below. `axis` is a constant, so that each kind of row has code of its own.
CRM_INLINE void crmd_factor_row(crmd_joint_batch *batch, const crmd_articulated_inverse_inertia_x8 articulated[2],
                                int i, int axis) {
    crmd_constraint_row_x8 *row = &batch->rows[i];
    crmd_velocity_x8 response[2];
    CRM_UNROLL for (int side = 0; side < 2; side++) response[side] =
        crmd_row_response(&articulated[side], &row->jacobian, side, axis);
    for (int j = 0; j < crm_min_int(i, batch->active_rows); j++) {
        const crmd_constraint_row_x8 *earlier = &batch->rows[j];
        const crm_lanes factor = crmd_row_factors(batch, i)[j] =
            crm_lanes_neg(crm_lanes_mul(earlier->active_mass, crmd_row_speed(&row->jacobian, earlier->response, axis)));
        CRM_UNROLL for (int side = 0; side < 2; side++) response[side] =
            crmd_velocity_x8_add_scaled(response[side], earlier->response[side], factor);
    }
    // These rows are inactive, but back substitution reads their factors if a later row is active.
    for (int j = batch->active_rows; j < i; j++) crmd_row_factors(batch, i)[j] = crm_lanes_zero();
    row->response[0] = response[0];
    row->response[1] = response[1];
    row->effective_mass = crm_lanes_inverse(crm_lanes_add(
        crm_lanes_max(crmd_row_speed(&row->jacobian, response, axis), crm_lanes_zero()), row->compliance));
    row->active_mass = row->effective_mass = crm_lanes_keep(batch->intact, row->effective_mass);
}

// J W J^T + compliance = L D L^T, with factor = -L and effective_mass = 1 / D. For each row i, over the rows j < i:
//
//     factor[i][j]      = -active_mass[j] (J[i] response[j])
//     response[i]       = W J[i]^T + sum(factor[i][j] response[j])
//     effective_mass[i] = 1 / (J[i] response[i] + compliance[i])
//
// Elimination updates each body's own W, and drops the coupling between the two. That is exact in a tree, where one of
// them has no later joint.
void crmd_factor_joints(const crmd_link_table *links, const crmd_step_context *context, crmd_joint_batch *batch,
                        bool eliminate) {
    CRM_ASSERT(!(eliminate && batch->in_loop));
    crmd_articulated_inverse_inertia_x8 articulated[2];
    for (int side = 0; side < 2; side++) {
        if (batch->dynamic[side])
            CRM_GATHER(articulated[side], links->articulated, batch->body[side]);
        else
            CRM_CLEAR(articulated[side]);
    }
    batch->active_rows = batch->layout.locked;
    const bool at_point = crmd_joint_has(batch->layout.type, CRMD_JOINT_POINT_CONSTRAINT);
    if (at_point) {
        CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) crmd_factor_row(batch, articulated, axis, axis);
    }
    for (int i = at_point ? CRMD_DIMENSIONS : 0; i < batch->layout.rows; i++) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        if (at_point)
            crmd_factor_row(batch, articulated, i, CRMD_NO_LINEAR_PART);
        else
            crmd_factor_row(batch, articulated, i, CRMD_ANY_LINEAR_PART);
        if (i < batch->layout.locked) continue;
        crmd_drive_x8 *drives = &batch->drives[i - batch->layout.locked];
        const float unit = crmd_row_slides(batch->layout, i) ? context->unit : 1;
        row->active_mass =
            eliminate ? crmd_activate_drives(drives, context, row->jacobian.position, row->effective_mass, unit)
                      : crm_lanes_zero();
        if (crm_lanes_bits(crm_lanes_positive(row->active_mass))) batch->active_rows = i + 1;
    }
    for (int side = 0; side < 2 && eliminate; side++) {
        if (!batch->has_later_joints[side]) continue;
        for (int i = 0; i < batch->active_rows; i++)
            crmd_articulated_x8_eliminate(&articulated[side], batch->rows[i].response[side],
                                          batch->rows[i].active_mass);
        CRM_SCATTER(articulated[side], links->articulated, batch->body[side]);
    }
}

CRM_INLINE void crmd_apply_row(const crmd_constraint_row_x8 *row, crm_lanes impulse, crmd_velocity_x8 v[2]) {
    CRM_UNROLL for (int side = 0; side < 2; side++) v[side] =
        crmd_velocity_x8_add_scaled(v[side], row->response[side], impulse);
}

// Scales the rows' spring impulses back together, if as a vector they are longer than the limit.
CRM_INLINE void crmd_clamp_spring_vector(crmd_joint_batch *batch, crmd_velocity_x8 v[2]) {
    CRM_ASSERT(batch->layout.locked == 0 && batch->layout.rows == CRMD_DIMENSIONS);
    crmd_vec_x8 spring;
    for (int i = 0; i < CRMD_DIMENSIONS; i++) spring.at[i] = batch->drives[i].spring;
    const crm_lanes size = crmd_vec_x8_length(spring), max_size = batch->drives[0].max_spring_vector;
    const crm_lanes scale =
        crm_lanes_select(crm_lanes_less(max_size, size), crm_lanes_ratio(max_size, size), crm_lanes_splat(1));
    for (int i = 0; i < CRMD_DIMENSIONS; i++) {
        const crm_lanes change = crm_lanes_mul(spring.at[i], crm_lanes_offset(scale, -1));
        batch->drives[i].spring = crm_lanes_add(spring.at[i], change);
        batch->rows[i].delta_impulse = crm_lanes_add(batch->rows[i].delta_impulse, change);
        crmd_apply_row(&batch->rows[i], change, v);
    }
}

// Forward substitution for the locked rows, with C as the position error:
//
//     y[i]             = J[i] v + clamp(bias_rate C[i]) + compliance[i] impulse[i] + sum(factor[i][j] y[j])
//     delta_impulse[i] = -effective_mass[i] y[i]
//
// A joint in a loop is a soft constraint, as in Box2D. Back substitution will multiply by L^-T, so here that is
//
//     delta_impulse = mass_scale delta_impulse - (1 - mass_scale) L^T impulse
//
// Without `use_bias` only J v remains, and joints in loops are over-relaxed.
CRM_INLINE void crmd_solve_locked(crmd_joint_batch *batch, const crmd_step_context *context,
                                  const crmd_velocity_x8 v[2], bool use_bias) {
    const crmd_row_layout layout = batch->layout;
    const crm_lanes bias_rate =
        crm_lanes_splat(batch->in_loop ? context->loop_softness.bias_rate : CRMD_TREE_CORRECTION * context->inv_h);
    CRM_ASSERT(layout.locked <= CRMD_DOFS);
    crm_lanes y[CRMD_DOFS];
    for (int i = 0; i < layout.locked; i++) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        crm_lanes speed = crmd_jacobian_speed(&row->jacobian, v);
        if (use_bias) {
            const crm_lanes max_bias = crmd_row_is_angular(layout, i)
                                           ? crm_lanes_splat(CRMD_JOINT_CORRECTION * batch->correction_rate)
                                           : batch->max_correction_speed;
            speed =
                crm_lanes_add(speed, crm_lanes_clamp_abs(crm_lanes_mul(row->jacobian.position, bias_rate), max_bias));
            speed = crm_lanes_add_mul(speed, row->compliance, row->impulse);
        }
        for (int j = 0; j < i; j++) speed = crm_lanes_add_mul(speed, crmd_row_factors(batch, i)[j], y[j]);
        y[i] = speed;
        row->delta_impulse = crm_lanes_neg(crm_lanes_mul(row->effective_mass, speed));
    }
    for (int i = 0; i < layout.locked && batch->in_loop; i++) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        row->delta_impulse = crm_lanes_scale(row->delta_impulse,
                                             use_bias ? context->loop_softness.mass_scale : CRMD_LOOP_OVER_RELAXATION);
        if (!use_bias) continue;
        crm_lanes transformed_impulse = row->impulse;
        for (int j = i + 1; j < layout.locked; j++)
            transformed_impulse =
                crm_lanes_sub_mul(transformed_impulse, crmd_row_factors(batch, j)[i], batch->rows[j].impulse);
        row->delta_impulse = crm_lanes_sub(row->delta_impulse,
                                           crm_lanes_scale(transformed_impulse, 1 - context->loop_softness.mass_scale));
    }
}

void crmd_solve_inwards(crmd_world *world, const crmd_step_context *context, crmd_joint_batch *batch, bool use_bias) {
    crmd_velocity_x8 v[2];
    CRM_UNROLL for (int side = 0; side < 2; side++) CRM_GATHER(v[side], world->bodies.velocity, batch->body[side]);
    crmd_solve_locked(batch, context, v, use_bias);
    for (int i = 0; i < batch->layout.rows; i++) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        if (i >= batch->layout.locked)
            row->delta_impulse =
                crmd_solve_drives(&batch->drives[i - batch->layout.locked], context, row->jacobian.position,
                                  crmd_jacobian_speed(&row->jacobian, v), row->effective_mass, use_bias);
        crmd_apply_row(row, row->delta_impulse, v);
    }
    if (crmd_joint_has(batch->layout.type, CRMD_JOINT_VECTOR_FORCE_LIMIT)) crmd_clamp_spring_vector(batch, v);
    CRM_UNROLL for (int side = 0; side < 2; side++) if (batch->dynamic[side])
        CRM_SCATTER(v[side], world->bodies.velocity, batch->body[side]);
}

// With P as the sum of the impulses on each body from the joints that came later on the way in:
//
//     delta_impulse[i] -= active_mass[i] (response[i] . P)    for a joint in a tree
//     delta_impulse     = L^-T delta_impulse
//     P                += J^T delta_impulse
void crmd_solve_outwards(const crmd_link_table *links, crmd_joint_batch *batch) {
    CRM_ASSERT(batch->layout.locked <= batch->active_rows && batch->active_rows <= batch->layout.rows);
    crmd_velocity_x8 impulse[2];
    CRM_UNROLL for (int side = 0; side < 2; side++) {
        impulse[side] = crmd_velocity_x8_zero();
        if (batch->dynamic[side]) CRM_GATHER(impulse[side], links->impulse, batch->body[side]);
    }
    crm_lanes forward_delta[CRMD_JOINT_ROWS];
    for (int i = 0; i < batch->active_rows && !batch->in_loop; i++) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        forward_delta[i] = row->delta_impulse;
        const crm_lanes later_speed = crm_lanes_add(crmd_velocity_x8_dot(row->response[0], impulse[0]),
                                                    crmd_velocity_x8_dot(row->response[1], impulse[1]));
        row->delta_impulse = crm_lanes_sub_mul(row->delta_impulse, row->active_mass, later_speed);
    }
    for (int i = batch->layout.rows - 1; i >= 0; i--) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        const crm_lanes delta_impulse = row->delta_impulse;
        for (int j = 0; j < crm_min_int(i, batch->active_rows); j++)
            batch->rows[j].delta_impulse =
                crm_lanes_add_mul(batch->rows[j].delta_impulse, crmd_row_factors(batch, i)[j], delta_impulse);
        row->impulse = crm_lanes_add(row->impulse, delta_impulse);
        if (i >= batch->layout.locked && i < batch->active_rows && !batch->in_loop)
            crmd_correct_active_drive(&batch->drives[i - batch->layout.locked],
                                      crm_lanes_sub(delta_impulse, forward_delta[i]));
        const crmd_vec_x8 linear = crmd_vec_x8_scale(row->jacobian.linear, delta_impulse);
        impulse[0].linear = crmd_vec_x8_sub(impulse[0].linear, linear);
        impulse[1].linear = crmd_vec_x8_add(impulse[1].linear, linear);
        impulse[0].angular = crmd_spin_x8_sub_scaled(impulse[0].angular, row->jacobian.angular[0], delta_impulse);
        impulse[1].angular = crmd_spin_x8_add_scaled(impulse[1].angular, row->jacobian.angular[1], delta_impulse);
    }
    CRM_UNROLL for (int side = 0; side < 2; side++) if (batch->dynamic[side])
        CRM_SCATTER(impulse[side], links->impulse, batch->body[side]);
}

void crmd_warm_start_joints(const crmd_link_table *links, const crmd_joint_batch *batch,
                            const crmd_joint_impulse *impulse) {
    crm_lanes size[2];
    size[0] = size[1] = crmd_vec_x8_length(impulse->about_anchor.linear);
    if (crmd_joint_has(batch->layout.type, CRMD_JOINT_PULLS_TWO_WAYS))
        size[0] = crmd_vec_x8_length(impulse->on_body[0].linear);
    CRM_UNROLL for (int side = 0; side < 2; side++) {
        if (!batch->dynamic[side]) continue;
        crmd_warm_impulse_x8 warm_impulse;
        CRM_GATHER(warm_impulse, links->warm_impulse, batch->body[side]);
        warm_impulse.impulse = crmd_velocity_x8_add(warm_impulse.impulse, impulse->on_body[side]);
        warm_impulse.tension = crm_lanes_add_mul(warm_impulse.tension, size[side], batch->arm_length[side]);
        CRM_SCATTER(warm_impulse, links->warm_impulse, batch->body[side]);
    }
}

void crmd_accumulate_joint_impulses(const crmd_link_table *links, const crmd_step_context *context,
                                    crmd_joint_batch *batch) {
    const crmd_joint_impulse impulse = crmd_total_joint_impulse(batch);
    batch->reaction.impulse = crmd_velocity_x8_add(batch->reaction.impulse, impulse.about_anchor);
    batch->reaction.load = crmd_next_joint_load(batch, context, impulse.about_anchor);
    if (!batch->cold) {
        crmd_warm_start_joints(links, batch, &impulse);
        return;
    }
    batch->cold = false;
    for (int i = 0; i < batch->layout.rows; i++) {
        batch->rows[i].impulse = crm_lanes_zero();
        if (i < batch->layout.locked) continue;
        crmd_drive_x8 *drives = &batch->drives[i - batch->layout.locked];
        drives->spring = drives->motor = drives->limit = crm_lanes_zero();
    }
}
