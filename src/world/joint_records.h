// What a world stores about each joint, and which rows of its kind (world/joint_kinds.h) its drives call for.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "world/joint_kinds.h"

// A joint's level in the solver's order must fit in 20 bits of a sort key.
enum { CRMD_MAX_JOINTS = 1 << 20 };

// The rows that the solver has for a joint. Joints with the same layout can share a batch.
typedef struct crmd_row_layout {
    uint8_t type;   // the crm_joint_type that it is solved as: a ball joint that cannot swing is a hinge
    uint8_t locked; // the first rows, which are equality constraints
    uint8_t rows;   // in all
} crmd_row_layout;

// Which of its bodies a joint can move. Side 0 is body a and side 1 is body b.
typedef enum crmd_dynamic_sides {
    CRMD_JOINT_INACTIVE, // a body is disabled, or neither is dynamic
    CRMD_BOTH_DYNAMIC,
    CRMD_ONLY_A_DYNAMIC,
    CRMD_ONLY_B_DYNAMIC
} crmd_dynamic_sides;

// A joint as an edge of the graph of bodies, in a doubly linked list on each. Body zero is the world. An entry of such
// a list is a joint's index times two, plus the side that the body is on; zero ends the list.
typedef struct crmd_joint_edge {
    int body[2];
    int next[2], previous[2];
    crmd_row_layout layout;
    uint8_t dynamic_sides; // a crmd_dynamic_sides
    bool collide;          // its two bodies still collide with each other
    bool separated;        // it is in a tree, and the solver left its anchors more than a slop out of place
    bool motor_running;    // it has a motor that is neither stalled nor at a limit
    bool broken;           // in this step, at whose end it is removed
} crmd_joint_edge;

// Where a joint is on its bodies. The x of each frame is the joint's axis.
typedef struct crmd_joint_frames {
    CRM_QUADS crmd_frame frame[2]; // from each body's centre of mass
    crmd_vec swing_target;         // where a ball joint's swing spring points b's axis, in a's frame
    float length;                  // between the anchors when the joint was made
} crmd_joint_frames;

// The force of one row in the last substep of the latest step, in N or N m. It warm starts the next.
typedef struct crmd_row_force {
    CRM_QUADS float total;
    float spring, motor, limit; // its parts, if the row is not locked
} crmd_row_force;

// What a joint did in the latest step.
typedef struct crmd_joint_reaction {
    CRM_QUADS crmd_vec force; // the mean, on b
    crmd_spin torque;         // the mean, on b about its anchor
    float angle;              // its turn at the end, whole revolutions included
    crmd_vec load_force;      // the force and torque as moving averages over CRMD_IMPACT_DURATION
    crmd_spin load_torque;
} crmd_joint_reaction;

typedef struct crmd_joint_forces {
    crmd_joint_reaction reaction;
    crmd_row_force row[CRMD_JOINT_ROWS];
} crmd_joint_forces;

// What the game has asked for.
typedef struct crmd_joint_setting {
    crm_drive drive[CRMD_FREEDOMS]; // by crm_freedom
    crm_joint_type type;
    float grabbed_mass; // kg of all that a grab pulls
    float break_force, break_torque;
    void *user_data;
} crmd_joint_setting;

// Whether a locked row is an angle.
CRM_INLINE bool crmd_row_is_angular(crmd_row_layout layout, int row) {
    return row >= crmd_joint_kind_of(layout.type)->first_angular_row;
}

// The drive of a row that is not locked, in a joint that is solved as `type`. A limit that it lacks is at CRM_HUGE.
CRM_INLINE crm_drive crmd_row_drive(const crmd_joint_setting *setting, int type, int row) {
    const int freedom = crmd_row_freedom(type, row);
    crm_drive drive = setting->drive[freedom];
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

// Whether it has a limit, a motor or a spring.
CRM_INLINE bool crmd_drive_acts(const crm_drive *drive) {
    return drive->limited || drive->motor_force > 0 || drive->frequency > 0;
}

// The locked rows of a joint, and the others up to the last that has a drive.
CRM_INTERNAL crmd_row_layout crmd_row_layout_for(const crmd_joint_setting *setting);
