// The public functions that pose, drive, pull and destroy a ragdoll.
#include "api/motion.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "extras/muscle.h"
#include "extras/skeleton.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/joint_kinds.h"
#include "world/records.h"
#include "world/world.h"

// Some of its bodies may have been destroyed, but not all.
static bool crmd_check_ragdoll(const crmd_world *world, const char *function, const crmd_ragdoll *ragdoll) {
    if (!world) return false;
    const crm_call call = crmd_call_in(world, function);
    if (!crm_check_not_null(call, "ragdoll", ragdoll) ||
        !crmd_check_count(call, "ragdoll.bone_count", ragdoll->bone_count, 1, CRM_MAX_BONES))
        return false;
    for (int i = 0; i < ragdoll->bone_count; i++)
        if (crmd_body_exists(world, ragdoll->bodies[i])) return true;
    return crmd_find_slot(world, function, &world->bodies.slots, "the ragdoll's first body", ragdoll->bodies[0].id) !=
           0;
}

// A call that reports only to `quiet`, so that the caller can repeat the message with the index of an array's item.
static crm_call crmd_quiet_call(crm_report *quiet) {
    CRM_CLEAR(*quiet);
    const crm_call quiet_call = {quiet, ""};
    return quiet_call;
}

static bool crmd_check_poses(const crmd_world *world, crm_call call, const crmd_ragdoll *ragdoll, const char *field,
                             const crmd_pose *poses, int count) {
    if (!crm_check_not_null(call, field, poses)) return false;
    if (count != ragdoll->bone_count)
        return crm_fail(call, CRM_BAD_ARGUMENT, "count is %d, but the ragdoll has %d bones", count,
                        ragdoll->bone_count);
    crm_report quiet;
    const crm_call quiet_call = crmd_quiet_call(&quiet);
    for (int i = 0; i < count; i++)
        if (!crmd_check_pose(world, quiet_call, poses[i]))
            return crm_fail(call, CRM_BAD_ARGUMENT, "%s[%d]%s", field, i, quiet.message);
    return true;
}

// Makes room for an event from every pair of every bone, so that destroying them cannot stop half way.
static bool crmd_reserve_ragdoll_end_events(crmd_world *world, const crmd_ragdoll *ragdoll) {
    int events = world->pending_events.count;
    for (int i = 0; i < ragdoll->bone_count; i++) {
        const int body = crm_slots_find(&world->bodies.slots, world->tag, ragdoll->bodies[i].id);
        for (int edge = body ? world->bodies.record[body].first_edge : 0; edge; edge = crmd_next_edge(world, edge))
            events++;
    }
    return CRM_RESERVE(&world->memory, world->pending_events, events);
}

crm_status crmd_ragdoll_destroy(crmd_world *world, const crmd_ragdoll *ragdoll) {
    if (!crmd_check_ragdoll(world, __func__, ragdoll) ||
        (!crmd_reserve_ragdoll_end_events(world, ragdoll) && !crmd_out_of_memory(world, CRMD_CALL(world))))
        return crmd_failure(world);
    for (int i = ragdoll->bone_count - 1; i >= 0; i--)
        if (crmd_body_exists(world, ragdoll->bodies[i])) crmd_body_destroy(world, ragdoll->bodies[i]);
    return CRM_OK;
}

int crmd_ragdoll_poses(const crmd_world *world, const crmd_ragdoll *ragdoll, crmd_pose *poses, int capacity) {
    if (!crmd_check_ragdoll(world, __func__, ragdoll) || !crm_check_output_array(CRMD_CALL(world), poses, capacity))
        return 0;
    for (int i = 0; i < crm_min_int(capacity, ragdoll->bone_count); i++)
        if (crmd_body_exists(world, ragdoll->bodies[i])) poses[i] = crmd_body_pose(world, ragdoll->bodies[i]);
    return ragdoll->bone_count;
}

static crmd_velocity crmd_velocity_between_poses(const crmd_world *world, crmd_body body, crmd_pose earlier,
                                                 crmd_pose later, float seconds) {
    const crmd_vec center = crmd_body_mass(world, body).center;
    const crmd_frame from = crmd_frame_import(earlier), to = crmd_frame_import(later);
    const crmd_velocity velocity = {
        crmd_scale(crmd_sub(crmd_frame_point(to, center), crmd_frame_point(from, center)), 1 / seconds),
        crmd_spin_scale(crmd_rot_angle_to(from.rot, to.rot), 1 / seconds)};
    return velocity;
}

// Of the angles that give its new pose, a hinge will then take the nearest to the middle of its limits.
static void crmd_reset_turn_count(crmd_world *world, int joint) {
    const crm_drive *turn = &world->joints.setting[joint].drive[CRM_TURN];
    world->joints.forces[joint].reaction.angle = turn->limited ? 0.5f * (turn->low + turn->high) : 0;
}

