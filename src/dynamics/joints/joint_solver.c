// Implements joint_solver.h.
//
// A joint's locked rows are solved together, by factoring their matrix. Joints that form a tree are solved together
// too, in linear time (as in Baraff, "Linear-Time Dynamics using Lagrange Multipliers", 1996). Going inwards from the
// leaves, each takes what it forbids out of the mobility of its bodies, so the next one feels all that hangs from it.
// Going back out, each answers the impulses that came after its own. Joints in loops come last on the way in, and are
// iterated as stiff springs.
#include "dynamics/joints/joint_solver.h"

#include "base/memory.h"
#include "dynamics/joints/articulated_inertia.h"
#include "math/frame.h"
#include "math/rotation_x8.h"
#include "world/tuning.h"

// Of an impulse on a row, the share that each row before it takes.
CRM_INLINE crm_lanes *crmd_row_factors(const crmd_joint_batch *batch, int row) {
    return batch->factors + crmd_factor_count(row);
}

void crmd_update_jacobians(const crmd_world *world, const crmd_link_table *links, crmd_joint_batch *batch,
                           float elapsed) {
    crmd_transform_x8 transform[2];
    for (int side = 0; side < 2; side++) {
        CRM_GATHER(transform[side], batch->dynamic[side] ? links->transform : world->bodies.transform,
                   batch->body[side]);
        if (batch->dynamic[side]) continue;
        crmd_velocity_x8 v;
        CRM_GATHER(v, world->bodies.velocity, batch->body[side]);
        transform[side].position = crmd_vec_x8_scale(v.linear, crm_lanes_splat(elapsed));
        transform[side].rot = crmd_rot_x8_mul(crmd_rot_x8_exp(crmd_spin_x8_scale(v.angular, crm_lanes_splat(elapsed))),
                                              transform[side].rot);
    }
    const crmd_rot_x8 rot[2] = {transform[0].rot, transform[1].rot};
    const crmd_vec_x8 between =
        crmd_vec_x8_add(batch->between, crmd_vec_x8_sub(transform[1].position, transform[0].position));
    crmd_joint_jacobian jacobians;
    crmd_compute_jacobian_x8(batch->layout, &batch->frames, rot, between, &batch->reaction.angle, &jacobians);
    for (int i = 0; i < batch->layout.rows; i++) batch->rows[i].jacobian = jacobians.row[i];
    batch->arm[0] = jacobians.arm[0];
    batch->arm[1] = jacobians.arm[1];
    if (batch->layout.type == CRM_SLIDER_JOINT || batch->layout.type == CRM_WHEEL_JOINT)
        batch->arm_length[0] = crmd_vec_x8_length(crmd_vec_x8_add(between, jacobians.arm[1]));
}

// What a unit impulse on a row is to one side.
CRM_INLINE crmd_velocity_x8 crmd_jacobian_impulse(const crmd_jacobian_row_x8 *jacobian, int side) {
    const crmd_velocity_x8 on_b = {jacobian->linear, jacobian->angular[1]};
    const crmd_velocity_x8 on_a = {crmd_vec_x8_sub(crmd_vec_x8_zero(), jacobian->linear),
                                   crmd_spin_x8_sub(crmd_spin_x8_zero(), jacobian->angular[0])};
    return side ? on_b : on_a;
}

