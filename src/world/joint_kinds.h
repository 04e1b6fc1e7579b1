// One descriptor for each kind of joint: all that the checks, the solver and the drawing need to know of it.
//
// To the solver a joint is a few rows of a Jacobian. The locked rows come first, and are equality constraints. The rest
// measure its freedoms (turn, slide and swing), and are solved only if a drive (a limit, motor or spring) acts on them.
//
// A general joint and a path have a row for each axis of their frame instead, in an order that depends on which are
// locked (world/joint_records.h).
//
// A new kind needs a value of crm_joint_type, a descriptor here, and a routine in dynamics/joints/jacobian.c that
// computes its rows. The table is in a header so that the solver reads it without a call.
#pragma once

#include "base/assert.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "math/vector.h"

enum {
    CRMD_JOINT_KINDS = CRM_PULLEY_JOINT + 1,
    CRMD_FREEDOMS = CRMD_DIMENSIONS, // those that any joint has room for: the turn, the slide, and in 3D the swing
    CRMD_ALL_FREEDOMS = CRM_TURN_Z + 1,

    // The maximum for one joint: a weld's 3 in 2D, and a driven ball joint's 7 in 3D.
    CRMD_JOINT_ROWS = 4 * CRMD_DIMENSIONS - 5,
    CRMD_PULLEY_ROWS = 3,
    CRMD_NO_ROW = -1
};

enum crmd_joint_trait {
    // Its first rows hold the anchors together, one along each of the world's axes.
    CRMD_JOINT_POINT_CONSTRAINT = 1 << 0,
    // Its first rows hold b's anchor on a's axis, along which it slides.
    CRMD_JOINT_LINE_CONSTRAINT = 1 << 1,
    // Its turn counts whole revolutions, and does not wrap at pi.
    CRMD_JOINT_COUNTS_TURNS = 1 << 2,
    // Its slide is the distance between the anchors, so never negative. A target of zero means the initial length.
    CRMD_JOINT_SLIDE_IS_LENGTH = 1 << 3,
    // Its swing may go any way. One row has the cone limit, and two more follow if there is a spring or a motor. With a
    // cone of zero, and in 2D, the joint is solved as a hinge.
    CRMD_JOINT_SWING_IS_CONE = 1 << 4,
    // A's anchor is a target that the game moves, and a spring alone pulls b to it. The spring's frequency is for the
    // mass of all that is joined to b, and the game reads the slide as the distance to the target.
    CRMD_JOINT_PULLS_TO_TARGET = 1 << 5,
    // Its rows are the components of one force, and spring_force limits the length of that and not each row.
    CRMD_JOINT_VECTOR_FORCE_LIMIT = 1 << 6,
    // crmd_joint_set_target_rotation applies to it.
    CRMD_JOINT_TARGET_ROTATION = 1 << 7,

    // What its frames are made from. Both are at the definition's `anchor`, with x along `axis` and y along `axle`.
    CRMD_JOINT_SECOND_ANCHOR = 1 << 8,         // b's frame is at `anchor_b` instead
    CRMD_JOINT_NEEDS_AXIS = 1 << 9,            // `axis` may not be zero
    CRMD_JOINT_NEEDS_AXIS_IF_DRIVEN = 1 << 10, // nor if the turn or the swing has a drive
    CRMD_JOINT_NEEDS_AXLE = 1 << 11,           // `axle` must point across the axis

    // It has a row for each axis, and a limit from zero to zero locks that.
    CRMD_JOINT_PER_AXIS = 1 << 12,
    // Its slide and its turn each stand for every axis. With a drive it is solved as a general joint.
    CRMD_JOINT_DRIVES_EVERY_WAY = 1 << 13,
    // A's frame moves along a spline, to stay beside b's anchor.
    CRMD_JOINT_FOLLOWS_PATH = 1 << 14,
    // Its first row ties the motions that other joints allow, by a ratio. So it is solved as part of a loop.
    CRMD_JOINT_TRANSMITS = 1 << 15,
    // That row counts teeth, and so must know where it last was.
    CRMD_JOINT_HAS_TEETH = 1 << 16,
    // Its forces on a and b are not opposite: the world takes the difference.
    CRMD_JOINT_PULLS_TWO_WAYS = 1 << 17
};

// What is drawn besides the anchors.
enum crmd_joint_drawing {
    CRMD_DRAW_SLIDE_RANGE = 1 << 0, // along the axis
    CRMD_DRAW_TURN_ARC = 1 << 1,    // about the axis
    CRMD_DRAW_SWING_CONE = 1 << 2,  // with a smaller arc for the twist
    CRMD_DRAW_WHEEL_ARCS = 1 << 3,  // at b's anchor: the turn about the axle, and the steering about the axis
    CRMD_DRAW_AXIS_RANGES = 1 << 4, // the limits along and about each axis
    CRMD_DRAW_PITCH_CIRCLES = 1 << 5
};

