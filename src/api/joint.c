// The public functions on joints.
#include "base/assert.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "dynamics/joints/angular_rows.h"
#include "dynamics/joints/breaking.h"
#include "dynamics/joints/jacobian.h"
#include "dynamics/joints/joint_graph.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/joint_checks.h"
#include "world/joint_kinds.h"
#include "world/joint_records.h"
#include "world/world.h"

#include <string.h>

#define CRMD_FIND_JOINT(world, joint)                                                                                  \
    ((world) ? crmd_find_slot(world, __func__, &(world)->joints.slots, "joint", (joint).id) : 0)

// The mass of a body and of all dynamic bodies that are joined to it, but not through `joint`: a breadth-first search.
static float crmd_joined_mass(crmd_world *world, int body, int joint) {
    crmd_body_table *bodies = &world->bodies;
    int *queue = bodies->queue, count = 1;
    // No body has a trajectory between steps, so that column is all zeros and can hold the marks.
    int *visited = bodies->trajectory;
    float mass = 0;
    CRM_ASSERT(!visited[body]);
    queue[0] = body;
    visited[body] = 1;
    for (int i = 0; i < count; i++) {
        mass += bodies->record[queue[i]].mass.mass;
        for (int edge = bodies->record[queue[i]].first_joint; edge; edge = crmd_next_joint(world, edge)) {
            const int other = crmd_joint_other(world, edge);
            if (edge / 2 == joint || crmd_edge_dynamic_sides(world, edge) != CRMD_BOTH_DYNAMIC || visited[other])
                continue;
            visited[other] = 1;
            queue[count++] = other;
        }
    }
    for (int i = 0; i < count; i++) visited[queue[i]] = 0;
    return mass;
}

// Updates what follows from a joint's drives, and wakes its bodies. If its row layout changes, the rows that were not
// locked throughout lose their warm start.
static void crmd_apply_joint_setting(crmd_world *world, int joint) {
    crmd_joint_setting *setting = &world->joints.setting[joint];
    crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    if (crmd_joint_has((int)setting->type, CRMD_JOINT_PULLS_TO_TARGET))
        setting->grabbed_mass = crmd_joined_mass(world, joint_edge->body[1], joint);
    const crmd_row_layout layout = crmd_row_layout_for(setting);
    if (layout.locked != joint_edge->layout.locked || layout.rows != joint_edge->layout.rows) {
        for (int row = crm_min_int(layout.locked, joint_edge->layout.locked); row < CRMD_JOINT_ROWS; row++)
            CRM_CLEAR(world->joints.forces[joint].row[row]);
        world->awake_graph_changed = true;
    }
    joint_edge->layout = layout;
    crmd_wake_joint(world, joint);
}

// A kind with a default spring gets it, critically damped, in a drive that has none.
static crm_drive crmd_drive_with_defaults(crm_joint_type type, crm_drive drive) {
    const float default_frequency = crmd_joint_kind_of((int)type)->default_frequency;
    if (default_frequency == 0 || drive.frequency > 0) return drive;
    drive.frequency = default_frequency;
    drive.damping_ratio = drive.damping_ratio > 0 ? drive.damping_ratio : 1;
    return drive;
}

// The two frames have the same rotation in the world now, so every angle of the joint starts at zero.
static crmd_joint_frames crmd_joint_frames_for(const crmd_world *world, const crmd_joint_def *def, const int body[2]) {
    const bool second_anchor = crmd_joint_has((int)def->type, CRMD_JOINT_SECOND_ANCHOR);
    const crmd_vec anchor[2] = {def->anchor, second_anchor ? def->anchor_b : def->anchor};
    const crmd_rot rot = crmd_rot_along(crmd_direction(def->axis, crmd_unit(0)), def->axle);
    crmd_joint_frames frames;
    CRM_CLEAR(frames);
    for (int side = 0; side < 2; side++)
        frames.frame[side] =
            crmd_frame_between(world->bodies.transform[body[side]].frame, crmd_frame_make(anchor[side], rot));
    frames.swing_target = crmd_unit(0);
    frames.length = crmd_distance(anchor[0], anchor[1]);
    return frames;
}

