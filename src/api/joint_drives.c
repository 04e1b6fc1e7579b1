// The public functions that read a joint's freedoms and set their drives.
#include "api/joint_drives.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/report.h"
#include "dynamics/joints/angular_rows.h"
#include "dynamics/joints/jacobian.h"
#include "dynamics/joints/joint_graph.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_checks.h"
#include "world/joint_details.h"
#include "world/joint_kinds.h"
#include "world/joint_layout.h"
#include "world/joint_records.h"

#include <float.h>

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

// If its row layout changes, the rows that were not locked throughout lose their warm start; or all, if they move.
void crmd_apply_joint_setting(crmd_world *world, int joint) {
    crmd_joint_setting *setting = &world->joints.setting[joint];
    crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    crmd_joint_forces *forces = &world->joints.forces[joint];
    if (crmd_joint_has((int)setting->type, CRMD_JOINT_PULLS_TO_TARGET))
        setting->grabbed_mass = crmd_joined_mass(world, joint_edge->body[1], joint);
    const crmd_row_layout layout = crmd_row_layout_for(world, joint), old = joint_edge->layout;
    if (!crm_same_bytes(&layout, &old, sizeof layout)) {
        const bool rows_move = layout.axes != old.axes;
        for (int row = rows_move ? 0 : crm_min_int(layout.locked, old.locked); row < CRMD_JOINT_ROWS; row++)
            CRM_CLEAR(forces->row[row]);
        CRM_CLEAR(forces->spring_mass);
        if ((layout.axes ^ old.axes) >> CRMD_DIMENSIONS) forces->reaction.angle = 0;
        world->awake_graph_changed = true;
        joint_edge->displaced |= layout.locked > old.locked || rows_move;
    }
    joint_edge->layout = layout;
    crmd_wake_joint(world, joint);
}

// A kind with a default spring gets it, critically damped, in a drive that has none. A pulley's rope keeps its length.
crm_drive crmd_drive_with_defaults(const crmd_world *world, int joint, int freedom, crm_drive drive) {
    const int type = (int)world->joints.setting[joint].type;
    const float default_frequency = crmd_joint_kind_of(type)->default_frequency;
    if (freedom != CRM_SLIDE) return drive;
    if (crmd_joint_has(type, CRMD_JOINT_PULLS_TWO_WAYS) && !crmd_drive_acts(&drive)) {
        drive.limited = true;
        drive.low = 0;
        drive.high = world->joints.frames[joint].length;
    }
    if (default_frequency == 0 || drive.frequency > 0) return drive;
    drive.frequency = default_frequency;
    drive.damping_ratio = drive.damping_ratio > 0 ? drive.damping_ratio : 1;
    return drive;
}

// A weld's turn, as one angle. In 3D it is about no fixed axis, and so never negative.
static crmd_jacobian_row crmd_whole_turn_row(const crmd_world *world, int joint) {
    const crmd_spin angle =
        crmd_rot_angle_to(crmd_joint_world_frame(world, joint, 0).rot, crmd_joint_world_frame(world, joint, 1).rot);
    crmd_jacobian_row row;
    CRM_CLEAR(row);
    row.angular[0] = row.angular[1] =
        CRMD_SPIN_AXES == 1 ? crmd_spin_unit(0) : crmd_spin_scale(angle, crm_inverse_or_zero(crmd_spin_length(angle)));
    row.position = crmd_spin_dot(row.angular[1], angle);
    return row;
}