void crmd_factor_joints(const crmd_link_table *links, crmd_joint_batch *batch, bool restrains) {
    crmd_articulated_inertia_x8 articulated[2];
    for (int side = 0; side < 2; side++) {
        if (batch->dynamic[side])
            CRM_GATHER(articulated[side], links->articulated, batch->body[side]);
        else
            CRM_CLEAR(articulated[side]);
    }
    batch->active_rows = batch->layout.locked;
    for (int i = 0; i < batch->layout.rows; i++) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        crmd_velocity_x8 response[2];
        CRM_UNROLL for (int side = 0; side < 2; side++) response[side] =
            crmd_articulated_x8_apply(&articulated[side], crmd_jacobian_impulse(&row->jacobian, side));
        for (int j = 0; j < crm_min_int(i, batch->active_rows); j++) {
            const crmd_constraint_row_x8 *earlier = &batch->rows[j];
            const crm_lanes share = crmd_row_factors(batch, i)[j] = crm_lanes_neg(
                crm_lanes_mul(earlier->active_mass, crmd_jacobian_speed(&row->jacobian, earlier->response)));
            CRM_UNROLL for (int side = 0; side < 2; side++) response[side] =
                crmd_velocity_x8_add_scaled(response[side], earlier->response[side], share);
        }
        // These do not hold, but the way out reads their shares if a later row does.
        for (int j = batch->active_rows; j < i; j++) crmd_row_factors(batch, i)[j] = crm_lanes_zero();
        row->response[0] = response[0];
        row->response[1] = response[1];
        row->effective_mass = crm_lanes_inverse(crm_lanes_add(
            crm_lanes_max(crmd_jacobian_speed(&row->jacobian, response), crm_lanes_zero()), row->compliance));
        row->active_mass = row->effective_mass;
        if (i < batch->layout.locked) continue;
        crmd_drive_x8 *drives = &batch->drives[i - batch->layout.locked];
        drives->limit_active = restrains ? crmd_active_limits(drives, row->jacobian.position) : crm_lanes_zero();
        row->active_mass = crm_lanes_keep(drives->limit_active, row->effective_mass);
        if (crm_lanes_bits(drives->limit_active)) batch->active_rows = i + 1;
    }
    for (int side = 0; side < 2 && restrains; side++) {
        if (!batch->dynamic[side]) continue;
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

// A grab's limit is on the size of its force, and not on each row's part. Returns the factor that keeps it.
static crm_lanes crmd_grab_force_scale(const crmd_joint_batch *batch) {
    crmd_vec_x8 pull;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) pull.at[axis] = batch->drives[axis].spring;
    const crm_lanes size = crmd_vec_x8_length(pull), most = batch->drives[0].max_grab;
    return crm_lanes_select(crm_lanes_less(most, size), crm_lanes_ratio(most, size), crm_lanes_splat(1));
}

// The mean speed at which going round would part the anchors, were the bodies to go straight for a substep. Without it
// a whirling arm slows down. The links of a chain change their spin too fast for such a forecast, and would gain energy
// by it, so it is only for a joint to something fixed that carries little more than its body's own swing.
CRM_INLINE crmd_vec_x8 crmd_centripetal_bias(const crmd_joint_batch *batch, const crmd_step_context *context,
                                             const crmd_velocity_x8 v[2]) {
    const crmd_vec_x8 a = crmd_spin_x8_cross(v[0].angular, crmd_spin_x8_cross(v[0].angular, batch->arm[0]));
    const crmd_vec_x8 b = crmd_spin_x8_cross(v[1].angular, crmd_spin_x8_cross(v[1].angular, batch->arm[1]));
    const crmd_vec_x8 bend = crmd_vec_x8_scale(crmd_vec_x8_sub(b, a), crm_lanes_splat(0.5f * context->h));
    crmd_vec_x8 load;
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) load.at[axis] =
        crm_lanes_mul(batch->rows[axis].impulse, batch->rows[axis].compliance);
    const crm_lanes size = crmd_vec_x8_length(bend);
    const crm_lanes own =
        crmd_lanes_limit(crmd_vec_x8_length(load), crm_lanes_scale(size, CRMD_OWN_SWING * CRMD_TREE_COMPLIANCE));
    return crmd_vec_x8_scale(
        bend, crm_lanes_mul(crm_lanes_mul(own, own), crmd_lanes_limit(size, batch->max_correction_speed)));
}

