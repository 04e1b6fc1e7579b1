// Sequential impulses with substeps, soft constraints and a relax iteration (Erin Catto, "Solver2D", 2024).
//
// In each substep a biased iteration pushes overlap out like a damped spring, the bodies move, and a relax iteration
// removes the velocity of that bias. A contact has a normal impulse at each point, and one friction constraint for the
// whole manifold. Below, v and w are linear and angular velocity, n is the normal and r an arm, and 0 and 1 are sides.
#include "dynamics/contact_solver.h"
#include "base/assert.h"

// One Gauss-Seidel iteration over the points. Returns the sum of their accumulated impulses. For each point:
//
//   normal_speed = n . (v1 - v0) + w1 . (r1 x n) - w0 . (r0 x n)
//   impulse      = max(mass_scale impulse - mass_scale effective_mass (normal_speed + bias), 0)
//
//   separation > 0 (speculative):   bias = separation / h                                  mass_scale = 1
//   overlap, with use_bias:         bias = max(bias_rate separation, -max_push_out_speed)  mass_scale of the batch
//   overlap, without:               bias = 0                                               mass_scale = 1
//
// With use_bias, the rim_speed of a rolling contact is taken off the normal speed: see dynamics/rolling.c.
//
// The accumulated impulse is clamped, not the increment (Erin Catto, "Fast and Simple Physics using Sequential
// Impulses", GDC 2006). The relax iteration takes the points in reverse (symmetric Gauss-Seidel). In one order, the
// first would always take more of a load, and a stack of thin slabs would chatter and walk sideways.
CRM_INLINE crm_lanes crmd_solve_normal(crmd_contact_batch *batch, const crmd_step_context *context,
                                       crmd_velocity_x8 v[2], bool use_bias) {
    const crm_lanes zero = crm_lanes_zero();
    crm_lanes linear_speed = crmd_vec_x8_dot(crmd_vec_x8_sub(v[1].linear, v[0].linear), batch->normal),
              total_increment = zero, sum = zero;
    if (use_bias && crmd_batch_follows(batch)) linear_speed = crm_lanes_sub(linear_speed, batch->rim_speed);
    if (batch->turns) linear_speed = crm_lanes_sub(linear_speed, batch->turning.closing_speed);
    for (int i = 0; i < batch->points; i++) {
        crmd_contact_point_x8 *point = &batch->point[use_bias ? i : batch->points - 1 - i];
        // A speculative point may close its gap, and no more.
        crm_lanes bias = crm_lanes_scale(crm_lanes_max(point->separation, zero), context->inv_h),
                  old_impulse = point->impulse, mass = point->effective_mass;
        if (use_bias) {
            const crm_lanes speculative = crm_lanes_positive(point->separation);
            const crm_lanes mass_scale = crm_lanes_select(speculative, crm_lanes_splat(1), batch->mass_scale);
            bias = crm_lanes_select(speculative, bias,
                                    crm_lanes_max(crm_lanes_mul(point->separation, batch->bias_rate),
                                                  crm_lanes_splat(-context->max_push_out_speed)));
            old_impulse = crm_lanes_mul(old_impulse, mass_scale);
            mass = crm_lanes_mul(mass, mass_scale);
        } else {
            // A speculative point with no impulse yet is left to the next substep, or an impact could be split between
            // two steps.
            const crm_lanes max_separation =
                crm_lanes_select(crm_lanes_positive(old_impulse), crm_lanes_splat(CRM_HUGE), batch->touching_distance);
            mass = crm_lanes_keep(crm_lanes_less(point->separation, max_separation), mass);
        }
        const crm_lanes angular_speed = crm_lanes_sub(crmd_spin_x8_dot(v[1].angular, point->arm_cross_normal[1]),
                                                      crmd_spin_x8_dot(v[0].angular, point->arm_cross_normal[0]));
        const crm_lanes impulse = crm_lanes_max(
            crm_lanes_sub_mul(old_impulse, mass, crm_lanes_add(angular_speed, crm_lanes_add(linear_speed, bias))),
            zero);
        const crm_lanes increment = crm_lanes_sub(impulse, point->impulse);
        point->impulse = impulse;
        v[0].angular = crmd_spin_x8_sub_scaled(v[0].angular, point->angular_response[0], increment);
        v[1].angular = crmd_spin_x8_add_scaled(v[1].angular, point->angular_response[1], increment);
        linear_speed = crm_lanes_add_mul(linear_speed, batch->linear_inverse_mass, increment);
        total_increment = crm_lanes_add(total_increment, increment);
        sum = crm_lanes_add(sum, impulse);
    }
    crmd_apply_normal_impulse(batch, v, total_increment);
    return sum;
}

