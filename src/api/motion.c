// The public functions on where a body is, how it moves and what pushes it.
#include "api/motion.h"

#include "base/memory.h"
#include "collision/proxies.h"
#include "dynamics/body.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/mass.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/records.h"
#include "world/sleep.h"

crmd_pose crmd_pose_of(const crmd_world *world, int body) {
    crmd_pose pose;
    CRM_CLEAR(pose);
    return body ? crmd_export_pose(world, crmd_origin_frame(world, body, world->bodies.transform[body])) : pose;
}

crmd_vec crmd_body_position(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? crmd_export_point(world, crmd_origin_frame(world, index, world->bodies.transform[index]).position)
                 : crmd_zero();
}

crmd_rotation crmd_body_rotation(const crmd_world *world, crmd_body body) {
    return crmd_pose_of(world, CRMD_FIND_BODY(world, body)).rotation;
}

crmd_pose crmd_body_pose(const crmd_world *world, crmd_body body) {
    return crmd_pose_of(world, CRMD_FIND_BODY(world, body));
}

crmd_dvec crmd_body_absolute_position(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? crmd_origin_frame(world, index, world->bodies.transform[index]).position : crmd_dvec_zero();
}

crmd_pose crmd_body_blended_pose(const crmd_world *world, crmd_body body, float blend) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crm_check_range(CRMD_CALL(world), "blend", blend, 0, 1)) return crmd_pose_of(world, 0);
    if (blend == 1) return crmd_pose_of(world, index);
    const crmd_dframe from = world->bodies.start_transform[index], to = world->bodies.transform[index];
    const crmd_rot rot = crmd_rot_turn(from.rot, crmd_spin_scale(crmd_rot_angle_to(from.rot, to.rot), blend));
    return crmd_export_pose(
        world,
        crmd_origin_frame(world, index, crmd_dframe_make(crmd_dvec_lerp(from.position, to.position, blend), rot)));
}

crmd_vec crmd_body_center(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index) return crmd_zero();
    const crmd_vec center =
        crmd_body_is(world, index, CRMD_IS_DYNAMIC) ? crmd_zero() : crmd_body_mass(world, body).center;
    return crmd_export_point(world, crmd_dframe_point(world->bodies.transform[index], center));
}

bool crmd_check_pose(const crmd_world *world, crm_call call, crmd_pose pose) {
    return crmd_check_point(world, call, "position", pose.position) &&
           crmd_check_rotation(call, "rotation", pose.rotation);
}

crm_status crmd_body_teleport(crmd_world *world, crmd_body body, crmd_pose pose) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crmd_check_pose(world, CRMD_CALL(world), pose)) return crmd_failure(world);
    crmd_dframe frame = crmd_import_pose(world, pose);
    frame.position = crmd_dframe_point(frame, world->bodies.local_center[index]);
    world->bodies.transform[index] = world->bodies.start_transform[index] = frame;
    crmd_update_inverse_inertia(world, index);
    crmd_create_proxies(world, index);
    crmd_displace_joints_of(world, index);
    crmd_wake_and_invalidate_neighbors(world, index);
    return CRM_OK;
}

crm_status crmd_body_move_to(crmd_world *world, crmd_body body, crmd_pose target, float seconds) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    if (!crmd_check_pose(world, call, target) || !crm_check_positive(call, "seconds", seconds))
        return crmd_failure(world);
    if (!crmd_body_is(world, index, CRMD_IS_KINEMATIC) && !crm_fail(call, CRM_BAD_ARGUMENT, "body is not kinematic"))
        return crmd_failure(world);
    const crmd_dframe from = world->bodies.transform[index], to = crmd_import_pose(world, target);
    const crmd_vec linear = crmd_scale(crmd_offset_from(from.position, to.position), 1 / seconds);
    const crmd_spin angular = crmd_spin_scale(crmd_rot_angle_to(from.rot, to.rot), 1 / seconds);
    if (!crmd_check_velocity(world, call, "the velocity needed", linear) ||
        !crmd_check_spin(call, "the angular velocity needed", angular))
        return crmd_failure(world);
    crmd_set_velocity(world, index, linear, angular);
    world->bodies.record[index].target_time = (double)seconds;
    return CRM_OK;
}

crmd_vec crmd_body_velocity(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? world->bodies.velocity[index].linear : crmd_zero();
}

crm_status crmd_body_set_velocity(crmd_world *world, crmd_body body, crmd_vec velocity) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crmd_check_velocity(world, CRMD_CALL(world), "velocity", velocity)) return crmd_failure(world);
    return crmd_set_velocity(world, index, velocity, world->bodies.velocity[index].angular);
}

crmd_spin crmd_body_angular_velocity(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? world->bodies.velocity[index].angular : crmd_spin_zero();
}

crm_status crmd_body_set_angular_velocity(crmd_world *world, crmd_body body, crmd_spin angular_velocity) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crmd_check_spin(CRMD_CALL(world), "angular_velocity", angular_velocity)) return crmd_failure(world);
    return crmd_set_velocity(world, index, world->bodies.velocity[index].linear, angular_velocity);
}

