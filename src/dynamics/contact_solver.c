// Implements contact_solver.h.
//
// The method is sub-stepping with soft constraints and a relax pass (Erin Catto, "Solver2D", 2024): each substep pushes
// overlap out like a damped spring, moves the bodies, and then takes the speed of that push away again. A contact has a
// push at each point, and one friction for the whole patch.
#include "dynamics/contact_solver.h"

// One round of the normal impulses; returns their sum. `soft` pushes overlap out, and otherwise they only stop closing.
CRM_INLINE crm_lanes crmd_solve_normal(crmd_contact_batch *batch, const crmd_step_context *context,
                                       crmd_velocity_x8 v[2], bool soft) {
    const crm_lanes zero = crm_lanes_zero();
    crm_lanes parting = crmd_vec_x8_dot(crmd_vec_x8_sub(v[1].linear, v[0].linear), batch->normal), change = zero,
              sum = zero;
    for (int i = 0; i < batch->points; i++) {
        crmd_contact_point_x8 *point = &batch->point[i];
        // A point that is still apart may close its gap, and no more.
        crm_lanes bias = crm_lanes_scale(crm_lanes_max(point->separation, zero), context->inv_h), held = point->impulse,
                  mass = point->effective_mass;
        if (soft) {
            const crm_lanes apart = crm_lanes_positive(point->separation);
            const crm_lanes firmness = crm_lanes_select(apart, crm_lanes_splat(1), batch->mass_scale);
            bias = crm_lanes_select(apart, bias,
                                    crm_lanes_max(crm_lanes_mul(point->separation, batch->bias_rate),
                                                  crm_lanes_splat(-context->max_push_out_speed)));
            held = crm_lanes_mul(held, firmness);
            mass = crm_lanes_mul(mass, firmness);
        } else {
            // Looking ahead is the next substep's business, or a blow could be split between two steps.
            mass = crm_lanes_keep(
                crm_lanes_less(point->separation, crm_lanes_select(crm_lanes_positive(held), crm_lanes_splat(CRM_HUGE),
                                                                   batch->touching_distance)),
                mass);
        }
        const crm_lanes turning = crm_lanes_sub(crmd_spin_x8_dot(v[1].angular, point->arm_cross_normal[1]),
                                                crmd_spin_x8_dot(v[0].angular, point->arm_cross_normal[0]));
        const crm_lanes impulse =
            crm_lanes_max(crm_lanes_sub_mul(held, mass, crm_lanes_add(turning, crm_lanes_add(parting, bias))), zero);
        const crm_lanes more = crm_lanes_sub(impulse, point->impulse);
        point->impulse = impulse;
        v[0].angular = crmd_spin_x8_sub_scaled(v[0].angular, point->angular_response[0], more);
        v[1].angular = crmd_spin_x8_add_scaled(v[1].angular, point->angular_response[1], more);
        parting = crm_lanes_add_mul(parting, batch->linear_inverse_mass, more);
        change = crm_lanes_add(change, more);
        sum = crm_lanes_add(sum, impulse);
    }
    crmd_apply_normal_impulse(batch, v, change);
    return sum;
}

// One round of sliding and twisting friction under a normal impulse of `push`. Returns the lanes that grip.
CRM_INLINE crm_lanes crmd_solve_sliding(crmd_contact_batch *batch, const crmd_step_context *context,
                                        crmd_velocity_x8 v[2], crm_lanes push) {
    const crmd_vec_x8 at_a = crmd_vec_x8_add(v[0].linear, crmd_spin_x8_cross(v[0].angular, batch->arm[0]));
    const crmd_vec_x8 at_b = crmd_vec_x8_add(crmd_vec_x8_add(v[1].linear, batch->surface_velocity),
                                             crmd_spin_x8_cross(v[1].angular, batch->arm[1]));
    crmd_vec_x8 slip = crmd_vec_x8_sub(at_b, at_a);
    slip = crmd_vec_x8_sub_scaled(slip, batch->normal, crmd_vec_x8_dot(slip, batch->normal));
    crmd_vec_x8 slide = crmd_vec_x8_sub_scaled(batch->tangent_impulse, slip, batch->tangent_mass);

    // It sticks if static friction can all but stop it, and otherwise slides under kinetic friction.
    const crm_lanes size = crmd_vec_x8_length(slide);
    const crm_lanes grip = crm_lanes_add(crm_lanes_mul(batch->static_friction, push),
                                         crm_lanes_scale(batch->tangent_mass, context->breakaway_speed));
    const crm_lanes friction = crm_lanes_select(crm_lanes_less(grip, size), batch->friction, batch->static_friction);
    slide = crmd_vec_x8_scale(slide, crmd_lanes_limit(size, crm_lanes_mul(friction, push)));

    const crmd_spin_x8 spin = crmd_spin_x8_sub(v[1].angular, v[0].angular), axis = crmd_spin_x8_about(batch->normal);
    crmd_spin_x8 torque = crmd_spin_x8_zero();
    if (CRMD_SPIN_AXES > 1 && batch->twists) {
        crm_lanes leverage = crm_lanes_zero();
        for (int i = 0; i < batch->points; i++)
            leverage = crm_lanes_add_mul(leverage, batch->point[i].impulse, batch->point[i].twist_arm);
        const crm_lanes limit = crm_lanes_add_mul(crm_lanes_mul(friction, leverage), batch->spin_friction, push);
        const crm_lanes wanted =
            crm_lanes_sub_mul(batch->twist_impulse, batch->twist_mass, crmd_spin_x8_dot(spin, axis));
        const crm_lanes twist = crm_lanes_max(crm_lanes_min(wanted, limit), crm_lanes_neg(limit));
        torque = crmd_spin_x8_scale(axis, crm_lanes_sub(twist, batch->twist_impulse));
        batch->twist_impulse = twist;
    }
    crmd_apply_friction(batch, v, crmd_vec_x8_sub(slide, batch->tangent_impulse), torque);
    batch->tangent_impulse = slide;
    return crm_lanes_less(size, crm_lanes_mul(friction, push));
}