// The next function in 2D, where the impulse is one number along the tangent t. That needs no square root or division,
// for which the rest of the iteration would wait.
CRM_INLINE crm_lanes crmd_solve_sliding_along_line(crmd_contact_batch *batch, const crmd_step_context *context,
                                                   crmd_velocity_x8 v[2], crm_lanes normal_impulse) {
    crmd_vec_x8 t[CRMD_DIMENSIONS - 1];
    crmd_vec_x8_tangents(batch->normal, t);
    const crmd_spin_x8 lever[2] = {crmd_vec_x8_cross(batch->arm[0], t[0]), crmd_vec_x8_cross(batch->arm[1], t[0])};
    const crm_lanes linear = crmd_vec_x8_dot(crmd_vec_x8_sub(v[1].linear, v[0].linear), t[0]);
    const crm_lanes angular =
        crm_lanes_sub(crmd_spin_x8_dot(v[1].angular, lever[1]), crmd_spin_x8_dot(v[0].angular, lever[0]));
    const crm_lanes old_impulse = crmd_vec_x8_dot(batch->tangent_impulse, t[0]);
    const crm_lanes carried =
        crm_lanes_sub_mul(old_impulse, batch->tangent_mass, crmd_vec_x8_dot(batch->surface_velocity, t[0]));
    const crm_lanes unclamped =
        crm_lanes_sub_mul(crm_lanes_sub_mul(carried, batch->tangent_mass, linear), batch->tangent_mass, angular);
    const crm_lanes size = crm_lanes_abs(unclamped),
                    static_limit = crm_lanes_mul(batch->static_friction, normal_impulse);
    const crm_lanes breaks_away = crm_lanes_less(
        crm_lanes_add(static_limit, crm_lanes_scale(batch->tangent_mass, context->breakaway_speed)), size);
    const crm_lanes limit = crm_lanes_select(breaks_away, crm_lanes_mul(batch->friction, normal_impulse), static_limit);
    const crm_lanes impulse = crm_lanes_clamp_abs(unclamped, limit), increment = crm_lanes_sub(impulse, old_impulse);
    batch->tangent_impulse = crmd_vec_x8_scale(t[0], impulse);
    v[0].linear = crmd_vec_x8_sub_scaled(v[0].linear, crmd_vec_x8_mul(t[0], batch->inverse_mass[0]), increment);
    v[1].linear = crmd_vec_x8_add_scaled(v[1].linear, crmd_vec_x8_mul(t[0], batch->inverse_mass[1]), increment);
    v[0].angular =
        crmd_spin_x8_sub_scaled(v[0].angular, crmd_inertia_x8_apply(batch->inverse_inertia[0], lever[0]), increment);
    v[1].angular =
        crmd_spin_x8_add_scaled(v[1].angular, crmd_inertia_x8_apply(batch->inverse_inertia[1], lever[1]), increment);
    return crm_lanes_less(size, limit);
}

