// Which rows of its kind (world/joint_kinds.h) a joint's drives call for, and which drive acts on each.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/joint_details.h"
#include "world/joint_kinds.h"
#include "world/joint_records.h"
#include "world/world.h"

// The locked rows of a joint, and the others up to the last that has a drive.
CRM_INTERNAL crmd_row_layout crmd_row_layout_for(const crmd_world *world, int joint);

// The row that counts whole revolutions, or CRMD_NO_ROW. A joint with a row for each axis counts them as a hinge does,
// when just one of its turns is not locked.
CRM_INLINE int crmd_counted_row(crmd_row_layout layout) {
    if (crmd_joint_has(layout.type, CRMD_JOINT_COUNTS_TURNS)) return crmd_freedom_row(layout.type, CRM_TURN);
    if (!crmd_joint_has(layout.type, CRMD_JOINT_PER_AXIS) || crmd_locked_turns(layout) != CRMD_SPIN_AXES - 1)
        return CRMD_NO_ROW;
    return crmd_axis_row(layout, CRMD_DIMENSIONS + (layout.axes >> CRMD_MAIN_AXIS_SHIFT));
}

// The drive along or about an axis of a joint that is solved with a row for each. It includes the ends of a path.
CRM_INTERNAL crm_drive crmd_axis_drive(const crmd_world *world, int joint, int axis);

// The limit that stops an end of a rope at its pulley.
CRM_INTERNAL crm_drive crmd_pulley_stop(const crmd_world *world);

// The drive of a row that is not locked. A limit that it lacks is at CRM_HUGE.
CRM_INLINE crm_drive crmd_row_drive(const crmd_world *world, int joint, int row) {
    const crmd_row_layout layout = world->joints.edge[joint].layout;
    const int type = layout.type;
    if (row > 0 && crmd_joint_has(type, CRMD_JOINT_PULLS_TWO_WAYS)) return crmd_pulley_stop(world);
    const bool per_axis = crmd_joint_has(type, CRMD_JOINT_PER_AXIS);
    const int freedom = per_axis ? (int)CRM_TURN : crmd_row_freedom(type, row);
    crm_drive drive = per_axis ? crmd_axis_drive(world, joint, crmd_row_axis(layout, row))
                               : world->joints.setting[joint].drive[freedom];
    bool has_low = drive.limited, has_high = drive.limited;
    if (freedom == CRM_SWING && crmd_joint_has(type, CRMD_JOINT_SWING_IS_CONE)) {
        // The first row has the cone's limit, and the other two have the spring and the motor.
        has_low = false;
        if (row == crmd_freedom_row(type, CRM_SWING))
            drive.motor_force = drive.frequency = 0;
        else
            has_high = false;
    }
    if (crmd_joint_has(type, CRMD_JOINT_SLIDE_IS_LENGTH) && drive.low == 0) has_low = false;
    if (!has_low) drive.low = -CRM_HUGE;
    if (!has_high) drive.high = CRM_HUGE;
    return drive;
}