// The bones are left at rest, or with the velocity that would bring them from `earlier` in `seconds`.
static void crmd_teleport_bones(crmd_world *world, const crmd_ragdoll *ragdoll, const crmd_pose *earlier,
                                const crmd_pose *poses, float seconds) {
    for (int i = 0; i < ragdoll->bone_count; i++) {
        const int joint = crm_slots_find(&world->joints.slots, world->tag, ragdoll->joints[i].id);
        if (joint) crmd_reset_turn_count(world, joint);
        const crmd_body body = ragdoll->bodies[i];
        if (!crmd_body_exists(world, body)) continue;
        crmd_velocity velocity = {crmd_zero(), crmd_spin_zero()};
        if (earlier) velocity = crmd_velocity_between_poses(world, body, earlier[i], poses[i], seconds);
        crmd_body_teleport(world, body, poses[i]);
        crmd_body_set_velocity(world, body, velocity.linear);
        crmd_body_set_angular_velocity(world, body, velocity.angular);
    }
}

crm_status crmd_ragdoll_set_poses(crmd_world *world, const crmd_ragdoll *ragdoll, const crmd_pose *poses, int count) {
    if (!crmd_check_ragdoll(world, __func__, ragdoll) ||
        !crmd_check_poses(world, CRMD_CALL(world), ragdoll, "poses", poses, count))
        return crmd_failure(world);
    crmd_teleport_bones(world, ragdoll, NULL, poses, 0);
    return CRM_OK;
}

crm_status crmd_ragdoll_take_over(crmd_world *world, const crmd_ragdoll *ragdoll, const crmd_pose *earlier,
                                  const crmd_pose *poses, int count, float seconds) {
    if (!crmd_check_ragdoll(world, __func__, ragdoll)) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    if (!crmd_check_poses(world, call, ragdoll, "earlier", earlier, count) ||
        !crmd_check_poses(world, call, ragdoll, "poses", poses, count) || !crm_check_positive(call, "seconds", seconds))
        return crmd_failure(world);
    for (int i = 0; i < count; i++) {
        if (!crmd_body_exists(world, ragdoll->bodies[i])) continue;
        const crmd_velocity velocity =
            crmd_velocity_between_poses(world, ragdoll->bodies[i], earlier[i], poses[i], seconds);
        if (!crmd_check_velocity(world, call, "the velocity between the poses", velocity.linear) ||
            !crmd_check_spin(call, "the angular velocity between the poses", velocity.angular))
            return crmd_failure(world);
    }
    crmd_teleport_bones(world, ragdoll, earlier, poses, seconds);
    return CRM_OK;
}

static void crmd_drive_bone(crmd_world *world, const crmd_ragdoll *ragdoll, const crmd_pose *poses, int bone,
                            float strength) {
    const crmd_joint joint = ragdoll->joints[bone];
    const crmd_joint_state state = crmd_joint_read(world, joint);
    if (!crmd_joint_has((int)state.type, CRMD_JOINT_TARGET_ROTATION)) return;
    for (int parent = 0; parent < ragdoll->bone_count; parent++) {
        if (ragdoll->bodies[parent].id != state.body_a.id) continue;
        const crmd_rot to_parent = crmd_rot_inverse(crmd_rot_import(poses[parent].rotation));
        crmd_joint_set_target_rotation(world, joint,
                                       crmd_rot_export(crmd_rot_mul(to_parent, crmd_rot_import(poses[bone].rotation))));
    }
    crmd_set_joint_strength(world, joint, strength);
}

crm_status crmd_ragdoll_drive(crmd_world *world, const crmd_ragdoll *ragdoll, const crmd_pose *poses,
                              const float *strengths, int count) {
    if (!crmd_check_ragdoll(world, __func__, ragdoll)) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    if (!crmd_check_poses(world, call, ragdoll, "poses", poses, count) ||
        !crm_check_not_null(call, "strengths", strengths))
        return crmd_failure(world);
    crm_report quiet;
    const crm_call quiet_call = crmd_quiet_call(&quiet);
    for (int i = 0; i < count; i++)
        if (!crm_check_not_negative(quiet_call, "strength", strengths[i]) &&
            !crm_fail(call, CRM_BAD_ARGUMENT, "strengths[%d]%s", i, quiet.message))
            return crmd_failure(world);
    for (int i = 0; i < count; i++)
        if (crmd_joint_exists(world, ragdoll->joints[i])) crmd_drive_bone(world, ragdoll, poses, i, strengths[i]);
    return CRM_OK;
}

crmd_joint crmd_ragdoll_pull(crmd_world *world, const crmd_ragdoll *ragdoll, int bone, crmd_vec point, float force) {
    crmd_joint grab = {0};
    if (!crmd_check_ragdoll(world, __func__, ragdoll)) return grab;
    const crm_call call = CRMD_CALL(world);
    if (!crmd_check_count(call, "bone", bone, 0, ragdoll->bone_count - 1) ||
        !CRMD_FIND_BODY(world, ragdoll->bodies[bone]) || !crmd_check_point(world, call, "point", point) ||
        !crm_check_not_negative(call, "force", force))
        return grab;
    crmd_joint_def def;
    CRM_CLEAR(def);
    def.type = CRM_GRAB_JOINT;
    def.body_b = ragdoll->bodies[bone];
    def.anchor = crmd_to_world(crmd_body_pose(world, def.body_b), ragdoll->tails[bone]);
    def.slide.spring_force = force;
    const crm_log log = crmd_mute_log(world);
    grab = crmd_joint_create(world, &def);
    world->report.log = log;
    if (grab.id)
        crmd_joint_set_target(world, grab, point);
    else
        crmd_forward_failure(world, call, NULL, 0);
    return grab;
}