// One iteration of Coulomb friction at the centre of friction, and of twist friction about the normal. Returns a mask
// of the lanes that stick. With P the tangential part of a vector:
//
//   slip            = P(v1 + w1 x r1 + surface_velocity - v0 - w0 x r0)
//   tangent_impulse = tangent_impulse - tangent_mass slip,       clamped to a length of friction normal_impulse
//   twist_impulse   = twist_impulse - twist_mass n . (w1 - w0),  clamped to +-limit
//   limit           = friction sum(impulse twist_arm) + spin_friction normal_impulse
CRM_INLINE crm_lanes crmd_solve_sliding(crmd_contact_batch *batch, const crmd_step_context *context,
                                        crmd_velocity_x8 v[2], crm_lanes normal_impulse) {
    if (CRMD_DIMENSIONS == 2) return crmd_solve_sliding_along_line(batch, context, v, normal_impulse);
    const crmd_vec_x8 slip = crmd_contact_slip(batch, v);
    crmd_vec_x8 impulse = crmd_vec_x8_sub_scaled(batch->tangent_impulse, slip, batch->tangent_mass);

    // Static friction applies if it can bring the slip under the breakaway speed, and otherwise kinetic friction does.
    const crm_lanes size = crmd_vec_x8_length(impulse);
    const crm_lanes static_limit = crm_lanes_add(crm_lanes_mul(batch->static_friction, normal_impulse),
                                                 crm_lanes_scale(batch->tangent_mass, context->breakaway_speed));
    const crm_lanes friction =
        crm_lanes_select(crm_lanes_less(static_limit, size), batch->friction, batch->static_friction);
    impulse = crmd_vec_x8_scale(impulse, crmd_clamp_factor(size, crm_lanes_mul(friction, normal_impulse)));

    const crmd_spin_x8 relative_spin = crmd_spin_x8_sub(v[1].angular, v[0].angular),
                       axis = crmd_spin_x8_about(batch->normal);
    crmd_spin_x8 torque = crmd_spin_x8_zero();
    if (CRMD_SPIN_AXES > 1 && batch->twists) {
        crm_lanes moment = crm_lanes_zero();
        for (int i = 0; i < batch->points; i++)
            moment = crm_lanes_add_mul(moment, batch->point[i].impulse, batch->point[i].twist_arm);
        const crm_lanes limit =
            crm_lanes_add_mul(crm_lanes_mul(friction, moment), batch->spin_friction, normal_impulse);
        const crm_lanes unclamped =
            crm_lanes_sub_mul(batch->twist_impulse, batch->twist_mass, crmd_spin_x8_dot(relative_spin, axis));
        const crm_lanes twist = crm_lanes_max(crm_lanes_min(unclamped, limit), crm_lanes_neg(limit));
        torque = crmd_spin_x8_scale(axis, crm_lanes_sub(twist, batch->twist_impulse));
        batch->twist_impulse = twist;
    }
    crmd_apply_friction(batch, v, crmd_vec_x8_sub(impulse, batch->tangent_impulse), torque);
    batch->tangent_impulse = impulse;
    return crm_lanes_less(size, crm_lanes_mul(friction, normal_impulse));
}