// A freedom's row as the bodies are now, whether or not the solver has it. The slide of a grab or a weld is the
// distance between its anchors.
static crmd_jacobian_row crmd_freedom_jacobian(const crmd_world *world, int joint, crm_freedom freedom) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const int made_as = (int)world->joints.setting[joint].type;
    const bool every_way = crmd_joint_has(made_as, CRMD_JOINT_DRIVES_EVERY_WAY);
    if (every_way && freedom == CRM_TURN) return crmd_whole_turn_row(world, joint);
    // A ball joint that is solved as a hinge still has a swing to read.
    int type = freedom == CRM_SWING ? made_as : joint_edge->layout.type;
    if (every_way || crmd_joint_has(type, CRMD_JOINT_PULLS_TO_TARGET)) type = CRM_DISTANCE_JOINT;
    const bool per_axis = crmd_joint_has(type, CRMD_JOINT_PER_AXIS);
    const int row = per_axis ? crmd_axis_row(joint_edge->layout, crmd_freedom_axis((int)freedom))
                             : crmd_freedom_row(type, (int)freedom);
    CRM_ASSERT(row != CRMD_NO_ROW);
    crmd_row_layout layout = {(uint8_t)type, 0, (uint8_t)(row + 1), 0};
    if (per_axis) {
        layout = joint_edge->layout;
        layout.rows = CRMD_DOFS;
    }
    crmd_jacobian_row rows[CRMD_JOINT_ROWS];
    crmd_compute_jacobian(world, joint, layout, world->bodies.transform[joint_edge->body[0]],
                          world->bodies.transform[joint_edge->body[1]], rows);
    return rows[row];
}

// The index of a joint that has this freedom, or else zero.
static int crmd_find_freedom(const crmd_world *world, const char *function, crmd_joint joint,
                             const crm_freedom *freedom) {
    const int index = world ? crmd_find_slot(world, function, &world->joints.slots, "joint", joint.id) : 0;
    return index && crmd_check_freedom(crmd_call_in(world, function), world->joints.setting[index].type, freedom)
               ? index
               : 0;
}

float crmd_joint_position(const crmd_world *world, crmd_joint joint, crm_freedom freedom) {
    const int index = crmd_find_freedom(world, __func__, joint, &freedom);
    return index ? crmd_freedom_jacobian(world, index, freedom).position : 0;
}

float crmd_joint_speed(const crmd_world *world, crmd_joint joint, crm_freedom freedom) {
    const int index = crmd_find_freedom(world, __func__, joint, &freedom);
    if (!index) return 0;
    const crmd_jacobian_row row = crmd_freedom_jacobian(world, index, freedom);
    const int *body = world->joints.edge[index].body;
    return crmd_jacobian_row_speed(&row, &world->bodies.velocity[body[0]], &world->bodies.velocity[body[1]]);
}

crm_drive crmd_joint_drive(const crmd_world *world, crmd_joint joint, crm_freedom freedom) {
    const int index = crmd_find_freedom(world, __func__, joint, &freedom);
    crm_drive none;
    CRM_CLEAR(none);
    return index ? *crmd_drive_of(world, index, (int)freedom) : none;
}

static bool crmd_drives_equal(const crm_drive *a, const crm_drive *b) {
    return a->limited == b->limited && a->low == b->low && a->high == b->high && a->motor_speed == b->motor_speed &&
           a->motor_force == b->motor_force && a->frequency == b->frequency && a->damping_ratio == b->damping_ratio &&
           a->target == b->target && a->spring_force == b->spring_force;
}

// `name` is what a message calls the drive.
static crm_status crmd_replace_drive(crmd_world *world, crm_call call, int joint, crm_freedom freedom, const char *name,
                                     const crm_drive *drive) {
    if (!crmd_check_drive(call, name, world->joints.setting[joint].type, freedom, drive)) return crmd_failure(world);
    const crm_drive completed = crmd_drive_with_defaults(world, joint, (int)freedom, *drive);
    crm_drive *kept = crmd_drive_of(world, joint, (int)freedom);
    if (crmd_drives_equal(&completed, kept)) return CRM_OK;
    if (freedom == CRM_TURN) crmd_note_motor_change(world, joint, &completed);
    if (completed.limited && (!kept->limited || completed.low > kept->low || completed.high < kept->high))
        world->awake_graph_changed = world->joints.edge[joint].displaced = true;
    *kept = completed;
    crmd_apply_joint_setting(world, joint);
    return CRM_OK;
}

crm_status crmd_joint_set_drive(crmd_world *world, crmd_joint joint, crm_freedom freedom, const crm_drive *drive) {
    const int index = crmd_find_freedom(world, __func__, joint, &freedom);
    if (!index || !crm_check_not_null(CRMD_CALL(world), "drive", drive)) return crmd_failure(world);
    return crmd_replace_drive(world, CRMD_CALL(world), index, freedom, "drive", drive);
}

