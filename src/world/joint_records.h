// What a world stores about each joint. To the solver a joint is a few rows: the locked ones, then those with a drive.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "base/table.h"
#include "carom/carom.h"
#include "math/frame.h"

enum {
    CRMD_MAX_JOINTS = 1 << 20,
    CRMD_FREEDOMS = CRMD_DIMENSIONS, // the values of crm_freedom that have a meaning here
    CRMD_JOINT_ROWS =
        4 * CRMD_DIMENSIONS - 5 // the most that one has: a weld's 3 in the plane, a ball joint's 7 in space
};

// Joints of one form can share a batch.
typedef struct crmd_row_layout {
    uint8_t type; // a crm_joint_type; a ball joint that cannot swing has the form of a hinge
    uint8_t locked, rows;
} crmd_row_layout;

typedef enum crmd_dynamic_sides {
    CRMD_JOINT_INACTIVE, // a body is disabled, or neither is dynamic
    CRMD_BOTH_DYNAMIC,   // both are dynamic
    CRMD_ONLY_A_DYNAMIC, // only that one is
    CRMD_ONLY_B_DYNAMIC
} crmd_dynamic_sides;

// A joint's place among the bodies. Body zero is the world. An edge is a joint's index times two, plus the side.
typedef struct crmd_joint_edge {
    int body[2];
    int next[2], previous[2];
    crmd_row_layout layout;
    uint8_t dynamic_sides;
    bool collide;
    bool separated;     // it is in a tree, and the solver has left a gap in it
    bool motor_running; // it has a motor that is getting its way
} crmd_joint_edge;

typedef struct crmd_joint_frames {
    CRM_QUADS crmd_frame frame[2]; // from each body's centre of mass
    crmd_vec swing_target;         // where a ball joint's swing spring points, in a's frame
    float length;                  // of a rod
} crmd_joint_frames;

// What a row gave at the end of the latest step, in N or N m.
typedef struct crmd_row_force {
    CRM_QUADS float total;
    float spring, motor, limit;
} crmd_row_force;

// What a joint did in the latest step.
typedef struct crmd_joint_reaction {
    CRM_QUADS crmd_vec force; // the mean, on b
    crmd_spin torque;         // and about its anchor
    float angle;              // turned, whole turns included
} crmd_joint_reaction;

typedef struct crmd_joint_forces {
    crmd_joint_reaction reaction;
    crmd_row_force row[CRMD_JOINT_ROWS];
} crmd_joint_forces;

// What the game has asked for.
typedef struct crmd_joint_setting {
    crm_drive drive[CRMD_FREEDOMS];
    crm_joint_type type;
    float grabbed_mass; // kg of all that a grab pulls
    float break_force, break_torque;
    void *user_data;
} crmd_joint_setting;

typedef struct crmd_joint_table {
    crm_table table;
    crm_slots slots;
    crmd_joint_edge *edge;
    crmd_joint_frames *frames;
    crmd_joint_forces *forces;
    crmd_joint_setting *setting;
    int breakable; // how many are
} crmd_joint_table;

// The first row of a freedom, or -1 if the joint lacks it.
CRM_INTERNAL int crmd_freedom_row(int type, int freedom);

// Whether its first rows hold the anchors together along the world's axes.
CRM_INLINE bool crmd_has_point_constraint(crmd_row_layout layout) {
    return layout.type == CRM_HINGE_JOINT || layout.type == CRM_BALL_JOINT || layout.type == CRM_WELD_JOINT;
}

// Whether a locked row is an angle.
CRM_INLINE bool crmd_row_is_angular(crmd_row_layout layout, int row) {
    return row >= CRMD_DIMENSIONS - (layout.type == CRM_SLIDER_JOINT || layout.type == CRM_WHEEL_JOINT);
}

// The drive of a row that is not locked.
CRM_INLINE crm_drive crmd_row_drive(const crmd_joint_setting *setting, int type, int row) {
    int freedom = type == CRM_HINGE_JOINT ? CRM_TURN : CRM_SLIDE;
    if (type == CRM_WHEEL_JOINT) freedom = CRMD_DOFS - 1 - row;
    if (type == CRM_BALL_JOINT) freedom = row == CRMD_DIMENSIONS ? CRM_TURN : CRMD_FREEDOMS - 1;
    crm_drive drive = setting->drive[freedom];
    const bool swings = type == CRM_BALL_JOINT && freedom != CRM_TURN, cone = swings && row == CRMD_DIMENSIONS + 1;
    if (cone) drive.motor_force = drive.frequency = 0;
    if (!drive.limited || swings || (type == CRM_DISTANCE_JOINT && drive.low == 0)) drive.low = -CRM_HUGE;
    if (!drive.limited || (swings && !cone)) drive.high = CRM_HUGE;
    return drive;
}

CRM_INLINE bool crmd_drive_acts(const crm_drive *drive) {
    return drive->limited || drive->motor_force > 0 || drive->frequency > 0;
}

// The rows that a joint needs for its drives.
CRM_INTERNAL crmd_row_layout crmd_row_layout_for(const crmd_joint_setting *setting);
