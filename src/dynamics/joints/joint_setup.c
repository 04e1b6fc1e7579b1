// Joints keep forces between steps and not impulses, so the warm start stays right when the substep changes.
#include "dynamics/joints/joint_setup.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "dynamics/joints/articulated_inertia.h"
#include "dynamics/joints/drives.h"
#include "dynamics/joints/joint_graph.h"
#include "math/rotation_x8.h"
#include "math/vector_x8.h"
#include "world/joint_kinds.h"
#include "world/joint_records.h"
#include "world/tuning.h"

// Every row has at least this fraction of its inverse effective mass as compliance, which is above the rounding in its
// factors.
#define CRMD_MIN_COMPLIANCE 1e-6f

// An angular row about an axis that its bodies have locked has no inverse mass. Its compliance is then computed
// from this fraction of the largest inverse inertia that the bodies have about any axis.
#define CRMD_LOCKED_AXIS_FRACTION 0.01f

// In slops. A joint may close this much of its error in a substep however short its arms, which may be zero.
#define CRMD_MIN_JOINT_CORRECTION_SLOPS 2.0f

// 1/s. In substeps shorter than this calls for, a joint that has been pulled apart closes no faster. Its bodies would
// reach speeds that they could not shed.
#define CRMD_MAX_CORRECTION_RATE 240.0f

// Mirrors crmd_row_force.
typedef struct crmd_row_force_x8 {
    crm_lanes total, spring, motor, limit;
} crmd_row_force_x8;

// The length of the position error of the locked rows that are not angles.
static crm_lanes crmd_linear_error(const crmd_joint_batch *batch) {
    crm_lanes squared = crm_lanes_zero();
    for (int i = 0; i < batch->layout.locked && !crmd_row_is_angular(batch->layout, i); i++)
        squared = crm_lanes_add_mul(squared, batch->rows[i].jacobian.position, batch->rows[i].jacobian.position);
    return crm_lanes_sqrt(squared);
}

// Sets each row's compliance to a fraction of the inverse effective mass that it has with its two bodies alone:
//
//     compliance = fraction base + CRMD_MIN_COMPLIANCE (linear + angular)
//
// `linear` and `angular` are the two parts of J M^-1 J^T. `base` is the first, or the second where the first is zero.
static void crmd_set_row_compliance(const crmd_world *world, crmd_joint_batch *batch) {
    crmd_inverse_mass_x8 inverse[2];
    for (int side = 0; side < 2; side++) CRM_GATHER(inverse[side], world->bodies.inverse_mass, batch->body[side]);
    const crmd_vec_x8 inverse_mass = crmd_vec_x8_add(inverse[0].linear, inverse[1].linear);
    crm_lanes max_inverse_mass = inverse_mass.at[0];
    for (int axis = 1; axis < CRMD_DIMENSIONS; axis++)
        max_inverse_mass = crm_lanes_max(max_inverse_mass, inverse_mass.at[axis]);
    const float fraction = batch->closes_loop ? CRMD_LOOP_CLOSURE_COMPLIANCE : CRMD_TREE_COMPLIANCE;
    for (int i = 0; i < batch->layout.rows; i++) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        crm_lanes linear = crm_lanes_mul(crmd_vec_x8_dot(row->jacobian.linear, row->jacobian.linear), max_inverse_mass);
        if (crmd_joint_has(batch->layout.type, CRMD_JOINT_PULLS_TWO_WAYS))
            linear = crm_lanes_add_mul(
                linear, crmd_vec_x8_dot(*crmd_linear_part_of_a(batch, i), *crmd_linear_part_of_a(batch, i)),
                max_inverse_mass);
        crm_lanes angular = crm_lanes_zero(), upper_bound = linear;
        CRM_UNROLL for (int side = 0; side < 2; side++) {
            const crmd_spin_x8 axis = row->jacobian.angular[side];
            angular =
                crm_lanes_add(angular, crmd_spin_x8_dot(axis, crmd_inertia_x8_apply(inverse[side].angular, axis)));
            // About a body's locked axis `angular` is only rounding error, so its floor comes from the freest axis. So
            // it is along the arm of a body that can only turn, whose floor comes from the whole arm.
            const crm_lanes arm = crm_lanes_mul(crmd_vec_x8_length(row->jacobian.linear), batch->arm_length[side]);
            upper_bound =
                crm_lanes_add_mul(upper_bound, crm_lanes_max(crmd_spin_x8_dot(axis, axis), crm_lanes_mul(arm, arm)),
                                  crmd_inertia_x8_bound(inverse[side].angular));
        }
        const crm_lanes base =
            crm_lanes_select(crm_lanes_positive(linear), linear,
                             crm_lanes_max(angular, crm_lanes_scale(upper_bound, CRMD_LOCKED_AXIS_FRACTION)));
        row->compliance = crm_lanes_add(crm_lanes_scale(base, fraction),
                                        crm_lanes_scale(crm_lanes_add(linear, angular), CRMD_MIN_COMPLIANCE));
    }
}