// One iteration of rolling resistance: a torque against the relative angular velocity in the tangent plane.
//
//   rolling_impulse = rolling_impulse - mass P(w1 - w0),  clamped to a length of rolling_resistance normal_impulse
//
// where mass is no_slip_rolling_mass in the lanes that stick, and rolling_mass in those that slide.
static void crmd_solve_rolling(crmd_contact_batch *batch, const crmd_step_context *context, crmd_velocity_x8 v[2],
                               crm_lanes normal_impulse, crm_lanes sticks) {
    const crmd_spin_x8 axis = crmd_spin_x8_about(batch->normal);
    crmd_spin_x8 rolling = crmd_spin_x8_sub(v[1].angular, v[0].angular);
    rolling = crmd_spin_x8_sub_scaled(rolling, axis, crmd_spin_x8_dot(rolling, axis));
    crmd_spin_x8 impulse = crmd_spin_x8_sub_scaled(
        batch->rolling_impulse, rolling, crm_lanes_select(sticks, batch->no_slip_rolling_mass, batch->rolling_mass));
    impulse = crmd_spin_x8_scale(impulse, crmd_clamp_factor(crmd_spin_x8_length(impulse),
                                                            crm_lanes_mul(batch->rolling_resistance, normal_impulse)));
    crmd_apply_friction(batch, v, crmd_vec_x8_zero(), crmd_spin_x8_sub(impulse, batch->rolling_impulse));
    batch->rolling_impulse = impulse;

    // The new angular velocity changes the slip, so friction is solved again. Lanes with no rolling resistance keep
    // their results, which must not depend on what shares their batch.
    const crm_lanes rolls = crm_lanes_positive(batch->rolling_resistance), twist = batch->twist_impulse;
    const crmd_vec_x8 tangent_impulse = batch->tangent_impulse;
    const crmd_velocity_x8 before[2] = {v[0], v[1]};

    crmd_solve_sliding(batch, context, v, normal_impulse);
    batch->tangent_impulse = crmd_vec_x8_select(rolls, batch->tangent_impulse, tangent_impulse);
    batch->twist_impulse = crm_lanes_select(rolls, batch->twist_impulse, twist);
    for (int side = 0; side < 2; side++) {
        v[side].linear = crmd_vec_x8_select(rolls, v[side].linear, before[side].linear);
        v[side].angular = crmd_spin_x8_select(rolls, v[side].angular, before[side].angular);
    }
}

CRM_INLINE void crmd_solve_friction(crmd_contact_batch *batch, const crmd_step_context *context, crmd_velocity_x8 v[2],
                                    crm_lanes normal_impulse) {
    const crm_lanes sticks = crmd_solve_sliding(batch, context, v, normal_impulse);
    if (!batch->rolls) return;
    // The call is not inlined, so it gets a copy and `v` can stay in registers.
    crmd_velocity_x8 copy[2] = {v[0], v[1]};
    crmd_solve_rolling(batch, context, copy, normal_impulse, sticks);
    v[0] = copy[0];
    v[1] = copy[1];
}

void crmd_solve_contacts(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch) {
    CRM_ASSERT(batch->points >= 1 && batch->points <= CRMD_MAX_POINTS);
    crmd_velocity_x8 v[2];
    crmd_gather_velocities(world, batch, v);
    const crm_lanes normal_impulse = crmd_solve_normal(batch, context, v, true);
    if (batch->fixed) crmd_solve_friction(batch, context, v, normal_impulse);
    crmd_scatter_velocities(world, batch, v);
}

// The separation is linearised about the start of the step, with dx and da the linear and angular displacements:
//
//   separation = base_separation + n . (dx1 - dx0) + da1 . (r1 x n) - da0 . (r0 x n)
void crmd_relax_contacts(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch,
                         float elapsed) {
    crmd_velocity_x8 delta[2], v[2];
    crmd_gather_deltas(world, batch, elapsed, delta);
    const crm_lanes linear_change = crmd_vec_x8_dot(crmd_vec_x8_sub(delta[1].linear, delta[0].linear), batch->normal);
    for (int i = 0; i < batch->points; i++) {
        crmd_contact_point_x8 *point = &batch->point[i];
        const crm_lanes angular_change = crm_lanes_sub(crmd_spin_x8_dot(delta[1].angular, point->arm_cross_normal[1]),
                                                       crmd_spin_x8_dot(delta[0].angular, point->arm_cross_normal[0]));
        point->separation = crm_lanes_add(point->base_separation, crm_lanes_add(linear_change, angular_change));
    }
    crmd_gather_velocities(world, batch, v);
    const crm_lanes normal_impulse = crmd_solve_normal(batch, context, v, false);
    batch->total_normal_impulse = crm_lanes_add(batch->total_normal_impulse, normal_impulse);
    crmd_solve_friction(batch, context, v, normal_impulse);
    crmd_scatter_velocities(world, batch, v);
}
