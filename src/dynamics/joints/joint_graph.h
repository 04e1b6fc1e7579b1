// Enters joints among their bodies and takes them out again, also when they break.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "base/sort.h"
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

CRM_INLINE crmd_vec crmd_joint_anchor(const crmd_world *world, int joint, int side) {
    return crmd_frame_point(world->bodies.transform[world->joints.edge[joint].body[side]].frame,
                            world->joints.frames[joint].frame[side].position);
}

CRM_INLINE bool crmd_side_is_dynamic(int dynamic_sides, int side) {
    return dynamic_sides == CRMD_BOTH_DYNAMIC || dynamic_sides == CRMD_ONLY_A_DYNAMIC + side;
}

CRM_INTERNAL void crmd_wake_joint(crmd_world *world, int joint);

// What a joint does, going by the types of its bodies.
CRM_INTERNAL crmd_dynamic_sides crmd_dynamic_sides_for(const crmd_world *world, int joint);

CRM_INTERNAL void crmd_update_joint_sides(crmd_world *world, int joint);

// After a body has changed its type, or been enabled or disabled.
CRM_INTERNAL void crmd_update_joints_of(crmd_world *world, int body);

CRM_INTERNAL void crmd_set_breaking(crmd_world *world, int joint, float force, float torque);

// The one of a joint's bodies whose pairs and shapes are the less work to go through.
CRM_INLINE int crmd_body_with_fewer_pairs(const crmd_world *world, const int body[2]) {
    const crmd_body_record *a = &world->bodies.record[body[0]], *b = &world->bodies.record[body[1]];
    return body[a->pair_count + a->shape_count > b->pair_count + b->shape_count];
}

// The coupling already names its bodies. Needs crmd_reserve_end_events first, for the lesser of them.
CRM_INTERNAL void crmd_attach_joint(crmd_world *world, int joint);

CRM_INTERNAL void crmd_remove_joint(crmd_world *world, int joint);

CRM_INTERNAL void crmd_remove_joints(crmd_world *world, int body);

CRM_INTERNAL bool crmd_joint_is_overloaded(const crmd_world *world, int joint);

// Announces those of the listed joints that are about to break. False when memory runs out.
CRM_INTERNAL bool crmd_report_breaks(crmd_world *world, const crm_sort_item *joints, int count);

CRM_INTERNAL void crmd_break_joints(crmd_world *world, const crm_sort_item *joints, int count);

CRM_INTERNAL bool crmd_motor_is_running(const crmd_world *world, int body);

// Whether a joint ties a body to something that cannot be pushed.
CRM_INTERNAL bool crmd_has_fixed_joint(const crmd_world *world, int body);