// 1 / (J M^-1 J^T + compliance) for the first row of a pulley, which alone may have a spring.
static crm_lanes crmd_two_way_effective_mass(const crmd_world *world, const crmd_joint_batch *batch) {
    const crmd_jacobian_row_x8 *row = &batch->rows[0].jacobian;
    crm_lanes sum = batch->rows[0].compliance;
    for (int side = 0; side < 2; side++) {
        crmd_inverse_mass_x8 inverse;
        CRM_GATHER(inverse, world->bodies.inverse_mass, batch->body[side]);
        const crmd_vec_x8 linear = side ? row->linear : *crmd_linear_part_of_a(batch, 0);
        sum = crm_lanes_add(sum, crmd_vec_x8_dot(linear, crmd_vec_x8_mul(linear, inverse.linear)));
        sum = crm_lanes_add(
            sum, crmd_spin_x8_dot(row->angular[side], crmd_inertia_x8_apply(inverse.angular, row->angular[side])));
    }
    return crm_lanes_inverse(sum);
}

// The mass of each lane's spring on a row: what the joint has kept, or what a grab pulls. Zero where it is not known.
static crm_lanes crmd_known_spring_mass(const crmd_world *world, const crmd_joint_batch *batch, int row) {
    const bool pulls_to_target = crmd_joint_has(batch->layout.type, CRMD_JOINT_PULLS_TO_TARGET);
    float mass[CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++)
        mass[lane] = pulls_to_target ? world->joints.setting[batch->joint[lane]].grabbed_mass
                                     : world->joints.forces[batch->joint[lane]].spring_mass[row];
    return crm_lanes_load(mass);
}

