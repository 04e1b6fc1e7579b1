// Computes the Jacobians and position errors of joints from the poses of their bodies: eight with one row layout at
// once for the solver, or one alone.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "dynamics/joints/jacobian_row.h"
#include "math/frame.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/joint_records.h"
#include "world/records.h"
#include "world/world.h"

// Mirrors crmd_joint_frames.
typedef struct crmd_joint_frames_x8 {
    crmd_transform_x8 frame[2];
    crmd_vec_x8 swing_target;
    crm_lanes length;
} crmd_joint_frames_x8;

typedef struct crmd_joint_jacobian {
    crmd_jacobian_row_x8 row[CRMD_JOINT_ROWS]; // the position of a locked row is its error
    crmd_vec_x8 arm[2];                        // from each centre of mass to its anchor, in the world
} crmd_joint_jacobian;

// J v: the rate at which the position of a row changes.
CRM_INLINE crm_lanes crmd_jacobian_speed(const crmd_jacobian_row_x8 *jacobian, const crmd_velocity_x8 v[2]) {
    const crm_lanes angular = crm_lanes_sub(crmd_spin_x8_dot(jacobian->angular[1], v[1].angular),
                                            crmd_spin_x8_dot(jacobian->angular[0], v[0].angular));
    return crm_lanes_add(crmd_vec_x8_dot(jacobian->linear, crmd_vec_x8_sub(v[1].linear, v[0].linear)), angular);
}

// `rot` has the bodies' rotations, and `center_offset` runs from a's centre of mass to b's. For a kind that counts
// whole revolutions, `angle` holds its angle as last computed, less than half a revolution ago, and is brought up to
// date. A path joint's frame on a must be where it is on the path, and gears, racks and pulleys have their own
// routines: see lane_jacobians.h. `arm_length` is that of each anchor from its centre of mass, and zero for a body that
// is not dynamic.
CRM_INTERNAL void crmd_compute_jacobian_x8(crmd_row_layout layout, const crmd_joint_frames_x8 *frames,
                                           const crm_lanes arm_length[2], const crmd_rot_x8 rot[2],
                                           crmd_vec_x8 center_offset, crm_lanes *angle, crmd_joint_jacobian *out);

// One lane of a crmd_jacobian_row_x8, float for float, and then what only gears, racks and pulleys have.
typedef struct crmd_jacobian_row {
    crmd_vec linear;
    crmd_spin angular[2];
    float position;
    bool transmits, two_ways; // its joint has CRMD_JOINT_TRANSMITS, and CRMD_JOINT_PULLS_TWO_WAYS
    crmd_vec linear_a;        // with the second, this takes the place of `linear` for a
} crmd_jacobian_row;

CRM_INLINE crmd_vec crmd_jacobian_row_linear(const crmd_jacobian_row *row, int side) {
    return !side && row->two_ways ? row->linear_a : row->linear;
}

// J v.
CRM_INLINE float crmd_jacobian_row_speed(const crmd_jacobian_row *row, const crmd_velocity *a, const crmd_velocity *b) {
    const float speed = crmd_dot(row->linear, crmd_sub(b->linear, a->linear)) +
                        crmd_spin_dot(row->angular[1], b->angular) - crmd_spin_dot(row->angular[0], a->angular);
    return row->two_ways ? speed + crmd_dot(crmd_sub(row->linear, row->linear_a), a->linear) : speed;
}

// Writes at least layout.rows of the CRMD_JOINT_ROWS rows of one joint, for bodies whose centres of mass have the
// frames a and b.
CRM_INTERNAL void crmd_compute_jacobian(const crmd_world *world, int joint, crmd_row_layout layout, crmd_dframe a,
                                        crmd_dframe b, crmd_jacobian_row *rows);