typedef struct crmd_joint_kind {
    const char *name;               // as messages give it
    int freedom_row[CRM_SWING + 1]; // the first row of its turn, slide and swing, or CRMD_NO_ROW
    int locked_rows;                // when it has no drives. A drive on one of these unlocks it
    int min_rows;                   // that are solved even then, if more than the locked ones
    int first_angular_row;          // locked rows before this are lengths, and the rest are angles
    float default_frequency;        // Hz of the slide's spring when it is given none; zero leaves it without
    int traits;                     // crmd_joint_trait bits
    int drawing;                    // crmd_joint_drawing bits
} crmd_joint_kind;

#define CRMD_IN_3D(bits) ((CRMD_DIMENSIONS == 3) * (bits))

// By crm_joint_type. Each comment lists the rows in 3D, with a bar after the locked ones. 2D has no z, one row across
// an axis, and the turn as its only angle.
// clang-format off
CRM_MAYBE_UNUSED static const crmd_joint_kind crmd_joint_kinds[CRMD_JOINT_KINDS] = {
    // x, y, z, two that align the axes | turn
    {"hinge", {CRMD_DOFS - 1, CRMD_NO_ROW, CRMD_NO_ROW},
     CRMD_DOFS - 1, 0, CRMD_DIMENSIONS, 0,
     CRMD_JOINT_POINT_CONSTRAINT | CRMD_JOINT_COUNTS_TURNS | CRMD_JOINT_TARGET_ROTATION |
         CRMD_IN_3D(CRMD_JOINT_NEEDS_AXIS),
     CRMD_DRAW_TURN_ARC},

    // x, y, z | twist, swing angle, two components of the swing from its target
    {"ball joint", {CRMD_DIMENSIONS, CRMD_NO_ROW, CRMD_DIMENSIONS + 1},
     CRMD_DIMENSIONS, 0, CRMD_DIMENSIONS, 0,
     CRMD_JOINT_POINT_CONSTRAINT | CRMD_JOINT_SWING_IS_CONE | CRMD_JOINT_TARGET_ROTATION |
         CRMD_IN_3D(CRMD_JOINT_NEEDS_AXIS_IF_DRIVEN),
     CRMD_DRAW_SWING_CONE},

    // two across the axis, three angles | slide
    {"slider", {CRMD_NO_ROW, CRMD_DOFS - 1, CRMD_NO_ROW},
     CRMD_DOFS - 1, 0, CRMD_DIMENSIONS - 1, 0,
     CRMD_JOINT_LINE_CONSTRAINT | CRMD_JOINT_NEEDS_AXIS,
     CRMD_DRAW_SLIDE_RANGE},

    // length, which is locked unless it has a drive
    {"distance joint", {CRMD_NO_ROW, 0, CRMD_NO_ROW},
     1, 0, CRMD_DIMENSIONS, 0,
     CRMD_JOINT_SLIDE_IS_LENGTH | CRMD_JOINT_SECOND_ANCHOR,
     0},

    // x, y, z, three angles
    {"weld", {CRMD_DIMENSIONS, 0, CRMD_NO_ROW},
     CRMD_DOFS, 0, CRMD_DIMENSIONS, 0,
     CRMD_JOINT_POINT_CONSTRAINT | CRMD_JOINT_DRIVES_EVERY_WAY,
     0},

    // two across the axis, camber, steering, which is locked unless it has a drive | slide, turn
    {"wheel", {CRMD_DOFS - 1, CRMD_DOFS - 2, CRMD_DOFS - 3},
     CRMD_DOFS - 2, 0, CRMD_DIMENSIONS - 1, 0,
     CRMD_JOINT_LINE_CONSTRAINT | CRMD_JOINT_COUNTS_TURNS | CRMD_JOINT_NEEDS_AXIS | CRMD_IN_3D(CRMD_JOINT_NEEDS_AXLE),
     CRMD_DRAW_SLIDE_RANGE | CRMD_DRAW_WHEEL_ARCS},

    // | x, y, z. 5 Hz is quick, but slow enough to be seen following.
    {"grab", {CRMD_NO_ROW, 0, CRMD_NO_ROW},
     0, CRMD_DIMENSIONS, CRMD_DIMENSIONS, 5,
     CRMD_JOINT_PULLS_TO_TARGET | CRMD_JOINT_VECTOR_FORCE_LIMIT,
     0},

    // | three slides, three turns, before any is locked
    {"general joint", {CRMD_DIMENSIONS, 0, CRMD_NO_ROW},
     0, 0, CRMD_DIMENSIONS, 0,
     CRMD_JOINT_PER_AXIS | CRMD_JOINT_LINE_CONSTRAINT | CRMD_JOINT_TARGET_ROTATION,
     CRMD_DRAW_AXIS_RANGES},

    // two across the path | slide, three turns, likewise
    {"path joint", {CRMD_DIMENSIONS, CRMD_DIMENSIONS - 1, CRMD_NO_ROW},
     CRMD_DIMENSIONS - 1, 0, CRMD_DIMENSIONS, 0,
     CRMD_JOINT_PER_AXIS | CRMD_JOINT_LINE_CONSTRAINT | CRMD_JOINT_FOLLOWS_PATH,
     CRMD_DRAW_AXIS_RANGES},

    // the slip, which is locked unless it has a drive
    {"gear joint", {0, CRMD_NO_ROW, CRMD_NO_ROW},
     1, 0, 0, 0,
     CRMD_JOINT_TRANSMITS | CRMD_JOINT_HAS_TEETH | CRMD_JOINT_SECOND_ANCHOR | CRMD_IN_3D(CRMD_JOINT_NEEDS_AXIS),
     CRMD_DRAW_PITCH_CIRCLES},

    // likewise
    {"rack and pinion", {CRMD_NO_ROW, 0, CRMD_NO_ROW},
     1, 0, 1, 0,
     CRMD_JOINT_TRANSMITS | CRMD_JOINT_HAS_TEETH | CRMD_JOINT_NEEDS_AXIS,
     CRMD_DRAW_PITCH_CIRCLES},

    // | length, a's part of it, b's part. Those two are limited, so that each end stops at its pulley.
    {"pulley", {CRMD_NO_ROW, 0, CRMD_NO_ROW},
     0, CRMD_PULLEY_ROWS, CRMD_PULLEY_ROWS, 0,
     CRMD_JOINT_TRANSMITS | CRMD_JOINT_PULLS_TWO_WAYS | CRMD_JOINT_SLIDE_IS_LENGTH | CRMD_JOINT_SECOND_ANCHOR,
     0}};