crmd_joint crmd_joint_create(crmd_world *world, const crmd_joint_def *def) {
    const crmd_joint none = {0};
    if (!world) return none;
    const crm_call call = CRMD_CALL(world);
    crmd_joint_table *joints = &world->joints;
    int body[2];
    if (!crm_check_not_null(call, "def", def) || !crmd_check_joint_def(world, call, def, body)) return none;
    if (joints->slots.used == CRMD_MAX_JOINTS &&
        !crm_fail(call, CRM_OVER_LIMIT, "a world holds at most %d joints", CRMD_MAX_JOINTS))
        return none;
    if (!(crmd_reserve_joint(world) && crmd_reserve_end_events(world, crmd_body_with_fewer_pairs(world, body))) &&
        !crmd_out_of_memory(world, call))
        return none;

    const int joint = crm_slots_take(&joints->slots);
    crmd_joint_setting *setting = &joints->setting[joint];
    CRM_CLEAR(*setting);
    CRM_CLEAR(joints->edge[joint]);
    CRM_CLEAR(joints->forces[joint]);
    setting->type = def->type;
    setting->user_data = def->user_data;
    if (CRMD_DIMENSIONS == 3) setting->drive[CRMD_FREEDOMS - 1] = def->swing;
    setting->drive[CRM_TURN] = def->turn;
    setting->drive[CRM_SLIDE] = crmd_drive_with_defaults(def->type, def->slide);
    crmd_set_break_thresholds(world, joint, def->break_force, def->break_torque);
    // Body zero stands for the world.
    world->bodies.transform[0].frame = world->bodies.start_transform[0].frame = crmd_frame_identity();
    joints->frames[joint] = crmd_joint_frames_for(world, def, body);
    memcpy(joints->edge[joint].body, body, sizeof body);
    joints->edge[joint].collide = def->collide;
    crmd_attach_joint(world, joint);
    crmd_apply_joint_setting(world, joint);
    return crmd_joint_handle(world, joint);
}

crm_status crmd_joint_destroy(crmd_world *world, crmd_joint joint) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index) return crmd_failure(world);
    crmd_remove_joint(world, index);
    return CRM_OK;
}

bool crmd_joint_exists(const crmd_world *world, crmd_joint joint) {
    return world && crm_slots_find(&world->joints.slots, world->tag, joint.id);
}

int crmd_body_joints(const crmd_world *world, crmd_body body, crmd_joint *joints, int capacity) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crm_check_output_array(CRMD_CALL(world), joints, capacity)) return 0;
    // The list has the newest first.
    const int count = world->bodies.record[index].joint_count;
    for (int at = count, edge = world->bodies.record[index].first_joint; edge; edge = crmd_next_joint(world, edge))
        if (--at < capacity) joints[at] = crmd_joint_handle(world, edge / 2);
    return count;
}

crmd_joint_state crmd_joint_read(const crmd_world *world, crmd_joint joint) {
    const int index = CRMD_FIND_JOINT(world, joint);
    crmd_joint_state state;
    CRM_CLEAR(state);
    if (!index) return state;
    state.type = world->joints.setting[index].type;
    state.body_a = crmd_joint_body(world, index, 0);
    state.body_b = crmd_joint_body(world, index, 1);
    state.anchor_a = crmd_joint_anchor(world, index, 0);
    state.anchor_b = crmd_joint_anchor(world, index, 1);
    state.force = world->joints.forces[index].reaction.force;
    state.torque = world->joints.forces[index].reaction.torque;
    state.break_force = world->joints.setting[index].break_force;
    state.break_torque = world->joints.setting[index].break_torque;
    state.collide = world->joints.edge[index].collide;
    return state;
}

// A freedom's row as the bodies are now, whether or not the solver has it. A grab's is the distance from its target.
static crmd_jacobian_row crmd_freedom_jacobian(const crmd_world *world, int joint, crm_freedom freedom) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    // A ball joint that is solved as a hinge still has a swing to read.
    int type = freedom == CRM_SWING ? (int)world->joints.setting[joint].type : joint_edge->layout.type;
    if (crmd_joint_has(type, CRMD_JOINT_PULLS_TO_TARGET)) type = CRM_DISTANCE_JOINT;
    const int row = crmd_freedom_row(type, (int)freedom);
    CRM_ASSERT(row != CRMD_NO_ROW);
    const crmd_row_layout layout = {(uint8_t)type, 0, (uint8_t)(row + 1)};
    crmd_jacobian_row rows[CRMD_JOINT_ROWS];
    crmd_compute_jacobian(world, joint, layout, world->bodies.transform[joint_edge->body[0]].frame,
                          world->bodies.transform[joint_edge->body[1]].frame, rows);
    return rows[row];
}

float crmd_joint_position(const crmd_world *world, crmd_joint joint, crm_freedom freedom) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index || !crmd_check_freedom(CRMD_CALL(world), world->joints.setting[index].type, &freedom)) return 0;
    return crmd_freedom_jacobian(world, index, freedom).position;
}

float crmd_joint_speed(const crmd_world *world, crmd_joint joint, crm_freedom freedom) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index || !crmd_check_freedom(CRMD_CALL(world), world->joints.setting[index].type, &freedom)) return 0;
    const crmd_jacobian_row row = crmd_freedom_jacobian(world, index, freedom);
    const int *body = world->joints.edge[index].body;
    return crmd_jacobian_row_speed(&row, &world->bodies.velocity[body[0]], &world->bodies.velocity[body[1]]);
}

crm_drive crmd_joint_drive(const crmd_world *world, crmd_joint joint, crm_freedom freedom) {
    const int index = CRMD_FIND_JOINT(world, joint);
    crm_drive none;
    CRM_CLEAR(none);
    if (!index || !crmd_check_freedom(CRMD_CALL(world), world->joints.setting[index].type, &freedom)) return none;
    return world->joints.setting[index].drive[freedom];
}

