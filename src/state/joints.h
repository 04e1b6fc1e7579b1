// Enters joints among their bodies and takes them out again, also when they break.
#pragma once

#include "state/boxes.h"
#include "state/pairs.h"

static bool crmd_reserve_joint(crmd_world *world) {
    crmd_joint_table *j = &world->joints;
    const crm_column columns[] = {CRM_COLUMN(j->coupling), CRM_COLUMN(j->fitting), CRM_COLUMN(j->forces),
                                  CRM_COLUMN(j->setting)};
    return crm_slots_reserve(&world->memory, &j->slots) &&
           crm_table_reserve(&world->memory, &j->table, columns, CRM_COUNT(columns), crm_slots_needed(&j->slots));
}

static void crmd_release_joints(crm_memory *memory, crmd_joint_table *joints) {
    crm_table_release(memory, &joints->table);
    CRM_RELEASE(memory, joints->slots.all);
}

CRM_INLINE crmd_joint crmd_joint_handle(const crmd_world *world, int joint) {
    const crmd_joint handle = {crm_slots_handle(&world->joints.slots, world->tag, joint)};
    return handle;
}

// The null handle for the world itself.
CRM_INLINE crmd_body crmd_joint_body(const crmd_world *world, int joint, int side) {
    const int body = world->joints.coupling[joint].body[side];
    const crmd_body none = {0};
    return body ? crmd_body_handle(world, body) : none;
}

CRM_INLINE crmd_vec crmd_joint_anchor(const crmd_world *world, int joint, int side) {
    return crmd_frame_point(world->bodies.place[world->joints.coupling[joint].body[side]].frame,
                            world->joints.fitting[joint].frame[side].position);
}

CRM_INLINE bool crmd_duty_moves(int duty, int side) { return duty == CRMD_JOINS || duty == CRMD_HOLDS_A + side; }

static void crmd_rouse_joint(crmd_world *world, int joint) {
    const crmd_coupling *coupling = &world->joints.coupling[joint];
    for (int side = 0; side < 2; side++)
        if (crmd_duty_moves(coupling->duty, side)) crmd_rouse(world, coupling->body[side]);
}

// What a joint does, going by the types of its bodies.
static crmd_duty crmd_duty_for(const crmd_world *world, int joint) {
    const int *body = world->joints.coupling[joint].body;
    if (crmd_body_is(world, body[0], CRMD_IS_DISABLED) || crmd_body_is(world, body[1], CRMD_IS_DISABLED))
        return CRMD_IDLE;
    const bool a = crmd_body_is(world, body[0], CRMD_IS_DYNAMIC), b = crmd_body_is(world, body[1], CRMD_IS_DYNAMIC);
    if (a) return b ? CRMD_JOINS : CRMD_HOLDS_A;
    return b ? CRMD_HOLDS_B : CRMD_IDLE;
}

// Changes what a joint does, and wakes the bodies that it moved or now moves.
static void crmd_assign_duty(crmd_world *world, int joint, crmd_duty duty) {
    crmd_coupling *coupling = &world->joints.coupling[joint];
    const int old = coupling->duty;
    if (old == (int)duty) return;
    coupling->duty = (uint8_t)duty;
    for (int side = 0; side < 2; side++) {
        crmd_rigid *rigid = &world->bodies.rigid[coupling->body[side]];
        rigid->crowd += (duty == CRMD_JOINS) - (old == CRMD_JOINS);
        rigid->anchors += ((int)duty == CRMD_HOLDS_A + side) - (old == CRMD_HOLDS_A + side);
        if (crmd_duty_moves(old, side) || crmd_duty_moves((int)duty, side)) crmd_rouse(world, coupling->body[side]);
    }
    const float angle = world->joints.forces[joint].strain.angle;
    CRM_CLEAR(world->joints.forces[joint]);
    world->joints.forces[joint].strain.angle = angle;
    world->islands_changed = true;
}

static void crmd_review_joint(crmd_world *world, int joint) {
    crmd_assign_duty(world, joint, crmd_duty_for(world, joint));
}

// After a body has changed its type, or been enabled or disabled.
static void crmd_review_joints(crmd_world *world, int body) {
    for (int edge = world->bodies.rigid[body].first_joint; edge; edge = crmd_next_joint(world, edge))
        crmd_review_joint(world, edge / 2);
}

static void crmd_set_breaking(crmd_world *world, int joint, float force, float torque) {
    crmd_joint_setting *setting = &world->joints.setting[joint];
    world->joints.breakable += (force + torque > 0) - (setting->break_force + setting->break_torque > 0);
    setting->break_force = force;
    setting->break_torque = torque;
}