// clang-format on

// `type` is a crm_joint_type, here and below.
CRM_INLINE const crmd_joint_kind *crmd_joint_kind_of(int type) {
    CRM_ASSERT(type >= 0 && type < CRMD_JOINT_KINDS);
    return &crmd_joint_kinds[type];
}

CRM_INLINE bool crmd_joint_has(int type, enum crmd_joint_trait trait) {
    return (crmd_joint_kind_of(type)->traits & (int)trait) != 0;
}

// Whether it has a crmd_joint_detail.
CRM_INLINE bool crmd_joint_is_detailed(int type) {
    return (crmd_joint_kind_of(type)->traits & (CRMD_JOINT_PER_AXIS | CRMD_JOINT_TRANSMITS)) != 0;
}

// A joint's axes are the slides along x, y and z, and then the turns. This is the crm_freedom of one.
CRM_INLINE int crmd_axis_freedom(int axis) {
    CRM_ASSERT(axis >= 0 && axis < CRMD_DOFS);
    if (axis < CRMD_DIMENSIONS) return axis ? CRM_SLIDE_Y - 1 + axis : (int)CRM_SLIDE;
    return axis > CRMD_DIMENSIONS ? CRM_TURN_Y - 1 + axis - CRMD_DIMENSIONS : (int)CRM_TURN;
}

// The reverse, or -1 for a freedom that is no axis of this dimension.
CRM_INLINE int crmd_freedom_axis(int freedom) {
    for (int axis = 0; axis < CRMD_DOFS; axis++)
        if (crmd_axis_freedom(axis) == freedom) return axis;
    return -1;
}

// The CRM_LOCK_ bit of an axis.
CRM_INLINE uint32_t crmd_axis_lock(int axis) {
    return axis < CRMD_DIMENSIONS ? (uint32_t)CRM_LOCK_X << axis : (uint32_t)CRM_LOCK_TURN_Z >> (CRMD_DOFS - 1 - axis);
}

// The first row of the turn, slide or swing, or CRMD_NO_ROW if the joint lacks it.
CRM_INLINE int crmd_freedom_row(int type, int freedom) {
    CRM_ASSERT(freedom >= 0 && freedom <= CRM_SWING);
    if (freedom >= CRMD_FREEDOMS) return CRMD_NO_ROW;
    return crmd_joint_kind_of(type)->freedom_row[freedom];
}

CRM_INLINE bool crmd_has_freedom(int type, int freedom) {
    if (freedom <= CRM_SWING) return crmd_freedom_row(type, freedom) != CRMD_NO_ROW;
    const int first_axis = crmd_joint_has(type, CRMD_JOINT_FOLLOWS_PATH) ? CRMD_DIMENSIONS : 0;
    return crmd_joint_has(type, CRMD_JOINT_PER_AXIS) && crmd_freedom_axis(freedom) >= first_axis;
}

// The crm_freedom that a row measures, in a kind that has no row for each axis: the last to start at or before it. The
// joint must have such a freedom.
CRM_INLINE int crmd_row_freedom(int type, int row) {
    int found = 0, found_row = CRMD_NO_ROW;
    for (int freedom = 0; freedom < CRMD_FREEDOMS; freedom++) {
        const int first = crmd_freedom_row(type, freedom);
        if (first > row || first <= found_row) continue;
        found = freedom;
        found_row = first;
    }
    CRM_ASSERT(found_row != CRMD_NO_ROW);
    return found;
}
