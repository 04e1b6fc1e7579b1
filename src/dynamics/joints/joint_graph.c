// Each body has a doubly linked list of its joints, newest first. An entry, called an edge here, is a joint's index
// times two plus the side that the body is on.
#include "dynamics/joints/joint_graph.h"

#include "base/assert.h"
#include "base/table.h"
#include "collision/pairs.h"
#include "collision/proxies.h"
#include "dynamics/joints/angular_rows.h"
#include "world/joint_details.h"
#include "world/joint_path.h"
#include "world/sleep.h"

// rad/s: a change of a motor's speed that turns a contact's normal by a tenth of a radian in a step at 60 Hz.
#define CRMD_SUDDEN_MOTOR_SPEED 6.0f

crmd_dvec crmd_local_anchor(const crmd_world *world, int joint, int side) {
    return crmd_point_at(crmd_dvec_of(world->joints.bases[joint].on[side]),
                         world->joints.frames[joint].frame[side].position);
}

void crmd_set_local_anchor(crmd_world *world, int joint, int side, crmd_dvec anchor) {
    const bool is_static = crmd_body_is_static(world, world->joints.edge[joint].body[side]);
    const crmd_vec base = world->joints.bases[joint].on[side] = is_static ? crmd_dvec_round(anchor) : crmd_zero();
    world->joints.frames[joint].frame[side].position = crmd_offset_from(crmd_dvec_of(base), anchor);
}

void crmd_set_world_anchor(crmd_world *world, int joint, int side, crmd_dvec anchor) {
    const crmd_dframe *body = &world->bodies.transform[world->joints.edge[joint].body[side]];
    crmd_set_local_anchor(world, joint, side, crmd_dvec_unrotate(body->rot, crmd_dvec_sub(anchor, body->position)));
}

crmd_dframe crmd_joint_world_frame(const crmd_world *world, int joint, int side) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const crmd_dframe frame =
        crmd_dframe_mul(crmd_present_joint_base(world, joint, side), world->joints.frames[joint].frame[side]);
    if (side || !crmd_joint_has(joint_edge->layout.type, CRMD_JOINT_FOLLOWS_PATH)) return frame;
    crmd_joint_progress progress = crmd_detail_of(world, joint)->progress;
    const crmd_spline_point point =
        crmd_follow_path(world, joint, crmd_dframe_local(frame, crmd_joint_anchor(world, joint, 1)), &progress);
    return crmd_dframe_mul(frame, crmd_frame_make(point.position, crmd_rot_along(point.tangent, point.up)));
}

void crmd_wake_joint(crmd_world *world, int joint) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    for (int side = 0; side < 2; side++)
        if (crmd_side_is_dynamic(joint_edge->dynamic_sides, side)) crmd_wake_body(world, joint_edge->body[side]);
}

crmd_dynamic_sides crmd_dynamic_sides_for(const crmd_world *world, int joint) {
    const int *body = world->joints.edge[joint].body;
    if (crmd_body_is(world, body[0], CRMD_IS_DISABLED) || crmd_body_is(world, body[1], CRMD_IS_DISABLED))
        return CRMD_JOINT_INACTIVE;
    const bool a = crmd_body_is(world, body[0], CRMD_IS_DYNAMIC), b = crmd_body_is(world, body[1], CRMD_IS_DYNAMIC);
    if (a) return b ? CRMD_BOTH_DYNAMIC : CRMD_ONLY_A_DYNAMIC;
    return b ? CRMD_ONLY_B_DYNAMIC : CRMD_JOINT_INACTIVE;
}

// Wakes the bodies that were or now are dynamic sides. The joint's forces are cleared, but it keeps its unwrapped
// angle.
static void crmd_set_dynamic_sides(crmd_world *world, int joint, crmd_dynamic_sides dynamic_sides) {
    crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const int old = joint_edge->dynamic_sides;
    if (old == (int)dynamic_sides) return;
    joint_edge->dynamic_sides = (uint8_t)dynamic_sides;
    for (int side = 0; side < 2; side++) {
        crmd_body_record *record = &world->bodies.record[joint_edge->body[side]];
        record->dynamic_constraints += (dynamic_sides == CRMD_BOTH_DYNAMIC) - (old == CRMD_BOTH_DYNAMIC);
        record->fixed_constraints +=
            ((int)dynamic_sides == CRMD_ONLY_A_DYNAMIC + side) - (old == CRMD_ONLY_A_DYNAMIC + side);
        CRM_ASSERT(record->dynamic_constraints >= 0 && record->fixed_constraints >= 0);
        if (crmd_side_is_dynamic(old, side) || crmd_side_is_dynamic((int)dynamic_sides, side))
            crmd_wake_body(world, joint_edge->body[side]);
    }
    const float angle = world->joints.forces[joint].reaction.angle;
    CRM_CLEAR(world->joints.forces[joint]);
    world->joints.forces[joint].reaction.angle = angle;
    joint_edge->braced = false;
    joint_edge->braced = joint_edge->tightening = false;
    joint_edge->displaced = true; // they may have moved while it was inactive
    world->awake_graph_changed = true;
}