// Turns the springs for a unit mass into k = m omega^2 and c = 2 m zeta omega. No joint has been eliminated yet, so a
// row's effective mass m is that of the two bodies alone, with the joint's locked rows holding.
//
// That depends on their pose, and a stiffness that followed it would pump energy in, as one does on a swing. So the
// joint keeps the m of its first step in place, until its rows or its bodies' masses change.
static void crmd_scale_springs_by_mass(const crmd_world *world, const crmd_link_table *links,
                                       const crmd_step_context *context, crmd_joint_batch *batch) {
    const bool pulls_to_target = crmd_joint_has(batch->layout.type, CRMD_JOINT_PULLS_TO_TARGET);
    bool measured = false;
    for (int i = batch->layout.locked; i < batch->layout.rows; i++) {
        crmd_drive_x8 *drives = &batch->drives[i - batch->layout.locked];
        if (!drives->any_spring) continue;
        crm_lanes mass = crmd_known_spring_mass(world, batch, i);
        const crm_lanes known = crm_lanes_positive(mass), sprung = crm_lanes_positive(drives->stiffness);
        const unsigned unknown = crm_lanes_bits(sprung) & ~crm_lanes_bits(known);
        if (!measured && (unknown || pulls_to_target)) {
            if (crmd_joint_has(batch->layout.type, CRMD_JOINT_PULLS_TWO_WAYS))
                batch->rows[0].effective_mass = crmd_two_way_effective_mass(world, batch);
            else
                crmd_factor_joints(links, context, batch, false);
            measured = true;
        }
        if (unknown && !pulls_to_target) {
            mass = crm_lanes_select(known, mass, batch->rows[i].effective_mass);
            float masses[CRM_LANES];
            crm_lanes_store(masses, crm_lanes_keep(sprung, crm_lanes_min(mass, crm_lanes_splat(CRM_HUGE))));
            for (int lane = 0; lane < CRM_LANES; lane++)
                if ((unknown >> lane & 1) && !world->joints.edge[batch->joint[lane]].displaced)
                    world->joints.forces[batch->joint[lane]].spring_mass[i] = masses[lane];
        }
        if (!pulls_to_target) batch->rows[i].effective_mass = mass;
        drives->stiffness = crm_lanes_mul(drives->stiffness, mass);
        drives->damping = crm_lanes_mul(drives->damping, mass);
    }
}

static void crmd_load_break_thresholds(const crmd_world *world, crmd_joint_batch *batch) {
    batch->intact = crm_lanes_positive(crm_lanes_splat(1));
    batch->breakable = batch->cold = false;
    if (!world->joints.breakable) return;
    float force[CRM_LANES], torque[CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++) {
        force[lane] = world->joints.setting[batch->joint[lane]].break_force;
        torque[lane] = world->joints.setting[batch->joint[lane]].break_torque;
        batch->breakable |= force[lane] + torque[lane] > 0;
    }
    batch->break_force = crm_lanes_load(force);
    batch->break_torque = crm_lanes_load(torque);
}

// From what each joint's frame on a is measured from, to the same on b.
CRM_INLINE crmd_vec_x8 crmd_center_offsets(const crmd_world *world, const crmd_joint_batch *batch) {
    crmd_vec_x8 offsets;
    for (int lane = 0; lane < CRM_LANES; lane++) {
        crmd_dvec center[2];
        CRM_UNROLL for (int side = 0; side < 2; side++) center[side] =
            batch->dynamic[side] ? world->bodies.transform[batch->body[side][lane]].position
                                 : crmd_present_joint_base(world, batch->joint[lane], side).position;
        crmd_vec_x8_set_lane(&offsets, lane, crmd_offset_from(center[0], center[1]));
    }
    return offsets;
}

