// What a world stores about each joint, and how its rows (world/joint_kinds.h) are laid out.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/dframe.h"
#include "math/frame.h"
#include "world/joint_kinds.h"

// A joint's level in the solver's order must fit in 20 bits of a sort key.
enum { CRMD_MAX_JOINTS = 1 << 20 };

// The rows that the solver has for a joint. Joints with the same layout can share a batch.
typedef struct crmd_row_layout {
    uint8_t type;   // the crm_joint_type that it is solved as: a ball joint that cannot swing is a hinge
    uint8_t locked; // the first rows, which are equality constraints
    uint8_t rows;   // in all
    // For CRMD_JOINT_PER_AXIS: a bit for each axis that is locked, whose rows come first; and above those, the axis
    // that its turns are measured about (dynamics/joints/angular_rows.h).
    uint8_t axes;
} crmd_row_layout;

enum { CRMD_MAIN_AXIS_SHIFT = 6, CRMD_NO_MAIN_AXIS = 3 };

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
    bool displaced;        // the game has put its bodies out of place, and they are not yet back
    bool broken;           // in this step, at whose end it is removed
    bool braced;           // its bodies may be unable to give way to a blow: see dynamics/joints/ordering.h
    bool tightening;       // its loop is about to be factored, and may have stretched
    float slack_time;      // s for which its loop has had no need of that: see dynamics/joints/loop_stretch.h
} crmd_joint_edge;

// Where a joint is on its bodies. The x of each frame is the joint's axis.
typedef struct crmd_joint_frames {
    CRM_QUADS crmd_frame frame[2]; // from each body's centre of mass, or from its base
    crmd_vec swing_target;         // where a ball joint's swing spring points b's axis, in a's frame
    float length;                  // of a rod or a pulley's rope, and otherwise zero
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
    float spring_mass[CRMD_JOINT_ROWS]; // from which each row's spring has its stiffness; zero until that is known
} crmd_joint_forces;

// A static body, or the world itself, may have its centre any distance from a joint. So the joint's frame on it is
// measured from a point at the anchor, which is given here in the body's frame. That of any other body is not used.
typedef struct crmd_joint_bases {
    crmd_vec on[2];
} crmd_joint_bases;

// What the game has asked for.
typedef struct crmd_joint_setting {
    crm_drive drive[CRMD_FREEDOMS]; // by crm_freedom
    crm_joint_type type;
    float grabbed_mass; // kg of all that a grab pulls
    float break_force, break_torque;
    int detail; // one more than its index in the world's joint_details, or zero
    void *user_data;
} crmd_joint_setting;

// What each of two gears' angles is measured from, so that the joint holds wherever its mechanism is carried.
typedef enum crmd_gear_mount {
    CRMD_GEARS_SIDE_BY_SIDE, // the line between their centres
    CRMD_GEARS_CROSSED,      // the other's axis
    CRMD_GEARS_AS_ONE,       // each other, since they are on one axis and turn alike
    CRMD_GEARS_IN_LINE       // a direction in the world, since they are on one axis and have nothing else
} crmd_gear_mount;

// Where gears or a path joint last were. The solver keeps it up to date.
typedef struct crmd_joint_progress {
    float at;  // the slower gear's angle, between -pi and pi; or the parameter of the path
    int count; // the teeth by which that gear's whole turns have left the other ahead; or the laps of the path
} crmd_joint_progress;

// The further state of a general joint, a path, gears, a rack or a pulley.
typedef struct crmd_joint_detail {
    int joint;
    crm_drive drive[(int)CRMD_ALL_FREEDOMS - CRM_SLIDE_Y];
    float ratio;
    int teeth[2];        // the fewest that give gears that ratio
    float phase;         // what makes the row of gears or a rack zero where they were meshed
    crmd_vec reference;  // what a pinion's angle is measured from, in the rack's frame; or that of gears in line
    crmd_dvec pulley[2]; // in the world
    crmd_joint_progress progress;
    int first_knot, knot_count; // in the world's path_knots. A closed path ends with its first again
    uint8_t mount;              // a crmd_gear_mount
    bool closed;
    bool lost; // a body has been teleported, so b's anchor may be beside another part of the path
} crmd_joint_detail;

// A point of a path, in the frame of its joint on body a.
typedef struct crmd_path_knot {
    crmd_vec value[2];     // its position, and the direction of the path's y
    crmd_vec curvature[2]; // their second derivatives by the parameter
    float parameter;       // the sum of the chords so far
    float distance;        // along the curve
} crmd_path_knot;

CRM_INLINE bool crmd_axis_is_locked(crmd_row_layout layout, int axis) { return (layout.axes >> axis & 1) != 0; }

// For CRMD_JOINT_PER_AXIS: the row of an axis, which may be past those that are solved; and the axis of a row.
CRM_INLINE int crmd_axis_row(crmd_row_layout layout, int axis) {
    const bool locked = crmd_axis_is_locked(layout, axis);
    int row = locked ? 0 : layout.locked;
    for (int earlier = 0; earlier < axis; earlier++) row += crmd_axis_is_locked(layout, earlier) == locked;
    return row;
}

CRM_INLINE int crmd_row_axis(crmd_row_layout layout, int row) {
    int axis = 0;
    for (int left = row < layout.locked ? row : row - layout.locked; axis < CRMD_DOFS - 1; axis++)
        if (crmd_axis_is_locked(layout, axis) == (row < layout.locked) && left-- == 0) break;
    return axis;
}

CRM_INLINE int crmd_locked_turns(crmd_row_layout layout) {
    int count = 0;
    for (int axis = CRMD_DIMENSIONS; axis < CRMD_DOFS; axis++) count += crmd_axis_is_locked(layout, axis);
    return count;
}

// Whether a locked row is an angle.
CRM_INLINE bool crmd_row_is_angular(crmd_row_layout layout, int row) {
    if (crmd_joint_has(layout.type, CRMD_JOINT_PER_AXIS)) return crmd_row_axis(layout, row) >= CRMD_DIMENSIONS;
    return row >= crmd_joint_kind_of(layout.type)->first_angular_row;
}

// Whether a row that is not locked is a length.
CRM_INLINE bool crmd_row_slides(crmd_row_layout layout, int row) {
    if (crmd_joint_has(layout.type, CRMD_JOINT_PER_AXIS)) return crmd_row_axis(layout, row) < CRMD_DIMENSIONS;
    return crmd_row_freedom(layout.type, row) == CRM_SLIDE;
}

// Whether it has a limit, a motor or a spring.
CRM_INLINE bool crmd_drive_acts(const crm_drive *drive) {
    return drive->limited || drive->motor_force > 0 || drive->frequency > 0;
}