void crmd_update_joint_sides(crmd_world *world, int joint) {
    crmd_set_dynamic_sides(world, joint, crmd_dynamic_sides_for(world, joint));
}

void crmd_update_joints_of(crmd_world *world, int body) {
    for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge))
        crmd_update_joint_sides(world, edge / 2);
}

void crmd_displace_joints_of(crmd_world *world, int body) {
    for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
        world->awake_graph_changed = world->joints.edge[edge / 2].displaced = true;
        if (!crmd_joint_has(world->joints.edge[edge / 2].layout.type, CRMD_JOINT_FOLLOWS_PATH)) continue;
        crmd_detail_of(world, edge / 2)->lost = true;
    }
}

void crmd_set_break_thresholds(crmd_world *world, int joint, float force, float torque) {
    crmd_joint_setting *setting = &world->joints.setting[joint];
    world->joints.breakable += (force + torque > 0) - (setting->break_force + setting->break_torque > 0);
    CRM_ASSERT(world->joints.breakable >= 0);
    setting->break_force = force;
    setting->break_torque = torque;
}

void crmd_attach_joint(crmd_world *world, int joint) {
    crmd_joint_edge *all = world->joints.edge, *joint_edge = &all[joint];
    CRM_ASSERT(joint_edge->body[0] != joint_edge->body[1] && joint_edge->dynamic_sides == CRMD_JOINT_INACTIVE);
    CRM_ASSERT(!joint_edge->previous[0] && !joint_edge->previous[1]);
    for (int side = 0; side < 2; side++) {
        crmd_body_record *record = &world->bodies.record[joint_edge->body[side]];
        const int next = joint_edge->next[side] = record->first_joint;
        record->first_joint = 2 * joint + side;
        if (next) all[next / 2].previous[next % 2] = record->first_joint;
        record->joint_count++;
    }
    const int searched = crmd_body_with_fewer_pairs(world, joint_edge->body),
              other = joint_edge->body[0] + joint_edge->body[1] - searched;
    for (int edge = world->bodies.record[searched].first_edge, next; edge && !joint_edge->collide; edge = next) {
        next = crmd_next_edge(world, edge);
        if (crmd_edge_other(world, edge) == other) crmd_break_pair(world, edge / 2);
    }
    crmd_update_joint_sides(world, joint);
}

void crmd_remove_joint(crmd_world *world, int joint) {
    CRM_ASSERT(crm_slots_in_use(&world->joints.slots, joint));
    crmd_set_dynamic_sides(world, joint, CRMD_JOINT_INACTIVE);
    crmd_set_break_thresholds(world, joint, 0, 0);
    crmd_joint_edge *all = world->joints.edge, *joint_edge = &all[joint];
    for (int side = 0; side < 2; side++) {
        crmd_body_record *record = &world->bodies.record[joint_edge->body[side]];
        const int next = joint_edge->next[side], previous = joint_edge->previous[side];
        if (next) all[next / 2].previous[next % 2] = previous;
        CRM_ASSERT(record->joint_count > 0 && (previous || record->first_joint == 2 * joint + side));
        if (previous)
            all[previous / 2].next[previous % 2] = next;
        else
            record->first_joint = next;
        record->joint_count--;
    }
    for (int shape = world->bodies.record[crmd_body_with_fewer_pairs(world, joint_edge->body)].first_shape;
         shape && !joint_edge->collide; shape = world->shapes.record[shape].next)
        crmd_touch_proxy(world, shape);
    crmd_remove_joint_detail(world, joint);
    crm_slots_free(&world->joints.slots, joint);
}

void crmd_remove_joints(crmd_world *world, int body) {
    while (world->bodies.record[body].first_joint) crmd_remove_joint(world, world->bodies.record[body].first_joint / 2);
}

void crmd_note_motor_change(crmd_world *world, int joint, const crm_drive *turn) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const float change = crm_abs(turn->motor_speed - world->joints.setting[joint].drive[CRM_TURN].motor_speed);
    if (!crmd_one_side_is_dynamic(joint_edge->dynamic_sides) || turn->motor_force == 0 ||
        change < CRMD_SUDDEN_MOTOR_SPEED)
        return;
    const int body = joint_edge->body[joint_edge->dynamic_sides == CRMD_ONLY_B_DYNAMIC];
    world->bodies.sweep[body].flags |= CRMD_MOTOR_CHANGED;
    crmd_invalidate_pairs(world, body);
}

bool crmd_motor_is_running(const crmd_world *world, int body) {
    for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge))
        if (world->joints.edge[edge / 2].motor_running && crmd_edge_dynamic_sides(world, edge) != CRMD_JOINT_INACTIVE)
            return true;
    return false;
}

bool crmd_has_ground_joint(const crmd_world *world, int body) {
    for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
        const crmd_dynamic_sides dynamic_sides = crmd_edge_dynamic_sides(world, edge);
        const bool pulley = crmd_joint_has(world->joints.edge[edge / 2].layout.type, CRMD_JOINT_PULLS_TWO_WAYS);
        if (crmd_one_side_is_dynamic((int)dynamic_sides) || (pulley && dynamic_sides == CRMD_BOTH_DYNAMIC)) return true;
    }
    return false;
}