// Sets what each locked row adds.
CRM_INLINE void crmd_solve_locked(crmd_joint_batch *batch, const crmd_step_context *context,
                                  const crmd_velocity_x8 v[2], bool soft) {
    const crmd_row_layout layout = batch->layout;
    const crm_lanes rate =
        crm_lanes_splat(batch->in_loop ? context->loop_softness.bias_rate : CRMD_TREE_CORRECTION * context->inv_h);
    const bool bends =
        soft && !batch->in_loop && batch->dynamic[0] != batch->dynamic[1] && crmd_has_point_constraint(layout);
    const crmd_vec_x8 bend = bends ? crmd_centripetal_bias(batch, context, v) : crmd_vec_x8_zero();
    crm_lanes excess[CRMD_DOFS];
    for (int i = 0; i < layout.locked; i++) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        crm_lanes speed = crmd_jacobian_speed(&row->jacobian, v);
        if (soft) {
            const crm_lanes most = crmd_row_is_angular(layout, i)
                                       ? crm_lanes_splat(CRMD_JOINT_CORRECTION * context->inv_h)
                                       : batch->max_correction_speed;
            speed = crm_lanes_add(speed, crm_lanes_within(crm_lanes_mul(row->jacobian.position, rate), most));
            if (bends && i < CRMD_DIMENSIONS) speed = crm_lanes_add(speed, bend.at[i]);
            speed = crm_lanes_add_mul(speed, row->compliance, row->impulse);
        }
        for (int j = 0; j < i; j++) speed = crm_lanes_add_mul(speed, crmd_row_factors(batch, i)[j], excess[j]);
        excess[i] = speed;
        row->added = crm_lanes_neg(crm_lanes_mul(row->effective_mass, speed));
    }
    for (int i = 0; i < layout.locked && batch->in_loop; i++) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        row->added = crm_lanes_scale(row->added, soft ? context->loop_softness.mass_scale : CRMD_LOOP_OVER_RELAXATION);
        if (!soft) continue;
        crm_lanes carried = row->impulse;
        for (int j = i + 1; j < layout.locked; j++)
            carried = crm_lanes_sub_mul(carried, crmd_row_factors(batch, j)[i], batch->rows[j].impulse);
        row->added = crm_lanes_sub(row->added, crm_lanes_scale(carried, 1 - context->loop_softness.mass_scale));
    }
}

void crmd_solve_inwards(crmd_world *world, const crmd_step_context *context, crmd_joint_batch *batch, bool soft) {
    crmd_velocity_x8 v[2];
    CRM_UNROLL for (int side = 0; side < 2; side++) CRM_GATHER(v[side], world->bodies.velocity, batch->body[side]);
    crmd_solve_locked(batch, context, v, soft);
    for (int i = 0; i < batch->layout.rows; i++) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        if (i >= batch->layout.locked)
            row->added = crmd_solve_drives(&batch->drives[i - batch->layout.locked], context, row->jacobian.position,
                                           crmd_jacobian_speed(&row->jacobian, v), row->effective_mass, soft);
        crmd_apply_row(row, row->added, v);
    }
    if (batch->layout.type == CRM_GRAB_JOINT) {
        const crm_lanes excess = crm_lanes_offset(crmd_grab_force_scale(batch), -1);
        for (int i = 0; i < CRMD_DIMENSIONS; i++) {
            const crm_lanes less = crm_lanes_mul(batch->drives[i].spring, excess);
            batch->drives[i].spring = crm_lanes_add(batch->drives[i].spring, less);
            batch->rows[i].added = crm_lanes_add(batch->rows[i].added, less);
            crmd_apply_row(&batch->rows[i], less, v);
        }
    }
    CRM_UNROLL for (int side = 0; side < 2; side++) if (batch->dynamic[side])
        CRM_SCATTER(v[side], world->bodies.velocity, batch->body[side]);
}

