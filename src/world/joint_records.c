// Chooses a joint's rows from the descriptor of its kind and from its drives.
#include "world/joint_records.h"

#include "base/assert.h"
#include "world/joint_kinds.h"

// A cone of zero would be a limit with no direction, so it becomes the two locked rows of a hinge.
static int crmd_solved_type(const crmd_joint_setting *setting) {
    const int type = (int)setting->type;
    if (!crmd_joint_has(type, CRMD_JOINT_SWING_IS_CONE)) return type;
    if (CRMD_DIMENSIONS == 2) return CRM_HINGE_JOINT;
    const crm_drive *swing = &setting->drive[CRMD_FREEDOMS - 1];
    if (swing->limited && swing->high == 0) return CRM_HINGE_JOINT;
    return type;
}

crmd_row_layout crmd_row_layout_for(const crmd_joint_setting *setting) {
    const int type = crmd_solved_type(setting);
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
    const crmd_row_layout layout = {(uint8_t)type, (uint8_t)locked, (uint8_t)rows};
    return layout;
}