void crmd_prepare_joints(const crmd_world *world, const crmd_link_table *links, const crmd_step_context *context,
                         crmd_joint_batch *batch) {
    CRM_ASSERT((batch->dynamic[0] || batch->dynamic[1]) && !(batch->in_loop && batch->closes_loop));
    const crmd_joint_table *joints = &world->joints;
    CRM_GATHER(batch->frames, joints->frames, batch->joint);
    CRM_GATHER_MEMBER(batch->reaction, joints->forces, reaction, batch->joint);
    for (int side = 0; side < 2; side++)
        batch->arm_length[side] =
            crm_lanes_scale(crmd_vec_x8_length(batch->frames.frame[side].position), batch->dynamic[side]);
    // A joint in a loop is a spring that stiffens with the substep rate. So that one which was stretched at a lower
    // rate gains no energy, its greatest force stays the same.
    const bool may_stretch = batch->in_loop || batch->closes_loop;
    const float excess = crm_max(context->inv_h / CRMD_MAX_CORRECTION_RATE, 1);
    batch->correction_rate = context->inv_h / (may_stretch ? excess * excess : excess);
    batch->center_offset = crmd_center_offsets(world, batch);
    const crm_lanes arms =
        crm_lanes_add(crm_lanes_add(batch->arm_length[0], batch->arm_length[1]), batch->frames.length);
    batch->max_correction_speed =
        crm_lanes_scale(crm_lanes_max(crm_lanes_scale(arms, CRMD_JOINT_CORRECTION),
                                      crm_lanes_splat(CRMD_MIN_JOINT_CORRECTION_SLOPS * CRMD_SLOP * world->unit)),
                        batch->correction_rate);
    crmd_update_jacobians(world, links, batch, 0);
    crmd_set_row_compliance(world, batch);
    crmd_load_break_thresholds(world, batch);

    bool any_spring = false;
    for (int i = 0; i < batch->layout.rows; i++) {
        crmd_row_force_x8 force;
        CRM_GATHER_MEMBER(force, joints->forces, row[i], batch->joint);
        batch->rows[i].impulse = crm_lanes_scale(force.total, context->h);
        if (i < batch->layout.locked) continue;
        crmd_drive_x8 *drives = &batch->drives[i - batch->layout.locked];
        crmd_load_drives(world, context, batch->joint, batch->layout.type, i, drives);
        drives->spring = crm_lanes_scale(force.spring, drives->any_spring ? context->h : 0);
        drives->motor = crm_lanes_clamp_abs(crm_lanes_scale(force.motor, context->h), drives->max_motor);
        drives->limit = crm_lanes_scale(force.limit, drives->any_limit ? context->h : 0);
        batch->rows[i].impulse = crm_lanes_add(crm_lanes_add(drives->spring, drives->motor), drives->limit);
        any_spring |= drives->any_spring;
    }
    if (any_spring) crmd_scale_springs_by_mass(world, links, context, batch);
    const crmd_joint_impulse impulse = crmd_total_joint_impulse(batch);
    crmd_warm_start_joints(links, batch, &impulse);
    batch->reaction.impulse = crmd_velocity_x8_zero();
}

bool crmd_store_joints(crmd_world *world, const crmd_step_context *context, const crmd_joint_batch *batch) {
    crmd_joint_reaction_x8 reaction = batch->reaction;
    reaction.impulse =
        crmd_velocity_x8_add_scaled(crmd_velocity_x8_zero(), reaction.impulse, crm_lanes_splat(1 / world->seconds));
    CRM_SCATTER_MEMBER(reaction, world->joints.forces, reaction, batch->joint);
    const crm_lanes zero = crm_lanes_zero();
    unsigned running = 0;
    for (int i = 0; i < batch->layout.rows; i++) {
        const crm_lanes position = batch->rows[i].jacobian.position;
        crmd_row_force_x8 force = {crm_lanes_scale(batch->rows[i].impulse, context->inv_h), zero, zero, zero};
        if (i >= batch->layout.locked) {
            const crmd_drive_x8 *drives = &batch->drives[i - batch->layout.locked];
            running |= crmd_running_motors(drives, context, position);
            force.spring = crm_lanes_scale(drives->spring, context->inv_h);
            force.motor = crm_lanes_scale(drives->motor, context->inv_h);
            force.limit = crm_lanes_scale(drives->limit, context->inv_h);
        }
        CRM_SCATTER_MEMBER(force, world->joints.forces, row[i], batch->joint);
    }
    const float slop = CRMD_SLOP * world->unit;
    const bool may_stretch = batch->in_loop || batch->closes_loop;
    const unsigned separated =
        may_stretch ? 0
                    : crm_lanes_bits(crm_lanes_and(batch->intact,
                                                   crm_lanes_less(crm_lanes_splat(slop), crmd_linear_error(batch))));
    for (int lane = 0; lane < CRM_LANES; lane++) {
        crmd_joint_edge *joint_edge = &world->joints.edge[batch->joint[lane]];
        joint_edge->separated = separated >> lane & 1;
        joint_edge->motor_running = running >> lane & 1;
        joint_edge->tightening = false;
        if (crmd_batch_is_iterated(batch)) joint_edge->displaced = false; // a load would keep it out of place for good
    }
    return separated != 0;
}
