// The public functions on where a body is, how it moves and what pushes it.
#pragma once

#include "world/body_api.h"

static crmd_pose crmd_pose_of(const crmd_world *world, int body) {
    crmd_pose pose;
    CRM_CLEAR(pose);
    return body ? crmd_frame_export(crmd_origin_frame(world, body, world->bodies.place[body].frame)) : pose;
}

crmd_vec crmd_body_position(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? crmd_origin_frame(world, index, world->bodies.place[index].frame).position : crmd_zero();
}

crmd_rotation crmd_body_rotation(const crmd_world *world, crmd_body body) {
    return crmd_pose_of(world, CRMD_FIND_BODY(world, body)).rotation;
}

crmd_pose crmd_body_pose(const crmd_world *world, crmd_body body) {
    return crmd_pose_of(world, CRMD_FIND_BODY(world, body));
}

crmd_pose crmd_body_blended_pose(const crmd_world *world, crmd_body body, float blend) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crm_check_range(CRMD_CALL(world), "blend", blend, 0, 1)) return crmd_pose_of(world, 0);
    if (blend == 1) return crmd_pose_of(world, index);
    const crmd_frame from = world->bodies.start[index].frame, to = world->bodies.place[index].frame;
    const crmd_rot rot = crmd_rot_turn(from.rot, crmd_spin_scale(crmd_rot_angle_to(from.rot, to.rot), blend));
    return crmd_frame_export(
        crmd_origin_frame(world, index, crmd_frame_make(crmd_lerp(from.position, to.position, blend), rot)));
}

crmd_vec crmd_body_center(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index) return crmd_zero();
    return crmd_body_is(world, index, CRMD_IS_DYNAMIC)
               ? world->bodies.place[index].frame.position
               : crmd_frame_point(world->bodies.place[index].frame, crmd_body_mass(world, body).center);
}

static bool crmd_check_pose(const crmd_world *world, crm_call call, crmd_pose pose) {
    return crmd_check_point(world, call, "position", pose.position) &&
           crmd_check_rotation(call, "rotation", pose.rotation);
}

crm_status crmd_body_teleport(crmd_world *world, crmd_body body, crmd_pose pose) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crmd_check_pose(world, CRMD_CALL(world), pose)) return crmd_failure(world);
    crmd_frame frame = crmd_frame_import(pose);
    frame.position = crmd_frame_point(frame, world->bodies.center[index]);
    world->bodies.place[index].frame = world->bodies.start[index].frame = frame;
    crmd_refresh_response(world, index);
    crmd_seat_body(world, index);
    crmd_disturb_around(world, index);
    return CRM_OK;
}

// Gives a body a velocity that the game has chosen. Setting the one that it has disturbs nothing.
static crm_status crmd_set_motion(crmd_world *world, int body, crmd_vec linear, crmd_spin angular) {
    if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC)) return CRM_OK;
    const uint32_t locks = crmd_body_is(world, body, CRMD_IS_DYNAMIC) ? world->bodies.rigid[body].locks : 0;
    crmd_motion *velocity = &world->bodies.velocity[body];
    const crmd_motion change = {crmd_sub(linear, velocity->linear), crmd_spin_sub(angular, velocity->angular)};
    velocity->linear = crmd_vec_unlocked(linear, locks);
    velocity->angular = crmd_spin_unlocked(angular, locks);
    world->bodies.rigid[body].arrival = 0;
    if (!crmd_motion_is_zero(&change))
        crmd_disturb(world, body);
    else if (!crmd_motion_is_zero(velocity))
        crmd_rouse(world, body);
    else if (!crmd_body_is(world, body, CRMD_IS_AWAKE))
        CRM_CLEAR(*velocity); // it may be too small to square, and a sleeping body has none at all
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
    const crmd_frame from = world->bodies.place[index].frame, to = crmd_frame_import(target);
    const crmd_vec linear = crmd_scale(crmd_sub(to.position, from.position), 1 / seconds);
    const crmd_spin angular = crmd_spin_scale(crmd_rot_angle_to(from.rot, to.rot), 1 / seconds);
    if (!crmd_check_velocity(world, call, "the velocity needed", linear) ||
        !crmd_check_spin(call, "the angular velocity needed", angular))
        return crmd_failure(world);
    crmd_set_motion(world, index, linear, angular);
    world->bodies.rigid[index].arrival = seconds;
    return CRM_OK;
}

