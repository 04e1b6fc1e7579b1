// Implements joint_setup.h.
#include "dynamics/joints/joint_setup.h"

#include "base/lanes.h"
#include "dynamics/joints/articulated_inertia.h"
#include "dynamics/joints/drives.h"
#include "math/rotation_x8.h"
#include "math/vector_x8.h"
#include "world/joint_records.h"
#include "world/tuning.h"

typedef struct crmd_row_force_x8 {
    crm_lanes total, spring, motor, limit;
} crmd_row_force_x8;

// The distance by which the locked rows are open.
static crm_lanes crmd_joints_gap(const crmd_joint_batch *batch) {
    crm_lanes squared = crm_lanes_zero();
    for (int i = 0; i < batch->layout.locked && !crmd_row_is_angular(batch->layout, i); i++)
        squared = crm_lanes_add_mul(squared, batch->rows[i].jacobian.position, batch->rows[i].jacobian.position);
    return crm_lanes_sqrt(squared);
}

// Sets how far each row yields, by how its two bodies alone would answer it.
static void crmd_set_row_compliance(const crmd_world *world, crmd_joint_batch *batch) {
    crmd_inverse_mass_x8 inverse[2];
    for (int side = 0; side < 2; side++) CRM_GATHER(inverse[side], world->bodies.inverse_mass, batch->body[side]);
    const crmd_vec_x8 inverse_mass = crmd_vec_x8_add(inverse[0].linear, inverse[1].linear);
    crm_lanes lightest = inverse_mass.at[0];
    for (int axis = 1; axis < CRMD_DIMENSIONS; axis++) lightest = crm_lanes_max(lightest, inverse_mass.at[axis]);
    const float softness = batch->closes_loop ? CRMD_LOOP_CLOSURE_COMPLIANCE : CRMD_TREE_COMPLIANCE;
    for (int i = 0; i < batch->layout.rows; i++) {
        crmd_constraint_row_x8 *row = &batch->rows[i];
        const crm_lanes moving = crm_lanes_mul(crmd_vec_x8_dot(row->jacobian.linear, row->jacobian.linear), lightest);
        crm_lanes turning = crm_lanes_zero(), most = moving;
        CRM_UNROLL for (int side = 0; side < 2; side++) {
            const crmd_spin_x8 lever = row->jacobian.angular[side];
            turning =
                crm_lanes_add(turning, crmd_spin_x8_dot(lever, crmd_inertia_x8_apply(inverse[side].angular, lever)));
            // Along a locked axis the answer is rounding, so the floor goes by the freest axis.
            most =
                crm_lanes_add_mul(most, crmd_spin_x8_dot(lever, lever), crmd_inertia_x8_bound(inverse[side].angular));
        }
        const crm_lanes own = crm_lanes_select(crm_lanes_positive(moving), moving,
                                               crm_lanes_max(turning, crm_lanes_scale(most, CRMD_LOCKED_SHARE)));
        row->compliance = crm_lanes_add(crm_lanes_scale(own, softness),
                                        crm_lanes_scale(crm_lanes_add(moving, turning), CRMD_MIN_COMPLIANCE));
    }
}

// Scales the springs to the mass that their frequency goes by. No mobility has been restrained yet.
static void crmd_scale_springs_by_mass(const crmd_world *world, const crmd_link_table *links, crmd_joint_batch *batch) {
    float grabbed[CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++) grabbed[lane] = world->joints.setting[batch->joint[lane]].grabbed_mass;
    crmd_factor_joints(links, batch, false);
    for (int i = batch->layout.locked; i < batch->layout.rows; i++) {
        crmd_drive_x8 *drives = &batch->drives[i - batch->layout.locked];
        const crm_lanes mass =
            batch->layout.type == CRM_GRAB_JOINT ? crm_lanes_load(grabbed) : batch->rows[i].effective_mass;
        drives->stiffness = crm_lanes_mul(drives->stiffness, mass);
        drives->damping = crm_lanes_mul(drives->damping, mass);
    }
}

void crmd_prepare_joints(const crmd_world *world, const crmd_link_table *links, const crmd_step_context *context,
                         crmd_joint_batch *batch) {
    const crmd_joint_table *joints = &world->joints;
    crmd_transform_x8 frame[2];
    CRM_GATHER(batch->frames, joints->frames, batch->joint);
    CRM_GATHER_MEMBER(batch->reaction, joints->forces, reaction, batch->joint);
    for (int side = 0; side < 2; side++) {
        CRM_GATHER(frame[side], world->bodies.transform, batch->body[side]);
        batch->arm_length[side] =
            crm_lanes_scale(crmd_vec_x8_length(batch->frames.frame[side].position), batch->dynamic[side]);
    }
    batch->between = crmd_vec_x8_sub(frame[1].position, frame[0].position);
    const crm_lanes arms =
        crm_lanes_add(crm_lanes_add(batch->arm_length[0], batch->arm_length[1]), batch->frames.length);
    batch->max_correction_speed = crm_lanes_scale(
        crm_lanes_max(crm_lanes_scale(arms, CRMD_JOINT_CORRECTION), crm_lanes_splat(2 * CRMD_SLOP * world->unit)),
        context->inv_h);
    crmd_update_jacobians(world, links, batch, 0);
    crmd_set_row_compliance(world, batch);

    bool springs = false;
    for (int i = 0; i < batch->layout.rows; i++) {
        crmd_row_force_x8 force;
        CRM_GATHER_MEMBER(force, joints->forces, row[i], batch->joint);
        batch->rows[i].impulse = crm_lanes_scale(force.total, context->h);
        if (i < batch->layout.locked) continue;
        crmd_drive_x8 *drives = &batch->drives[i - batch->layout.locked];
        crmd_load_drives(world, context, batch->joint, batch->layout.type, i, drives);
        drives->spring = crm_lanes_scale(force.spring, drives->springs ? context->h : 0);
        drives->motor = crm_lanes_within(crm_lanes_scale(force.motor, context->h), drives->max_motor);
        drives->limit = crm_lanes_scale(force.limit, drives->limits ? context->h : 0);
        batch->rows[i].impulse = crm_lanes_add(crm_lanes_add(drives->spring, drives->motor), drives->limit);
        springs |= drives->springs;
    }
    if (springs) crmd_scale_springs_by_mass(world, links, batch);
    crmd_accumulate_joint_impulses(links, batch);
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
            running |= crmd_motors_run(drives, context, position);
            force.spring = crm_lanes_scale(drives->spring, context->inv_h);
            force.motor = crm_lanes_scale(drives->motor, context->inv_h);
            force.limit = crm_lanes_scale(drives->limit, context->inv_h);
        }
        CRM_SCATTER_MEMBER(force, world->joints.forces, row[i], batch->joint);
    }
    const float slop = CRMD_SLOP * world->unit;
    const unsigned open = batch->in_loop || batch->closes_loop
                              ? 0
                              : crm_lanes_bits(crm_lanes_less(crm_lanes_splat(slop), crmd_joints_gap(batch)));
    for (int lane = 0; lane < CRM_LANES; lane++) {
        crmd_joint_edge *joint_edge = &world->joints.edge[batch->joint[lane]];
        joint_edge->separated = open >> lane & 1;
        joint_edge->motor_running = running >> lane & 1;
    }
    return open != 0;
}