static void crmd_solve_rolling(crmd_contact_batch *batch, const crmd_step_context *context, crmd_velocity_x8 v[2],
                               crm_lanes push, crm_lanes grips) {
    const crmd_spin_x8 axis = crmd_spin_x8_about(batch->normal);
    crmd_spin_x8 rolling = crmd_spin_x8_sub(v[1].angular, v[0].angular);
    rolling = crmd_spin_x8_sub_scaled(rolling, axis, crmd_spin_x8_dot(rolling, axis));
    crmd_spin_x8 roll = crmd_spin_x8_sub_scaled(
        batch->rolling_impulse, rolling, crm_lanes_select(grips, batch->no_slip_rolling_mass, batch->rolling_mass));
    roll = crmd_spin_x8_scale(
        roll, crmd_lanes_limit(crmd_spin_x8_length(roll), crm_lanes_mul(batch->rolling_resistance, push)));
    crmd_apply_friction(batch, v, crmd_vec_x8_zero(), crmd_spin_x8_sub(roll, batch->rolling_impulse));
    batch->rolling_impulse = roll;

    // Friction must answer the new spin. Lanes that do not roll are left as they were, whatever shares their batch.
    const crm_lanes rolls = crm_lanes_positive(batch->rolling_resistance), twist = batch->twist_impulse;
    const crmd_vec_x8 slide = batch->tangent_impulse;
    const crmd_velocity_x8 before[2] = {v[0], v[1]};

    crmd_solve_sliding(batch, context, v, push);
    batch->tangent_impulse = crmd_vec_x8_select(rolls, batch->tangent_impulse, slide);
    batch->twist_impulse = crm_lanes_select(rolls, batch->twist_impulse, twist);
    for (int side = 0; side < 2; side++) {
        v[side].linear = crmd_vec_x8_select(rolls, v[side].linear, before[side].linear);
        v[side].angular = crmd_spin_x8_select(rolls, v[side].angular, before[side].angular);
    }
}

CRM_INLINE void crmd_solve_friction(crmd_contact_batch *batch, const crmd_step_context *context, crmd_velocity_x8 v[2],
                                    crm_lanes push) {
    const crm_lanes grips = crmd_solve_sliding(batch, context, v, push);
    if (!batch->rolls) return;
    crmd_velocity_x8 copy[2] = {v[0], v[1]};
    crmd_solve_rolling(batch, context, copy, push, grips);
    v[0] = copy[0];
    v[1] = copy[1];
}

void crmd_solve_contacts(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch) {
    crmd_velocity_x8 v[2];
    crmd_gather_velocities(world, batch, v);
    const crm_lanes push = crmd_solve_normal(batch, context, v, true);
    if (batch->fixed) crmd_solve_friction(batch, context, v, push);
    crmd_scatter_velocities(world, batch, v);
}

void crmd_relax_contacts(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch,
                         float elapsed) {
    crmd_velocity_x8 shift[2], v[2];
    crmd_gather_deltas(world, batch, elapsed, shift);
    const crm_lanes parted = crmd_vec_x8_dot(crmd_vec_x8_sub(shift[1].linear, shift[0].linear), batch->normal);
    for (int i = 0; i < batch->points; i++) {
        crmd_contact_point_x8 *point = &batch->point[i];
        const crm_lanes turned = crm_lanes_sub(crmd_spin_x8_dot(shift[1].angular, point->arm_cross_normal[1]),
                                               crmd_spin_x8_dot(shift[0].angular, point->arm_cross_normal[0]));
        point->separation = crm_lanes_add(point->base_separation, crm_lanes_add(parted, turned));
    }
    crmd_gather_velocities(world, batch, v);
    const crm_lanes push = crmd_solve_normal(batch, context, v, false);
    batch->total_normal_impulse = crm_lanes_add(batch->total_normal_impulse, push);
    crmd_solve_friction(batch, context, v, push);
    crmd_scatter_velocities(world, batch, v);
}