void crmd_solve_outwards(const crmd_link_table *links, crmd_joint_batch *batch) {
    crmd_velocity_x8 impulse[2];
    CRM_UNROLL for (int side = 0; side < 2; side++) {
        impulse[side] = crmd_velocity_x8_zero();
        if (batch->dynamic[side]) CRM_GATHER(impulse[side], links->impulse, batch->body[side]);
    }
    crm_lanes inwards[CRMD_JOINT_ROWS];
    for (int i = 0; i < batch->active_rows && !batch->in_loop; i++) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        inwards[i] = row->added;
        const crm_lanes later = crm_lanes_add(crmd_velocity_x8_dot(row->response[0], impulse[0]),
                                              crmd_velocity_x8_dot(row->response[1], impulse[1]));
        row->added = crm_lanes_sub_mul(row->added, row->active_mass, later);
    }
    for (int i = batch->layout.rows - 1; i >= 0; i--) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        const crm_lanes added = row->added;
        for (int j = 0; j < crm_min_int(i, batch->active_rows); j++)
            batch->rows[j].added = crm_lanes_add_mul(batch->rows[j].added, crmd_row_factors(batch, i)[j], added);
        row->impulse = crm_lanes_add(row->impulse, added);
        if (i >= batch->layout.locked && i < batch->active_rows && !batch->in_loop) {
            crm_lanes *limit = &batch->drives[i - batch->layout.locked].limit;
            *limit = crm_lanes_add(*limit, crm_lanes_sub(added, inwards[i]));
        }
        const crmd_vec_x8 push = crmd_vec_x8_scale(row->jacobian.linear, added);
        impulse[0].linear = crmd_vec_x8_sub(impulse[0].linear, push);
        impulse[1].linear = crmd_vec_x8_add(impulse[1].linear, push);
        impulse[0].angular = crmd_spin_x8_sub_scaled(impulse[0].angular, row->jacobian.angular[0], added);
        impulse[1].angular = crmd_spin_x8_add_scaled(impulse[1].angular, row->jacobian.angular[1], added);
    }
    CRM_UNROLL for (int side = 0; side < 2; side++) if (batch->dynamic[side])
        CRM_SCATTER(impulse[side], links->impulse, batch->body[side]);
}

void crmd_accumulate_joint_impulses(const crmd_link_table *links, crmd_joint_batch *batch) {
    crmd_vec_x8 push = crmd_vec_x8_zero();
    crmd_spin_x8 twist[2] = {crmd_spin_x8_zero(), crmd_spin_x8_zero()};
    for (int i = 0; i < batch->layout.rows; i++) {
        const crmd_constraint_row_x8 *row = &batch->rows[i];
        push = crmd_vec_x8_add_scaled(push, row->jacobian.linear, row->impulse);
        twist[0] = crmd_spin_x8_sub_scaled(twist[0], row->jacobian.angular[0], row->impulse);
        twist[1] = crmd_spin_x8_add_scaled(twist[1], row->jacobian.angular[1], row->impulse);
    }
    const crmd_velocity_x8 about_anchor = {push, crmd_spin_x8_sub(twist[1], crmd_vec_x8_cross(batch->arm[1], push))};
    batch->reaction.impulse = crmd_velocity_x8_add(batch->reaction.impulse, about_anchor);
    const crm_lanes size = crmd_vec_x8_length(push);
    CRM_UNROLL for (int side = 0; side < 2; side++) {
        if (!batch->dynamic[side]) continue;
        crmd_warm_impulse_x8 warm_impulse;
        CRM_GATHER(warm_impulse, links->warm_impulse, batch->body[side]);
        warm_impulse.impulse.linear = side ? crmd_vec_x8_add(warm_impulse.impulse.linear, push)
                                           : crmd_vec_x8_sub(warm_impulse.impulse.linear, push);
        warm_impulse.impulse.angular = crmd_spin_x8_add(warm_impulse.impulse.angular, twist[side]);
        warm_impulse.tension = crm_lanes_add_mul(warm_impulse.tension, size, batch->arm_length[side]);
        CRM_SCATTER(warm_impulse, links->warm_impulse, batch->body[side]);
    }
}
