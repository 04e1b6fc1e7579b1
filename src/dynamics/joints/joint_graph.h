// Adds joints to the graph of bodies and removes them. Keeps each joint's dynamic_sides, and the
// counts of constraints on its bodies, up to date.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "world/joint_records.h"
#include "world/records.h"
#include "world/world.h"

CRM_INLINE crmd_joint crmd_joint_handle(const crmd_world *world, int joint) {
    const crmd_joint handle = {crm_slots_handle(&world->joints.slots, world->tag, joint)};
    return handle;
}

// The null handle for the world itself.
CRM_INLINE crmd_body crmd_joint_body(const crmd_world *world, int joint, int side) {
    const int body = world->joints.edge[joint].body[side];
    const crmd_body none = {0};
    return body ? crmd_body_handle(world, body) : none;
}

// The frame that a joint's own is measured from, on a side whose body's centre of mass is at `body_frame`.
CRM_INLINE crmd_dframe crmd_joint_base(const crmd_world *world, int joint, int side, crmd_dframe body_frame) {
    if (crmd_body_is_static(world, world->joints.edge[joint].body[side]))
        body_frame.position = crmd_dframe_point(body_frame, world->joints.bases[joint].on[side]);
    return body_frame;
}

// The same with the body where it is.
CRM_INLINE crmd_dframe crmd_present_joint_base(const crmd_world *world, int joint, int side) {
    return crmd_joint_base(world, joint, side, world->bodies.transform[world->joints.edge[joint].body[side]]);
}

// In world coordinates.
CRM_INLINE crmd_dvec crmd_joint_anchor(const crmd_world *world, int joint, int side) {
    return crmd_dframe_point(crmd_present_joint_base(world, joint, side),
                             world->joints.frames[joint].frame[side].position);
}

// Gets and sets an anchor in the frame of its body's centre of mass. A body that changes its type must have it set
// again.
CRM_INTERNAL crmd_dvec crmd_local_anchor(const crmd_world *world, int joint, int side);
CRM_INTERNAL void crmd_set_local_anchor(crmd_world *world, int joint, int side, crmd_dvec anchor);

// Sets one from a point of the world.
CRM_INTERNAL void crmd_set_world_anchor(crmd_world *world, int joint, int side, crmd_dvec anchor);

// One of its frames, in the world. That of a path joint on a is on the path, beside b's anchor.
CRM_INTERNAL crmd_dframe crmd_joint_world_frame(const crmd_world *world, int joint, int side);

CRM_INLINE bool crmd_side_is_dynamic(int dynamic_sides, int side) {
    return dynamic_sides == CRMD_BOTH_DYNAMIC || dynamic_sides == CRMD_ONLY_A_DYNAMIC + side;
}

// Whether it joins a dynamic body to one that is not.
CRM_INLINE bool crmd_one_side_is_dynamic(int dynamic_sides) {
    return dynamic_sides == CRMD_ONLY_A_DYNAMIC || dynamic_sides == CRMD_ONLY_B_DYNAMIC;
}

// Wakes the bodies that it can move.
CRM_INTERNAL void crmd_wake_joint(crmd_world *world, int joint);

// What a joint's dynamic_sides should be, from the flags of its bodies.
CRM_INTERNAL crmd_dynamic_sides crmd_dynamic_sides_for(const crmd_world *world, int joint);

// Sets a joint's dynamic_sides to that. A change wakes the bodies and clears the joint's warm start.
CRM_INTERNAL void crmd_update_joint_sides(crmd_world *world, int joint);

// The same for all joints of a body that has changed its type, or been enabled or disabled.
CRM_INTERNAL void crmd_update_joints_of(crmd_world *world, int body);

// For a body that the game has teleported: see displacement.h.
CRM_INTERNAL void crmd_displace_joints_of(crmd_world *world, int body);

// In N and N m. Zero means never.
CRM_INTERNAL void crmd_set_break_thresholds(crmd_world *world, int joint, float force, float torque);

// The one of a joint's bodies that has fewer pairs and shapes to search.
CRM_INLINE int crmd_body_with_fewer_pairs(const crmd_world *world, const int body[2]) {
    const crmd_body_record *a = &world->bodies.record[body[0]], *b = &world->bodies.record[body[1]];
    return body[a->pair_count + a->shape_count > b->pair_count + b->shape_count];
}

// Links a joint whose edge has its bodies and `collide` set, and is otherwise zero. Unless they may collide, it
// destroys the pairs between them. So the caller must first call crmd_reserve_end_events, with the body that
// crmd_body_with_fewer_pairs gives.
CRM_INTERNAL void crmd_attach_joint(crmd_world *world, int joint);

// Unlinks and frees a joint, and has the broad phase find the pairs that it suppressed. It needs no memory.
CRM_INTERNAL void crmd_remove_joint(crmd_world *world, int joint);

// Removes all the joints of a body.
CRM_INTERNAL void crmd_remove_joints(crmd_world *world, int body);

// Before a joint gets this drive for its turn. A flipper that is fired has its contacts left to continuous collision.
CRM_INTERNAL void crmd_note_motor_change(crmd_world *world, int joint, const crm_drive *turn);

// Whether an active joint of the body has a motor that is neither stalled nor at a limit.
CRM_INTERNAL bool crmd_motor_is_running(const crmd_world *world, int body);

// Whether a joint connects a dynamic body to the world, as any pulley does, or to a static or kinematic body.
CRM_INTERNAL bool crmd_has_ground_joint(const crmd_world *world, int body);