// The one of a joint's bodies whose pairs and shapes are the less work to go through.
CRM_INLINE int crmd_lesser_body(const crmd_world *world, const int body[2]) {
    const crmd_rigid *a = &world->bodies.rigid[body[0]], *b = &world->bodies.rigid[body[1]];
    return body[a->pair_count + a->shape_count > b->pair_count + b->shape_count];
}

// The coupling already names its bodies. Needs crmd_reserve_farewells first, for the lesser of them.
static void crmd_attach_joint(crmd_world *world, int joint) {
    crmd_coupling *all = world->joints.coupling, *coupling = &all[joint];
    for (int side = 0; side < 2; side++) {
        crmd_rigid *rigid = &world->bodies.rigid[coupling->body[side]];
        const int next = coupling->next[side] = rigid->first_joint;
        rigid->first_joint = 2 * joint + side;
        if (next) all[next / 2].previous[next % 2] = rigid->first_joint;
        rigid->joint_count++;
    }
    const int lesser = crmd_lesser_body(world, coupling->body), other = coupling->body[0] + coupling->body[1] - lesser;
    for (int edge = world->bodies.rigid[lesser].first_edge, next; edge && !coupling->collide; edge = next) {
        next = crmd_next_edge(world, edge);
        if (crmd_edge_other(world, edge) == other) crmd_break_pair(world, edge / 2);
    }
    crmd_review_joint(world, joint);
}

static void crmd_remove_joint(crmd_world *world, int joint) {
    crmd_assign_duty(world, joint, CRMD_IDLE);
    crmd_set_breaking(world, joint, 0, 0);
    crmd_coupling *all = world->joints.coupling, *coupling = &all[joint];
    for (int side = 0; side < 2; side++) {
        crmd_rigid *rigid = &world->bodies.rigid[coupling->body[side]];
        const int next = coupling->next[side], previous = coupling->previous[side];
        if (next) all[next / 2].previous[next % 2] = previous;
        *(previous ? &all[previous / 2].next[previous % 2] : &rigid->first_joint) = next;
        rigid->joint_count--;
    }
    for (int shape = world->bodies.rigid[crmd_lesser_body(world, coupling->body)].first_shape;
         shape && !coupling->collide; shape = world->shapes.solid[shape].next)
        crmd_reintroduce_shape(world, shape);
    crm_slots_free(&world->joints.slots, joint);
}

static void crmd_remove_joints(crmd_world *world, int body) {
    while (world->bodies.rigid[body].first_joint) crmd_remove_joint(world, world->bodies.rigid[body].first_joint / 2);
}

static bool crmd_joint_is_overloaded(const crmd_world *world, int joint) {
    const crmd_joint_setting *setting = &world->joints.setting[joint];
    const crmd_strain *strain = &world->joints.forces[joint].strain;
    return crm_slots_in_use(&world->joints.slots, joint) &&
           ((setting->break_force > 0 && crmd_length(strain->force) > setting->break_force) ||
            (setting->break_torque > 0 && crmd_spin_length(strain->torque) > setting->break_torque));
}

// Announces those of the listed joints that are about to break. False when memory runs out.
static bool crmd_report_breaks(crmd_world *world, const crm_keyed *joints, int count) {
    for (int i = 0; world->joints.breakable && crmd_wants_event(world, CRM_JOINT_BREAK) && i < count; i++) {
        const int joint = joints[i].index;
        if (!crmd_joint_is_overloaded(world, joint)) continue;
        crmd_event event;
        CRM_CLEAR(event);
        event.type = CRM_JOINT_BREAK;
        event.time = world->seconds;
        event.joint = crmd_joint_handle(world, joint);
        event.body_a = crmd_joint_body(world, joint, 0);
        event.body_b = crmd_joint_body(world, joint, 1);
        event.point = crmd_joint_anchor(world, joint, 1);
        event.force = crmd_length(world->joints.forces[joint].strain.force);
        if (!CRM_PUSH(&world->memory, world->news, event)) return false;
    }
    return true;
}

static void crmd_break_joints(crmd_world *world, const crm_keyed *joints, int count) {
    for (int i = 0; world->joints.breakable && i < count; i++)
        if (crmd_joint_is_overloaded(world, joints[i].index)) crmd_remove_joint(world, joints[i].index);
}

static bool crmd_motor_is_running(const crmd_world *world, int body) {
    for (int edge = world->bodies.rigid[body].first_joint; edge; edge = crmd_next_joint(world, edge))
        if (world->joints.coupling[edge / 2].running && crmd_edge_duty(world, edge) != CRMD_IDLE) return true;
    return false;
}

// Whether a joint ties a body to something that cannot be pushed.
static bool crmd_body_hangs(const crmd_world *world, int body) {
    for (int edge = world->bodies.rigid[body].first_joint; edge; edge = crmd_next_joint(world, edge))
        if (crmd_edge_duty(world, edge) > CRMD_JOINS) return true;
    return false;
}