static bool crmd_drives_equal(const crm_drive *a, const crm_drive *b) {
    return a->limited == b->limited && a->low == b->low && a->high == b->high && a->motor_speed == b->motor_speed &&
           a->motor_force == b->motor_force && a->frequency == b->frequency && a->damping_ratio == b->damping_ratio &&
           a->target == b->target && a->spring_force == b->spring_force;
}

crm_status crmd_joint_set_drive(crmd_world *world, crmd_joint joint, crm_freedom freedom, const crm_drive *drive) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    crmd_joint_setting *setting = &world->joints.setting[index];
    if (!crmd_check_freedom(call, setting->type, &freedom) || !crm_check_not_null(call, "drive", drive) ||
        !crmd_check_drive(call, "drive", setting->type, freedom, drive))
        return crmd_failure(world);
    const crm_drive completed = crmd_drive_with_defaults(setting->type, *drive);
    if (crmd_drives_equal(&completed, &setting->drive[freedom])) return CRM_OK;
    if (freedom == CRM_TURN) crmd_note_motor_change(world, index, &completed);
    setting->drive[freedom] = completed;
    crmd_apply_joint_setting(world, index);
    return CRM_OK;
}

crm_status crmd_joint_set_target(crmd_world *world, crmd_joint joint, crmd_vec point) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    const crm_joint_type type = world->joints.setting[index].type;
    if (!crmd_check_point(world, call, "point", point) ||
        (!crmd_joint_has((int)type, CRMD_JOINT_PULLS_TO_TARGET) &&
         !crm_fail(call, CRM_BAD_ARGUMENT, "joint is a %s, not a grab", crmd_joint_name(type))))
        return crmd_failure(world);
    crmd_vec *target = &world->joints.frames[index].frame[0].position;
    const crmd_vec local = crmd_frame_local(world->bodies.transform[world->joints.edge[index].body[0]].frame, point);
    if (crmd_distance(local, *target) == 0) return CRM_OK;
    *target = local;
    crmd_apply_joint_setting(world, index);
    return CRM_OK;
}

crm_status crmd_joint_set_target_rotation(crmd_world *world, crmd_joint joint, crmd_rotation rotation) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    crmd_joint_setting *setting = &world->joints.setting[index];
    if (!crmd_check_rotation(call, "rotation", rotation) ||
        (!crmd_joint_has((int)setting->type, CRMD_JOINT_TARGET_ROTATION) &&
         !crm_fail(call, CRM_BAD_ARGUMENT, "joint is a %s, not a hinge or a ball joint",
                   crmd_joint_name(setting->type))))
        return crmd_failure(world);
    crmd_joint_frames *frames = &world->joints.frames[index];
    const crmd_rot turn = crmd_rot_mul(crmd_rot_inverse(frames->frame[0].rot),
                                       crmd_rot_mul(crmd_rot_import(rotation), frames->frame[1].rot));
    const crmd_vec swing_target = crmd_rotate(turn, crmd_unit(0));
    // Of the angles that give this pose, a hinge takes the nearest to the middle of its limits, or else to where it is.
    crm_drive *drive = &setting->drive[CRM_TURN];
    const float middle =
        drive->limited ? 0.5f * (drive->low + drive->high) : world->joints.forces[index].reaction.angle;
    float twist = crmd_rot_twist(turn);
    if (crmd_joint_has(world->joints.edge[index].layout.type, CRMD_JOINT_COUNTS_TURNS))
        twist += 2 * CRM_PI * crm_round((middle - twist) / (2 * CRM_PI));
    if (twist == drive->target && crmd_distance(swing_target, frames->swing_target) == 0) return CRM_OK;
    drive->target = twist;
    frames->swing_target = swing_target;
    crmd_wake_joint(world, index);
    return CRM_OK;
}

crm_status crmd_joint_set_breaking(crmd_world *world, crmd_joint joint, float force, float torque) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index || !crm_check_not_negative(CRMD_CALL(world), "force", force) ||
        !crm_check_not_negative(CRMD_CALL(world), "torque", torque))
        return crmd_failure(world);
    crmd_set_break_thresholds(world, index, force, torque);
    const crmd_joint_reaction *reaction = &world->joints.forces[index].reaction;
    if (crmd_joint_overload(world, index, reaction->force, reaction->torque) > 1) crmd_wake_joint(world, index);
    return CRM_OK;
}

void *crmd_joint_user_data(const crmd_world *world, crmd_joint joint) {
    const int index = CRMD_FIND_JOINT(world, joint);
    return index ? world->joints.setting[index].user_data : NULL;
}

crm_status crmd_joint_set_user_data(crmd_world *world, crmd_joint joint, void *user_data) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index) return crmd_failure(world);
    world->joints.setting[index].user_data = user_data;
    return CRM_OK;
}
