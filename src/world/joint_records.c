// Implements joint_records.h.
#include "world/joint_records.h"

#include "math/vector.h"

int crmd_freedom_row(int type, int freedom) {
    if (freedom >= CRMD_FREEDOMS) return -1;
    switch (type) {
    case CRM_HINGE_JOINT: return freedom == CRM_TURN ? CRMD_DOFS - 1 : -1;
    case CRM_BALL_JOINT: return freedom == CRM_SLIDE ? -1 : CRMD_DIMENSIONS + (freedom == CRM_SWING);
    case CRM_SLIDER_JOINT: return freedom == CRM_SLIDE ? CRMD_DOFS - 1 : -1;
    case CRM_WHEEL_JOINT: return CRMD_DOFS - 1 - freedom;
    case CRM_WELD_JOINT: return -1;
    default: return freedom == CRM_SLIDE ? 0 : -1;
    }
}

crmd_row_layout crmd_row_layout_for(const crmd_joint_setting *setting) {
    const crm_drive *swing = &setting->drive[CRMD_FREEDOMS - 1];
    const bool swings = CRMD_SPIN_AXES > 1 && !(swing->limited && swing->high == 0);
    const int type = (int)(setting->type == CRM_BALL_JOINT && !swings ? CRM_HINGE_JOINT : setting->type);
    int locked = CRMD_DOFS - 1, rows = 0;
    for (int freedom = 0; freedom < CRMD_FREEDOMS; freedom++)
        if (crmd_drive_acts(&setting->drive[freedom])) rows = crm_max_int(rows, crmd_freedom_row(type, freedom) + 1);
    switch (type) {
    case CRM_BALL_JOINT:
        locked = CRMD_DIMENSIONS;
        if (swing->motor_force > 0 || swing->frequency > 0) rows += 2;
        break;
    case CRM_DISTANCE_JOINT: locked = rows ? 0 : 1; break;
    case CRM_WELD_JOINT: locked = CRMD_DOFS; break;
    case CRM_WHEEL_JOINT: locked = CRMD_DOFS - (crmd_drive_acts(swing) ? CRMD_FREEDOMS : 2); break;
    case CRM_GRAB_JOINT:
        locked = 0;
        rows = CRMD_DIMENSIONS;
        break;
    default: break;
    }
    const crmd_row_layout layout = {(uint8_t)type, (uint8_t)locked, (uint8_t)crm_max_int(rows, locked)};
    return layout;
}
