// Chooses a joint's rows from the descriptor of its kind and from its drives.
#include "world/joint_layout.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/report.h"
#include "world/joint_path.h"
#include "world/tuning.h"

// In slops: how near its pulley an end of a rope may come. Any nearer, and it would swing too fast for a substep.
#define CRMD_PULLEY_STOP_SLOPS 4.0f

crm_drive crmd_pulley_stop(const crmd_world *world) {
    crm_drive stop;
    CRM_CLEAR(stop);
    stop.limited = true;
    stop.low = CRMD_PULLEY_STOP_SLOPS * CRMD_SLOP * world->unit;
    stop.high = CRM_MAX_NUMBER;
    return stop;
}

// A cone of zero would be a limit with no direction, so it becomes the two locked rows of a hinge.
static int crmd_solved_type(const crmd_joint_setting *setting) {
    const int type = (int)setting->type;
    if (crmd_joint_has(type, CRMD_JOINT_DRIVES_EVERY_WAY) &&
        (crmd_drive_acts(&setting->drive[CRM_TURN]) || crmd_drive_acts(&setting->drive[CRM_SLIDE])))
        return CRM_GENERAL_JOINT;
    if (!crmd_joint_has(type, CRMD_JOINT_SWING_IS_CONE)) return type;
    if (CRMD_DIMENSIONS == 2) return CRM_HINGE_JOINT;
    const crm_drive *swing = &setting->drive[CRMD_FREEDOMS - 1];
    if (swing->limited && swing->high == 0) return CRM_HINGE_JOINT;
    return type;
}

crm_drive crmd_axis_drive(const crmd_world *world, int joint, int axis) {
    const int type = (int)world->joints.setting[joint].type;
    const bool every_way = crmd_joint_has(type, CRMD_JOINT_DRIVES_EVERY_WAY), slides = axis < CRMD_DIMENSIONS;
    int freedom = crmd_axis_freedom(axis);
    if (every_way) freedom = slides ? CRM_SLIDE : CRM_TURN;
    crm_drive drive = *crmd_drive_of(world, joint, freedom);
    const bool on_path = slides && crmd_joint_has(type, CRMD_JOINT_FOLLOWS_PATH);
    if ((every_way && !crmd_drive_acts(&drive)) || (on_path && axis > 0)) {
        drive.limited = true;
        drive.low = drive.high = 0;
    } else if (on_path && !crmd_detail_of(world, joint)->closed) {
        const float length = crmd_path_length(crmd_path_of(world, joint));
        drive.low = drive.limited ? crm_clamp(drive.low, 0, length) : 0;
        drive.high = drive.limited ? crm_clamp(drive.high, 0, length) : length;
        drive.limited = true;
    }
    return drive;
}

// The turn that differs from the other two, or else the first. Each has a value of 0 or 1.
static int crmd_odd_turn(const int *values) {
    int sum = 0;
    for (int i = 0; i < CRMD_SPIN_AXES; i++) sum += values[i];
    for (int i = 0; i < CRMD_SPIN_AXES; i++)
        if (sum - values[i] == (values[i] ? 0 : CRMD_SPIN_AXES - 1)) return i;
    return 0;
}

static crmd_row_layout crmd_per_axis_layout(const crmd_world *world, int joint, int type) {
    crmd_row_layout layout = {(uint8_t)type, 0, 0, 0};
    int locked[CRMD_DOFS], held[CRMD_DOFS], driven[CRMD_DOFS], only_sprung = 0;
    for (int axis = 0; axis < CRMD_DOFS; axis++) {
        const crm_drive drive = crmd_axis_drive(world, joint, axis);
        locked[axis] = drive.limited && drive.low == 0 && drive.high == 0;
        held[axis] = drive.limited || drive.frequency > 0;
        driven[axis] = crmd_drive_acts(&drive);
        only_sprung += axis >= CRMD_DIMENSIONS && !drive.limited && drive.frequency > 0;
        layout.locked = (uint8_t)(layout.locked + locked[axis]);
        layout.axes = (uint8_t)(layout.axes | locked[axis] << axis);
    }
    for (int axis = 0; axis < CRMD_DOFS; axis++)
        if (driven[axis]) layout.rows = (uint8_t)crm_max_int(layout.rows, crmd_axis_row(layout, axis) + 1);
    int main_axis = crmd_odd_turn((crmd_locked_turns(layout) ? locked : held) + CRMD_DIMENSIONS);
    if (!main_axis && !crmd_locked_turns(layout) && !held[CRMD_DIMENSIONS] && !held[CRMD_DOFS - 1])
        main_axis = crmd_odd_turn(driven + CRMD_DIMENSIONS);
    if (only_sprung == 3) main_axis = CRMD_NO_MAIN_AXIS;
    layout.axes = (uint8_t)(layout.axes | main_axis << CRMD_MAIN_AXIS_SHIFT);
    return layout;
}

crmd_row_layout crmd_row_layout_for(const crmd_world *world, int joint) {
    const crmd_joint_setting *setting = &world->joints.setting[joint];
    const int type = crmd_solved_type(setting);
    if (crmd_joint_has(type, CRMD_JOINT_PER_AXIS)) return crmd_per_axis_layout(world, joint, type);
    const crmd_joint_kind *kind = crmd_joint_kind_of(type);
    int locked = kind->locked_rows, rows = crm_max_int(locked, kind->min_rows);
    for (int freedom = 0; freedom < CRMD_FREEDOMS; freedom++) {
        const crm_drive *drive = &setting->drive[freedom];
        const int first = crmd_freedom_row(type, freedom);
        if (first == CRMD_NO_ROW || !crmd_drive_acts(drive)) continue;
        const bool cone = freedom == CRM_SWING && crmd_joint_has(type, CRMD_JOINT_SWING_IS_CONE);
        const bool spring_or_motor = drive->motor_force > 0 || drive->frequency > 0;
        locked = crm_min_int(locked, first);
        rows = crm_max_int(rows, first + (cone && spring_or_motor ? 3 : 1));
    }
    CRM_ASSERT(rows <= CRMD_JOINT_ROWS && locked <= CRMD_DOFS && locked >= kind->locked_rows - 1);
    const crmd_row_layout layout = {(uint8_t)type, (uint8_t)locked, (uint8_t)rows, 0};
    return layout;
}