crm_status crmd_joint_set_motor_speed(crmd_world *world, crmd_joint joint, crm_freedom freedom, float speed) {
    const int index = crmd_find_freedom(world, __func__, joint, &freedom);
    if (!index) return crmd_failure(world);
    crm_drive drive = *crmd_drive_of(world, index, (int)freedom);
    drive.motor_speed = speed;
    return crmd_replace_drive(world, CRMD_CALL(world), index, freedom, crmd_freedom_name(freedom), &drive);
}

crm_status crmd_joint_set_motor_force(crmd_world *world, crmd_joint joint, crm_freedom freedom, float force) {
    const int index = crmd_find_freedom(world, __func__, joint, &freedom);
    if (!index) return crmd_failure(world);
    crm_drive drive = *crmd_drive_of(world, index, (int)freedom);
    drive.motor_force = force;
    return crmd_replace_drive(world, CRMD_CALL(world), index, freedom, crmd_freedom_name(freedom), &drive);
}

crm_status crmd_joint_set_limits(crmd_world *world, crmd_joint joint, crm_freedom freedom, float low, float high) {
    const int index = crmd_find_freedom(world, __func__, joint, &freedom);
    if (!index) return crmd_failure(world);
    crm_drive drive = *crmd_drive_of(world, index, (int)freedom);
    drive.limited = !(low < -FLT_MAX && high > FLT_MAX);
    drive.low = drive.limited ? low : 0;
    drive.high = drive.limited ? high : 0;
    return crmd_replace_drive(world, CRMD_CALL(world), index, freedom, crmd_freedom_name(freedom), &drive);
}

crm_status crmd_joint_set_spring(crmd_world *world, crmd_joint joint, crm_freedom freedom, float frequency,
                                 float damping_ratio) {
    const int index = crmd_find_freedom(world, __func__, joint, &freedom);
    if (!index) return crmd_failure(world);
    crm_drive drive = *crmd_drive_of(world, index, (int)freedom);
    drive.frequency = frequency;
    drive.damping_ratio = damping_ratio;
    return crmd_replace_drive(world, CRMD_CALL(world), index, freedom, crmd_freedom_name(freedom), &drive);
}

crm_status crmd_joint_set_spring_target(crmd_world *world, crmd_joint joint, crm_freedom freedom, float target) {
    const int index = crmd_find_freedom(world, __func__, joint, &freedom);
    if (!index) return crmd_failure(world);
    crm_drive drive = *crmd_drive_of(world, index, (int)freedom);
    drive.target = target;
    return crmd_replace_drive(world, CRMD_CALL(world), index, freedom, crmd_freedom_name(freedom), &drive);
}

// The targets are the turns that a general joint would have in that pose.
static void crmd_aim_each_turn(crmd_world *world, int joint, crmd_rot rot) {
    crmd_row_layout layout = world->joints.edge[joint].layout;
    layout.rows = CRMD_DOFS;
    crmd_jacobian_row rows[CRMD_JOINT_ROWS];
    crmd_compute_jacobian(world, joint, layout, crmd_dframe_identity(), crmd_dframe_make(crmd_dvec_zero(), rot), rows);
    for (int axis = CRMD_DIMENSIONS; axis < CRMD_DOFS; axis++) {
        crm_drive *drive = crmd_drive_of(world, joint, crmd_axis_freedom(axis));
        const float target = rows[crmd_axis_row(layout, axis)].position;
        if (target != drive->target) crmd_wake_joint(world, joint);
        drive->target = target;
    }
}

crm_status crmd_joint_set_target_rotation(crmd_world *world, crmd_joint joint, crmd_rotation rotation) {
    const int index = CRMD_FIND_JOINT(world, joint);
    if (!index) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    crmd_joint_setting *setting = &world->joints.setting[index];
    if (!crmd_check_rotation(call, "rotation", rotation) ||
        (!crmd_joint_has((int)setting->type, CRMD_JOINT_TARGET_ROTATION) &&
         !crm_fail(call, CRM_BAD_ARGUMENT, "joint is a %s, not a hinge, a ball joint or a general joint",
                   crmd_joint_name(setting->type))))
        return crmd_failure(world);
    if (crmd_joint_has((int)setting->type, CRMD_JOINT_PER_AXIS)) {
        crmd_aim_each_turn(world, index, crmd_rot_import(rotation));
        return CRM_OK;
    }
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