crmd_vec crmd_body_velocity_at(const crmd_world *world, crmd_body body, crmd_vec point) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crmd_check_point(world, CRMD_CALL(world), "point", point)) return crmd_zero();
    return crmd_point_velocity(&world->bodies.velocity[index],
                               crmd_arm_to(world, index, crmd_import_point(world, point)));
}

crmd_vec crmd_body_momentum(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? crmd_momentum_of(world, index) : crmd_zero();
}

crmd_spin crmd_body_angular_momentum(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? crmd_angular_momentum_of(world, index) : crmd_spin_zero();
}

float crmd_body_kinetic_energy(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? crmd_kinetic_energy_of(world, index) : 0;
}

static crm_status crmd_add_impulse(crmd_world *world, crm_call call, int body, crmd_vec impulse,
                                   crmd_spin angular_impulse) {
    if (!crmd_is_enabled_dynamic(world, body)) return CRM_OK;
    const crmd_inverse_mass *inverse_mass = &world->bodies.inverse_mass[body];
    const crmd_vec linear = crmd_add(world->bodies.velocity[body].linear, crmd_mul(impulse, inverse_mass->linear));
    const crmd_spin angular =
        crmd_spin_add(world->bodies.velocity[body].angular, crmd_inertia_apply(inverse_mass->angular, angular_impulse));
    if (!crmd_check_velocity(world, call, "the velocity after the impulse", linear) ||
        !crmd_check_spin(call, "the angular velocity after the impulse", angular))
        return crmd_failure(world);
    return crmd_set_velocity(world, body, linear, angular);
}

crm_status crmd_body_apply_force(crmd_world *world, crmd_body body, crmd_vec force) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !CRM_CHECK_FINITE(CRMD_CALL(world), "force", force)) return crmd_failure(world);
    return crmd_add_load(world, index, force, crmd_spin_zero());
}

crm_status crmd_body_apply_force_at(crmd_world *world, crmd_body body, crmd_vec force, crmd_vec point) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !CRM_CHECK_FINITE(CRMD_CALL(world), "force", force) ||
        !crmd_check_point(world, CRMD_CALL(world), "point", point))
        return crmd_failure(world);
    return crmd_add_load(world, index, force,
                         crmd_cross(crmd_arm_to(world, index, crmd_import_point(world, point)), force));
}

crm_status crmd_body_apply_torque(crmd_world *world, crmd_body body, crmd_spin torque) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !CRM_CHECK_FINITE(CRMD_CALL(world), "torque", torque)) return crmd_failure(world);
    return crmd_add_load(world, index, crmd_zero(), torque);
}

crm_status crmd_body_apply_impulse(crmd_world *world, crmd_body body, crmd_vec impulse) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !CRM_CHECK_FINITE(CRMD_CALL(world), "impulse", impulse)) return crmd_failure(world);
    return crmd_add_impulse(world, CRMD_CALL(world), index, impulse, crmd_spin_zero());
}

crm_status crmd_body_apply_impulse_at(crmd_world *world, crmd_body body, crmd_vec impulse, crmd_vec point) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !CRM_CHECK_FINITE(CRMD_CALL(world), "impulse", impulse) ||
        !crmd_check_point(world, CRMD_CALL(world), "point", point))
        return crmd_failure(world);
    return crmd_add_impulse(world, CRMD_CALL(world), index, impulse,
                            crmd_cross(crmd_arm_to(world, index, crmd_import_point(world, point)), impulse));
}

crm_status crmd_body_apply_angular_impulse(crmd_world *world, crmd_body body, crmd_spin impulse) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !CRM_CHECK_FINITE(CRMD_CALL(world), "impulse", impulse)) return crmd_failure(world);
    return crmd_add_impulse(world, CRMD_CALL(world), index, crmd_zero(), impulse);
}

crmd_vec crmd_body_constant_force(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? world->bodies.record[index].constant_force : crmd_zero();
}

crm_status crmd_body_set_constant_force(crmd_world *world, crmd_body body, crmd_vec force) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !CRM_CHECK_FINITE(CRMD_CALL(world), "force", force)) return crmd_failure(world);
    crmd_vec *constant = &world->bodies.record[index].constant_force, *total = &world->bodies.load[index].force;
    if (crmd_distance(force, *constant) > 0) crmd_wake_body(world, index);
    *total = crmd_add(crmd_sub(*total, *constant), force);
    *constant = force;
    return CRM_OK;
}

float crmd_body_linear_damping(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? world->bodies.load[index].linear_damping : 0;
}

float crmd_body_angular_damping(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? world->bodies.load[index].angular_damping : 0;
}

crm_status crmd_body_set_linear_damping(crmd_world *world, crmd_body body, float damping) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crm_check_not_negative(CRMD_CALL(world), "damping", damping)) return crmd_failure(world);
    world->bodies.load[index].linear_damping = damping;
    return CRM_OK;
}

crm_status crmd_body_set_angular_damping(crmd_world *world, crmd_body body, float damping) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crm_check_not_negative(CRMD_CALL(world), "damping", damping)) return crmd_failure(world);
    world->bodies.load[index].angular_damping = damping;
    return CRM_OK;
}