crmd_vec crmd_body_velocity(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? world->bodies.velocity[index].linear : crmd_zero();
}

crm_status crmd_body_set_velocity(crmd_world *world, crmd_body body, crmd_vec velocity) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crmd_check_velocity(world, CRMD_CALL(world), "velocity", velocity)) return crmd_failure(world);
    return crmd_set_motion(world, index, velocity, world->bodies.velocity[index].angular);
}

crmd_spin crmd_body_angular_velocity(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? world->bodies.velocity[index].angular : crmd_spin_zero();
}

crm_status crmd_body_set_angular_velocity(crmd_world *world, crmd_body body, crmd_spin angular_velocity) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crmd_check_spin(CRMD_CALL(world), "angular_velocity", angular_velocity)) return crmd_failure(world);
    return crmd_set_motion(world, index, world->bodies.velocity[index].linear, angular_velocity);
}

CRM_INLINE crmd_vec crmd_arm_to(const crmd_world *world, int body, crmd_vec point) {
    return crmd_sub(point, world->bodies.place[body].frame.position);
}

crmd_vec crmd_body_velocity_at(const crmd_world *world, crmd_body body, crmd_vec point) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crmd_check_point(world, CRMD_CALL(world), "point", point)) return crmd_zero();
    return crmd_motion_at(&world->bodies.velocity[index], crmd_arm_to(world, index, point));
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

CRM_INLINE bool crmd_can_be_pushed(const crmd_world *world, int body) {
    return crmd_body_is(world, body, CRMD_IS_DYNAMIC) && !crmd_body_is(world, body, CRMD_IS_DISABLED);
}

static crm_status crmd_add_load(crmd_world *world, int body, crmd_vec force, crmd_spin torque) {
    const crmd_motion added = {force, torque};
    if (!crmd_can_be_pushed(world, body) || crmd_motion_is_zero(&added)) return CRM_OK;
    crmd_load *load = &world->bodies.load[body];
    load->force = crmd_add(load->force, force);
    load->torque = crmd_spin_add(load->torque, torque);
    crmd_set_body_flag(world, body, CRMD_WAS_PUSHED, true);
    crmd_rouse(world, body);
    return CRM_OK;
}

static crm_status crmd_add_impulse(crmd_world *world, crm_call call, int body, crmd_vec impulse,
                                   crmd_spin angular_impulse) {
    if (!crmd_can_be_pushed(world, body)) return CRM_OK;
    const crmd_response *response = &world->bodies.response[body];
    const crmd_vec linear = crmd_add(world->bodies.velocity[body].linear, crmd_mul(impulse, response->inverse_mass));
    const crmd_spin angular = crmd_spin_add(world->bodies.velocity[body].angular,
                                            crmd_inertia_apply(response->inverse_inertia, angular_impulse));
    if (!crmd_check_velocity(world, call, "the velocity after the impulse", linear) ||
        !crmd_check_spin(call, "the angular velocity after the impulse", angular))
        return crmd_failure(world);
    return crmd_set_motion(world, body, linear, angular);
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
    return crmd_add_load(world, index, force, crmd_cross(crmd_arm_to(world, index, point), force));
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
                            crmd_cross(crmd_arm_to(world, index, point), impulse));
}

crm_status crmd_body_apply_angular_impulse(crmd_world *world, crmd_body body, crmd_spin impulse) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !CRM_CHECK_FINITE(CRMD_CALL(world), "impulse", impulse)) return crmd_failure(world);
    return crmd_add_impulse(world, CRMD_CALL(world), index, crmd_zero(), impulse);
}

crmd_vec crmd_body_constant_force(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? world->bodies.rigid[index].constant_force : crmd_zero();
}

crm_status crmd_body_set_constant_force(crmd_world *world, crmd_body body, crmd_vec force) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !CRM_CHECK_FINITE(CRMD_CALL(world), "force", force)) return crmd_failure(world);
    crmd_vec *constant = &world->bodies.rigid[index].constant_force, *total = &world->bodies.load[index].force;
    if (crmd_distance(force, *constant) > 0) crmd_rouse(world, index);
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
